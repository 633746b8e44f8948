//! The two ways of playing, and the options.

use serde::{Deserialize, Serialize};

use super::pattern::Fans;
use super::{Suit, Tile};

/// No hand may be worth more than 2 to this power, so that the payments of a deal add up exactly.
pub const MAX_PAID_FAN: u16 = 50;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    #[default]
    FourPlayer,
    ThreePlayer,
}

impl Mode {
    pub const fn seats(self) -> usize {
        match self {
            Self::FourPlayer => 4,
            Self::ThreePlayer => 3,
        }
    }

    /// The suit that is left in the box.
    pub const fn missing_suit(self) -> Option<Suit> {
        match self {
            Self::FourPlayer => None,
            Self::ThreePlayer => Some(Suit::Characters),
        }
    }

    pub fn tiles(self) -> impl Iterator<Item = Tile> {
        Tile::all().filter(move |tile| Some(tile.kind().suit()) != self.missing_suit())
    }
}

/// Who gets the three tiles that a player gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PassDirection {
    #[default]
    Next,
    /// Two seats on, which with three players is the previous seat.
    Across,
    Previous,
    /// One of the others, which the wall picks.
    Seeded,
}

impl PassDirection {
    pub const ALL: [Self; 4] = [Self::Next, Self::Across, Self::Previous, Self::Seeded];

    pub const fn name(self) -> &'static str {
        ["next", "across", "previous", "seeded"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "these fan add up to as many as {0}, but a hand may be worth at most 2^{MAX_PAID_FAN} points: \
     lower fan_cap to {MAX_PAID_FAN} or less"
)]
pub struct TooManyFan(u16);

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
    pub fan: Fans,
    /// A hand of fewer fan can win only by self-draw.
    pub min_fan_on_discard: u8,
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
    /// Rules from outside must pass through this.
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
