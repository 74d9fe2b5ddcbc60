//! Text that is read at load as the type of the key that it meets.

use super::super::scope::Scopes;
use super::super::site::{Site, Unit};
use super::Gravity;
use super::sorts::{GameType, Nature, Sort, Sorts};
use crate::base::error::{closest, quote};
use crate::base::value::{Slot, Value, ValueError, parse_bool, parse_literal};
use crate::compile::script::Mistake;
use crate::run::nodes::NodeId;
use crate::run::program::{Control, Operand, Rule};
use crate::run::script::Typing;

/// What is done with two values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meeting {
    Comparison,
    Assignment,
}

/// A literal, or two sorts, that do not go together. Where it stands is up to the caller.
pub(super) struct Misfit {
    pub message: String,
    pub help: Option<String>,
    /// The literal that is likely meant.
    pub meant: Option<String>,
}

impl Misfit {
    pub fn new(message: String, help: impl Into<String>) -> Misfit {
        Misfit { message, help: Some(help.into()), meant: None }
    }
}

impl From<ValueError> for Misfit {
    fn from(error: ValueError) -> Misfit {
        Misfit { message: error.message, help: error.help, meant: None }
    }
}

/// Turns a literal into a value of the `wanted` sort.
pub(super) fn read_as(
    value: &mut Value,
    wanted: &Sort,
    meeting: Meeting,
    sorts: &Sorts<'_>,
) -> Result<(), Misfit> {
    let Some(text) = value.to_text() else { return Ok(()) };
    let is_number = || {
        parse_bool(&text).is_some()
            || parse_literal::<f64>(&text).is_ok()
            || parse_literal::<i128>(&text).is_ok()
    };
    match wanted {
        Sort::Number if !is_number() && !sorts.is_constant(&text) => {
            let error = parse_literal::<f64>(&text).err().and_then(|error| error.help);
            let help = error.unwrap_or_else(|| "write a number, or use another key for the text".to_owned());
            Err(Misfit::new(
                format!("{} is text, but a number or a boolean is needed here", quote(&text)),
                help,
            ))
        }
        // The unit of a plain number is up to whatever reads the time.
        Sort::Game(game) if is_number() && (game.is_time() || is_compared_as_number(game, meeting)) => Ok(()),
        Sort::Game(game) => {
            *value = game.named.read(&text).map_err(|error| unreadable(&text, game, error))?;
            Ok(())
        }
        Sort::Unknown | Sort::Number | Sort::Text | Sort::Unregistered(_) => Ok(()),
    }
}

fn is_compared_as_number(game: &GameType, meeting: Meeting) -> bool {
    meeting == Meeting::Comparison && matches!(game.nature(), Nature::Number | Nature::Unsure)
}

fn unreadable(text: &str, game: &GameType, error: ValueError) -> Misfit {
    let name = quote(game.named.name());
    let is_no_variant = game.variants().next().is_some() && game.variants().all(|variant| variant != text);
    if is_no_variant && !text.starts_with("json:") {
        let meant = closest(text, game.variants()).map(str::to_owned);
        return Misfit {
            message: format!("{} is not a variant of {name}", quote(text)),
            help: error.help,
            meant,
        };
    }
    let message = format!("{} cannot be read as {name}: {}", quote(text), error.message);
    let help =
        error.help.unwrap_or_else(|| "write a literal of that type, or use a key that holds one".to_owned());
    Misfit::new(message, help)
}

/// Whether a value that is no literal can be compared with, or assigned to, one of the `wanted` sort.
pub(super) fn check_sorts(found: &Sort, wanted: &Sort, meeting: Meeting) -> Result<(), Misfit> {
    let is_number = |game: &GameType| game.nature() == Nature::Number;
    let fits = match (found, wanted) {
        (Sort::Game(one), Sort::Game(other)) => {
            one.is_same(other) || (meeting == Meeting::Comparison && is_number(one) && is_number(other))
        }
        (Sort::Game(game), Sort::Text) | (Sort::Text, Sort::Game(game)) => game.schema.is_some(),
        (Sort::Game(_), Sort::Number) => !found.is_no_number(),
        (Sort::Number, Sort::Game(_)) => !wanted.is_no_number(),
        _ => true,
    };
    let (found, wanted) = (|| found.describe(), || wanted.describe());
    match meeting {
        _ if fits => Ok(()),
        Meeting::Comparison => Err(Misfit::new(
            format!("{} is compared with {}", wanted(), found()),
            "compare two values of one type, or a field of one",
        )),
        Meeting::Assignment => Err(Misfit::new(
            format!("{} is given to a key that holds {}", found(), wanted()),
            "give it a value of its own type, or use another key",
        )),
    }
}

