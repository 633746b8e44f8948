//! Moves as users write them, and as the board plays them.

use std::fmt;

use super::ascii::Ascii;
use super::castling::{Castle, Landing};
use super::piece::Letter;
use super::square::Square;

/// A move on no board in particular, as UCI writes it.
///
/// ```
/// use chess::{Letter, Move};
///
/// assert_eq!(Move::from_uci(b"e7e8q").unwrap().promotion, Some(Letter::QUEEN));
/// assert_eq!(Move::from_uci(b"n@f3").unwrap().to_string(), "N@f3");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// The square that the piece leaves.
    pub from: Square,
    /// The square that it goes to.
    pub to: Square,
    /// What a pawn becomes.
    pub promotion: Option<Letter>,
    /// The piece that comes from a pocket. Both squares are then its target.
    pub drop: Option<Letter>,
    null: bool,
}

impl Move {
    /// A pass.
    pub const NULL: Self = Self { null: true, ..Self::new(Square::new(0), Square::new(0), None) };

    /// The move of a piece on the board.
    #[inline]
    pub const fn new(from: Square, to: Square, promotion: Option<Letter>) -> Self {
        Self { from, to, promotion, drop: None, null: false }
    }

    /// The drop of a piece from a pocket.
    #[inline]
    pub const fn dropping(letter: Letter, to: Square) -> Self {
        Self { drop: Some(letter), ..Self::new(to, to, None) }
    }

    /// Whether this is [`Self::NULL`].
    #[inline]
    pub const fn is_null(self) -> bool {
        self.null
    }

    /// Reads `e2e4`, `e7e8q`, `N@f3` or `0000`, in either case.
    pub fn from_uci(text: &[u8]) -> Option<Self> {
        let (from, rest) = match text.trim_ascii() {
            b"0000" => return Some(Self::NULL),
            [letter, b'@', to @ ..] => {
                return Some(Self::dropping(Letter::from_ascii(*letter)?, Square::parse(to)?));
            }
            squares => Square::split_first(squares)?,
        };
        match Square::split_first(rest)? {
            (to, []) => Some(Self::new(from, to, None)),
            (to, &[letter]) => Some(Self::new(from, to, Some(Letter::from_ascii(letter)?))),
            _ => None,
        }
    }

    /// The text that [`Self::from_uci`] reads, built without allocating.
    #[inline]
    pub fn uci(self) -> Ascii<8> {
        let is_narrow = self.from.is_narrow() & self.to.is_narrow();
        if is_narrow && self == Self::new(self.from, self.to, None) {
            return Ascii::new(
                (self.from.spelling().0 | self.to.spelling().0 << 16).to_le_bytes(),
                4,
            );
        }
        std::hint::cold_path();
        if self.null {
            return Ascii::new(*b"0000\0\0\0\0", 4);
        }
        let (head, head_length) = match self.drop {
            Some(letter) => (u16::from_le_bytes([letter.upper(), b'@']).into(), 2),
            None => self.from.spelling(),
        };
        let (to, to_length) = self.to.spelling();
        let length = head_length + to_length;
        let promotion = u64::from(self.promotion.map_or(0, Letter::lower));
        let text = head | to << (8 * head_length) | promotion << (8 * length);
        Ascii::new(text.to_le_bytes(), length + usize::from(self.promotion.is_some()))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.uci().as_str())
    }
}

/// What a [`Play`] does to the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayKind {
    /// One piece goes from one square to another and takes what stands there.
    Plain,
    /// A pawn moves or captures, and becomes this kind.
    Promotion(Letter),
    /// A pawn takes the one that has just passed `to`.
    EnPassant,
    /// The king castles with the rook on `to`.
    Castle(Landing),
    /// A piece of this kind comes from the pocket. `from` is the same as `to`.
    Drop(Letter),
    /// Only the turn changes.
    Pass,
}

/// A move as understood in one position. Castling is marked as such, never inferred from the
/// king's squares, so no probe of a king move can drag a rook along.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(4))]
pub struct Play {
    /// The square that the piece leaves: in castling, the king's.
    pub from: Square,
    /// The square that it goes to: in castling, the rook's.
    pub to: Square,
    /// What happens there.
    pub kind: PlayKind,
}

impl Play {
    /// The play of [`Move::NULL`].
    pub const PASS: Self = Self { from: Square::new(0), to: Square::new(0), kind: PlayKind::Pass };

    /// What a pawn becomes, if this is a promotion.
    #[inline]
    pub fn promotion(self) -> Option<Letter> {
        match self.kind {
            PlayKind::Promotion(letter) => Some(letter),
            _ => None,
        }
    }

    /// The king and the rook, if this is castling.
    #[inline]
    pub fn castle(self) -> Option<Castle> {
        match self.kind {
            PlayKind::Castle(landing) => Some(Castle { king: self.from, rook: self.to, landing }),
            _ => None,
        }
    }

    /// The play as users write it: castling as the king taking its rook, if `castles_by_capture`.
    #[inline]
    pub fn to_move(self, castles_by_capture: bool) -> Move {
        let Self { from, to, kind } = self;
        if kind == PlayKind::Plain {
            return Move::new(from, to, None);
        }
        std::hint::cold_path();
        match kind {
            PlayKind::Castle(landing)
                if !castles_by_capture && !landing.is_written_as_capture() =>
            {
                Move::new(from, Castle { king: from, rook: to, landing }.king_to(), None)
            }
            PlayKind::Drop(letter) => Move::dropping(letter, to),
            PlayKind::Pass => Move::NULL,
            _ => Move::new(from, to, self.promotion()),
        }
    }
}

impl Castle {
    /// The play that castles, legal or not.
    #[inline]
    pub fn play(self) -> Play {
        Play { from: self.king, to: self.rook, kind: PlayKind::Castle(self.landing) }
    }
}
