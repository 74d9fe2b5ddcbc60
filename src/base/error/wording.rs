//! Pieces that messages are made of. Users' text is clipped, so a message stays short.

const QUOTED_CHARACTERS: usize = 80;
const LISTED_ITEMS: usize = 12;

/// At most so many characters, the last of them `…` if any are left out.
pub(crate) fn clip(text: &str, characters: usize) -> String {
    match text.chars().nth(characters) {
        Some(_) => text.chars().take(characters - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

/// Without line breaks, or codes that a terminal would obey.
pub(crate) fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// A file's name, with escapes such as `\n` for the codes that a terminal would obey.
pub(crate) fn printable(name: String) -> String {
    if !name.contains(char::is_control) {
        return name;
    }
    let spell = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    name.chars().map(spell).collect()
}

/// A path as messages show it: with escapes for the codes that a terminal would obey.
///
/// ```
/// assert_eq!(tickwood::display_path("mods/a\nb.xml"), r"mods/a\nb.xml");
/// ```
pub fn display_path(path: impl AsRef<std::path::Path>) -> String {
    printable(path.as_ref().display().to_string())
}

pub(crate) fn quote(text: &str) -> String {
    format!("`{}`", one_line(&clip(text, QUOTED_CHARACTERS)))
}

/// "`a`, `b`, `c`", cut off after a dozen.
pub(crate) fn list<'a>(items: impl IntoIterator<Item = &'a str>) -> String {
    list_of(&mut items.into_iter())
}

/// Compiled once, whatever its callers' iterators are.
fn list_of(items: &mut dyn Iterator<Item = &str>) -> String {
    let shown: Vec<String> = items.take(LISTED_ITEMS).map(quote).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// The candidate that `typed` is most likely a slip for.
pub(crate) fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    closest_of(typed, &mut candidates.into_iter())
}

/// Compiled once, whatever its callers' iterators are.
fn closest_of<'a>(typed: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    if typed.len() > QUOTED_CHARACTERS {
        return None;
    }
    let typed = typed.to_lowercase();
    let tolerated = typed.len().div_ceil(4);
    candidates
        .filter(|candidate| candidate.len().abs_diff(typed.len()) <= tolerated)
        .map(|candidate| (strsim::osa_distance(&typed, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= tolerated && distance < typed.len())
        .min()
        .map(|(_, candidate)| candidate)
}

pub(crate) fn did_you_mean<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    closest(typed, candidates).map(|candidate| format!("did you mean {}?", quote(candidate)))
}

/// `alloc::vec::Vec<game::Cell>` as `Vec<Cell>`.
pub(crate) fn short_type_name(full: &str) -> String {
    let in_path = |c: char| c.is_alphanumeric() || c == '_' || c == ':';
    full.split_inclusive(|c| !in_path(c)).map(|path| path.rsplit("::").next().unwrap_or(path)).collect()
}

/// "takes 1 child, but has 2", if the count is out of bounds.
pub(crate) fn wrong_arity(count: usize, fewest: usize, most: usize) -> Option<String> {
    if (fewest..=most).contains(&count) {
        return None;
    }
    let children = |count| format!("{count} {}", if count == 1 { "child" } else { "children" });
    let wanted = match most {
        0 => "no children".to_owned(),
        _ if most == fewest => children(most),
        _ if most >= u32::MAX as usize => format!("at least {}", children(fewest)),
        _ => format!("{fewest} to {}", children(most)),
    };
    Some(format!("takes {wanted}, but has {count}"))
}
