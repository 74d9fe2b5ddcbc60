//! Renaming a tree or a key. The result is compiled first, and refused unless the trees are wired as before.

use std::collections::BTreeMap;
use std::ops::Range;

use gen_lsp_types::WorkspaceEdit;
use tickwood::Library;
use tickwood::editor::{add_unsaved, wiring};

use super::index::{Cursor, FileId, Index};
use super::keys::Key;
use super::mentions::{Mention, Role};
use super::navigation::all_mentions;
use crate::project::Project;

/// For each file, the text that replaces the bytes from each start to each end.
type Edits = BTreeMap<FileId, BTreeMap<(usize, usize), String>>;

/// The bytes that a rename at the cursor replaces, and the name that they stand for.
pub fn target<'a>(cursor: &Cursor<'a>) -> Option<(Range<usize>, &'a str)> {
    let mention = cursor.mention()?;
    let (written, name) =
        (&cursor.file().text()[mention.range.clone()], mention.name.trim_start_matches(['@', '$']));
    Some((mention.range.start + usize::from(written.starts_with(['@', '$']))..mention.range.end, name))
}

/// `library` is empty, and has the editor's unsaved texts. The error is a sentence for the user.
pub fn rename(
    cursor: &Cursor<'_>,
    new: &str,
    project: &Project,
    library: &Library,
) -> Result<WorkspaceEdit, String> {
    let index = &cursor.index;
    let mention = cursor.mention().ok_or("Only a tree or a key can be renamed.")?;
    let edits = match mention.role {
        Role::TreeId { .. } | Role::TreeUse => rename_tree(cursor, mention, new)?,
        _ => rename_key(index, index.keys_named(mention, cursor.file), new.trim_start_matches(['@', '$']))?,
    };
    verify(index, &edits, project, library)?;
    let changes = edits.iter().map(|(&file, edits)| {
        let file = index.file(file);
        (file.uri.clone(), edits.iter().map(|(&(start, end), text)| file.edit(&(start..end), text)).collect())
    });
    Ok(WorkspaceEdit { changes: Some(changes.collect()), ..WorkspaceEdit::default() })
}

fn rename_tree(cursor: &Cursor<'_>, mention: &Mention, new: &str) -> Result<Edits, String> {
    let (index, old) = (&cursor.index, &mention.name);
    let tree =
        index.trees_named(mention, cursor.file).pop_first().ok_or(format!("There is no tree `{old}`."))?;
    if index.links_to(tree).iter().any(|link| link.call.is_choice) {
        return Err(format!(
            "A key chooses `{old}` by its ID, so the values that it is given would have to change too."
        ));
    }
    if new.is_empty()
        || new != new.trim()
        || new.contains(|c: char| c.is_control() || "<>&\"'{};*".contains(c))
    {
        return Err("A tree's ID cannot be empty, or have quotes, braces or any of < > & ; *".to_owned());
    }
    if new != old && !index.with_id(new).is_empty() {
        return Err(format!("There is a tree `{new}` already."));
    }
    let mut edits = Edits::new();
    for (file, Mention { range, .. }) in all_mentions(cursor).unwrap_or_default() {
        edits.entry(file).or_default().insert((range.start, range.end), new.to_owned());
    }
    Ok(edits)
}

fn rename_key(index: &Index<'_>, named: Vec<Key>, new: &str) -> Result<Edits, String> {
    let is_letter = |character: char| character.is_alphabetic() || character == '_';
    if !new.starts_with(is_letter)
        || !new.chars().all(|character| is_letter(character) || character.is_numeric())
    {
        return Err("A key's name has letters, digits and `_`, and does not start with a digit.".to_owned());
    }
    if new.to_lowercase().parse::<bool>().is_ok() {
        return Err(format!("In an expression, `{new}` is a value."));
    }
    let keys = index.bound_by_name(named);
    if keys.is_empty() {
        return Err("The tree that has this key is not loaded.".to_owned());
    }
    keys.iter().try_for_each(|key| refuse_clash(index, key, new))?;
    let (mentions, mut edits) = (index.mentions_of(&keys), Edits::new());
    for &(file, Mention { name, range, .. }) in &mentions {
        let sign = &name[..name.len() - name.trim_start_matches(['@', '$']).len()];
        let start = range.start + sign.len();
        edits.entry(file).or_default().insert((start, range.end), new.to_owned());
    }
    for (file, mention) in mentions {
        // `goal="{=}"` stays if both keys are renamed. If only the port is, it must spell out the other.
        if let Role::Port { namesake: Some(sign), .. } = &mention.role {
            let edits = edits.entry(file).or_default();
            if edits.remove(&(sign.start, sign.end)).is_none() {
                edits.insert((sign.start, sign.end), mention.name.clone());
            }
        }
    }
    Ok(edits)
}

fn refuse_clash(index: &Index<'_>, key: &Key, new: &str) -> Result<(), String> {
    let (vocabulary, old) = (index.vocabulary, key.name.trim_start_matches(['@', '$']));
    let is_seen_by_game = key.tree.is_none_or(|tree| index.is_outermost(tree));
    let renamed = Key { name: key.name.replace(old, new), ..key.clone() };
    for name in [&key.name, &renamed.name] {
        if vocabulary.constants.contains_key(name) || (is_seen_by_game && vocabulary.keys.contains(name)) {
            return Err(format!("`{name}` is the game's name, which only a programmer can change."));
        }
    }
    match index.own_mentions(&renamed).first() {
        Some((file, other)) if new != old => {
            Err(format!("There is a key `{new}` already, at {}.", index.file(*file).cite(other.range.start)))
        }
        _ => Ok(()),
    }
}

fn verify(index: &Index<'_>, edits: &Edits, project: &Project, library: &Library) -> Result<(), String> {
    let before = project.load(library.clone());
    if let Some(error) = before.errors.iter().flat_map(|error| error.diagnostics()).next() {
        return Err(format!("Mend {} first: {}.", error.file(), error.message()));
    }
    let mut renamed = library.clone();
    for (&file, edits) in edits {
        let mut text = index.file(file).text().to_owned();
        edits.iter().rev().for_each(|(&(start, end), new)| text.replace_range(start..end, new));
        add_unsaved(&mut renamed, &index.file(file).path, text.into());
    }
    let after = project.load(renamed);
    if after.errors.is_empty() && wiring(&after.library) == wiring(&before.library) {
        return Ok(());
    }
    Err("That would change what a tree does: the new name has a meaning already, or the old one also stands \
         where it cannot be renamed, such as in a palette or in a script that is passed as text."
        .to_owned())
}
