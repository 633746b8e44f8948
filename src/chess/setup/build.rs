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
/// let (rules, mut setup, mut pieces) = (Rules::standard(), Setup::empty(), [None; 64]);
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
    pub turn: Color,
    /// By colour, in the order given.
    pub rights: [[Option<Right>; 2]; 2],
    pub en_passant: Option<Square>,
    /// The pawn that passed `en_passant`, if it was named.
    pub passer: Option<Square>,
    pub halfmove_clock: u32,
    pub fullmove_number: u32,
}

impl Setup {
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
            passer: None,
            halfmove_clock: 0,
            fullmove_number: 1,
        }
    }

    /// The pieces on each square. The rules must have all their letters.
    pub fn place(&mut self, rules: &Rules, pieces: [Option<Piece>; 64]) {
        self.mailbox = Mailbox::of(pieces);
        self.boards = self.mailbox.bitboards(rules);
    }

    /// `chess960: None` detects it from the castling rights.
    #[inline]
    pub fn build(
        &self,
        rules: &Rules,
        chess960: Option<bool>,
        validation: Validation,
    ) -> Result<Position, SetupError> {
        let Self { boards, mailbox, pockets, checks, turn, rights, en_passant, passer, .. } = *self;
        let mut position = Position { boards, mailbox, pockets, checks, turn, ..Position::EMPTY };
        (position.halfmove_clock, position.fullmove_number) =
            (self.halfmove_clock, self.fullmove_number);
        position.admit(rules, Claims { rights, en_passant, passer }, chess960, validation)?;
        Ok(position)
    }
}

impl Mailbox {
    /// Those of the symbols that the rules have.
    #[inline(always)]
    pub(crate) fn bitboards(&self, rules: &Rules) -> Bitboards {
        let (mut boards, lower) = (Bitboards::EMPTY, self.0.map(|symbol| symbol | 32));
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
pub struct Claims {
    pub rights: [[Option<Right>; 2]; 2],
    pub en_passant: Option<Square>,
    pub passer: Option<Square>,
}

impl Position {
    /// Checks a position that has just been filled in, and grants what it can of the `claims`.
    #[inline(always)]
    pub(crate) fn admit(
        &mut self,
        rules: &Rules,
        claims: Claims,
        chess960: Option<bool>,
        validation: Validation,
    ) -> Result<(), SetupError> {
        if let Some(square) = (self.occupied() & !rules.squares).first() {
            return Err(SetupError::OffBoard(square, rules.size()));
        }
        self.fullmove_number = self.fullmove_number.max(1);
        self.validate(rules, validation)?;
        self.grant_rights(rules, claims.rights, chess960, validation)?;
        let Some(passed) = claims.en_passant else { return Ok(()) };
        self.grant_en_passant(rules, passed, claims.passer, validation)
    }

    #[inline(never)]
    fn grant_en_passant(
        &mut self,
        rules: &Rules,
        passed: Square,
        named: Option<Square>,
        validation: Validation,
    ) -> Result<(), SetupError> {
        let passers = rules.double_steps.passers(!self.turn, passed.bit(), self.occupied())
            & self.boards.with(Power::Pawn)
            & self.side(!self.turn)
            & named.map_or(Bitboard::FULL, Square::bit);
        match passers.first() {
            Some(passer) if passers.several() => {
                return Err(SetupError::TwoPassers(passed, passer));
            }
            Some(passer) => {
                (self.passed, self.passer) = (Some(passed), passer);
                self.boards.en_passant = rules.double_steps.marks(passed, passer);
                self.close_unusable_en_passant(baseline(rules), self.turn);
            }
            None if validation == Validation::None => {}
            None => return Err(SetupError::EnPassant(passed, !self.turn)),
        }
        Ok(())
    }
}
