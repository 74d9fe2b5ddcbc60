//! A compiled tree, and the ways to load one.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::de::DeserializeOwned;

use crate::base::declaration::KeyDeclaration;
use crate::base::error::{Diagnostic, Error};
use crate::base::value::Storable;
use crate::compile::bind::{Catalog, Element};
use crate::compile::lint::Linter;
use crate::compile::passes::{KnownLeaves, Origin, compile};
use crate::read::library::{Library, TreeId};
use crate::read::outline::Node;
use crate::run::agent::{Agent, Key};
use crate::run::nodes::NodeRef;
use crate::run::program::{Program, Shape};

/// A tree that has been checked and compiled. It never changes, and all its agents share it, so a clone is cheap.
///
/// `L` is the game's enum of leaves. For several files, constants or includes from an asset system, use a [`Library`].
///
/// ```
/// #[derive(serde::Deserialize)]
/// enum Npc { Eat, Wander { radius: f32 } }
///
/// let tree = tickwood::Tree::<Npc>::from_xml(r#"
///     <BehaviorTree ID="Sheep">
///       <Selector><Eat/><Wander radius="4"/></Selector>
///     </BehaviorTree>"#)?;
/// let flock: Vec<_> = (0..100).map(|seed| tree.spawn(seed)).collect();
/// # Ok::<(), tickwood::Error>(())
/// ```
pub struct Tree<L> {
    pub(crate) program: Arc<Program<L>>,
    pub(crate) origin: Arc<Origin>,
}

impl<L: DeserializeOwned> Tree<L> {
    /// Loads the main tree of a file, with what it includes, or of a folder.
    ///
    /// # Errors
    /// Everything that is wrong with it, each with its place.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Library::new().load(path)?.main_tree()
    }

    /// Loads the main tree of a text. It reads no files.
    ///
    /// # Errors
    /// Everything that is wrong with it, each with its place.
    pub fn from_xml(xml: &str) -> Result<Self, Error> {
        Library::new().add_xml("<text>", xml)?.main_tree()
    }

    /// Loads a tree that was built in Rust.
    ///
    /// # Errors
    /// Everything that is wrong with it, each with its place.
    pub fn from_node(root: &Node) -> Result<Self, Error> {
        Library::new().add_node("", root)?.main_tree()
    }
}

impl<L> Tree<L> {
    pub(crate) fn compile(
        library: &Library,
        tree: TreeId,
        known: KnownLeaves<'_>,
        bind: impl FnMut(&mut Element<'_>) -> Result<L, Error>,
    ) -> Result<Self, Error> {
        let (program, origin) = compile(library, tree, known, bind)?;
        Ok(Tree { program: Arc::new(program), origin: Arc::new(origin) })
    }

    pub(crate) fn shape(&self) -> &Arc<Shape> {
        &self.program.shape
    }

    /// A new agent. The same seed, `dt`s and leaf results give the same run on every platform.
    #[inline]
    #[must_use]
    pub fn spawn(&self, seed: u64) -> Agent<L> {
        Agent::new(Arc::clone(&self.program), seed)
    }

    /// Its `ID`, which is empty if the file gives none.
    pub fn id(&self) -> &str {
        &self.shape().nodes.id
    }

    /// Its top node.
    pub fn root(&self) -> NodeRef<'_> {
        self.shape().nodes.root()
    }

    /// All its nodes with sub-trees expanded, parents first.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = NodeRef<'_>> {
        self.shape().nodes.iter()
    }

    /// The game's own nodes, each with the value that was made of it.
    pub fn leaves(&self) -> impl Iterator<Item = (NodeRef<'_>, &L)> {
        self.nodes().filter_map(|node| Some((node, self.program.leaf_at(self.shape().own_pcs[node.id])?)))
    }

    /// The one node at an address: a name, a kind or a sub-tree's ID, or a path such as `fight/Move[2]`.
    ///
    /// # Errors
    /// If it finds no node, or several. The error lists the candidates.
    pub fn find(&self, address: &str) -> Result<NodeRef<'_>, Error> {
        Ok(self.shape().nodes.find(address)?)
    }

    /// The names of the keys that the game can read and write. A sub-tree's own keys are not among them.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.shape().root_keys().map(|(_, key)| &*key.name)
    }

    /// What its `<Keys>` say of those keys. [`KeyDeclaration`] has an example.
    pub fn declarations(&self) -> impl Iterator<Item = &KeyDeclaration> {
        self.shape().root_keys().filter_map(|(_, key)| key.declaration.as_deref())
    }

    /// A handle to a key.
    ///
    /// # Errors
    /// If the tree has no such key, or its ports give the key another type.
    pub fn key<T: Storable>(&self, name: &str) -> Result<Key<T>, Error> {
        Ok(Key::named(name, self.shape())?)
    }

    /// What is suspicious in the tree and its files, such as a node that can never be reached.
    ///
    /// Notes come last. It is worked out on each call, so a load does not pay for it.
    #[must_use]
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let mut linter = Linter::new(&self.origin.documents, &self.origin.context);
        linter.tree(&self.program, &self.origin);
        linter.finish()
    }

    /// The compiled program as text. Its form may change in any release.
    #[doc(hidden)] // For those who work on the engine.
    pub fn listing(&self) -> String {
        format!("{:?}", self.program)
    }
}

impl<L> Clone for Tree<L> {
    fn clone(&self) -> Self {
        Tree { program: Arc::clone(&self.program), origin: Arc::clone(&self.origin) }
    }
}

impl<L> fmt::Debug for Tree<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tree")
            .field("id", &self.id())
            .field("nodes", &self.nodes().len())
            .finish_non_exhaustive()
    }
}

impl Library {
    /// Compiles the tree `id` over the game's enum of leaves.
    ///
    /// # Errors
    /// Everything that is wrong with it, each with its place.
    pub fn tree<L: DeserializeOwned>(&self, id: &str) -> Result<Tree<L>, Error> {
        self.typed(self.find(id)?)
    }

    /// Compiles the tree that `main_tree_to_execute` names, or else the only one that no other uses.
    ///
    /// # Errors
    /// Everything that is wrong with it, each with its place.
    pub fn main_tree<L: DeserializeOwned>(&self) -> Result<Tree<L>, Error> {
        self.typed(self.main()?)
    }

    /// Compiles the tree `id` with a function that makes each leaf. [`Element`] has an example.
    ///
    /// # Errors
    /// Everything that is wrong with it, each with its place.
    pub fn tree_with<L>(
        &self,
        id: &str,
        make_leaf: impl FnMut(&mut Element<'_>) -> Result<L, Error>,
    ) -> Result<Tree<L>, Error> {
        Tree::compile(
            self,
            self.find(id)?,
            KnownLeaves { catalog: None, is_open: true, is_mocked: false },
            make_leaf,
        )
    }

    fn typed<L: DeserializeOwned>(&self, tree: TreeId) -> Result<Tree<L>, Error> {
        let catalog = Catalog::of::<L>()?;
        let tree = Tree::compile(
            self,
            tree,
            KnownLeaves { catalog: Some(&catalog), is_open: false, is_mocked: false },
            |element| catalog.bind(element),
        )?;
        tree.shape().nodes.learn_aliases_from(Catalog::aliases::<L>);
        Ok(tree)
    }
}

/// The tree drawn as text, one node a line.
impl<L> fmt::Display for Tree<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.shape()
            .nodes
            .lines()
            .enumerate()
            .try_for_each(|(index, line)| write!(f, "{}{line}", if index == 0 { "" } else { "\n" }))
    }
}
