//! A tree's `<Keys>`, checked once however often the tree is used.

use std::any::type_name;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use super::declared::DeclaredKey;
use super::range::{Bound, Range, amount};
use super::site::Unit;
use crate::base::declaration::{KeyDeclaration, Written};
use crate::base::error::{Diagnostic, Warning, closest, list, quote};
use crate::base::value::schema::{Scalar, Schema};
use crate::base::value::{Type, ValueError, is_number_type};
use crate::read::library::{Lineage, TreeId};
use crate::read::outline::key_reference;

pub(super) fn refusal(written: &Written, error: ValueError) -> Diagnostic {
    written.error(error.message).maybe_help(error.help)
}

/// Whether a type is a number or a time, a list of those, or one of the game's that wraps one.
pub(super) fn can_have_range(key_type: &Type) -> bool {
    fn is_measure(schema: &Schema) -> bool {
        match schema.core() {
            Schema::List(item) => is_measure(item),
            Schema::Scalar(scalar) => *scalar == Scalar::Duration || is_number_type(scalar.type_name()),
            _ => false,
        }
    }
    key_type.schema().is_some_and(|schema| is_measure(&schema))
}

/// `T`, for the name of a `Vec<T>` with or without its path.
pub(super) fn list_item(rust_name: &str) -> Option<&str> {
    let vec = type_name::<Vec<()>>().trim_end_matches("()>");
    rust_name.strip_prefix(vec).or_else(|| rust_name.strip_prefix("Vec<"))?.strip_suffix('>')
}

/// What other languages call the built-in types.
fn plain_name(foreign: &str) -> Option<&'static str> {
    Some(match &*foreign.to_lowercase() {
        "float" | "double" | "number" => "real",
        "integer" | "long" | "unsigned" => "int",
        "string" | "str" | "std::string" => "text",
        "boolean" => "bool",
        "time" | "seconds" => "duration",
        _ => return None,
    })
}

impl<'a> Unit<'a> {
    /// `None` for a tree that declares no key.
    pub fn declared_keys(&mut self, tree: TreeId, lineage: &Lineage) -> Option<Rc<[Rc<DeclaredKey<'a>>]>> {
        let library = self.library;
        let keys_of =
            |tree: TreeId| library.definition(tree).1.keys.iter().map(move |key| (key.name(), tree));
        lineage.trees().flat_map(keys_of).next()?;
        if let Some(known) = self.declared.get(&tree) {
            return Some(Rc::clone(known));
        }
        let mut first_mentions = HashMap::new();
        for mention @ (name, _) in lineage.trees().flat_map(keys_of) {
            first_mentions.entry(name).or_insert(mention);
        }
        let declarations = library.declarations(lineage).map_err(|error| self.report.push(error));
        let mut keys = Vec::new();
        for declaration in declarations.into_iter().flatten() {
            if !self.report.is_full() {
                keys.push(Rc::new(self.understand(first_mentions[declaration.name()], declaration)));
            }
        }
        let keys: Rc<[_]> = keys.into();
        self.declared.insert(tree, Rc::clone(&keys));
        Some(keys)
    }

    /// Whether the game has said which types it registers. Without it, nobody can tell.
    pub fn knows_types(&self) -> bool {
        let context = &self.library.context;
        !self.known.is_mocked
            || context.given_palette.supplies.is_some()
            || context.types.iter().next().is_some()
    }

    pub fn declares(&self, tree: TreeId, name: &str) -> bool {
        let has_key = |tree| self.library.definition(tree).1.keys.iter().any(|key| key.name() == name);
        self.library.lineage(tree).is_ok_and(|lineage| lineage.trees().any(has_key))
    }

    fn understand(
        &mut self,
        (name, tree): (&'a str, TreeId),
        declaration: KeyDeclaration,
    ) -> DeclaredKey<'a> {
        let key_type = declaration.type_name.as_ref().and_then(|given| self.find_type(given));
        let range = self.range(&declaration, key_type.as_ref()).unwrap_or_else(|error| {
            self.report.push(error);
            Range::default()
        });
        let mut key =
            DeclaredKey { name, tree, declaration: Arc::new(declaration), key_type, default: None, range };
        match self.default(&key) {
            Ok(default) => key.default = default,
            Err(error) => self.report.push(error),
        }
        key
    }

