//! Looking for a position along a game's main line.

use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::material::Material;
use crate::parse::Game;
use chess::{Color, Letter, Piece, Position, Rules, Square, SquareSet};

/// Positions, compared as for repetition.
#[derive(Clone, Debug)]
struct Keys {
    sorted: Vec<u64>,
    /// A bit for the occupied squares of each, which spares nearly every other position its key.
    sieve: Vec<u64>,
}

impl Keys {
    const SIEVE_BITS: u32 = 18;

    fn bit(position: &Position) -> usize {
        (position.occupied().narrow().0.wrapping_mul(0x9E37_79B9_7F4A_7C15)
            >> (64 - Self::SIEVE_BITS)) as usize
    }

    fn of(positions: &[Position]) -> Self {
        let (mut sorted, mut sieve) = (Vec::new(), vec![0; 1 << (Self::SIEVE_BITS - 6)]);
        for position in positions {
            sorted.push(position.key());
            sieve[Self::bit(position) / 64] |= 1 << (Self::bit(position) % 64);
        }
        sorted.sort_unstable();
        Self { sorted, sieve }
    }

    #[inline]
    fn contains(&self, position: &Position) -> bool {
        self.sieve[Self::bit(position) / 64] >> (Self::bit(position) % 64) & 1 == 1
            && self.sorted.binary_search(&position.key()).is_ok()
    }
}

/// The pawns that have not moved.
#[inline]
fn home_pawns(position: &Position) -> SquareSet {
    let of = |color: Color| position.side(color) & SquareSet::rank(color.rank(1));
    position.standard_kinds()[0] & (of(Color::White) | of(Color::Black))
}

/// Is shown every position of a game in turn, with whether the other conditions hold there, and
/// tells whether all do.
pub type GameTest<'a> = Box<dyn FnMut(&Position, bool) -> bool + 'a>;

/// A condition on a position that is defined above this crate.
pub trait PositionTest: Debug + Send + Sync {
    fn for_game<'a>(&'a self, rules: &'a Rules) -> GameTest<'a>;

    /// With the colours swapped.
    fn mirrored(&self) -> Arc<dyn PositionTest>;
}

/// Conditions that one position must meet together. In a list, any item will do.
#[derive(Clone, Debug)]
pub struct PositionFilter {
    keys: Option<Keys>,
    pieces: Vec<(Square, Option<Piece>)>,
    material: Option<Vec<Material>>,
    test: Option<Arc<dyn PositionTest>>,
    /// For how many more plies they must go on holding.
    stable_plies: usize,
    // In standard chess pieces only leave the board, and pawns never come home. So these, which
    // every match meets, end most searches early.
    piece_count: RangeInclusive<u32>,
    most_pawns: u32,
    home_pawns: SquareSet,
}

fn spanning(ranges: impl Iterator<Item = RangeInclusive<u32>>) -> RangeInclusive<u32> {
    let (least, most) = ranges.fold((u32::MAX, 0), |(least, most), range| {
        (least.min(*range.start()), most.max(*range.end()))
    });
    least..=most
}

impl PositionFilter {
    pub fn new(
        positions: Option<&[Position]>,
        pieces: Vec<(Square, Option<Piece>)>,
        material: Option<Vec<Material>>,
        test: Option<Arc<dyn PositionTest>>,
        stable_plies: usize,
    ) -> Self {
        let pawns = |position: &Position| position.standard_kinds()[0].len();
        let (piece_count, most_pawns) = match (positions, &material) {
            (Some(positions), _) => (
                spanning(positions.iter().map(|at| at.occupied().len()..=at.occupied().len())),
                positions.iter().map(pawns).max().unwrap_or(0),
            ),
            (None, Some(material)) => (
                spanning(material.iter().map(|one| one.count(|_| true))),
                *spanning(material.iter().map(|one| one.count(|kind| kind == Letter::PAWN))).end(),
            ),
            (None, None) => (0..=u32::MAX, u32::MAX),
        };
        let is_home = |&&(square, piece): &&(Square, Option<Piece>)| {
            piece.is_some_and(|piece| {
                piece.letter() == Letter::PAWN && square.rank() == piece.color().rank(1)
            })
        };
        let named: SquareSet = pieces.iter().filter(is_home).map(|&(square, _)| square).collect();
        let shared =
            positions.into_iter().flatten().map(home_pawns).reduce(|one, other| one & other);
        let home_pawns = named | shared.unwrap_or(SquareSet::EMPTY);
        Self {
            keys: positions.map(Keys::of),
            pieces,
            material,
            test,
            stable_plies,
            piece_count,
            most_pawns,
            home_pawns,
        }
    }

