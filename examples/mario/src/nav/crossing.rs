//! Finding the buttons for a link that is not a walk, by rehearsal.

use super::graph::LinkKind;
use super::rehearsal::{FULL_JUMP, Flight, Rehearsal, centre};
use crate::game::{Buttons, Side};
use crate::level::column::rows;
use crate::level::{Cell, HEIGHT};

/// The fewest frames of Jump that climb 0 to 4 rows.
const HOLD_FOR_RISE: [u8; 5] = [1, 1, 2, 4, FULL_JUMP];
/// No link is tried from further away than this many pixels.
pub(super) const RANGE: f32 = 40.0;
/// Where run-ups start, in pixels behind the middle of the link's first node.
const RUN_UPS: [f32; 9] = [0.0, 10.0, 26.0, 42.0, 74.0, 58.0, 50.0, 34.0, 20.0];

/// The start of `path`, for as long as it stays on one floor.
pub(super) fn stretch(path: &[Cell]) -> &[Cell] {
    let walks = path
        .windows(2)
        .take_while(|pair| pair[0].row == pair[1].row && pair[0].column.abs_diff(pair[1].column) == 1);
    &path[..path.len().min(walks.count() + 1)]
}

/// Whether `node` is on `path`, no further along than one jump could go.
pub(super) fn is_soon_on(path: &[Cell], node: Cell) -> bool {
    path[..path.len().min(12)].contains(&node)
}

/// A link that is not a walk, with the rest of the path from its end.
pub(super) struct Crossing<'a> {
    pub kind: LinkKind,
    pub from: Cell,
    pub onward: &'a [Cell],
}

