//! Braces that do not do what they seem to: they hold one key's name, and are the whole of a value.

use super::findings::Findings;
use super::usage::Keys;
use crate::base::error::{Diagnostic, Warning, quote};
use crate::base::kind::{CHILD_ATTRIBUTES, GUARD_ATTRIBUTES};
use crate::compile::bind::is_editors_attribute;
use crate::compile::script::is_one_expression;
use crate::read::outline::{Attribute, key_reference, written_attribute};
use crate::read::tokens::{Token, assigns, is_key_name, tokens};
use crate::run::nodes::NodeRef;

/// Whether what stands in braces is a sum or the like, and not a name such as `left-arm` or `ns/goal`.
pub(super) fn is_expression(text: &str, keys: &Keys<'_>) -> bool {
    let is_in_names = |c: char| c.is_alphanumeric() || "_@$.-/".contains(c);
    let mut names =
        tokens(text).filter_map(|(token, _)| if let Token::Name(name) = token { Some(name) } else { None });
    let could_be_a_name = text.chars().all(is_in_names) && !text.starts_with('-');
    if could_be_a_name && !(text.contains(['-', '/']) && names.all(|name| keys.has(name))) {
        return false;
    }
    tokens(text).any(|(token, _)| matches!(token, Token::Symbol(_)))
        && !assigns(text)
        && is_one_expression(text)
}

/// The plain runs of a text and its `{key}`s, as parts of a script. `None` if it has no key.
fn parts_of(text: &str) -> Option<Vec<String>> {
    let (mut parts, mut done) = (Vec::new(), 0);
    let quoted = |run: &str| if run.contains('\'') { format!("\"{run}\"") } else { format!("'{run}'") };
    for (open, _) in text.match_indices('{') {
        let rest = &text[open + 1..];
        let Some(length) = rest.find(['{', '}']).filter(|&length| rest[length..].starts_with('}')) else {
            continue;
        };
        // `${HOME}` is a shell's, and `{{x}}` some template's.
        if is_key_name(rest[..length].trim()) && !text[..open].ends_with(['$', '{']) {
            parts.extend((done < open).then(|| quoted(&text[done..open])));
            parts.push(rest[..length].trim().to_owned());
            done = open + length + 2;
        }
    }
    parts.extend((0 < done && done < text.len()).then(|| quoted(&text[done..])));
    (done > 0).then_some(parts)
}

impl Keys<'_> {
    pub fn braces(&self, node: NodeRef<'_>, findings: &mut Findings<'_>) {
        let document = self.origin.document(node);
        for given in document.attributes(self.origin.item(node)) {
            let (name, text) = (document.text(given.name), document.text(given.value));
            let is_script = node.kind().is_script(name)
                || GUARD_ATTRIBUTES.contains(&name)
                || CHILD_ATTRIBUTES.contains(&name);
            // Format 3 adds braces of its own.
            if !document.written(given.value_at).contains(['{', '}'])
                || (is_editors_attribute(name) && !is_script)
            {
                continue;
            }
            let place = (given.value_at, 0);
            let about = |message: String| document.error(given.value_at, message);
            let inside = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).map(str::trim);
            if let Some(expression) = inside.filter(|inside| is_expression(inside, self)) {
                findings.warn_at(Warning::ExpressionInBraces, node, place, || {
                    let found = about(format!(
                        "{} is not worked out, as braces hold only a key's name",
                        quote(expression)
                    ));
                    match is_script {
                        true => found
                            .with_help("drop the braces")
                            .with_edit(document.replace_value(given, expression)),
                        false => self.work_out_first(found, node, given, expression),
                    }
                });
            } else if is_script || key_reference(name, text).is_some() {
                continue;
            } else if text.strip_prefix('{').xor(text.strip_suffix('}')).is_some_and(is_key_name) {
                findings.warn_at(Warning::MissingBrace, node, place, || document.needs_braces(given));
            } else if let Some(parts) = parts_of(text) {
                findings.warn_at(Warning::KeyInText, node, place, || {
                    let found = about("this is plain text, and the keys in it are not filled in".to_owned());
                    self.work_out_first(found, node, given, &parts.join(" .. "))
                });
            }
        }
    }

    /// Adds the fix that gives an attribute the value of an expression, through a new key.
    fn work_out_first(
        &self,
        message: Diagnostic,
        node: NodeRef<'_>,
        given: &Attribute,
        expression: &str,
    ) -> Diagnostic {
        let (document, item) = (self.origin.document(node), self.origin.item(node));
        let stem = format!("the_{}", document.text(given.name).replace(|c: char| !c.is_alphanumeric(), "_"));
        // No two attributes of a file start in one place.
        let key = if self.has(&stem) { format!("{stem}_{}", given.value_at.start) } else { stem };
        let (code, value) = (format!("{key} := {expression}"), format!("{{{key}}}"));
        let help =
            format!("put a `Script` with {} before the node, and write {} here", quote(&code), quote(&value));
        let edits = || {
            let before = document
                .insert_before(item, format!("<Sequence><Script {}/>", written_attribute("code", &code)))?;
            Some(vec![
                before,
                document.replace_value(given, &value)?,
                document.insert_after(item, "</Sequence>")?,
            ])
        };
        // A parent reads these from its own children only.
        let is_ranked = CHILD_ATTRIBUTES.iter().any(|rank| node.attribute(rank).is_some());
        message.with_help(help).with_edits(edits().filter(|_| !is_ranked && is_one_expression(expression)))
    }
}
