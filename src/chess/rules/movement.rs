//! A strategy compiled into tables.

use std::array::from_fn;
use std::hint::select_unpredictable;

use super::ray::{Ray, RayMode, reach};
use super::ray_table::RayTable;
use super::strategy::{MoveType, Strategy};
use super::tables::Sliders;
use crate::types::{Bitboard, Color, Direction, Size, Square};

/// Where a piece could go from one square, split by what can stop it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reach {
    /// First steps, which nothing blocks.
    pub leaps: Bitboard,
    /// Further steps through neighbouring squares: blocked exactly as a queen would be.
    pub slides: Bitboard,
    /// The rest, found by walking the ray: repeated leaps, lame leaps and hops.
    pub walks: Bitboard,
}

impl Reach {
    #[inline]
    pub fn all(&self) -> Bitboard {
        self.leaps | self.slides | self.walks
    }
}

/// The tables of one strategy for one colour. Pairs are indexed by [`MoveType`].
#[derive(Debug)]
pub struct Movement {
    reach: [[Reach; 2]; 64],
    /// The squares from which each square could be reached.
    sources: [Bitboard; 64],
    board: Bitboard,
    rays: [Vec<Ray>; 2],
    /// The rays of `Reach::walks`.
    ray_tables: [Vec<RayTable>; 2],
    /// Whether those are the same for moving and for attacking.
    walks_alike: bool,
    slides_orthogonally: bool,
    slides_diagonally: bool,
    walks: bool,
}

impl Movement {
    pub fn compile(strategy: &Strategy, color: Color, size: Size) -> Self {
        let rays = MoveType::ALL.map(|kind| strategy.rays(color, kind, size));
        let those = |wanted: fn(&Ray) -> bool| {
            rays.each_ref().map(|rays| rays.iter().copied().filter(wanted).collect::<Vec<_>>())
        };
        let free = those(|ray| ray.mode == RayMode::Free);
        let sliding =
            those(|ray| ray.mode == RayMode::Free && ray.limit > 1 && ray.step.length() == 1);
        let walked =
            those(|ray| ray.mode != RayMode::Free || ray.limit > 1 && ray.step.length() > 1);
        let board = size.squares();
        let mut sources = [Bitboard::EMPTY; 64];
        let reach = from_fn(|index| {
            let from = Square::new(index as u8);
            let range = |rays: &[Ray]| {
                board & rays.iter().fold(Bitboard::EMPTY, |all, ray| all | ray.range(from))
            };
            from_fn(|kind| {
                let leaps = board & reach(&free[kind], from, Bitboard::FULL);
                let slides = range(&sliding[kind]) & !leaps;
                let walks = range(&walked[kind]) & !leaps;
                for to in leaps | slides | walks {
                    sources[to.index()] |= from.bit();
                }
                Reach { leaps, slides, walks }
            })
        });
        let slides =
            |steps: [Direction; 4]| sliding.iter().flatten().any(|ray| steps.contains(&ray.step));
        Self {
            reach,
            sources,
            board,
            slides_orthogonally: slides(Direction::ORTHOGONAL),
            slides_diagonally: slides(Direction::DIAGONAL),
            walks: walked.iter().any(|rays| !rays.is_empty()),
            walks_alike: walked[0] == walked[1],
            ray_tables: walked.map(|rays| rays.into_iter().map(RayTable::new).collect()),
            rays,
        }
    }

    /// Whether this does exactly what `parts` do together, none of which has walks.
    pub fn is_union_of(&self, parts: &[&Self]) -> bool {
        (0..64).all(|square| {
            (0..2).all(|kind| {
                let mut union = Reach::default();
                for part in parts.iter().map(|part| part.reach[square][kind]) {
                    union.leaps |= part.leaps;
                    union.slides |= part.slides;
                }
                union == self.reach[square][kind]
            })
        })
    }

    pub fn rays(&self, move_type: MoveType) -> &[Ray] {
        &self.rays[move_type as usize]
    }

    #[inline]
    pub fn reach(&self, from: Square, move_type: MoveType) -> &Reach {
        &self.reach[from.index()][move_type as usize]
    }

    #[inline]
    pub fn sources(&self, to: Square) -> Bitboard {
        self.sources[to.index()]
    }

    /// Whether the piece gets to one square among `occupied`.
    #[inline(always)]
    pub fn reaches(
        &self,
        sliders: impl Sliders,
        from: Square,
        to: Square,
        move_type: MoveType,
        occupied: Bitboard,
    ) -> bool {
        let Reach { leaps, slides, walks } = *self.reach(from, move_type);
        // One test for both, since leapers and sliders come in no order that could be predicted.
        let blockers = sliders.tables().between(from, to) & occupied;
        (leaps | select_unpredictable(blockers.is_empty(), slides, Bitboard::EMPTY)).contains(to)
            || walks.contains(to) && self.walk(from, move_type, occupied).contains(to)
    }

    /// Where the piece gets to among `occupied`, first blockers included, by moving and by attacking.
    #[inline(always)]
    pub fn targets(
        &self,
        sliders: impl Sliders,
        from: Square,
        occupied: Bitboard,
    ) -> (Bitboard, Bitboard) {
        let [moving, attacking] = &self.reach[from.index()];
        let mut moves = moving.leaps;
        let mut attacks = attacking.leaps;
        if self.slides_orthogonally | self.slides_diagonally {
            let mut sight = Bitboard::EMPTY;
            if self.slides_orthogonally {
                sight |= sliders.orthogonal(from, occupied);
            }
            if self.slides_diagonally {
                sight |= sliders.diagonal(from, occupied);
            }
            moves |= moving.slides & sight;
            attacks |= attacking.slides & sight;
        }
        if self.walks {
            let walked = self.walk(from, MoveType::Attack, occupied);
            attacks |= walked;
            moves |=
                if self.walks_alike { walked } else { self.walk(from, MoveType::Move, occupied) };
        }
        (moves, attacks)
    }

    #[inline(never)]
    fn walk(&self, from: Square, move_type: MoveType, occupied: Bitboard) -> Bitboard {
        let ray_tables = self.ray_tables[move_type as usize].iter();
        let reached = ray_tables
            .fold(Bitboard::EMPTY, |all, ray_table| all | ray_table.reach(from, occupied));
        reached & self.board
    }

    /// The squares that decide whether a walk from `from` attacks `to`.
    #[inline(never)]
    pub fn way(&self, from: Square, to: Square) -> Bitboard {
        let ray_tables = self.ray_tables[MoveType::Attack as usize].iter();
        let leading = ray_tables.filter(|ray_table| ray_table.heads_for(from, to));
        leading.fold(Bitboard::EMPTY, |all, ray_table| all | ray_table.ray.way(from, to))
    }
}