impl Crossing<'_> {
    fn to(&self) -> Cell {
        self.onward[0]
    }

    fn side(&self) -> Side {
        Side::of((self.to().column - self.from.column) as f32)
    }

    /// How near its start, in pixels, the link is worth trying without stopping.
    fn range(&self) -> f32 {
        match self.kind {
            LinkKind::Jump => RANGE,
            LinkKind::BreakJump => 0.0,
            _ => 28.0,
        }
    }

    fn is_in_range(&self, rehearsal: &Rehearsal) -> bool {
        (rehearsal.mario.body.x - centre(self.from.column)).abs() <= self.range()
    }

    fn least_hold(&self) -> u8 {
        match self.kind {
            LinkKind::Fall => 0,
            _ => HOLD_FOR_RISE[(self.from.row - self.to().row).max(0) as usize],
        }
    }

    /// The far end of the landing stretch if it lies onward, so as to keep speed; then its start;
    /// then, for a long jump, a point past it, which needs less braking.
    fn aims(&self) -> impl Iterator<Item = f32> + use<> {
        let landing = stretch(self.onward);
        let (near, far) = (self.to().column, landing[landing.len() - 1].column);
        let is_onward = (far - near) * self.side().step() > 0;
        is_onward.then_some(far).into_iter().chain([near]).map(centre)
    }

    fn ends_at(&self, node: Option<Cell>) -> bool {
        node.is_some_and(|node| is_soon_on(self.onward, node))
    }

    fn slide(&self, rehearsal: &mut Rehearsal) -> bool {
        while rehearsal.mario.body.vx != 0.0 && rehearsal.mario.body.on_ground {
            if rehearsal.mario.ducking && self.ends_at(rehearsal.foothold()) {
                return true;
            }
            rehearsal.step(Buttons::DOWN | Buttons::SPEED);
        }
        let flight = Flight { hold: 0, wait: 0, aim: centre(self.to().column) };
        !rehearsal.mario.body.on_ground && self.ends_at(rehearsal.fly(flight, self.to().row))
    }

    fn try_flights(&self, rehearsal: &mut Rehearsal, holds: &[u8], waits: &[u8]) -> bool {
        if self.kind == LinkKind::Slide {
            return rehearsal.attempt(|rehearsal| self.slide(rehearsal));
        }
        let lands =
            |rehearsal: &mut Rehearsal, flight| self.ends_at(rehearsal.fly(flight, self.to().row + 1));
        holds.iter().any(|&hold| {
            let possible = hold == 0 || rehearsal.mario.may_jump || !rehearsal.mario.body.on_ground;
            possible
                && waits.iter().any(|&wait| {
                    self.aims().any(|aim| rehearsal.attempt(|r| lands(r, Flight { hold, wait, aim })))
                })
        })
    }

    /// Looks for a way across that starts in this very frame.
    pub fn try_now(&self, rehearsal: &mut Rehearsal) -> bool {
        let least = self.least_hold();
        let length = self.from.column.abs_diff(self.to().column);
        let holds: &[u8] = match self.kind {
            _ if least == 0 || least == FULL_JUMP => &[least],
            LinkKind::FaithJump if length > 5 && self.to().row <= self.from.row => &[FULL_JUMP],
            _ => &[least, FULL_JUMP],
        };
        self.is_in_range(rehearsal) && self.try_flights(rehearsal, holds, &[0])
    }

    /// Looks for a way across from a standstill at the link's start, with every run-up and jump.
    pub fn try_everything(&self, rehearsal: &mut Rehearsal) -> bool {
        if self.kind == LinkKind::BreakJump {
            let flight = Flight { hold: FULL_JUMP, wait: 0, aim: centre(self.from.column) };
            return rehearsal.attempt(|rehearsal| rehearsal.fly(flight, self.from.row).is_some());
        }
        let holds = [0, 1, 2, 4, FULL_JUMP];
        let least = if self.to().row > self.from.row { 0 } else { self.least_hold() };
        let holds = &holds[holds.partition_point(|&hold| hold < least)..];
        if self.try_flights(rehearsal, holds, &[0, 2, 4]) {
            return true;
        }
        let spot = |behind| centre(self.from.column) - self.side().sign() * behind;
        RUN_UPS.into_iter().any(|behind| {
            rehearsal.attempt(|rehearsal| rehearsal.walk_to(spot(behind)) && self.run_up(rehearsal, holds))
        })
    }

    fn run_up(&self, rehearsal: &mut Rehearsal, holds: &[u8]) -> bool {
        loop {
            if self.is_in_range(rehearsal) && self.try_flights(rehearsal, holds, &[0]) {
                return true;
            }
            rehearsal.step(self.side().button() | Buttons::SPEED);
            let body = &rehearsal.mario.body;
            let beyond = (body.x - centre(self.from.column)) * self.side().sign();
            if !body.on_ground || body.vx == 0.0 || beyond > self.range() {
                return false;
            }
        }
    }
}

/// For Mario in the air with no plan: looks for a way down on to `path`, or else on to any floor.
pub(super) fn recover(rehearsal: &mut Rehearsal, path: &[Cell]) -> bool {
    let holds: &[u8] = if rehearsal.mario.body.vy < 0.0 { &[0, FULL_JUMP] } else { &[0] };
    let here = stretch(path);
    if let Some(&from) = here.last() {
        let onward = &path[here.len()..];
        let is_near = |to: &Cell| (centre(to.column) - rehearsal.mario.body.x).abs() < 128.0;
        if onward.first().is_some_and(is_near)
            && (Crossing { kind: LinkKind::Jump, from, onward }).try_flights(rehearsal, holds, &[0])
        {
            return true;
        }
        let flight = Flight { hold: 0, wait: 0, aim: centre(from.column) };
        if rehearsal.attempt(|rehearsal| rehearsal.fly(flight, HEIGHT).is_some()) {
            return true;
        }
    }
    let feet = rehearsal.mario.body.cell();
    let side = Side::of(rehearsal.mario.body.vx).step();
    [0, 1, -1, 2, -2, 3, -3, 4, 5, 6, 7].into_iter().any(|offset| {
        let column = feet.column + offset * side;
        let has_floor = rehearsal.map.column(column).nodes & rows(feet.row - 3, HEIGHT) != 0;
        has_floor
            && holds.iter().any(|&hold| {
                let flight = Flight { hold, wait: 0, aim: centre(column) };
                rehearsal.attempt(|rehearsal| rehearsal.fly(flight, HEIGHT).is_some())
            })
    })
}
