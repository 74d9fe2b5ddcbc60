//! The element-per-node dialect: BehaviorTree.CPP 3 and 4, and our own kinds.

use super::{Open, Parsed, Reader};
use crate::base::error::{Span, Warning, closest, quote};
use crate::base::kind::{Kind, Spelling};
use crate::base::value::parse_bool;
use crate::read::outline::{Attribute, Dialect, Include, Item, Role, key_reference};

/// What `<root>` holds.
const PARTS: [&str; 3] = ["BehaviorTree", "TreeNodesModel", "include"];

/// Says that a node is the game's own, although a built-in has its name.
pub(crate) const CUSTOM_MARK: &str = "_custom";

/// Elements that editors leave in a file for themselves.
pub(crate) fn is_editors(element: &str) -> bool {
    // `combat::Shoot` is a C++ name, and `editor:note` an XML namespace.
    element.starts_with('_')
        || (element.contains(':') && !element.contains("::"))
        || element == "MetadataFields"
}

/// BehaviorTree.CPP takes anything beyond ASCII. An odd space there is far more likely a slip.
#[inline]
pub(super) fn starts_name(character: char) -> bool {
    match character.is_ascii() {
        true => character.is_ascii_alphanumeric() || character == '_',
        false => !character.is_whitespace() && !character.is_control(),
    }
}

#[inline]
pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(starts_name) && text.chars().all(|c| starts_name(c) || matches!(c, '-' | '.' | ':'))
}

