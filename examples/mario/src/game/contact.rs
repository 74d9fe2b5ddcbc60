//! What happens when things meet: stomps, hurts, items, shells, fireballs and bumped blocks.

use super::{Buttons, Game, Kind, Outcome, Side, Sprite, collecting, take_coins};
use crate::level::column::only;
use crate::level::{CELL, Cell, Mode, Tile};

impl Game {
    pub(super) fn resolve_contacts(&mut self) {
        let all = 0..self.sprites.len();

        for index in all.clone() {
            let sprite = &self.sprites[index];
            if sprite.touches(&self.mario) && !sprite.is_dead() && !sprite.carried {
                self.touch(index);
            }
        }
        for index in all.clone() {
            if self.sprites[index].strikes {
                self.strike_with_shell(index);
            }
        }
        for index in all {
            if self.sprites[index].kind == Kind::Fireball {
                self.sprites[index] = self.strike_with_fireball(self.sprites[index]);
            }
        }
        for index in 0..self.newborn.len() {
            if self.newborn[index].kind == Kind::Fireball {
                self.newborn[index] = self.strike_with_fireball(self.newborn[index]);
            }
        }
    }

    fn touch(&mut self, index: usize) {
        let sprite = self.sprites[index];
        let stomped = sprite.kind.is_stompable() && self.mario.comes_down_on(sprite.body.y);
        match sprite.kind {
            Kind::Fireball => {}
            Kind::Mushroom | Kind::FireFlower => {
                self.sprites[index].gone = true;
                self.take_item(sprite.kind);
            }
            Kind::Shell if sprite.still => self.kick(index, stomped),
            _ if stomped => self.stomp(index),
            _ => self.hurt(),
        }
    }

    fn take_item(&mut self, kind: Kind) {
        if self.frozen {
            return;
        }
        let (mode, count) = match kind {
            Kind::Mushroom => (Mode::Big, &mut self.tally.mushrooms),
            _ => (Mode::Fire, &mut self.tally.flowers),
        };
        *count += 1;
        if self.mario.mode < mode {
            self.change_mode(mode);
        } else {
            self.tally.coins += 1;
        }
    }

    fn change_mode(&mut self, mode: Mode) {
        self.mario.mode = mode;
        self.frozen = true;
    }

    fn hurt(&mut self) {
        if self.frozen || self.mario.invulnerable > 0 {
            return;
        }
        match self.mario.mode {
            Mode::Fire => self.change_mode(Mode::Big),
            Mode::Big => self.change_mode(Mode::Small),
            Mode::Small => return self.end(Outcome::Killed),
        }
        self.mario.flinch();
    }

    fn bounce_off(&mut self, index: usize) {
        if self.frozen {
            return;
        }
        let middle = self.sprites[index].body.y - self.sprites[index].kind.height() / 2.0;
        self.mario.bounce(middle, &mut collecting(&mut self.level, &mut self.tally, &mut self.bumped));
        self.bump_blocks(self.mario.is_big());
    }

    fn stomp(&mut self, index: usize) {
        self.bounce_off(index);
        let sprite = &mut self.sprites[index];
        sprite.suffer_stomp();
        if sprite.is_flattened() {
            self.tally.kills += 1;
            self.tally.stomp_kills += 1;
            if sprite.kind != Kind::Goomba {
                let shell = Sprite::new(Kind::Shell, sprite.body.x, sprite.body.y, sprite.facing);
                self.add(shell);
            }
        }
    }

    /// Mario meets a still shell: he picks it up if he holds Speed, and otherwise sets it off.
    fn kick(&mut self, index: usize, stomped: bool) {
        if !self.frozen {
            if self.buttons.holds(Buttons::SPEED) {
                self.carrying = Some(self.sprites[index].id);
                self.sprites[index].carried = true;
            } else if stomped {
                self.bounce_off(index);
            } else {
                self.mario.invulnerable = 1;
            }
        }
        let shell = &mut self.sprites[index];
        (shell.facing, shell.still) = (self.mario.facing, false);
    }

