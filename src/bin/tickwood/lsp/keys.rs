//! Which names, in which trees, are one key, and what is known of it.

use std::collections::BTreeSet;

use tickwood::editor::TypeHelp;
use tickwood::{SyntaxKind, SyntaxNode};

use super::index::{FileId, Index, Link, TreeId, closure};
use super::mentions::{Mention, Role, Sharing, value_of};

/// A name in one tree.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    /// `None` for a squad's key, which all trees have alike.
    pub tree: Option<TreeId>,
    pub name: String,
}

impl Key {
    pub fn new(tree: TreeId, name: &str) -> Key {
        Key { tree: (!name.starts_with('$')).then_some(tree), name: name.to_owned() }
    }
}

/// Whether a callee's key is its caller's of the same name, with no attribute to say so.
pub fn shares(link: &Link<'_>, name: &str) -> bool {
    match link.call.sharing {
        _ if name.starts_with(['@', '$']) => false,
        Sharing::Nothing => false,
        Sharing::Public => !name.starts_with('_') && !link.call.ports.contains_key(name),
        Sharing::Everything | Sharing::Inherited => true,
    }
}

impl<'a> Index<'a> {
    /// The keys that a mention names: several for a port of a choice among trees, and none for a tree.
    pub fn keys_named(&self, mention: &Mention, file: FileId) -> Vec<Key> {
        match mention.role {
            Role::Declaration { tree } | Role::KeyUse { tree, .. } => {
                vec![Key::new(TreeId { file, place: tree }, &mention.name)]
            }
            Role::Port { call, .. } => {
                let call = &self.file(file).contents.calls[call];
                let callees = self.callees(call, file).into_iter();
                let users = callees.filter(|&callee| !call.is_choice || self.sees(callee, &mention.name));
                users.map(|callee| Key::new(callee, &mention.name)).collect()
            }
            Role::TreeId { .. } | Role::TreeUse => Vec::new(),
        }
    }

    /// Whether a tree names a key, or one with which it shares that key does.
    pub fn sees(&self, tree: TreeId, name: &str) -> bool {
        let sharers = closure([tree], |&tree| {
            self.links_from(tree).iter().filter(|link| shares(link, name)).map(|link| link.callee).collect()
        });
        sharers.into_iter().any(|tree| self.definition(tree).keys.contains_key(name))
    }

    /// Whether it is started by the game rather than by another tree.
    pub fn is_outermost(&self, tree: TreeId) -> bool {
        self.links_to(tree).iter().all(|link| link.call.sharing == Sharing::Inherited)
    }

    /// The same key under the same name, but for an `@`, in the trees that use this one.
    fn namesakes_above(&self, key: &Key) -> Vec<Key> {
        let Some(tree) = key.tree else { return Vec::new() };
        if let Some(name) = key.name.strip_prefix('@') {
            let above = closure([tree], |&tree| self.links_to(tree).iter().map(|link| link.caller).collect());
            return above
                .into_iter()
                .filter(|&tree| self.is_outermost(tree))
                .map(|top| Key::new(top, name))
                .collect();
        }
        let sharing = self.links_to(tree).iter().filter(|link| shares(link, &key.name));
        let callers: Vec<_> = sharing.map(|link| Key::new(link.caller, &key.name)).collect();
        if callers.is_empty() || self.sees(tree, &key.name) { callers } else { Vec::new() }
    }

    /// As [`Index::namesakes_above`], in the trees that this one uses.
    fn namesakes_below(&self, key: &Key) -> Vec<Key> {
        let Some(tree) = key.tree else { return Vec::new() };
        let sharing = self.links_from(tree).iter().filter(|link| shares(link, &key.name));
        let seeing = sharing.filter(|link| self.sees(link.callee, &key.name));
        let mut below: Vec<_> = seeing.map(|link| Key::new(link.callee, &key.name)).collect();
        if self.is_outermost(tree) {
            let from_any_depth = format!("@{}", key.name);
            let used =
                closure([tree], |&tree| self.links_from(tree).iter().map(|link| link.callee).collect());
            let users =
                used.into_iter().filter(|&tree| self.definition(tree).keys.contains_key(&from_any_depth));
            below.extend(users.map(|tree| Key::new(tree, &from_any_depth)));
        }
        below
    }

    /// The keys that must have one name, if the trees are to keep their meaning.
    pub fn bound_by_name(&self, keys: Vec<Key>) -> BTreeSet<Key> {
        closure(keys, |key| {
            let mut next = [self.namesakes_above(key), self.namesakes_below(key)].concat();
            // One attribute of a choice feeds all its candidates.
            let choices = key.tree.iter().flat_map(|&tree| self.links_to(tree));
            for link in choices.filter(|link| link.call.is_choice && link.call.ports.contains_key(&key.name))
            {
                let others = self.callees(link.call, link.caller.file).into_iter();
                next.extend(
                    others
                        .filter(|&other| self.sees(other, &key.name))
                        .map(|other| Key::new(other, &key.name)),
                );
            }
            next
        })
    }

