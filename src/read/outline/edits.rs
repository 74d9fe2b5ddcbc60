//! The edits that suggested fixes are made of. Each is `None` where the file's text does not allow it.

use quick_xml::escape::partial_escape;

use super::{Attribute, Dialect, Document, Item, Role};
use crate::base::error::{Diagnostic, Edit, Span, closest, quote};
use crate::read::markup::{Tag, tag_at};

/// `name="value"`, escaped.
pub(crate) fn written_attribute(name: &str, value: &str) -> String {
    format!("{name}=\"{}\"", partial_escape(value).replace('"', "&quot;"))
}

impl Document {
    /// The file's own letters at a place.
    pub fn written(&self, at: Span) -> &str {
        &self.source.text[at.range()]
    }

    pub fn replace(&self, at: Span, text: impl Into<String>) -> Edit {
        self.source.edit(at, text)
    }

    /// One past the quote that ends a value.
    fn after_value(&self, value_at: Span) -> Option<u32> {
        let rest = &self.source.text[value_at.end as usize..];
        let from_quote = rest.trim_start();
        from_quote.starts_with(['"', '\'']).then(|| value_at.end + (rest.len() - from_quote.len()) as u32 + 1)
    }

    /// From an attribute's name to its last quote. One that the file only implies has no such place.
    fn extent(&self, attribute: &Attribute) -> Option<Span> {
        let end = self.after_value(attribute.value_at).filter(|_| attribute.name_at != attribute.value_at)?;
        Some(Span { start: attribute.name_at.start, end })
    }

    pub fn replace_attribute(&self, attribute: &Attribute, name: &str, value: &str) -> Option<Edit> {
        Some(self.replace(self.extent(attribute)?, written_attribute(name, value)))
    }

    pub fn replace_value(&self, attribute: &Attribute, value: &str) -> Option<Edit> {
        self.replace_attribute(attribute, self.written(attribute.name_at), value)
    }

    pub fn remove_attribute(&self, attribute: &Attribute) -> Option<Edit> {
        let Span { start, end } = self.extent(attribute)?;
        let start = self.source.text[..start as usize].trim_end().len() as u32;
        Some(self.replace(Span { start, end }, ""))
    }

    /// Whether a node has an attribute, be it empty.
    pub fn find_attribute(&self, item: &Item, name: &str) -> Option<&Attribute> {
        self.attributes(item).iter().find(|given| self.text(given.name) == name)
    }

    /// Adds an attribute to a node, or replaces its value.
    pub fn set_attribute(&self, item: &Item, name: &str, value: &str) -> Option<Edit> {
        if let Some(given) = self.find_attribute(item, name) {
            return self.replace_value(given, value);
        }
        let end = if self.is_named_by_tag(item) { item.at.end } else { self.after_value(item.at)? };
        Some(self.replace(Span { start: end, end }, format!(" {}", written_attribute(name, value))))
    }

    /// As opposed to `<Action ID="…">`, `<SubTree ID="…">` and `<Node Type="…">`.
    fn is_named_by_tag(&self, item: &Item) -> bool {
        self.source.text[..item.at.start as usize].ends_with('<')
    }

    /// Where a node's element stands. The `<Behavior>` dialect has none of the nodes that fixes bring in.
    pub fn tag_of(&self, item: &Item) -> Option<Tag> {
        let start = self.source.text[..item.at.start as usize].rfind('<')?;
        let tag = tag_at(&self.source.text, start).filter(|_| self.dialect != Dialect::Behavior)?;
        // An attribute before the `ID` may hold a bare `<`.
        let name = self.written(tag.name);
        (tag.name == item.at || Role::from_tag(name).is_some() || name == "SubTreePlus").then_some(tag)
    }

    pub fn rename_tag(&self, tag: &Tag, name: &str) -> Vec<Edit> {
        [Some(tag.name), tag.end_name].into_iter().flatten().map(|at| self.replace(at, name)).collect()
    }

    /// Makes a node another kind of node.
    pub fn rename_node(&self, item: &Item, name: &str) -> Option<Vec<Edit>> {
        match self.is_named_by_tag(item) {
            true => Some(self.rename_tag(&self.tag_of(item)?, name)),
            false => Some(vec![self.replace(item.at, partial_escape(name))]),
        }
    }

    /// Makes a leaf a `SubTree` that runs the tree of the same name.
    pub fn make_call(&self, item: &Item) -> Option<Vec<Edit>> {
        let mut edits = self.rename_tag(&self.tag_of(item)?, "SubTree");
        if self.is_named_by_tag(item) {
            edits.extend(self.set_attribute(item, "ID", self.text(item.tag)));
        }
        Some(edits)
    }

    pub fn insert_before(&self, item: &Item, text: impl Into<String>) -> Option<Edit> {
        let start = self.tag_of(item)?.whole.start;
        Some(self.replace(Span { start, end: start }, text))
    }

    pub fn insert_after(&self, item: &Item, text: impl Into<String>) -> Option<Edit> {
        let end = self.tag_of(item)?.whole.end;
        Some(self.replace(Span { start: end, end }, text))
    }

    /// The message about a value that lacks one brace or both, with its fix.
    pub fn needs_braces(&self, attribute: &Attribute) -> Diagnostic {
        let text = self.text(attribute.value);
        let braced = format!("{{{}}}", text.trim_matches(['{', '}']));
        let found = self.error(attribute.value_at, format!("{} is text, and not a key", quote(text)));
        found.with_help(format!("write {}", quote(&braced))).with_edit(self.replace_value(attribute, &braced))
    }

    /// Adds "did you mean" and its edit to a message about a node, if one of `names` is near the node's.
    pub fn suggest_node<'a>(
        &self,
        message: Diagnostic,
        item: &Item,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Diagnostic {
        let Some(meant) = closest(self.text(item.tag), names) else { return message };
        message.with_help(format!("did you mean {}?", quote(meant))).with_edits(self.rename_node(item, meant))
    }
}
