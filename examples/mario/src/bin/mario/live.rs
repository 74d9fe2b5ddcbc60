//! The game beside its tree, redrawn in place.
//!
//! It leaves the terminal's modes alone, so Ctrl-C needs no cleaning up.

use std::io;
use std::time::{Duration, Instant};

use console::{Alignment, Term, pad_str, style, truncate_str};
use mario::draw::TextFrame;
use mario::game::FRAMES_PER_SECOND;
use tickwood::{NodeUsage, Profile};

/// The columns that the game takes, with a margin.
const GAME_WIDTH: usize = 44;

pub struct Screen {
    term: Term,
    lines_drawn: usize,
    /// Each node's visits up to the last frame.
    visits: Vec<u64>,
    /// The first node shown, when the tree is taller than the terminal.
    scroll: usize,
    last_shown: Instant,
}

impl Screen {
    /// None if standard output is not a terminal.
    pub fn open() -> Option<Screen> {
        let term = Term::buffered_stdout();
        term.is_term().then(|| Screen {
            term,
            lines_drawn: 0,
            visits: Vec::new(),
            scroll: 0,
            last_shown: Instant::now(),
        })
    }

    /// Draws a frame when it is due.
    pub fn show(&mut self, frame: &TextFrame, profile: &Profile) -> io::Result<()> {
        let (height, width) = self.term.size();
        let (height, width) = (usize::from(height).saturating_sub(1), usize::from(width).saturating_sub(1));
        let (game, tree) = (game_lines(frame), self.tree_lines(profile, height));

        self.term.move_cursor_up(self.lines_drawn)?;
        self.lines_drawn = game.len().max(tree.len()).min(height);
        for row in 0..self.lines_drawn {
            let [left, right] = [&game, &tree].map(|lines| lines.get(row).map_or("", String::as_str));
            let line = format!("{}{right}", pad_str(left, GAME_WIDTH, Alignment::Left, None));
            self.term.write_line(&pad_str(&truncate_str(&line, width, "…"), width, Alignment::Left, None))?;
        }
        std::thread::sleep(
            (Duration::from_secs(1) / FRAMES_PER_SECOND).saturating_sub(self.last_shown.elapsed()),
        );
        self.last_shown = Instant::now();
        self.term.flush()
    }

    /// The part of the tree that fits, scrolled to the last node ticked in this frame.
    fn tree_lines(&mut self, profile: &Profile, height: usize) -> Vec<String> {
        let nodes = profile.nodes();
        self.visits.resize(nodes.len(), 0);
        let before = std::mem::replace(&mut self.visits, nodes.iter().map(|node| node.visits).collect());
        let was_ticked = |index: usize| nodes[index].visits > before[index];
        if let Some(last) = (0..nodes.len()).rfind(|&index| was_ticked(index)) {
            self.scroll = self.scroll.max((last + 1).saturating_sub(height)).min(last);
        }
        (self.scroll..nodes.len())
            .take(height)
            .map(|index| node_line(&nodes[index], was_ticked(index)))
            .collect()
    }
}

fn node_line(usage: &NodeUsage, was_ticked: bool) -> String {
    let indent = usage.node.ancestors().count();
    let text = format!("{:>3.0}%{:indent$}{}", usage.usage(), "", usage.node.label().escape_debug());
    if was_ticked { format!(">{}", style(text).green().bold()) } else { format!(" {}", style(text).dim()) }
}

fn game_lines(frame: &TextFrame) -> Vec<String> {
    let rows = frame.rows.iter().map(|row| {
        let glyphs = row.iter().map(|glyph| {
            let [red, green, blue] = glyph.colour;
            style(glyph.text).true_color(red, green, blue).to_string()
        });
        glyphs.collect()
    });
    std::iter::once(frame.status.clone()).chain(rows).collect()
}
