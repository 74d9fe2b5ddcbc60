//! The size that a tree will have, found without expanding it. Cycles show up here.

use std::collections::HashMap;
use std::rc::Rc;

use crate::base::error::{Diagnostic, Span, quote};
use crate::base::kind::Kind;
use crate::base::limits;
use crate::read::library::{Candidate, Library, Lineage, TreeId};
use crate::read::outline::{Attribute, Document, Item};

/// Estimates of what the compiled tree holds for each node, attribute and byte of an attribute's text.
const NODE_BYTES: u64 = 128;
const ATTRIBUTE_BYTES: u64 = 64;
const KEY_BYTES: u64 = 256;
const TEXT_BYTES: u64 = 4;
const SCRIPT_BYTES: u64 = 32;

/// More than all the trees of a `check` take, if they are within its limit.
const MOST_STEPS: u64 = 20 * limits::NODES;

#[derive(Clone, Copy, Default)]
struct Size {
    nodes: u64,
    bytes: u64,
    depth: usize,
    /// Whether it holds a choice, whose patterns match fewer trees in some places than in others.
    varies: bool,
}

impl Size {
    #[inline]
    fn check(self, document: &Document, item: &Item) -> Result<(), Diagnostic> {
        let fits = self.depth <= limits::DEPTH
            && self.nodes <= limits::NODES
            && self.bytes <= limits::EXPANDED_BYTES;
        if fits { Ok(()) } else { Err(too_large(document, item, self)) }
    }
}

pub(crate) struct Measurer<'a> {
    library: &'a Library,
    leaf_bytes: u64,
    known: HashMap<TreeId, Result<Size, Diagnostic>>,
    /// The trees whose nodes are being measured, outermost first.
    chain: Vec<TreeId>,
    candidates: HashMap<(u32, Span), Rc<[Candidate]>>,
    /// Nodes and candidates looked at. A size that varies is worked out anew each time, so this needs a limit.
    steps: u64,
}

impl<'a> Measurer<'a> {
    pub fn new(library: &'a Library, leaf_bytes: usize) -> Self {
        Measurer {
            library,
            leaf_bytes: leaf_bytes as u64,
            known: HashMap::new(),
            chain: Vec::new(),
            candidates: HashMap::new(),
            steps: 0,
        }
    }

    /// The number of nodes. A missing sub-tree counts as empty: the expansion reports it among other errors.
    pub fn measure(&mut self, tree: TreeId) -> Result<usize, Diagnostic> {
        self.size(tree).map(|size| size.nodes as usize)
    }

    /// An estimate of the compiled tree's size.
    pub fn bytes(&mut self, tree: TreeId) -> Result<u64, Diagnostic> {
        self.size(tree).map(|size| size.bytes)
    }

    fn size(&mut self, tree: TreeId) -> Result<Size, Diagnostic> {
        if let Some(known) = self.known.get(&tree) {
            return known.clone();
        }
        let size = self.library.lineage(tree).and_then(|lineage| self.size_with_keys(&lineage));
        if !size.as_ref().is_ok_and(|size| size.varies) {
            self.known.insert(tree, size.clone());
        }
        size
    }

    fn size_with_keys(&mut self, lineage: &Lineage) -> Result<Size, Diagnostic> {
        let keys = lineage.trees().flat_map(|tree| &self.library.definition(tree).1.keys);
        let bytes = keys.map(|key| {
            KEY_BYTES + TEXT_BYTES * (key.name().len() + key.default().map_or(0, str::len)) as u64
        });
        let size = Size { bytes: bytes.sum(), ..Size::default() };
        self.chain.push(lineage.base);
        let size = self.add_up(lineage.base, size);
        self.chain.pop();
        size
    }

    /// Adds a tree's nodes to `size`.
    fn add_up(&mut self, tree: TreeId, mut size: Size) -> Result<Size, Diagnostic> {
        let (document, definition) = self.library.definition(tree);
        let mut open_ends: Vec<u32> = Vec::new();
        for (index, item) in definition.items(document).zip(document.items_of(definition)) {
            while open_ends.pop_if(|end| *end <= index).is_some() {}
            let below = if item.kind == Kind::SubTree {
                self.below_call(tree, document, item)?
            } else {
                Size::default()
            };
            size.nodes += 1 + below.nodes;
            size.varies |= below.varies;
            size.bytes += NODE_BYTES + self.leaf_bytes + attribute_bytes(document, item) + below.bytes;
            size.depth = size.depth.max(open_ends.len() + 1 + below.depth);
            if item.children > 0 {
                open_ends.push(item.end);
            }
            size.check(document, item)?;
        }
        self.steps += u64::from(size.varies) * definition.items(document).len() as u64;
        Ok(size)
    }

