//! Bringing an old save up to the game's present names.

use super::Save;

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
}
