//! What a cell can hold, and the character that stands for it.

/// The terrain of one cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Tile {
    /// `.`
    #[default]
    Empty,
    /// `#`: solid ground.
    Ground,
    /// `+`: an inner corner of the ground. It looks solid and is not.
    Corner,
    /// `,`: the passable inside of overground terrain.
    Fill,
    /// `-`: the top of a hill, which blocks only from above.
    Platform,
    /// `:`: the passable body of a hill.
    Hill,
    /// `X`
    Stair,
    /// `U`: a block that has given up its content.
    Used,
    /// `B`: a brick that big Mario breaks.
    Brick,
    /// `$`
    CoinBrick,
    /// `M`
    ItemBrick,
    /// `?`
    CoinQuestion,
    /// `!`
    ItemQuestion,
    /// `o`
    Coin,
    /// `[`
    TubeTopLeft,
    /// `]`
    TubeTopRight,
    /// `(`
    TubeLeft,
    /// `)`
    TubeRight,
    /// `C`
    Cannon,
    /// `|`: what a cannon stands on.
    Pedestal,
}

impl Tile {
    /// Every tile, in the order of their discriminants.
    pub const ALL: [Tile; 20] = {
        use Tile::*;
        [
            Empty,
            Ground,
            Corner,
            Fill,
            Platform,
            Hill,
            Stair,
            Used,
            Brick,
            CoinBrick,
            ItemBrick,
            CoinQuestion,
            ItemQuestion,
            Coin,
            TubeTopLeft,
            TubeTopRight,
            TubeLeft,
            TubeRight,
            Cannon,
            Pedestal,
        ]
    };

    /// The character for this tile in a level file.
    pub fn symbol(self) -> char {
        char::from(b".#+,-:XUB$M?!o[]()C|"[self as usize])
    }

    /// The tile that a character stands for.
    pub fn from_symbol(symbol: char) -> Option<Tile> {
        Tile::ALL.into_iter().find(|tile| tile.symbol() == symbol)
    }

    /// Whether it blocks from every side.
    pub fn is_solid(self) -> bool {
        use Tile::*;
        !matches!(self, Empty | Corner | Fill | Platform | Hill | Coin)
    }

    /// Whether one can stand on it.
    pub fn is_floor(self) -> bool {
        self.is_solid() || self == Tile::Platform
    }

    /// Whether it looks like a brick, whatever it holds.
    pub fn is_brick(self) -> bool {
        matches!(self, Tile::Brick | Tile::CoinBrick | Tile::ItemBrick)
    }

    /// Whether it is a question block.
    pub fn is_question(self) -> bool {
        matches!(self, Tile::CoinQuestion | Tile::ItemQuestion)
    }
}

/// The enemies that a level can place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Enemy {
    /// `g`
    Goomba,
    /// `r`: turns round at edges.
    RedKoopa,
    /// `k`
    GreenKoopa,
    /// `s`: can be neither stomped nor burnt.
    Spiky,
    /// `F`: leaps out of the tube whose top left cell it is placed on.
    Flower,
}

/// An enemy that appears when its cell comes into view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Spawn {
    /// Which enemy.
    pub enemy: Enemy,
    /// Whether it hops; written as a capital letter. Flowers have no wings.
    pub winged: bool,
}

impl Spawn {
    /// The letter for this spawn in a level file.
    pub fn symbol(self) -> char {
        let letter = match self.enemy {
            Enemy::Goomba => 'g',
            Enemy::RedKoopa => 'r',
            Enemy::GreenKoopa => 'k',
            Enemy::Spiky => 's',
            Enemy::Flower => 'F',
        };
        if self.winged { letter.to_ascii_uppercase() } else { letter }
    }

    /// The spawn that a letter stands for.
    pub fn from_symbol(symbol: char) -> Option<Spawn> {
        let enemy = match symbol {
            'g' | 'G' => Enemy::Goomba,
            'r' | 'R' => Enemy::RedKoopa,
            'k' | 'K' => Enemy::GreenKoopa,
            's' | 'S' => Enemy::Spiky,
            'F' => Enemy::Flower,
            _ => return None,
        };
        let winged = enemy != Enemy::Flower && symbol.is_ascii_uppercase();
        Some(Spawn { enemy, winged })
    }

    /// The tile that the letter hides, unless an `under` line names another.
    pub(super) fn usual_tile(self) -> Tile {
        if self.enemy == Enemy::Flower { Tile::TubeTopLeft } else { Tile::Empty }
    }
}
