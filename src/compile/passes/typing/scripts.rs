//! An attribute as a script: parsed while the tree is expanded, and checked afterwards.

use std::ops::Range;

use super::super::site::{Site, Unit};
use super::expressions::{Checker, Finding};
use super::sorts::Sorts;
use super::{Gravity, Purpose, Source};
use crate::base::error::{Span, Warning, quote};
use crate::base::index::Id;
use crate::base::limits;
use crate::base::value::{Access, SlotId, Value, parse_bool};
use crate::compile::bind::Wiring;
use crate::compile::script::{Mistake, Names, Notes};
use crate::read::outline::Attribute;
use crate::run::script::{Expr, Passed, Script};

impl<'a> Site<'_, 'a> {
    pub fn script(&mut self, attribute: &Attribute) -> Option<Script> {
        if self.was_refused() {
            return None;
        }
        if let Some(slot) = self.key(attribute, Access::Read) {
            return Some(self.script_in_key(attribute, slot));
        }
        let text = self.text(attribute);
        match Script::parse(text, &mut ScriptNames { site: self, at: Some(attribute.value_at) }) {
            Ok((script, notes)) => Some(self.keep_source(script, notes, attribute, None)),
            Err(mistake) => {
                self.refuse(self.diagnose(attribute, mistake));
                None
            }
        }
    }

    /// A key stands for its value, unless a `SubTree` gave it the text of a script.
    fn script_in_key(&mut self, attribute: &Attribute, slot: SlotId) -> Script {
        let text = self.passed_text(slot);
        let text = text.filter(|text| parse_bool(text).is_none() && Value::parse_number(text).is_none());
        let passed = text.and_then(|text| {
            let script = self.parse_passed(attribute, text).map_err(|mistake| {
                let mistake = passed_on(text, mistake, self.whole(attribute));
                self.report(attribute, Gravity::Doubt(Warning::PassedScript.into()), || mistake);
            });
            Some(Script::of([Expr::Passed(Box::new(Passed {
                slot,
                text: text.into(),
                script: script.ok()?,
            }))]))
        });
        passed.unwrap_or_else(|| self.keep_source(Script::key(slot), Notes::default(), attribute, None))
    }

    /// The literal that a `SubTree`, or its model, gave to a key.
    fn passed_text(&self, slot: SlotId) -> Option<&'a str> {
        let (key, library) = (&self.unit.keys.infos[slot], self.unit.library);
        let literal = self.unit.keys.initial(slot)?;
        let call = self.unit.items[key.owner?];
        let document = &*library.documents[call.document as usize];
        let item = &document.items[call.item as usize];
        let given = document.attribute(item, &key.name).map(|given| document.text(given.value));
        let default =
            || library.palette().subtrees.get(document.text(item.tag))?.port(&key.name)?.default.as_deref();
        let written = given.or_else(default)?;
        let text = library.context.constants.get(written).and_then(Value::as_text).unwrap_or(written);
        (literal.as_text() == Some(text)).then_some(text)
    }

    fn parse_passed(&mut self, attribute: &Attribute, text: &'a str) -> Result<Script, Mistake> {
        // It is compiled anew for each node that runs it, which no other limit foresees.
        self.unit.pending.passed_bytes = self.unit.pending.passed_bytes.saturating_add(text.len());
        if self.unit.pending.passed_bytes > limits::PASSED_SCRIPT_BYTES {
            let most = limits::PASSED_SCRIPT_BYTES >> 20;
            let mistake = Mistake::new(0..0, format!("such scripts come to more than {most} MiB"));
            return Err(mistake.with_help("write the script where it runs"));
        }
        // A dry run, so that text which is no script adds no keys to the tree.
        Script::parse(text, &mut ScriptNames { site: self, at: None })?;
        let (script, notes) =
            Script::parse(text, &mut ScriptNames { site: self, at: Some(attribute.value_at) })?;
        Ok(self.keep_source(script, Notes { is_new: false, ..notes }, attribute, Some(text)))
    }

    fn keep_source(
        &mut self,
        script: Script,
        notes: Notes,
        attribute: &Attribute,
        passed: Option<&'a str>,
    ) -> Script {
        self.unit.pending.is_new |= notes.is_new;
        let has_notes = !notes.may_be_keys.is_empty() || !notes.doubts.is_empty();
        let source = Source {
            node: self.node,
            scope: self.scope,
            attribute: *attribute,
            text: passed.unwrap_or(self.text(attribute)),
            is_passed: passed.is_some(),
            notes: has_notes.then(|| Box::new(notes)),
        };
        Script { source: Some(self.unit.pending.scripts.push(source)), ..script }
    }
}

