//! The package's tests, in one program so that they link once.

mod by_hand;
mod commands;
mod files;
mod learning;
mod real_walks;

use std::{path::PathBuf, sync::Arc};

use waypoints::data::{Cell, Direction, Map, Row, Trace};

fn sample(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "data", name].iter().collect()
}

fn field(width: usize, height: usize) -> Arc<Map> {
    Map::from_fn(width, height, |_| true)
}

/// A trace whose legs are each a goal and steps written with `NESW`, or `.` for a pause.
fn trace(map: &Arc<Map>, start: (i32, i32), legs: &[((i32, i32), &str)]) -> Trace {
    let mut cell = Cell::new(start.0, start.1);
    let mut rows = vec![Row { cell, goal: cell }];
    for &((x, y), steps) in legs {
        for step in steps.chars() {
            cell = "NESW".find(step).map_or(cell, |way| cell.step(Direction::ALL[way]));
            rows.push(Row { cell, goal: Cell::new(x, y) });
        }
    }
    Trace::new(map, rows).unwrap()
}

#[track_caller]
fn assert_near(actual: &[f64], expected: &[f64], tolerance: f64) {
    let near = actual.len() == expected.len()
        && actual.iter().zip(expected).all(|(a, e)| (a - e).abs() <= tolerance);
    assert!(near, "{actual:?} is not within {tolerance} of {expected:?}");
}
