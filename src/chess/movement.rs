//! A strategy compiled into tables.

use std::array::from_fn;

use super::engine::Engine;
use super::strategy::{Ray, reach};
use super::{Bitboard, Color, Direction, MoveType, Square, Strategy};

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
    slides_orthogonally: bool,
    slides_diagonally: bool,
    rides: bool,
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
        let slides =
            |steps: [Direction; 4]| sliders.iter().flatten().any(|ray| steps.contains(&ray.step));
        Self {
            reach,
            sources,
            slides_orthogonally: slides(Direction::ORTHOGONAL),
            slides_diagonally: slides(Direction::DIAGONAL),
            rides: riders.iter().any(|rays| !rays.is_empty()),
            riders,
        }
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

    /// Whether the piece gets to one square among `occupied`.
    #[inline(always)]
    pub fn reaches<E: Engine>(
        &self,
        engine: E,
        from: Square,
        to: Square,
        move_type: MoveType,
        occupied: Bitboard,
    ) -> bool {
        let Reach { leaps, slides, rides } = *self.reach(from, move_type);
        // Two tests joined without a branch, since leapers and sliders come in no order.
        leaps.contains(to)
            | (engine.tables().between(from, to) & occupied | to.bit() & !slides).is_empty()
            || E::EXOTIC && rides.contains(to) && self.ride(from, move_type, occupied).contains(to)
    }

    /// Where the piece gets to among `occupied`, first blockers included, by moving and by attacking.
    #[inline(always)]
    pub fn targets<E: Engine>(
        &self,
        engine: E,
        from: Square,
        occupied: Bitboard,
    ) -> (Bitboard, Bitboard) {
        let [moving, attacking] = &self.reach[from.index()];
        let (mut moves, mut attacks) = (moving.leaps, attacking.leaps);
        if self.slides_orthogonally | self.slides_diagonally {
            let mut sight = Bitboard::EMPTY;
            if self.slides_orthogonally {
                sight |= engine.orthogonal(from, occupied);
            }
            if self.slides_diagonally {
                sight |= engine.diagonal(from, occupied);
            }
            (moves, attacks) = (moves | moving.slides & sight, attacks | attacking.slides & sight);
        }
        if self.rides {
            moves |= self.ride(from, MoveType::Move, occupied);
            attacks |= self.ride(from, MoveType::Attack, occupied);
        }
        (moves, attacks)
    }

    #[inline(never)]
    fn ride(&self, from: Square, move_type: MoveType, occupied: Bitboard) -> Bitboard {
        reach(&self.riders[move_type as usize], from, occupied)
    }
}
