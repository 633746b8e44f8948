//! The parts of a position, as given.

use super::error::{SetupError, Validation};
use super::rights::Right;
use crate::bytes::mask;
use crate::chess::movegen::baseline;
use crate::chess::rules::Rules;
use crate::chess::types::{
    Bitboard, Bitboards, Color, Mailbox, Piece, Pockets, Position, Power, Square,
};

/// What a FEN or a user says of a position, before anything is checked.
///
/// ```
/// use pieceworks::chess::{Color, Piece, Rules, Setup, SetupError, Validation};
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
    pub(in crate::chess) pockets: Pockets,
    /// The checks given by each colour.
    pub(in crate::chess) checks: [u8; 2],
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
            boards: Bitboards::default(),
            mailbox: Mailbox::EMPTY,
            pockets: Pockets::default(),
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
        self.place_symbols(rules, Mailbox(pieces.map(|piece| piece.map_or(0, Piece::symbol))));
    }

    /// Returns the squares of the symbols that the rules have.
    #[inline(always)]
    pub(in crate::chess) fn place_symbols(&mut self, rules: &Rules, mailbox: Mailbox) -> Bitboard {
        let (mut boards, lower) = (Bitboards::default(), mailbox.0.map(|symbol| symbol | 32));
        for &letter in rules.letters() {
            let squares = Bitboard(mask(&lower, |bytes| bytes.equal(letter.lower())));
            boards.put(squares, Color::White, rules.powers(letter));
        }
        let white = Bitboard(mask(&mailbox.0, |bytes| bytes.between(b'A', b'Z')));
        let occupied = boards.occupied();
        boards.colors = [occupied & !white, occupied & white];
        (self.mailbox, self.boards) = (mailbox, boards);
        occupied
    }

    pub(in crate::chess) fn occupied(&self) -> Bitboard {
        self.boards.occupied()
    }

    /// `chess960: None` detects it from the castling rights.
    #[inline]
    pub fn build(
        &self,
        rules: &Rules,
        chess960: Option<bool>,
        validation: Validation,
    ) -> Result<Position, SetupError> {
        if let Some(square) = (self.occupied() & !rules.squares).first() {
            return Err(SetupError::OffBoard(square, rules.size()));
        }
        let mut position = Position {
            boards: self.boards,
            mailbox: self.mailbox,
            pockets: self.pockets,
            checks: self.checks,
            turn: self.turn,
            halfmove_clock: self.halfmove_clock,
            fullmove_number: self.fullmove_number.max(1),
            ..Position::empty()
        };
        position.validate(rules, validation)?;
        position.grant_rights(rules, self.rights, chess960, validation)?;
        if let Some(passed) = self.en_passant {
            self.grant_en_passant(rules, &mut position, passed, validation)?;
        }
        Ok(position)
    }

    fn grant_en_passant(
        &self,
        rules: &Rules,
        position: &mut Position,
        passed: Square,
        validation: Validation,
    ) -> Result<(), SetupError> {
        let passers = rules.double_steps.passers(!self.turn, passed.bit(), self.occupied())
            & self.boards.with(Power::Pawn)
            & self.boards.side(!self.turn)
            & self.passer.map_or(Bitboard::FULL, Square::bit);
        match passers.first() {
            Some(passer) if passers.several() => {
                return Err(SetupError::TwoPassers(passed, passer));
            }
            Some(passer) => {
                (position.passed, position.passer) = (Some(passed), passer);
                position.open_en_passant(rules);
                position.close_unusable_en_passant(baseline(rules), self.turn);
            }
            None if validation == Validation::None => {}
            None => return Err(SetupError::EnPassant(passed, !self.turn)),
        }
        Ok(())
    }
}
