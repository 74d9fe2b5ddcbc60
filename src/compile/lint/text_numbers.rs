//! Numbers that `SetBlackboard` writes as text, and that a script then orders or adds as text.

use std::collections::{HashMap, HashSet};

use super::findings::Findings;
use super::models::place_of;
use super::scripts::Written;
use crate::base::error::{Diagnostic, Warning, quote};
use crate::base::value::{SlotId, Value};
use crate::compile::passes::Origin;
use crate::read::outline::key_reference;
use crate::read::tokens::is_key_name;
use crate::run::nodes::NodeRef;
use crate::run::program::{Control, Operand, Rule, Shape};
use crate::run::script::{Assignment, Binary, Comparison, Expr};

/// The pairs of keys that an expression orders or adds. Beside a number, text is read as a number too.
fn paired_keys(expression: &Expr) -> Vec<[SlotId; 2]> {
    let key = |operand: &Expr| if let Expr::Key(slot) = operand { Some(*slot) } else { None };
    match expression {
        Expr::Binary(Binary::Add, sides) => {
            Vec::from_iter(key(&sides[0]).zip(key(&sides[1])).map(Into::into))
        }
        Expr::Assign(Assignment::Update(Binary::Add), slot, value) => {
            Vec::from_iter(key(value).map(|other| [*slot, other]))
        }
        Expr::Chain(first, links) => {
            let lefts = std::iter::once(&**first).chain(links.iter().map(|(_, operand)| operand));
            let ordered = lefts
                .zip(links)
                .filter(|(_, (sign, _))| !matches!(sign, Comparison::Equal | Comparison::NotEqual));
            ordered.filter_map(|(left, (_, right))| Some([key(left)?, key(right)?])).collect()
        }
        _ => Vec::new(),
    }
}

pub(super) fn lint(
    controls: &[Control],
    scripts: &[Written<'_>],
    shape: &Shape,
    findings: &mut Findings<'_>,
) {
    let setters = controls.iter().filter_map(|control| {
        let Rule::Set { slot, value: Operand::Fixed(value) } = &control.rule else { return None };
        let slot = shape.key_in(*slot, control.node);
        let key = &shape.keys[slot];
        let number = Value::parse_number(value.as_text()?)
            .filter(|_| key.type_name.is_none() && !key.has_initial_value)?;
        Some((slot, shape.nodes.node(control.node), number))
    });
    let mut texts: HashSet<SlotId> = setters.clone().map(|(slot, ..)| slot).collect();
    let mut pairs = Vec::new();
    for &script in scripts {
        let key_in = |slot| shape.key_in(slot, script.node.id);
        script.walk(&mut |expression, _| {
            pairs.extend(paired_keys(expression).into_iter().map(|pair| (pair.map(key_in), script.node)));
            // Text takes the type of the number that it replaces.
            if let Expr::Assign(Assignment::Create, slot, value) = expression
                && matches!(&**value, Expr::Constant(number) if number.as_text().is_none())
            {
                texts.remove(&key_in(*slot));
            }
        });
    }
    let originals = originals_of_copies(controls, shape, &texts);
    for (pair, _) in &mut pairs {
        *pair = pair.map(|slot| originals.get(&slot).copied().unwrap_or(slot));
    }
    pairs.retain(|(pair, _)| pair.iter().all(|slot| texts.contains(slot)));
    let users: HashMap<SlotId, NodeRef<'_>> =
        pairs.iter().rev().flat_map(|&(pair, user)| pair.map(|slot| (slot, user))).collect();
    let origin = findings.origin;
    for (slot, setter, number) in setters {
        let Some(&user) = users.get(&slot) else { continue };
        findings.warn(Warning::NumberAsText, setter, || {
            let (key, place) = (quote(&shape.keys[slot].name), place_of(user, setter));
            let message =
                format!("this writes {key} as text, which the script {place} orders or adds as text");
            as_script(setter.error(message), setter, &number, origin)
        });
    }
}

/// For each key that gets one of `texts` through any number of `SetBlackboard`s, that key.
fn originals_of_copies(
    controls: &[Control],
    shape: &Shape,
    texts: &HashSet<SlotId>,
) -> HashMap<SlotId, SlotId> {
    let mut copies: HashMap<SlotId, Vec<SlotId>> = HashMap::new();
    for control in controls {
        let Rule::Set { slot, value: Operand::Key(source) } = &control.rule else { continue };
        let [copy, source] = [*slot, *source].map(|slot| shape.key_in(slot, control.node));
        if shape.keys[copy].type_name.is_none()
            && !shape.keys[copy].has_initial_value
            && !texts.contains(&copy)
        {
            copies.entry(source).or_default().push(copy);
        }
    }
    let mut pending: Vec<(SlotId, SlotId)> = texts.iter().map(|&text| (text, text)).collect();
    pending.sort_unstable();
    let mut originals = HashMap::new();
    while let Some((source, original)) = pending.pop() {
        for copy in copies.remove(&source).unwrap_or_default() {
            originals.entry(copy).or_insert(original);
            pending.push((copy, original));
        }
    }
    originals
}

/// Adds the fix that writes the same key with a `Script`.
fn as_script(message: Diagnostic, setter: NodeRef<'_>, number: &Value, origin: &Origin) -> Diagnostic {
    let (document, item) = (origin.document(setter), origin.item(setter));
    let given = setter.attribute("output_key").unwrap_or_default();
    let key = key_reference("output_key", given).unwrap_or(given);
    let code = format!("{key} := {number}");
    let edits = || {
        let mut edits = document.rename_node(item, "Script")?;
        edits.push(document.replace_attribute(document.attribute(item, "output_key")?, "code", &code)?);
        edits.push(document.remove_attribute(document.attribute(item, "value")?)?);
        Some(edits)
    };
    let help = format!("as text, 10 is less than 9; write {}", quote(&format!("<Script code=\"{code}\"/>")));
    message.with_help(help).with_edits(edits().filter(|_| is_key_name(key)))
}
