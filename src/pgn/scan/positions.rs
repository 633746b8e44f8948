//! Looking for a position along a game's main line.

use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::material::Material;
use crate::packed::{Packed, home_pawns};
use crate::parse::Game;
use chess::{Color, Grammar, Letter, Piece, Position, Rules, Square};

/// Positions, compared as for repetition.
#[derive(Clone, Debug)]
struct Keys {
    sorted: Vec<u64>,
    /// A bit for the occupied squares of each, which spares nearly every other position its key.
    sieve: Vec<u64>,
    /// A bit for the [`home_pawns`] of each.
    homes: Vec<u64>,
}

impl Keys {
    const SIEVE_BITS: u32 = 18;

    fn bit(position: &Position) -> usize {
        (position.occupied().narrow().0.wrapping_mul(0x9E37_79B9_7F4A_7C15)
            >> (64 - Self::SIEVE_BITS)) as usize
    }

    fn of(positions: &[Position]) -> Self {
        let (mut sorted, mut sieve) = (Vec::new(), vec![0; 1 << (Self::SIEVE_BITS - 6)]);
        let mut homes = vec![0; 1 << 10];
        for position in positions {
            homes[usize::from(home_pawns(position) / 64)] |= 1 << (home_pawns(position) % 64);
            sorted.push(position.key());
            sieve[Self::bit(position) / 64] |= 1 << (Self::bit(position) % 64);
        }
        sorted.sort_unstable();
        Self { sorted, sieve, homes }
    }

    fn has_home(&self, pawns: u16) -> bool {
        self.homes[usize::from(pawns / 64)] >> (pawns % 64) & 1 == 1
    }

    #[inline]
    fn contains(&self, position: &Position) -> bool {
        self.sieve[Self::bit(position) / 64] >> (Self::bit(position) % 64) & 1 == 1
            && self.sorted.binary_search(&position.key()).is_ok()
    }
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
    home_pawns: u16,
    /// The same for xiangqi, if it has an H or an E, which are N and B there.
    in_xiangqi: Option<Box<Self>>,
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
        let home_bit = |&(square, piece): &(Square, Option<Piece>)| {
            let color = piece.filter(|piece| piece.letter() == Letter::PAWN)?.color();
            let is_home = square.is_narrow() && square.rank() == color.rank(1);
            is_home.then(|| 1 << (square.file() + if color.is_white() { 0 } else { 8 }))
        };
        let named = pieces.iter().filter_map(home_bit).fold(0, |all, bit| all | bit);
        let shared =
            positions.into_iter().flatten().map(home_pawns).reduce(|one, other| one & other);
        let home_pawns = named | shared.unwrap_or(0);
        let meant = |piece: Piece| Grammar::XIANGQI.meant(piece.letter()).of(piece.color());
        let letters = (pieces.iter().filter_map(|(_, piece)| piece.map(Piece::letter)))
            .chain(material.iter().flatten().flat_map(Material::letters));
        let in_xiangqi = { letters }.any(|one| Grammar::XIANGQI.meant(one) != one).then(|| {
            let pieces = pieces.iter().map(|&(square, piece)| (square, piece.map(meant))).collect();
            let material =
                material.as_ref().map(|all| all.iter().map(|one| one.map(meant)).collect());
            Box::new(Self::new(positions, pieces, material, test.clone(), stable_plies))
        });
        Self {
            in_xiangqi,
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
        let swap = |piece: Piece| piece.letter().of(!piece.color());
        let mirror =
            |&(square, piece): &(Square, Option<Piece>)| (square.mirrored(ranks), piece.map(swap));
        let pieces = self.pieces.iter().map(mirror).collect();
        let material =
            self.material.as_ref().map(|all| all.iter().map(|one| one.map(swap)).collect());
        let test = self.test.as_ref().map(|test| test.mirrored());
        Self::new(positions, pieces, material, test, self.stable_plies)
    }

    /// With its letters as these rules read them.
    #[inline]
    pub(super) fn read_by(&self, rules: &Rules) -> &Self {
        self.in_xiangqi.as_deref().filter(|_| rules.is_xiangqi()).unwrap_or(self)
    }

    #[inline(always)]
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

    /// Whether a game of standard chess could have met the conditions, to judge by its promotions and the
    /// `pieces` that it ends with, of which it has `count` of each kind.
    fn could_precede(
        &self,
        pieces: u32,
        count: impl Fn(Piece) -> u32,
        promotions: impl Fn() -> u32,
    ) -> bool {
        // Only a promotion adds to the pieces of any kind.
        let least_excess =
            |all: &Vec<Material>| all.iter().map(|one| one.excess(pieces, &count)).min();
        pieces <= *self.piece_count.end()
            && Color::ALL.map(|color| count(Letter::PAWN.of(color))).iter().sum::<u32>()
                <= self.most_pawns
            && self.material.as_ref().and_then(least_excess).is_none_or(|over| over <= promotions())
    }

    /// False only for a packed game of standard chess that never has the pieces that are looked for.
    pub(super) fn could_match(&self, packed: Packed) -> bool {
        let Some(summary) = packed.summary() else { return true };
        let has_home = |keys: &Keys| summary.home_pawns().any(|pawns| keys.has_home(pawns));
        if !self.keys.as_ref().is_none_or(has_home)
            || !self.could_precede(
                summary.pieces(),
                |piece| summary.count(piece),
                || summary.promotions(),
            )
        {
            return false;
        }
        let mut position = Rules::standard().start();
        let mut is_found = self.matches(&position);
        let replayed = packed.replay(
            Rules::standard(),
            &mut position,
            #[inline(always)]
            |_, position| {
                is_found |= self.matches(position);
                !is_found && self.could_follow(position)
            },
        );
        replayed.is_err() || is_found
    }

    /// Whether one that stands so still could.
    #[inline]
    fn could_follow(&self, position: &Position) -> bool {
        position.occupied().len() >= *self.piece_count.start()
            && self.home_pawns & !home_pawns(position) == 0
    }

    /// The plies played when the conditions first hold and go on holding, if fewer than `limit`.
    pub(super) fn first_match(&self, game: &Game, limit: usize) -> Option<usize> {
        let mut position = game.start?;
        let is_standard = game.rules.is_standard();
        let Game { end, plays, .. } = game;
        let promotions = || plays.iter().filter(|play| play.promotion().is_some()).count() as u32;
        if is_standard
            && !self.could_precede(
                end.occupied().len(),
                |piece| end.squares_of(piece).len(),
                promotions,
            )
        {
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
