//! Every limit on input and on the work of a tick. `docs/xml.md` lists them for users.

pub(crate) const FILE_BYTES: usize = 16 << 20;
pub(crate) const DEPTH: usize = 128;
pub(crate) const NODES: u64 = 1_000_000;
pub(crate) const EXPANDED_BYTES: u64 = 256 << 20;
/// All the trees that one `check` expands, together.
pub(crate) const CHECKED_BYTES: u64 = 512 << 20;
/// All the files that are converted to one, together.
pub(crate) const CONVERTED_TAGS: usize = 2_500_000;
pub(crate) const ATTRIBUTES: usize = 256;
/// A library's patterns in `among`, times the bytes of its trees' IDs.
pub(crate) const PATTERN_WORK: usize = 100_000_000;
pub(crate) const INCLUDE_DEPTH: usize = 64;
pub(crate) const EXPRESSION_HEIGHT: usize = 128;
/// The scripts that the `SubTree`s of one tree pass in as text, counted for each node that runs one.
pub(crate) const PASSED_SCRIPT_BYTES: usize = 4 << 20;
pub(crate) const SCRIPT_TEXT_BYTES: usize = 1 << 20;
/// Each of an agent's keys has an equal share of this, so that a few lines cannot fill gigabytes.
pub(crate) const AGENT_TEXT_BYTES: usize = 64 << 20;
/// How deeply a value of the game's may nest, so that a damaged one cannot exhaust the stack.
pub(crate) const VALUE_DEPTH: usize = 128;
/// Past these, the parts of one of the game's types go undescribed. The palette's JSON nests four times as deep.
pub(crate) const SCHEMA_DEPTH: usize = 24;
pub(crate) const SCHEMA_PARTS: usize = 100_000;

/// Node visits that the repeats of one tick may spend between them.
pub(crate) const VISITS_PER_TICK: u32 = 100_000;

/// Of a heat map or an HTML report.
pub(crate) const DRAWN_NODES: usize = 250_000;
/// The files that a page shows as they were written, together. It writes the nodes of any others anew.
pub(crate) const PAGE_XML_BYTES: usize = 1 << 20;

/// A load stops looking after this many errors.
pub(crate) const ERRORS: usize = 50;
pub(crate) const WARNINGS: usize = 500;
/// Keys that are searched for a likely misspelling.
pub(crate) const SUGGESTED_FROM: usize = 1000;