impl Reader<'_> {
    pub(super) fn root(&mut self, root: &Open<'_>) -> Parsed {
        self.main = self.tags.take(root, |name| name == "main_tree_to_execute");
        self.dialect = match self.tags.take(root, |name| name == "BTCPP_format") {
            None => Dialect::Version3,
            Some(format) => match self.tags.text(format.value).split('.').next() {
                Some("3") => Dialect::Version3,
                Some("4") => Dialect::Version4,
                _ => {
                    return Err(self
                        .tags
                        .error(format.value_at, "only formats 3 and 4 of BehaviorTree.CPP are known"));
                }
            },
        };
        self.refuse_slips(root, &["main_tree_to_execute", "BTCPP_format"])?;
        let mut holds_something = false;
        while let Some(child) = self.tags.next_child(Some(root))? {
            holds_something |= PARTS.contains(&child.name);
            match child.name {
                "BehaviorTree" => self.behavior_tree(&child)?,
                "TreeNodesModel" => self.models(&child)?,
                "include" => self.include(&child)?,
                _ => self.foreign_element(&child)?,
            }
        }
        if !holds_something {
            self.report.warn(Warning::EmptyFile, || {
                self.tags
                    .error(root.at, "this file holds no tree, palette or include")
                    .with_help("put the nodes inside a `<BehaviorTree>`")
            });
        }
        Ok(())
    }

    /// Drops the attributes that are left on a tag. One that is nearly a known one would be a silent misread.
    pub(super) fn refuse_slips(&mut self, open: &Open<'_>, known: &[&str]) -> Parsed {
        for left in self.tags.attributes.split_off(open.first_attribute) {
            let name = self.tags.text(left.name);
            if let Some(meant) = closest(name, known.iter().copied()).filter(|_| !name.starts_with('_')) {
                let error = self
                    .tags
                    .error(left.name_at, format!("{} has no attribute {}", quote(open.name), quote(name)));
                self.complain(error.with_help(format!("did you mean `{meant}`?")))?;
            }
        }
        Ok(())
    }

    fn foreign_element(&mut self, open: &Open<'_>) -> Parsed {
        let help = match closest(open.name, PARTS) {
            Some(meant) => Some(format!("did you mean `{meant}`?")),
            None => Kind::from_tag(open.name).map(|_| "put it inside a `<BehaviorTree>`".to_owned()),
        };
        if help.is_some() && !is_editors(open.name) {
            let error =
                self.tags.error(open.at, format!("{} cannot stand directly inside `root`", quote(open.name)));
            self.complain(error.maybe_help(help))?;
        }
        self.tags.skip(open)
    }

    fn include(&mut self, open: &Open<'_>) -> Parsed {
        let package = self.tags.take(open, |name| name == "ros_pkg");
        match self.tags.take(open, |name| name == "path") {
            Some(path) => self.includes.push(Include { path, package }),
            None => self.complain(self.tags.error(open.at, "`include` needs a `path`"))?,
        }
        self.tags.skip(open)
    }

    pub(super) fn nodes(&mut self, parent: &Open<'_>, depth: usize) -> Parsed<u32> {
        let mut count = 0;
        while let Some(open) = self.tags.next_node(parent)? {
            if is_editors(open.name) {
                self.tags.skip(&open)?;
                continue;
            }
            let item = self.item(&open)?;
            self.add_item(item, depth, |reader| reader.nodes(&open, depth + 1))?;
            count += 1;
        }
        Ok(count)
    }

    #[inline]
    fn item(&mut self, open: &Open<'_>) -> Parsed<Item> {
        let name = self.tags.take(open, |name| name == "name");
        let (mut tag, mut at, mut found) = (open.at, open.at, Kind::from_tag(open.name));
        if found.is_none() && !is_name(open.name) {
            let error = self.tags.error(open.at, format!("{} cannot be an element's name", quote(open.name)));
            return Err(error.with_help(
                "a tag is written `<Name attribute=\"value\"/>`, or `<Action ID=\"any name\"/>`",
            ));
        }
        let is_custom = self.tags.take(open, |name| name == CUSTOM_MARK);
        let is_custom = is_custom.is_some_and(|mark| parse_bool(self.tags.text(mark.value)) == Some(true));
        let is_subtree = !is_custom && matches!(found, Some((Kind::SubTree, _)));
        if is_subtree || Role::from_tag(open.name).is_some() {
            if let Some(id) = self.tags.take(open, |name| name == "ID") {
                (tag, at) = (id.value, id.value_at);
                found = if is_subtree {
                    found
                } else {
                    Kind::from_tag(self.tags.text(tag)).filter(|found| found.0 != Kind::SubTree)
                };
            } else if is_subtree {
                self.complain(self.tags.error(at, "`SubTree` needs the `ID` of the tree that it runs"))?;
            }
        }
        let (kind, spelling) = found.filter(|_| !is_custom).unwrap_or((Kind::Leaf, Spelling::Both));
        let is_version_3 = self.dialect == Dialect::Version3;
        if kind == Kind::SubTree && is_version_3 && open.name == "SubTree" {
            self.brace_remaps(open, key_reference("ID", self.tags.text(tag)).is_some());
        } else if kind == Kind::Parallel {
            self.modernise_parallel(open);
        } else if kind == Kind::SequenceWithMemory && is_version_3 && self.tags.text(tag) == "SequenceStar" {
            self.tags.imply("rewind_on_halt", "true", at);
        }
        if is_subtree {
            self.rename(open, "__autoremap", "_autoremap");
        }
        Ok(Item {
            kind,
            yields_to_game: matches!(spelling, Spelling::Ours | Spelling::Added)
                || (spelling == Spelling::V4 && self.dialect == Dialect::Version3),
            tag,
            name: name.map_or(Span::default(), |name| name.value),
            at,
            attributes: open.first_attribute as u32..self.tags.attributes.len() as u32,
            children: 0,
            end: 0,
        })
    }

    fn position(&self, open: &Open<'_>, name: &str) -> Option<usize> {
        (open.first_attribute..self.tags.attributes.len())
            .find(|&index| self.tags.text(self.tags.attributes[index].name) == name)
    }

    /// Gives an old attribute today's name, unless the tag has both.
    fn rename(&mut self, open: &Open<'_>, old: &str, new: &str) -> bool {
        let index = self.position(open, old).filter(|_| self.position(open, new).is_none());
        index.inspect(|&index| self.tags.attributes[index].name = self.tags.store(new)).is_some()
    }

    fn modernise_parallel(&mut self, open: &Open<'_>) {
        self.rename(open, "success_threshold", "success_count");
        self.rename(open, "failure_threshold", "failure_count");
        // The oldest form fails only once success is out of reach.
        if self.rename(open, "threshold", "success_count") && self.position(open, "failure_count").is_none() {
            self.tags.imply("failure_count", "-1", open.at);
        }
    }

    /// In version 3, `port="key"` on a sub-tree names a key of the parent.
    fn brace_remaps(&mut self, open: &Open<'_>, is_choice: bool) {
        let is_on =
            |index: usize| parse_bool(self.tags.text(self.tags.attributes[index].value)) == Some(true);
        if self.position(open, "_autoremap").is_some_and(is_on) {
            return;
        }
        for index in open.first_attribute..self.tags.attributes.len() {
            let Attribute { name, value, .. } = self.tags.attributes[index];
            let (name, value) = (self.tags.text(name), self.tags.text(value));
            let is_port = !name.starts_with('_') && (name != "among" || !is_choice);
            if is_port && !value.is_empty() && key_reference(name, value).is_none() {
                let braced = format!("{{{value}}}");
                self.tags.attributes[index].value = self.tags.store(&braced);
            }
        }
    }
}
