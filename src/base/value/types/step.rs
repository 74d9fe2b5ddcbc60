/// What vector libraries call the items that they serialize without names.
pub(crate) const AXES: [&str; 4] = ["x", "y", "z", "w"];

/// One `.name` after a key.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub name: Box<str>,
    /// The other names of the field, one of which it may be serialized under.
    pub aliases: Box<[String]>,
    /// The item of a tuple that it stands for.
    pub position: Option<usize>,
}

impl Step {
    pub fn new(name: &str) -> Step {
        let position = name.parse().ok().or_else(|| AXES.iter().position(|axis| *axis == name));
        Step { name: name.into(), aliases: Box::default(), position }
    }

    #[inline]
    pub(super) fn leads_to(&self, name: Option<&str>, position: usize) -> bool {
        name.map_or(self.position == Some(position), |name| {
            *name == *self.name || self.aliases.iter().any(|alias| alias == name)
        })
    }
}
