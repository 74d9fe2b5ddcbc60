//! Many files as one set of trees.

mod archetypes;
mod candidates;
mod files;
mod lookup;
mod outlines;
mod palettes;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use archetypes::Lineage;
pub(crate) use candidates::Candidate;
pub(crate) use lookup::TreeId;

use crate::base::error::{Error, Report};
use crate::base::value::{Storable, Types, Value};
use crate::read::outline::{Document, Node, Palette};
use crate::read::xml;

/// Trees from any number of files and strings, which can use each other as sub-trees.
///
/// ```
/// use tickwood::{Library, Tree};
///
/// #[derive(serde::Deserialize)]
/// enum Npc { Wave, Walk }
///
/// let mut library = Library::new();
/// library.add_xml("greet.xml", r#"<BehaviorTree ID="Greet"><Wave/></BehaviorTree>"#)?;
/// library.add_xml("main.xml", r#"
///     <BehaviorTree ID="Main">
///       <Sequence><SubTree ID="Greet"/><Walk/></Sequence>
///     </BehaviorTree>"#)?;
/// let tree: Tree<Npc> = library.tree("Main")?;
/// assert_eq!(tree.nodes().len(), 4);
/// # Ok::<(), tickwood::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Library {
    pub(crate) documents: Vec<Arc<Document>>,
    pub(crate) context: Arc<Context>,
    /// Several files may each have a tree with one ID.
    ids: HashMap<String, Vec<TreeId>>,
    /// The document of each file that was read, or `None` if it was refused.
    files: HashMap<PathBuf, Option<u32>>,
    /// For each document, those that it includes, in rising order.
    included: Vec<Vec<u32>>,
    /// How each document came to be read.
    origins: Vec<Origin>,
    /// Documents that the caller named or that lie in a folder so named, in that order.
    entries: Vec<u32>,
    /// The caller's choice, over what the files say.
    chosen_main: Option<TreeId>,
    /// How many patterns its `among`s have, and how long the IDs are that they are tried on.
    patterns: usize,
    id_bytes: usize,
    packages: HashMap<String, PathBuf>,
    confinement: Option<PathBuf>,
    /// What an editor holds of files, by their canonical paths. It is read in place of what is on the disk.
    pub(crate) unsaved: HashMap<PathBuf, Arc<str>>,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Origin {
    Included,
    /// Found in a folder, so its place in the order says nothing.
    Listed,
    Named,
}

/// What the game has said about itself.
#[derive(Clone, Default)]
pub(crate) struct Context {
    pub constants: BTreeMap<String, Value>,
    pub declared_keys: BTreeSet<String>,
    pub types: Types,
    /// Given palettes, over those found in the files.
    pub palette: Palette,
    /// Whether a palette was given, so that a node outside it is a mistake.
    pub palette_is_complete: bool,
    pub given_palette: Palette,
    /// Whether a given palette was made from the game's type.
    pub palette_is_games: bool,
}

impl Library {
    /// An empty library.
    pub fn new() -> Library {
        Library::default()
    }

    /// Adds the trees of a text, which messages will call `name`. It may not include files.
    ///
    /// # Errors
    /// If the text is not well formed. Leaves and attributes are checked when a tree is compiled.
    pub fn add_xml(&mut self, name: &str, xml: &str) -> Result<&mut Library, Error> {
        let index = self.add_text(name, xml)?;
        self.enter(index, Origin::Named);
        Ok(self)
    }

    /// Adds the game's stock of sub-trees. None becomes the main tree, and a file's own IDs come first.
    ///
    /// # Errors
    /// As [`Library::add_xml`].
    pub fn add_subtrees(&mut self, name: &str, xml: &str) -> Result<&mut Library, Error> {
        self.add_text(name, xml).map(|_| self)
    }

    fn add_text(&mut self, name: &str, xml: &str) -> Result<u32, Error> {
        xml::check_size(name, xml.len())?;
        let document = xml::read(name.to_owned(), None, xml.to_owned())?;
        let mut report = Report::default();
        for include in &document.includes {
            let error =
                document.error(include.path.value_at, "a tree that was given as text cannot include files");
            report.push(error.with_help("load it with `Library::load` or `Library::load_with`"));
        }
        report.finish()?;
        self.add_document(document)
    }

    /// Adds a tree that was built in Rust, under `id`.
    ///
    /// # Errors
    /// As [`Library::add_xml`], for the XML that it stands for.
    pub fn add_node(&mut self, id: &str, node: &Node) -> Result<&mut Library, Error> {
        self.add_xml("<nodes>", &xml::write_trees([(id, node)], None, &Palette::default()))
    }

    /// Gives expressions, and attributes that take a number or a time, a named value.
    pub fn add_constant<T: Storable>(&mut self, name: &str, value: T) -> &mut Library {
        let value = Value::of(value);
        let value = value.as_text().map(|text| Value::Text(text.into())).unwrap_or(value);
        Arc::make_mut(&mut self.context).constants.insert(name.to_owned(), value);
        self
    }

    /// Lets trees name, compare and print values of the game's own types. [`Types`] has an example.
    pub fn add_types(&mut self, types: &Types) -> &mut Library {
        Arc::make_mut(&mut self.context).types.absorb(types);
        self
    }

    /// Says that the game writes this key. Every tree then has it, and may read it without a warning.
    pub fn declare_key(&mut self, name: &str) -> &mut Library {
        Arc::make_mut(&mut self.context).declared_keys.insert(name.to_owned());
        self
    }

    /// The IDs of its trees, in the order read. A tree without one has the empty ID.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.trees().map(|tree| self.id_of(tree))
    }

    fn enter(&mut self, document: u32, origin: Origin) {
        let known = &mut self.origins[document as usize];
        if *known == Origin::Included {
            self.entries.push(document);
        }
        if *known < origin {
            *known = origin;
        }
    }

    fn add_document(&mut self, document: Document) -> Result<u32, Error> {
        self.count_patterns(&document)?;
        let index = self.documents.len() as u32;
        for (position, definition) in document.definitions.iter().enumerate() {
            let tree = TreeId { document: index, definition: position as u32 };
            self.ids.entry(document.text(definition.id).to_owned()).or_default().push(tree);
        }
        if document.palette != Palette::default() || document.palette.was_ours.0 {
            Arc::make_mut(&mut self.context).palette.absorb(&document.palette);
        }
        self.documents.push(Arc::new(document));
        self.included.push(Vec::new());
        self.origins.push(Origin::Included);
        Ok(index)
    }
}

impl std::fmt::Debug for Library {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Library").field("trees", &self.ids().collect::<Vec<_>>()).finish_non_exhaustive()
    }
}
