use std::any::TypeId;
use std::fmt;
use std::sync::Arc;

use super::Code;
use crate::base::error::quote;
use crate::base::value::{Value, ValueError};

/// One type of a [`Types`](super::Types), under one of its names. A clone is cheap.
#[derive(Clone)]
pub(crate) struct Type(Arc<Named>);

struct Named {
    name: Box<str>,
    code: Code,
}

impl Type {
    pub(super) fn new(name: &str, code: Code) -> Type {
        Type(Arc::new(Named { name: name.into(), code }))
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its `std::any::type_name`, by which ports and the game's calls are checked against a key.
    pub fn rust_name(&self) -> &'static str {
        (self.0.code.rust_name)()
    }

    #[inline]
    pub fn code(&self) -> &Code {
        &self.0.code
    }

    /// The value of a literal.
    pub fn read(&self, text: &str) -> Result<Value, ValueError> {
        let mut value = Value::Unset;
        self.read_into(text, &mut value).map(|()| value)
    }

    /// As [`Type::read`], into a box that is there already. After an error the value is as it was.
    pub fn read_into(&self, text: &str, value: &mut Value) -> Result<(), ValueError> {
        match self.code().serde {
            _ if (self.code().id)() == TypeId::of::<String>() => *value = Value::Text(text.into()),
            Some(serde) => (serde.read)(text, value)?,
            None => {
                let error = ValueError::new(format!("a {} cannot be written as text", quote(self.name())));
                return Err(error.with_help("it is a handle; use a key that holds one"));
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