    pub(super) fn carry_shell(&mut self) {
        let Some(id) = self.carrying else { return };
        let Some(shell) = self.sprites.iter_mut().find(|sprite| sprite.id == id) else {
            return;
        };
        let ahead = self.mario.facing.sign() * 8.0;
        (shell.body.x, shell.body.y) = (self.mario.body.x + ahead, self.mario.body.y - 2.0);
        if !self.buttons.holds(Buttons::SPEED) {
            shell.body.x += ahead;
            (shell.facing, shell.carried, self.carrying) = (self.mario.facing, false, None);
        }
    }

    fn strike_with_shell(&mut self, index: usize) {
        for other in (0..self.sprites.len()).filter(|&other| other != index) {
            let (shell, victim) = (self.sprites[index], &mut self.sprites[other]);
            if shell.is_dead() || !victim.kind.is_enemy() || !victim.is_hit_by(&shell) {
                continue;
            }
            if victim.kind == Kind::Shell {
                self.break_shell(other);
                self.break_shell(index);
                continue;
            }
            victim.knock_out(shell.facing);
            if shell.still {
                victim.body.vx = 0.0;
            }
            if victim.kind != Kind::Bullet {
                self.tally.kills += 1;
                self.tally.shell_kills += 1;
            }
            if self.carrying == Some(shell.id) {
                self.tally.kills += 1;
                self.break_shell(index);
            }
        }
    }

    fn break_shell(&mut self, index: usize) {
        let shell = &mut self.sprites[index];
        shell.knock_out(shell.facing.opposite());
        if shell.still {
            shell.body.vx = 0.0;
        }
        self.carrying.take_if(|id| *id == shell.id);
    }

    /// Returns the fireball as the hit leaves it.
    fn strike_with_fireball(&mut self, mut fireball: Sprite) -> Sprite {
        if fireball.is_dead() {
            return fireball;
        }
        let mut enemies = self.sprites.iter_mut().filter(|sprite| sprite.kind.is_enemy());
        if let Some(victim) = enemies.find(|enemy| enemy.is_hit_by(&fireball)) {
            if victim.kind.burns() {
                self.tally.kills += 1;
                self.tally.fire_kills += 1;
            }
            if victim.kind.burns() || victim.still {
                victim.knock_out(fireball.facing);
            }
            fireball.knock_out(fireball.facing.opposite());
        }
        fireball
    }

    /// Deals with the blocks that the last move hit.
    #[inline]
    pub(super) fn bump_blocks(&mut self, breaks_bricks: bool) {
        while !self.bumped.is_empty() {
            let cell = self.bumped.remove(0);
            self.bump(cell, breaks_bricks);
        }
    }

    fn bump(&mut self, cell: Cell, breaks_bricks: bool) {
        let tile = self.level.tile(cell.column, cell.row);
        if !tile.is_brick() && !tile.is_question() {
            return;
        }
        self.jolt(Cell::new(cell.column, cell.row - 1));
        match tile {
            Tile::Brick if !breaks_bricks => return,
            Tile::Brick => {}
            Tile::ItemBrick | Tile::ItemQuestion => {
                let kind = if self.mario.is_big() { Kind::FireFlower } else { Kind::Mushroom };
                let [x, y] = [cell.column, cell.row].map(|index| (index * CELL + CELL / 2) as f32);
                self.add(Sprite::new(kind, x, y, Side::Right));
            }
            _ => self.tally.coins += 1,
        }
        let remains = if tile == Tile::Brick { Tile::Empty } else { Tile::Used };
        self.level.set_tile(cell.column, cell.row, remains);
        self.changed_blocks.push(cell);
    }

    /// Shakes whatever is in the cell above a bumped block.
    fn jolt(&mut self, cell: Cell) {
        let coin = self.level.column(cell.column).coins & only(cell.row);
        take_coins(&mut self.level, &mut self.tally, cell.column, coin);
        let away = self.mario.facing.opposite();
        for sprite in self.sprites.iter_mut().filter(|sprite| sprite.stands_in(cell)) {
            match sprite.kind {
                Kind::Shell | Kind::Mushroom => {
                    (sprite.facing, sprite.still, sprite.body.vy) = (away, false, -10.0);
                }
                Kind::Bullet | Kind::FireFlower | Kind::Fireball => {}
                _ if sprite.is_dead() => {}
                _ => sprite.knock_out(away),
            }
        }
    }
}
