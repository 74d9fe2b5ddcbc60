//! The trees that a file defines and uses, and every place where it names a tree or a key.

use std::collections::BTreeMap;
use std::ops::Range;

use tickwood::{SyntaxKind, SyntaxNode, SyntaxTree};

#[derive(Default)]
pub struct Contents {
    pub trees: Vec<Definition>,
    pub mentions: Vec<Mention>,
    pub calls: Vec<Call>,
    /// Their paths, as written.
    pub includes: Vec<String>,
    /// Whether it is meant for tickwood at all.
    pub is_tree_file: bool,
    is_version_3: bool,
}

/// A `<BehaviorTree>`.
pub struct Definition {
    pub id: String,
    pub range: Range<usize>,
    /// For each key that it names, the places of those mentions in [`Contents::mentions`].
    pub keys: BTreeMap<String, Vec<usize>>,
}

pub struct Mention {
    /// A key's has its `@` or `$`.
    pub name: String,
    pub range: Range<usize>,
    pub role: Role,
}

/// `tree` and `call` are places in the lists of [`Contents`].
pub enum Role {
    TreeId {
        tree: usize,
    },
    TreeUse,
    /// The `name` of a `<Key>`.
    Declaration {
        tree: usize,
    },
    KeyUse {
        tree: usize,
        tag: String,
        attribute: String,
        is_assigned: bool,
    },
    /// The name of a `SubTree`'s attribute, which is a key of the tree that it runs.
    /// `namesake` is the `=` of a value `{=}`.
    Port {
        call: usize,
        namesake: Option<Range<usize>>,
    },
}

