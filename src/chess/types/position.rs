//! A position, and what can be read from it without rules.

use super::bitboard::Bitboard;
use super::bitboards::{Bitboards, Power};
use super::castling::{Castle, Wing};
use super::color::Color;
use super::mailbox::Mailbox;
use super::moves::{Play, PlayKind};
use super::piece::{Letter, Piece};
use super::pockets::Pockets;
use super::square::Square;

/// The pieces, the turn, the rights and the clocks, as a small `Copy` value. Every question takes
/// `&self`, and most take the rules that it was set up under.
///
/// The en passant square is kept only while the capture is legal, so positions that are the same
/// under the FIDE laws have the same bitboards.
///
/// ```
/// use chess::{Move, Rules};
///
/// let rules = Rules::standard();
/// let start = rules.start();
/// let play = start.playable(rules, Move::from_uci(b"g1f3").unwrap()).unwrap();
/// assert_eq!(start.san(rules, play).as_str(), "Nf3");
/// assert_eq!(start.after(rules, play).legal_move_count(rules), 20);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Position {
    pub(crate) boards: Bitboards,
    pub(crate) mailbox: Mailbox,
    pub(crate) pockets: Pockets,
    /// The square that a pawn has just passed, legal capture or not: a verdict tells them apart.
    pub(crate) passed: Option<Square>,
    /// Where that pawn stands, if there is one.
    pub(crate) ep_pawn: Square,
    /// The checks given by each colour, where the rules count them.
    pub(crate) checks: [u8; 2],
    pub(crate) turn: Color,
    pub(crate) chess960: bool,
    pub(crate) halfmove_clock: u32,
    pub(crate) fullmove_number: u32,
}

impl Position {
    pub(crate) const EMPTY: Self = Self {
        boards: Bitboards::EMPTY,
        mailbox: Mailbox::EMPTY,
        pockets: Pockets::EMPTY,
        passed: None,
        ep_pawn: Square::new(0),
        checks: [0; 2],
        turn: Color::White,
        chess960: false,
        halfmove_clock: 0,
        fullmove_number: 1,
    };

    /// The side to move.
    #[inline]
    pub fn turn(&self) -> Color {
        self.turn
    }

    /// Whether castling follows the rules of Chess960.
    #[inline]
    pub fn is_chess960(&self) -> bool {
        self.chess960
    }

    /// The plies since the last capture or pawn move.
    #[inline]
    pub fn halfmove_clock(&self) -> u32 {
        self.halfmove_clock
    }

    /// The number of the move, from 1. It grows after Black's.
    #[inline]
    pub fn fullmove_number(&self) -> u32 {
        self.fullmove_number
    }

    /// The plies since the start of the game, by the move number and the turn.
    pub fn ply(&self) -> u64 {
        2 * u64::from(self.fullmove_number - 1) + u64::from(!self.turn.is_white())
    }

    /// The square on which a pawn can legally be taken en passant.
    #[inline]
    pub fn en_passant(&self) -> Option<Square> {
        self.passed.filter(|_| self.boards.en_passant.any())
    }

    /// The square that a pawn has just passed over, whether or not it can be taken there.
    #[inline]
    pub fn passed(&self) -> Option<Square> {
        self.passed
    }

    /// The letters in one side's pocket, by the alphabet, and how many there are of each.
    pub fn pocket(&self, color: Color) -> impl Iterator<Item = (Letter, u8)> {
        self.pockets.of(color)
    }

    /// The pieces that were pawns, where the rules have pockets.
    pub fn promoted(&self) -> Bitboard {
        self.pockets.promoted
    }

    /// The checks that one side has given: 0 unless the rules count them.
    pub fn checks_given(&self, color: Color) -> u8 {
        self.checks[color as usize]
    }

    /// The piece on a square, if any.
    #[inline]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.mailbox.get(square)
    }

    /// Each piece with its square, from a1 upward.
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        self.occupied().into_iter().filter_map(|square| Some((square, self.piece_at(square)?)))
    }

    /// The squares of all pieces.
    #[inline]
    pub fn occupied(&self) -> Bitboard {
        self.boards.occupied()
    }

    /// The squares of one side's pieces.
    #[inline]
    pub fn side(&self, color: Color) -> Bitboard {
        self.boards.side(color)
    }

    /// The squares of every such piece.
    #[inline(always)]
    pub fn squares_of(&self, piece: Piece) -> Bitboard {
        self.mailbox.squares_of(piece)
    }

    /// The squares of PNBRQK, of both colours. Only for a board whose pieces all move as those do.
    #[inline]
    pub fn standard_kinds(&self) -> [Bitboard; 6] {
        let with = |power| self.boards.with(power);
        let diagonal = with(Power::Diagonal);
        let orthogonal = with(Power::Orthogonal);
        let bishops = diagonal & !orthogonal;
        let rooks = orthogonal & !diagonal;
        let queens = diagonal & orthogonal;
        [with(Power::Pawn), with(Power::Jumps), bishops, rooks, queens, with(Power::Royal)]
    }

    /// The square of one side's royal piece.
    #[inline]
    pub fn king(&self, color: Color) -> Option<Square> {
        self.boards.kings(color).first()
    }

    /// The squares of one side's royal pieces. Only an unvalidated board has several.
    #[inline]
    pub fn kings(&self, color: Color) -> Bitboard {
        self.boards.kings(color)
    }

    /// The squares of one side's pawns.
    #[inline]
    pub fn pawns(&self, color: Color) -> Bitboard {
        self.boards.with(Power::Pawn) & self.side(color)
    }

    /// The king and the rook, if `color` still has the right to castle on that wing.
    #[inline]
    pub fn castling_right(&self, color: Color, wing: Wing) -> Option<Castle> {
        let king = self.king(color)?;
        let rook = (self.boards.castling & self.side(color) & wing.beside(king)).first()?;
        Some(Castle { king, rook })
    }

    /// The piece that a play takes.
    #[inline]
    pub fn captured(&self, play: Play) -> Option<Piece> {
        match play.kind {
            PlayKind::EnPassant => Some(Letter::PAWN.of(!self.turn)),
            PlayKind::Castle | PlayKind::Drop(_) | PlayKind::Pass => None,
            _ => self.piece_at(play.to).filter(|piece| piece.color() != self.turn),
        }
    }

    /// Whether the two count as one position for repetition.
    #[inline]
    pub fn repeats(&self, other: &Self) -> bool {
        self.boards == other.boards
            && (self.turn, self.checks) == (other.turn, other.checks)
            && self.mailbox == other.mailbox
            && self.pockets == other.pockets
    }

    /// Whether the two have one FEN.
    pub fn equals(&self, other: &Self) -> bool {
        let clocks = |position: &Self| (position.halfmove_clock, position.fullmove_number);
        self.repeats(other) && clocks(self) == clocks(other)
    }
}
