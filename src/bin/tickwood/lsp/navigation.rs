//! Where a tree or a key is defined, and where it is used.

use gen_lsp_types::{Location, Range};
use tickwood::SyntaxKind;

use super::index::{Cursor, FileId, Index};
use super::mentions::{Mention, Role, value_of};
use super::paths::{canonical, uri_of};

fn locations<'a>(
    index: &Index<'_>,
    mentions: impl IntoIterator<Item = (FileId, &'a Mention)>,
) -> Vec<Location> {
    mentions.into_iter().map(|(file, mention)| index.file(file).location(&mention.range)).collect()
}

fn is_declaration(mention: &Mention) -> bool {
    matches!(mention.role, Role::TreeId { .. } | Role::Declaration { .. })
}

/// A key's is its nearest `<Key>`, or else the nodes that write it, or else its first use.
pub fn definition(cursor: &Cursor<'_>) -> Option<Vec<Location>> {
    let (index, Some(mention)) = (&cursor.index, cursor.mention()) else { return included_file(cursor) };
    let Some(key) = index.keys_named(mention, cursor.file).pop() else {
        let mentions = all_mentions(cursor)?.into_iter();
        return Some(locations(index, mentions.filter(|(_, mention)| is_declaration(mention))));
    };
    let mut mentions = index.nearest_mentions(&key);
    // From a `<Key>`, it leads on to the one that this overrides.
    mentions.sort_by_key(|(_, other)| is_declaration(mention) && std::ptr::eq(*other, mention));
    if let Some(&declared) = mentions.iter().find(|(_, mention)| is_declaration(mention)) {
        return Some(locations(index, [declared]));
    }
    let writers = locations(index, mentions.iter().copied().filter(|(_, mention)| index.writes(mention)));
    Some(if writers.is_empty() { locations(index, mentions.first().copied()) } else { writers })
}

fn included_file(cursor: &Cursor<'_>) -> Option<Vec<Location>> {
    let element = cursor.file().node_at(cursor.offset, SyntaxKind::Element)?;
    let written = value_of(element, "path").filter(|_| element.name() == Some("include"))?;
    let path = canonical(&cursor.file().path.with_file_name("").join(written.replace('\\', "/")));
    path.is_file().then(|| vec![Location { uri: uri_of(&path), range: Range::default() }])
}

/// Those of the tree under the cursor, or of the key under all the names by which it is passed on.
pub fn all_mentions<'a>(cursor: &Cursor<'a>) -> Option<Vec<(FileId, &'a Mention)>> {
    let (index, mention) = (&cursor.index, cursor.mention()?);
    let trees = index.trees_named(mention, cursor.file);
    Some(match trees.is_empty() {
        true => index.mentions_of(&index.aliases(index.keys_named(mention, cursor.file))),
        false => index.mentions(|other, file| !index.trees_named(other, file).is_disjoint(&trees)),
    })
}

pub fn references(cursor: &Cursor<'_>, with_declarations: bool) -> Option<Vec<Location>> {
    let mentions = all_mentions(cursor)?.into_iter();
    Some(locations(
        &cursor.index,
        mentions.filter(|(_, mention)| with_declarations || !is_declaration(mention)),
    ))
}
