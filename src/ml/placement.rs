//! The pieces of a standard position in 32 bytes.

use crate::chess::{Bitboard, Color, Position};

/// White's squares, and one bitboard for each bit of a kind's number: PNBRQK are 1 to 6.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    white: u64,
    bits: [u64; 3],
}

impl Placement {
    pub const EMPTY: Self = Self { white: 0, bits: [0; 3] };

    #[inline]
    pub fn of(position: &Position) -> Self {
        let [pawns, knights, bishops, rooks, queens, kings] = position.standard_kinds();
        let bits = [pawns | bishops | queens, knights | bishops | kings, rooks | queens | kings];
        let bits = bits.map(|squares| squares.0);
        Self { white: position.side(Color::White).0, bits }
    }

    /// The viewer's PNBRQK and then the opponent's, with the viewer's first rank in the low byte.
    #[inline(always)]
    pub fn seen_by(&self, viewer: Color) -> [Bitboard; 12] {
        let (own, bits) = match viewer {
            Color::White => (self.white, self.bits),
            Color::Black => (!self.white.swap_bytes(), self.bits.map(u64::swap_bytes)),
        };
        std::array::from_fn(|plane| {
            let (side, number) = (if plane < 6 { own } else { !own }, plane % 6 + 1);
            let matching = |bit: usize| if number >> bit & 1 == 1 { bits[bit] } else { !bits[bit] };
            Bitboard(side & matching(0) & matching(1) & matching(2))
        })
    }
}
