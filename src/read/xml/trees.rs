//! A `<BehaviorTree>`: its `<Keys>`, and its top node or the tree that it extends.

use std::collections::HashMap;
use std::sync::Arc;

use super::elements::is_editors;
use super::{Open, Parsed, Reader};
use crate::base::declaration::{KeyDeclaration, Written};
use crate::base::error::{Diagnostic, Span, Warning, closest, list, quote};
use crate::read::outline::{Attribute, Body, Definition, key_reference};

const KEYS: &str = "Keys";
const KEY: &str = "Key";

impl Reader<'_> {
    pub(super) fn behavior_tree(&mut self, open: &Open<'_>) -> Parsed {
        let id = self.tags.take(open, |name| name == "ID");
        let extends = self.tags.take(open, |name| name == "extends");
        let misspelt_extends = self.misspelt_extends(open);
        self.refuse_slips(open, &["ID"])?;
        let (id, at) = id.map_or((Span::default(), open.at), |id| (id.value, id.value_at));

        // `Keys` is read as a node, because it is the game's own if it turns out to stand alone.
        let first = self.items.len();
        let mut roots = self.nodes(open, 1)?;
        let mut keys = Vec::new();
        if roots > 0 && self.is_element(first, KEYS) && (roots > 1 || extends.is_some()) {
            keys = self.take_keys(first)?;
            roots -= 1;
        }
        let body = match (roots, extends, misspelt_extends) {
            (0, Some(base), _) => Body::Extends(base),
            (0, None, Some(slip)) => {
                return self.complain(self.suggest(slip, "extends", "this tree is empty"));
            }
            _ => {
                if let Some(error) = self.misplaced_keys(first, roots) {
                    return self.complain(error);
                }
                self.warn_of_what_is_ignored(first, roots, extends, misspelt_extends);
                let Some(body) = self.top_node(open, first, roots)? else { return Ok(()) };
                body
            }
        };
        self.definitions.push(Definition { id, at, body, keys });
        Ok(())
    }

    /// Where an attribute stands that was probably meant to be `extends`.
    fn misspelt_extends(&self, open: &Open<'_>) -> Option<Span> {
        let is_slip = |given: &&Attribute| closest(self.tags.text(given.name), ["extends"]).is_some();
        self.tags.attributes[open.first_attribute..].iter().find(is_slip).map(|given| given.name_at)
    }

    fn suggest(&self, at: Span, meant: &str, message: impl Into<String>) -> Diagnostic {
        self.tags.error(at, message).suggest(meant, self.source.edit(at, meant))
    }

    /// As opposed to `<Action ID="Keys"/>`, which is always the game's.
    fn is_element(&self, item: usize, name: &str) -> bool {
        let item = &self.items[item];
        self.tags.text(item.tag) == name && self.source.text[..item.at.start as usize].ends_with('<')
    }

    /// The nodes from `first` up to `end` that are not inside another of them.
    fn siblings(&self, first: usize, end: usize) -> impl Iterator<Item = usize> {
        let within = move |item: usize| (item < end).then_some(item);
        std::iter::successors(within(first), move |&item| within(self.items[item].end as usize))
    }

    /// The likely reason for a tree's several top nodes, if that has to do with its keys.
    fn misplaced_keys(&self, first: usize, roots: u32) -> Option<Diagnostic> {
        let mut tops = self.siblings(first, self.items.len()).filter(|_| roots > 1);
        tops.find_map(|top| {
            let (tag, at) = (self.tags.text(self.items[top].tag), self.items[top].at);
            let (message, help) = match tag {
                KEYS => ("`Keys` must be the first child of its tree", "move these keys there"),
                KEY => ("a `Key` cannot stand directly inside a tree", "put it inside `<Keys> … </Keys>`"),
                _ if top == first && closest(tag, [KEYS]).is_some() => {
                    ("a tree has one top node, and beside it only `Keys`", "did you mean `Keys`?")
                }
                _ => return None,
            };
            Some(self.tags.error(at, message).with_help(help))
        })
    }

    fn warn_of_what_is_ignored(
        &mut self,
        first: usize,
        roots: u32,
        extends: Option<Attribute>,
        misspelt_extends: Option<Span>,
    ) {
        if let Some(extends) = extends {
            let help = "a tree that extends another has only `Keys`; delete `extends`, or the nodes";
            self.report.warn(Warning::IgnoredAttribute, || {
                let message = "`extends` is ignored, because this tree has nodes of its own";
                self.tags.error(extends.name_at, message).with_help(help)
            });
        }
        let holds_a_key = || self.items.len() > first + 1 && self.is_element(first + 1, KEY);
        if roots == 1 && extends.is_none() && self.is_element(first, KEYS) && holds_a_key() {
            let message = "`Keys` is taken to be the game's own node, as the tree has no other";
            let found = match misspelt_extends {
                Some(slip) => self.suggest(slip, "extends", message),
                None => (self.tags.error(self.items[first].at, message))
                    .with_help("add the tree's top node after it, or `extends=\"…\"` to the tree"),
            };
            self.report.warn(Warning::NameClash, || found);
        }
    }

    /// Turns the `Keys` that was read as the node `first` into declarations, and removes it from the nodes.
    fn take_keys(&mut self, first: usize) -> Parsed<Vec<KeyDeclaration>> {
        let end = self.items[first].end as usize;
        self.refuse_unknown_attributes(first, &[])?;
        let mut keys = Vec::new();
        let mut first_places = HashMap::new();
        for child in self.siblings(first + 1, end).collect::<Vec<_>>() {
            let Some(key) = self.key(child)? else { continue };
            let at = self.items[child].at;
            let first_place = *first_places.entry(Arc::clone(&key.name.text)).or_insert(at);
            if first_place == at {
                keys.push(key);
                continue;
            }
            let (name, line) = (quote(key.name()), self.source.line(first_place.start));
            let error = key.name.error(format!("the key {name} is already declared, on line {line}"));
            self.complain(error.with_help("delete one of the two, or rename it"))?;
        }
        self.items.drain(first..end);
        for item in &mut self.items[first..] {
            item.end -= (end - first) as u32;
        }
        Ok(keys)
    }

    fn attributes_of(&self, item: usize) -> &[Attribute] {
        let range = &self.items[item].attributes;
        &self.tags.attributes[range.start as usize..range.end as usize]
    }

    fn refuse_unknown_attributes(&mut self, item: usize, known: &[&str]) -> Parsed {
        for given in self.attributes_of(item).to_vec() {
            let (tag, name) = (self.tags.text(self.items[item].tag), self.tags.text(given.name));
            if known.contains(&name) || is_editors(name) || name == "xmlns" || given.value.is_empty() {
                continue;
            }
            let message = format!("{} has no attribute {}", quote(tag), quote(name));
            let meant = if name == "value" { Some("default") } else { closest(name, known.iter().copied()) };
            let error = match meant.filter(|_| !known.is_empty()) {
                Some(meant) => self.suggest(given.name_at, meant, message),
                None if known.is_empty() => {
                    self.tags.error(given.name_at, message).with_help("it takes none")
                }
                None => (self.tags.error(given.name_at, message))
                    .with_help(format!("it takes {}", list(known.iter().copied()))),
            };
            self.complain(error)?;
        }
        Ok(())
    }

    /// One child of `Keys`. `None` after an error.
    fn key(&mut self, item: usize) -> Parsed<Option<KeyDeclaration>> {
        if let Some(error) = self.why_no_key(item) {
            return self.complain(error).map(|()| None);
        }
        self.refuse_unknown_attributes(item, KeyDeclaration::ATTRIBUTES)?;
        let written = |text: Span, at: Span| Written {
            text: self.tags.text(text).into(),
            place: Some((Arc::clone(self.source), at)),
        };
        let find = |name: &str| {
            let given = self.attributes_of(item).iter().find(|given| self.tags.text(given.name) == name);
            given.map(|given| written(given.value, given.value_at))
        };
        let filled = |name: &str| find(name).filter(|given| !given.text.is_empty());
        let (name, at) = (self.items[item].name, self.items[item].at);
        let is_in_source = name.end as usize <= self.source.text.len();
        let key = KeyDeclaration {
            name: written(name, if is_in_source { name } else { at }),
            type_name: filled("type"),
            default: find("default"),
            min: filled("min"),
            max: filled("max"),
            description: filled("description"),
        };
        match bad_name(&key.name) {
            Some(error) => self.complain(error).map(|()| None),
            None => Ok(Some(key)),
        }
    }

    fn why_no_key(&self, index: usize) -> Option<Diagnostic> {
        let item = &self.items[index];
        let (at, message, help) = if !self.is_element(index, KEY) {
            let message = format!("{} cannot stand inside `Keys`", quote(self.tags.text(item.tag)));
            (
                item.at,
                message,
                "a key is written `<Key name=\"…\"/>`, and the tree's nodes come after `</Keys>`",
            )
        } else if item.children > 0 {
            (
                self.items[index + 1].at,
                "nothing can stand inside a `Key`".to_owned(),
                "end the `Key` with `/>`",
            )
        } else if item.name.is_empty() {
            (item.at, "`Key` needs the attribute `name`".to_owned(), "add `name=\"…\"`")
        } else {
            return None;
        };
        Some(self.tags.error(at, message).with_help(help))
    }
}

fn bad_name(name: &Written) -> Option<Diagnostic> {
    if let Some(bare) = key_reference("name", &name.text) {
        return Some(name.error("a `Key` names its key without braces").suggest(bare, name.replace(bare)));
    }
    if let Some(bare) = name.text.strip_prefix('@') {
        let help = format!("declare {} in the outermost tree", quote(bare));
        return Some(name.error("a tree can declare only its own keys and its squad's").with_help(help));
    }
    key_reference("", &format!("{{{}}}", name.text)).filter(|key| *key == &*name.text).is_none().then(|| {
        name.error(format!("{} cannot be a key's name", quote(&name.text)))
            .with_help("use letters, digits and `_`")
    })
}
