//! What hot code is generic over.

use crate::rules::{Laws, Movement, Movements, Rules, Sliders, Width};
use crate::types::{Bitboard, Color, Piece, Square};

/// A set of squares in the word of a kernel.
pub type Set<K> = Bitboard<<K as Sliders>::Word>;

/// Rules together with a way to look up sliders. There are three kernels. In the standard one, all
/// that only other games need folds away at compile time. The general one has 64 squares too, and the
/// wide one plays any game.
pub trait Kernel: Sliders<Word: Width> {
    /// False promises the laws, the board and the pawn of standard chess.
    const GENERAL: bool;
    /// False promises that, and no exotic piece. Only perft has a kernel in which the two differ.
    const EXOTIC: bool;
    /// False promises laws that [suit masks](Laws::suit_masks), and no square beyond h8.
    const WIDE: bool;

    fn rules(&self) -> &Rules;
    fn movements(&self) -> &Movements<Self::Word>;

    #[inline(always)]
    fn laws(&self) -> &Laws {
        if Self::GENERAL { &self.rules().laws } else { &Laws::CHESS }
    }

    #[inline(always)]
    fn movement(&self, piece: Piece) -> &Movement<Self::Word> {
        self.movements().of(piece)
    }

    /// The squares of the board.
    #[inline(always)]
    fn squares(self) -> Set<Self> {
        if Self::GENERAL { self.rules().squares.cast() } else { Bitboard::FULL }
    }

    /// Whether any square at all is on the board.
    #[inline(always)]
    fn has(self, square: Square) -> bool {
        (Self::WIDE || square.is_narrow()) && self.squares().contains(square)
    }

    /// The rank that `color` starts on.
    #[inline(always)]
    fn home(self, color: Color) -> u8 {
        if Self::GENERAL { self.rules().size().rank(color, 0) } else { color.rank(0) }
    }

    /// Where the pawns of `color` promote.
    #[inline(always)]
    fn promotion_zone(self, color: Color) -> Set<Self> {
        match Self::GENERAL {
            true => self.rules().promotion_zone(color).cast(),
            false => Bitboard::rank(color.rank(7)),
        }
    }
}
