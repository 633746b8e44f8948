//! `Board`.

use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyMapping, PyString};

use super::moves::{MoveArg, move_list};
use super::pieces::PyPiece;
use super::rules::PyRules;
use super::verdict::{PyOutcome, PyVerdict};
use super::{Reduced, reduce};
use crate::bindings::args::{self, Int, check_version};
use crate::bindings::detach::interruptible;
use crate::bindings::errors::{FenError, LimitError};
use crate::bindings::svg::forward_svg;
use crate::chess::{
    Bitboard, Board, Color, FenFault, MAX_PERFT_DEPTH, Move, Play, PlayKind, Position, Rules,
    STARTING_FEN, Setup, Square, Validation, Verdict, Wing,
};

const PICKLE_VERSION: u32 = 1;

/// A chess position and the moves that led to it.
///
/// Only `push`, `push_san`, `push_uci` and `pop` change a board. They check legality, and a refusal
/// changes nothing. Wherever a move is expected, SAN or UCI text will do.
///
/// `chess960=None` detects Chess960 from the castling rights. `validate=False` admits set-ups that
/// no game reaches.
#[pyclass(name = "Board", module = "pieceworks")]
pub struct PyBoard(pub Board);

#[pymethods]
impl PyBoard {
    #[new]
    #[pyo3(
        signature = (fen=None, *, rules=None, chess960=None, validate=true),
        text_signature = "(fen='rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1', *, rules=None, chess960=None, validate=True)"
    )]
    fn new(
        #[pyo3(from_py_with = given_text)] fen: Option<Bound<'_, PyString>>,
        rules: Option<&PyRules>,
        chess960: Option<bool>,
        validate: bool,
    ) -> PyResult<Self> {
        let rules = PyRules::or_standard(rules);
        let fen = fen.as_ref().map_or(STARTING_FEN.into(), |fen| fen.to_string_lossy());
        let validation = if validate { Validation::Reachable } else { Validation::None };
        let position = Position::from_fen(&rules, &fen, chess960, validation)?;
        Ok(Self(Board::new(rules, position)))
    }

    /// Start position `number` of Chess960, from 0 to 959. Number 518 is the standard array.
    #[staticmethod]
    fn from_chess960_pos(number: Int) -> PyResult<Self> {
        let rules = Rules::standard();
        let setup = Setup::chess960(rules, number.within("the Chess960 number", 0..=959)?);
        Ok(Self(Board::new(
            rules.clone(),
            setup.build(rules, Some(true), Validation::None).map_err(FenFault::from)?,
        )))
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
        rules: Option<&PyRules>,
        validate: bool,
    ) -> PyResult<Self> {
        let (rules, mut grid, mut setup) =
            (PyRules::or_standard(rules), [None; 64], Setup::empty());
        for item in pieces.items()? {
            let (square, piece): (Square, Bound<'_, PyAny>) = item.extract()?;
            if grid[square.index()].replace(PyPiece::read(&rules, square, &piece)?).is_some() {
                return Err(FenError::new_err(format!("the square {square} is given twice")));
            }
        }
        setup.place(&rules, grid);
        setup.turn = turn;
        let two_sided = Color::ALL
            .iter()
            .all(|&color| grid.iter().flatten().any(|piece| piece.color() == color));
        let validation = match (validate, two_sided) {
            (false, _) => Validation::None,
            (true, false) => Validation::Study,
            (true, true) => Validation::Reachable,
        };
        let position = setup.build(&rules, None, validation).map_err(FenFault::from)?;
        Ok(Self(Board::new(rules, position)))
    }

    /// The position as X-FEN, with an en passant square only when the capture is legal.
    fn fen<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        PyString::from_bytes(py, self.position().fen(self.0.rules()).as_bytes())
    }

    /// The side to move.
    #[getter]
    fn turn(slf: &Bound<'_, Self>) -> PyResult<Color> {
        // The first `Color` imports a module, which lets other threads run: the borrow ends before that.
        Ok(slf.try_borrow()?.position().turn())
    }

    /// Plies since the last capture or pawn move.
    #[getter]
    fn halfmove_clock(&self) -> u32 {
        self.position().halfmove_clock()
    }

    /// Starts at 1 and rises after each of Black's moves.
    #[getter]
    fn fullmove_number(&self) -> u32 {
        self.position().fullmove_number()
    }

    /// The square on which a pawn can legally be taken en passant, or None.
    #[getter]
    fn ep_square(&self) -> Option<Square> {
        self.position().en_passant()
    }

    /// Whether castling follows Chess960, and is written as king-takes-rook.
    #[getter]
    fn chess960(&self) -> bool {
        self.position().is_chess960()
    }

    /// The `Rules` in force.
    #[getter]
    fn rules(&self) -> PyRules {
        PyRules(self.0.rules().clone())
    }

    /// The moves played so far, as a new list.
    #[getter]
    fn move_stack<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        PyList::new(py, self.0.moves())
    }

    /// The piece on a square, or None.
    fn piece_at<'py>(&self, py: Python<'py>, sq: Square) -> PyResult<Option<Bound<'py, PyPiece>>> {
        let piece = self.position().piece_at(sq);
        piece
            .map(|piece| PyPiece::object(py, self.0.rules().kind(piece.letter()), piece.color()))
            .transpose()
    }

    /// The pieces by square, from a1 upward.
    fn piece_map<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let map = PyDict::new(py);
        for square in self.position().occupied() {
            map.set_item(square, self.piece_at(py, square)?)?;
        }
        Ok(map)
    }

    /// The square of that side's king, or None.
    fn king(&self, color: Color) -> Option<Square> {
        self.position().king(color)
    }

    /// The sum of the values of that side's pieces.
    fn material(&self, color: Color) -> f64 {
        self.position().material(self.0.rules(), color)
    }

    /// 64 bits that are the same for positions that repeat, on every machine and in every release.
    fn key(&self) -> u64 {
        self.position().key()
    }

    /// An independent board with the same history.
    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    /// The legal moves, as a new list.
    #[getter]
    fn legal_moves<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        move_list(py, self.0.rules(), self.position(), &self.position().legal_plays(self.0.rules()))
    }

    /// The legal moves of the piece on a square.
    fn moves_from<'py>(&self, py: Python<'py>, sq: Square) -> PyResult<Bound<'py, PyList>> {
        let mut plays = self.position().legal_plays(self.0.rules());
        plays.retain(|play| play.from == sq);
        move_list(py, self.0.rules(), self.position(), &plays)
    }

    /// Whether the move may be played. `explain` says why not.
    fn is_legal(&self, r#move: MoveArg) -> bool {
        r#move.resolve(&self.0).is_some_and(|play| play != Play::PASS)
    }

    /// Whether the move takes a piece, en passant included.
    fn is_capture(&self, r#move: MoveArg) -> PyResult<bool> {
        Ok(self.position().captured(r#move.intent(&self.0)?).is_some())
    }

    /// Whether the move is castling.
    fn is_castling(&self, r#move: MoveArg) -> PyResult<bool> {
        Ok(r#move.intent(&self.0)?.kind == PlayKind::Castle)
    }

    /// Whether the move takes en passant.
    fn is_en_passant(&self, r#move: MoveArg) -> PyResult<bool> {
        Ok(r#move.intent(&self.0)?.kind == PlayKind::EnPassant)
    }

    /// Whether a legal move gives check.
    fn gives_check(&self, r#move: MoveArg) -> PyResult<bool> {
        let rules = self.0.rules();
        Ok(self.position().after(rules, r#move.play(&self.0)?).is_check(rules))
    }

    /// Plays a `Move`, SAN or UCI and returns the `Move`, or raises `MoveError`.
    fn push(&mut self, r#move: MoveArg) -> PyResult<Move> {
        Ok(self.make(r#move.play(&self.0)?))
    }

    /// Plays a move in SAN and returns it, or raises `MoveError`.
    fn push_san(&mut self, text: &Bound<'_, PyString>) -> PyResult<Move> {
        self.push(MoveArg::Text(text.to_string_lossy()))
    }

    /// Plays a move in UCI and returns it, or raises `MoveError`.
    fn push_uci(&mut self, text: &Bound<'_, PyString>) -> PyResult<Move> {
        Ok(self.make(self.read_uci(&text.to_string_lossy())?))
    }

    /// Takes back the last move and returns it.
    fn pop(&mut self) -> PyResult<Move> {
        self.0.pop().ok_or_else(|| PyIndexError::new_err("there is no move to take back"))
    }

    /// A new board with the move played.
    fn after(&self, r#move: MoveArg) -> PyResult<Self> {
        Ok(Self(self.0.after(r#move.play(&self.0)?)))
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
        let board = slf.try_borrow()?.0.without_history();
        Ok(interruptible(slf.py(), |stop| {
            board.position().perft(board.rules(), depth, threads, stop)
        })??)
    }

    /// The legal move that the text means. `strict` accepts only what `san` writes.
    #[pyo3(signature = (text, *, strict=false))]
    fn parse_san(&self, text: &Bound<'_, PyString>, strict: bool) -> PyResult<Move> {
        let (text, rules) = (text.to_string_lossy(), self.0.rules());
        let play = MoveArg::Text(text.as_ref().into()).play(&self.0)?;
        let mv = self.position().to_move(rules, play);
        if strict
            && let san = self.position().san(rules, play)
            && san.as_str() != text
        {
            let verdict = Verdict::unreadable(
                &text,
                &format!("is not strict SAN, which writes this move as {san}"),
            );
            return Err(PyVerdict::on(&self.0, Verdict { mv: Some(mv), ..verdict }).into_error());
        }
        Ok(mv)
    }

    /// The legal move that the UCI text means.
    fn parse_uci(&self, text: &Bound<'_, PyString>) -> PyResult<Move> {
        Ok(self.position().to_move(self.0.rules(), self.read_uci(&text.to_string_lossy())?))
    }

    /// A legal move in standard algebraic notation.
    fn san<'py>(&self, py: Python<'py>, r#move: MoveArg) -> PyResult<Bound<'py, PyString>> {
        PyString::from_bytes(
            py,
            self.position().san(self.0.rules(), r#move.play(&self.0)?).as_bytes(),
        )
    }

    /// The squares that the piece on a square attacks or defends.
    fn attacks(&self, sq: Square) -> Bitboard {
        self.position().attacks(self.0.rules(), sq)
    }

    /// The pieces of `color` that attack a square, pinned ones included.
    fn attackers(&self, color: Color, sq: Square) -> Bitboard {
        self.position().attackers(self.0.rules(), color, sq)
    }

    /// The pieces that give check.
    fn checkers(&self) -> Bitboard {
        self.position().checkers_of(self.0.rules(), self.position().turn())
    }

    /// Whether any piece of `color` attacks a square.
    fn is_attacked_by(&self, color: Color, sq: Square) -> bool {
        self.attackers(color, sq).any()
    }

    /// Whether a square holds a piece of `color` that alone shields its king from an attacker.
    fn is_pinned(&self, color: Color, sq: Square) -> bool {
        self.position().is_pinned(self.0.rules(), color, sq)
    }

    /// Whether the king of the piece on `source` would be attacked if just that piece stood on `target`.
    ///
    /// It never castles, and moves nothing.
    fn would_be_in_check(&self, source: Square, target: Square) -> PyResult<bool> {
        let Some(piece) = self.position().piece_at(source) else {
            return Err(PyVerdict::on(&self.0, Verdict::no_piece(Move::new(source, target, None)))
                .into_error());
        };
        Ok(self
            .position()
            .checkers_if(self.0.rules(), piece.color(), source.bit(), target.bit())
            .any())
    }

    /// Whether the side to move is in check.
    fn is_check(&self) -> bool {
        self.checkers().any()
    }

    /// Whether the side to move is in check and has no legal move.
    fn is_checkmate(&self) -> bool {
        self.is_check() && self.position().legal_move_count(self.0.rules()) == 0
    }

    /// Whether the side to move is not in check and has no legal move.
    fn is_stalemate(&self) -> bool {
        !self.is_check() && self.position().legal_move_count(self.0.rules()) == 0
    }

    /// Whether it is certain from the pieces left that neither side can mate.
    fn is_insufficient_material(&self) -> bool {
        self.position().is_insufficient_material(self.0.rules())
    }

    /// Whether this position has now stood on the board `count` times or more.
    #[pyo3(signature = (count=Int(3)), text_signature = "($self, count=3)")]
    fn is_repetition(&self, count: Int) -> bool {
        self.0.occurrences() as i128 >= count.0
    }

    /// Whether there is an `outcome`.
    #[pyo3(signature = (*, claim_draw=false))]
    fn is_game_over(&self, claim_draw: bool) -> bool {
        self.0.outcome(claim_draw).is_some()
    }

    /// How the game has ended, or None.
    ///
    /// `claim_draw` adds the fifty-move rule and threefold repetition, also where the player to
    /// move could claim by announcing a move.
    #[pyo3(signature = (*, claim_draw=false))]
    fn outcome(&self, claim_draw: bool) -> Option<PyOutcome> {
        self.0.outcome(claim_draw).map(PyOutcome::from)
    }

    /// A `Verdict` on the move. A bad move raises nothing.
    fn explain(&self, r#move: MoveArg) -> PyVerdict {
        r#move.explain(&self.0)
    }

    /// A `Verdict` on castling to `side`, "king" or "queen", as if it were `color`'s turn.
    #[pyo3(signature = (side, color=None))]
    fn castling(&self, side: Wing, color: Option<Color>) -> PyVerdict {
        PyVerdict::on(
            &self.0,
            self.0.judge().castling(color.unwrap_or(self.position().turn()), side),
        )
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

    fn __str__(&self) -> String {
        let symbol = |square| {
            self.position()
                .piece_at(square)
                .map_or(".".into(), |piece| char::from(piece.symbol()).to_string())
        };
        let rank =
            |rank| Bitboard::rank(rank).into_iter().map(symbol).collect::<Vec<String>>().join(" ");
        (0..8).rev().map(rank).collect::<Vec<_>>().join("\n")
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let (rules, position) = (self.0.rules(), self.position());
        let mut text = format!("Board('{}'", position.fen(rules));
        if let Some(rules) = PyRules::unless_standard(rules) {
            text += &format!(", rules={}", rules.__repr__(py)?);
        }
        if position.is_chess960() {
            text += ", chess960=True";
        }
        if position.validate(rules, Validation::Reachable).is_err() {
            text += ", validate=False";
        }
        Ok(text + ")")
    }

    /// Boards are equal when their rules and FENs are, however they got there.
    fn __eq__(&self, other: &Self) -> bool {
        let clocks = |board: &Self| (board.halfmove_clock(), board.fullmove_number());
        self.position().repeats(other.position())
            && clocks(self) == clocks(other)
            && self.0.rules() == other.0.rules()
    }

    fn __copy__(&self) -> Self {
        self.copy()
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.copy()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        let (rules, root) = (self.0.rules(), self.0.root());
        let moves = self.0.moves().map(|mv| mv.to_string()).collect::<Vec<_>>().join(" ");
        let state = (
            PICKLE_VERSION,
            root.fen(rules).to_string(),
            root.is_chess960(),
            PyRules::unless_standard(rules),
            moves,
        );
        let (class, state) = reduce::<Self>(py, state)?;
        Ok((class.getattr("_restore")?, state))
    }

    #[staticmethod]
    fn _restore(
        version: u32,
        fen: Bound<'_, PyString>,
        chess960: bool,
        rules: Option<&PyRules>,
        moves: &str,
    ) -> PyResult<Self> {
        check_version("Board", version, PICKLE_VERSION)?;
        let mut board = Self::new(Some(fen), rules, Some(chess960), false)?;
        for uci in moves.split_whitespace() {
            board.make(board.read_uci(uci)?);
        }
        Ok(board)
    }
}

/// An argument that may be left out, but not be None: a missing FEN must not become the start.
fn given_text<'py>(value: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyString>>> {
    Ok(Some(value.cast::<PyString>()?.clone()))
}

impl From<Board> for PyBoard {
    fn from(board: Board) -> Self {
        Self(board)
    }
}

impl PyBoard {
    /// The board as it stands now.
    #[allow(dead_code)]
    pub fn snapshot(&self) -> Board {
        self.0.clone()
    }

    #[inline(always)]
    fn position(&self) -> &Position {
        self.0.position()
    }

    #[inline(always)]
    fn make(&mut self, play: Play) -> Move {
        let mv = self.position().to_move(self.0.rules(), play);
        self.0.push(play);
        mv
    }

    fn read_uci(&self, text: &str) -> PyResult<Play> {
        match Move::from_uci(text.as_bytes()) {
            Some(mv) => MoveArg::Move(mv).play(&self.0),
            None => Err(PyVerdict::on(&self.0, Verdict::not_uci(text)).into_error()),
        }
    }
}
