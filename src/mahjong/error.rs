//! What can be wrong with tiles, hands and walls.

use thiserror::Error;

use super::tile::{Kind, Tile};

/// A tile, hand or wall that cannot exist. Numbers that may be of any size are kept as text.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum TileError {
    #[error("a tile id is from 0 to 107, not {0}")]
    Id(String),
    #[error("a kind is from 0 to 26, not {0}")]
    Kind(String),
    #[error("a position is 1 to 9, 11 to 19 or 21 to 29, not {0}")]
    Position(String),
    #[error("a suit is 's' (bamboo, 0), 'p' (dots, 1) or 'm' (characters, 2), not {0}")]
    Suit(String),
    #[error("cannot read {text:?} at character {at}: {fault}")]
    Text { text: String, at: usize, fault: TextFault },
    #[error("expected one tile, but {text:?} has {count}")]
    NotOneTile { text: String, count: usize },
    #[error("too many tiles: the whole set has 108")]
    TooMany,
    #[error("a fifth copy of {0}: there are only four")]
    FifthCopy(Kind),
    #[error("{0} is counted more than four times between the hand, its melds and the seen tiles")]
    SeenTooOften(Kind),
    #[error("the count of {kind} is {count}, but there are only 0 to 4 copies of a tile")]
    Count { kind: Kind, count: String },
    #[error(
        "{0:?} is not a meld: a meld is three or four copies of one tile, and there is no chow"
    )]
    NotAMeld(String),
    #[error("only a kong can be a concealed meld, not three of {0}")]
    ConcealedPung(Kind),
    #[error("too many melds: a hand has at most four")]
    TooManyMelds,
    #[error("the meld of {0} is impossible: {suit} is the void suit", suit = .0.suit())]
    VoidMeld(Kind),
    #[error("melds in all three suits are impossible: one suit must be void")]
    ThreeSuitMelds,
    #[error("wrong tile count: a hand has 13 or 14 tiles, or 3 fewer for each meld, not {0}")]
    HandSize(usize),
    #[error(
        "wrong tile count: beside {melds} meld{s} a hand has {low} or {high} tiles, not {tiles}",
        s = if *.melds == 1 { "" } else { "s" }, low = 13 - 3 * .melds, high = 14 - 3 * .melds
    )]
    SizeWithMelds { tiles: usize, melds: usize },
    #[error("{0} is not in the three-player set, which has only bamboo and dots")]
    NotInSet(Kind),
    #[error("three players play with no void suit")]
    VoidWithThree,
    #[error("this hand of {0} tiles has to discard before it can wait for a tile: see discards()")]
    MustDiscard(usize),
    #[error("this hand of {0} tiles has to draw before it can discard: see useful_tiles()")]
    MustDraw(usize),
    #[error("score a hand without its winning tile: this one has {0} tiles, one too many")]
    HoldsWinningTile(usize),
    #[error("a hand of {0} tiles has melds, which its fan depend on: give them as melds")]
    UnknownMelds(usize),
    #[error("{0} does not complete this hand")]
    NotAWin(Kind),
    #[error("a tile robbed from a kong is not self-drawn")]
    RobbedSelfDraw,
    #[error(
        "a heavenly or earthly win is one or the other, self-drawn, before any meld or kong, and \
         not on the last tile"
    )]
    NotFirstTurn,
    #[error("wrong tile count: the wall has {expected} tiles in this mode, not {found}")]
    WallSize { expected: usize, found: usize },
    #[error("the wall has tile id {} ({}) twice", .0.id(), .0.kind())]
    RepeatedId(Tile),
    #[error("row {row}: {cause}")]
    Row { row: usize, cause: Box<TileError> },
}

impl TryFrom<i64> for Tile {
    type Error = TileError;

    #[inline]
    fn try_from(id: i64) -> Result<Self, TileError> {
        Self::from_id(id).ok_or_else(|| TileError::Id(id.to_string()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum TextFault {
    #[error("{0} is an honour tile, and Sichuan mahjong has no winds or dragons")]
    Honour(String),
    #[error("{0} is a flower, season or joker, and Sichuan mahjong has none")]
    Bonus(char),
    #[error("numbers run from 1 to 9, and there is no 0 or red five")]
    Zero,
    #[error("this number has no suit (s, p or m) after it")]
    NoSuit,
    #[error("the suit {0:?} has no number before it")]
    NoNumber(char),
    #[error("{0:?} is not a number, a suit (s, p or m) or a tile")]
    Unknown(char),
}
