//! Attacks and checks on a `Board`, and the endings of its game.

use pyo3::prelude::*;

use crate::args::{Int, Wrap};
use crate::chess::shared_board::PyBoard;
use crate::chess::verdict::{PyOutcome, PyVerdict};
use chess::{Color, Move, Position, Square, SquareSet, Verdict};

#[pymethods]
impl PyBoard {
    /// The squares that the piece on a square attacks or defends.
    fn attacks(&self, sq: Wrap<Square>) -> PyResult<Wrap<SquareSet>> {
        self.ask(|position, rules| Ok(Wrap(position.attacks(rules, sq.on(rules)?))))
    }

    /// The pieces of `color` that attack a square, pinned ones included.
    fn attackers(&self, color: Wrap<Color>, sq: Wrap<Square>) -> PyResult<Wrap<SquareSet>> {
        self.ask(|position, rules| Ok(Wrap(position.attackers(rules, color.get(), sq.on(rules)?))))
    }

    /// The pieces that give check.
    fn checkers(&self) -> Wrap<SquareSet> {
        Wrap(self.with(|board| board.checkers()))
    }

    /// Whether any piece of `color` attacks a square.
    fn is_attacked_by(&self, color: Wrap<Color>, sq: Wrap<Square>) -> PyResult<bool> {
        Ok(self.attackers(color, sq)?.get().any())
    }

    /// Whether a square holds a piece of `color` that alone shields its king from an attacker.
    fn is_pinned(&self, color: Wrap<Color>, sq: Wrap<Square>) -> PyResult<bool> {
        self.ask(|position, rules| Ok(position.is_pinned(rules, color.get(), sq.on(rules)?)))
    }

    /// Whether the king of the piece on `source` would be attacked if just that piece stood on `target`.
    ///
    /// It never castles, and moves nothing.
    fn would_be_in_check(&self, source: Wrap<Square>, target: Wrap<Square>) -> PyResult<bool> {
        self.with(|board| {
            let position = board.position();
            let rules = board.rules();
            let source = source.on(rules)?;
            let target = target.on(rules)?;
            let Some(piece) = position.piece_at(source) else {
                let refusal = Verdict::no_piece(Move::new(source, target, None));
                return Err(PyVerdict::on(board, refusal).into_error());
            };
            let checkers = position.checkers_if(rules, piece.color(), source.bit(), target.bit());
            Ok(checkers.any())
        })
    }

    /// Whether the side to move is in check.
    fn is_check(&self) -> bool {
        self.checkers().get().any()
    }

    /// Whether the side to move is in check and has no legal move.
    fn is_checkmate(&self) -> bool {
        self.ask(Position::is_checkmate)
    }

    /// Whether the side to move is not in check and has no legal move.
    fn is_stalemate(&self) -> bool {
        self.ask(Position::is_stalemate)
    }

    /// Whether it is certain from the pieces left that neither side can win.
    fn is_insufficient_material(&self) -> bool {
        self.ask(Position::is_insufficient_material)
    }

    /// Whether it is certain from the pieces left that one side cannot win.
    fn has_insufficient_material(&self, color: Wrap<Color>) -> bool {
        self.ask(|position, rules| position.has_insufficient_material(rules, color.get()))
    }

    /// Whether this position has now stood on the board `count` times or more.
    #[pyo3(signature = (count=Int(3)), text_signature = "($self, count=3)")]
    fn is_repetition(&self, count: Int) -> bool {
        self.with(|board| board.occurrences()) as i128 >= count.0
    }

    /// Whether a draw can be claimed as the board stands, with no move announced.
    fn _may_claim_now(&self) -> bool {
        self.with(|board| board.may_claim_now())
    }

    /// Whether there is an `outcome`.
    #[pyo3(signature = (*, claim_draw=false))]
    fn is_game_over(&self, claim_draw: bool) -> bool {
        self.with(|board| board.outcome(claim_draw)).is_some()
    }

    /// How the game has ended, or None.
    ///
    /// `claim_draw` adds the fifty-move rule and threefold repetition, also where the player to
    /// move could claim by announcing a move.
    #[pyo3(signature = (*, claim_draw=false))]
    fn outcome(&self, claim_draw: bool) -> Option<PyOutcome> {
        self.with(|board| board.outcome(claim_draw)).map(PyOutcome::from)
    }
}
