//! Moves as users write them, and as the board plays them.

use std::fmt;

use super::ascii::Ascii;
use super::castling::Castle;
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
        let (squares, promotion) = match text.trim_ascii() {
            b"0000" => return Some(Self::NULL),
            [letter, b'@', to @ ..] => {
                return Some(Self::dropping(Letter::from_ascii(*letter)?, Square::parse(to)?));
            }
            squares @ [_, _, _, _] => (squares, None),
            [squares @ .., letter] if squares.len() == 4 => {
                (squares, Some(Letter::from_ascii(*letter)?))
            }
            _ => return None,
        };
        Some(Self::new(Square::parse(&squares[..2])?, Square::parse(&squares[2..])?, promotion))
    }

    /// The text that [`Self::from_uci`] reads, built without allocating.
    #[inline]
    pub fn uci(self) -> Ascii<5> {
        let [a, b] = self.from.ascii();
        let [c, d] = self.to.ascii();
        match (self.promotion, self.drop) {
            _ if self.null => Ascii::new(*b"00000", 4),
            (None, None) => Ascii::new([a, b, c, d, 0], 4),
            (Some(letter), _) => Ascii::new([a, b, c, d, letter.lower()], 5),
            (_, Some(letter)) => Ascii::new([letter.upper(), b'@', c, d, 0], 4),
        }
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
    Castle,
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

    /// The play as users write it: castling as the king taking its rook, if `castles_by_capture`.
    #[inline]
    pub fn to_move(self, castles_by_capture: bool) -> Move {
        let Self { from, to, kind } = self;
        if kind == PlayKind::Plain {
            return Move::new(from, to, None);
        }
        std::hint::cold_path();
        match kind {
            PlayKind::Castle if !castles_by_capture => {
                Move::new(from, Castle { king: from, rook: to }.king_to(), None)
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
        Play { from: self.king, to: self.rook, kind: PlayKind::Castle }
    }
}
