//! Markup in the words of BehaviorTree.CPP 4, and a warning for all that it has no words for.
//!
//! A change made here never changes what a tree does. A kind or attribute that is not known to be
//! theirs gets the warning, so a new one needs no work.

use std::collections::HashSet;
use std::mem;

use super::editable::{Attribute, Element, File, Part, Piece};
use super::merge::name_unnamed_tree;
use crate::base::error::{ALLOW, Allowed, Diagnostic, Report, Warning, quote};
use crate::base::kind::{Kind, Spelling};
use crate::base::value::parse_bool;
use crate::read::library::Library;
use crate::read::outline::{Role, key_reference};
use crate::read::xml::is_editors;

/// What the ID of a tree, or an element that names a node, may not hold. White space neither.
const FORBIDDEN_IN_NAMES: &str = "<>&\"'/\\:*?|.";

/// The nearest thing to a kind that it lacks. None is exact, so none is written unasked.
const NEAREST: [(Kind, &str); 6] = [
    (
        Kind::When,
        "a `ReactiveSequence` of the condition and a `Sequence`, which halts a displaced branch later",
    ),
    (Kind::Loop, "`Repeat` over `ForceSuccess`, which may wait a tick between rounds"),
    (Kind::UntilFails, "`Repeat num_cycles=\"-1\"`, which ends when its child is skipped"),
    (Kind::UntilFailsLimited, "`Repeat`, which may wait a tick between rounds"),
    (Kind::BlackboardCheck, "`Precondition`, which does not check again while its child runs"),
    (Kind::Utility, "a `Fallback`, which keeps the written order"),
];

pub(super) fn translate(library: &Library, file: &mut File<'_>) -> Vec<Diagnostic> {
    let mut translator = Translator {
        library,
        report: Report::default(),
        allowed: allowed_on(&file.root),
        games_nodes: HashSet::new(),
        call_names: HashSet::new(),
    };
    file.before = mem::take(&mut file.before).into_iter().map(Piece::into_comment).collect();
    name_unnamed_tree(&mut file.root, &HashSet::new());
    translator.contents(&mut file.root);
    for tree in file.root.elements().filter(|element| element.part == Part::Tree) {
        translator.check_tree(tree);
    }
    translator.report.into_all()
}

pub(super) struct Translator<'l> {
    pub library: &'l Library,
    report: Report,
    /// What the elements above the one at hand silence.
    allowed: Allowed,
    games_nodes: HashSet<String>,
    /// The names of the `SubTree`s of the tree at hand.
    call_names: HashSet<String>,
}

fn allowed_on(element: &Element<'_>) -> Allowed {
    Allowed::by(&element.get(ALLOW).unwrap_or_default())
}

/// Whether it has a built-in of this name.
fn is_theirs(tag: &str) -> bool {
    Kind::from_tag(tag).is_some_and(|(kind, spelling)| {
        matches!(spelling, Spelling::Both | Spelling::V4) && kind != Kind::BlackboardCheck
    })
}

fn is_fit_name(name: &str) -> bool {
    name != "Root"
        && !name.contains(|c: char| c.is_whitespace() || c.is_control() || FORBIDDEN_IN_NAMES.contains(c))
}

