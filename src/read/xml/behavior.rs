//! The `<Behavior>` dialect of the Mario paper and of its authors' files.

use super::{Open, Parsed, Reader};
use crate::base::error::{Diagnostic, Span, did_you_mean, list, quote};
use crate::base::kind::{GUARD_ATTRIBUTES, Kind};
use crate::read::outline::{Attribute, Dialect, Item};

pub(super) const TYPES: [(&str, Kind); 6] = [
    ("Action", Kind::Leaf),
    ("Condition", Kind::Leaf),
    ("Sequence", Kind::Sequence),
    ("Selector", Kind::Selector),
    ("Parallel", Kind::Parallel),
    ("Root", Kind::Loop),
];

pub(super) const FILTERS: [(&str, Kind); 5] = [
    ("Non", Kind::Non),
    ("Loop", Kind::Loop),
    ("Until_Fails", Kind::UntilFails),
    ("Until_Fails_Limited", Kind::UntilFailsLimited),
    ("Until_Fail_Lim", Kind::UntilFailsLimited),
];

pub(super) const NODE_ATTRIBUTES: [&str; 6] =
    ["Type", "Name", "Operation", "Filter_Type", "Times", "Node_id"];

impl Reader<'_> {
    pub(super) fn behavior(&mut self, open: &Open<'_>) -> Parsed {
        self.dialect = Dialect::Behavior;
        let roots = match open.name {
            "Node" => self.behavior_node(open, 1).map(|()| 1)?,
            _ => {
                self.tags.attributes.clear();
                self.behavior_nodes(open, 1)?
            }
        };
        self.define(open, Span::default(), open.at, 0, roots)
    }

    fn behaviac(&self, at: Span) -> Diagnostic {
        self.tags.error(at, "this is a file of the behaviac library, which cannot be read").with_help(
            "nodes are written `<Node Type=\"Sequence\">` here, or `<Sequence>` inside `<BehaviorTree>`",
        )
    }

    fn behavior_nodes(&mut self, parent: &Open<'_>, depth: usize) -> Parsed<u32> {
        let mut count = 0;
        while let Some(open) = self.tags.next_node(parent)? {
            if open.name.eq_ignore_ascii_case("Node") {
                self.behavior_node(&open, depth)?;
                count += 1;
            } else if open.name.eq_ignore_ascii_case("Connector") {
                self.tags.attributes.truncate(open.first_attribute);
                count += self.behavior_nodes(&open, depth)?;
            } else {
                // Editors keep comments in elements of their own, but those have no `Type` and hold no nodes.
                let is_node =
                    self.take_any_case(&open, "Type").is_some() || Kind::from_tag(open.name).is_some();
                if self.skip_for_nodes(&open)? || is_node {
                    let error = self
                        .tags
                        .error(open.at, format!("{} cannot stand inside a `Behavior`", quote(open.name)));
                    self.complain(error.with_help("every node is written `<Node Type=\"…\">`"))?;
                }
            }
        }
        Ok(count)
    }

    /// Passes over an element, and returns whether there is a `Node` in it.
    fn skip_for_nodes(&mut self, open: &Open<'_>) -> Parsed<bool> {
        self.tags.attributes.truncate(open.first_attribute);
        let mut found = false;
        while let Some(child) = self.tags.next_child(Some(open))? {
            found |= self.skip_for_nodes(&child)? || child.name.eq_ignore_ascii_case("Node");
        }
        Ok(found)
    }

    fn take_any_case(&mut self, open: &Open<'_>, wanted: &str) -> Option<Attribute> {
        self.tags.take(open, |name| name.eq_ignore_ascii_case(wanted))
    }

    fn behavior_node(&mut self, open: &Open<'_>, depth: usize) -> Parsed {
        if let Some(class) = self.take_any_case(open, "Class") {
            return Err(self.behaviac(class.name_at));
        }
        let item = self.behavior_item(open).or_else(|error| {
            // A stand-in lets the rest of the file be checked.
            self.complain(error).map(|()| self.behavior_item_of(open, Kind::Leaf, open.at, open.at))
        })?;
        self.add_item(item, depth, |reader| reader.behavior_nodes(open, depth + 1))
    }

    fn behavior_item(&mut self, open: &Open<'_>) -> Parsed<Item> {
        let [node_type, name, operation, filter, times, _] =
            NODE_ATTRIBUTES.map(|wanted| self.take_any_case(open, wanted));
        let is_taken = |name: &str| NODE_ATTRIBUTES.iter().any(|known| known.eq_ignore_ascii_case(name));
        if let Some(again) = self.tags.attributes[open.first_attribute..]
            .iter()
            .find(|left| is_taken(self.tags.text(left.name)))
        {
            return Err(self
                .tags
                .error(again.name_at, format!("{} is given twice", quote(self.tags.text(again.name)))));
        }
        let node_type = node_type.ok_or_else(|| self.tags.error(open.at, "this `Node` has no `Type`"))?;
        let is_filter = self.tags.text(node_type.value).eq_ignore_ascii_case("Filter");
        let (kind, at) = match (is_filter, filter) {
            (false, _) => (self.look_up(&node_type, &TYPES, "type")?, node_type.value_at),
            (true, Some(filter)) => (self.look_up(&filter, &FILTERS, "filter")?, filter.value_at),
            (true, None) => {
                return Err(self.tags.error(node_type.value_at, "this filter has no `Filter_Type`"));
            }
        };
        let name_text = name.map_or(Span::default(), |name| name.value);
        if kind == Kind::Leaf {
            let operation =
                operation.filter(|operation| !self.tags.text(operation.value).eq_ignore_ascii_case("void"));
            let tag = operation
                .or(name)
                .ok_or_else(|| self.tags.error(at, "this leaf has no `Operation` or `Name`"))?;
            let name = if operation.is_some() { name_text } else { Span::default() };
            return Ok(Item { name, ..self.behavior_item_of(open, kind, tag.value, tag.value_at) });
        }
        let guards = GUARD_ATTRIBUTES.map(|guard| self.tags.take(open, |name| name == guard));
        let is_counted = is_filter && matches!(kind, Kind::Loop | Kind::UntilFailsLimited);
        self.refuse_slips(open, if is_counted && times.is_none() { &["Times"] } else { &[] })?;
        self.tags.attributes.extend(guards.into_iter().flatten());
        if is_counted {
            self.tags.imply("times", "1", at);
            if let (Some(times), Some(implied)) = (times, self.tags.attributes.last_mut()) {
                *implied = Attribute { name: implied.name, ..times };
            }
        }
        if kind == Kind::UntilFailsLimited {
            self.tags.imply("on_limit", "failure", at);
        } else if kind == Kind::Parallel {
            self.tags.imply("policy", "race", at);
        }
        let tag =
            self.tags.store(kind.tags().last().filter(|_| kind != Kind::Sequence).unwrap_or(&"Sequence"));
        Ok(Item { name: name_text, ..self.behavior_item_of(open, kind, tag, at) })
    }

    fn behavior_item_of(&self, open: &Open<'_>, kind: Kind, tag: Span, at: Span) -> Item {
        let attributes = open.first_attribute as u32..self.tags.attributes.len() as u32;
        Item { kind, yields_to_game: false, tag, name: Span::default(), at, attributes, children: 0, end: 0 }
    }

    fn look_up(&self, attribute: &Attribute, table: &[(&str, Kind)], what: &str) -> Parsed<Kind> {
        let given = self.tags.text(attribute.value);
        table.iter().find(|(name, _)| name.eq_ignore_ascii_case(given)).map(|&(_, kind)| kind).ok_or_else(
            || {
                let names =
                    || table.iter().map(|&(name, _)| name).chain((what == "type").then_some("Filter"));
                let help =
                    did_you_mean(given, names()).unwrap_or_else(|| format!("write one of {}", list(names())));
                self.tags
                    .error(attribute.value_at, format!("there is no {what} {}", quote(given)))
                    .with_help(help)
            },
        )
    }
}
