//! `Verdict` and `Outcome`.

use pyo3::prelude::*;

use super::compare::{self, answer, hash_of, is_python_chess, mismatch};
use super::enums::member;
use super::shared_board::PyBoard;
use crate::args::{Object, Wrap, check_version};
use crate::detach::survive_exit;
use crate::errors::{MoveError, PieceworksError};
use crate::pickling::{Reduced, by_method, reduce};
use chess::{Board, Color, Move, Outcome, Reason, Square, SquareSet, Verdict};

const PICKLE_VERSION: u32 = 1;

/// Whether a move is legal and, if not, why. True when legal; `str()` gives one plain sentence.
#[pyclass(name = "Verdict", module = "pieceworks", frozen)]
pub struct PyVerdict {
    pub verdict: Verdict,
    board: Option<Board>,
}

svg_methods! {
    /// A picture that points at the pieces to blame, as SVG. It takes the options of `Board.svg`.
    PyVerdict => chess_pictures.verdict_svg
}

#[pymethods]
impl PyVerdict {
    /// Whether the move may be played.
    #[getter]
    fn legal(&self) -> bool {
        self.verdict.reason.is_none()
    }

    /// The first `Reason` that applies, or None for a legal move.
    #[getter]
    fn reason<'py>(&self, py: Python<'py>) -> PyResult<Option<Object<'py>>> {
        self.verdict.reason.map(|reason| member(py, "Reason", reason.name())).transpose()
    }

    /// The pieces to blame: the blocker, the pinner, the attackers, or the candidates if ambiguous.
    #[getter]
    fn squares(&self) -> Wrap<SquareSet> {
        Wrap(self.verdict.squares)
    }

    /// The move that was judged, or None where the text does not come down to one move.
    #[getter(r#move)]
    fn judged(&self) -> Option<Wrap<Move>> {
        self.verdict.mv.map(Wrap)
    }

    /// A copy of the position that was judged, or None where there was no board.
    #[getter]
    fn board(&self) -> Option<PyBoard> {
        self.board.clone().map(PyBoard::from)
    }

    fn __eq__(&self, other: &Object<'_>) -> PyResult<Py<PyAny>> {
        if let Ok(that) = other.cast_exact::<Self>() {
            return Ok(answer(other.py(), self.verdict == that.get().verdict));
        }
        let reason = compare::text(other).and_then(|text| Reason::from_name(&text));
        mismatch("a Verdict", other, reason.map(|_| "use its .reason".into()))
    }

    fn __hash__(&self) -> u64 {
        hash_of(&self.verdict.sentence)
    }

    fn __bool__(&self) -> bool {
        self.legal()
    }

    fn __str__(&self) -> &str {
        &self.verdict.sentence
    }

    fn __repr__(&self) -> String {
        format!("<Verdict {}: {}>", self.verdict.reason.map_or("legal", Reason::name), self.verdict)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        let Verdict { reason, squares, mv, sentence } = &self.verdict;
        let reason = reason.map(Reason::name);
        let state = (PICKLE_VERSION, reason, Wrap(*squares), mv.map(Wrap), sentence, self.board());
        by_method(reduce::<Self>(py, state), "_restore")
    }

    #[staticmethod]
    fn _restore(
        version: u32,
        reason: Option<&str>,
        squares: Vec<Wrap<Square>>,
        mv: Option<Object<'_>>,
        sentence: String,
        board: Option<PyRef<PyBoard>>,
    ) -> PyResult<Self> {
        check_version("Verdict", version, PICKLE_VERSION)?;
        let damaged = || PieceworksError::new_err("this pickled Verdict is damaged");
        let reason = reason.map(|name| Reason::from_name(name).ok_or_else(damaged)).transpose()?;
        let mv = mv.map(|mv| mv.extract().map(Wrap::get).map_err(|_| damaged())).transpose()?;
        let verdict =
            Verdict { reason, squares: squares.into_iter().map(Wrap::get).collect(), mv, sentence };
        Ok(Self { verdict, board: board.map(|board| board.snapshot()) })
    }
}

impl PyVerdict {
    pub fn alone(verdict: Verdict) -> Self {
        Self { verdict, board: None }
    }

    pub fn on(board: &Board, verdict: Verdict) -> Self {
        Self { verdict, board: Some(board.without_history()) }
    }

    /// The `MoveError` that carries this verdict. It is made only when raised, so this calls no
    /// Python, and may be used while a board is locked.
    #[cold]
    pub fn into_error(self) -> PyErr {
        survive_exit();
        MoveError::new_err((self.verdict.sentence.clone(), self))
    }
}

/// How a game ended.
#[pyclass(name = "Outcome", module = "pieceworks", frozen)]
#[derive(PartialEq, Hash)]
pub struct PyOutcome {
    termination: String,
    winner: Option<Color>,
}

#[pymethods]
impl PyOutcome {
    #[new]
    #[pyo3(signature = (termination, winner))]
    fn new(termination: &Object<'_>, winner: Option<Wrap<Color>>) -> PyResult<Self> {
        let termination =
            member(termination.py(), "Termination", termination)?.getattr("value")?.extract()?;
        Ok(Self { termination, winner: winner.map(Wrap::get) })
    }

    /// The rule that ended the game, as a `Termination`.
    #[getter]
    fn termination<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        member(py, "Termination", &self.termination)
    }

    /// The winner's `Color`, or None for a draw.
    #[getter]
    fn winner(&self) -> Option<Wrap<Color>> {
        self.winner.map(Wrap)
    }

    /// "1-0", "0-1" or "1/2-1/2".
    fn result(&self) -> &'static str {
        Outcome::result_for(self.winner)
    }

    fn __eq__(&self, other: &Object<'_>) -> PyResult<Py<PyAny>> {
        if let Ok(that) = other.cast_exact::<Self>() {
            return Ok(answer(other.py(), self == that.get()));
        }
        let is_a_name = compare::text(other).is_some_and(|text| {
            matches!(&*text, "1-0" | "0-1" | "1/2-1/2")
                || member(other.py(), "Termination", other).is_ok()
        });
        let is_a_name = is_a_name || is_python_chess(other, "Outcome");
        let advice = "use its .result(), .termination or .winner";
        mismatch("an Outcome", other, is_a_name.then(|| advice.into()))
    }

    fn __hash__(&self) -> u64 {
        hash_of(self)
    }

    fn __repr__(&self) -> String {
        let winner = self.winner.map_or("None".into(), |color| format!("'{}'", color.lower_name()));
        format!("Outcome('{}', winner={winner})", self.termination)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduce::<Self>(py, (&self.termination, self.winner.map(Color::lower_name)))
    }
}

impl From<Outcome> for PyOutcome {
    fn from(outcome: Outcome) -> Self {
        Self { termination: outcome.termination.name().into(), winner: outcome.winner }
    }
}