/// A mistake in a script that was passed in, as it is shown at the node that runs it.
fn passed_on(text: &str, mistake: Mistake, range: Range<usize>) -> Mistake {
    let message = format!("in the script {} that the `SubTree` passes in, {}", quote(text), mistake.message);
    let help = mistake.help.unwrap_or_else(|| "correct the `SubTree`'s attribute".to_owned());
    Mistake::new(range, message).with_help(help)
}

struct ScriptNames<'s, 'u, 'a> {
    site: &'s mut Site<'u, 'a>,
    /// Where its keys count as used. `None` in a dry run.
    at: Option<Span>,
}

impl<'a> Names<'a> for ScriptNames<'_, '_, 'a> {
    fn constant(&self, name: &str) -> Option<Value> {
        self.site.constant(name).cloned()
    }

    fn slot(&mut self, name: &'a str, access: Access) -> SlotId {
        self.at.map_or(SlotId::new(0), |at| self.site.slot(name, access, at))
    }
}

/// The names of a tree that has all its keys.
struct FinalNames<'s, 'u, 'a>(&'s mut Site<'u, 'a>);

impl<'a> Names<'a> for FinalNames<'_, '_, 'a> {
    fn constant(&self, name: &str) -> Option<Value> {
        self.0.constant(name).cloned()
    }

    fn slot(&mut self, name: &'a str, _: Access) -> SlotId {
        self.0.unit.keys.slot(self.0.scope, name)
    }

    fn hides_function(&self, name: &str) -> bool {
        self.0.unit.keys.has(self.0.scope, name)
    }
}

pub(super) fn settle(unit: &mut Unit<'_>, sorts: &mut Sorts<'_>, script: &mut Script, purpose: Purpose) {
    if let [Expr::Passed(passed)] = &mut *script.statements {
        return settle(unit, sorts, &mut passed.script, purpose);
    }
    let Some(id) = script.source else { return };
    let notes = unit.pending.scripts[id].notes.take();
    let Source { node, scope, attribute, text, is_passed, .. } = unit.pending.scripts[id];
    let mut site = Site::new(unit, node, scope);
    let mut mistakes = notes.map_or_else(Vec::new, |notes| settle_calls(&mut site, script, text, *notes));
    let findings = Checker::check(script, purpose, &site.unit.keys, sorts);
    if findings.is_empty() && mistakes.is_empty() {
        return;
    }
    let is_key = site.text(&attribute).starts_with('{') || site.text(&attribute).starts_with("${");
    mistakes.extend(findings.into_iter().map(|finding: Finding| (finding.gravity, finding.locate(text))));
    for (gravity, mistake) in mistakes {
        let whole = site.whole(&attribute);
        let gravity = match gravity {
            // Text that is passed in has always loaded.
            Gravity::Error(warning) if is_passed => Gravity::Doubt(warning.into()),
            gravity => gravity,
        };
        site.report(&attribute, gravity, || match (is_passed, is_key) {
            (true, _) => passed_on(text, mistake, whole),
            (false, true) => Mistake { range: whole, fix: None, ..mistake },
            (false, false) => mistake,
        });
    }
}

/// Now that the keys are known, decides which names before a bracket are functions.
fn settle_calls<'a>(
    site: &mut Site<'_, 'a>,
    script: &mut Script,
    text: &'a str,
    notes: Notes,
) -> Vec<(Gravity, Mistake)> {
    let mut mistakes: Vec<_> =
        notes.doubts.into_iter().map(|doubt| (Gravity::Error(Warning::WrongCall), doubt)).collect();
    let hidden =
        notes.may_be_keys.into_iter().find(|(function, _)| site.unit.keys.has(site.scope, function.name()));
    if let Some((function, range)) = hidden
        && let Ok((statements, _)) = Script::parse(text, &mut FinalNames(site))
    {
        script.statements = statements.statements;
        let message =
            format!("the tree has a key `{}`, so this reads that key and calls nothing", function.name());
        let mistake =
            Mistake::new(range, message).with_help("rename the key, or put a `;` before the bracket");
        mistakes.push((Gravity::Doubt(Warning::WrongCall.into()), mistake));
    }
    mistakes
}
