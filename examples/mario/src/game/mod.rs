//! The game: one level being played, a frame at a time. It uses no randomness.

pub(crate) mod body;
mod buttons;
mod contact;
mod guess;
pub(crate) mod mario;
mod observe;
mod score;
#[cfg(test)]
mod secrets;
mod sprite;
mod view;

use std::ops::Range;

pub use body::Body;
pub use buttons::{Buttons, Side, UnknownButton};
pub use mario::Mario;
pub use observe::{Grid, SIGHT, Zoom};
pub use score::{Outcome, Score};
pub use sprite::{Kind, Sprite};
pub(crate) use view::{SeenMario, Sighting, View};

use crate::level::column::{Rows, each_row};
use crate::level::{CELL, Cell, HEIGHT, Level, Mode, Tile};
use body::{Probe, Terrain, cell_of};

/// Frames shown in a second.
pub const FRAMES_PER_SECOND: u32 = 24;
/// Frames after which the clock runs out.
pub const TIME_LIMIT: u32 = 100 * FRAMES_PER_TIME_UNIT;
/// The camera's width in pixels.
pub const SCREEN_WIDTH: f32 = 320.0;
/// The camera's height in pixels.
pub const SCREEN_HEIGHT: f32 = 240.0;
const FRAMES_PER_TIME_UNIT: u32 = 15;
/// How far outside the camera a sprite lives on.
const MARGIN: f32 = 64.0;
const CANNON_PERIOD: i32 = 100;
/// Below this, Mario has fallen to his death.
pub(crate) const BOTTOM: f32 = ((HEIGHT + 1) * CELL) as f32;

/// A level being played.
///
/// ```
/// use mario::game::{Buttons, Game, Outcome};
/// use mario::level::Level;
///
/// let score = Game::new(&Level::new(20)).play(|_| Buttons::RIGHT);
/// assert_eq!(score.outcome, Some(Outcome::Fell));
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    level: Level,
    mario: Mario,
    /// Mario's cell, which agents ask for many times a frame.
    feet: Cell,
    buttons: Buttons,
    /// In the order they move: the newest frame's first.
    sprites: Vec<Sprite>,
    /// Sprites made in this frame, which join the others at its end.
    newborn: Vec<Sprite>,
    last_id: u32,
    carrying: Option<u32>,
    /// For each column, a bit for each row whose enemy is on screen or dead.
    spawned: Vec<u16>,
    /// The columns in which enemies could appear in the last frame.
    awake: Range<i32>,
    /// Frames in which the world moved. Cannons keep time by it.
    world_clock: i32,
    /// Set by a change of mode, until Mario next moves.
    frozen: bool,
    /// Blocks that the current move has hit.
    bumped: Vec<Cell>,
    /// Blocks that the last frame broke or emptied.
    changed_blocks: Vec<Cell>,
    /// Fireballs on screen as the frame began.
    fireballs: u32,
    tally: Score,
}

impl Game {
    /// The level's start: frame 0.
    pub fn new(level: &Level) -> Game {
        let mario = Mario::new(level.mode);
        Game {
            level: level.clone(),
            mario,
            feet: mario.body.cell(),
            buttons: Buttons::NONE,
            sprites: Vec::new(),
            newborn: Vec::new(),
            last_id: 0,
            carrying: None,
            spawned: vec![0; level.width() as usize],
            awake: 0..0,
            world_clock: 0,
            frozen: false,
            bumped: Vec::new(),
            changed_blocks: Vec::new(),
            fireballs: 0,
            tally: Score::default(),
        }
    }

    /// The level as it is now, without the coins taken and the bricks broken.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The player.
    pub fn mario(&self) -> &Mario {
        &self.mario
    }

    /// Everything else that moves, newest first.
    pub fn sprites(&self) -> &[Sprite] {
        &self.sprites
    }

    /// The buttons held in the last frame.
    pub fn buttons(&self) -> Buttons {
        self.buttons
    }

    /// Frames played.
    pub fn frame(&self) -> u32 {
        self.tally.frames
    }

