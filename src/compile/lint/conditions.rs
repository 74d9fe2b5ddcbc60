//! Conditions whose answer never changes, and scripts whose answer nobody hears.

use super::claims::{Claim, contradicted};
use super::findings::Findings;
use super::scripts::Written;
use super::usage::Keys;
use crate::base::error::{Edit, Warning, quote};
use crate::base::kind::Kind;
use crate::base::value::Value;
use crate::read::outline::key_reference;
use crate::read::tokens::{Token, assigns, is_key_name, symbols, tokens};
use crate::run::nodes::NodeRef;
use crate::run::program::Shape;
use crate::run::script::{Binary, Expr};

fn logical_operator(expression: &Expr) -> Option<Binary> {
    if let Expr::Binary(operator @ (Binary::And | Binary::Or), _) = expression {
        Some(*operator)
    } else {
        None
    }
}

/// The operands of `a || b || c`, however it is bracketed.
fn operands(run: &Expr) -> Vec<&Expr> {
    let (mut found, mut pending) = (Vec::new(), vec![run]);
    while let Some(expression) = pending.pop() {
        match expression {
            Expr::Binary(_, sides) if logical_operator(expression) == logical_operator(run) => {
                pending.extend(sides.iter())
            }
            _ => found.push(expression),
        }
    }
    found
}

impl Written<'_> {
    pub fn lint(self, shape: &Shape, findings: &mut Findings<'_>) {
        self.walk(&mut |expression, parent| {
            let operator = logical_operator(expression);
            if operator.is_some() && operator != parent.and_then(logical_operator) {
                let is_whole = parent.is_none() && self.script.statements.len() == 1;
                self.contradiction(expression, is_whole, shape, findings);
            }
        });
        self.bare_alternative(findings);
        if self.is_statement && !assigns(self.text()) && key_reference("", self.text()).is_none() {
            self.assigns_nothing(findings);
        }
    }

    /// `a || b` always holds if `!a && !b` never does.
    fn contradiction(self, run: &Expr, is_whole: bool, shape: &Shape, findings: &mut Findings<'_>) {
        let (is_or, operands) = (logical_operator(run) == Some(Binary::Or), operands(run));
        let claims: Vec<Claim<'_>> =
            operands.iter().filter_map(|operand| Claim::of(operand, shape, self.node.id)).collect();
        let denied_if =
            |deny: bool| claims.iter().map(move |&claim| if deny { claim.denied() } else { claim });
        let Some(key) = contradicted(denied_if(is_or)) else { return };
        findings.warn_at(Warning::ConstantCondition, self.node, (self.attribute.value_at, 0), || {
            let subject = if is_whole { "this condition" } else { "a part of this" };
            let (fate, given, other) = if is_or { ("always", "||", "&&") } else { ("never", "&&", "||") };
            let message = format!(
                "{subject} {fate} holds, whatever {} is",
                quote(&shape.keys[shape.key_in(key, self.node.id)].name)
            );
            let found = self.document.error(self.attribute.value_at, message);
            if contradicted(denied_if(!is_or)).is_some() {
                return found.with_help("change one of the comparisons, or drop both");
            }
            let is_all_one_key =
                claims.len() == operands.len() && claims.iter().all(|claim| claim.key == key);
            let edits = (is_whole && is_all_one_key).then(|| self.replace_symbol(given, other));
            found.with_help(format!("did you mean `{other}` for `{given}`?")).with_edits(edits)
        });
    }

    fn replace_symbol(self, old: &str, new: &str) -> Vec<Edit> {
        let ranges = symbols(self.text()).filter(|&(symbol, _)| symbol == old).map(|(_, range)| range);
        let places = self.document.places_within(self.attribute, ranges);
        places.into_iter().map(|at| self.document.replace(at, new.replace('&', "&amp;"))).collect()
    }

    /// `job == 'cook' || 'smith'`
    fn bare_alternative(self, findings: &mut Findings<'_>) {
        use Token::{End, Name, Symbol};
        let text = self.text();
        let all: Vec<_> = tokens(text).chain([(End, text.len()..text.len())]).collect();
        for window in all.windows(6) {
            let [(Name(key), _), (Symbol(sign @ ("==" | "!=")), _), (Token::Value(_), _), rest @ ..] = window
            else {
                continue;
            };
            let [
                (Symbol("||" | "&&"), _),
                (Token::Value(value), range),
                (End | Symbol("||" | "&&" | ")"), _),
            ] = rest
            else {
                continue;
            };
            if matches!(value, Value::Bool(_)) {
                continue;
            }
            findings.warn_at(Warning::ConstantCondition, self.node, (self.attribute.value_at, 1), || {
                let (at, bare) =
                    (self.document.place_within(self.attribute, range.clone()), &text[range.clone()]);
                let edit = self.document.replace(at, format!("{key} {sign} {}", self.document.written(at)));
                let found = self
                    .document
                    .error(at, format!("{} stands alone, and is compared with nothing", quote(bare)));
                found.with_help(format!("write {}", quote(&format!("{key} {sign} {bare}")))).with_edit(edit)
            });
        }
    }

    fn assigns_nothing(self, findings: &mut Findings<'_>) {
        let (document, at) = (self.document, self.attribute.value_at);
        let item = findings.origin.item(self.node);
        findings.warn_at(Warning::UnusedValue, self.node, (at, 0), || {
            let found = document.error(at, "this script assigns nothing, and its value is not used");
            if document.text(self.attribute.name) == "code" {
                let help = "a `Script` always succeeds; to test this, make it a `ScriptCondition`, or else assign with `:=`";
                return found.with_help(help).with_edits(document.rename_node(item, "ScriptCondition"));
            }
            let is_slip = matches!(&self.script.statements[..], [Expr::Chain(key, _)] if matches!(**key, Expr::Key(_)))
                && symbols(self.text()).map(|(symbol, _)| symbol).eq(["=="]);
            found.with_help("assign with `:=`").with_edits(is_slip.then(|| self.replace_symbol("==", ":=")))
        });
    }
}

