//! What a player can do, and the fixed numbering of it.

use std::fmt;
use std::str::FromStr;

use super::notation::{parse_suit, parse_tile};
use super::{KINDS, Kind, Suit};
use base::text::excerpt;

/// One decision of a player.
///
/// ```
/// use mahjong::Action;
///
/// let action: Action = "discard 5p".parse().unwrap();
/// assert_eq!(Action::from_index(action.index()), Some(action));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// Gives up a tile, to end a turn.
    Discard(Kind),
    /// Claims a discard for a set of three.
    Pung(Kind),
    /// Makes a kong: claimed, concealed or added, of which only one is possible at a time.
    Kong(Kind),
    /// One tile of the pass of three.
    Give(Kind),
    /// Chooses the suit that the hand must do without.
    Void(Suit),
    /// Wins on the tile that is drawn or on offer.
    Win,
    /// Lets the tile on offer go.
    Pass,
}

const TILE_ACTIONS: [fn(Kind) -> Action; 4] =
    [Action::Discard, Action::Pung, Action::Kong, Action::Give];
const FIRST_VOID: usize = TILE_ACTIONS.len() * KINDS;
const WIN: usize = FIRST_VOID + Suit::ALL.len();
const PASS: usize = WIN + 1;

impl Action {
    /// The number of actions, and so the length of a mask.
    pub const COUNT: usize = PASS + 1;

    /// Every action, in order of index.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT).filter_map(Self::from_index)
    }

    /// The action of that [`index`](Self::index).
    #[inline]
    pub fn from_index(index: usize) -> Option<Self> {
        match index {
            ..FIRST_VOID => Kind::from_index(index % KINDS).map(TILE_ACTIONS[index / KINDS]),
            FIRST_VOID..WIN => Some(Self::Void(Suit::ALL[index - FIRST_VOID])),
            WIN => Some(Self::Win),
            PASS => Some(Self::Pass),
            _ => None,
        }
    }

    /// Its fixed number: 27 each of discards, pungs, kongs and gifts, 3 voids, win and pass.
    #[inline]
    pub const fn index(self) -> usize {
        match self {
            Self::Discard(kind) => kind.index(),
            Self::Pung(kind) => KINDS + kind.index(),
            Self::Kong(kind) => 2 * KINDS + kind.index(),
            Self::Give(kind) => 3 * KINDS + kind.index(),
            Self::Void(suit) => FIRST_VOID + suit as usize,
            Self::Win => WIN,
            Self::Pass => PASS,
        }
    }

    /// The first word of its text.
    pub const fn verb(self) -> &'static str {
        match self {
            Self::Discard(_) => "discard",
            Self::Pung(_) => "pung",
            Self::Kong(_) => "kong",
            Self::Give(_) => "give",
            Self::Void(_) => "void",
            Self::Win => "win",
            Self::Pass => "pass",
        }
    }

    /// The tile that it names, if any.
    pub const fn kind(self) -> Option<Kind> {
        match self {
            Self::Discard(kind) | Self::Pung(kind) | Self::Kong(kind) | Self::Give(kind) => {
                Some(kind)
            }
            Self::Void(_) | Self::Win | Self::Pass => None,
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.verb())?;
        match (self, self.kind()) {
            (Self::Void(suit), _) => write!(f, " {}", suit.letter()),
            (_, Some(kind)) => write!(f, " {kind}"),
            _ => Ok(()),
        }
    }
}

/// Each verb, and the other words for it. A word that begins another comes after it.
const VERBS: [(&str, &[&str]); 7] = [
    ("discard", &["打出", "打", "出"]),
    ("pung", &["pong", "peng", "碰"]),
    ("kong", &["gang", "暗杠", "明杠", "补杠", "杠", "槓"]),
    ("give", &["换", "換"]),
    ("void", &["定缺", "缺"]),
    ("win", &["hu", "自摸", "胡", "和"]),
    ("pass", &["过", "過"]),
];

/// The verb that `text` begins with, as [`Action::verb`] has it, and the rest.
pub(super) fn split_verb(text: &str) -> (Option<&'static str>, &str) {
    let text = text.trim();
    let after = |word: &str| {
        let (head, rest) = text.split_at_checked(word.len())?;
        // Chinese needs no space after a word.
        let is_whole = !word.is_ascii() || rest.chars().next().is_none_or(char::is_whitespace);
        (head.eq_ignore_ascii_case(word) && is_whole).then(|| rest.trim_start())
    };
    let found = VERBS.iter().find_map(|&(verb, others)| {
        Some((Some(verb), after(verb).or_else(|| others.iter().copied().find_map(after))?))
    });
    found.unwrap_or((None, text))
}