impl Translator<'_> {
    /// `what` completes "BehaviorTree.CPP 4 …".
    pub fn warn(&mut self, element: &Element<'_>, what: &str, help: &str) {
        if self.allowed.union(allowed_on(element)).has(Warning::NotInBtcpp) {
            return;
        }
        let help = (!help.is_empty()).then(|| help.to_owned());
        self.report.warn(Warning::NotInBtcpp, || {
            element.error(format!("BehaviorTree.CPP 4 {what}")).maybe_help(help)
        });
    }

    fn contents(&mut self, parent: &mut Element<'_>) {
        let holds_nodes = matches!(parent.part, Part::Tree | Part::Node(_));
        for piece in mem::take(&mut parent.contents) {
            let piece = match piece {
                // It takes every element in a tree for a node.
                Piece::Element(ref note) if holds_nodes && is_editors(&note.name) => piece.into_comment(),
                Piece::Declaration(_) => piece.into_comment(),
                Piece::Element(mut element) => {
                    match element.part {
                        Part::Node(kind) => parent.contents.extend(self.node(&mut element, kind)),
                        Part::Tree => self.call_names.clear(),
                        Part::Other if holds_nodes => {
                            self.warn(&element, &format!("has no {}", quote(&element.name)), "")
                        }
                        Part::Other | Part::Root => {}
                    }
                    let outer = self.allowed;
                    self.allowed = outer.union(allowed_on(&element));
                    self.contents(&mut element);
                    self.allowed = outer;
                    Piece::Element(element)
                }
                Piece::Comment { .. } | Piece::Text(_) | Piece::BlankLine => piece,
            };
            parent.contents.push(piece);
        }
    }

    /// Returns what had to be set aside.
    fn node<'a>(&mut self, node: &mut Element<'a>, kind: Kind) -> Option<Piece<'a>> {
        if !kind.is_builtin() {
            self.games_node(node);
        } else if self.respell_builtin(node, kind) {
            self.builtin_attributes(node, kind);
        } else {
            return None;
        }
        self.common_attributes(node, kind);
        if kind == Kind::SubTree {
            self.check_call(node);
        }
        let waiting = node.nodes().filter(|child| child.part == Part::Node(Kind::AsyncSequence)).count();
        if kind == Kind::ReactiveSequence && waiting > 1 {
            self.warn(node, "refuses two `AsyncSequence`s in a `ReactiveSequence`", "");
        }
        // It refuses any attribute that is no port, unless that starts with `_`. Here those are ignored.
        let has_ports = kind == Kind::SubTree || !kind.is_builtin();
        let is_named_by_id = node.is_named_by_id();
        node.set_aside(|Attribute { name, .. }| match name.as_str() {
            "ID" if kind.is_builtin() => !has_ports && !is_named_by_id,
            "name" => false,
            _ if name == "xmlns" || name.contains(':') => true,
            _ => !has_ports && !name.starts_with('_') && !kind.attributes().contains(&name.as_str()),
        })
    }

    /// Returns whether it has the kind at all.
    fn respell_builtin(&mut self, node: &mut Element<'_>, kind: Kind) -> bool {
        let tag = node.tag();
        if is_theirs(&tag) {
            return true;
        }
        let theirs = kind.tags().iter().find(|tag| is_theirs(tag) && !kind.is_family());
        match theirs {
            Some(theirs) => node.respell(theirs),
            None => {
                let nearest = NEAREST.iter().find(|(lacking, _)| *lacking == kind);
                let help = nearest
                    .map_or("register a node of that name with its factory".to_owned(), |(_, nearest)| {
                        format!("the nearest is {nearest}")
                    });
                self.warn(node, &format!("has no {}", quote(&tag)), &help);
            }
        }
        theirs.is_some()
    }

    fn games_node(&mut self, node: &mut Element<'_>) {
        let tag = node.tag();
        if is_theirs(&tag) {
            self.warn(
                node,
                &format!("would take this for its own {}", quote(&tag)),
                "rename the game's node",
            );
        } else if !node.is_named_by_id() && node.get("ID").is_some() {
            self.warn(node, "allows no port that is called `ID`", "rename the port");
        } else if !node.is_named_by_id() && !is_fit_name(&tag) {
            let model = self.library.palette().model(&tag);
            let role = model.map_or(Role::for_children(node.nodes().count()), |model| model.role);
            role.tag().clone_into(&mut node.name);
            node.remove("ID");
            node.attributes.insert(0, Attribute::new("ID", &tag));
        }
        self.games_nodes.insert(tag);
    }

    fn check_call(&mut self, call: &Element<'_>) {
        let id = call.get("ID").unwrap_or_default();
        if key_reference("ID", &id).is_some() {
            self.warn(call, "cannot choose a sub-tree while it runs", "");
        }
        if call.get("name").is_some_and(|name| !self.call_names.insert(name)) {
            self.warn(call, "refuses two `SubTree`s with one `name`", "rename one of them");
        }
        if call.get("__shared_blackboard").is_some_and(|flag| parse_bool(&flag) == Some(true)) {
            let help = "the nearest is `_autoremap=\"true\"`, which leaves out keys that start with `_`";
            return self.warn(call, "ignores `__shared_blackboard`", help);
        }
        let model = self
            .library
            .palette()
            .subtrees
            .get(&id)
            .filter(|_| call.get("_autoremap").as_deref() != Some("true"));
        for port in model.iter().flat_map(|model| &model.ports) {
            if port.default.is_none() && !call.attributes.iter().any(|given| given.name == port.name) {
                let what = format!("refuses a `SubTree` that leaves out the port {}", quote(&port.name));
                self.warn(call, &what, "give it here, or give it a default");
            }
        }
    }

    fn check_tree(&mut self, tree: &Element<'_>) {
        let id = tree.get("ID").unwrap_or_default();
        if !is_fit_name(&id) {
            let help = format!("an ID is not `Root`, and has no space and none of `{FORBIDDEN_IN_NAMES}`");
            self.warn(tree, &format!("refuses the tree ID {}", quote(&id)), &help);
        } else if is_theirs(&id)
            || self.games_nodes.contains(&id)
            || self.library.palette().model(&id).is_some()
        {
            self.warn(
                tree,
                &format!("refuses a tree with the name of the node {}", quote(&id)),
                "rename the tree",
            );
        }
        if tree.nodes().next().is_none() {
            self.warn(tree, "has no `extends`", "keep archetypes in a file of their own");
        }
    }
}
