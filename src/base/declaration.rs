//! A `<Key>`, as reading, compiling and tools all know it.

use std::fmt;
use std::sync::Arc;

use super::error::{Diagnostic, Edit, Source, Span};

/// What a tree says about one of its keys: a `<Key>` of its `<Keys>`. Every part is the text that a file has.
///
/// ```
/// use tickwood::{In, KeyDeclaration, Node, Tree};
///
/// #[derive(serde::Deserialize)]
/// enum Guard { Watch { range: In<f32> } }
///
/// let sight = KeyDeclaration::new("sight").with_default(12).with_min(4).with_max(40);
/// let tree = Tree::<Guard>::from_node(&Node::leaf("Watch").with("range", "{sight}").declare(sight))?;
/// assert_eq!(tree.spawn(0).get("sight")?, Some(12.0));
/// assert_eq!(tree.declarations().next().and_then(|key| key.max()), Some("40"));
/// # Ok::<(), tickwood::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
#[must_use]
pub struct KeyDeclaration {
    pub(crate) name: Written,
    pub(crate) type_name: Option<Written>,
    pub(crate) default: Option<Written>,
    pub(crate) min: Option<Written>,
    pub(crate) max: Option<Written>,
    pub(crate) description: Option<Written>,
}

/// A text, and where it stands if it comes from a file. Two are equal if their texts are.
#[derive(Clone)]
pub(crate) struct Written {
    pub text: Arc<str>,
    pub place: Option<(Arc<Source>, Span)>,
}

impl PartialEq for Written {
    fn eq(&self, other: &Written) -> bool {
        self.text == other.text
    }
}

impl Eq for Written {}

impl Written {
    fn unplaced(text: impl fmt::Display) -> Written {
        Written { text: text.to_string().into(), place: None }
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        match &self.place {
            Some((source, at)) => source.error(*at, message),
            None => Diagnostic::about("<nodes>", message),
        }
    }

    pub fn replace(&self, text: &str) -> Option<Edit> {
        self.place.as_ref().map(|(source, at)| source.edit(*at, text))
    }

    /// `file:line`
    pub fn cite(&self) -> String {
        let cite = |(source, at): &(Arc<Source>, Span)| format!("{}:{}", source.name, source.line(at.start));
        self.place.as_ref().map(cite).unwrap_or_default()
    }
}

macro_rules! parts {
    ($($part:ident $setter:ident $attribute:literal,)*) => {
        /// The attributes of a `<Key>`.
        pub(crate) const ATTRIBUTES: &[&str] = &["name", $($attribute),*];

        /// A key that exists, with nothing more said of it.
        pub fn new(name: &str) -> KeyDeclaration {
            KeyDeclaration { name: Written::unplaced(name), $($part: None),* }
        }

        $(
            #[doc = concat!("Sets its `", $attribute, "`.")]
            pub fn $setter(self, text: impl fmt::Display) -> KeyDeclaration {
                KeyDeclaration { $part: Some(Written::unplaced(text)), ..self }
            }

            #[doc = concat!("Its `", $attribute, "`.")]
            pub fn $part(&self) -> Option<&str> {
                self.$part.as_ref().map(|part| &*part.text)
            }
        )*

        /// The attributes that it has, as they are written.
        pub(crate) fn attributes(&self) -> impl Iterator<Item = (&str, &str)> {
            let all = [("name", Some(self.name())), $(($attribute, self.$part())),*];
            all.into_iter().filter_map(|(attribute, text)| Some((attribute, text?)))
        }

        /// Takes the parts that another declaration of the same key has, and keeps the rest.
        pub(crate) fn overlay(&mut self, other: &KeyDeclaration) {
            self.name = other.name.clone();
            $(if other.$part.is_some() {
                self.$part = other.$part.clone();
            })*
        }
    };
}

impl KeyDeclaration {
    parts! {
        type_name with_type "type",
        default with_default "default",
        min with_min "min",
        max with_max "max",
        description with_description "description",
    }

    /// The key's name.
    pub fn name(&self) -> &str {
        &self.name.text
    }
}

impl fmt::Debug for KeyDeclaration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.attributes()).finish()
    }
}