    /// The keys that hold the same value: up to where it comes from, and from there down to wherever it is passed.
    pub fn aliases(&self, keys: Vec<Key>) -> BTreeSet<Key> {
        let origins = closure(keys, |key| {
            let links = key.tree.iter().flat_map(|&tree| self.links_to(tree));
            let passed = links
                .filter_map(|link| Some(Key::new(link.caller, link.call.ports.get(&key.name)?.as_ref()?)));
            passed.chain(self.namesakes_above(key)).collect()
        });
        closure(origins, |key| {
            let mut next = self.namesakes_below(key);
            for link in key.tree.iter().flat_map(|&tree| self.links_from(tree)) {
                let ports = link.call.ports.iter().filter(|(_, passed)| passed.as_ref() == Some(&key.name));
                next.extend(ports.map(|(port, _)| Key::new(link.callee, port)));
            }
            next
        })
    }

    /// Every mention of some keys, with the attributes that pass them in.
    pub fn mentions_of(&self, keys: &BTreeSet<Key>) -> Vec<(FileId, &'a Mention)> {
        let names: BTreeSet<&str> = keys.iter().map(|key| &*key.name).collect();
        self.mentions(|mention, file| {
            names.contains(&*mention.name)
                && self.keys_named(mention, file).iter().any(|key| keys.contains(key))
        })
    }

    /// Where a key's own tree declares and uses it.
    pub fn own_mentions(&self, key: &Key) -> Vec<(FileId, &'a Mention)> {
        let trees = key.tree.map_or_else(|| self.trees().collect(), |tree| vec![tree]);
        let in_tree = |tree: TreeId| {
            let (places, contents) =
                (self.definition(tree).keys.get(&key.name), &self.file(tree.file).contents);
            places.into_iter().flatten().map(move |&place| (tree.file, &contents.mentions[place]))
        };
        trees.into_iter().flat_map(in_tree).collect()
    }

    /// The mentions that say something of a key, the nearest first: its tree's, those that it inherits, any.
    pub fn nearest_mentions(&self, key: &Key) -> Vec<(FileId, &'a Mention)> {
        let lineage = key.tree.map(|tree| self.lineage(tree)).unwrap_or_default();
        let keys: Vec<_> = lineage.into_iter().map(|tree| Key::new(tree, &key.name)).collect();
        let others: Vec<_> =
            self.aliases(vec![key.clone()]).into_iter().filter(|key| !keys.contains(key)).collect();
        keys.iter().chain(&others).flat_map(|key| self.own_mentions(key)).collect()
    }

    /// The keys of a tree, with those that it inherits.
    pub fn key_names(&self, tree: TreeId) -> BTreeSet<&'a str> {
        self.lineage(tree)
            .into_iter()
            .flat_map(|tree| self.definition(tree).keys.keys())
            .map(String::as_str)
            .collect()
    }

    /// The `<Key>` that a mention is in.
    pub fn declaration(&self, (file, mention): (FileId, &Mention)) -> Option<SyntaxNode<'a>> {
        let Role::Declaration { .. } = mention.role else { return None };
        self.file(file).node_at(mention.range.start, SyntaxKind::Element)
    }

    pub fn writes(&self, mention: &Mention) -> bool {
        let Role::KeyUse { tag, attribute, is_assigned, .. } = &mention.role else { return false };
        *is_assigned || self.vocabulary.port(tag, attribute).is_some_and(|port| port.writes)
    }

    /// The type that a `<Key>` gives, or else a port.
    pub fn type_among(&self, mentions: &[(FileId, &Mention)]) -> Option<String> {
        let of_port = |(_, mention): &(FileId, &Mention)| {
            let Role::KeyUse { tag, attribute, .. } = &mention.role else { return None };
            self.vocabulary.port(tag, attribute)?.type_name.clone()
        };
        let declared = mentions.iter().find_map(|&mention| value_of(self.declaration(mention)?, "type"));
        declared.or_else(|| mentions.iter().find_map(of_port))
    }

    pub fn type_of(&self, key: &Key) -> Option<String> {
        self.type_among(&self.own_mentions(key)).or_else(|| self.type_among(&self.nearest_mentions(key)))
    }

    /// One of the game's types, by its registered name or by the one that ports give it.
    pub fn games_type(&self, name: &str) -> Option<&'a TypeHelp> {
        let types = &self.vocabulary.types;
        types.get(name).or_else(|| types.values().find(|known| known.rust_name == name))
    }

    /// Whether a key of one type can feed a port of another.
    pub fn fits(&self, key_type: &str, port_type: &str) -> bool {
        let (key_type, port_type) = (self.family(key_type), self.family(port_type));
        key_type == port_type || (key_type == "number" && port_type == "duration")
    }

    /// One name for all the ways in which `<Key>`, Rust and C++ write a type.
    fn family(&self, name: &str) -> String {
        let in_list = name.strip_suffix("[]").or_else(|| name.strip_prefix("Vec<")?.strip_suffix('>'));
        let family = match in_list.unwrap_or(name) {
            "int" | "real" | "unsigned int" | "unsigned" | "float" | "double" => "number",
            "i8" | "i16" | "i32" | "i64" | "u8" | "u16" | "u32" | "u64" | "usize" | "f32" | "f64" => "number",
            "std::string" | "string" | "String" => "text",
            "Duration" => "duration",
            other => self.games_type(other).map_or(other, |known| &known.rust_name),
        };
        if in_list.is_some() { format!("{family}[]") } else { family.to_owned() }
    }
}
