//! The types of a `ForEach`'s list and item, each of which tells the other.

use super::super::site::Unit;
use super::literals::{Meeting, Misfit, check_sorts, read_as, report};
use super::sorts::how_to_register;
use super::sorts::{Sort, Sorts};
use crate::base::error::quote;
use crate::base::value::{SlotId, Value};
use crate::run::program::{Control, ForEach, Operand, Rule};

pub(super) fn settle(unit: &mut Unit<'_>, sorts: &mut Sorts<'_>, controls: &mut [Control]) {
    // Controls come children first, and an outer loop's item may be an inner loop's list.
    for control in controls.iter_mut().rev() {
        let Rule::ForEach(ForEach { list, item, .. }) = &mut control.rule else { continue };
        let result = match list {
            Operand::Key(list) => settle_key(sorts, *list, *item),
            Operand::Fixed(list) => settle_literal(sorts, list, *item).map_err(|misfit| ("list", misfit)),
        };
        result.unwrap_or_else(|(attribute, misfit)| report(unit, control.node, attribute, misfit));
    }
}

fn settle_key(
    sorts: &mut Sorts<'_>,
    list: SlotId,
    item: Option<SlotId>,
) -> Result<(), (&'static str, Misfit)> {
    let item_sort = item.map_or(Sort::Unknown, |item| sorts.of_key(item));
    let of_items = match sorts.of_key(list) {
        Sort::Unknown => {
            sorts.infer(list, |sorts| sorts.list_of(&item_sort));
            return Ok(());
        }
        Sort::Game(game) if game.named.is_list() => sorts.item_of(&game.named),
        Sort::Unregistered(name) if name.starts_with("Vec<") && sorts.knows_types => {
            let message = format!("{} is not registered, so its items cannot be read", quote(&name));
            return Err(("list", Misfit::new(message, how_to_register(&name))));
        }
        Sort::Unregistered(name) if name.starts_with("Vec<") => return Ok(()),
        // It may hold a literal such as `1;2;3`.
        Sort::Text => return Ok(()),
        other @ (Sort::Number | Sort::Game(_) | Sort::Unregistered(_)) => {
            let message = format!("`list` needs a `Vec`, and this key holds {}", other.describe());
            return Err(("list", Misfit::new(message, "use a key of a type such as `int[]`")));
        }
    };
    if let Some(item) = item {
        sorts.infer(item, |_| of_items.clone());
    }
    check_sorts(&of_items, &item_sort, Meeting::Assignment).map_err(|misfit| ("item", misfit))
}

fn settle_literal(sorts: &mut Sorts<'_>, list: &mut Value, item: Option<SlotId>) -> Result<(), Misfit> {
    let item_sort = item.map_or(Sort::Unknown, |item| sorts.of_key(item));
    let Sort::Number = item_sort else {
        return read_as(list, &sorts.list_of(&item_sort), Meeting::Assignment, sorts);
    };
    let mut items = list.as_text().unwrap_or_default().split_terminator(';');
    items.try_for_each(|text| {
        read_as(&mut Value::Text(text.trim().into()), &item_sort, Meeting::Assignment, sorts)
    })
}