    fn find_type(&mut self, given: &Written) -> Option<Type> {
        let context = &self.library.context;
        if let Some(found) = context.types.named(&given.text) {
            return Some(found);
        }
        let rust_item = given.text.strip_prefix("Vec<").and_then(|rest| rest.strip_suffix('>'));
        let item = rust_item.unwrap_or(given.text.trim_end_matches("[]"));
        let brackets = if item == &*given.text { "" } else { "[]" };
        let meant = plain_name(item).or_else(|| closest(item, context.types.names()));
        let meant = meant.map(|meant| format!("{meant}{brackets}"));
        let are_all_known = self.knows_types();
        let found = given.error(match are_all_known {
            true => format!("there is no type {}", quote(&given.text)),
            false => format!("without the game, values of the type {} are text", quote(&given.text)),
        });
        let found = match meant {
            Some(meant) => found.suggest(&meant, given.replace(&meant)),
            None if are_all_known => found.with_help(format!(
                "write one of {}, or have the game register it with `Library::add_types`",
                list(context.types.names())
            )),
            None => found.with_help("to have them checked, give the game's palette with `--palette`"),
        };
        match are_all_known {
            true => self.report.push(found),
            false => self.warnings.about_key(Warning::UnknownType.as_note(), given, found),
        }
        None
    }

    /// The text itself, or the value of the constant that it names.
    fn literal(&self, given: &Written) -> Result<Written, Diagnostic> {
        if let Some(key) = key_reference("", &given.text) {
            let error = given.error(format!("this attribute takes a literal, not the key {}", quote(key)));
            return Err(error.with_help("write the value itself, or the name of one of the game's constants"));
        }
        let context = &self.library.context;
        Ok(match context.constants.get(&*given.text) {
            Some(constant) => {
                Written { text: context.types.show(constant).to_string().into(), ..given.clone() }
            }
            None => given.clone(),
        })
    }

    fn default(&self, key: &DeclaredKey<'_>) -> Result<Option<Written>, Diagnostic> {
        let may_be_empty = |name: &str| name == "text" || name.ends_with("[]");
        let counts = |given: &&Written| {
            !given.text.is_empty() || key.declaration.type_name().is_some_and(may_be_empty)
        };
        let Some(given) = key.declaration.default.as_ref().filter(counts) else { return Ok(None) };
        let default = self.literal(given)?;
        key.check(&default.text).map_err(|error| refusal(given, error))?;
        Ok(Some(default))
    }

    fn range(&self, key: &KeyDeclaration, key_type: Option<&Type>) -> Result<Range, Diagnostic> {
        let bound =
            |given: &Option<Written>| given.as_ref().map(|given| self.bound(given, key_type)).transpose();
        let range = Range { min: bound(&key.min)?, max: bound(&key.max)? };
        if let (Some(min), Some(max), Some(given)) = (&range.min, &range.max, &key.min)
            && min.amount > max.amount
        {
            let message = format!("{} is above the key's `max`, {}", quote(&min.text), quote(&max.text));
            return Err(given
                .error(message)
                .with_help(format!("lower it, or raise the `max` at {}", max.place)));
        }
        Ok(range)
    }

    fn bound(&self, given: &Written, key_type: Option<&Type>) -> Result<Bound, Diagnostic> {
        let text = self.literal(given)?.text;
        if let Some(key_type) = key_type {
            if !can_have_range(key_type) {
                return Err(no_range(given, key_type.name()));
            }
            let item_type = self.library.context.types.item_of(key_type).unwrap_or_else(|| key_type.clone());
            item_type.read(&text).map_err(|error| refusal(given, error))?;
        }
        let amount = amount(&text).ok_or_else(|| {
            let error = given.error(format!("{} is not a number or a time", quote(&text)));
            error.with_help("write a number such as `2.5`, or a time such as `200ms`")
        })?;
        Ok(Bound { amount, text: text.to_string(), place: given.cite() })
    }
}

pub(super) fn no_range(bound: &Written, type_name: &str) -> Diagnostic {
    let message = format!("only numbers and times have a range, and this key is {}", quote(type_name));
    bound.error(message).with_help("delete `min` and `max`")
}
