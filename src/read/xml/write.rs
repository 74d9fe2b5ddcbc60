//! Writing trees and palettes in the element-per-node dialect, with version 4's meaning.

use super::elements::{CUSTOM_MARK, is_editors, is_name};
use crate::base::kind::Kind;
use crate::base::limits;
use crate::read::outline::{Node, Palette, Role};

/// Indented XML.
pub(super) struct Writer {
    text: String,
    depth: usize,
}

impl Writer {
    pub fn new() -> Writer {
        Writer { text: "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_owned(), depth: 0 }
    }

    pub fn finish(self) -> String {
        self.text
    }

    pub fn element<'a, T>(
        &mut self,
        name: &str,
        attributes: impl IntoIterator<Item = (&'a str, &'a str)>,
        contents: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let length = self.open(name, &mut attributes.into_iter());
        let result = contents(self);
        self.close(name, length);
        result
    }

    /// Writes a start tag, and returns the length of the text with it.
    fn open(&mut self, name: &str, attributes: &mut dyn Iterator<Item = (&str, &str)>) -> usize {
        self.indent();
        self.text.extend(["<", name]);
        for (name, value) in attributes {
            // A name from `Node::with` must not end the attribute early. This one is refused on reading.
            let name = name.replace(|c: char| c.is_whitespace() || "=\"'<>/&".contains(c), "\u{fffd}");
            self.text.extend([" ", &name, "=\""]);
            self.text.push_str(&escape(value));
            self.text.push('"');
        }
        self.text.push_str(">\n");
        self.depth += 1;
        self.text.len()
    }

    /// An element to which nothing was added since the text had this `length` needs no end tag.
    fn close(&mut self, name: &str, length: usize) {
        self.depth -= 1;
        if self.text.len() == length {
            self.text.insert(length - 2, '/');
        } else {
            self.indent();
            self.text.extend(["</", name, ">\n"]);
        }
    }

    /// An element that holds no others.
    pub fn element_with_text<'a>(
        &mut self,
        name: &str,
        attributes: impl IntoIterator<Item = (&'a str, &'a str)>,
        text: Option<&str>,
    ) {
        self.element(name, attributes, |_| {});
        if let Some(text) = text {
            self.text.replace_range(self.text.len() - "/>\n".len().., ">");
            self.text.push_str(&escape(text));
            self.text.extend(["</", name, ">\n"]);
        }
    }

    fn indent(&mut self) {
        self.text.extend(std::iter::repeat_n("  ", self.depth));
    }

    fn keys(&mut self, root: &Node) {
        let keys = root.declarations_below();
        if !keys.is_empty() {
            self.element("Keys", [], |writer| {
                keys.iter().for_each(|key| writer.element("Key", key.attributes(), |_| {}));
            });
        }
    }

    fn node(&mut self, node: &Node) {
        let is_plain_name =
            stands_as_element_name(node.tag(), node.attributes().any(|(name, _)| name == "ID"));
        let element = if node.kind() == Kind::SubTree {
            "SubTree"
        } else if is_plain_name {
            node.tag()
        } else if node.kind() == Kind::Custom {
            "Control"
        } else {
            "Action"
        };
        let id = (node.kind() == Kind::SubTree || !is_plain_name).then_some(("ID", node.tag()));
        let hides_builtin = !node.kind().is_builtin() && Kind::from_tag(node.tag()).is_some();
        let attributes = (id.into_iter().chain(node.name().map(|name| ("name", name))))
            .chain(hides_builtin.then_some((CUSTOM_MARK, "true")))
            .chain(node.attributes());
        // What lies deeper is refused on reading, so there is no need to risk the stack for it.
        let children = if self.depth > limits::DEPTH + 2 { &[] } else { node.children() };
        self.element(element, attributes, |writer| children.iter().for_each(|child| writer.node(child)));
    }
}

/// An attribute's value. Line breaks and outer spaces are escaped too, or a reader would normalise them away.
pub(crate) fn escape(value: &str) -> String {
    let inner = value.len() - value.trim_start().len()..value.trim_end().len();
    let mut text = String::with_capacity(value.len());
    for (at, character) in value.char_indices() {
        match character {
            '&' => text.push_str("&amp;"),
            '<' => text.push_str("&lt;"),
            '>' => text.push_str("&gt;"),
            '"' => text.push_str("&quot;"),
            _ if matches!(character, '\n' | '\r' | '\t') || !inner.contains(&at) => {
                text.push_str(&format!("&#{};", u32::from(character)));
            }
            _ => text.push(character),
        }
    }
    text
}

/// Whether a node's tag stands as its element's name. One that strict readers refuse goes into `ID`, if that is free.
pub(crate) fn stands_as_element_name(tag: &str, has_id: bool) -> bool {
    let is_strict = tag.is_ascii() && tag.starts_with(char::is_alphabetic) && !tag.contains(':');
    is_name(tag) && Role::from_tag(tag).is_none() && !is_editors(tag) && (is_strict || has_id)
}

/// One file with these trees, by ID, and the palette if it has anything.
pub(crate) fn write_trees<'a>(
    trees: impl IntoIterator<Item = (&'a str, &'a Node)>,
    main: Option<&str>,
    palette: &Palette,
) -> String {
    let mut writer = Writer::new();
    let main = main.filter(|main| !main.is_empty()).map(|main| ("main_tree_to_execute", main));
    writer.element("root", [("BTCPP_format", "4")].into_iter().chain(main), |writer| {
        for (id, node) in trees {
            writer.element("BehaviorTree", (!id.is_empty()).then_some(("ID", id)), |writer| {
                writer.keys(node);
                writer.node(node);
            });
        }
        if *palette != Palette::default() {
            writer.element("TreeNodesModel", [], |writer| writer.models(palette));
        }
    });
    writer.finish()
}

impl Node {
    /// A file that holds this tree under `id`, as BehaviorTree.CPP 4 and Groot2 write it.
    pub fn to_xml(&self, id: &str) -> String {
        write_trees([(id, self)], Some(id), &Palette::default())
    }
}
