//! Bringing an old save up to the game's present names and handles.

use std::any::TypeId;

use super::Save;
use super::wire::Stored;
use crate::base::error::Error;
use crate::base::value::{Storable, Types};

impl Save {
    /// Tells the save that a leaf is now called `new`, so that it goes on in a tree whose files say so.
    ///
    /// It serves for the game's composites and the IDs of sub-trees too. A save that has no `old` stays
    /// as it is, so a game can make the same calls on every save that it opens, oldest rename first.
    /// A leaf that keeps its old name as a `#[serde(alias)]` needs no call.
    ///
    /// ```
    /// # use tickwood::{Leaf, Status, Tick, Tree, Types};
    /// # #[derive(serde::Deserialize)] enum Npc { Walk, Stroll }
    /// # impl Leaf<()> for Npc { fn tick(&self, _: &mut (), _: &mut Tick) -> Status { Status::Running } }
    /// let mut agent = Tree::<Npc>::from_xml(r#"<BehaviorTree><Walk _while="gold > 0"/></BehaviorTree>"#)?.spawn(0);
    /// agent.set("gold", 5)?;
    /// agent.tick(&mut (), Default::default());
    /// let mut save = agent.save(&Types::new())?;
    ///
    /// let patched = Tree::<Npc>::from_xml(r#"<BehaviorTree><Stroll _while="coins > 0"/></BehaviorTree>"#)?;
    /// save.rename_leaf("Walk", "Stroll").rename_key("gold", "coins");
    /// let agent = patched.restore(&save, &Types::new())?;
    /// assert!(agent.is_running());
    /// assert_eq!(agent.get("coins")?, Some(5));
    /// # Ok::<(), tickwood::Error>(())
    /// ```
    pub fn rename_leaf(&mut self, old: &str, new: &str) -> &mut Save {
        self.state.rename_tag(old, new);
        self
    }

    /// Tells the save that a key is now called `new`. [`Save::rename_leaf`] has an example.
    ///
    /// A squad's key has its `$`. A sub-tree's own key of that name is found whether its file followed or not.
    pub fn rename_key(&mut self, old: &str, new: &str) -> &mut Save {
        let is_squad = self.tree.is_none();
        let stored = |name: &str| match name.strip_prefix('@').unwrap_or(name) {
            name if is_squad && !name.starts_with('$') => format!("${name}"),
            name => name.to_owned(),
        };
        self.state.rename_key(&stored(old), &stored(new));
        self
    }

    /// Changes every `T` that the save holds, such as an entity that has another number in the restored world.
    ///
    /// It reaches all keys and leaves' `state` and `memory`, and no change is an event. `T` is one of the game's
    /// registered types. A `Vec<T>`, or a struct with a `T` in it, is another type and needs a call of its own.
    ///
    /// ```
    /// # use tickwood::{InKey, Tree, Types};
    /// #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    /// struct Id(u32);
    /// # #[derive(serde::Deserialize)] enum Npc { Chase { target: InKey<Id> } }
    /// let tree = Tree::<Npc>::from_xml(r#"<BehaviorTree><Chase target="{enemy}"/></BehaviorTree>"#)?;
    /// let (mut agent, types) = (tree.spawn(0), Types::new().with::<Id>("Id"));
    /// agent.set("enemy", Id(7))?;
    /// let mut save = agent.save(&types)?;
    /// save.map_values(&types, |Id(number): &mut Id| *number += 100)?;
    /// assert_eq!(tree.restore(&save, &types)?.get("enemy")?, Some(Id(107)));
    /// # Ok::<(), tickwood::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a `T` cannot be read or written. The save is then as it was.
    pub fn map_values<T: Storable>(
        &mut self,
        types: &Types,
        mut change: impl FnMut(&mut T),
    ) -> Result<&mut Save, Error> {
        let is_wanted = |stored: &&mut Stored| {
            let Stored::Typed { name, .. } = stored else { return false };
            types
                .named(name)
                .is_some_and(|known| known.code().is_some_and(|code| (code.id)() == TypeId::of::<T>()))
        };
        let place = || "a value".to_owned();
        let mut changes = Vec::new();
        for stored in self.state.values_mut().filter(is_wanted) {
            let mut value = types.revive(stored, &place)?;
            if let Some(held) = value.opaque_mut::<T>() {
                change(held);
                changes.push((stored, types.store(&value, &place)?));
            }
        }
        changes.into_iter().for_each(|(stored, changed)| *stored = changed);
        Ok(self)
    }
}
