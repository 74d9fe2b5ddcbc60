use serde::de::DeserializeOwned;

use super::attribute::{Field, Given, KeyType};
use crate::base::error::{Diagnostic, Error, Topic, list, quote};
use crate::base::kind::Kind;
use crate::base::value::{Access, SlotId, Value, ValueError};
use crate::read::outline::{Attribute, Dialect, Document, Item};
use crate::run::nodes::NodeId;

/// The compiler's side of binding a leaf.
pub(crate) trait Wiring {
    /// The slot of the key that an attribute names, and the literal that a sub-tree gave that key.
    fn port(
        &mut self,
        attribute: &Attribute,
        access: Access,
        key_type: KeyType<'_>,
    ) -> Result<(SlotId, Option<Value>), ValueError>;
    /// Where an agent will keep that key. It differs only in a tree that chooses sub-trees.
    fn final_slot(&mut self, slot: SlotId) -> SlotId;
    /// For a port that cannot read text, when its key starts with a value.
    fn refuse_text(&self, slot: SlotId) -> Result<(), ValueError>;
    /// Adds to the error of such a literal which `SubTree` gave it.
    fn passed_in(&self, slot: SlotId, error: ValueError) -> ValueError;
    fn constant(&self, name: &str) -> Option<&Value>;
    fn warn(&mut self, topic: Topic, word: &dyn Fn() -> Diagnostic);
}

/// One of the game's nodes as it stands in a file, handed to the function that makes a leaf of it.
///
/// Serde does this for an enum. A game with an open set of leaves, from plug-ins or scripts, does it itself:
///
/// ```
/// use tickwood::{In, Library};
///
/// struct Scripted { function: String, argument: Option<In<f64>> }
///
/// let mut library = Library::new();
/// library.add_xml("npc.xml", r#"<BehaviorTree ID="Npc"><Jump height="2"/></BehaviorTree>"#)?;
/// let tree = library.tree_with("Npc", |element| match element.tag() {
///     "Jump" | "Duck" => Ok(Scripted { function: element.tag().into(), argument: element.get("height")? }),
///     _ => Err(element.error("no script has this name")),
/// })?;
/// # Ok::<(), tickwood::Error>(())
/// ```
pub struct Element<'a> {
    pub(crate) document: &'a Document,
    pub(crate) item: &'a Item,
    /// Its index in the tree that is being compiled.
    pub(crate) node: NodeId,
    pub(crate) wiring: &'a mut dyn Wiring,
    /// Whether the leaf has taken charge of the node's children.
    pub(crate) takes_children: bool,
}

impl<'a> Element<'a> {
    /// The element's name, or the `ID` of an `<Action ID="…">`.
    #[inline]
    pub fn tag(&self) -> &'a str {
        self.document.text(self.item.tag)
    }

    /// Its `name` attribute.
    pub fn name(&self) -> Option<&'a str> {
        Some(self.document.text(self.item.name)).filter(|name| !name.is_empty())
    }

    /// The names and texts of its other attributes, without those that belong to the engine or to editors.
    pub fn attributes(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let document = self.document;
        self.own_attributes()
            .map(move |attribute| (document.text(attribute.name), document.text(attribute.value)))
    }

    /// Reads an attribute as a port or as any type that serde reads. An `Option` allows it to be absent.
    ///
    /// # Errors
    /// If the attribute is missing, or is not a `T`.
    pub fn get<T: DeserializeOwned>(&mut self, attribute: &str) -> Result<T, Error> {
        let document = self.document;
        let given = self.own_attributes().find(|given| document.text(given.name) == attribute);
        let mut read = |given| T::deserialize(Field::new(self, given));
        let value = match (read(given.map_or(Given::Absent, |given| Given::Text(*given))), given) {
            (Err(error), Some(given)) if error.is_number_for_enum => read(Given::Numbered(*given)),
            (value, _) => value,
        };
        value.map_err(|error| match given {
            Some(given) => document.bad_value(given, error).into(),
            None => self.missing(attribute).into(),
        })
    }

    /// How many children it has. Asking makes them this leaf's to drive, through [`Leaf::step`](crate::Leaf::step).
    pub fn take_children(&mut self) -> usize {
        self.takes_children = true;
        self.item.children as usize
    }

    /// An error that underlines this element.
    pub fn error(&self, message: impl Into<String>) -> Error {
        self.document.error(self.item.at, message).into()
    }

    #[inline]
    pub(crate) fn own_attributes(&self) -> impl Iterator<Item = &'a Attribute> + use<'a> {
        let document = self.document;
        document
            .attributes(self.item)
            .iter()
            .filter(move |attribute| !is_editors_attribute(document.text(attribute.name)))
    }

    /// Whether names ignore letter case here.
    pub(crate) fn is_loose(&self) -> bool {
        self.document.dialect == Dialect::Behavior
    }

    pub(super) fn missing(&self, attribute: &str) -> Diagnostic {
        self.document.missing_attribute(self.item, attribute)
    }
}

impl std::fmt::Debug for Element<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Element").field("tag", &self.tag()).finish_non_exhaustive()
    }
}

/// Attributes that no node's own type needs to know.
#[inline]
pub(crate) fn is_editors_attribute(name: &str) -> bool {
    name.starts_with('_') || name == "xmlns" || name.bytes().any(|byte| byte == b':')
}

/// The error for a tag that is neither built in nor among the game's `names`.
pub(crate) fn unknown_node(document: &Document, item: &Item, names: &[&str]) -> Diagnostic {
    let tag = document.text(item.tag);
    let builtins = Kind::suggested_tags().filter(|_| document.dialect != Dialect::Behavior);
    let is_tree = document.definitions.iter().any(|definition| document.text(definition.id) == tag);
    let help = match is_tree {
        true => format!("to run that tree, write `<SubTree ID=\"{tag}\"/>`"),
        false => format!("the game has {}", list(names.iter().copied())),
    };
    let what = if item.children == 0 { "leaf" } else { "node" };
    let error = document.error(item.at, format!("there is no {what} {}", quote(tag))).with_help(help);
    let error = error.with_edits(is_tree.then(|| document.make_call(item)).flatten());
    document.suggest_node(error, item, names.iter().copied().chain(builtins))
}