impl FromStr for Action {
    type Err = ActionError;

    fn from_str(text: &str) -> Result<Self, ActionError> {
        let (verb, object) = split_verb(text);
        let named = |action: &Self| verb == Some(action.verb());
        let action = if object.is_empty() {
            [Self::Win, Self::Pass].into_iter().find(named)
        } else if verb == Some("void") {
            parse_suit(object).ok().map(Self::Void)
        } else {
            let actions = |kind| TILE_ACTIONS.into_iter().map(move |action| action(kind));
            parse_tile(object).ok().and_then(|kind| actions(kind).find(named))
        };
        action.ok_or_else(|| ActionError::Unreadable(excerpt(text)))
    }
}

/// A set of actions, which iterates in order of index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ActionSet(u128);

impl ActionSet {
    /// Adds the action if it is `wanted`, without a branch.
    #[inline]
    pub fn insert_if(&mut self, action: Action, wanted: bool) {
        self.0 |= u128::from(wanted) << action.index();
    }

    /// Whether it has this action.
    #[inline]
    pub fn contains(self, action: Action) -> bool {
        self.0 >> action.index() & 1 == 1
    }

    pub(super) fn discards(self) -> Self {
        Self(self.0 & ((1 << KINDS) - 1))
    }

    /// The pungs and kongs.
    pub(super) fn melds(self) -> Self {
        Self(self.0 & (((1 << (2 * KINDS)) - 1) << KINDS))
    }

    /// The number of actions.
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether it has no action.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The index of each action, ascending.
    pub fn indices(self) -> impl Iterator<Item = usize> {
        let rests = std::iter::successors(Some(self.0), |bits| Some(bits & bits.wrapping_sub(1)));
        rests.take_while(|&bits| bits != 0).map(|bits| bits.trailing_zeros() as usize)
    }

    /// Each action, in order of index.
    pub fn iter(self) -> impl Iterator<Item = Action> {
        self.indices().filter_map(Action::from_index)
    }
}

/// Why an action cannot be read or taken.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ActionError {
    /// This text is no action.
    #[error(
        "cannot read the action {0:?}: actions look like 'discard 5p', 'pung 5p', 'kong 5p', \
         'give 5p', 'void m', 'win' and 'pass'"
    )]
    Unreadable(String),
    /// No action has this index.
    #[error("an action's index is from 0 to {last}, not {0}", last = Action::COUNT - 1)]
    Index(String),
    /// A verb alone fits several legal actions, such as this one.
    #[error("more than one {verb} is legal: say which, as in '{0}'", verb = .0.verb())]
    Ambiguous(Action),
    /// A tile alone fits both of these legal actions.
    #[error("that tile could mean '{0}' or '{1}': say which")]
    TwoMeanings(Action, Action),
    /// More tiles are given than the pass of three has left.
    #[error("seat {seat} has {left} left to give, not {found}")]
    TooManyGiven {
        /// The seat that gives.
        seat: usize,
        /// How many it has yet to give.
        left: usize,
        /// How many were named.
        found: usize,
    },
    /// A win names a tile that is neither drawn nor on offer.
    #[error("seat {seat} cannot win on {kind}: that is not the tile drawn or on offer")]
    OtherTile {
        /// The seat that would win.
        seat: usize,
        /// The tile that was named.
        kind: Kind,
    },
    /// This seat is not the one to act.
    #[error("seat {0} has nothing to decide")]
    Waiting(usize),
    /// A verb alone fits no legal action.
    #[error("seat {seat} has no legal {verb} now")]
    NoneLegal {
        /// The seat to act.
        seat: usize,
        /// The verb.
        verb: &'static str,
    },
    /// The deal has ended.
    #[error("the deal is over")]
    Over,
    /// A rule forbids the action.
    #[error("seat {seat} cannot {action}: {why}")]
    Refused {
        /// The seat to act.
        seat: usize,
        /// What it tried.
        action: Action,
        /// The rule, which displays as a clause.
        why: Refusal,
    },
}

/// Why an action is not legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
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
    PassedWin { passed: u16 },
    #[error("this hand of {fan} fan can win only by self-draw, as a discard takes {least}")]
    TooFewFan { fan: u16, least: u8 },
    #[error("it has won, so its hand is fixed, and it can only use or discard each new tile")]
    FixedHand,
    #[error("it has won, and that kong would change its waits")]
    ChangesWaits,
}
