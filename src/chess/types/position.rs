//! A position, and what can be read from it without rules.

use super::bitboard::{Bitboard, SquareSet};
use super::bitboards::{Bitboards, Power};
use super::castling::Wing;
use super::color::Color;
use super::mailbox::Mailbox;
use super::moves::{Play, PlayKind};
use super::piece::{Letter, Piece};
use super::pockets::Pockets;
use super::square::Square;
use super::word::Word;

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
    /// Those of the squares from a1 to h8.
    pub(crate) boards: Bitboards,
    /// Those of the other squares, which only a wide board has.
    pub(crate) beyond: Bitboards,
    pub(crate) mailbox: Mailbox,
    pub(crate) pockets: Pockets,
    /// The square that a pawn has just passed, legal capture or not: a verdict tells them apart.
    pub(crate) passed: Option<Square>,
    /// Where that pawn stands, if there is one.
    pub(crate) ep_pawn: Square,
    /// By colour: where the king stands that its castling rights belong to, if it has any.
    pub(crate) castlers: [Square; 2],
    /// Once makruk's count has begun, the plies that it allows. The halfmove clock then counts.
    pub(crate) count_limit: u8,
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
        beyond: Bitboards::EMPTY,
        mailbox: Mailbox::EMPTY,
        pockets: Pockets::EMPTY,
        passed: None,
        ep_pawn: Square::new(0),
        castlers: [Square::new(0); 2],
        count_limit: 0,
        checks: [0; 2],
        turn: Color::White,
        chess960: false,
        halfmove_clock: 0,
        fullmove_number: 1,
    };

    /// One of the sets that the bitboards hold.
    #[inline(always)]
    pub(crate) fn get<W: Word>(&self, set: impl Fn(&Bitboards) -> Bitboard) -> Bitboard<W> {
        Bitboard::join(set(&self.boards), set(&self.beyond))
    }

    /// The rooks that may still castle.
    #[inline]
    pub(crate) fn castling(&self) -> SquareSet {
        self.get(|boards| boards.castling)
    }

    #[inline]
    pub(crate) fn set_castling(&mut self, rooks: SquareSet) {
        [self.boards.castling, self.beyond.castling] = rooks.halves();
    }

    /// See [`Bitboards::en_passant`].
    #[inline]
    pub(crate) fn en_passant_marks(&self) -> SquareSet {
        self.get(|boards| boards.en_passant)
    }

    #[inline]
    pub(crate) fn set_en_passant_marks(&mut self, marks: SquareSet) {
        [self.boards.en_passant, self.beyond.en_passant] = marks.halves();
    }

    #[inline]
    pub(crate) fn with(&self, power: Power) -> SquareSet {
        self.get(|boards| boards.with(power))
    }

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
        self.passed.filter(|_| self.en_passant_marks().any())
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
    pub fn promoted(&self) -> SquareSet {
        self.pockets.promoted()
    }

    /// The checks that one side has given: 0 unless the rules count them.
    pub fn checks_given(&self, color: Color) -> u8 {
        self.checks[color as usize]
    }

    /// The plies that makruk's count allows, or 0 until it has begun.
    pub fn count_limit(&self) -> u8 {
        self.count_limit
    }

    /// The piece on a square, if any.
    #[inline]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.mailbox.get(square)
    }

    /// Each piece with its square, in the order of the indices.
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        self.occupied().into_iter().filter_map(|square| Some((square, self.piece_at(square)?)))
    }

    /// The squares of all pieces.
    #[inline]
    pub fn occupied(&self) -> SquareSet {
        self.get(Bitboards::occupied)
    }

    /// The squares of one side's pieces.
    #[inline]
    pub fn side(&self, color: Color) -> SquareSet {
        self.get(|boards| boards.side(color))
    }

    /// The squares of every such piece.
    #[inline(always)]
    pub fn squares_of(&self, piece: Piece) -> SquareSet {
        match self.beyond.occupied().is_empty() {
            true => self.mailbox.squares_of::<u64>(piece).wide(),
            false => self.mailbox.squares_of(piece),
        }
    }

    /// The squares of PNBRQK, of both colours. Only for a board whose pieces all move as those do.
    #[inline]
    pub fn standard_kinds(&self) -> [SquareSet; 6] {
        let with = |power| self.with(power);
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
        self.kings(color).first()
    }

    /// The squares of one side's royal pieces. Only an unvalidated board has several.
    #[inline]
    pub fn kings(&self, color: Color) -> SquareSet {
        self.get(|boards| boards.kings(color))
    }

    /// The squares of one side's pawns.
    #[inline]
    pub fn pawns(&self, color: Color) -> SquareSet {
        self.with(Power::Pawn) & self.side(color)
    }

    /// The rook's square, if `color` still has the right to castle on that wing.
    #[inline]
    pub fn castling_right(&self, color: Color, wing: Wing) -> Option<Square> {
        let rooks = self.castling() & self.side(color);
        let outermost = if wing == Wing::King { rooks.last() } else { rooks.first() };
        outermost.filter(|&rook| Wing::of(rook, self.castlers[color as usize]) == wing)
    }

    /// The piece that a play takes.
    #[inline]
    pub fn captured(&self, play: Play) -> Option<Piece> {
        match play.kind {
            PlayKind::EnPassant => self.piece_at(self.ep_pawn),
            PlayKind::Castle(_) | PlayKind::Drop(_) | PlayKind::Pass => None,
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
            && self.beyond == other.beyond
    }

    /// Whether the two have one FEN.
    pub fn equals(&self, other: &Self) -> bool {
        let clocks = |at: &Self| (at.halfmove_clock, at.fullmove_number, at.count_limit);
        self.repeats(other) && clocks(self) == clocks(other)
    }

    /// Whether the two begin the same games: they are equal, and both or neither is Chess960.
    pub fn is_same_start(&self, other: &Self) -> bool {
        self.equals(other) && self.is_chess960() == other.is_chess960()
    }
}
