use std::collections::HashMap;
use std::fmt::Display;
use std::time::Duration;

use super::{Dialect, Document, Item};
use crate::base::declaration::KeyDeclaration;
use crate::base::kind::Kind;
use crate::base::value::write_duration;

/// A tree as plain data: built in Rust, or read back from a [`Library`](crate::Library).
///
/// It is checked when it is loaded, exactly as XML is. Kinds and attributes that have no function
/// here are made with [`Node::new`] and [`Node::with`], under the names of `docs/nodes.md`.
///
/// ```
/// use tickwood::{In, Node, Out, Tree};
///
/// #[derive(serde::Deserialize)]
/// enum Guard { SeesEnemy { range: f32, found: Out<u32> }, Shoot { target: In<u32> }, Patrol }
///
/// let sees = Node::leaf("SeesEnemy").with("range", 12).with("found", "{enemy}");
/// let fight = Node::when(sees, [Node::leaf("Shoot").with("target", "{enemy}")]).named("fight");
/// let tree = Tree::<Guard>::from_node(&Node::reactive_selector([fight, Node::leaf("Patrol")]))?;
/// assert_eq!(tree.nodes().len(), 5);
/// # Ok::<(), tickwood::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Node {
    /// `Custom` for all of the game's nodes, since a leaf may yet be given children.
    kind: Kind,
    tag: String,
    name: Option<String>,
    attributes: Vec<(String, String)>,
    children: Vec<Node>,
    declarations: Vec<KeyDeclaration>,
}

macro_rules! composites {
    ($($function:ident $kind:ident,)*) => {$(
        #[doc = concat!("A [`Kind::", stringify!($kind), "`].")]
        pub fn $function(children: impl IntoIterator<Item = Node>) -> Node {
            Node::new(Kind::$kind, children)
        }
    )*};
}

macro_rules! decorators {
    ($($function:ident($($value:ident: $type:ty => $text:expr)?) $kind:ident,)*) => {$(
        #[doc = concat!("A [`Kind::", stringify!($kind), "`].")]
        pub fn $function($($value: $type,)? child: Node) -> Node {
            Node::new(Kind::$kind, [child])$(.with(stringify!($value), $text))?
        }
    )*};
}

impl Node {
    /// A built-in node of any kind.
    pub fn new(kind: Kind, children: impl IntoIterator<Item = Node>) -> Node {
        // As it is written, a choice is a `SubTree`.
        let kind = if kind == Kind::SubTreeChoice { Kind::SubTree } else { kind };
        let children: Vec<Node> = children.into_iter().collect();
        let spelling =
            if kind == Kind::Switch { children.len().checked_sub(3).unwrap_or(usize::MAX) } else { 0 };
        let tag = kind.tags().get(spelling).or(kind.tags().last()).filter(|_| kind != Kind::SubTree);
        Node {
            kind: if kind == Kind::Leaf { Kind::Custom } else { kind },
            tag: tag.copied().unwrap_or_default().to_owned(),
            name: None,
            attributes: Vec::new(),
            children,
            declarations: Vec::new(),
        }
    }

    /// A built-in node by its XML name, for the kinds that have several, such as `LoopInt`. `None` for any other name.
    pub fn builtin(tag: &str, children: impl IntoIterator<Item = Node>) -> Option<Node> {
        let (kind, _) = Kind::from_tag(tag).filter(|&(kind, _)| kind != Kind::SubTree)?;
        let node = Node::new(kind, children);
        Some(if kind.is_family() { Node { tag: tag.to_owned(), ..node } } else { node })
    }

    /// One of the game's leaves, by the name that XML would use.
    pub fn leaf(tag: impl Into<String>) -> Node {
        Node::custom(tag, [])
    }

    /// One of the game's own composites or decorators.
    pub fn custom(tag: impl Into<String>, children: impl IntoIterator<Item = Node>) -> Node {
        Node { tag: tag.into(), ..Node::new(Kind::Custom, children) }
    }

    /// A use of the library's tree `id`. [`Node::with`] remaps its keys.
    pub fn subtree(id: impl Into<String>) -> Node {
        Node { tag: id.into(), ..Node::new(Kind::SubTree, []) }
    }

    composites! {
        sequence Sequence, selector Selector, random_sequence RandomSequence, random_selector RandomSelector,
        reactive_sequence ReactiveSequence, reactive_selector ReactiveSelector, parallel Parallel, utility Utility,
    }

    decorators! {
        non() Non,
        force_success() ForceSuccess,
        force_failure() ForceFailure,
        loop_forever() Loop,
        loop_times(times: u32 => times) Loop,
        until_fails() UntilFails,
        until_fails_limited(times: u32 => times) UntilFailsLimited,
        learn_on_success(target: &str => target) LearnOnSuccess,
        learn_on_failure(target: &str => target) LearnOnFailure,
        delay(duration: Duration => write_duration(duration)) Delay,
        timeout(duration: Duration => write_duration(duration)) Timeout,
        cooldown(duration: Duration => write_duration(duration)) Cooldown,
    }

