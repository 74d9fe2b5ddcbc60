//! `mario play`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use mario::agent::{Player, Run};
use mario::draw::{Film, TextFrame};
use mario::generator::{Kind, Recipe};
use mario::level::Level;
use mario::nav::Navigator;
use tickwood::{Library, OutputFile, Profile, display_path};

use crate::live::Screen;

const DEFAULT_TREE: &str = include_str!("../../../trees/careful.xml");

#[derive(clap::Args)]
pub struct Play {
    /// A tree file. [default: a built-in copy of trees/careful.xml]
    tree: Option<PathBuf>,
    /// Plays this level file, rather than a generated level.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "difficulty", "kind", "length"])]
    level: Option<PathBuf>,
    /// The seed of the generated level.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// From 0 to 4.
    #[arg(long, default_value_t = 0)]
    difficulty: u8,
    /// 0 for overground, 1 for underground.
    #[arg(long = "type", value_name = "TYPE", default_value_t = 0, value_parser = clap::value_parser!(u8).range(0..=1))]
    kind: u8,
    /// The level's columns.
    #[arg(long, default_value_t = Recipe::new(0).length)]
    length: i32,
    /// Writes a GIF, rather than playing in the terminal.
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
    /// Draws the navigation graph and the path.
    #[arg(long)]
    graph: bool,
}

impl Play {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let player =
            self.tree.as_deref().map_or_else(|| Player::from_xml(DEFAULT_TREE), crate::load_player)?;
        let mut run = player.start(&self.level()?);
        let mut profile = Profile::new(player.tree());
        if self.graph {
            run.keep_map();
        }
        if let Some(path) = &self.gif {
            self.film(path, &mut run, &mut profile)
                .with_context(|| format!("cannot write {}", display_path(path)))?;
        } else if let Some(mut screen) = Screen::open() {
            while run.step_with(&mut profile) {
                screen.show(&self.text_frame(&run), &profile)?;
            }
        } else {
            while run.step_with(&mut profile) {}
            writeln!(out, "{}", self.text_frame(&run))?;
        }
        let score = run.world().game().result();
        if let Some(outcome) = score.outcome {
            write!(out, "{outcome} after {} frames: ", score.frames)?;
        }
        writeln!(
            out,
            "x {:.1}, {} coins, {} kills, score {:.1}\n",
            score.x,
            score.coins,
            score.kills,
            score.total()
        )?;
        Ok(writeln!(out, "{profile}")?)
    }

    fn level(&self) -> anyhow::Result<Level> {
        if let Some(path) = &self.level {
            return Ok(Level::load(path)?);
        }
        let kind = if self.kind == 0 { Kind::Overground } else { Kind::Underground };
        Ok(Recipe { seed: self.seed, difficulty: self.difficulty, kind, length: self.length }.generate()?)
    }

    fn overlay<'a>(&self, run: &'a Run) -> Option<&'a Navigator> {
        self.graph.then(|| run.world().navigator())
    }

    fn text_frame(&self, run: &Run) -> TextFrame {
        TextFrame::new(run.world().game(), self.overlay(run))
    }

    fn film(&self, path: &Path, run: &mut Run, profile: &mut Profile) -> anyhow::Result<()> {
        let mut trees = Library::new();
        if let Some(tree) = &self.tree {
            trees.load(tree)?;
        }
        let file = OutputFile::new(path).apart_from(trees.files().chain(self.level.as_deref()))?;
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut film = Film::new(Vec::new())?;
        while run.step_with(profile) {
            film.add_frame(run.world().game(), self.overlay(run))?;
        }
        Ok(file.write(film.finish()?)?)
    }
}