/// The literals that `SubTree`s give to keys of the game's types.
pub(super) fn settle_first_values(
    unit: &mut Unit<'_>,
    sorts: &Sorts<'_>,
    typing: &mut Typing,
    slots: &mut [Slot],
) {
    for slot in typing.of_keys.ids() {
        if unit.keys.has_default(slot) {
            continue;
        }
        let (wanted, value) = (sorts.of_key(slot), &mut slots[slot].value);
        let (Sort::Game(_), Value::Text(text)) = (&wanted, &*value) else { continue };
        typing.literals.insert(slot, text.clone());
        if let Err(misfit) = read_as(value, &wanted, Meeting::Assignment, sorts)
            && let Some(call) = unit.keys.infos[slot].owner
        {
            let port = unit.keys.infos[slot].name.clone();
            report(unit, call, &port, misfit);
        }
    }
}

/// The literals of `SetBlackboard`, `Switch` and `BlackboardCheck`.
pub(super) fn settle_operands(unit: &mut Unit<'_>, sorts: &mut Sorts<'_>, control: &mut Control) {
    let node = control.node;
    if let Rule::Set { slot, value } = &mut control.rule {
        if let Operand::Fixed(fixed) = value
            && let Err(error) = unit.keys.declarations.check_range(*slot, fixed)
        {
            return report(unit, node, "value", error.into());
        }
        // So that no tick has to parse it.
        if let Operand::Fixed(fixed) = value
            && let Some(typed) = fixed.as_text().and_then(|text| unit.keys.typed(*slot, text))
        {
            *fixed = typed;
        }
        let wanted = sorts.of_key(*slot);
        conform(value, &wanted, Meeting::Assignment, sorts)
            .unwrap_or_else(|misfit| report(unit, node, "value", misfit));
    } else if let Rule::Switch { variable: Operand::Key(slot), cases } = &mut control.rule {
        let wanted = sorts.of_key(*slot);
        for (position, case) in cases.iter_mut().enumerate() {
            conform(case, &wanted, Meeting::Comparison, sorts)
                .unwrap_or_else(|misfit| report(unit, node, &format!("case_{}", position + 1), misfit));
        }
    } else if let Rule::Choose(choice) = &control.rule {
        if let Some(help) = why_no_id(&sorts.of_key(choice.slot), sorts) {
            let message = format!("{} cannot be a tree's ID", sorts.of_key(choice.slot).describe());
            let mut site = Site::new(unit, node, Scopes::ROOT);
            site.refuse(site.error(message).with_help(help));
        }
    } else if let Rule::Check { left, right, as_text, .. } = &mut control.rule {
        let (slot, other, name) = match (left, right) {
            (Operand::Key(slot), other) => (*slot, other, "value_B"),
            (other, Operand::Key(slot)) => (*slot, other, "value_A"),
            _ => return,
        };
        let wanted = sorts.of_key(slot);
        if matches!(wanted, Sort::Game(_)) || !*as_text && matches!(other, Operand::Key(_)) {
            conform(other, &wanted, Meeting::Comparison, sorts)
                .unwrap_or_else(|misfit| report(unit, node, name, misfit));
        }
    }
}

/// The fix for a key that is to choose a sub-tree, if its sort cannot.
fn why_no_id(sort: &Sort, sorts: &Sorts<'_>) -> Option<&'static str> {
    let is_word = |game: &GameType| {
        game.variants().next().is_some() || matches!(game.nature(), Nature::Text | Nature::Unsure)
    };
    match sort {
        Sort::Unknown | Sort::Text => None,
        Sort::Game(game) if is_word(game) => None,
        Sort::Unregistered(_) => {
            sorts.knows_types.then_some("have the game register the type with `Library::add_types`")
        }
        Sort::Number | Sort::Game(_) => {
            Some("use a key that holds text, or an enum whose variants are the IDs")
        }
    }
}

fn conform(
    operand: &mut Operand,
    wanted: &Sort,
    meeting: Meeting,
    sorts: &mut Sorts<'_>,
) -> Result<(), Misfit> {
    match operand {
        _ if matches!(wanted, Sort::Unknown) => Ok(()),
        Operand::Key(slot) => check_sorts(&sorts.of_key(*slot), wanted, meeting),
        Operand::Fixed(value) if value.to_text().is_some() => read_as(value, wanted, meeting, sorts),
        Operand::Fixed(value) => check_sorts(&sorts.of_value(value), wanted, meeting),
    }
}

pub(super) fn report(unit: &mut Unit<'_>, node: NodeId, attribute: &str, misfit: Misfit) {
    // No key is looked up, so any scope will do.
    let mut site = Site::new(unit, node, Scopes::ROOT);
    let Some(attribute) = site.document.find_attribute(site.item, attribute) else { return };
    let Misfit { message, help, meant } = misfit;
    let mistake = Mistake { range: site.whole(attribute), message, help, fix: meant };
    site.report(attribute, Gravity::WRONG_TYPE, || mistake);
}
