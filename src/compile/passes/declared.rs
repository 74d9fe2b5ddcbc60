//! What the compiler keeps of a `<Key>`.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use super::range::Range;
use crate::base::declaration::{KeyDeclaration, Written};
use crate::base::value::{SlotId, Type, Value, ValueError};
use crate::read::library::TreeId;

/// A `<Key>` with its texts understood. A part that is wrong has been reported, and is left out.
pub(super) struct DeclaredKey<'a> {
    pub name: &'a str,
    /// The tree that declared it first.
    pub tree: TreeId,
    pub declaration: Arc<KeyDeclaration>,
    pub key_type: Option<Type>,
    /// With a constant's value in the place of its name.
    pub default: Option<Written>,
    pub range: Range,
}

impl DeclaredKey<'_> {
    /// Whether a literal has the key's type, and lies in its range.
    pub fn check(&self, literal: &str) -> Result<(), ValueError> {
        self.key_type.as_ref().map_or(Ok(()), |key_type| key_type.read(literal).map(drop))?;
        self.range.check(self.name, literal)
    }

    /// `int[]` and `real[]` leave the width of their numbers to the ports.
    pub fn is_list_of_any_width(&self) -> bool {
        matches!(self.declaration.type_name(), Some("int[]" | "real[]"))
    }
}

/// Which `<Key>`s each slot answers to. A key that is passed into sub-trees may have several.
#[derive(Default)]
pub(super) struct DeclaredSlots<'a> {
    /// In the order of their first appearance.
    pub all: Vec<(SlotId, Rc<DeclaredKey<'a>>)>,
    pub seen: HashSet<(SlotId, *const DeclaredKey<'a>)>,
    /// The one that gave a slot its type.
    pub typed: HashMap<SlotId, Rc<DeclaredKey<'a>>>,
    /// The lists of numbers whose width no port has settled yet.
    pub of_any_width: HashSet<SlotId>,
    /// The one with the highest `min`, and the one with the lowest `max`.
    strictest: HashMap<SlotId, [Rc<DeclaredKey<'a>>; 2]>,
}

impl<'a> DeclaredSlots<'a> {
    pub fn add(&mut self, slot: SlotId, key: &Rc<DeclaredKey<'a>>) {
        self.all.push((slot, Rc::clone(key)));
        if key.range.is_open() {
            return;
        }
        let [below, above] = self.strictest.entry(slot).or_insert_with(|| [Rc::clone(key), Rc::clone(key)]);
        if key.range.lowest() > below.range.lowest() {
            *below = Rc::clone(key);
        }
        if key.range.highest() < above.range.highest() {
            *above = Rc::clone(key);
        }
    }

    #[inline]
    pub fn has_range(&self, slot: SlotId) -> bool {
        self.strictest.contains_key(&slot)
    }

    /// Holds a literal that a node writes to the key's range.
    #[inline]
    pub fn check_range(&self, slot: SlotId, literal: &Value) -> Result<(), ValueError> {
        let Some(keys) = self.strictest.get(&slot) else { return Ok(()) };
        keys.iter().try_for_each(|key| key.range.check(key.name, &literal.to_string()))
    }
}