    fn below_call(&mut self, caller: TreeId, document: &Document, item: &Item) -> Result<Size, Diagnostic> {
        if let Some(among) = document.among(item) {
            return self.choice(caller, document, item, among);
        }
        let callee = self.library.resolve(document.text(item.tag), caller.document);
        callee.map_or(Ok(Size::default()), |callee| self.callee(callee, document, item))
    }

    /// Each candidate has a node of its own, and a copy of the attributes.
    fn choice(
        &mut self,
        caller: TreeId,
        document: &Document,
        item: &Item,
        among: &Attribute,
    ) -> Result<Size, Diagnostic> {
        let known = self.candidates.entry((caller.document, item.at));
        let candidates =
            Rc::clone(known.or_insert_with(|| self.library.candidates(among, caller.document).into()));
        self.steps += candidates.len() as u64;
        if self.steps > MOST_STEPS {
            return Err(too_large(document, item, Size { nodes: self.steps, ..Size::default() }));
        }
        let own_bytes = NODE_BYTES + self.leaf_bytes + attribute_bytes(document, item)
            - TEXT_BYTES * among.value.len() as u64;
        let mut size = Size { varies: true, ..Size::default() };
        for candidate in candidates.iter() {
            if !candidate.is_passed_over(&self.chain) {
                let below = self.callee(candidate.tree, document, item)?;
                size.nodes += 1 + below.nodes;
                size.bytes += own_bytes + self.library.id_of(candidate.tree).len() as u64 + below.bytes;
                size.depth = size.depth.max(1 + below.depth);
                size.check(document, item)?;
            }
        }
        Ok(size)
    }

    fn callee(&mut self, callee: TreeId, document: &Document, item: &Item) -> Result<Size, Diagnostic> {
        let base = self.library.lineage(callee)?.base;
        if let Some(start) = self.chain.iter().position(|&tree| tree == base) {
            let cycle: Vec<_> = self.chain[start..]
                .iter()
                .chain((callee != base).then_some(&callee))
                .chain([&base])
                .map(|&tree| quote(self.library.id_of(tree)))
                .collect();
            return Err(
                document.error(item.at, format!("a tree cannot contain itself: {}", cycle.join(" → ")))
            );
        }
        if self.chain.len() >= limits::DEPTH {
            return Err(too_large(document, item, Size { depth: usize::MAX, ..Size::default() }));
        }
        let mut size = self.size(callee)?;
        if let Some(model) = self.library.palette().subtrees.get(self.library.id_of(callee)) {
            let defaults =
                model.ports.iter().filter_map(|port| Some(port.name.len() + port.default.as_ref()?.len()));
            size.bytes += defaults.map(|length| ATTRIBUTE_BYTES + TEXT_BYTES * length as u64).sum::<u64>();
        }
        Ok(size)
    }
}

#[inline]
fn attribute_bytes(document: &Document, item: &Item) -> u64 {
    let bytes = document.attributes(item).iter().map(|attribute| {
        let each = match document.text(attribute.name) {
            "_description" => 0,
            name if item.kind.is_script(name) || name.starts_with('_') => SCRIPT_BYTES,
            _ => TEXT_BYTES,
        };
        ATTRIBUTE_BYTES + attribute.name.len() as u64 + each * attribute.value.len() as u64
    });
    bytes.sum()
}

#[cold]
fn too_large(document: &Document, item: &Item, size: Size) -> Diagnostic {
    let limit = match size {
        _ if size.depth > limits::DEPTH => format!("is more than {} levels deep", limits::DEPTH),
        _ if size.nodes > limits::NODES => "has more than 1,000,000 nodes".to_owned(),
        _ => format!("needs more than {} MiB", limits::EXPANDED_BYTES >> 20),
    };
    document.error(item.at, format!("with its sub-trees expanded, the tree {limit}"))
}
