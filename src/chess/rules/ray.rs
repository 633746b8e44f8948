//! One step, repeated. [`Ray::reach`] is the only place that says where a piece can go: every
//! table of the generator is filled from it.

use crate::types::{Bitboard, Direction, Square};

/// What other pieces do to a ray.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RayMode {
    /// The first piece that it lands on stops it.
    Free,
    /// So does any piece that a step would leap over.
    Lame,
    /// It begins beyond the first piece that it would land on, its screen.
    Hop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ray {
    pub step: Direction,
    pub mode: RayMode,
    /// The rank, from 0, that a pawn's double step starts on.
    pub only_from: Option<u8>,
    /// The most steps that it takes: for a hop, after the screen.
    pub limit: u8,
}

impl Ray {
    /// The limit beyond which the edge of the board always comes first.
    pub fn longest(step: Direction, mode: RayMode) -> u8 {
        7 / step.length() - u8::from(mode == RayMode::Hop)
    }

    /// The squares that it could land on, nearest first. For a hop, screens are among them.
    pub fn path(self, from: Square) -> impl Iterator<Item = Square> {
        let steps = match self.only_from {
            Some(rank) if rank != from.rank() => 0,
            _ if self.mode == RayMode::Hop => 7,
            _ => self.limit,
        };
        from.ray(self.step).take(steps.into())
    }

    /// Where it gets to among `occupied`, up to and including the piece that stops it.
    pub fn reach(self, from: Square, occupied: Bitboard) -> Bitboard {
        let mut path = self.path(from);
        if self.mode == RayMode::Hop {
            path.find(|&square| occupied.contains(square));
        }
        let mut reached = Bitboard::EMPTY;
        for square in path.take(self.limit.into()) {
            if (self.legs(square) & occupied).any() {
                break;
            }
            reached |= square.bit();
            if occupied.contains(square) {
                break;
            }
        }
        reached
    }

    /// Where it gets to if the other pieces stand as it needs them.
    pub fn range(self, from: Square) -> Bitboard {
        self.path(from).skip(usize::from(self.mode == RayMode::Hop)).collect()
    }

    /// The squares that decide whether it gets to `to`: none, if that is out of its range.
    pub fn way(self, from: Square, to: Square) -> Bitboard {
        let mut way = Bitboard::EMPTY;
        for square in self.path(from) {
            way |= self.legs(square);
            if square == to {
                return way;
            }
            way |= square.bit();
        }
        Bitboard::EMPTY
    }

    /// What a lame step that lands on `to` passes over: it goes straight, and then diagonally.
    fn legs(self, to: Square) -> Bitboard {
        if self.mode != RayMode::Lame {
            return Bitboard::EMPTY;
        }
        let files = self.step.files();
        let ranks = self.step.ranks();
        let length = self.step.length();
        let short_of = |part: i8, left: u8| part.signum() * part.abs().min(left as i8);
        let before = |left| to.before(Direction::of(short_of(files, left), short_of(ranks, left)));
        (1..length).map(before).collect()
    }
}

/// Where any of `rays` leads.
pub fn reach(rays: &[Ray], from: Square, occupied: Bitboard) -> Bitboard {
    rays.iter().fold(Bitboard::EMPTY, |all, ray| all | ray.reach(from, occupied))
}
