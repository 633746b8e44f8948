//! The two ways of playing, and the options.

use serde::{Deserialize, Serialize};

use super::pattern::Fans;
use super::{Suit, Tile};

/// No hand may be worth more than 2 to this power, so that the payments of a deal add up exactly.
pub(crate) const MAX_PAID_FAN: u16 = 50;

/// How many play, and with which tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// All 108 tiles, and a void suit for each player.
    #[default]
    FourPlayer,
    /// The 72 tiles of bamboo and dots, and no void suit.
    ThreePlayer,
}

impl Mode {
    /// The number of players.
    pub const fn seats(self) -> usize {
        match self {
            Self::FourPlayer => 4,
            Self::ThreePlayer => 3,
        }
    }

    /// The tiles that the wall has once the hands are dealt.
    pub const fn draws(self) -> usize {
        match self {
            Self::FourPlayer => 55,
            Self::ThreePlayer => 32,
        }
    }

    /// The suit that is left in the box.
    pub(crate) const fn missing_suit(self) -> Option<Suit> {
        match self {
            Self::FourPlayer => None,
            Self::ThreePlayer => Some(Suit::Characters),
        }
    }

    /// The tiles of the set, in order of id.
    pub fn tiles(self) -> impl Iterator<Item = Tile> {
        Tile::all().filter(move |tile| Some(tile.kind().suit()) != self.missing_suit())
    }
}

/// Who gets the three tiles that a player gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PassDirection {
    /// The seat that plays after the giver.
    #[default]
    Next,
    /// Two seats on, which with three players is the previous seat.
    Across,
    /// The seat that plays before the giver.
    Previous,
    /// One of the others, which the wall picks.
    Seeded,
}

impl PassDirection {
    /// Every direction.
    pub const ALL: [Self; 4] = [Self::Next, Self::Across, Self::Previous, Self::Seeded];

    /// As logs have it, such as "across".
    pub const fn name(self) -> &'static str {
        ["next", "across", "previous", "seeded"][self as usize]
    }

    /// How many seats on the tiles go. `roll` is asked only if the direction is seeded.
    pub(crate) fn distance(self, seats: usize, roll: impl FnOnce() -> usize) -> usize {
        match self {
            Self::Next => 1,
            Self::Across => 2,
            Self::Previous => seats - 1,
            Self::Seeded => roll(),
        }
    }
}

/// Rules under which a hand could have so many fan that its payments would overflow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "these fan add up to as many as {0}, but a hand may be worth at most 2^{MAX_PAID_FAN} points: \
     lower fan_cap to {MAX_PAID_FAN} or less"
)]
pub struct TooManyFan(u16);

/// The options of a table. The default is the league's rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TableRules {
    /// Fan past this many add nothing to a hand's value.
    pub fan_cap: u8,
    /// Each player gives three tiles of one suit to another before play.
    pub pass_three: bool,
    /// A self-draw doubles each payment instead of adding 1.
    pub self_draw_doubles: bool,
    /// A kong's payment goes to whoever wins straight after it, instead of back to its payers.
    pub kong_to_winner: bool,
    /// An added kong is paid even when its tile was not just drawn.
    pub late_kong_paid: bool,
    /// What each pattern is worth.
    pub fan: Fans,
    /// A hand of fewer fan can win only by self-draw.
    pub min_fan_on_discard: u8,
    /// Who gets the tiles of the pass of three.
    pub pass_direction: PassDirection,
    /// A winner stays in play with a fixed hand, and the deal ends with the wall.
    pub blood_river: bool,
}

impl Default for TableRules {
    fn default() -> Self {
        Self {
            fan_cap: 3,
            pass_three: false,
            self_draw_doubles: false,
            kong_to_winner: false,
            late_kong_paid: false,
            fan: Fans::default(),
            min_fan_on_discard: 0,
            pass_direction: PassDirection::Next,
            blood_river: false,
        }
    }
}

impl TableRules {
    /// Refuses rules under which a hand could be worth over 2^50 points. Check any that a user gives.
    pub fn checked(self) -> Result<Self, TooManyFan> {
        let most = self.fan.bound();
        if most.min(self.fan_cap.into()) > MAX_PAID_FAN { Err(TooManyFan(most)) } else { Ok(self) }
    }

    /// What a hand of so many fan is worth.
    pub fn value(&self, fan: u16) -> i64 {
        1 << fan.min(self.fan_cap.into())
    }

    /// What each payer pays for it.
    pub fn points(&self, fan: u16, self_draw: bool) -> i64 {
        match (self_draw, self.self_draw_doubles) {
            (false, _) => self.value(fan),
            (true, false) => self.value(fan) + 1,
            (true, true) => self.value(fan) * 2,
        }
    }
}
