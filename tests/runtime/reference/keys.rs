//! The blackboard, looked up by name, and the few forms of expression that are generated.

use std::collections::HashMap;

use tickwood::Kind;

use super::Outcome::Success;
use super::{Fault, Place, Reference, Ticked, Write};

/// The `SubTree` that owns a key, or `None` for the main tree, and the key's name there.
pub(super) type Address<'a> = (Option<usize>, &'a str);

pub(super) type Board<'a> = HashMap<Address<'a>, Entry>;

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    value: Option<i64>,
    writes: u32,
}

pub(super) fn literals_of_subtrees<'a>(places: &[Place<'a>]) -> Board<'a> {
    let subtrees = places.iter().enumerate().filter(|(_, place)| place.node.kind() == Kind::SubTree);
    let literals = subtrees.flat_map(|(index, place)| {
        place.node.attributes().filter_map(move |(key, text)| {
            Some(((Some(index), key), Entry { value: Some(text.parse().ok()?), writes: 1 }))
        })
    });
    literals.collect()
}

impl<'a> Reference<'a> {
    /// A tree's own keys start with their defaults, unless its caller gave them literals. That is no write.
    pub(super) fn give_defaults(&mut self) {
        for node in 0..self.places.len() {
            for key in self.places[node].node.declarations() {
                let (address, default) =
                    (self.resolve(node, key.name()), key.default().unwrap().parse().ok());
                if address.0 == self.scope(node) {
                    self.board.entry(address).or_insert(Entry { value: default, writes: 0 });
                }
            }
        }
    }

    /// Puts the keys of a tree and of its sub-trees as they were at first. What watches them has seen nothing.
    pub(super) fn renew_keys(&mut self, subtree: usize) {
        let outwards = |owner| std::iter::successors(owner, |&above: &usize| self.places[above].parent);
        let is_own = |(owner, _): &Address<'_>| outwards(*owner).any(|above| above == subtree);
        let watches_own_key = |&node: &usize| {
            let event = self.attribute(node, "key").filter(|_| self.kind(node) == Kind::OnEvent);
            event.or(self.attribute(node, "entry")).is_some_and(|key| is_own(&self.resolve(node, key)))
        };
        let watchers: Vec<usize> = (0..self.places.len()).filter(watches_own_key).collect();
        self.board.retain(|address, _| !is_own(address));
        self.board.extend(self.first_board.iter().filter(|(address, _)| is_own(address)));
        for node in watchers {
            self.lives[node] = Default::default();
        }
    }

    fn scope(&self, node: usize) -> Option<usize> {
        let parent = self.places[node].parent?;
        if self.kind(parent) == Kind::SubTree { Some(parent) } else { self.scope(parent) }
    }

    pub(super) fn resolve(&self, node: usize, key: &'a str) -> Address<'a> {
        let key = key.trim_matches(['{', '}']);
        let Some(subtree) = self.scope(node).filter(|_| !key.starts_with('@')) else {
            return (None, key.trim_start_matches('@'));
        };
        match self.attribute(subtree, key) {
            Some("{=}") => self.resolve(subtree, key),
            Some(alias) if alias.starts_with('{') => self.resolve(subtree, alias),
            None if self.flag(subtree, "_autoremap") => self.resolve(subtree, key),
            _ => (Some(subtree), key),
        }
    }

    fn entry(&self, node: usize, key: &'a str) -> Entry {
        self.board.get(&self.resolve(node, key)).copied().unwrap_or_default()
    }

    /// A key as `node` sees it.
    pub fn read(&self, node: usize, key: &'a str) -> Option<i64> {
        self.entry(node, key).value
    }

    /// A write by a node, of which observers hear.
    pub(super) fn write(&mut self, node: usize, key: &'a str, value: Option<i64>) {
        self.store(node, key, value);
        let (_, name) = self.resolve(node, key);
        let value = value.map_or("<unset>".to_owned(), |value| value.to_string());
        self.writes.push(Write { node, key: name.to_owned(), value });
    }

    pub(super) fn store(&mut self, node: usize, key: &'a str, value: Option<i64>) {
        let entry = self.board.entry(self.resolve(node, key)).or_default();
        *entry = Entry { value, writes: entry.writes + 1 };
        self.announce(node, key, value.is_some());
    }

    pub(super) fn was_updated(&mut self, node: usize) -> bool {
        let entry = self.entry(node, self.attribute(node, "entry").unwrap());
        entry.value.is_some()
            && std::mem::replace(&mut self.lives[node].writes_seen, entry.writes) != entry.writes
    }

    /// `SetBlackboard` and `UnsetBlackboard`.
    pub(super) fn change_key(&mut self, node: usize) -> Ticked {
        if let Some(key) = self.attribute(node, "output_key") {
            self.write(node, key, self.integer(node, "value")?);
        } else if let Some(key) = self.attribute(node, "key")
            && self.resolve(node, key).0 == self.scope(node)
        {
            self.write(node, key, None);
        }
        Ok(Success)
    }

    /// An attribute's number, or `None` if it is not given.
    pub(super) fn integer(&self, node: usize, attribute: &str) -> Result<Option<i64>, Fault> {
        self.attribute(node, attribute).map(|text| Ok(self.evaluate(node, text)? as i64)).transpose()
    }

    /// Words between spaces, with the operators applied from the left.
    pub(super) fn evaluate(&self, node: usize, text: &'a str) -> Result<f64, Fault> {
        let operand = |word: &'a str| match word.trim_end_matches(')').split_once('(') {
            Some((function, arguments)) => self.call(node, function, arguments),
            None => word.parse().or_else(|_| self.read(node, word).map(|value| value as f64).ok_or(Fault)),
        };
        let words: Vec<&str> = text.split(' ').collect();
        words[1..].chunks(2).try_fold(operand(words[0])?, |left, link| {
            let right = operand(link[1])?;
            Ok(match link[0] {
                "-" => left - right,
                "/" if right == 0.0 => return Err(Fault),
                "/" => left / right,
                "==" => (left == right).into(),
                "!=" => (left != right).into(),
                "<" => (left < right).into(),
                ">" => (left > right).into(),
                other => unreachable!("`{other}` is never generated"),
            })
        })
    }

    pub(super) fn holds(&self, node: usize, condition: &'a str) -> Result<bool, Fault> {
        Ok(self.evaluate(node, condition)? != 0.0)
    }

    /// Runs the script in an attribute, if there is one.
    pub(super) fn execute(&mut self, node: usize, attribute: &str) -> Result<(), Fault> {
        if let Some((key, value)) = self.attribute(node, attribute).and_then(|code| code.split_once(" := ")) {
            self.write(node, key, Some(self.evaluate(node, value)? as i64));
        }
        Ok(())
    }
}
