//! The pictures of tiles and sprites: rows of palette letters, separated by spaces.
//!
//! Sprites face right. A `*` takes a colour that is chosen when they are drawn.

use super::canvas::Ink;
use crate::game::{Kind, Mario};
use crate::level::{Mode, Tile};

pub const GRASS: &str = "gggggggg fgfggfgf";
pub const WING: &str = "w... ww.. waww .www";
pub const FLAG: &str = "wmmmmm.. wmmmmmmm wmmmmm.. w....... w....... w....... w....... w....... \
                        w....... w....... w....... w....... w....... w....... w....... w.......";

pub fn tile(tile: Tile) -> Option<&'static str> {
    Some(match tile {
        Tile::Empty => return None,
        Tile::Ground => "eeeeeeee eeeeeeee eeeeeeee eedeeeee eeeeeeee eeeeeeee eeeeeede eeeeeeee",
        Tile::Corner | Tile::Fill => {
            "dddddddd dddddddd dddddddd dddddddd dddddddd dddddddd dddddddd dddddddd"
        }
        Tile::Platform => "gggggggg ffffffff hhhhhhhh hhhhhhhh hhhhhhhh hhhhhhhh hhhhhhhh hhhhhhhh",
        Tile::Hill => "hhhhhhhh hhhhhhhh hhhhhhhh hhhhhhhh hhhhhhhh hhhhhhhh hhhhhhhh hhhhhhhh",
        Tile::Stair => "wwwwwwwk waaaaaak waaaaaak waaaaaak waaaaaak waaaaaak waaaaaak kkkkkkkk",
        Tile::Used => "dddddddd deeeeeed deeeeeed deeeeeed deeeeeed deeeeeed deeeeeed dddddddd",
        Tile::Brick | Tile::CoinBrick | Tile::ItemBrick => {
            "oooooood oooooood oooooood dddddddd ooodoooo ooodoooo ooodoooo dddddddd"
        }
        Tile::CoinQuestion | Tile::ItemQuestion => {
            "yyyyyyyo yydddyyo yyyyydyo yyyddyyo yyyyyyyo yyydyyyo yyyyyyyo oooooooo"
        }
        Tile::Coin => ".oo. oyyo oywo oyyo oyyo .oo. ....",
        Tile::TubeTopLeft => "ffffffff fghggggg fghggggg ffffffff .fghgggg .fghgggg .fghgggg .fghgggg",
        Tile::TubeTopRight => "ffffffff gggggfgf gggggfgf ffffffff ggggfgf. ggggfgf. ggggfgf. ggggfgf.",
        Tile::TubeLeft => ".fghgggg .fghgggg .fghgggg .fghgggg .fghgggg .fghgggg .fghgggg .fghgggg",
        Tile::TubeRight => "ggggfgf. ggggfgf. ggggfgf. ggggfgf. ggggfgf. ggggfgf. ggggfgf. ggggfgf.",
        Tile::Cannon => "k......k kkkkkkkk kaaaaaak kkkkkkkk kkkkkkkk kkkkkkkk k.kaak.k .kkaakk.",
        Tile::Pedestal => ".kaaaak. .kaaaak. .kaaaak. .kaaaak. .kaaaak. .kaaaak. .kaaaak. .kkkkkk.",
    })
}

pub fn sprite(kind: Kind) -> &'static str {
    match kind {
        Kind::Goomba => "..****.. .******. **wk*wk* ******** ******** .kk..kk.",
        Kind::RedKoopa | Kind::GreenKoopa => {
            ".....yy. ....yyky ....yyyy ....yy.. .***yy.. *****y.. **w**y.. *****y.. *****y.. wwwwww.. .y..y... .yy.yy.."
        }
        Kind::Bullet => "k.kkkk.. kakkkwk. kakkkkkk kakkkkkk kakkkkk. k.kkkk..",
        Kind::Spiky => "k..k..k. *k.*.k*. .******. *****wk* ******** .kk..kk.",
        Kind::Flower => ".*w..w*. **w..w** ***ww*** .******. ...ff... gg.ff.gg .ggffgg. ...ff...",
        Kind::Shell => "..****.. .**ww**. ******** ******** wwwwwwww .kkkkkk.",
        Kind::Mushroom => "..****.. .*w**w*. ******** ..tttt.. ..tttt.. ..tttt..",
        Kind::FireFlower => "..****.. .**yy**. ..****.. g..ff..g .ggffgg. ...ff...",
        Kind::Fireball => ".**. *yy* *yy* .**.",
    }
}

pub fn sprite_tint(kind: Kind) -> Ink {
    match kind {
        Kind::Goomba => b'e',
        Kind::GreenKoopa | Kind::Shell => b'g',
        Kind::Bullet => b'a',
        Kind::Spiky => b'm',
        Kind::RedKoopa | Kind::Flower | Kind::Mushroom | Kind::Fireball => b'r',
        Kind::FireFlower => b'o',
    }
}

pub fn mario(mario: &Mario) -> &'static str {
    if mario.is_big() && !mario.ducking {
        ".****. .***** .ttkt. .ttttt .tttt. ****** ****** t****t .bbbb. .bbbb. .b..b. .kk.kk"
    } else {
        ".***** .ttkt. .ttttt ****** .bbbb. .kk.kk"
    }
}

pub fn mario_tint(mario: &Mario) -> Ink {
    if mario.mode == Mode::Fire { b'w' } else { b'r' }
}
