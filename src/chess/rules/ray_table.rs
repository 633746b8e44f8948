//! A ray that is not on the queen's tables, compiled: a rider's, a hopper's or a lame leaper's.

use std::array::from_fn;

use super::ray::{Ray, RayMode};
use crate::types::{Bitboard, Square};

#[derive(Debug)]
pub struct RayTable {
    pub ray: Ray,
    /// Whether the step leads to higher squares.
    rising: bool,
    /// From each square of an empty board: all the way to the edge, and as far as the limit.
    lines: [(Bitboard, Bitboard); 64],
}

impl RayTable {
    pub fn new(ray: Ray) -> Self {
        let free = Ray { mode: RayMode::Free, ..ray };
        let lines = from_fn(|from| {
            let open = |ray: Ray| ray.reach(Square::new(from as u8), Bitboard::EMPTY);
            (open(Ray { limit: 7, ..free }), open(free))
        });
        Self { ray, rising: ray.step.offset() > 0, lines }
    }

    /// Whether `to` lies in the ray's direction.
    #[inline]
    pub fn heads_for(&self, from: Square, to: Square) -> bool {
        self.lines[from.index()].0.contains(to)
    }

    /// What [`Ray::reach`] gives. A hop is a free ray that starts again at its screen.
    #[inline]
    pub fn reach(&self, from: Square, occupied: Bitboard) -> Bitboard {
        let start = match self.ray.mode {
            RayMode::Free => Some(from),
            RayMode::Lame => return self.ray.reach(from, occupied),
            RayMode::Hop if self.rising => (self.lines[from.index()].0 & occupied).first(),
            RayMode::Hop => (self.lines[from.index()].0 & occupied).last(),
        };
        let Bitboard(path) = start.map_or(Bitboard::EMPTY, |start| self.lines[start.index()].1);
        let blockers = path & occupied.0;
        Bitboard(match self.rising {
            true => path & (blockers ^ blockers.wrapping_sub(1)),
            false => path & !0 << (blockers | 1).ilog2(),
        })
    }
}
