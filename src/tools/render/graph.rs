//! A tree in the languages of Graphviz and Mermaid.

use crate::base::kind::Kind;
use crate::compile::tree::Tree;
use crate::run::nodes::NodeRef;

impl<L> Tree<L> {
    /// The tree in Graphviz's DOT language, with sub-trees expanded.
    ///
    /// ```
    /// # #[derive(serde::Deserialize)] enum Npc { Walk }
    /// let tree = tickwood::Tree::<Npc>::from_xml("<BehaviorTree><Loop><Walk/></Loop></BehaviorTree>")?;
    /// assert!(tree.to_dot().contains("n0 -> n1"));
    /// # Ok::<(), tickwood::Error>(())
    /// ```
    pub fn to_dot(&self) -> String {
        let mut dot = "digraph {\n  ordering=out\n  node [shape=box fontname=\"sans-serif\"]\n".to_owned();
        for node in self.nodes() {
            let style = by_sort(node, " style=rounded", " peripheries=2", "");
            dot += &format!("  n{} [label=\"{}\"{style}]\n", node.index(), label(node, "\\n", escape_dot));
            dot.extend(edge(node, "->"));
        }
        dot + "}\n"
    }

    /// The tree as a Mermaid flowchart, which Markdown viewers draw.
    ///
    /// Unless it is configured otherwise, Mermaid refuses more than 500 edges or 50,000 characters.
    pub fn to_mermaid(&self) -> String {
        let mut mermaid = "flowchart TD\n".to_owned();
        for node in self.nodes() {
            let (open, close) = by_sort(node, ("(", ")"), ("[[", "]]"), ("[", "]"));
            let label = label(node, "<br>", escape_mermaid);
            // Mermaid takes any line with `direction TB` in it for a statement, even inside quotes.
            let label = label.replace("direction", "directio#110;");
            mermaid += &format!("  n{}{open}\"{label}\"{close}\n", node.index());
            mermaid.extend(edge(node, "-->"));
        }
        mermaid
    }
}

/// The game's leaves and sub-trees each have a border of their own.
fn by_sort<T>(node: NodeRef<'_>, leaf: T, subtree: T, other: T) -> T {
    if node.kind() == Kind::Leaf {
        leaf
    } else if matches!(node.kind(), Kind::SubTree | Kind::SubTreeChoice) {
        subtree
    } else {
        other
    }
}

fn edge(node: NodeRef<'_>, arrow: &str) -> Option<String> {
    Some(format!("  n{} {arrow} n{}\n", node.parent()?.index(), node.index()))
}

fn label(node: NodeRef<'_>, line_break: &str, escape: fn(char) -> String) -> String {
    let lines = [node.to_string(), node.attribute_summary()];
    let escaped = |line: &String| line.chars().map(escape).collect::<String>();
    lines.iter().filter(|line| !line.is_empty()).map(escaped).collect::<Vec<_>>().join(line_break)
}

/// Graphviz expands both `\N` and `&lt;` in a quoted label.
fn escape_dot(character: char) -> String {
    match character {
        '"' | '\\' => format!("\\{character}"),
        '&' => "&amp;".to_owned(),
        _ => character.to_string(),
    }
}

/// Mermaid reads HTML, Markdown, mathematics and directives in a label, so no punctuation goes in bare.
fn escape_mermaid(character: char) -> String {
    match character {
        '=' | '.' | ',' => character.to_string(),
        _ if character.is_ascii_punctuation() => format!("#{};", u32::from(character)),
        _ => character.to_string(),
    }
}
