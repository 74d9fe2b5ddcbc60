//! What an editor shows of a node, an attribute and a type.

/// One kind of node.
#[derive(Debug)]
pub struct NodeHelp {
    /// Such as "built in" or "condition".
    pub role: &'static str,
    /// What it does.
    pub description: Option<String>,
    /// Whether it is written with an end tag.
    pub has_children: bool,
    /// Its attributes.
    pub ports: Vec<PortHelp>,
}

/// One attribute of a node.
#[derive(Debug, Default)]
pub struct PortHelp {
    /// As it is written.
    pub name: String,
    /// As the palette has it.
    pub type_name: Option<String>,
    /// What it is when left out.
    pub default: Option<String>,
    /// What it means.
    pub description: Option<String>,
    /// The words that it takes, if it takes only some.
    pub choices: Vec<String>,
    /// Whether the node is refused without it.
    pub is_required: bool,
    /// Whether the node writes to its key.
    pub writes: bool,
    /// Whether it holds a script or an expression.
    pub is_script: bool,
}

/// One of the game's types.
#[derive(Debug)]
pub struct TypeHelp {
    /// As ports name it.
    pub rust_name: String,
    /// Those of an enum that need no data.
    pub variants: Vec<String>,
    /// Those of a struct.
    pub fields: Vec<String>,
}
