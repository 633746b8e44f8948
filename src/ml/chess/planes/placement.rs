//! The pieces of a standard position in 32 bytes.

use crate::chess::{Bitboard, Color, Piece, Position, Square};

/// Eight bytes of 0 or 1 for each byte of a bitboard.
static RANKS: [[u8; 8]; 256] = {
    let (mut ranks, mut index) = ([[0; 8]; 256], 0);
    while index < 256 * 8 {
        ranks[index / 8][index % 8] = ((index / 8) >> (index % 8) & 1) as u8;
        index += 1;
    }
    ranks
};

/// A byte of 0 or 1 for each square.
#[inline]
pub fn bytes(squares: Bitboard) -> [u8; 64] {
    let mut bytes = [0; 64];
    for (rank, bits) in bytes.as_chunks_mut().0.iter_mut().zip(squares.0.to_le_bytes()) {
        *rank = RANKS[usize::from(bits)];
    }
    bytes
}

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

    /// With the piece on `from` moved to the empty square `to`.
    pub fn moved(self, from: Square, to: Square) -> Self {
        let shift = |set: u64| set & !from.bit().0 | (set >> from.index() & 1) << to.index();
        Self { white: shift(self.white), bits: self.bits.map(shift) }
    }

    #[inline]
    pub fn pieces(&self) -> [Option<Piece>; 64] {
        const SYMBOLS: &[u8; 16] = b"\0pnbrqk\0\0PNBRQK\0";
        let [low, middle, high, white] =
            [self.bits[0], self.bits[1], self.bits[2], self.white].map(|set| bytes(Bitboard(set)));
        let codes: [u8; 64] =
            std::array::from_fn(|at| low[at] | middle[at] << 1 | high[at] << 2 | white[at] << 3);
        codes.map(|code| Piece::from_symbol(SYMBOLS[usize::from(code % 16)]))
    }

    /// The viewer's PNBRQK and then the opponent's, with the viewer's first rank in the low byte.
    #[inline]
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
