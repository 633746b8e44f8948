//! The pieces of a standard position in 32 bytes.

use wide::u8x16;

use chess::{Bitboard, Color, Piece, Position, Square};

/// Eight bytes of 0 or 1 for each byte of a bitboard.
static RANKS: [[u8; 8]; 256] = {
    let mut ranks = [[0; 8]; 256];
    let mut index = 0;
    while index < 256 * 8 {
        ranks[index / 8][index % 8] = ((index / 8) >> (index % 8) & 1) as u8;
        index += 1;
    }
    ranks
};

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
        let bits = bits.map(|squares| squares.narrow().0);
        Self { white: position.side(Color::White).narrow().0, bits }
    }

    /// With the piece on `from` moved to the empty square `to`.
    pub fn moved(self, from: Square, to: Square) -> Self {
        let shift = |set: u64| set & !from.bit::<u64>().0 | (set >> from.index() & 1) << to.index();
        Self { white: shift(self.white), bits: self.bits.map(shift) }
    }

    /// For each square: the number of its kind, plus 8 if it is White's.
    #[inline]
    fn codes(&self) -> [u8; 64] {
        let sets = [self.bits[0], self.bits[1], self.bits[2], self.white].map(u64::to_le_bytes);
        let mut codes = [0; 64];
        for (rank, codes) in codes.as_chunks_mut().0.iter_mut().enumerate() {
            let spread =
                |bit: usize| u64::from_le_bytes(RANKS[usize::from(sets[bit][rank])]) << bit;
            *codes = (spread(0) | spread(1) | spread(2) | spread(3)).to_le_bytes();
        }
        codes
    }

    #[inline]
    pub fn pieces(&self) -> [Option<Piece>; 64] {
        const SYMBOLS: &[u8; 16] = b"\0pnbrqk\0\0PNBRQK\0";
        let mut pieces = [None; 64];
        for (piece, code) in pieces.iter_mut().zip(self.codes()) {
            *piece = Piece::from_symbol(SYMBOLS[usize::from(code % 16)]);
        }
        pieces
    }

    /// With the viewer as White, and its first rank in the low byte.
    #[inline]
    fn turned_to(&self, viewer: Color) -> Self {
        match viewer {
            Color::White => *self,
            Color::Black => {
                Self { white: !self.white.swap_bytes(), bits: self.bits.map(u64::swap_bytes) }
            }
        }
    }

    /// Overwrites the first twelve planes with [`Self::seen_by`], as a byte for each square.
    #[inline]
    pub fn write(&self, viewer: Color, planes: &mut [[u8; 64]]) {
        let codes = self.turned_to(viewer).codes();
        let codes = codes.as_chunks::<16>().0;
        let one = u8x16::splat(1);
        for (plane, wanted) in planes.iter_mut().zip([9, 10, 11, 12, 13, 14, 1, 2, 3, 4, 5, 6]) {
            for (cells, &codes) in plane.as_chunks_mut().0.iter_mut().zip(codes) {
                *cells = (u8x16::from(codes).simd_eq(u8x16::splat(wanted)) & one).to_array();
            }
        }
    }

    /// Each piece as the viewer sees it: its square, and its place in [`Self::seen_by`].
    #[inline]
    pub fn numbered(&self, viewer: Color) -> impl Iterator<Item = (usize, usize)> + use<> {
        const PLACES: [u8; 16] = [0, 6, 7, 8, 9, 10, 11, 0, 0, 0, 1, 2, 3, 4, 5, 0];
        let seen = self.turned_to(viewer);
        let codes = seen.codes();
        let occupied = Bitboard(seen.bits[0] | seen.bits[1] | seen.bits[2]);
        occupied.into_iter().map(move |square| {
            (square.index(), PLACES[usize::from(codes[square.index()] % 16)].into())
        })
    }

    /// The viewer's PNBRQK and then the opponent's, with the viewer's first rank in the low byte.
    #[inline]
    pub fn seen_by(&self, viewer: Color) -> [Bitboard; 12] {
        let Self { white: own, bits } = self.turned_to(viewer);
        std::array::from_fn(|plane| {
            let side = if plane < 6 { own } else { !own };
            let number = plane % 6 + 1;
            let matching = |bit: usize| if number >> bit & 1 == 1 { bits[bit] } else { !bits[bit] };
            Bitboard(side & matching(0) & matching(1) & matching(2))
        })
    }
}
