//! Values as they are stored.

use std::fmt;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::wire::Stored;
use crate::base::error::{Diagnostic, Error, Report, quote, short_type_name};
use crate::base::limits::VALUE_DEPTH;
use crate::base::value::{Access, Code, Form, Opaque, SerdeCode, Type, Types, Value};
use crate::compile::tree::Tree;

impl Types {
    pub(super) fn store(&self, value: &Value, place: &dyn Fn() -> String) -> Result<Stored, Diagnostic> {
        Ok(match value {
            Value::Unset | Value::Cleared(_) => Stored::Unset,
            Value::Bool(flag) => Stored::Bool(*flag),
            Value::Int(int) => Stored::Int(*int),
            Value::Huge(int) => Stored::Huge(*int),
            Value::Real(real) => Stored::Real(format!("{real:?}")),
            // The capital `E` marks an `f32`. A reader that does not know this still gets its exact value.
            Value::Single(single) => Stored::Real(format!("{:E}", f64::from(*single))),
            Value::Text(text) => Stored::Text(text.to_string()),
            Value::Opaque(value) => {
                let known = self.with_id(value.held_type());
                let (known, code, serde) = known.as_ref().and_then(with_serde).ok_or_else(|| {
                    let short = short_type_name(value.type_name());
                    refusal(format!("{} holds a `{short}`, which is not registered for saving", place()))
                        .with_help(how_to_register(&short))
                })?;
                let data = encode(code, serde, value)
                    .map_err(|reason| refusal(format!("{} cannot be saved: {reason}", place())))?;
                Stored::Typed { name: known.name().to_owned(), data }
            }
        })
    }

    pub(super) fn revive(&self, stored: &Stored, place: &dyn Fn() -> String) -> Result<Value, Diagnostic> {
        let unreadable = |what: &str, error: &dyn fmt::Display| {
            refusal(format!("{} cannot be read as {}: {error}", place(), quote(what)))
        };
        Ok(match stored {
            Stored::Unset => Value::Unset,
            Stored::Bool(flag) => Value::Bool(*flag),
            Stored::Int(int) => Value::Int(*int),
            Stored::Huge(int) => Value::of(*int),
            Stored::Real(text) => match text.parse::<f64>().map_err(|error| unreadable("f64", &error))? {
                real if text.contains('E') => Value::Single(real as f32),
                real => Value::Real(real),
            },
            Stored::Text(text) => Value::Text(text.as_str().into()),
            Stored::Typed { name, data } => {
                let known = self.named(name);
                let (.., serde) = known.as_ref().and_then(with_serde).ok_or_else(|| {
                    refusal(format!("{} holds a {}, and no type has that name", place(), quote(name)))
                        .with_help("register it with `Types::with`")
                })?;
                Value::Opaque(decode(serde, data).map_err(|error| unreadable(name, &error))?)
            }
        })
    }
}

fn with_serde(known: &Type) -> Option<(&Type, &Code, &'static SerdeCode)> {
    let code = known.code()?;
    Some((known, code, code.serde?))
}

fn how_to_register(short_name: &str) -> String {
    format!("add `.with::<{short_name}>(\"a name\")` to the `Types`")
}

/// The form that reads back as the value, or else one that reads back at all.
///
/// Inside `#[serde(tag)]` and its like, serde writes an address as bytes and then looks for text.
fn encode(code: &Code, serde: &SerdeCode, value: &Opaque) -> Result<Vec<u8>, String> {
    let attempt = |form: Form| {
        let data = (serde.encode)(value, form).map_err(|error| error.to_string())?;
        let back = decode(serde, &data).map_err(|error| format!("it could not be restored: {error}"))?;
        Ok((data, (code.equal)(value, &back) == Some(true)))
    };
    match attempt(Form::Compact) {
        Ok((data, true)) => Ok(data),
        compact => match (attempt(Form::Readable), compact) {
            // A set gives its items in any order, so a difference is no proof of a loss.
            (Ok((data, true)), _) | (_, Ok((data, _))) | (Ok((data, _)), _) => Ok(data),
            (Err(_), Err(reason)) => Err(reason),
        },
    }
}

fn decode(serde: &SerdeCode, data: &[u8]) -> Result<Opaque, rmp_serde::decode::Error> {
    check_depth(data)?;
    (serde.decode)(data, Form::Compact)
        .or_else(|error| (serde.decode)(data, Form::Readable).map_err(|_| error))
}

/// A pass of its own, because the reader does not count the levels of enums.
fn check_depth(data: &[u8]) -> Result<(), rmp_serde::decode::Error> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(data);
    reader.set_max_depth(VALUE_DEPTH + 1);
    IgnoredAny::deserialize(&mut reader).map(drop)
}

pub(super) fn refusal(message: impl Into<String>) -> Diagnostic {
    Diagnostic::about("<save>", message)
}

impl<L> Tree<L> {
    /// Whether `types` can save every key of this tree, so that a test finds a gap before a player does.
    ///
    /// It cannot see the types of leaves' `state` and `memory`, or of keys that no port or `Key` gives one.
    ///
    /// ```
    /// # use tickwood::{Out, Tree, Types};
    /// #[derive(Clone, serde::Serialize, serde::Deserialize)]
    /// struct Cell(i32, i32);
    /// # #[derive(serde::Deserialize)] enum Npc { Plan { path: Out<Vec<Cell>> } }
    ///
    /// let tree = Tree::<Npc>::from_xml(r#"<BehaviorTree><Plan path="{route}"/></BehaviorTree>"#)?;
    /// assert!(tree.check_savable(&Types::new()).is_err());
    /// tree.check_savable(&Types::new().with::<Cell>("Cell"))?;
    /// # Ok::<(), tickwood::Error>(())
    /// ```
    ///
    /// # Errors
    /// Each key whose type cannot be saved, at its first use.
    pub fn check_savable(&self, types: &Types) -> Result<(), Error> {
        let (shape, mut report) = (self.shape(), Report::default());
        let mut is_judged = shape.keys.alongside(false);
        for used in &shape.uses {
            let key = &shape.keys[used.slot];
            // The game cannot reach a sub-tree's own key, so one that is only read keeps its literal.
            let may_hold_value = key.owner.is_none()
                || used.access != Access::Read
                || matches!(self.program.first_state(used.slot).value, Value::Opaque(_));
            if let Some(type_name) = key.type_name.filter(|_| may_hold_value && !report.is_full())
                && !std::mem::replace(&mut is_judged[used.slot], true)
                && types.with_rust_name(type_name).as_ref().and_then(with_serde).is_none()
            {
                let short = short_type_name(type_name);
                let message = format!("the key {} is a `{short}`, which cannot be saved", quote(&key.name));
                let error = self.origin.document(shape.nodes.node(used.node)).error(used.at, message);
                report.push(error.with_help(how_to_register(&short)));
            }
        }
        report.finish().map(drop)
    }
}
