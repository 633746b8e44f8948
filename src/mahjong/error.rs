//! What can be wrong with tiles, hands and walls.

use thiserror::Error;

use super::tile::{Kind, Tile};

#[inline]
pub(crate) fn require<E>(condition: bool, otherwise: E) -> Result<(), E> {
    if condition { Ok(()) } else { Err(otherwise) }
}

/// A tile, hand or wall that cannot exist. Numbers that may be of any size are kept as text.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum TileError {
    /// No tile has this id.
    #[error("a tile id is from 0 to 107, not {0}")]
    Id(String),
    /// No kind has this index.
    #[error("a kind is from 0 to 26, not {0}")]
    Kind(String),
    /// No kind has this position.
    #[error("a position is 1 to 9, 11 to 19 or 21 to 29, not {0}")]
    Position(String),
    /// No suit has this name or number.
    #[error("a suit is 's' (bamboo, 0), 'p' (dots, 1) or 'm' (characters, 2), not {0}")]
    Suit(String),
    /// Text cannot be read as tiles.
    #[error("cannot read {text:?} at character {at}: {fault}")]
    Text {
        /// The start of the text.
        text: String,
        /// The character at fault, from 1.
        at: usize,
        /// What is wrong there, which displays as a clause.
        fault: TextFault,
    },
    /// Text for one tile has none, or several.
    #[error("expected one tile, but {text:?} has {count}")]
    NotOneTile {
        /// The start of the text.
        text: String,
        /// How many tiles it has.
        count: usize,
    },
    /// There are more tiles than the set has.
    #[error("too many tiles: the whole set has 108")]
    TooMany,
    /// There are more than four of this kind.
    #[error("a fifth copy of {0}: there are only four")]
    FifthCopy(Kind),
    /// A hand and the tiles seen have more than four of this kind.
    #[error("{0} is counted more than four times between the hand, its melds and the seen tiles")]
    SeenTooOften(Kind),
    /// A count is not from 0 to 4.
    #[error("the count of {kind} is {count}, but there are only 0 to 4 copies of a tile")]
    Count {
        /// The kind that is counted.
        kind: Kind,
        /// The count as given.
        count: String,
    },
    /// These tiles are not three or four alike.
    #[error(
        "{0:?} is not a meld: a meld is three or four copies of one tile, and there is no chow"
    )]
    NotAMeld(String),
    /// A pung of this kind is said to be concealed.
    #[error("only a kong can be a concealed meld, not three of {0}")]
    ConcealedPung(Kind),
    /// There are more than four melds.
    #[error("too many melds: a hand has at most four")]
    TooManyMelds,
    /// A meld of this kind is in the void suit.
    #[error("the meld of {0} is impossible: {suit} is the void suit", suit = .0.suit())]
    VoidMeld(Kind),
    /// The melds leave no suit to be void.
    #[error("melds in all three suits are impossible: one suit must be void")]
    ThreeSuitMelds,
    /// No hand has this many standing tiles.
    #[error("wrong tile count: a hand has 13 or 14 tiles, or 3 fewer for each meld, not {0}")]
    HandSize(usize),
    /// The standing tiles and the melds do not add up to a hand.
    #[error(
        "wrong tile count: beside {melds} meld{s} a hand has {low} or {high} tiles, not {tiles}",
        s = if *.melds == 1 { "" } else { "s" }, low = 13 - 3 * .melds, high = 14 - 3 * .melds
    )]
    SizeWithMelds {
        /// The number of standing tiles.
        tiles: usize,
        /// The number of melds.
        melds: usize,
    },
    /// Three players play without this kind.
    #[error("{0} is not in the three-player set, which has only bamboo and dots")]
    NotInSet(Kind),
    /// A hand for three players has a void suit.
    #[error("three players play with no void suit")]
    VoidWithThree,
    /// A hand of this many tiles has no waits until it discards.
    #[error("this hand of {0} tiles has to discard before it can wait for a tile: see discards()")]
    MustDiscard(usize),
    /// A hand of this many tiles has nothing to discard until it draws.
    #[error("this hand of {0} tiles has to draw before it can discard: see useful_tiles()")]
    MustDraw(usize),
    /// A hand of this many tiles is scored with the winning tile already in it.
    #[error("score a hand without its winning tile: this one has {0} tiles, one too many")]
    HoldsWinningTile(usize),
    /// A hand of this many tiles is scored without its melds.
    #[error("a hand of {0} tiles has melds, which its fan depend on: give them as melds")]
    UnknownMelds(usize),
    /// This kind does not complete the hand.
    #[error("{0} does not complete this hand")]
    NotAWin(Kind),
    /// A win is said to be both robbed and self-drawn.
    #[error("a tile robbed from a kong is not self-drawn")]
    RobbedSelfDraw,
    /// A heavenly or earthly win contradicts the hand or its arrival.
    #[error(
        "a heavenly or earthly win is one or the other, self-drawn, before any meld or kong, and \
         not on the last tile"
    )]
    NotFirstTurn,
    /// A wall is not the size of its mode's set.
    #[error("wrong tile count: the wall has {expected} tiles in this mode, not {found}")]
    WallSize {
        /// The size of the set.
        expected: usize,
        /// The number of tiles given.
        found: usize,
    },
    /// A wall has this very tile twice.
    #[error("the wall has tile id {} ({}) twice", .0.id(), .0.kind())]
    RepeatedId(Tile),
    /// One of many hands is at fault.
    #[error("row {row}: {cause}")]
    Row {
        /// Its index, from 0.
        row: usize,
        /// What is wrong with it.
        cause: Box<TileError>,
    },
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
