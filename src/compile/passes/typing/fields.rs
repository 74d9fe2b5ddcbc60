//! Follows `noise.x` through the schema of its key's type.

use std::rc::Rc;

use super::Gravity;
use super::expressions::Checker;
use super::literals::Misfit;
use super::sorts::{GameType, Nature, Sort, how_to_register};
use crate::base::error::{Warning, closest, list, quote};
use crate::base::value::schema::{self, Schema};
use crate::base::value::{AXES, Step};
use crate::run::script::Field;

impl Checker<'_, '_, '_> {
    pub(super) fn field(&mut self, field: &mut Field) -> Sort {
        let word = self.word();
        let mut sort = self.sorts.of_key(field.slot);
        let mut positions = Vec::new();
        for depth in 0..field.path.len() {
            match self.step(&sort, field, depth) {
                Ok((inner, position)) => {
                    sort = inner;
                    positions.push(position);
                }
                Err((gravity, misfit)) => {
                    self.find(gravity, word, depth + 1, misfit);
                    positions.extend(field.path[depth..].iter().map(|step| step.position));
                    sort = Sort::Unknown;
                    break;
                }
            }
        }
        field.in_literal = positions.into_iter().collect();
        field.of_type = if let Sort::Game(game) = &sort { Some(game.named.clone()) } else { None };
        sort
    }

    /// The sort of a field, and its place in a literal.
    fn step(
        &mut self,
        owner: &Sort,
        field: &mut Field,
        depth: usize,
    ) -> Result<(Sort, Option<usize>), (Gravity, Misfit)> {
        let step = &mut field.path[depth];
        let (key, name) = (&*self.keys.infos[field.slot].name, quote(&step.name));
        let lacks = format!("{} has no field {name}", owner.describe());
        let rename = format!(
            "a key's name has no dot in an expression, so for a key of its own write `{key}_{}`",
            step.name
        );
        let misfit = match owner {
            Sort::Game(game) if game.nature() == Nature::Unsure => return Ok((Sort::Unknown, step.position)),
            Sort::Game(game) => {
                match game.schema.as_ref().map_or(Err(Vec::new()), |schema| find_field(schema, step)) {
                    Ok(found) => {
                        step.aliases = found.names.into();
                        return Ok((self.sorts.of_schema(found.schema, &step.name), found.position));
                    }
                    Err(names) => {
                        let (help, meant) = advise_on_field(game, &step.name, &names);
                        Misfit { message: lacks, help: Some(help), meant: meant.map(str::to_owned) }
                    }
                }
            }
            Sort::Number | Sort::Text => Misfit::new(lacks, rename),
            Sort::Unknown if depth > 0 => return Ok((Sort::Unknown, step.position)),
            Sort::Unknown | Sort::Unregistered(_) if !self.sorts.knows_types => {
                let message = format!(
                    "whether {} has a field {name} cannot be told without the game's types",
                    quote(key)
                );
                let help = "the game must register the key's type; a palette made with `Palette::with_library` has those that it does";
                return Err((Gravity::Doubt(Warning::UncheckedField.as_note()), Misfit::new(message, help)));
            }
            Sort::Unregistered(short) => Misfit::new(
                format!("{} is not registered, so its field {name} cannot be read", quote(short)),
                how_to_register(short),
            ),
            Sort::Unknown => {
                let may_have = |game: &Rc<GameType>| {
                    game.nature() == Nature::Unsure
                        || game.schema.as_ref().is_some_and(|schema| find_field(schema, step).is_ok())
                };
                if self.sorts.registered().iter().any(may_have) {
                    return Ok((Sort::Unknown, step.position));
                }
                let message =
                    format!("the key {} has no type, and no registered type has a field {name}", quote(key));
                Misfit::new(
                    message,
                    format!("to read a field, register the key's type with `Library::add_types`; {rename}"),
                )
            }
        };
        Err((Gravity::WRONG_TYPE, misfit))
    }
}

/// Where a step leads.
struct FieldOf<'s> {
    schema: &'s Schema,
    /// Its place in a literal. A variant's fields have none.
    position: Option<usize>,
    names: Vec<String>,
}

/// The field that a step names, or else the names that there are.
fn find_field<'s>(schema: &'s Schema, step: &Step) -> Result<FieldOf<'s>, Vec<String>> {
    match schema.core() {
        Schema::Struct(found) => {
            let is_named = |field: &&schema::Field| field.names().any(|name| *name == *step.name);
            let field = found.fields.iter().enumerate().find(|(_, field)| is_named(field));
            let (position, field) = field
                .ok_or_else(|| found.fields.iter().map(|field| field.name.clone()).collect::<Vec<_>>())?;
            let names = field.names().map(str::to_owned).collect();
            Ok(FieldOf { schema: &field.schema, position: Some(position), names })
        }
        Schema::Tuple(items) => match step.position.and_then(|position| items.get(position)) {
            Some(schema) => Ok(FieldOf { schema, position: step.position, names: Vec::new() }),
            None if items.len() <= AXES.len() => {
                Err(AXES[..items.len()].iter().map(|&axis| axis.to_owned()).collect())
            }
            None => Err((0..items.len()).map(|position| position.to_string()).collect()),
        },
        Schema::Enum(found) => {
            let mut others = Vec::new();
            for content in found.variants.iter().filter_map(|variant| variant.content.as_ref()) {
                match find_field(content, step) {
                    Ok(field) => return Ok(FieldOf { position: None, ..field }),
                    Err(names) => others.extend(names),
                }
            }
            others.sort_unstable();
            others.dedup();
            Err(others)
        }
        _ => Err(Vec::new()),
    }
}

/// The help for a field that a type lacks, and the field that is likely meant.
fn advise_on_field<'n>(game: &GameType, wrong: &str, names: &'n [String]) -> (String, Option<&'n str>) {
    let names = || names.iter().map(String::as_str);
    let help = match game.nature() {
        Nature::List => "a list has no fields; `len(…)` counts its items".to_owned(),
        Nature::Number | Nature::Text => "it only wraps one value, so use the key itself".to_owned(),
        _ if game.schema.is_none() => "a handle has no fields; ask with a leaf".to_owned(),
        _ if names().next().is_some() => format!("it has {}", list(names())),
        _ => match closest(wrong, game.variants()).or(game.variants().next()) {
            Some(variant) => format!("it has no fields; compare it with a variant, as in `== '{variant}'`"),
            None => "it has no fields".to_owned(),
        },
    };
    (help, closest(wrong, names()))
}
