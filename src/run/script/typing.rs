//! What a running tree knows of the game's types.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::index::Table;
use crate::base::value::{Buffer, Code, Opaque, Part, SlotId, Step, Type, Types, Value};

#[derive(Default)]
pub(crate) struct Typing {
    pub types: Types,
    /// The type of each key that has a known one, other than a number, a boolean or text.
    ///
    /// It is empty if no key has.
    pub of_keys: Table<SlotId, Option<Type>>,
    /// The game's constants that are numbers. Text that is compared with a number may name one.
    pub numbers: BTreeMap<String, Value>,
    /// The text of each `SubTree`'s literal that has been read as its key's type.
    pub literals: BTreeMap<SlotId, Arc<str>>,
}

impl Typing {
    #[inline]
    pub fn of_key(&self, slot: SlotId) -> Option<&Type> {
        self.of_keys.get(slot)?.as_ref()
    }

    /// The code for a value. The key that holds it saves a search.
    #[inline]
    pub(super) fn code_of(&self, value: &Opaque, key: Option<SlotId>) -> Option<&Code> {
        let expected = key.and_then(|slot| self.of_key(slot)?.code());
        expected.filter(|code| (code.id)() == value.held_type()).or_else(|| self.types.code_of(value))
    }

    /// The literal of a value of a registered type.
    pub fn print(&self, value: &Value, key: SlotId) -> Option<Buffer> {
        let Value::Opaque(held) = value else { return None };
        self.code_of(held, Some(key))?.print(held)
    }

    /// `None` unless the value's type was registered with serde.
    #[inline]
    pub(super) fn part<'a>(
        &self,
        whole: &'a Opaque,
        key: Option<SlotId>,
        path: &'a [Step],
    ) -> Option<Part<'a>> {
        Some(Part { code: self.code_of(whole, key)?.serde?, whole, path })
    }
}
