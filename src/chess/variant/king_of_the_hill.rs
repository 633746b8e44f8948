//! King of the hill: a king that reaches the centre wins.

use super::chess::CHESS;
use crate::rules::{Laws, Preset, Variant};
use crate::types::{Bitboard, Outcome, Position, Size};

pub const KING_OF_THE_HILL: Preset = Preset {
    name: "kingofthehill",
    tag: "King of the Hill",
    aliases: &["koth"],
    laws: Laws { variant: Variant::KingOfTheHill, ..Laws::CHESS },
    ..CHESS
};

/// The hill is where the middle one or two files cross the middle one or two ranks.
#[inline]
pub fn ending(size: Size, position: &Position) -> Option<Outcome> {
    let middle = |line: fn(u8) -> Bitboard, lines: u8| line((lines - 1) / 2) | line(lines / 2);
    let hill = middle(Bitboard::file, size.files()) & middle(Bitboard::rank, size.ranks());
    Outcome::by_variant(position.turn, |color| (position.boards.kings(color) & hill).any())
}
