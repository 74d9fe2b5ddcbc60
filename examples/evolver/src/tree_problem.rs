//! The shortest way from a game to a [`Problem`].

use std::marker::PhantomData;
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use tickwood::{Library, Tree};

use crate::search::{LoadFault, Problem};

/// A game that is one function: it plays a tree with a seed, and gives a score. More is better.
///
/// It plays a file's main tree. A game that needs more, such as types, constants or levels that are
/// costly to make, implements [`Problem`] itself.
pub struct TreeProblem<L, F> {
    play: F,
    path: Option<PathBuf>,
    leaves: PhantomData<fn() -> L>,
}

impl<L, F: Fn(&Tree<L>, u64) -> f64> TreeProblem<L, F> {
    /// `play` must give the same score each time for the same tree and seed.
    pub fn new(play: F) -> Self {
        TreeProblem { play, path: None, leaves: PhantomData }
    }

    /// Reads each candidate as if it were the file at `path`, so that its `<include>`s are found.
    #[must_use]
    pub fn in_place_of(self, path: impl Into<PathBuf>) -> Self {
        TreeProblem { path: Some(path.into()), ..self }
    }
}

impl<L, F> Problem for TreeProblem<L, F>
where
    L: DeserializeOwned + Send + Sync,
    F: Fn(&Tree<L>, u64) -> f64 + Sync,
{
    type Program = Tree<L>;
    type Case = u64;

    fn load(&self, text: &str) -> Result<Tree<L>, LoadFault> {
        let Some(path) = &self.path else { return Ok(Tree::from_xml(text)?) };
        // The file itself is asked for first, and then what it includes.
        let mut candidate = Some(text.as_bytes().to_vec());
        let mut library = Library::new();
        library.load_with(path, |wanted| candidate.take().map_or_else(|| std::fs::read(wanted), Ok))?;
        Ok(library.main_tree()?)
    }

    fn case(&self, seed: u64) -> u64 {
        seed
    }

    fn score(&self, tree: &Tree<L>, seed: &u64) -> f64 {
        (self.play)(tree, *seed)
    }
}
