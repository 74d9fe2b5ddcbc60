//! The game of Jonathan Tremblay's "Understanding and Evaluating Behaviour Trees": a hero crosses
//! an open field to an item, through or around sixteen enemies.
//!
//! ```
//! let dodger = tickwood::Tree::from_xml(arena::DODGER)?;
//! let study = arena::Study::run(&dodger, 1, 5);
//! assert_eq!(study.means.bullets, 0.0);
//! study.profile.assert_all_used_except(["cornered"]);
//! # Ok::<(), tickwood::Error>(())
//! ```
#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod world;

mod enemy;
mod hero;

mod game;

mod film;
mod study;

pub use film::Film;
pub use game::{Game, Metrics, Outcome};
pub use hero::HeroLeaf;
pub use study::Study;

/// The tree of the hero who shoots her way through.
pub const KILLER: &str = include_str!("../trees/killer.xml");
/// The tree of the hero who walks around.
pub const DODGER: &str = include_str!("../trees/dodger.xml");
