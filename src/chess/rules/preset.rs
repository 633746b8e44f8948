//! What a built-in game is made of.

use crate::types::{Letter, Size};

/// Chooses the code that a game needs beyond its [`Laws`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variant {
    Chess,
    Crazyhouse,
    Atomic,
    Antichess,
    Horde,
    KingOfTheHill,
    ThreeCheck,
    RacingKings,
    Shatranj,
}

/// What a game keeps, whatever pieces and board it is played with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Laws {
    pub variant: Variant,
    /// The kind that must not be left in check.
    pub royal: Option<Letter>,
    pub castling: bool,
    /// Whether the standard pawn keeps its double step. Any other pawn says so itself.
    pub double_step: bool,
    /// Whether a pawn may also take its double step from its first rank, safe from en passant.
    pub first_rank_step: bool,
    /// Whether captured pieces can be dropped. Nothing is then beyond return, so no clock draws.
    pub pockets: bool,
    /// The number of checks that wins.
    pub winning_checks: Option<u8>,
}

impl Laws {
    pub const CHESS: Self = Self {
        variant: Variant::Chess,
        royal: Some(Letter::KING),
        castling: true,
        double_step: true,
        first_rank_step: false,
        pockets: false,
        winning_checks: None,
    };
}

#[derive(Debug)]
pub struct Preset {
    pub name: &'static str,
    /// As a PGN Variant tag has it.
    pub tag: &'static str,
    /// Further spellings, in lower case, with only their letters and digits.
    pub aliases: &'static [&'static str],
    pub laws: Laws,
    pub size: Size,
    /// The name, letter, Betza notation and value of each kind that is not standard.
    pub kinds: &'static [(&'static str, &'static str, &'static str, f64)],
    pub promotions: &'static str,
    pub start: &'static str,
}
