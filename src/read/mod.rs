//! Reading text: from files to outlines, which are trees as they were written.

// A module imports only from those above it.
pub(crate) mod encoding;

pub(crate) mod entities;

pub(crate) mod tokens;

pub(crate) mod markup;

pub(crate) mod outline;

pub(crate) mod xml;

pub(crate) mod syntax;

pub(crate) mod library;

pub(crate) mod convert;
