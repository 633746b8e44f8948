//! The look-up tables that all rules share, filled from the standard strategies on first use.

use std::array::from_fn;
use std::sync::LazyLock;

use super::kind::PieceKind;
use super::ray::{Ray, reach};
use super::strategy::MoveType;
use crate::types::{Bitboard, Castle, Color, Size, Square};

pub static TABLES: LazyLock<Tables> = LazyLock::new(Tables::new);

/// A way to find where the rook and the bishop get to, first blockers included.
pub trait Sliders: Copy {
    fn tables(self) -> &'static Tables;
    fn orthogonal(self, from: Square, occupied: Bitboard) -> Bitboard;
    fn diagonal(self, from: Square, occupied: Bitboard) -> Bitboard;
}

/// A slider's line through one square, as the parts below and above that square.
#[derive(Clone, Copy, Debug)]
struct Line {
    below: u64,
    above: u64,
}

/// One of the two basic sliders on one square.
#[derive(Clone, Copy, Debug)]
pub struct Slider([Line; 2]);

impl Slider {
    fn new(rays: &[Ray], from: Square) -> Self {
        let path = |ray: &Ray| ray.reach(from, Bitboard::EMPTY).0;
        let rising: Vec<&Ray> = rays.iter().filter(|ray| ray.step.offset() > 0).collect();
        Self(from_fn(|line| {
            let falling = rays.iter().find(|ray| ray.step == rising[line].step.reversed());
            Line { below: falling.map_or(0, path), above: path(rising[line]) }
        }))
    }

    /// The targets, by arithmetic: subtracting the nearest blocker below from the blockers above
    /// borrows through exactly the squares between. A table is quicker only while it is cached.
    #[inline(always)]
    pub fn targets(&self, occupied: Bitboard) -> Bitboard {
        let along = |Line { below, above }| {
            let nearest_below = 1u64 << (occupied.0 & below | 1).ilog2();
            let higher = occupied.0 & above;
            (below | above) & (higher ^ higher.wrapping_sub(nearest_below))
        };
        Bitboard(along(self.0[0]) | along(self.0[1]))
    }
}

/// The squares from which each basic movement could attack some square of a zone.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub struct Threats {
    pub jumps: Bitboard,
    pub diagonal: Bitboard,
    pub orthogonal: Bitboard,
}

/// The standard pieces' tables, by square. Their targets are those of an empty board.
#[derive(Debug)]
pub struct Tables {
    pub orthogonal: [Slider; 64],
    pub diagonal: [Slider; 64],
    pub rook: [Bitboard; 64],
    pub bishop: [Bitboard; 64],
    pub knight: [Bitboard; 64],
    pub king: [Bitboard; 64],
    /// By colour.
    pub pawn_attacks: [[Bitboard; 64]; 2],
    /// For each [`king_zone`].
    pub threats: [[Threats; 64]; 2],
    between: [[Bitboard; 64]; 64],
}

/// Where a standard king could step from `from`, and with `castling` what it could cross too.
pub fn king_zone(steps: &[Bitboard; 64], from: usize, castling: bool) -> Bitboard {
    steps[from] | Castle::any_king_path(Square::new(from as u8)).when(castling)
}

impl Tables {
    fn new() -> Self {
        let [pawn, knight, bishop, rook, queen, king] = PieceKind::standard();
        let rays =
            |kind: &PieceKind, color| kind.strategy.rays(color, MoveType::Attack, Size::FULL);
        let open = |kind: &PieceKind, color| -> [Bitboard; 64] {
            let rays = rays(kind, color);
            from_fn(|from| reach(&rays, Square::new(from as u8), Bitboard::EMPTY))
        };
        let [orthogonal, diagonal] = [rook, bishop].map(|kind| {
            let rays = rays(kind, Color::White);
            from_fn(|from| Slider::new(&rays, Square::new(from as u8)))
        });

        let mut between = [[Bitboard::EMPTY; 64]; 64];
        for ray in rays(queen, Color::White) {
            for from in Square::all() {
                ray.path(from).fold(Bitboard::EMPTY, |passed, to| {
                    between[from.index()][to.index()] = passed;
                    passed | to.bit()
                });
            }
        }

        let [knight, bishop, rook, king] =
            [knight, bishop, rook, king].map(|k| open(k, Color::White));
        let threats = [false, true].map(|castling| {
            from_fn(|from| {
                let around = |table: &[Bitboard; 64]| {
                    king_zone(&king, from, castling).union_of(|square| table[square.index()])
                };
                Threats {
                    jumps: around(&knight),
                    diagonal: around(&bishop),
                    orthogonal: around(&rook),
                }
            })
        });
        let pawn_attacks = [Color::Black, Color::White].map(|color| open(pawn, color));
        Self { orthogonal, diagonal, rook, bishop, knight, king, pawn_attacks, threats, between }
    }

    /// The squares strictly between two on one of the queen's lines; otherwise none.
    #[inline]
    pub fn between(&self, from: Square, to: Square) -> Bitboard {
        self.between[from.index()][to.index()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use base::rng::Rng;

    #[test]
    fn sliders_find_what_the_strategies_say() {
        let [_, _, bishop, rook, ..] = PieceKind::standard();
        let mut rng = Rng::new(3);
        for (kind, sliders) in [(bishop, &TABLES.diagonal), (rook, &TABLES.orthogonal)] {
            let rays = kind.strategy.rays(Color::White, MoveType::Attack, Size::FULL);
            for (from, slider) in Square::all().zip(sliders) {
                for occupied in (0..1000).map(|_| Bitboard(rng.next_u64() & rng.next_u64())) {
                    assert_eq!(slider.targets(occupied), reach(&rays, from, occupied));
                }
            }
        }
    }
}
