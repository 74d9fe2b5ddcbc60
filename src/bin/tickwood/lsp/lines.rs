//! Between offsets in bytes and the protocol's positions, which count lines and UTF-16 units.

use gen_lsp_types::Position;

pub struct Lines {
    /// The offset at which each line starts.
    starts: Vec<usize>,
    /// For each character outside ASCII: where it ends, and by how much bytes outnumber units up to there.
    surpluses: Vec<(usize, usize)>,
}

impl Lines {
    pub fn new(text: &str) -> Lines {
        let (mut starts, mut surpluses, mut surplus) = (vec![0], Vec::new(), 0);
        for (offset, character) in text.char_indices() {
            let end = offset + character.len_utf8();
            if !character.is_ascii() {
                surplus += character.len_utf8() - character.len_utf16();
                surpluses.push((end, surplus));
            } else if character == '\n' || (character == '\r' && !text[end..].starts_with('\n')) {
                starts.push(end);
            }
        }
        Lines { starts, surpluses }
    }

    fn units_before(&self, offset: usize) -> usize {
        let passed = self.surpluses.partition_point(|&(end, _)| end <= offset);
        offset - self.surpluses[..passed].last().map_or(0, |&(_, surplus)| surplus)
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let character = self.units_before(offset) - self.units_before(self.starts[line]);
        Position { line: line as u32, character: character as u32 }
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, text: &str, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return text.len() };
        let mut units = 0;
        let is_there = |character: char| {
            units += character.len_utf16();
            units > position.character as usize || matches!(character, '\r' | '\n')
        };
        text[start..].find(is_there).map_or(text.len(), |length| start + length)
    }
}
