//! What can be wrong with tiles, actions and logs.

use thiserror::Error;

use super::{Action, Kind, Suit};

/// A tile, hand or wall that cannot exist. Numbers that may be of any size are kept as text.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum TileError {
    #[error("a tile id is from 0 to 107, not {0}")]
    Id(String),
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
    #[error("wrong tile count: the wall has {expected} tiles in this mode, not {found}")]
    WallSize { expected: usize, found: usize },
    #[error("the wall has tile id {} ({}) twice", .0.id(), .0.kind())]
    RepeatedId(super::Tile),
    #[error("row {row}: {cause}")]
    Row { row: usize, cause: Box<TileError> },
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

#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum ActionError {
    #[error(
        "cannot read the action {0:?}: actions look like 'discard 5p', 'pung 5p', 'kong 5p', \
         'give 5p', 'void m', 'win' and 'pass'"
    )]
    Unreadable(String),
    #[error("an action's index is from 0 to {last}, not {0}", last = Action::COUNT - 1)]
    Index(String),
    #[error("more than one {verb} is legal: say which, as in '{0}'", verb = .0.verb())]
    Ambiguous(Action),
    #[error("seat {seat} has no legal {verb} now")]
    NoneLegal { seat: usize, verb: &'static str },
    #[error("the deal is over")]
    Over,
    #[error("seat {seat} cannot {action}: {why}")]
    Refused { seat: usize, action: Action, why: Refusal },
}

/// Why an action is not legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
pub enum Refusal {
    #[error("it has to give three tiles first")]
    MustGive,
    #[error("it has to choose a void suit first")]
    MustChooseVoid,
    #[error("it has to claim the {0} on offer, or pass")]
    MustAnswer(Kind),
    #[error("tiles are given only before play, and only with the pass_three option")]
    NoGiving,
    #[error("a void suit is chosen once, before play, and only with four players")]
    NoVoidChoice,
    #[error("it is its own turn, and no tile is on offer")]
    NothingOffered,
    #[error("it holds {held} of that tile, and needs {needed}")]
    TooFew { held: u8, needed: u8 },
    #[error("the three tiles must be of one suit, and it began with {0}")]
    OtherSuit(Suit),
    #[error("it holds fewer than three tiles of that suit")]
    ShortSuit,
    #[error("it still holds {0}, its void suit, which must be discarded first")]
    HoldsVoid(Suit),
    #[error("{0} is its void suit")]
    VoidSuit(Suit),
    #[error("there is no kong straight after a pung")]
    KongAfterPung,
    #[error("there is no kong when the wall is empty")]
    WallEmpty,
    #[error("after a pung it has to discard")]
    WinAfterPung,
    #[error("its hand is not complete")]
    Incomplete,
    #[error("it passed up a win of {passed} fan, and this one is worth no more")]
    PassedWin { passed: u8 },
}

#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum LogError {
    #[error("a table log has at most {limit} bytes, not {0}", limit = super::log::MAX_BYTES)]
    TooLong(usize),
    #[error("not a table log: {0}")]
    Malformed(String),
    #[error("this log has version {0}, but this release reads version 1")]
    Version(u64),
    #[error("in the log's wall: {0}")]
    Wall(#[from] TileError),
    #[error("the log's wall is not the one that its seed, {0}, deals")]
    Seed(u64),
    #[error("the log's dealer, {0}, is not a seat in its mode")]
    Dealer(usize),
    #[error("the log's actions[{index}] is by seat {logged}, but seat {player} is to act")]
    Seat { index: usize, logged: usize, player: usize },
    #[error("the log's actions[{index}]: {cause}")]
    Action { index: usize, cause: ActionError },
}
