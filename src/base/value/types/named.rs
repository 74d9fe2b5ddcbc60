use std::any::TypeId;
use std::fmt;
use std::sync::Arc;

use super::Code;
use crate::base::error::quote;
use crate::base::value::schema::Schema;
use crate::base::value::{Opaque, Value, ValueError};

/// One type of a [`Types`](super::Types), under one of its names. A clone is cheap.
#[derive(Clone)]
pub(crate) struct Type(Arc<Named>);

struct Named {
    name: Box<str>,
    known_by: Knowledge,
}

enum Knowledge {
    Code(Code),
    /// The game is not at hand, so values are held as their literals.
    Description {
        /// As the ports of a palette name it.
        port_name: Box<str>,
        /// `None` for a handle.
        schema: Option<Schema>,
    },
}

impl Type {
    pub(super) fn new(name: &str, code: Code) -> Type {
        Type(Arc::new(Named { name: name.into(), known_by: Knowledge::Code(code) }))
    }

    pub fn described(name: &str, port_name: &str, schema: Option<Schema>) -> Type {
        let known_by = Knowledge::Description { port_name: port_name.into(), schema };
        Type(Arc::new(Named { name: name.into(), known_by }))
    }

    /// A `Vec` of a type that is only described.
    pub(super) fn described_list(&self) -> Type {
        let schema = self.schema().map(|item| Schema::List(Box::new(item)));
        Type::described(&format!("{}[]", self.name()), &format!("Vec<{}>", self.rust_name()), schema)
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its `std::any::type_name`, or for a type that is only described, the name that ports have for it.
    pub fn rust_name(&self) -> &str {
        match &self.0.known_by {
            Knowledge::Code(code) => (code.rust_name)(),
            Knowledge::Description { port_name, .. } => port_name,
        }
    }

    /// `None` for a type that is only described.
    #[inline]
    pub fn code(&self) -> Option<&Code> {
        if let Knowledge::Code(code) = &self.0.known_by { Some(code) } else { None }
    }

    /// Its variants and fields, worked out on each call. `None` for a handle.
    pub fn schema(&self) -> Option<Schema> {
        match &self.0.known_by {
            Knowledge::Code(code) => Some((code.serde?.schema)()),
            Knowledge::Description { schema, .. } => schema.clone(),
        }
    }

    /// Whether a value is of this type, and too small for a copy of it to cost the budget anything.
    #[inline]
    pub fn is_small_and_holds(&self, value: &Opaque) -> bool {
        self.code().is_some_and(|code| code.is_small && (code.id)() == value.held_type())
    }

    pub fn is_list(&self) -> bool {
        match &self.0.known_by {
            Knowledge::Code(code) => code.list.is_some(),
            Knowledge::Description { schema: Some(schema), .. } => matches!(schema.core(), Schema::List(_)),
            Knowledge::Description { schema: None, port_name } => port_name.starts_with("Vec<"),
        }
    }

    /// The value of a literal.
    pub fn read(&self, text: &str) -> Result<Value, ValueError> {
        let mut value = Value::Unset;
        self.read_into(text, &mut value).map(|()| value)
    }

    /// As [`Type::read`], into a box that is there already. After an error the value is as it was.
    pub fn read_into(&self, text: &str, value: &mut Value) -> Result<(), ValueError> {
        let text = match &self.0.known_by {
            Knowledge::Code(code) if (code.id)() == TypeId::of::<String>() => text,
            Knowledge::Code(Code { serde: Some(serde), .. }) => return (serde.read)(text, value),
            Knowledge::Description { schema: Some(schema), .. } => {
                schema.judge(text)?;
                usual_spelling(schema, text)
            }
            Knowledge::Code(_) | Knowledge::Description { .. } => {
                let error =
                    ValueError::new(format!("{} is a handle, and has no literal", quote(self.name())));
                return Err(error.with_help("use a key that holds one"));
            }
        };
        if value.as_text() != Some(text) {
            *value = Value::Text(text.into());
        }
        Ok(())
    }
}

/// One name for a variant, however it was written, so that text can be compared in the value's place.
fn usual_spelling<'t>(schema: &'t Schema, text: &'t str) -> &'t str {
    let Schema::Enum(found) = schema.core() else { return text };
    let numbered =
        || found.variants.iter().find(|variant| variant.number.is_some_and(|own| text.parse() == Ok(own)));
    found.variant(text).or_else(numbered).map_or(text, |variant| &variant.name)
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