    /// How the level ended, once it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.tally.outcome
    }

    /// The statistics so far.
    pub fn result(&self) -> Score {
        Score {
            x: self.mario.body.x,
            mode: self.mario.mode,
            time_left: (TIME_LIMIT - self.frame()) / FRAMES_PER_TIME_UNIT,
            ..self.tally
        }
    }

    /// The pixel at the camera's left edge.
    pub fn camera_x(&self) -> f32 {
        let furthest = (self.level.width() * CELL) as f32 - SCREEN_WIDTH;
        (self.mario.body.x - SCREEN_WIDTH / 2.0).max(0.0).min(furthest)
    }

    /// Plays to the end, asking `agent` for the buttons of every frame but the first.
    pub fn play(&mut self, mut agent: impl FnMut(&Game) -> Buttons) -> Score {
        while self.outcome().is_none() {
            let buttons = if self.frame() == 0 { Buttons::NONE } else { agent(self) };
            self.step(buttons);
        }
        self.result()
    }

    /// Plays one frame. The first frame ignores the buttons, and a finished game does nothing.
    pub fn step(&mut self, buttons: Buttons) {
        if self.outcome().is_some() {
            return;
        }
        self.buttons = buttons.when(self.frame() > 0);
        self.tally.frames += 1;
        self.changed_blocks.clear();
        let camera = self.camera_x();
        self.fireballs = 0;
        for sprite in &mut self.sprites {
            let across = (-MARGIN..=SCREEN_WIDTH + MARGIN).contains(&(sprite.body.x - camera));
            sprite.gone = !(across && (-MARGIN..=SCREEN_HEIGHT + MARGIN).contains(&sprite.body.y));
            self.fireballs += u32::from(sprite.kind == Kind::Fireball && !sprite.gone);
        }

        if self.frame() == TIME_LIMIT {
            self.time_out();
        } else if self.frozen {
            self.move_mario();
        } else {
            self.world_clock += 1;
            self.wake_columns(camera);
            self.move_sprites();
            self.move_mario();
            if !self.sprites.is_empty() {
                self.resolve_contacts();
            }
        }
        self.renew_sprites();
        self.feet = self.mario.body.cell();
    }

    /// Puts Mario in a cell, about to land on whatever is under it.
    #[cfg(test)]
    pub(crate) fn place_mario(&mut self, cell: Cell) {
        self.mario.body = Body::landing_in(cell);
        self.feet = cell;
    }

    fn end(&mut self, outcome: Outcome) {
        self.tally.outcome = Some(outcome);
        self.frozen = true;
    }

    fn time_out(&mut self) {
        self.end(Outcome::TimedOut);
        let body = &mut self.mario.body;
        body.vy += 2.0;
        body.x += body.vx;
        body.y += body.vy;
    }

    /// Places the enemies of columns that have come into view, and fires the cannons that are due.
    fn wake_columns(&mut self, camera: f32) {
        let awake = cell_of(camera) - 1..cell_of(camera + SCREEN_WIDTH) + 2;
        let before = std::mem::replace(&mut self.awake, awake.clone());
        // Cannons fire on even frames, one column in 50 at a time.
        let due = awake.start + (self.world_clock / 2 - awake.start).rem_euclid(CANNON_PERIOD / 2);
        let fires = self.world_clock % 2 == 0 && due < awake.end && self.level.hazards(due) != 0;
        let is_new = |column| !before.contains(&column);
        if fires {
            awake.for_each(|column| self.wake_column(column, is_new(column), column == due));
        } else if awake != before {
            let (left, right) =
                (awake.start..before.start.min(awake.end), before.end.max(awake.start)..awake.end);
            left.chain(right).for_each(|column| self.wake_column(column, true, false));
        }
    }

    #[inline]
    fn wake_column(&mut self, column: i32, is_new: bool, fires: bool) {
        if self.level.hazards(column) == 0 {
            return;
        }

        let (centre, mario_x) = ((column * CELL + CELL / 2) as f32, self.mario.body.x);
        let distant = centre > mario_x + 16.0 || centre < mario_x - 16.0;
        let facing = if distant { Side::of(mario_x - centre) } else { Side::Right };
        for row in each_row(self.level.hazards(column)) {
            if is_new
                && let Some(spawn) = self.level.spawn(column, row)
                && self.spawned[column as usize] & 1 << row == 0
            {
                self.spawned[column as usize] |= 1 << row;
                self.add(Sprite::spawned(spawn, Cell::new(column, row), facing));
            }
            if fires && distant && self.level.tile(column, row) == Tile::Cannon {
                let (x, y) = (centre + facing.sign() * 8.0, (row * CELL + 15) as f32);
                self.add(Sprite::new(Kind::Bullet, x, y, facing));
            }
        }
    }

    /// A new sprite moves once as it is made.
    fn add(&mut self, mut sprite: Sprite) {
        self.last_id += 1;
        sprite.id = self.last_id;
        sprite.advance(self.mario.body.x, &mut unyielding(&self.level, None));
        self.newborn.push(sprite);
    }

    fn move_sprites(&mut self) {
        for index in 0..self.sprites.len() {
            let sprite = &mut self.sprites[index];
            let bumped = (sprite.kind == Kind::Shell).then_some(&mut self.bumped);
            sprite.advance(self.mario.body.x, &mut unyielding(&self.level, bumped));
            self.bump_blocks(true);
        }
    }

    #[inline]
    fn move_mario(&mut self) {
        let throws = self.mario.may_shoot && self.buttons.holds(Buttons::SPEED);
        self.mario.steer(self.buttons);
        if throws && self.mario.mode == Mode::Fire && self.fireballs < 2 {
            let Mario { body, facing, .. } = self.mario;
            self.add(Sprite::new(Kind::Fireball, body.x + facing.sign() * 6.0, body.y - 20.0, facing));
        }
        self.frozen = !self.level.enemies;
        self.mario.travel(&mut collecting(&mut self.level, &mut self.tally, &mut self.bumped));
        self.bump_blocks(self.mario.is_big());
        self.check_bounds();
        self.carry_shell();
    }

    fn check_bounds(&mut self) {
        let (body, exit, size) = (&mut self.mario.body, self.level.exit, CELL as f32);
        let right_edge = self.level.width() as f32 * size;
        let (column, row) = (body.x / size, body.y / size);
        if body.y > BOTTOM {
            self.end(Outcome::Fell);
        } else if column > (exit.column - 1) as f32
            && column < (exit.column + 2) as f32
            && row < exit.row as f32
        {
            body.x = exit.column as f32 * size;
            self.end(Outcome::Won);
        } else if body.x > right_edge {
            (body.x, body.vx) = (right_edge, 0.0);
        }
    }

    fn renew_sprites(&mut self) {
        while let Some(index) = self.sprites.iter().position(|sprite| sprite.gone) {
            if let Some(home) = self.sprites.remove(index).home {
                self.spawned[home.column as usize] &= !(1 << home.row);
            }
        }
        if !self.newborn.is_empty() {
            self.sprites.splice(0..0, self.newborn.drain(..));
        }
    }
}

