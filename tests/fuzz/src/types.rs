//! The game's own types.

use std::collections::VecDeque;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwood::{Library, Types};

#[derive(Clone, Serialize, Deserialize)]
enum Alert {
    Calm,
    Combat,
}

#[derive(Clone, Serialize, Deserialize)]
struct Vec2 {
    x: f32,
    y: f32,
}

#[derive(Clone, Serialize, Deserialize)]
struct Health(u8);

#[derive(Clone, Serialize, Deserialize)]
enum Order {
    Wait(Duration),
    Go { to: Vec2, via: Vec<(i8, i8)>, word: Option<String> },
}

/// The types that actors, declared keys and the built-in loops store.
pub fn save_types() -> Types {
    let types = Types::new().with::<VecDeque<i32>>("queue").with::<Alert>("Alert").with::<Vec2>("Vec2");
    types.with::<Health>("Health").with::<Order>("Order")
}

/// An empty library that knows the types.
pub fn new_library() -> Library {
    let mut library = Library::new();
    library.add_types(&save_types());
    library
}
