//! The look-up tables that all rules share, filled from the standard strategies on first use.

use std::array::from_fn;
use std::sync::LazyLock;

use super::kind::PieceKind;
use super::ray::{Ray, reach};
use super::strategy::MoveType;
use crate::types::{Bitboard, BySquare, Castle, Color, Size, Square, SquareSet, Word};

pub static TABLES: LazyLock<Tables<u64>> = LazyLock::new(Tables::new);
pub static WIDE_TABLES: LazyLock<Tables<u128>> = LazyLock::new(Tables::new);

/// A way to find where the rook and the bishop get to, first blockers included.
pub trait Sliders: Copy {
    type Word: Word;

    fn tables(self) -> &'static Tables<Self::Word>;
    fn orthogonal(self, from: Square, occupied: Bitboard<Self::Word>) -> Bitboard<Self::Word>;
    fn diagonal(self, from: Square, occupied: Bitboard<Self::Word>) -> Bitboard<Self::Word>;
}

/// A slider's line through one square, as the parts below and above that square.
#[derive(Clone, Copy, Debug, Default)]
struct Line<W> {
    below: W,
    above: W,
}

impl<W: Word> Line<W> {
    /// Subtracting the nearest blocker below from the blockers above borrows through exactly the
    /// squares between.
    #[inline(always)]
    fn targets(self, occupied: W) -> W {
        let nearest_below = W::bit((occupied & self.below | W::ONE).ilog2() as usize);
        let higher = occupied & self.above;
        (self.below | self.above) & (higher ^ higher.wrapping_sub(nearest_below))
    }
}

/// One of the two basic sliders on one square.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slider<W, const DIAGONAL: bool>([Line<W>; 2]);

impl<W: Word, const DIAGONAL: bool> Slider<W, DIAGONAL> {
    /// The indices must rise along a line. To the northwest, they do once the files beyond h have
    /// been rotated to the front.
    const ROTATION: u32 = if DIAGONAL && W::IS_WIDE { 128 - Square::RIGHT as u32 } else { 0 };

    fn new(rays: &[Ray], from: Square) -> Self {
        // They are sorted, so the northwest comes first.
        let rising: Vec<&Ray> = rays.iter().filter(|ray| ray.step.offset() > 0).collect();
        Self(from_fn(|line| {
            let rotation = if line == 0 { Self::ROTATION } else { 0 };
            let path = |ray: &Ray| ray.range(from).cast::<W>().0.rotate_left(rotation);
            let falling = rays.iter().find(|ray| ray.step == rising[line].step.reversed());
            Line { below: falling.map_or(W::ZERO, path), above: path(rising[line]) }
        }))
    }

    /// The targets, by arithmetic. A table is quicker only while it is cached.
    #[inline(always)]
    pub fn targets(&self, Bitboard(occupied): Bitboard<W>) -> Bitboard<W> {
        let rotated = self.0[0].targets(occupied.rotate_left(Self::ROTATION));
        Bitboard(rotated.rotate_right(Self::ROTATION) | self.0[1].targets(occupied))
    }
}

/// The squares from which each basic movement could attack some square of a zone.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub struct Threats<W> {
    pub jumps: Bitboard<W>,
    pub diagonal: Bitboard<W>,
    pub orthogonal: Bitboard<W>,
}

type Sets<W> = BySquare<W, Bitboard<W>>;

/// The standard pieces' tables, by square. Their targets are those of an empty board.
#[derive(Debug)]
pub struct Tables<W: Word> {
    pub orthogonal: BySquare<W, Slider<W, false>>,
    pub diagonal: BySquare<W, Slider<W, true>>,
    pub rook: Sets<W>,
    pub bishop: Sets<W>,
    pub knight: Sets<W>,
    pub king: Sets<W>,
    /// By colour.
    pub pawn_attacks: [Sets<W>; 2],
    /// For each [`king_zone`].
    pub threats: [BySquare<W, Threats<W>>; 2],
    /// A row for each square. The wide ones would overflow a small stack as one value.
    between: BySquare<W, Box<Sets<W>>>,
}

/// Where a standard king could step from `from`, and with `castling` what it could cross too.
pub fn king_zone<W: Word>(steps: &Sets<W>, from: Square, castling: bool) -> Bitboard<W> {
    let crossed = (castling && from.is_narrow()).then(|| Castle::any_king_path(from));
    steps[from] | crossed.unwrap_or_default().cast()
}

impl<W: Word> Tables<W> {
    fn new() -> Self {
        let [pawn, knight, bishop, rook, queen, king] = PieceKind::standard();
        let rays =
            |kind: &PieceKind, color| kind.strategy.rays(color, MoveType::Attack, Size::LARGEST);
        let open = |kind: &PieceKind, color| -> Sets<W> {
            let rays = rays(kind, color);
            BySquare::new(|from| reach(&rays, from, SquareSet::EMPTY).cast())
        };
        let [straight, slanted, both] = [rook, bishop, queen].map(|kind| rays(kind, Color::White));
        let between = BySquare::new(|from| {
            let mut row = Box::<Sets<W>>::default();
            for route in both.iter().flat_map(|ray| ray.routes(from)) {
                if let Some(to) = route.targets.cast::<W>().first() {
                    row[to] = route.clear.cast();
                }
            }
            row
        });
        let [knight, bishop, rook, king] =
            [knight, bishop, rook, king].map(|kind| open(kind, Color::White));
        let threats = [false, true].map(|castling| {
            BySquare::new(|from| {
                let around =
                    |table: &Sets<W>| king_zone(&king, from, castling).union_of(|at| table[at]);
                Threats {
                    jumps: around(&knight),
                    diagonal: around(&bishop),
                    orthogonal: around(&rook),
                }
            })
        });
        Self {
            orthogonal: BySquare::new(|from| Slider::new(&straight, from)),
            diagonal: BySquare::new(|from| Slider::new(&slanted, from)),
            pawn_attacks: [Color::Black, Color::White].map(|color| open(pawn, color)),
            rook,
            bishop,
            knight,
            king,
            threats,
            between,
        }
    }

    /// The squares strictly between two on one of the queen's lines; otherwise none.
    #[inline(always)]
    pub fn between(&self, from: Square, to: Square) -> Bitboard<W> {
        self.between[from][to]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use base::rng::Rng;

    fn check<W: Word>(tables: &Tables<W>) {
        let [_, _, bishop, rook, ..] = PieceKind::standard();
        let [slanted, straight] = [bishop, rook]
            .map(|kind| kind.strategy.rays(Color::White, MoveType::Attack, Size::LARGEST));
        let mut rng = Rng::new(3);
        let mut sparse = || Bitboard(rng.next_u64() & rng.next_u64());
        for from in Size::LARGEST.squares().cast::<W>() {
            for occupied in (0..300).map(|_| Bitboard::<W>::join(sparse(), sparse())) {
                let expected = |rays| reach(rays, from, occupied.wide()).cast();
                assert_eq!(tables.diagonal[from].targets(occupied), expected(&slanted));
                assert_eq!(tables.orthogonal[from].targets(occupied), expected(&straight));
            }
        }
    }

    #[test]
    fn sliders_find_what_the_strategies_say() {
        check(&TABLES);
        check(&WIDE_TABLES);
    }
}
