//! The tree that a run starts from, and the play-off that picks the tree that it ends with.

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, anyhow};
use tickwood::display_path;

use crate::files;
use crate::grammar::Grammar;
use crate::search::{Individual, LoadFault, Problem};

/// The last generation's leaders who enter the play-off.
pub const FINALISTS: usize = 10;
/// Far beyond any seed that a search trains on.
const FIRST_PLAYOFF_SEED: u64 = 1_000_000_000_000;

pub fn playoff_seeds(count: u32) -> Range<u64> {
    FIRST_PLAYOFF_SEED..FIRST_PLAYOFF_SEED + u64::from(count)
}

/// A designer's tree, as a genome of a grammar.
pub struct StartingTree {
    pub individual: Individual,
}

impl StartingTree {
    pub fn load(path: &Path, problem: &impl Problem, grammar: &Grammar) -> Result<StartingTree> {
        let file = files::read_tree(path)?;
        let explain = |fault: LoadFault| anyhow!("{}:{}: {}", display_path(path), fault.line, fault.cause);
        problem.load(file.text()).map_err(explain)?;
        Ok(StartingTree { individual: Individual::from_text(grammar, file.text()).map_err(explain)? })
    }

    /// Tells trees apart. Comments and layout do not count.
    pub fn checksum(&self) -> u32 {
        let bytes: Vec<u8> = self.individual.codons().iter().flat_map(|codon| codon.to_le_bytes()).collect();
        crc32fast::hash(&bytes)
    }
}

/// Lays XML out by its nesting, which a grammar cannot do. What only the lenient tree loader
/// can read is left as it is.
pub fn indent(xml: String) -> String {
    let mut reader = quick_xml::Reader::from_str(&xml);
    reader.config_mut().trim_text(true);
    let mut writer = quick_xml::Writer::new_with_indent(Vec::new(), ' ', 2);
    loop {
        match reader.read_event() {
            Ok(quick_xml::events::Event::Eof) => break,
            Ok(event) => writer.write_event(event).expect("writing to memory cannot fail"),
            Err(_) => return xml,
        }
    }
    String::from_utf8_lossy(&writer.into_inner()).into_owned() + "\n"
}
