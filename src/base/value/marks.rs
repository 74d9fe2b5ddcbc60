//! Field lists by which a deserializer recognises the ports and `Children` among a leaf's fields.

use super::Access;

pub(crate) const IN_MARK: &[&str] = &["$in"];
pub(crate) const IN_KEY_MARK: &[&str] = &["$inkey"];
pub(crate) const OUT_MARK: &[&str] = &["$out"];
pub(crate) const IN_OUT_MARK: &[&str] = &["$inout"];
pub(crate) const CHILDREN_MARK: &[&str] = &["$children"];

/// Recognises a port by the fields that it asks for.
#[inline]
pub(crate) fn port_access(fields: &[&str]) -> Option<Access> {
    match fields {
        _ if fields == IN_MARK || fields == IN_KEY_MARK => Some(Access::Read),
        _ if fields == OUT_MARK => Some(Access::Write),
        _ if fields == IN_OUT_MARK => Some(Access::ReadWrite),
        _ => None,
    }
}

/// Whether these are the fields of a port or of `Children`.
pub(crate) fn is_mark(fields: &[&str]) -> bool {
    fields.first().is_some_and(|field| field.starts_with('$'))
}