    /// A [`Kind::When`].
    pub fn when(condition: Node, body: impl IntoIterator<Item = Node>) -> Node {
        Node::new(Kind::When, std::iter::once(condition).chain(body))
    }

    /// A [`Kind::LoopUntil`].
    pub fn loop_until(exit: Node, body: impl IntoIterator<Item = Node>) -> Node {
        Node::new(Kind::LoopUntil, std::iter::once(exit).chain(body))
    }

    /// A [`Kind::Sleep`].
    pub fn sleep(duration: Duration) -> Node {
        Node::new(Kind::Sleep, []).with("duration", write_duration(duration))
    }

    /// Gives the node a name, by which profiles address it.
    pub fn named(self, name: impl Into<String>) -> Node {
        Node { name: Some(name.into()).filter(|name| !name.is_empty()), ..self }
    }

    /// Sets an attribute: a literal, a `{key}` or an expression.
    pub fn with(mut self, attribute: &str, value: impl Display) -> Node {
        if attribute == "name" {
            return self.named(value.to_string());
        }
        self.attributes.retain(|(name, _)| name != attribute);
        self.attributes.push((attribute.to_owned(), value.to_string()));
        self
    }

    /// Declares a key of the tree that this node is in. [`KeyDeclaration`] has an example.
    ///
    /// If the node declares that key already, the parts that are given replace the old ones, as under `extends`.
    pub fn declare(mut self, key: KeyDeclaration) -> Node {
        match self.declarations.iter_mut().find(|earlier| earlier.name() == key.name()) {
            Some(earlier) => earlier.overlay(&key),
            None => self.declarations.push(key),
        }
        self
    }

    /// The keys that it declares. The top node from [`Library::node`](crate::Library::node) has all of its tree's.
    pub fn declarations(&self) -> &[KeyDeclaration] {
        &self.declarations
    }

    pub(crate) fn with_declarations(self, declarations: Vec<KeyDeclaration>) -> Node {
        Node { declarations, ..self }
    }

    /// What it and the nodes below it declare, without exact repeats.
    pub(crate) fn declarations_below(&self) -> Vec<&KeyDeclaration> {
        let (mut found, mut by_name, mut waiting) = (Vec::new(), HashMap::new(), vec![self]);
        while let Some(node) = waiting.pop() {
            found
                .extend(node.declarations.iter().filter(|&key| by_name.insert(key.name(), key) != Some(key)));
            waiting.extend(node.children.iter().rev());
        }
        found
    }

    /// What the node is.
    pub fn kind(&self) -> Kind {
        if self.kind == Kind::Custom && self.children.is_empty() { Kind::Leaf } else { self.kind }
    }

    /// The element's name; for a sub-tree, the ID of the tree that it calls.
    pub fn tag(&self) -> &str {
        &self.tag
    }

    /// Its `name` attribute.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Its other attributes, in order.
    pub fn attributes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.attributes.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Its children, in order.
    pub fn children(&self) -> &[Node] {
        &self.children
    }

    /// Its children, for a tool that edits trees. A `Switch` keeps its number of cases.
    pub fn children_mut(&mut self) -> &mut Vec<Node> {
        &mut self.children
    }

    /// Copies an item out of its file. `is_games` tells the names that the game has taken over.
    pub(crate) fn read(document: &Document, index: u32, is_games: &dyn Fn(&Item) -> bool) -> Node {
        let item = &document.items[index as usize];
        let tag = document.text(item.tag);
        let children = document.children(index).map(|child| Node::read(document, child, is_games));
        let kind = item.kind;
        let mut node = if kind == Kind::SubTree {
            Node::subtree(tag)
        } else if kind == Kind::Leaf || (item.yields_to_game && is_games(item)) {
            Node::custom(tag, children)
        } else if kind.is_family() || (item.yields_to_game && document.dialect != Dialect::Behavior) {
            // The game may yet turn out to own such a name, so its spelling must survive.
            Node { tag: tag.to_owned(), ..Node::new(kind, children) }
        } else {
            Node::new(kind, children)
        };
        let text = |span| document.text(span).to_owned();
        node.attributes =
            document.attributes(item).iter().map(|given| (text(given.name), text(given.value))).collect();
        if document.dialect == Dialect::Version3 {
            // There they are ignored with a warning. In version 4 they would be errors.
            let kind = node.kind;
            node.attributes.retain(|(name, _)| !kind.is_misplaced(name));
        }
        node.named(text(item.name))
    }
}
