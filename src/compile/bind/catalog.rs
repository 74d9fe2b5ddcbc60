//! The list of the game's leaves, read off their type.

use std::collections::HashMap;

use serde::de::DeserializeOwned;
use smallvec::SmallVec;

use super::probe::{Found, WHICH_VARIANT, probe};
use crate::base::error::{Diagnostic, Error};

const GROUP_DEPTH: usize = 16;

/// The attribute of a variant that holds one bare value, such as `Wait(f32)`.
pub(super) const BARE_VALUE: &[&str] = &["value"];

pub(crate) struct Catalog {
    /// Sorted by [`order`].
    pub(super) entries: Vec<Entry>,
    probe: fn(&[&'static str], Option<&'static str>) -> Found,
}

/// The variants that lead to a leaf: its groups, then itself.
type Path = SmallVec<[&'static str; 2]>;

pub(super) struct Entry {
    pub name: &'static str,
    pub path: Path,
    pub fields: &'static [&'static str],
    pub is_bare_value: bool,
}

/// Lengths first, because they are cheaper to compare than text.
#[inline]
fn order(name: &str) -> (usize, &str) {
    (name.len(), name)
}

impl Catalog {
    pub fn of<L: DeserializeOwned>() -> Result<Catalog, Error> {
        let refuse = |(message, help): (String, &str)| {
            Diagnostic::about(std::any::type_name::<L>(), message).with_help(help)
        };
        let mut catalog = Catalog { entries: Vec::new(), probe: probe::<L> };
        catalog.explore(&mut Path::new()).map_err(refuse)?;
        catalog.entries.sort_by_key(|entry| order(entry.name));
        let twins = catalog.entries.windows(2).filter(|pair| pair[0].name == pair[1].name).map(|pair| {
            let message = format!(
                "`{}` and `{}` are both called `{}`",
                pair[0].path.join("::"),
                pair[1].path.join("::"),
                pair[0].name
            );
            refuse((message, "rename one, with `#[serde(rename = \"…\")]` if need be"))
        });
        let twins: Vec<_> = twins.collect();
        if twins.is_empty() { Ok(catalog) } else { Err(Error::of(twins)) }
    }

    /// Each name of a leaf that has several, with the one that stands for them all.
    pub fn aliases<L: DeserializeOwned>() -> HashMap<&'static str, &'static str> {
        let Ok(catalog) = Catalog::of::<L>() else { return HashMap::new() };
        let mut first_names = HashMap::new();
        let aliases = catalog.entries.iter().filter_map(|entry| {
            let Found::Variant(number) = probe::<L>(&entry.path, Some(WHICH_VARIANT)) else { return None };
            let group = &entry.path[..entry.path.len() - 1];
            let first = *first_names.entry((group, number)).or_insert(entry.name);
            (first != entry.name).then_some((entry.name, first))
        });
        aliases.collect()
    }

    /// Fails with a message and its help.
    fn explore(&mut self, path: &mut Path) -> Result<(), (String, &'static str)> {
        const HIDDEN: &str = "`#[serde(flatten)]`, `untagged` and `tag` hide types from the loader; use plain variants and fields";
        let (fields, is_bare_value) = match (self.probe)(path, None) {
            Found::Enum(_) if path.len() >= GROUP_DEPTH => {
                return Err((
                    "a group of leaves contains itself".into(),
                    "leaves get children through a `Children` field",
                ));
            }
            Found::Enum(variants) => {
                for variant in variants {
                    path.push(variant);
                    self.explore(path)?;
                    path.pop();
                }
                return Ok(());
            }
            _ if path.is_empty() => {
                return Err(("the type of the leaves must be a plain enum".into(), HIDDEN));
            }
            Found::Hidden | Found::Variant(_) => {
                return Err((format!("the fields of `{}` cannot be seen", path.join("::")), HIDDEN));
            }
            Found::TupleVariant => {
                return Err((
                    format!("the fields of `{}` have no names", path.join("::")),
                    "write it as `Leaf { attribute: T, … }`",
                ));
            }
            Found::Unit => (&[][..], false),
            Found::Struct(fields) => (fields, false),
            Found::Value | Found::Children => (BARE_VALUE, true),
        };
        self.entries.push(Entry { name: path[path.len() - 1], path: path.clone(), fields, is_bare_value });
        Ok(())
    }

    #[inline]
    pub(super) fn entry(&self, tag: &str, ignores_case: bool) -> Option<&Entry> {
        match self.entries.binary_search_by_key(&order(tag), |entry| order(entry.name)) {
            Ok(index) => Some(&self.entries[index]),
            Err(_) if ignores_case => self.entries.iter().find(|entry| entry.name.eq_ignore_ascii_case(tag)),
            Err(_) => None,
        }
    }

    pub fn has(&self, tag: &str, ignores_case: bool) -> bool {
        self.entry(tag, ignores_case).is_some()
    }

    pub fn names(&self) -> Vec<&'static str> {
        let mut names: Vec<_> = self.entries.iter().map(|entry| entry.name).collect();
        names.sort_unstable();
        names
    }

    /// The leaves of a group.
    pub(super) fn members(&self, group: &str) -> Vec<&'static str> {
        self.entries.iter().filter(|entry| entry.path.contains(&group)).map(|entry| entry.name).collect()
    }

    pub(super) fn field(&self, entry: &Entry, field: &'static str) -> Found {
        (self.probe)(&entry.path, Some(field).filter(|_| !entry.is_bare_value))
    }
}
