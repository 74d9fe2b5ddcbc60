//! Paints one frame of a game.

use super::canvas::{Canvas, DOT, Ink, Pose, WIDTH};
use super::{art, camera, status_line, visible_columns};
use crate::game::{Body, Game, Kind, Side, Sprite};
use crate::level::{CELL, Cell, HEIGHT, Tile};
use crate::nav::{LinkKind, Navigator};

const STATUS_HEIGHT: i32 = 10;
const PATH: (&str, Ink) = ("path", b'r');

pub fn paint(game: &Game, navigator: Option<&Navigator>) -> Canvas {
    let mut canvas = Canvas::new(b's', camera(game));
    let (behind_tiles, in_front): (Vec<&Sprite>, _) =
        game.sprites().iter().partition(|sprite| sprite.kind == Kind::Flower && !sprite.is_dead());
    let exit = game.level().exit;
    canvas.stamp(art::FLAG, base_of(Cell::new(exit.column, exit.row - 1)), Pose::default());
    behind_tiles.into_iter().for_each(|one| sprite(&mut canvas, one));
    terrain(&mut canvas, game);
    if let Some(navigator) = navigator {
        graph(&mut canvas, game, navigator);
    }
    in_front.into_iter().for_each(|one| sprite(&mut canvas, one));
    mario(&mut canvas, game);
    canvas.fill((canvas.camera, 0), (WIDTH, STATUS_HEIGHT), b'k');
    canvas.write(&status_line(game), (canvas.camera + 2, 1), b'w');
    canvas
}

fn base_of(cell: Cell) -> (i32, i32) {
    (cell.column * CELL + CELL / 2, (cell.row + 1) * CELL)
}

fn feet(body: &Body) -> (i32, i32) {
    (body.x as i32, body.y as i32 + 1)
}

fn terrain(canvas: &mut Canvas, game: &Game) {
    let level = game.level();
    for column in visible_columns(game) {
        for row in 0..HEIGHT {
            let (x, y) = base_of(Cell::new(column, row));
            let tile = level.tile(column, row);
            if let Some(art) = art::tile(tile) {
                canvas.stamp(art, (x, y), Pose::default());
            }
            let buried =
                row == 0 || matches!(level.tile(column, row - 1), Tile::Ground | Tile::Corner | Tile::Fill);
            if tile == Tile::Ground && !buried {
                canvas.stamp(art::GRASS, (x, y - CELL + 2 * DOT), Pose::default());
            }
        }
    }
}

/// The links that Mario can take at his size, their nodes, the path, and a legend.
fn graph(canvas: &mut Canvas, game: &Game, navigator: &Navigator) {
    let middle = |cell| (base_of(cell).0, base_of(cell).1 - CELL / 2);
    for node in navigator.nodes(visible_columns(game)) {
        let links = navigator.links_from(node).into_iter();
        for link in links.filter(|link| link.suits(game.mario().is_big())) {
            // A jump would otherwise lie hidden under the fall that undoes it.
            let aside = 2 * i32::from(link.to.row < node.row);
            let [from, to] = [node, link.to].map(middle).map(|(x, y)| (x + aside, y));
            canvas.line(from, to, 1, link_style(link.kind).1);
        }
    }
    for step in navigator.path().windows(2) {
        canvas.line(middle(step[0]), middle(step[1]), 3, PATH.1);
    }
    for (x, y) in navigator.nodes(visible_columns(game)).map(middle) {
        canvas.fill((x - 1, y - 1), (3, 3), b'k');
    }
    let top = HEIGHT * CELL - STATUS_HEIGHT;
    canvas.fill((canvas.camera, top), (WIDTH, STATUS_HEIGHT), b'k');
    let mut left = canvas.camera + 2;
    use LinkKind::*;
    let kinds = [Walk, Jump, VerticalJump, Fall, FaithJump, BreakJump, Slide];
    for (name, ink) in kinds.map(link_style).into_iter().chain([PATH]) {
        canvas.write(name, (left, top + 1), ink);
        left += 8 * name.len() as i32 + 7;
    }
}

fn link_style(kind: LinkKind) -> (&'static str, Ink) {
    match kind {
        LinkKind::Walk => ("walk", b'w'),
        LinkKind::Jump => ("jump", b'b'),
        LinkKind::VerticalJump => ("up", b'g'),
        LinkKind::Fall => ("fall", b'o'),
        LinkKind::FaithJump => ("faith", b'a'),
        LinkKind::BreakJump => ("break", b'm'),
        LinkKind::Slide => ("slide", b'y'),
    }
}

fn sprite(canvas: &mut Canvas, sprite: &Sprite) {
    let pose = Pose {
        mirrored: sprite.facing == Side::Left,
        upside_down: sprite.is_dead(),
        tint: art::sprite_tint(sprite.kind),
    };
    let (x, y) = feet(&sprite.body);
    canvas.stamp(art::sprite(sprite.kind), (x, y), pose);
    if sprite.winged {
        canvas.stamp(art::WING, (x - 8 * sprite.facing.sign() as i32, y - 10), pose);
    }
}

fn mario(canvas: &mut Canvas, game: &Game) {
    let mario = game.mario();
    let flashes = mario.invulnerable % 4 >= 2;
    let tint = if flashes { b'y' } else { art::mario_tint(mario) };
    let pose = Pose { mirrored: mario.facing == Side::Left, upside_down: false, tint };
    canvas.stamp(art::mario(mario), feet(&mario.body), pose);
}
