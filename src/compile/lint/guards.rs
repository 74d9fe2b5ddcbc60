//! Attributes that look like one of the engine's guards, and are none.

use super::findings::Findings;
use super::models::model;
use crate::base::error::{ALLOW, Warning, closest, quote};
use crate::base::kind::{CHILD_ATTRIBUTES, GUARD_ATTRIBUTES};
use crate::compile::script::is_one_expression;
use crate::read::outline::key_reference;
use crate::read::tokens::{assigns, symbols};
use crate::run::nodes::NodeRef;

/// The real attribute that an invented one stands for.
#[derive(Clone, Copy)]
enum Meant {
    Same(&'static str),
    /// With the opposite condition.
    Opposite(&'static str),
    /// It takes a node to do that.
    Node(&'static str),
    Unknown,
}

/// `None` for what may be an editor's own, such as `_collapsed`.
fn meaning(name: &str, value: &str) -> Option<Meant> {
    let word = name.to_lowercase().replace(['_', '-'], "");
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| word.ends_with(ending));
    let starts_with = |starts: &[&str]| starts.iter().any(|start| word.starts_with(start));
    let is_hook =
        name.strip_prefix("_on").is_some_and(|rest| rest.starts_with(|c: char| c == '_' || c.is_uppercase()));
    let by_verb = match () {
        () if starts_with(&["fail"]) => Some("_failureIf"),
        () if starts_with(&["succe"]) => Some("_successIf"),
        () if starts_with(&["skip", "ignore", "disable", "not", "except"]) => Some("_skipIf"),
        () => None,
    };
    let compares =
        symbols(value).any(|(symbol, _)| ["==", "!=", "<", ">", "<=", ">=", "&&", "||"].contains(&symbol));
    Some(match &*word {
        "description" | "fullpath" => return None,
        "cooldown" => Meant::Node("Cooldown"),
        "timeout" => Meant::Node("Timeout"),
        "delay" => Meant::Node("Delay"),
        "repeat" | "loop" | "times" => Meant::Node("Loop"),
        "retry" | "retries" => Meant::Node("RetryUntilSuccessful"),
        "once" | "runonce" => Meant::Node("RunOnce"),
        "priority" | "chance" | "probability" => Meant::Unknown,
        "condition" | "cond" | "guard" | "pre" | "precondition" | "require" | "requires" => {
            Meant::Opposite("_skipIf")
        }
        "ifnot" => Meant::Same("_skipIf"),
        "onfail" | "onerror" => Meant::Same("_onFailure"),
        "onabort" | "oncancel" | "oninterrupt" => Meant::Same("_onHalted"),
        "onend" | "onexit" | "ondone" | "onfinish" | "oncomplete" | "after" | "finally" => {
            Meant::Same("_post")
        }
        "onstart" | "onenter" | "onentry" | "before" => Meant::Node("Script"),
        _ if ends_in(&["until"]) => Meant::Opposite("_while"),
        _ if ends_in(&["while", "aslongas"]) && by_verb.is_none() => Meant::Same("_while"),
        _ if ends_in(&["if", "when"]) && starts_with(&["abort", "stop", "halt", "cancel"]) => {
            Meant::Opposite("_while")
        }
        _ if ends_in(&["if", "when"]) => by_verb.map_or(Meant::Opposite("_skipIf"), Meant::Same),
        _ if ends_in(&["unless"]) => by_verb.map_or(Meant::Same("_skipIf"), Meant::Opposite),
        _ if is_hook || (compares && is_one_expression(value)) => Meant::Unknown,
        _ => return None,
    })
}

pub(super) fn invented(node: NodeRef<'_>, findings: &mut Findings<'_>) {
    let origin = findings.origin;
    let (document, item) = (origin.document(node), origin.item(node));
    for given in document.attributes(item).iter().filter(|given| !given.value.is_empty()) {
        let (name, value) = (document.text(given.name), document.text(given.value));
        let meant = if GUARD_ATTRIBUTES.contains(&name) || CHILD_ATTRIBUTES.contains(&name) || name == ALLOW {
            None
        } else if name.starts_with('_') {
            closest(name, [ALLOW]).map(|_| Meant::Same(ALLOW)).or_else(|| meaning(name, value))
        } else {
            // A built-in's attributes are checked, and so are those of a node that the palette describes.
            let is_unchecked = !node.kind().is_builtin() && model(node, origin).is_none();
            let is_it = |guard: &&str| guard[1..] == *name && name.contains(char::is_uppercase);
            GUARD_ATTRIBUTES.into_iter().find(is_it).filter(|_| is_unchecked).map(Meant::Same)
        };
        let Some(meant) = meant else { continue };
        findings.warn_at(Warning::IgnoredAttribute, node, (given.name_at, 0), || {
            let found = document
                .error(given.name_at, format!("{} means nothing to the engine, and is ignored", quote(name)));
            let bare = key_reference(name, value).unwrap_or(value);
            let (real, code) = match meant {
                Meant::Same(real) => (real, value.to_owned()),
                Meant::Opposite(real) => (real, format!("!({bare})")),
                Meant::Node(kind) => return found.with_help(format!("use a `{kind}` node for that")),
                Meant::Unknown => {
                    return found.with_help(format!("the guards are `{}`", GUARD_ATTRIBUTES.join("`, `")));
                }
            };
            let loads = real == ALLOW
                || is_one_expression(bare)
                || (assigns(bare) && bare.split(';').all(is_one_expression));
            let is_free = document.find_attribute(item, real).is_none();
            let edit = document.replace_attribute(given, real, &code).filter(|_| loads && is_free);
            found.with_help(format!("write {}", quote(&format!("{real}=\"{code}\"")))).with_edit(edit)
        });
    }
}
