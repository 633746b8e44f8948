//! The methods of `Board`.

use std::collections::BTreeMap;

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyMapping, PyString};

use super::moves::{MoveArg, Spelled, spelled};
use super::pickling::{Reduced, reduce};
use super::pieces::PyPiece;
use super::rules::{PyRules, RulesArg};
use super::shared_board::PyBoard;
use super::verdict::{PyOutcome, PyVerdict};
use super::{board_setup, board_text};
use crate::bindings::args::{self, Int};
use crate::bindings::detach::interruptible;
use crate::bindings::errors::LimitError;
use crate::bindings::svg::forward_svg;
use crate::chess::{
    Bitboard, Board, Color, Letter, MAX_PERFT_DEPTH, Move, Play, PlayKind, Position, Square,
    Verdict, Wing,
};

impl PyBoard {
    /// Makes the play that `choose` finds.
    #[inline]
    fn make(&self, choose: impl FnOnce(&Board) -> PyResult<Play> + Send) -> PyResult<Spelled> {
        self.with(|board| {
            let play = choose(board)?;
            board.push(play);
            Ok(Spelled::on(board, play))
        })
    }

    #[inline]
    fn list<'py>(
        &self,
        py: Python<'py>,
        plays: impl FnOnce(&Board) -> Vec<Play> + Send,
    ) -> PyResult<Bound<'py, PyList>> {
        let (plays, by_capture) =
            self.with(|board| (plays(board), board.position().castles_by_capture(board.rules())));
        spelled(py, &plays, by_capture)
    }
}