impl Keys<'_> {
    /// The values that a `BlackboardCheckInt`, a `Switch2` and their like compare.
    pub fn compared_values(&self, node: NodeRef<'_>, findings: &mut Findings<'_>) {
        let is_check = node.kind() == Kind::BlackboardCheck;
        if !is_check && node.kind() != Kind::Switch {
            return;
        }
        let (document, item) = (self.origin.document(node), self.origin.item(node));
        let is_compared = |name: &str| name.starts_with("value_") || name.starts_with("case_");
        let compared =
            || document.attributes(item).iter().filter(|given| is_compared(document.text(given.name)));
        let key =
            compared().map(|given| document.text(given.value)).find(|text| key_reference("", text).is_some());
        for given in compared() {
            let (text, at) = (document.text(given.value), given.value_at);
            let is_word = is_key_name(text) && !self.origin.context.constants.contains_key(text);
            let is_first = document.text(given.name) == "value_A";
            let wants_a_key =
                (key.is_none() && is_first) || (!node.tag().ends_with("String") && self.has(text));
            if text == "*" {
                findings.warn_at(Warning::ConstantCondition, node, (at, 0), || {
                    let found = document.error(at, "`*` is plain text, so this matches no other value");
                    let Some(key) = key.filter(|_| is_check) else {
                        return found
                            .with_help("to take any value, use the last child of a `Switch`, or no check");
                    };
                    let help = format!(
                        "to ask whether the key has any value, compare it with itself: {}",
                        quote(key)
                    );
                    found.with_help(help).with_edit(document.replace_value(given, key))
                });
            } else if is_check && is_word && wants_a_key {
                findings.warn_at(Warning::MissingBrace, node, (at, 0), || document.needs_braces(given));
            }
        }
    }
}