/// The terrain as sprites meet it. Blocks that they run into are added to `bumped`, if it is given.
#[inline]
fn unyielding(level: &Level, mut bumped: Option<&mut Vec<Cell>>) -> impl Terrain {
    move |column, rows: Rows, probe: Probe| {
        let hits = rows & probe.blockers(level.nearest_column(column));
        if hits != 0
            && probe == Probe::Side
            && let Some(bumped) = &mut bumped
        {
            note(bumped, column, hits);
        }
        hits
    }
}

/// The terrain as Mario meets it: his probes take coins, and his head bumps blocks.
#[inline]
fn collecting(level: &mut Level, tally: &mut Score, bumped: &mut Vec<Cell>) -> impl Terrain {
    #[inline(always)]
    move |column, rows: Rows, probe: Probe| {
        let masks = level.nearest_column(column);
        let (hits, coins) = (rows & probe.blockers(masks), rows & masks.coins);
        if coins != 0 {
            take_coins(level, tally, column, coins);
        }
        if hits != 0 && probe == Probe::Head {
            note(bumped, column, hits);
        }
        hits
    }
}

#[cold]
fn note(bumped: &mut Vec<Cell>, column: i32, rows: Rows) {
    bumped.extend(each_row(rows).map(|row| Cell::new(column, row)));
}

#[cold]
fn take_coins(level: &mut Level, tally: &mut Score, column: i32, rows: Rows) {
    for row in each_row(rows) {
        tally.coins += 1;
        level.set_tile(column, row, Tile::Empty);
    }
}