#[pymethods]
impl PyBoard {
    #[new]
    #[pyo3(
        signature = (fen=None, *, rules=None, chess960=None, validate=true),
        text_signature = "(fen='rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1', *, rules=None, chess960=None, validate=True)"
    )]
    fn new(
        #[pyo3(from_py_with = board_setup::given_text)] fen: Option<Bound<'_, PyString>>,
        rules: Option<RulesArg>,
        chess960: Option<bool>,
        validate: bool,
    ) -> PyResult<Self> {
        let fen = fen.as_ref().map(|fen| fen.to_string_lossy());
        board_setup::from_fen(rules, fen.as_deref(), chess960, validate).map(Self::from)
    }

    /// Start position `number` of Chess960, from 0 to 959. Number 518 is the standard array.
    ///
    /// With `rules`, it is the first ranks of their start that are shuffled.
    #[staticmethod]
    #[pyo3(signature = (number, *, rules=None))]
    fn from_chess960_pos(number: Int, rules: Option<RulesArg>) -> PyResult<Self> {
        let rules = RulesArg::or_standard(rules);
        let position = rules.chess960_start(number.within("the Chess960 number", 0..=959)?)?;
        Ok(Board::new(rules, position).into())
    }

    /// A board from a mapping of squares to pieces, with no castling rights.
    ///
    /// For study, one side may have no pieces at all even when `validate` is true.
    #[staticmethod]
    #[pyo3(
        signature = (pieces, turn=Color::White, *, rules=None, validate=true),
        text_signature = "(pieces, turn='white', *, rules=None, validate=True)"
    )]
    fn from_pieces(
        pieces: &Bound<'_, PyMapping>,
        turn: Color,
        rules: Option<RulesArg>,
        validate: bool,
    ) -> PyResult<Self> {
        board_setup::from_pieces(rules, pieces, turn, validate).map(Self::from)
    }

    /// The position as X-FEN, with an en passant square only when the capture is legal.
    fn fen<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        PyString::from_bytes(py, self.ask(Position::fen).as_bytes())
    }

    /// The side to move.
    #[getter]
    fn turn(&self) -> Color {
        self.ask(|position, _| position.turn())
    }

    /// Plies since the last capture or pawn move.
    #[getter]
    fn halfmove_clock(&self) -> u32 {
        self.ask(|position, _| position.halfmove_clock())
    }

    /// Starts at 1 and rises after each of Black's moves.
    #[getter]
    fn fullmove_number(&self) -> u32 {
        self.ask(|position, _| position.fullmove_number())
    }

    /// The square on which a pawn can legally be taken en passant, or None.
    #[getter]
    fn ep_square(&self) -> Option<Square> {
        self.ask(|position, _| position.en_passant())
    }

    /// Whether castling follows Chess960, and is written as king-takes-rook.
    #[getter]
    fn chess960(&self) -> bool {
        self.ask(|position, _| position.is_chess960())
    }

    /// The `Rules` in force.
    #[getter]
    fn rules(&self) -> PyRules {
        self.with(|board| PyRules(board.rules().clone()))
    }

    /// The moves played so far, as a new list.
    #[getter]
    fn move_stack<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.list(py, Board::plays)
    }

    /// The piece on a square, or None.
    fn piece_at<'py>(&self, py: Python<'py>, sq: Square) -> PyResult<Option<Bound<'py, PyPiece>>> {
        let found = self
            .ask(|position, rules| position.piece_at(sq).map(|piece| PyPiece::of(rules, piece)));
        found.map(|piece| piece.object(py)).transpose()
    }

    /// The pieces by square, from a1 upward.
    fn piece_map<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (map, board) = (PyDict::new(py), self.snapshot());
        for (square, piece) in board.position().pieces() {
            map.set_item(square, PyPiece::of(board.rules(), piece).object(py)?)?;
        }
        Ok(map)
    }

    /// What one side holds to drop, as a dict from lower-case letter to count, without zeros.
    fn pocket(&self, color: Color) -> BTreeMap<char, u8> {
        let letters = |(letter, count): (Letter, u8)| (letter.lower().into(), count);
        self.ask(|position, _| position.pocket(color).map(letters).collect())
    }

    /// How many checks one side has given in three-check. In other games it is 0.
    fn checks_given(&self, color: Color) -> u8 {
        self.ask(|position, _| position.checks_given(color))
    }

    /// The square of that side's king, or None.
    fn king(&self, color: Color) -> Option<Square> {
        self.ask(|position, rules| position.squares_of(rules.king().of(color)).first())
    }

    /// The sum of the values of that side's pieces on the board.
    fn material(&self, color: Color) -> f64 {
        self.ask(|position, rules| position.material(rules, color))
    }

    /// 64 bits that are the same for positions that repeat, on every machine and in every release.
    fn key(&self) -> u64 {
        self.with(|board| board.key())
    }

    /// An independent board with the same history.
    fn copy(&self) -> Self {
        self.snapshot().into()
    }

    /// The legal moves, as a new list.
    #[getter]
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        self.list(py, |board| board.position().legal_plays(board.rules()))
    }

    /// The legal moves of the piece on a square.
    fn moves_from<'py>(&self, py: Python<'py>, sq: Square) -> PyResult<Bound<'py, PyList>> {
        self.list(py, |board| {
            let mut plays = board.position().legal_plays(board.rules());
            plays.retain(|play| play.from == sq && board.position().occupied().contains(sq));
            plays
        })
    }

    /// Whether the move may be played. `explain` says why not.
    fn is_legal(&self, r#move: MoveArg) -> bool {
        self.with(|board| r#move.resolve(board)).is_some_and(|play| play != Play::PASS)
    }

    /// Whether the move takes a piece, en passant included.
    fn is_capture(&self, r#move: MoveArg) -> PyResult<bool> {
        self.with(|board| Ok(board.position().captured(r#move.intent(board)?).is_some()))
    }

    /// Whether the move is castling.
    fn is_castling(&self, r#move: MoveArg) -> PyResult<bool> {
        Ok(self.with(|board| r#move.intent(board))?.kind == PlayKind::Castle)
    }

    /// Whether the move takes en passant.
    fn is_en_passant(&self, r#move: MoveArg) -> PyResult<bool> {
        Ok(self.with(|board| r#move.intent(board))?.kind == PlayKind::EnPassant)
    }

    /// Whether a legal move gives check.
    fn gives_check(&self, r#move: MoveArg) -> PyResult<bool> {
        self.with(|board| Ok(board.position().gives_check(board.rules(), r#move.play(board)?)))
    }

    /// Plays a `Move`, SAN or UCI and returns the `Move`, or raises `MoveError`.
    fn push(&self, r#move: MoveArg) -> PyResult<Spelled> {
        self.make(|board| r#move.play(board))
    }

    /// Plays a move in SAN and returns it, or raises `MoveError`.
    fn push_san(&self, text: &Bound<'_, PyString>) -> PyResult<Spelled> {
        self.push(MoveArg::Text(text.to_string_lossy()))
    }

    /// Plays a move in UCI and returns it, or raises `MoveError`.
    fn push_uci(&self, text: &Bound<'_, PyString>) -> PyResult<Spelled> {
        let text = text.to_string_lossy();
        self.make(|board| MoveArg::play_uci(&text, board))
    }

    /// Takes back the last move and returns it.
    fn pop(&self) -> PyResult<Spelled> {
        self.with(|board| board.pop().map(|play| Spelled::on(board, play)))
            .ok_or_else(|| PyIndexError::new_err("there is no move to take back"))
    }

    /// A new board with the move played.
    fn after(&self, r#move: MoveArg) -> PyResult<Self> {
        self.with(|board| Ok(board.after(r#move.play(board)?).into()))
    }

    /// The number of move sequences of `depth` plies. Releases the GIL, and stops on Ctrl-C.
    #[pyo3(signature = (depth, *, threads=Some(Int(1))), text_signature = "($self, depth, *, threads=1)")]
    fn perft(slf: &Bound<'_, Self>, depth: Int, threads: Option<Int>) -> PyResult<u64> {
        if depth.0 > MAX_PERFT_DEPTH.into() {
            return Err(LimitError::new_err(format!(
                "the depth is limited to {MAX_PERFT_DEPTH}, not {depth}"
            )));
        }
        let (depth, threads) =
            (depth.within("the depth", 0..=MAX_PERFT_DEPTH)?, args::threads(threads)?);
        // Counting works on a copy, so other threads may go on using the board.
        let board = slf.get().snapshot();
        Ok(interruptible(slf.py(), |stop| {
            board.position().perft(board.rules(), depth, threads, stop)
        })??)
    }

    /// The legal move that the text means. `strict` accepts only what `san` writes.
    #[pyo3(signature = (text, *, strict=false))]
    fn parse_san(&self, text: &Bound<'_, PyString>, strict: bool) -> PyResult<Move> {
        let text = text.to_string_lossy();
        self.with(|board| {
            let play = MoveArg::Text(text.as_ref().into()).play(board)?;
            match strict.then(|| board.judge().strict_san(&text, play)).flatten() {
                Some(refusal) => Err(PyVerdict::on(board, refusal).into_error()),
                None => Ok(board.position().to_move(board.rules(), play)),
            }
        })
    }

    /// The legal move that the UCI text means.
    fn parse_uci(&self, text: &Bound<'_, PyString>) -> PyResult<Move> {
        let text = text.to_string_lossy();
        self.with(|board| {
            Ok(board.position().to_move(board.rules(), MoveArg::play_uci(&text, board)?))
        })
    }

    /// A legal move in standard algebraic notation.
    fn san<'py>(&self, py: Python<'py>, r#move: MoveArg) -> PyResult<Bound<'py, PyString>> {
        let san = self
            .with(|board| r#move.play(board).map(|play| board.position().san(board.rules(), play)));
        PyString::from_bytes(py, san?.as_bytes())
    }

    /// The squares that the piece on a square attacks or defends.
    fn attacks(&self, sq: Square) -> Bitboard {
        self.ask(|position, rules| position.attacks(rules, sq))
    }

    /// The pieces of `color` that attack a square, pinned ones included.
    fn attackers(&self, color: Color, sq: Square) -> Bitboard {
        self.ask(|position, rules| position.attackers(rules, color, sq))
    }

    /// The pieces that give check.
    fn checkers(&self) -> Bitboard {
        self.with(|board| board.checkers())
    }

    /// Whether any piece of `color` attacks a square.
    fn is_attacked_by(&self, color: Color, sq: Square) -> bool {
        self.attackers(color, sq).any()
    }

    /// Whether a square holds a piece of `color` that alone shields its king from an attacker.
    fn is_pinned(&self, color: Color, sq: Square) -> bool {
        self.ask(|position, rules| position.is_pinned(rules, color, sq))
    }

    /// Whether the king of the piece on `source` would be attacked if just that piece stood on `target`.
    ///
    /// It never castles, and moves nothing.
    fn would_be_in_check(&self, source: Square, target: Square) -> PyResult<bool> {
        self.with(|board| {
            let (position, rules) = (board.position(), board.rules());
            let Some(piece) = position.piece_at(source) else {
                let refusal = Verdict::no_piece(Move::new(source, target, None));
                return Err(PyVerdict::on(board, refusal).into_error());
            };
            Ok(position.checkers_if(rules, piece.color(), source.bit(), target.bit()).any())
        })
    }

    /// Whether the side to move is in check.
    fn is_check(&self) -> bool {
        self.checkers().any()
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
    fn has_insufficient_material(&self, color: Color) -> bool {
        self.ask(|position, rules| position.has_insufficient_material(rules, color))
    }

    /// Whether this position has now stood on the board `count` times or more.
    #[pyo3(signature = (count=Int(3)), text_signature = "($self, count=3)")]
    fn is_repetition(&self, count: Int) -> bool {
        self.with(|board| board.occurrences()) as i128 >= count.0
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

    /// A `Verdict` on the move. A bad move raises nothing.
    fn explain(&self, r#move: MoveArg) -> PyVerdict {
        self.with(|board| r#move.explain(board))
    }

    /// A `Verdict` on castling to `side`, "king" or "queen", as if it were `color`'s turn.
    #[pyo3(signature = (side, color=None))]
    fn castling(&self, side: Wing, color: Option<Color>) -> PyVerdict {
        self.with(|board| {
            let color = color.unwrap_or(board.position().turn());
            PyVerdict::on(board, board.judge().castling(color, side))
        })
    }

    /// A picture of the board, as SVG.
    #[pyo3(signature = (**options))]
    fn svg<'py>(
        slf: &Bound<'py, Self>,
        options: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        forward_svg("pieceworks._svg.chess", "board_svg", slf, options)
    }

    fn _repr_svg_<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        Self::svg(slf, None)
    }

    /// The `(eco, name)` of the latest named position in the history, by Lichess's list, or None.
    fn opening(&self) -> Option<(&'static str, &'static str)> {
        crate::bindings::lookup::opening(&self.snapshot())
    }

    fn __str__(&self) -> String {
        self.ask(board_text::diagram)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        board_text::repr(py, &self.snapshot())
    }

    /// Boards are equal when their rules and FENs are, however they got there.
    fn __eq__(&self, other: &Self) -> bool {
        let other = other.snapshot();
        self.with(|board| {
            board.position().equals(other.position()) && board.rules() == other.rules()
        })
    }

    fn __copy__(&self) -> Self {
        self.copy()
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.copy()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        let (class, state) = reduce::<Self>(py, board_setup::state(&self.snapshot()))?;
        Ok((class.getattr("_restore")?, state))
    }

    #[staticmethod]
    fn _restore(
        version: u32,
        fen: &str,
        chess960: bool,
        rules: Option<RulesArg>,
        moves: &str,
    ) -> PyResult<Self> {
        board_setup::restore(version, fen, chess960, rules, moves).map(Self::from)
    }
}
