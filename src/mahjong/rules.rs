//! The two ways of playing, and the options.

use serde::{Deserialize, Serialize};

use super::{Suit, Tile};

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TableRules {
    /// Fan past this many add nothing to a hand's value.
    pub fan_cap: u8,
    /// Each player gives three tiles of one suit to the next seat before play.
    pub pass_three: bool,
    /// A self-draw doubles each payment instead of adding 1.
    pub self_draw_doubles: bool,
    /// A kong's payment goes to whoever wins straight after it, instead of back to its payers.
    pub kong_to_winner: bool,
    /// An added kong is paid even when its tile was not just drawn.
    pub late_kong_paid: bool,
}

impl Default for TableRules {
    fn default() -> Self {
        Self {
            fan_cap: 3,
            pass_three: false,
            self_draw_doubles: false,
            kong_to_winner: false,
            late_kong_paid: false,
        }
    }
}

impl TableRules {
    /// What a hand of so many fan is worth.
    pub fn value(&self, fan: u8) -> i32 {
        1 << fan.min(self.fan_cap)
    }

    /// What each payer pays for it.
    pub fn points(&self, fan: u8, self_draw: bool) -> i32 {
        match (self_draw, self.self_draw_doubles) {
            (false, _) => self.value(fan),
            (true, false) => self.value(fan) + 1,
            (true, true) => self.value(fan) * 2,
        }
    }
}
