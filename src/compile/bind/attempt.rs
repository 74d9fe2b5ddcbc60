//! The one judge of an element's attributes, for the game's own load and for `check` alike.

use smallvec::SmallVec;

use super::Element;
use super::attribute::Given;
use crate::base::error::{Diagnostic, Error, Warning, closest, quote};
use crate::base::value::ValueError;
use crate::base::value::schema::Sample;
use crate::read::outline::Attribute;

/// What an element is read into: a variant of the game's enum, or the palette's description of one.
pub(super) trait Target<'n> {
    type Leaf;

    /// The names of its fields, with their aliases.
    fn names(&self) -> &[&'n str];
    fn holds_children(&self, field: &'n str) -> bool;
    /// Reads the fields in order, up to the first error.
    fn read(&self, element: &mut Element<'_>, offers: &[(&'n str, Offer)]) -> Result<Self::Leaf, Stop<'n>>;
}

/// What a field is given to read.
#[derive(Clone, Copy)]
pub(super) enum Offer {
    Given(Given),
    /// Stands in for an attribute that was already reported, so that later ones are still checked.
    Filler(Sample),
}

/// Why a target could not be read.
pub(super) enum Stop<'n> {
    /// The offer at this index was refused.
    Refused(usize, ValueError),
    Missing(&'n str),
    /// The leaf as a whole is wrong.
    Whole(ValueError),
}

/// The fields that are offered, and what was wrong with the element so far.
#[derive(Default)]
struct Attempt<'n> {
    offers: SmallVec<[(&'n str, Offer); 4]>,
    errors: Vec<Diagnostic>,
}

/// Serde stops at its first error, so this tries again past each.
#[inline]
pub(super) fn read_element<'n, T: Target<'n>>(
    target: &T,
    element: &mut Element<'_>,
) -> Result<T::Leaf, Error> {
    let mut attempt = Attempt::default();
    attempt.gather(target.names(), element);
    loop {
        let may_get_further = match target.read(element, &attempt.offers) {
            Ok(leaf) if attempt.errors.is_empty() => return Ok(leaf),
            Ok(_) => false,
            Err(Stop::Refused(index, error)) => attempt.replace(index, error, element),
            Err(Stop::Missing(field)) => {
                attempt.supply(field, target.holds_children(field), target.names(), element)
            }
            Err(Stop::Whole(error)) => {
                attempt.blame_element(&error, element);
                false
            }
        };
        if !may_get_further {
            return Err(Error::of(attempt.errors));
        }
    }
}

impl<'n> Attempt<'n> {
    #[inline]
    fn gather(&mut self, names: &[&'n str], element: &mut Element<'_>) {
        let (document, item, is_loose) = (element.document, element.item, element.is_loose());
        for attribute in element.own_attributes().filter(|attribute| !attribute.value.is_empty()) {
            let name = document.text(attribute.name);
            let unknown = || document.unknown_attribute(item, attribute, names);
            match names.iter().find(|&&field| field == name || (is_loose && field.eq_ignore_ascii_case(name)))
            {
                Some(field) => self.offers.push((field, Offer::Given(Given::Text(*attribute)))),
                // The authors' editor leaves attributes of its own on leaves.
                None if is_loose => element.wiring.warn(Warning::UnknownAttribute.into(), &unknown),
                None => self.errors.push(unknown()),
            }
        }
        if !item.name.is_empty() && names.contains(&"name") {
            let name = Attribute { name: item.name, value: item.name, name_at: item.at, value_at: item.at };
            self.offers.push(("name", Offer::Given(Given::Text(name))));
        }
    }

    /// Puts something else in the place of an offer that was refused. `false` if nothing is left to try.
    #[cold]
    fn replace(&mut self, index: usize, error: ValueError, element: &Element<'_>) -> bool {
        self.offers[index].1 = match self.offers[index].1 {
            Offer::Given(Given::Text(attribute)) if error.is_number_for_enum => {
                Offer::Given(Given::Numbered(attribute))
            }
            Offer::Given(Given::Text(attribute) | Given::Numbered(attribute)) => {
                self.errors.push(element.document.bad_value(&attribute, error));
                Offer::Filler(Sample::FIRST)
            }
            Offer::Given(Given::Absent) => {
                self.blame_element(&error, element);
                Offer::Filler(Sample::FIRST)
            }
            Offer::Filler(sample) => match sample.next() {
                Some(next) => Offer::Filler(next),
                None => return false,
            },
        };
        true
    }

    /// Offers something for a field that the leaf cannot do without. `false` if that was tried before.
    #[cold]
    fn supply(
        &mut self,
        field: &'n str,
        holds_children: bool,
        names: &[&'n str],
        element: &Element<'_>,
    ) -> bool {
        if self.offers.iter().any(|&(other, _)| other == field) {
            self.errors.push(element.missing(field));
            return false;
        }
        let name_of = |attribute: &Attribute| element.document.text(attribute.name);
        let is_slip =
            |name: &str| !names.contains(&name) && closest(name, names.iter().copied()) == Some(field);
        // An empty attribute counts as absent, unless the field has no default.
        let offer = match element.own_attributes().find(|attribute| name_of(attribute) == field) {
            Some(empty) => Offer::Given(Given::Text(*empty)),
            None if holds_children => Offer::Given(Given::Absent),
            None => {
                if self.errors.is_empty()
                    || !element.own_attributes().any(|attribute| is_slip(name_of(attribute)))
                {
                    self.errors.push(element.missing(field));
                }
                Offer::Filler(Sample::FIRST)
            }
        };
        self.offers.push((field, offer));
        true
    }

    #[cold]
    fn blame_element(&mut self, error: &ValueError, element: &Element<'_>) {
        let colon = if error.message.starts_with("takes ") { "" } else { ":" };
        let message = format!("{}{colon} {}", quote(element.tag()), error.message);
        self.errors.push(element.document.error(element.item.at, message));
    }
}
