//! A designer's file, in which only the defaults of keys change.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use tickwood::{KeyDeclaration, Library, SyntaxKind, SyntaxNode, SyntaxTree, display_path};

use super::key::TunedKey;
use crate::search::Problem;
use crate::{Change, Tuning, files};

/// A candidate is a list of values, one for each of `keys`.
pub struct TunedFile {
    path: PathBuf,
    syntax: SyntaxTree,
    /// In the order of the file.
    pub(super) keys: Vec<TunedKey>,
}

impl TunedFile {
    /// Finds the keys to tune, and checks that the game loads the file with each of them at its bounds.
    pub fn open(tuning: &Tuning, problem: &impl Problem) -> Result<TunedFile> {
        let path = &tuning.file;
        let mut file = TunedFile { path: path.clone(), syntax: files::read_tree(path)?, keys: Vec::new() };
        file.load(problem, &[])?;
        let mut keys = find_keys(path, &file.syntax)?;
        const NEEDED: &str = "a `default`, a `min` and a greater `max` that are numbers or times";
        for name in &tuning.only {
            let is_found = keys.iter().any(|key| key.is_called(name));
            ensure!(is_found, "{}: there is no <Key> `{name}` with {NEEDED}", display_path(path));
        }
        keys.retain(|key| tuning.only.is_empty() || tuning.only.iter().any(|name| key.is_called(name)));
        ensure!(!keys.is_empty(), "{}: there is nothing to tune: no <Key> has {NEEDED}", display_path(path));
        file.keys = keys;
        for number in 0..file.keys.len() {
            // A key's type may come from a leaf's port, which only the game knows.
            if file.load_with_one(problem, number, file.keys[number].fraction()).is_err() {
                file.keys[number].keep_whole();
            }
            let key = &file.keys[number];
            file.load_with_one(problem, number, key.round(key.min))?;
            file.load_with_one(problem, number, key.round(key.max))?;
        }
        Ok(file)
    }

    fn load_with_one(&self, problem: &impl Problem, number: usize, value: f64) -> Result<()> {
        let mut values = self.defaults();
        values[number] = value;
        self.load(problem, &values).map(drop)
    }

    pub fn original(&self) -> &str {
        self.syntax.text()
    }

    pub fn defaults(&self) -> Vec<f64> {
        self.keys.iter().map(|key| key.default).collect()
    }

    pub fn load<P: Problem>(&self, problem: &P, values: &[f64]) -> Result<P::Program> {
        problem.load(&self.text(values)).map_err(|fault| {
            let changes = self
                .changed(values)
                .map(|(key, value)| format!("with `{}` at {}: ", key.name, key.text(value)));
            anyhow!(
                "{}:{}: {}{}",
                display_path(&self.path),
                fault.line,
                changes.collect::<String>(),
                fault.cause
            )
        })
    }

    fn changed(&self, values: &[f64]) -> impl Iterator<Item = (&TunedKey, f64)> {
        self.keys.iter().zip(values.iter().copied()).filter(|(key, value)| key.default != *value)
    }

    pub fn changes(&self, values: &[f64]) -> Vec<Change> {
        let change = |(key, value): (&TunedKey, f64)| Change {
            tree: key.tree.clone(),
            key: key.name.clone(),
            from: self.original()[key.place.clone()].into(),
            to: key.text(value),
        };
        self.changed(values).map(change).collect()
    }

    pub fn text(&self, values: &[f64]) -> String {
        let mut text = String::new();
        let mut copied = 0;
        for (key, value) in self.changed(values) {
            text += &self.original()[copied..key.place.start];
            text += &key.text(value);
            copied = key.place.end;
        }
        text + &self.original()[copied..]
    }

    /// The text in the file's own encoding, after its byte-order mark if it has one.
    pub fn bytes(&self, values: &[f64]) -> Result<Vec<u8>> {
        let encodings: [fn(&str) -> Vec<u8>; 3] = [
            |text| text.into(),
            |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        ];
        let original = self.syntax.to_bytes();
        let encoded = encodings.into_iter().find_map(|encode| {
            let mark = original.strip_suffix(encode(self.original()).as_slice())?;
            Some([mark, &encode(&self.text(values))].concat())
        });
        encoded.with_context(|| format!("{} is neither UTF-8 nor UTF-16", display_path(&self.path)))
    }
}

fn find_keys(path: &Path, syntax: &SyntaxTree) -> Result<Vec<TunedKey>> {
    let tops = syntax.root().elements().flat_map(|top| std::iter::once(top).chain(top.elements()));
    let trees: Vec<_> = tops.filter(|element| element.name() == Some("BehaviorTree")).collect();
    // Only an archetype needs the other files, for the ranges that it inherits.
    let mut library = Library::new();
    if trees.iter().any(|tree| tree.attribute("extends").is_some()) {
        library.load(path)?;
    }
    let mut keys = Vec::new();
    for tree in trees {
        let id = value(tree, "ID").unwrap_or_default();
        let archetype = tree.attribute("extends").map(|_| library.node(&id)).transpose()?;
        let inherited = archetype.as_ref().map_or(&[][..], |node| node.declarations());
        let lists = tree.elements().filter(|element| element.name() == Some("Keys"));
        keys.extend(lists.flat_map(SyntaxNode::elements).filter_map(|key| tuned_key(&id, key, inherited)));
    }
    Ok(keys)
}

fn tuned_key(tree: &str, element: SyntaxNode, inherited: &[KeyDeclaration]) -> Option<TunedKey> {
    let name = value(element, "name")?;
    let default = element.attribute("default")?.children().find(|part| part.kind() == SyntaxKind::Value)?;
    let declaration = match inherited.iter().find(|key| key.name() == name) {
        Some(key) => key.clone(),
        None => KeyDeclaration::new(&name)
            .with_default(value(element, "default")?)
            .with_min(value(element, "min")?)
            .with_max(value(element, "max")?),
    };
    TunedKey::new(tree, &declaration, default.range())
}

fn value(element: SyntaxNode, attribute: &str) -> Option<String> {
    element.attribute(attribute)?.value()
}
