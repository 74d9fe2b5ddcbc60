//! Keys that a tree reads and does not write, and that may come from outside it.

use std::collections::HashSet;
use std::sync::Arc;

use crate::base::error::{Report, Span, Warning, quote};
use crate::read::library::Context;
use crate::read::outline::Document;

const LISTED_KEYS: usize = 200;

/// Where such a key's value would come from, going by its name and its place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Supplier {
    Game,
    Constant,
    /// In format 3, what looks like a value on a `SubTree` is a key.
    GameOrCall,
    /// The same, and the key's name is a number or a time.
    Nobody,
}

impl Supplier {
    /// `key` is the word for it: "it", or "one".
    pub fn advice(self, key: &str) -> String {
        let game = format!("if the game writes {key}, say so with `--key` or `Library::declare_key`");
        let format_4 = "add `BTCPP_format=\"4\"` to `root`";
        match self {
            Supplier::Game => game,
            Supplier::Constant => {
                format!("if {key} is the game's constant, say so with `--const` or `Library::add_constant`")
            }
            Supplier::GameOrCall => format!("{game}; if a `SubTree` gives {key} as a value, {format_4}"),
            Supplier::Nobody => format!("in format 3, a value on a `SubTree` names a key; {format_4}"),
        }
    }
}

pub(super) struct OutsideKey {
    pub name: Box<str>,
    pub document: u32,
    pub at: Span,
    /// Whether it is read as `@name`, which may mean another tree's key.
    pub is_global: bool,
    pub supplier: Supplier,
}

/// They are judged once all trees have been seen.
pub(super) struct Outside {
    is_described: bool,
    /// The outermost keys that some tree writes.
    pub written: HashSet<Box<str>>,
    read: Vec<OutsideKey>,
    seen: HashSet<(Box<str>, bool)>,
}

impl Outside {
    pub fn new(context: &Context) -> Self {
        let is_described = context.palette_is_complete || !context.declared_keys.is_empty();
        Outside { is_described, written: HashSet::new(), read: Vec::new(), seen: HashSet::new() }
    }

    /// Whether the game has said what it supplies.
    pub fn is_described(&self) -> bool {
        self.is_described
    }

    pub fn add(&mut self, key: OutsideKey) {
        if self.seen.insert((key.name.clone(), key.is_global)) {
            self.read.push(key);
        }
    }

    pub fn report(mut self, documents: &[Arc<Document>], report: &mut Report) {
        let mut names = HashSet::new();
        self.read.retain(|key| {
            !(key.is_global && self.written.contains(&key.name)) && names.insert(key.name.clone())
        });
        // A game that has said nothing may supply any of them, so they share one note.
        let group_size = if self.is_described { 1 } else { usize::MAX };
        for keys in self.read.chunks(group_size) {
            report.warn(Warning::UnwrittenKey.note_if(!self.is_described), || {
                let (message, help) = words(keys);
                documents[keys[0].document as usize].error(keys[0].at, message).with_help(help)
            });
        }
    }
}

/// A message and its help.
fn words(keys: &[OutsideKey]) -> (String, String) {
    if let [only] = keys {
        let message = format!("the key {} is read, but nothing writes it", quote(&only.name));
        return (message, only.supplier.advice("it"));
    }
    let mut names: Vec<String> = keys.iter().take(LISTED_KEYS).map(|key| quote(&key.name)).collect();
    names.sort_unstable();
    let more = keys.len() - names.len();
    let more = if more > 0 { format!(" and {more} more") } else { String::new() };
    let has = |supplier| keys.iter().any(|key| key.supplier == supplier);
    let game = if has(Supplier::GameOrCall) { Supplier::GameOrCall } else { Supplier::Game };
    let advice = [game, Supplier::Constant].into_iter().filter(|&supplier| has(supplier));
    let advice: Vec<String> = advice.map(|supplier| supplier.advice("one")).collect();
    (format!("the keys {}{more} are read, but nothing writes them", names.join(", ")), advice.join("; "))
}
