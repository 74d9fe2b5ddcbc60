//! Completion between an attribute's quotes.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;

use gen_lsp_types::CompletionItemKind as Kind;
use tickwood::SyntaxNode;

use super::index::{Cursor, closure};
use super::keys::{Key, shares};
use super::mentions::{Sharing, is_call, is_named_by_id, tag_of, value_of};
use super::suggestion::{Offer, STOP, Suggestion};

const PLAIN_TYPES: [&str; 5] = ["bool", "int", "real", "text", "duration"];
const FUNCTIONS: [&str; 7] = ["is_set", "len", "min", "max", "abs", "clamp", "random"];

pub fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || "_@$".contains(character)
}

/// The name at the end of a text.
fn last_name(text: &str) -> &str {
    &text[text.trim_end_matches(is_name_character).len()..]
}

/// An attribute's value with the cursor in it.
pub struct Value<'a> {
    pub cursor: &'a Cursor<'a>,
    pub element: SyntaxNode<'a>,
    pub attribute: &'a str,
    /// All that is between the quotes.
    pub range: Range<usize>,
}

impl Value<'_> {
    pub fn offer(&self) -> Offer {
        let (index, tag) = (&self.cursor.index, tag_of(self.element));
        let whole = |suggestions| Offer { replaces: self.part(|_| false), suggestions };
        match (self.element.name().unwrap_or_default(), self.attribute) {
            ("include", "path") => self.paths(),
            ("root", "BTCPP_format") => whole(Suggestion::all(["4", "3"], Kind::Value)),
            ("root", "main_tree_to_execute") | ("BehaviorTree", "extends") => whole(self.trees()),
            ("Key", "name") => whole(self.keys(None)),
            ("Key", "type") => {
                let names = index.vocabulary.types.keys().map(String::as_str).chain(PLAIN_TYPES);
                let lists = names.clone().map(|name| format!("{name}[]"));
                whole(Suggestion::all(names.map(str::to_owned).chain(lists), Kind::Class))
            }
            ("Key", "default") => whole(self.variants(self.type_named_by("name").as_deref())),
            ("root" | "BehaviorTree" | "Key" | "include", _) | (_, "name" | "_allow") => whole(Vec::new()),
            (_, "ID") if is_call(self.element) && !self.typed().starts_with('{') => whole(self.trees()),
            (_, "among") if is_call(self.element) => {
                Offer { replaces: self.part(|character| character == ';'), suggestions: self.trees() }
            }
            (_, "ID") if is_named_by_id(self.element) => {
                whole(Suggestion::all(index.vocabulary.nodes.keys(), Kind::Function))
            }
            _ if index.vocabulary.port(&tag, self.attribute).is_some_and(|port| port.is_script) => {
                self.script()
            }
            _ => self.port(&tag),
        }
    }

    /// The value up to the cursor.
    fn typed(&self) -> &str {
        &self.cursor.file().text()[self.range.start..self.cursor.offset]
    }

    /// The part of the value around the cursor, as far as a separator or the end of the line.
    fn part(&self, separates: impl Fn(char) -> bool) -> Range<usize> {
        let belongs = |character| !separates(character) && !matches!(character, '\r' | '\n');
        let after = &self.cursor.file().text()[self.cursor.offset..self.range.end];
        let start = self.range.start + self.typed().trim_end_matches(belongs).len();
        start..self.range.end - after.trim_start_matches(belongs).len()
    }

    fn trees(&self) -> Vec<Suggestion> {
        let index = &self.cursor.index;
        let others = index.trees().filter(|&tree| Some(tree) != self.cursor.tree());
        let ids: BTreeSet<&str> =
            others.map(|tree| &*index.definition(tree).id).filter(|id| !id.is_empty()).collect();
        Suggestion::all(ids, Kind::Module)
    }

    fn paths(&self) -> Offer {
        let (file, replaces) = (self.cursor.file(), self.part(|character| character == '/'));
        let folder = file.path.with_file_name("").join(&file.text()[self.range.start..replaces.start]);
        let suggest = |entry: fs::DirEntry| {
            let (path, name) = (entry.path(), entry.file_name().into_string().ok()?);
            let is_xml = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("xml"));
            if name.starts_with('.') || path == file.path {
                None
            } else if path.is_dir() {
                Some(Suggestion::new(name + "/", Kind::Folder))
            } else {
                is_xml.then(|| Suggestion::new(name, Kind::File))
            }
        };
        let mut suggestions: Vec<_> =
            fs::read_dir(folder).into_iter().flatten().flatten().filter_map(suggest).collect();
        suggestions.sort_by(|one, other| one.label.cmp(&other.label));
        Offer { replaces, suggestions }
    }

    fn type_of(&self, key: &str) -> Option<String> {
        self.cursor.index.type_of(&Key::new(self.cursor.tree()?, key))
    }

    /// The type of the key that another attribute of the element names.
    fn type_named_by(&self, attribute: &str) -> Option<String> {
        self.type_of(value_of(self.element, attribute)?.trim_matches(['{', '}', ' ']))
    }

    fn variants(&self, type_name: Option<&str>) -> Vec<Suggestion> {
        if type_name == Some("bool") {
            return Suggestion::all(["true", "false"], Kind::Value);
        }
        let known = type_name.and_then(|name| self.cursor.index.games_type(name));
        Suggestion::all(known.into_iter().flat_map(|known| &known.variants), Kind::EnumMember)
    }

    /// The keys that the tree can name, but for those known to be of another type. Sure matches come first.
    fn keys(&self, wanted: Option<&str>) -> Vec<Suggestion> {
        let (index, Some(tree)) = (&self.cursor.index, self.cursor.tree()) else { return Vec::new() };
        let mut names = index.key_names(tree);
        if let Some(typed) = self.cursor.mention()
            && index.definition(tree).keys.get(&typed.name).is_some_and(|mentions| mentions.len() == 1)
        {
            names.remove(&*typed.name);
        }
        let sharers = closure([tree], |&tree| {
            let links = index.links_to(tree).iter();
            links.filter(|link| link.call.sharing != Sharing::Nothing).map(|link| link.caller).collect()
        });
        for link in sharers.into_iter().flat_map(|sharer| index.links_to(sharer)) {
            names.extend(link.call.ports.keys().map(String::as_str));
            names.extend(index.key_names(link.caller).into_iter().filter(|name| shares(link, name)));
        }
        let everywhere = index.trees().flat_map(|tree| index.definition(tree).keys.keys());
        let of_other_trees = everywhere.filter(|name| {
            name.starts_with('$') && self.cursor.mention().is_none_or(|typed| typed.name != **name)
        });
        names.extend(of_other_trees.chain(&index.vocabulary.keys).map(String::as_str));
        names.retain(|&name| !index.vocabulary.constants.contains_key(name));
        let suggest =
            |name| Suggestion { detail: self.type_of(name), ..Suggestion::new(name, Kind::Variable) };
        let mut keys: Vec<_> = names.into_iter().map(suggest).collect();
        if let Some(wanted) = wanted {
            keys.retain(|key| key.detail.as_ref().is_none_or(|known| index.fits(known, wanted)));
            keys.sort_by_key(|key| key.detail.is_none());
        }
        keys
    }

    fn constants(&self) -> impl Iterator<Item = Suggestion> {
        let constants = self.cursor.index.vocabulary.constants.iter();
        constants.map(|(name, value)| Suggestion {
            detail: Some(value.clone()),
            ..Suggestion::new(name, Kind::Constant)
        })
    }

    fn port(&self, tag: &str) -> Offer {
        let index = &self.cursor.index;
        let port = index.vocabulary.port(tag, self.attribute);
        let of_callee = || {
            let callee = index.resolve(&value_of(self.element, "ID")?, self.cursor.file)?;
            index.type_of(&Key::new(callee, self.attribute))
        };
        let wanted = match (tag, self.attribute) {
            ("SetBlackboard", "value") => self.type_named_by("output_key"),
            (_, case) if tag.starts_with("Switch") && case.starts_with("case_") => {
                self.type_named_by("variable")
            }
            (_, "ID") => None,
            _ => port
                .and_then(|port| port.type_name.clone())
                .or_else(|| is_call(self.element).then(of_callee)?),
        };
        let mut suggestions = Vec::new();
        if !self.typed().contains('{') && !port.is_some_and(|port| port.writes) {
            suggestions = match port.filter(|port| !port.choices.is_empty()) {
                Some(port) => Suggestion::all(&port.choices, Kind::EnumMember),
                None => self.variants(wanted.as_deref()),
            };
            if wanted.as_ref().is_some_and(|wanted| index.fits("real", wanted)) {
                suggestions.extend(self.constants());
            }
        }
        let in_braces = |key: Suggestion| Suggestion { label: format!("{{{}}}", key.label), ..key };
        suggestions.extend(self.keys(wanted.as_deref()).into_iter().map(in_braces));
        Offer { replaces: self.part(|_| false), suggestions }
    }

    fn script(&self) -> Offer {
        let replaces = self.part(|character| !is_name_character(character));
        let before = &self.cursor.file().text()[self.range.start..replaces.start];
        if let Some(owner) = before.strip_suffix('.').filter(|owner| !owner.ends_with('.')) {
            let known = self.type_of(last_name(owner)).and_then(|name| self.cursor.index.games_type(&name));
            let suggestions = Suggestion::all(known.into_iter().flat_map(|known| &known.fields), Kind::Field);
            return Offer { replaces, suggestions };
        }
        let is_in_text = before.matches('\'').count() % 2 == 1;
        // After `alert ==` or `alert :=`, what follows has the type of `alert`.
        let operator_end = before.strip_suffix('\'').unwrap_or(before).trim_end();
        let left =
            operator_end.strip_suffix('=').map(|rest| rest.trim_end_matches(['=', '!', ':']).trim_end());
        let wanted = left.and_then(|left| self.type_of(last_name(left)));
        let mut suggestions = self.variants(wanted.as_deref());
        if !is_in_text {
            for variant in suggestions.iter_mut().filter(|variant| variant.kind == Kind::EnumMember) {
                variant.text = Some(format!("'{}'", variant.label));
            }
            let call = |name| Suggestion {
                text: Some(format!("{name}({STOP})")),
                ..Suggestion::new(name, Kind::Function)
            };
            suggestions.extend(self.keys(wanted.as_deref()));
            suggestions.extend(self.constants().chain(FUNCTIONS.map(call)));
        }
        Offer { replaces, suggestions }
    }
}
