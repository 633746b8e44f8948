//! A strategy compiled into tables.

use std::array::from_fn;

use super::engine::Engine;
use super::strategy::{Ray, reach};
use super::{Bitboard, Color, MoveType, Square, Strategy};

/// Where a piece can go from one square of an empty board, split by what can stop it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reach {
    /// First steps, which nothing blocks.
    pub leaps: Bitboard,
    /// Further steps through neighbouring squares: blocked exactly as a queen would be.
    pub slides: Bitboard,
    /// Further steps of a repeated leap, as of the nightrider.
    pub rides: Bitboard,
}

impl Reach {
    #[inline(always)]
    pub fn all(&self) -> Bitboard {
        self.leaps | self.slides | self.rides
    }
}

/// The tables of one strategy for one colour. Pairs are indexed by [`MoveType`].
#[derive(Debug)]
pub struct Movement {
    reach: [[Reach; 2]; 64],
    /// The squares from which each square can be reached on an empty board.
    sources: [Bitboard; 64],
    riders: [Vec<Ray>; 2],
}

impl Movement {
    pub fn compile(strategy: &Strategy, color: Color) -> Self {
        let rays = [MoveType::Move, MoveType::Attack].map(|kind| strategy.rays(color, kind));
        let repeated = |adjacent: bool| {
            let wanted = move |ray: &Ray| ray.limit > 1 && ray.step.is_adjacent() == adjacent;
            rays.each_ref().map(|rays| rays.iter().copied().filter(wanted).collect::<Vec<_>>())
        };
        let (sliders, riders) = (repeated(true), repeated(false));
        let mut sources = [Bitboard::EMPTY; 64];
        let reach = from_fn(|index| {
            let from = Square::new(index as u8);
            from_fn(|kind| {
                let leaps = reach(&rays[kind], from, Bitboard::FULL);
                let slides = reach(&sliders[kind], from, Bitboard::EMPTY) & !leaps;
                let rides = reach(&riders[kind], from, Bitboard::EMPTY) & !leaps;
                for to in leaps | slides | rides {
                    sources[to.index()] |= from.bit();
                }
                Reach { leaps, slides, rides }
            })
        });
        Self { reach, sources, riders }
    }

    /// Whether this does exactly what `parts` do together.
    pub fn is_union_of(&self, parts: &[&Self]) -> bool {
        (0..64).all(|square| {
            (0..2).all(|kind| {
                let mut union = Reach::default();
                for part in parts.iter().map(|part| part.reach[square][kind]) {
                    union.leaps |= part.leaps;
                    union.slides |= part.slides;
                    union.rides |= part.rides;
                }
                union == self.reach[square][kind]
            })
        })
    }

    #[inline(always)]
    pub fn reach(&self, from: Square, move_type: MoveType) -> &Reach {
        &self.reach[from.index()][move_type as usize]
    }

    #[inline(always)]
    pub fn sources(&self, to: Square) -> Bitboard {
        self.sources[to.index()]
    }

    /// Where the piece gets to among `occupied`, first blockers included.
    #[inline(always)]
    pub fn targets<E: Engine>(
        &self,
        engine: E,
        from: Square,
        move_type: MoveType,
        occupied: Bitboard,
    ) -> Bitboard {
        let Reach { leaps, slides, rides } = *self.reach(from, move_type);
        let mut targets = leaps;
        // In standard chess the look-up is cheaper than a branch on the kind of piece.
        if !E::EXOTIC || slides.any() {
            targets |=
                slides & (engine.orthogonal(from, occupied) | engine.diagonal(from, occupied));
        }
        if E::EXOTIC && rides.any() {
            targets |= reach(&self.riders[move_type as usize], from, occupied);
        }
        targets
    }
}
