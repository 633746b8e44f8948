//! What a `Board` holds.

use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::args::{Object, Wrap};
use crate::chess::compare::{self, answer, is_python_chess, mismatch};
use crate::chess::pieces::{PyPiece, PyPieceKind};
use crate::chess::rules::PyRules;
use crate::chess::shared_board::PyBoard;
use crate::errors::RulesError;
use chess::{Color, Position, Rules, Square, SquareSet, Validation};

#[pymethods]
impl PyBoard {
    /// The side to move.
    #[getter]
    fn turn(&self) -> Wrap<Color> {
        Wrap(self.ask(|position, _| position.turn()))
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

    /// The plies since the start of the game, by the move number and the turn.
    fn ply(&self) -> u64 {
        self.ask(|position, _| position.ply())
    }

    /// The square on which a pawn can legally be taken en passant, or None.
    #[getter]
    fn ep_square(&self) -> Option<Wrap<Square>> {
        self.ask(|position, _| position.en_passant()).map(Wrap)
    }

    /// The castling field of the FEN, such as "KQk" or "-".
    #[getter]
    fn castling_rights(&self) -> String {
        self.ask(Position::fen).castling().into()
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

    /// The piece on a square, or None.
    fn piece_at<'py>(
        &self,
        py: Python<'py>,
        sq: Wrap<Square>,
    ) -> PyResult<Option<Bound<'py, PyPiece>>> {
        let found = self.ask(|position, rules| {
            sq.on(rules)
                .map(|square| position.piece_at(square).map(|piece| PyPiece::of(rules, piece)))
        })?;
        found.map(|piece| piece.object(py)).transpose()
    }

    /// The pieces by square, from a1 upward. A square's name will do as a key.
    fn piece_map<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let map = class!(py, _PieceMap)?.call0()?.cast_into::<PyDict>()?;
        let board = self.snapshot();
        for (square, piece) in board.position().pieces() {
            map.set_item(Wrap(square), PyPiece::of(board.rules(), piece).object(py)?)?;
        }
        Ok(map)
    }

    /// The sorted squares of one kind of piece, of `color` or of both.
    ///
    /// `kind` is a `PieceKind`, its letter in either case, or python-chess's number.
    #[pyo3(signature = (kind, color=None))]
    fn pieces(&self, kind: &Object<'_>, color: Option<Wrap<Color>>) -> PyResult<Wrap<SquareSet>> {
        let board = self.snapshot();
        let letter = PyPieceKind::read_letter(board.rules(), kind)?;
        let squares = |side| board.position().squares_of(letter.of(side));
        Ok(Wrap(match color {
            Some(Wrap(side)) => squares(side),
            None => squares(Color::White) | squares(Color::Black),
        }))
    }

    /// What one side holds to drop, as a dict from lower-case letter to count, without zeros.
    ///
    /// A piece or a kind will do as a key, as will a capital or a standard kind's name or number.
    fn pocket<'py>(&self, py: Python<'py>, color: Wrap<Color>) -> PyResult<Bound<'py, PyDict>> {
        let pocket = class!(py, _Pocket)?.call0()?.cast_into::<PyDict>()?;
        let mut held: Vec<_> = self.ask(|position, _| position.pocket(color.get()).collect());
        held.sort_by_key(|(letter, _)| letter.lower());
        for (letter, count) in held {
            pocket.set_item(char::from(letter.lower()), count)?;
        }
        Ok(pocket)
    }

    /// How many checks one side has given, where they are counted. In other games it is 0.
    fn checks_given(&self, color: Wrap<Color>) -> u8 {
        self.ask(|position, _| position.checks_given(color.get()))
    }

    /// The square of that side's king, or None.
    fn king(&self, color: Wrap<Color>) -> Option<Wrap<Square>> {
        let named = |position: &Position, rules: &Rules| {
            position.squares_of(rules.king().of(color.get())).first()
        };
        self.ask(|position, rules| position.king(color.get()).or_else(|| named(position, rules)))
            .map(Wrap)
    }

    /// The sum of the values of that side's pieces on the board.
    fn material(&self, color: Wrap<Color>) -> f64 {
        self.ask(|position, rules| position.material(rules, color.get()))
    }

    /// 64 bits that are the same for positions that repeat, on every machine and in every release.
    fn key(&self) -> u64 {
        self.with(|board| board.key())
    }

    /// The hash that Polyglot's opening books use. It knows only the letters of standard chess.
    fn polyglot_key(&self) -> PyResult<u64> {
        let key = |position: &Position, rules: &Rules| {
            lookup::polyglot_key(position).filter(|_| rules.size().is_narrow())
        };
        self.ask(key).ok_or_else(|| {
            RulesError::new_err("Polyglot has no key for a piece whose letter is not in PNBRQK, or a board beyond h8")
        })
    }

    /// The `(eco, name)` of the latest named position in the history, by Lichess's list, or None.
    fn opening(&self) -> Option<(&'static str, &'static str)> {
        lookup::opening(&self.snapshot()).map(|found| (found.eco, found.name))
    }

    /// Boards are equal when their rules and FENs are, however they got there.
    fn __eq__(&self, other: &Object<'_>) -> PyResult<Py<PyAny>> {
        if let Ok(that) = other.cast_exact::<Self>() {
            let that = that.get().snapshot();
            let is_equal = self.with(|board| {
                board.position().equals(that.position()) && board.rules() == that.rules()
            });
            return Ok(answer(other.py(), is_equal));
        }
        let is_fen = compare::text(other).is_some_and(|text| {
            self.ask(|_, rules| Position::from_fen(rules, &text, None, Validation::None).is_ok())
        });
        let advice = if is_python_chess(other, "Board") {
            Some("write Board.from_python_chess(board)".into())
        } else {
            is_fen.then(|| "write Board(fen), or use its .fen()".into())
        };
        mismatch("a Board", other, advice)
    }
}
