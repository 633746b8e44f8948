//! The parts of a position, as given.

use super::error::{SetupError, Validation};
use super::rights::Right;
use crate::movegen::baseline;
use crate::rules::Rules;
use crate::types::{Bitboard, Bitboards, Color, Mailbox, Piece, Pockets, Position, Power, Square};
use base::bytes::mask;

/// What a FEN or a user says of a position, before anything is checked.
///
/// ```
/// use chess::{Color, Piece, Rules, Setup, SetupError, Validation};
///
/// let rules = Rules::standard();
/// let mut setup = Setup::empty();
/// let mut pieces = [None; 64];
/// pieces[0] = Piece::from_symbol(b'K');
/// setup.place(rules, pieces);
/// let refused = setup.build(rules, None, Validation::Playable);
/// assert_eq!(refused.unwrap_err(), SetupError::NoKing(Color::Black));
/// ```
#[derive(Clone, Debug)]
pub struct Setup {
    boards: Bitboards,
    mailbox: Mailbox,
    pub(crate) pockets: Pockets,
    /// The checks given by each colour.
    pub(crate) checks: [u8; 2],
    /// The side to move.
    pub turn: Color,
    /// The castling rights: Black's and then White's, each in the order given.
    pub rights: [[Option<Right>; 2]; 2],
    /// The square that a pawn has just passed.
    pub en_passant: Option<Square>,
    /// The pawn that passed `en_passant`, if it was named.
    pub(crate) ep_pawn: Option<Square>,
    /// The plies since the last capture or pawn move.
    pub halfmove_clock: u32,
    /// The number of the move. 0 is taken for 1.
    pub fullmove_number: u32,
}

impl Setup {
    /// No pieces and no rights, with White to make the first move.
    #[inline]
    pub fn empty() -> Self {
        Self {
            boards: Bitboards::EMPTY,
            mailbox: Mailbox::EMPTY,
            pockets: Pockets::EMPTY,
            checks: [0; 2],
            turn: Color::White,
            rights: [[None; 2]; 2],
            en_passant: None,
            ep_pawn: None,
            halfmove_clock: 0,
            fullmove_number: 1,
        }
    }

    /// Sets the piece on each square. The rules must have all their letters.
    pub fn place(&mut self, rules: &Rules, pieces: [Option<Piece>; 64]) {
        self.mailbox = Mailbox::of(pieces);
        self.boards = self.mailbox.bitboards(rules);
    }

    /// Checks the set-up, and makes it a position. `chess960: None` goes by the castling rights.
    ///
    /// # Errors
    /// With the first fault that `validation` does not let through.
    #[inline]
    pub fn build(
        &self,
        rules: &Rules,
        chess960: Option<bool>,
        validation: Validation,
    ) -> Result<Position, SetupError> {
        let Self { boards, mailbox, pockets, checks, turn, rights, en_passant, ep_pawn, .. } =
            *self;
        let mut position = Position { boards, mailbox, pockets, checks, turn, ..Position::EMPTY };
        position.halfmove_clock = self.halfmove_clock;
        position.fullmove_number = self.fullmove_number;
        position.admit(
            rules,
            ClaimedRights { rights, en_passant, ep_pawn },
            chess960,
            validation,
        )?;
        Ok(position)
    }
}

impl Mailbox {
    /// The bitboards of these pieces, leaving out any symbol that the rules lack.
    #[inline(always)]
    pub(crate) fn bitboards(&self, rules: &Rules) -> Bitboards {
        let mut boards = Bitboards::EMPTY;
        let lower = self.0.map(|symbol| symbol | 32);
        for &letter in rules.letters() {
            let squares = Bitboard(mask(&lower, |bytes| bytes.equal(letter.lower())));
            boards.put(squares, Color::White, rules.powers(letter));
        }
        let white = Bitboard(mask(&self.0, |bytes| bytes.between(b'A', b'Z')));
        let occupied = boards.occupied();
        boards.colors = [occupied & !white, occupied & white];
        boards
    }
}

/// The parts of a [`Setup`] that the pieces must bear out.
#[derive(Clone, Copy, Default)]
pub struct ClaimedRights {
    pub rights: [[Option<Right>; 2]; 2],
    pub en_passant: Option<Square>,
    pub ep_pawn: Option<Square>,
}

impl Position {
    /// Checks a position that has just been filled in, and grants what it can of the `claims`.
    #[inline(always)]
    pub(crate) fn admit(
        &mut self,
        rules: &Rules,
        claims: ClaimedRights,
        chess960: Option<bool>,
        validation: Validation,
    ) -> Result<(), SetupError> {
        if let Some(square) = (self.occupied() & !rules.squares).first() {
            return Err(SetupError::OffBoard(square, rules.size()));
        }
        self.fullmove_number = self.fullmove_number.max(1);
        if let Some(passed) = claims.en_passant {
            self.grant_en_passant(rules, passed, claims.ep_pawn, validation)?;
        }
        self.validate(rules, validation)?;
        self.grant_rights(rules, claims.rights, chess960, validation)
    }

    #[inline(never)]
    fn grant_en_passant(
        &mut self,
        rules: &Rules,
        passed: Square,
        named: Option<Square>,
        validation: Validation,
    ) -> Result<(), SetupError> {
        let ep_pawns = rules.double_steps.ep_pawns(!self.turn, passed.bit(), self.occupied())
            & self.boards.with(Power::Pawn)
            & self.side(!self.turn)
            & named.map_or(Bitboard::FULL, Square::bit);
        match ep_pawns.first() {
            Some(ep_pawn) if ep_pawns.several() => {
                return Err(SetupError::AmbiguousEnPassant(passed, ep_pawn));
            }
            Some(ep_pawn) => {
                self.passed = Some(passed);
                self.ep_pawn = ep_pawn;
                self.boards.en_passant = rules.double_steps.marks(passed, ep_pawn);
                self.close_unusable_en_passant(baseline(rules), self.turn);
            }
            None if validation == Validation::None => {}
            None => return Err(SetupError::EnPassant(passed, !self.turn)),
        }
        Ok(())
    }
}
