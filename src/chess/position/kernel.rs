//! What hot code is generic over.

use crate::rules::{Rules, Sliders, Variant};
use crate::types::{Bitboard, Bitboards, Color, Power};

/// Rules together with a way to look up sliders. There are two kernels: in the standard one, all
/// that only other games need folds away at compile time.
pub trait Kernel: Sliders {
    /// False promises the laws, the board and the pawn of standard chess, and no exotic piece.
    const GENERAL: bool;

    fn rules(&self) -> &Rules;

    #[inline]
    fn variant(self) -> Variant {
        if Self::GENERAL { self.rules().laws.variant } else { Variant::Chess }
    }

    #[inline]
    fn has_pockets(self) -> bool {
        Self::GENERAL && self.rules().has_pockets()
    }

    /// The squares of the board.
    #[inline]
    fn squares(self) -> Bitboard {
        if Self::GENERAL { self.rules().squares } else { Bitboard::FULL }
    }

    /// The rank that `color` starts on, and on which the other side promotes.
    #[inline]
    fn home(self, color: Color) -> u8 {
        if Self::GENERAL { self.rules().size().rank(color, 0) } else { color.rank(0) }
    }

    #[inline]
    fn exotic(self, boards: &Bitboards) -> Bitboard {
        if Self::GENERAL { boards.with(Power::Exotic) } else { Bitboard::EMPTY }
    }
}
