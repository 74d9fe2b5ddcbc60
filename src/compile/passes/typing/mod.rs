//! What waits until every port has had its say on the keys' types: reading text as those types, and
//! finding what is wrong for them.

mod expressions;
mod fields;
mod lists;
mod literals;
mod scripts;
mod sorts;

use std::ops::Range;

use sorts::Sorts;

use super::scope::ScopeId;
use super::site::{Site, Unit};
use crate::base::error::{Diagnostic, Span, Topic, Warning, quote};
use crate::base::index::Table;
use crate::base::kind::{Kind, Spelling};
use crate::base::value::Slot;
use crate::compile::script::{Mistake, Notes};
use crate::read::outline::Attribute;
use crate::run::nodes::{NodeId, NodeRef};
use crate::run::program::{Control, Purpose};
use crate::run::script::{ScriptId, Typing};

/// What expanding leaves for this pass.
#[derive(Default)]
pub(super) struct Pending<'a> {
    scripts: Table<ScriptId, Source<'a>>,
    /// Keys in braces that have a dot in their names.
    dotted: Vec<(NodeId, ScopeId, &'a str, Span)>,
    /// The bytes of the scripts that `SubTree`s have passed in.
    passed_bytes: usize,
    /// Whether the tree uses anything that release 0.1 refuses. Only then can a wrong type be an error.
    pub is_new: bool,
    /// Whether `is_new` takes the kinds of the nodes into account yet.
    has_seen_kinds: bool,
}

/// Where a script was written.
struct Source<'a> {
    node: NodeId,
    scope: ScopeId,
    attribute: Attribute,
    /// That of the attribute, unless a `SubTree` passed it in.
    text: &'a str,
    is_passed: bool,
    notes: Option<Box<Notes>>,
}

/// How bad a mistake is.
#[derive(Clone, Copy)]
enum Gravity {
    /// An error, or this warning if the tree has always loaded.
    Error(Warning),
    /// The tree may be right.
    Doubt(Topic),
}

impl Gravity {
    const WRONG_TYPE: Gravity = Gravity::Error(Warning::WrongType);
}

pub(super) fn settle(unit: &mut Unit<'_>, controls: &mut [Control], slots: &mut [Slot]) -> Typing {
    let mut sorts = Sorts::new(unit);
    lists::settle(unit, &mut sorts, controls);
    let mut typing = Typing {
        types: unit.library.context.types.clone(),
        of_keys: sorts.types_of_keys(),
        numbers: if unit.pending.scripts.is_empty() { Default::default() } else { sorts.numbers() },
        literals: Default::default(),
    };
    literals::settle_first_values(unit, &sorts, &mut typing, slots);
    for control in controls {
        if unit.report.is_full() {
            break;
        }
        literals::settle_operands(unit, &mut sorts, control);
        control.rule.each_script(&mut |script, purpose| scripts::settle(unit, &mut sorts, script, purpose));
    }
    warn_of_dots(unit);
    typing
}

/// In braces, a dot is part of a key's name.
fn warn_of_dots(unit: &mut Unit<'_>) {
    for (node, scope, name, at) in std::mem::take(&mut unit.pending.dotted) {
        let Some((key, _)) = name.split_once('.').filter(|(key, _)| unit.keys.has(scope, key)) else {
            continue;
        };
        Site::new(unit, node, scope).warn(Warning::FieldInBraces, |site| {
            let message = format!("{} is a key of its own, and not a field of {}", quote(name), quote(key));
            let copy = name.replace('.', "_");
            let help = format!(
                "to use the field, first run the script `{copy} := {name}`, and write `{{{copy}}}` here"
            );
            site.document.error(at, message).with_help(help)
        });
    }
}

impl Unit<'_> {
    fn is_new(&mut self) -> bool {
        if !std::mem::replace(&mut self.pending.has_seen_kinds, true) {
            let is_added =
                |node: NodeRef<'_>| Kind::from_tag(node.tag()) == Some((node.kind(), Spelling::Added));
            self.pending.is_new |= self.nodes.iter().any(is_added);
        }
        self.pending.is_new
    }
}

impl<'a> Site<'_, 'a> {
    #[inline]
    pub fn note_dot(&mut self, key: &'a str, at: Span) {
        if key.as_bytes().contains(&b'.') {
            self.unit.pending.dotted.push((self.node, self.scope, key, at));
        }
    }

    /// Reports a mistake in the value of an attribute.
    fn report(&mut self, attribute: &Attribute, gravity: Gravity, mistake: impl FnOnce() -> Mistake) {
        let word = |site: &Self| site.diagnose(attribute, mistake());
        match gravity {
            Gravity::Error(_) if self.was_refused() || self.unit.report.is_full() => {}
            Gravity::Error(_) if self.unit.is_new() => self.refuse(word(self)),
            Gravity::Error(warning) => self.warn(warning, word),
            Gravity::Doubt(topic) => self.warn(topic, word),
        }
    }

    fn diagnose(&self, attribute: &Attribute, mistake: Mistake) -> Diagnostic {
        let at = self.document.place_within(attribute, mistake.range);
        // A fix is a word or two, and is left out if XML would need it escaped.
        let fix = mistake.fix.filter(|fix| !fix.contains(['<', '&', '"']));
        let is_between_single_quotes =
            self.document.source.text[..attribute.value_at.start as usize].trim_end().ends_with('\'');
        let fix = fix.map(|fix| if is_between_single_quotes { fix.replace('\'', "\"") } else { fix });
        let edit = fix.map(|fix| self.document.replace(at, fix));
        self.document.error(at, mistake.message).maybe_help(mistake.help).with_edit(edit)
    }

    /// All of an attribute's value.
    fn whole(&self, attribute: &Attribute) -> Range<usize> {
        0..self.text(attribute).len()
    }
}
