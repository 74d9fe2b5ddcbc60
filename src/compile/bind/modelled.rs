//! A leaf as the palette describes it, read in the place of the game's own type.

use std::cell::RefCell;

use super::Element;
use super::attempt::{Offer, Stop, Target, read_element};
use super::attribute::KeyType;
use super::attribute::{Field, Given};
use crate::base::error::{Error, Warning, quote};
use crate::base::value::ValueError;
use crate::base::value::schema::{Certainty, Need, Scalar, Schema};
use crate::read::outline::{Attribute, Detail};

/// Something that only the game can decide.
enum Doubt<'m> {
    Value { attribute: Attribute, type_name: &'m str },
    Constant { attribute: Attribute, error: ValueError },
    Omission { field: &'m str },
    Leaf { type_name: &'m str },
}

struct ModelledLeaf<'m> {
    detail: &'m Detail,
    names: Vec<&'m str>,
    /// Whether the palette lists the game's constants.
    knows_constants: bool,
    /// Those of the latest reading.
    doubts: RefCell<Vec<Doubt<'m>>>,
}

/// Refuses what the game's load would, in the same words, and says what only the game can know.
pub(crate) fn judge(detail: &Detail, knows_constants: bool, element: &mut Element<'_>) -> Result<(), Error> {
    let names = detail.fields.iter().flat_map(|field| field.names()).collect();
    let leaf = ModelledLeaf { detail, names, knows_constants, doubts: RefCell::default() };
    read_element(&leaf, element)?;
    leaf.doubts.take().into_iter().for_each(|doubt| doubt.tell(element));
    Ok(())
}

impl<'m> Target<'m> for ModelledLeaf<'m> {
    type Leaf = ();

    fn names(&self) -> &[&'m str] {
        &self.names
    }

    fn holds_children(&self, field: &'m str) -> bool {
        self.detail.field(field).is_some_and(|field| matches!(field.schema.core(), Schema::Children { .. }))
    }

    /// As serde's derive: the offers in their order, and then the fields that had none.
    fn read(&self, element: &mut Element<'_>, offers: &[(&'m str, Offer)]) -> Result<(), Stop<'m>> {
        self.doubts.take();
        let mut offered = Vec::new();
        for (index, &(name, offer)) in offers.iter().enumerate() {
            let Some(field) = self.detail.field(name) else { continue };
            if offered.contains(&&field.name) {
                return Err(Stop::Whole(ValueError::new(format!("duplicate field `{}`", field.name))));
            }
            offered.push(&field.name);
            if let Offer::Given(given) = offer {
                self.read_field(&field.schema, element, given)
                    .map_err(|error| Stop::Refused(index, error))?;
            }
        }
        for field in self.detail.fields.iter().filter(|field| !offered.contains(&&field.name)) {
            match field.need {
                Need::Required => return Err(Stop::Missing(&field.name)),
                Need::Unknown if self.holds_children(&field.name) => return Err(Stop::Missing(&field.name)),
                Need::Unknown => self.doubt(Doubt::Omission { field: &field.name }),
                Need::Optional => {}
            }
        }
        if let Some(type_name) = &self.detail.checked_by {
            self.doubt(Doubt::Leaf { type_name });
        }
        Ok(())
    }
}

impl<'m> ModelledLeaf<'m> {
    fn doubt(&self, doubt: Doubt<'m>) {
        self.doubts.borrow_mut().push(doubt);
    }

    fn read_field(
        &self,
        schema: &'m Schema,
        element: &mut Element<'_>,
        given: Given,
    ) -> Result<(), ValueError> {
        let (key_type, literal) = match schema.core() {
            Schema::Port(port) => (port.type_name.as_deref(), port.literal.as_deref()),
            literal => (None, Some(literal)),
        };
        let mut field = Field::new(element, given);
        field.modelled_type = Some(KeyType::Modelled(key_type));
        let verdict = schema.replay(field);
        let (Given::Text(attribute) | Given::Numbered(attribute)) = given else { return verdict.map(drop) };
        let may_be_constant = || {
            !self.knows_constants
                && literal.is_some_and(takes_constant)
                && is_in_capitals(element.document.text(attribute.value))
        };
        match verdict {
            Ok(Certainty::Certain) => {}
            Ok(Certainty::UpTo(type_name)) => self.doubt(Doubt::Value { attribute, type_name }),
            Err(error) if may_be_constant() => self.doubt(Doubt::Constant { attribute, error }),
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

fn takes_constant(schema: &Schema) -> bool {
    matches!(schema.core(), Schema::Scalar(scalar) if scalar.is_number() || *scalar == Scalar::Duration)
}

fn is_in_capitals(text: &str) -> bool {
    text.starts_with(char::is_uppercase) && !text.contains(char::is_lowercase)
}

impl Doubt<'_> {
    fn tell(self, element: &mut Element<'_>) {
        let (document, item, tag) = (element.document, element.item, element.tag());
        let (at, question) = match self {
            Doubt::Constant { attribute, error } => {
                let help = "if it is the game's constant, say so with `--const`, or write the palette `with_library`";
                let word = || document.bad_value(&attribute, error.clone().with_help(help));
                return element.wiring.warn(Warning::UnknownConstant.into(), &word);
            }
            Doubt::Value { attribute, type_name } => {
                (attribute.value_at, format!("which values {} takes", quote(type_name)))
            }
            Doubt::Leaf { type_name } => {
                (item.at, format!("whether {} takes these attributes", quote(type_name)))
            }
            Doubt::Omission { field } => (item.at, format!("whether {} needs {}", quote(tag), quote(field))),
        };
        element.wiring.warn(Warning::Unchecked.as_note(), &|| {
            document.error(at, format!("only the game can tell {question}")).with_help(
                "its own code decides, here and in like places; load the tree in a test of the game",
            )
        });
    }
}
