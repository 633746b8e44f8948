//! One training example, in 96 bytes. Planes that show the past add a `Past` of 272.

use super::planes::{Past, Placement};
use base::rng::mix;
use chess::{Color, Position, Right, Rules, Setup, Square, Validation, Wing};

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

#[derive(Clone)]
pub struct Sample {
    pub label: Label,
    /// The bits of each extra column's value: see [`Extra`](super::Extra).
    pub extras: Box<[u64]>,
    pub(super) position: CompactPosition,
    pub(super) past: Option<Box<Past>>,
}

/// What it takes to encode a row of a batch.
pub trait Example: Sync {
    fn position(&self, rules: &Rules) -> Position;

    /// With none, the position is the start of a game.
    fn past(&self) -> Option<&Past>;

    fn action(&self) -> u16;

    /// A number that tells it from the others of its source.
    fn id(&self) -> u64;
}

impl Example for Sample {
    #[inline]
    fn position(&self, rules: &Rules) -> Position {
        self.position.unpack(rules)
    }

    fn past(&self) -> Option<&Past> {
        self.past.as_deref()
    }

    fn action(&self) -> u16 {
        self.label.action
    }

    fn id(&self) -> u64 {
        mix(self.label.game as u64) ^ self.label.ply as u64
    }
}

#[derive(Clone)]
pub(super) enum CompactPosition {
    Standard(Packed),
    Whole(Box<Position>),
}

impl CompactPosition {
    #[inline]
    pub fn of(rules: &Rules, position: &Position) -> Self {
        let packed = rules.is_standard().then(|| Packed::of(position)).flatten();
        packed.map_or_else(|| Self::Whole(Box::new(*position)), Self::Standard)
    }

    #[inline]
    pub fn unpack(&self, rules: &Rules) -> Position {
        match self {
            Self::Standard(packed) => packed.unpack(rules),
            Self::Whole(position) => **position,
        }
    }
}

/// A position of standard chess, with clocks of a usual size.
#[derive(Clone)]
pub(super) struct Packed {
    placement: Placement,
    rights: [[Option<Right>; 2]; 2],
    en_passant: Option<Square>,
    turn: Color,
    chess960: bool,
    halfmove_clock: u16,
    fullmove_number: u16,
}

impl Packed {
    #[inline]
    fn of(position: &Position) -> Option<Self> {
        let right =
            |color, wing| position.castling_right(color, wing).map(|rook| Right::File(rook.file()));
        Some(Self {
            placement: Placement::of(position),
            rights: [Color::Black, Color::White]
                .map(|color| Wing::ALL.map(|wing| right(color, wing))),
            en_passant: position.en_passant(),
            turn: position.turn(),
            chess960: position.is_chess960(),
            halfmove_clock: position.halfmove_clock().try_into().ok()?,
            fullmove_number: position.fullmove_number().try_into().ok()?,
        })
    }

    #[inline]
    fn unpack(&self, rules: &Rules) -> Position {
        let mut setup = Setup::empty();
        for (index, piece) in (0..).zip(self.placement.pieces()) {
            setup.put(Square::new(index), piece);
        }
        setup.turn = self.turn;
        setup.rights = self.rights;
        setup.en_passant = self.en_passant;
        setup.halfmove_clock = self.halfmove_clock.into();
        setup.fullmove_number = self.fullmove_number.into();
        setup.build(rules, Some(self.chess960), Validation::None).expect("it was a position before")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use base::rng::Rng;

    #[test]
    fn the_sizes_are_those_in_the_manual() {
        assert_eq!((size_of::<Sample>(), size_of::<Past>()), (96, 272));
    }

    #[test]
    fn packing_loses_nothing() {
        let rules = Rules::standard();
        let mut rng = Rng::new(1);
        for number in (0..960).step_by(7) {
            let setup = Setup::chess960(rules, number);
            let mut position = setup.build(rules, None, Validation::Reachable).unwrap();
            for _ in 0..200 {
                let unpacked = CompactPosition::of(rules, &position).unpack(rules);
                let plays = position.legal_plays(rules);
                assert!(unpacked.equals(&position));
                assert_eq!(unpacked.is_chess960(), position.is_chess960());
                let Some(&play) = plays.get(rng.below(plays.len())) else { break };
                position.apply(rules, play);
            }
        }
    }
}