/// A `SubTree`, an `extends`, or the model of a sub-tree.
pub struct Call {
    /// `None` for a model.
    pub caller: Option<usize>,
    /// One ID, or the entries of `among`.
    pub callees: Vec<String>,
    pub is_choice: bool,
    pub sharing: Sharing,
    /// Each attribute, with the caller's key that it passes, if it is no literal.
    pub ports: BTreeMap<String, Option<String>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sharing {
    Nothing,
    /// Every key but those that start with `_`.
    Public,
    Everything,
    /// The caller extends the callee.
    Inherited,
}

pub fn value_of(element: SyntaxNode<'_>, attribute: &str) -> Option<String> {
    element.attribute(attribute)?.value().filter(|value| !value.is_empty())
}

pub fn child(node: SyntaxNode<'_>, kind: SyntaxKind) -> Option<SyntaxNode<'_>> {
    node.children().find(|child| child.kind() == kind)
}

/// The name of an element, in its start tag.
pub fn name_token(element: SyntaxNode<'_>) -> Option<SyntaxNode<'_>> {
    child(element.children().next()?, SyntaxKind::Name)
}

pub fn is_call(element: SyntaxNode<'_>) -> bool {
    matches!(element.name(), Some("SubTree" | "SubTreePlus"))
}

/// Whether it is written as in `<Action ID="Shoot"/>`.
pub fn is_named_by_id(element: SyntaxNode<'_>) -> bool {
    matches!(element.name(), Some("Action" | "Condition" | "Control" | "Decorator"))
}

/// Which node an element is.
pub fn tag_of(element: SyntaxNode<'_>) -> String {
    let id = is_named_by_id(element).then(|| value_of(element, "ID")).flatten();
    id.unwrap_or_else(|| element.name().unwrap_or_default().to_owned())
}

/// Where a slice of a token's text stands, without the spaces around it.
fn place_of(slice: &str, token: SyntaxNode<'_>) -> Range<usize> {
    let slice = slice.trim();
    let start = token.range().start + (slice.as_ptr() as usize - token.text().as_ptr() as usize);
    start..start + slice.len()
}

fn is_on(element: SyntaxNode<'_>, flag: &str) -> bool {
    value_of(element, flag).is_some_and(|value| value == "1" || value.eq_ignore_ascii_case("true"))
}

impl Contents {
    pub fn of(syntax: &SyntaxTree) -> Contents {
        let mut contents = Contents::default();
        // Without recursion, since a file may nest to any depth.
        let mut waiting = vec![(syntax.root(), None)];
        while let Some((element, tree)) = waiting.pop() {
            let tree = contents.element(element, tree, syntax.text());
            let first_child = waiting.len();
            waiting.extend(element.elements().map(|child| (child, tree)));
            waiting[first_child..].reverse();
        }
        contents
    }

    /// Returns the tree that its children are in.
    fn element(&mut self, element: SyntaxNode<'_>, tree: Option<usize>, text: &str) -> Option<usize> {
        let parent = element.parent().and_then(SyntaxNode::name);
        match (element.name().unwrap_or_default(), tree) {
            ("BehaviorTree", _) => return Some(self.define(element)),
            ("Key", Some(tree)) if parent == Some("Keys") => {
                _ = self.mention_value(element, "name", Role::Declaration { tree });
            }
            (_, Some(tree)) => self.node(element, tree, text),
            ("root", None) => {
                let format = value_of(element, "BTCPP_format");
                let main = self.mention_value(element, "main_tree_to_execute", Role::TreeUse);
                self.is_tree_file |= format.is_some() || main.is_some();
                self.is_version_3 = format.is_none_or(|format| format.starts_with('3'));
            }
            ("include", None) if parent == Some("root") => {
                self.is_tree_file |= element.attribute("path").is_some();
                self.includes
                    .extend(value_of(element, "path").filter(|_| element.attribute("ros_pkg").is_none()));
            }
            ("SubTree", None) if parent == Some("TreeNodesModel") => self.model(element),
            ("TreeNodesModel", None) => self.is_tree_file = true,
            ("Node", None) => self.is_tree_file |= parent == Some("Behavior"),
            _ => {}
        }
        tree
    }

    fn mention(&mut self, name: String, range: Range<usize>, role: Role) {
        if let Role::Declaration { tree } | Role::KeyUse { tree, .. } = role {
            self.trees[tree].keys.entry(name.clone()).or_default().push(self.mentions.len());
        }
        self.mentions.push(Mention { name, range, role });
    }

    /// Takes an attribute's whole value as a name, and returns it.
    fn mention_value(&mut self, element: SyntaxNode<'_>, attribute: &str, role: Role) -> Option<String> {
        let name = value_of(element, attribute)?;
        let token = child(element.attribute(attribute)?, SyntaxKind::Value)?;
        self.mention(name.clone(), place_of(token.text(), token), role);
        Some(name)
    }

    fn add_call(&mut self, caller: Option<usize>, callees: Vec<String>, sharing: Sharing) -> usize {
        self.calls.push(Call { caller, callees, is_choice: false, sharing, ports: BTreeMap::new() });
        self.calls.len() - 1
    }

    fn define(&mut self, element: SyntaxNode<'_>) -> usize {
        let tree = self.trees.len();
        let id = self.mention_value(element, "ID", Role::TreeId { tree }).unwrap_or_default();
        self.trees.push(Definition { id, range: element.range(), keys: BTreeMap::new() });
        self.is_tree_file = true;
        if let Some(base) = self.mention_value(element, "extends", Role::TreeUse) {
            self.add_call(Some(tree), vec![base], Sharing::Inherited);
        }
        tree
    }

    fn model(&mut self, element: SyntaxNode<'_>) {
        let Some(id) = self.mention_value(element, "ID", Role::TreeUse) else { return };
        let call = self.add_call(None, vec![id], Sharing::Nothing);
        for port in element.elements() {
            self.mention_value(port, "name", Role::Port { call, namesake: None });
        }
    }

    fn node(&mut self, element: SyntaxNode<'_>, tree: usize, text: &str) {
        for attribute in element.attributes().filter(|attribute| attribute.name() != Some("name")) {
            for (key, range) in attribute.keys() {
                let after = text[range.end..].trim_start();
                let is_assigned = [":=", "+=", "-=", "*=", "/="].iter().any(|sign| after.starts_with(sign))
                    || (after.starts_with('=') && !after.starts_with("=="));
                let attribute = attribute.name().unwrap_or_default().to_owned();
                self.mention(key, range, Role::KeyUse { tree, tag: tag_of(element), attribute, is_assigned });
            }
        }
        if is_call(element) {
            self.call(element, tree);
        }
    }

    fn call(&mut self, element: SyntaxNode<'_>, tree: usize) {
        let is_choice = element.attribute("among").is_some()
            && value_of(element, "ID").is_some_and(|id| id.starts_with('{'));
        let callees = match is_choice {
            true => self.candidates(element),
            false => self.mention_value(element, "ID", Role::TreeUse).into_iter().collect(),
        };
        let sharing = if is_on(element, "__shared_blackboard") {
            Sharing::Everything
        } else if is_on(element, "_autoremap") || is_on(element, "__autoremap") {
            Sharing::Public
        } else {
            Sharing::Nothing
        };
        let call = self.add_call(Some(tree), callees, sharing);
        self.calls[call].is_choice = is_choice;
        let takes_bare_keys =
            self.is_version_3 && element.name() == Some("SubTree") && !is_on(element, "_autoremap");
        for attribute in element.attributes() {
            let Some(token) = child(attribute, SyntaxKind::Name) else { continue };
            let port = token.text();
            if matches!(port, "ID" | "name") || port.starts_with('_') || (is_choice && port == "among") {
                continue;
            }
            let passed = attribute.keys().pop();
            let namesake =
                passed.clone().filter(|(key, range)| key == port && is_equals_sign(attribute, range));
            let mut key = passed.map(|(key, _)| key);
            if key.is_none() && takes_bare_keys {
                let role = Role::KeyUse {
                    tree,
                    tag: tag_of(element),
                    attribute: port.to_owned(),
                    is_assigned: false,
                };
                key = self.mention_value(element, port, role);
            }
            self.calls[call].ports.insert(port.to_owned(), key);
            let namesake = namesake.map(|(_, range)| range);
            self.mention(port.to_owned(), token.range(), Role::Port { call, namesake });
        }
    }

    fn candidates(&mut self, element: SyntaxNode<'_>) -> Vec<String> {
        let Some(token) = element.attribute("among").and_then(|among| child(among, SyntaxKind::Value)) else {
            return Vec::new();
        };
        let entries = token.text().split(';').map(str::trim).filter(|entry| !entry.is_empty());
        for entry in entries.clone() {
            self.mention(entry.to_owned(), place_of(entry, token), Role::TreeUse);
        }
        entries.map(str::to_owned).collect()
    }
}

fn is_equals_sign(attribute: SyntaxNode<'_>, range: &Range<usize>) -> bool {
    let start = attribute.range().start;
    &attribute.text()[range.start - start..range.end - start] == "="
}
