//! Writing a key, as the type that the key has.

use std::any::TypeId;
use std::fmt::Write;
use std::time::Duration;

use super::eval::{Found, Keys, Machine, side};
use super::{Evaluated, Work};
use crate::base::index::Id;
use crate::base::value::{Buffer, Slot, SlotId, Type, Value, read};

impl Machine<'_> {
    pub fn store_value(&mut self, slot: SlotId, value: Value) -> Evaluated<()> {
        self.store(slot, Found::Made(value))
    }

    pub fn store_copy(&mut self, slot: SlotId, value: &Value) -> Evaluated<()> {
        self.store(slot, Found::Fixed(value))
    }

    pub fn store_key(&mut self, slot: SlotId, source: SlotId) -> Evaluated<()> {
        read(&self.slots, source)?;
        self.store(slot, Found::Key(source))
    }
}

impl<S: Keys> Machine<'_, S> {
    #[inline(always)]
    pub(super) fn store(&mut self, slot: SlotId, found: Found<'_>) -> Evaluated<()> {
        let slots = self.slots.for_writing()?;
        let is_stored = match &found {
            Found::Made(value) => self.typing.store_at_once(slots, slot, value),
            Found::Fixed(_) | Found::Key(_) => false,
        };
        if is_stored {
            return Ok(());
        }
        self.store_any(slot, found)
    }

    #[inline(never)]
    fn store_any(&mut self, slot: SlotId, found: Found<'_>) -> Evaluated<()> {
        let slots = self.slots.for_writing()?;
        let wanted = self.typing.of_key(slot);
        if let Some(wanted) = wanted
            && is_literal_for(wanted, side(slots, &found).value)
            && read_as_literal(slots, slot, wanted, &found, &mut self.work)
        {
            return Ok(());
        }
        let (source, target) = match found {
            Found::Made(value) => {
                *slots[slot].write() = value;
                return Ok(());
            }
            Found::Fixed(value) => (value, &mut slots[slot]),
            Found::Key(source) => match slots.get_disjoint_mut([source.index(), slot.index()]) {
                Ok([source, target]) => (&source.value, target),
                Err(_) => {
                    // A key that is given its own value is still written.
                    slots[slot].write();
                    return Ok(());
                }
            },
        };
        if let Value::Opaque(held) = source
            && !wanted.is_some_and(|wanted| wanted.is_small_and_holds(held))
        {
            self.work.handle_boxed(held, &self.typing.types);
        }
        target.write().copy_from(source);
        Ok(())
    }

    /// Writes text as the key's type, or else as `fallback`, or else as it is.
    pub(super) fn store_text(&mut self, slot: SlotId, text: &str, fallback: Option<&Type>) -> Evaluated<()> {
        self.work.handle_bytes(text.len());
        let target = self.slots.for_writing()?[slot].write();
        let wanted = self.typing.of_key(slot).or(fallback);
        let is_stored = wanted.is_some_and(|wanted| wanted.read_into(text, target).is_ok());
        if !is_stored && target.as_text() != Some(text) {
            *target = Value::Text(text.into());
        }
        Ok(())
    }
}

/// Whether a value is text or a number that a key of one of the game's types is to read.
#[inline]
fn is_literal_for(wanted: &Type, value: &Value) -> bool {
    let Some(code) = wanted.code().filter(|code| code.serde.is_some()) else { return false };
    match value {
        Value::Opaque(_) | Value::Text(_) => value.as_text().is_some(),
        // The unit of a plain number is up to whatever reads the time.
        _ => (code.id)() != TypeId::of::<Duration>(),
    }
}

/// `false`, with nothing written, if the value is no literal of the type.
#[inline(never)]
fn read_as_literal(
    slots: &mut [Slot],
    slot: SlotId,
    wanted: &Type,
    found: &Found<'_>,
    work: &mut Work,
) -> bool {
    let mut literal = Buffer::default();
    _ = match *side(slots, found).value {
        Value::Int(int) => write!(literal, "{int}"),
        Value::Real(real) => write!(literal, "{real}"),
        Value::Single(single) => write!(literal, "{single}"),
        ref other => write!(literal, "{other}"),
    };
    work.handle_bytes(literal.as_str().len());
    let is_read = wanted.read_into(literal.as_str(), &mut slots[slot].value).is_ok();
    if is_read {
        slots[slot].write();
    }
    is_read
}
