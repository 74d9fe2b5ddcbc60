//! The items of a `ForEach`'s list.

use super::eval::{Keys, Machine};
use crate::base::index::Id;
use crate::base::value::{Cause, SlotId, Value};

const NO_LIST: Cause = Cause::Other("`list` does not hold a `Vec` of a type that is registered");

impl Machine<'_> {
    /// Text counts as a list with `;` between its items, which is how a list is held without the game.
    pub fn count_items(&mut self, list: SlotId) -> Result<usize, Cause> {
        let value = &self.slots[list].value;
        if let Value::Opaque(held) = value
            && let Some(code) = self.typing.types.list_code_of(held)
        {
            return (code.length)(held).ok_or(NO_LIST);
        }
        self.work.handle(value, &self.typing.types);
        Ok(value.to_text().ok_or(NO_LIST)?.split_terminator(';').count())
    }

    /// Writes one of the items that [`Machine::count_items`] has counted.
    pub fn store_item(&mut self, list: SlotId, position: usize, item: SlotId) -> Result<(), Cause> {
        let slots = self.slots.for_writing()?;
        let [list, target] = slots.get_disjoint_mut([list.index(), item.index()]).map_err(|_| NO_LIST)?;
        if let Value::Opaque(held) = &list.value
            && let Some(code) = self.typing.types.list_code_of(held)
        {
            (code.copy_item)(held, position, target.write()).ok_or(NO_LIST)?;
            self.work.handle(&target.value, &self.typing.types);
            return Ok(());
        }
        let whole = list.value.clone();
        let text = whole.to_text().ok_or(NO_LIST)?;
        let text = text.split_terminator(';').nth(position).ok_or(NO_LIST)?.trim();
        match Value::parse_number(text).filter(|number| number.to_string() == text) {
            Some(number) => self.store_value(item, number),
            // Within a list, a comma stands for the semicolon that an item would have by itself.
            None if self.typing.of_key(item).is_some() => {
                self.store_text(item, &text.replace(',', ";"), None)
            }
            None => self.store_text(item, text, None),
        }
    }
}
