//! One training example, in 80 bytes. The pgx planes add a `Past` of 272.

use super::history::Past;
use super::placement::Placement;
use crate::chess::{Color, Position, Right, Rules, Setup, Square, Validation, Wing};

/// What a batch tells of a position, besides its planes and its mask.
#[derive(Clone, Copy, Debug)]
pub struct Label {
    pub action: u16,
    /// The result for the mover: 1, 0, -1, or NaN if unknown.
    pub value: f32,
    /// The mover's rating, or 0.
    pub elo: i32,
    pub game: i64,
    /// The number of the move played, from 1.
    pub ply: i32,
}

pub struct Sample {
    pub label: Label,
    pub(super) position: Packed,
    pub(super) past: Option<Box<Past>>,
}

/// A position without its move number, which no plane shows.
pub(super) struct Packed {
    placement: Placement,
    rights: [[Option<Right>; 2]; 2],
    en_passant: Option<Square>,
    turn: Color,
    chess960: bool,
    halfmove_clock: u32,
}

impl Packed {
    #[inline]
    pub fn of(position: &Position) -> Self {
        let right = |color, wing| {
            position.castling_right(color, wing).map(|castle| Right::File(castle.rook.file()))
        };
        Self {
            placement: Placement::of(position),
            rights: [Color::Black, Color::White]
                .map(|color| Wing::ALL.map(|wing| right(color, wing))),
            en_passant: position.en_passant(),
            turn: position.turn(),
            chess960: position.is_chess960(),
            halfmove_clock: position.halfmove_clock(),
        }
    }

    #[inline]
    pub fn unpack(&self, rules: &Rules) -> Position {
        let mut setup = Setup::empty();
        setup.place(rules, self.placement.pieces());
        (setup.turn, setup.rights) = (self.turn, self.rights);
        (setup.en_passant, setup.halfmove_clock) = (self.en_passant, self.halfmove_clock);
        setup.build(rules, Some(self.chess960), Validation::None).expect("it was a position before")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rng::Rng;

    #[test]
    fn the_sizes_are_those_in_the_manual() {
        assert_eq!((size_of::<Sample>(), size_of::<Past>()), (80, 272));
    }

    #[test]
    fn packing_loses_nothing() {
        let (rules, mut rng) = (Rules::standard(), Rng::new(1));
        for number in (0..960).step_by(7) {
            let setup = Setup::chess960(rules, number);
            let mut position = setup.build(rules, None, Validation::Reachable).unwrap();
            for _ in 0..200 {
                let (unpacked, plays) =
                    (Packed::of(&position).unpack(rules), position.legal_plays(rules));
                assert!(unpacked.repeats(&position));
                assert_eq!(unpacked.is_chess960(), position.is_chess960());
                assert_eq!(unpacked.halfmove_clock(), position.halfmove_clock());
                let Some(&play) = plays.get(rng.below(plays.len())) else { break };
                position.apply(rules, play);
            }
        }
    }
}