    /// The same with colours and ranks swapped. The positions have been mirrored already.
    pub(super) fn mirrored(&self, positions: Option<&[Position]>, ranks: u8) -> Self {
        let mirror = |&(square, piece): &(Square, Option<Piece>)| {
            (square.mirrored(ranks), piece.map(|piece| piece.letter().of(!piece.color())))
        };
        let pieces = self.pieces.iter().map(mirror).collect();
        let material =
            self.material.as_ref().map(|all| all.iter().map(Material::mirrored).collect());
        let test = self.test.as_ref().map(|test| test.mirrored());
        Self::new(positions, pieces, material, test, self.stable_plies)
    }

    #[inline]
    fn matches(&self, position: &Position) -> bool {
        self.keys.as_ref().is_none_or(|keys| keys.contains(position))
            && self.pieces.iter().all(|&(square, piece)| position.piece_at(square) == piece)
            && self.material.as_ref().is_none_or(|material| {
                self.piece_count.contains(&position.occupied().len())
                    && material.iter().any(|one| one.matches(position))
            })
    }

    /// Whether the conditions hold in a position that has no game.
    pub(super) fn holds(&self, rules: &Rules, position: &Position) -> bool {
        self.matches(position)
            && self.test.as_ref().is_none_or(|test| test.for_game(rules)(position, true))
    }

    /// Whether a game of standard chess could have met the conditions, to judge by its end.
    fn could_precede(&self, Game { end, plays, .. }: &Game) -> bool {
        // Only a promotion adds to the pieces of any kind.
        let promotions = || plays.iter().filter(|play| play.promotion().is_some()).count() as u32;
        let least_excess = |all: &Vec<Material>| all.iter().map(|one| one.excess(end)).min();
        end.occupied().len() <= *self.piece_count.end()
            && end.standard_kinds()[0].len() <= self.most_pawns
            && self.material.as_ref().and_then(least_excess).is_none_or(|over| over <= promotions())
    }

    /// Whether one that stands so still could.
    #[inline]
    fn could_follow(&self, position: &Position) -> bool {
        position.occupied().len() >= *self.piece_count.start()
            && (self.home_pawns & !home_pawns(position)).is_empty()
    }

    /// The plies played when the conditions first hold and go on holding, if fewer than `limit`.
    pub(super) fn first_match(&self, game: &Game, limit: usize) -> Option<usize> {
        let mut position = game.start?;
        let is_standard = game.rules.is_standard();
        if is_standard && !self.could_precede(game) {
            return None;
        }
        let mut test = self.test.as_ref().map(|test| test.for_game(&game.rules));
        let mut since = 0;
        let mut plies = 0;
        while since < limit {
            let is_candidate = self.matches(&position);
            if test.as_mut().map_or(is_candidate, |test| test(&position, is_candidate)) {
                if plies - since == self.stable_plies {
                    return Some(since);
                }
            } else if is_standard && !self.could_follow(&position) {
                break;
            } else {
                since = plies + 1;
            }
            position.apply(&game.rules, *game.plays.get(plies)?);
            plies += 1;
        }
        None
    }
}
