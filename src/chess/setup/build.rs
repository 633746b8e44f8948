//! The parts of a position, as given.

use super::error::{SetupError, Validation};
use super::rights::Right;
use crate::movegen::with_baseline;
use crate::rules::Rules;
use crate::types::{Color, Mailbox, Piece, Pockets, Position, Square, SquareSet};

/// What a FEN or a user says of a position, before anything is checked.
///
/// ```
/// use chess::{Color, Piece, Rules, Setup, SetupError, Square, Validation};
///
/// let rules = Rules::standard();
/// let mut setup = Setup::empty();
/// setup.put(Square::new(0), Piece::from_symbol(b'K'));
/// let refused = setup.build(rules, None, Validation::Playable);
/// assert_eq!(refused.unwrap_err(), SetupError::NoKing(Color::Black));
/// ```
#[derive(Clone, Debug)]
pub struct Setup {
    mailbox: Mailbox,
    pub(crate) pockets: Pockets,
    /// The checks given by each colour.
    pub(crate) checks: [u8; 2],
    /// The plies that makruk's count allows, once it has begun.
    pub(crate) count_limit: u8,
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
            mailbox: Mailbox::EMPTY,
            pockets: Pockets::EMPTY,
            checks: [0; 2],
            count_limit: 0,
            turn: Color::White,
            rights: [[None; 2]; 2],
            en_passant: None,
            ep_pawn: None,
            halfmove_clock: 0,
            fullmove_number: 1,
        }
    }

    /// Sets the piece on one square. The rules must have its letter.
    #[inline]
    pub fn put(&mut self, square: Square, piece: Option<Piece>) {
        self.mailbox.set(square, piece);
    }

    /// The pieces, pockets, checks, turn and clocks of a position, without its rights.
    pub(crate) fn of(position: &Position) -> Self {
        Self {
            mailbox: position.mailbox,
            pockets: position.pockets,
            checks: position.checks,
            count_limit: position.count_limit,
            turn: position.turn,
            halfmove_clock: position.halfmove_clock,
            fullmove_number: position.fullmove_number,
            ..Self::empty()
        }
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
        let Self { pockets, checks, count_limit, turn, rights, en_passant, ep_pawn, .. } = *self;
        let mut position = Position { pockets, checks, count_limit, turn, ..Position::EMPTY };
        position.place(rules, self.mailbox);
        position.halfmove_clock = self.halfmove_clock;
        position.fullmove_number = self.fullmove_number;
        let claims = ClaimedRights { rights, en_passant, ep_pawn };
        position.admit(rules, claims, chess960, validation)?;
        Ok(position)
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
        let possible = rules.double_steps.ep_pawns(!self.turn, passed, self.occupied());
        let standing =
            possible.filter(|&(letter, at)| self.piece_at(at) == Some(letter.of(!self.turn)));
        let ep_pawns: SquareSet = standing.map(|(_, at)| at).collect();
        let ep_pawns = ep_pawns & named.map_or(SquareSet::FULL, Square::bit);
        match ep_pawns.first() {
            Some(ep_pawn) if ep_pawns.several() => {
                return Err(SetupError::AmbiguousEnPassant(passed, ep_pawn));
            }
            Some(ep_pawn) => {
                self.passed = Some(passed);
                self.ep_pawn = ep_pawn;
                self.set_en_passant_marks(rules.double_steps.marks(passed, ep_pawn));
                with_baseline!(rules, |kernel| self.close_unusable_en_passant(kernel, self.turn));
            }
            None if validation == Validation::None => {}
            None => return Err(SetupError::EnPassant(passed, !self.turn)),
        }
        Ok(())
    }
}
