//! An engine's output and the verdicts drawn from it. The processes are in `pieceworks.engine`.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::args::{Object, Wrap};
use crate::busy::{borrow, borrow_mut};
use crate::chess::{MoveArg, PyBoard};
use crate::errors::PieceworksError;
use crate::pgn::{EvalPair, eval_pair};
use crate::positions::{PositionArg, default_rules};
use chess::{Board, Color, Move, Play};
use pgn::Eval;
use tables::analysis::{Score, Swing};
use uci::{Declared, Greeting, Line, Lines, OptionType, Search, position_command, variant_names};

/// All that one process writes passes through here.
#[pyclass(module = "pieceworks._core.lookup")]
#[derive(Default)]
pub struct Listener {
    lines: Lines,
    greeting: Greeting,
}

#[pymethods]
impl Listener {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    /// Takes more output, and tells `search` of it. Returns what is wrong with it, if anything.
    fn feed(
        slf: &Bound<'_, Self>,
        data: &[u8],
        search: Option<&Bound<'_, PySearch>>,
    ) -> PyResult<Option<String>> {
        let Self { lines, greeting } = &mut *borrow_mut(slf)?;
        let mut search = search.map(borrow_mut).transpose()?;
        let heard = lines.feed(data, |line| {
            greeting.hear(line)?;
            search.as_mut().map_or(Ok(()), |search| search.search.hear(line))
        });
        Ok(heard.err().map(|garbage| garbage.to_string()))
    }

    #[getter]
    fn has_greeted(slf: &Bound<'_, Self>) -> PyResult<bool> {
        Ok(borrow(slf)?.greeting.is_done)
    }

    #[getter]
    fn readies(slf: &Bound<'_, Self>) -> PyResult<u64> {
        Ok(borrow(slf)?.greeting.readies)
    }

    #[getter]
    fn name(slf: &Bound<'_, Self>) -> PyResult<Option<String>> {
        Ok(borrow(slf)?.greeting.name.clone())
    }

    /// The name, type, default, least and greatest value, and choices of each.
    fn options(slf: &Bound<'_, Self>, py: Python<'_>) -> PyResult<Vec<Py<PyAny>>> {
        let none = None::<i64>;
        let no_choices = Vec::<String>::new();
        let fields = |Declared { name, kind }: &Declared| match kind {
            OptionType::Check(on) => (name, "check", on, none, none, &no_choices).into_py_any(py),
            OptionType::Spin { default, min, max } => {
                (name, "spin", default, min, max, &no_choices).into_py_any(py)
            }
            OptionType::Combo { default, choices } => {
                (name, "combo", default, none, none, choices).into_py_any(py)
            }
            OptionType::Button => (name, "button", none, none, none, &no_choices).into_py_any(py),
            OptionType::Text(text) => {
                (name, "string", text, none, none, &no_choices).into_py_any(py)
            }
        };
        borrow(slf)?.greeting.options.iter().map(fields).collect()
    }
}

/// A question for an engine, and its answer so far.
#[pyclass(name = "Search", module = "pieceworks._core.lookup")]
pub struct PySearch {
    pub board: Board,
    /// The first moves to look at, unless that is all.
    pub moves: Vec<Move>,
    pub search: Search,
}

type Fields =
    (Option<EvalPair>, Vec<Wrap<Move>>, Option<u16>, Option<u64>, Option<(u32, u32, u32)>);

#[pymethods]
impl PySearch {
    #[getter]
    fn moves(slf: &Bound<'_, Self>) -> PyResult<Vec<Wrap<Move>>> {
        Ok(borrow(slf)?.moves.iter().copied().map(Wrap).collect())
    }

    #[new]
    #[pyo3(signature = (board, multipv, moves, is_playing = false))]
    fn new(
        board: &Object<'_>,
        multipv: usize,
        moves: Vec<Object<'_>>,
        is_playing: bool,
    ) -> PyResult<Self> {
        let board = PositionArg::read(board)?.board(default_rules())?;
        let mut only = Vec::new();
        for item in &moves {
            let play = item.extract::<MoveArg>()?.play(&board)?;
            let mv = board.position().to_move(board.rules(), play);
            if play == Play::PASS {
                return Err(PieceworksError::new_err("an engine cannot look at a null move"));
            } else if !only.contains(&mv) {
                only.push(mv);
            }
        }
        let search = Search::new(&board, multipv, only.clone(), is_playing);
        Ok(Self { board, moves: only, search })
    }

    /// The same analysis, not yet begun.
    fn again(slf: &Bound<'_, Self>) -> PyResult<Self> {
        let this = borrow(slf)?;
        let search = Search::new(&this.board, this.search.wanted(), this.moves.clone(), false);
        Ok(Self { board: this.board.clone(), moves: this.moves.clone(), search })
    }

    fn board(slf: &Bound<'_, Self>) -> PyResult<PyBoard> {
        Ok(borrow(slf)?.board.clone().into())
    }

    fn command(slf: &Bound<'_, Self>) -> PyResult<String> {
        Ok(position_command(&borrow(slf)?.board))
    }

    /// The names that the variant may have, whether it is Chess960, and the number of lines.
    fn needs(slf: &Bound<'_, Self>) -> PyResult<(Vec<String>, bool, usize)> {
        let this = borrow(slf)?;
        let rules = this.board.rules();
        let names = variant_names(rules).into_iter().map(String::from).collect();
        Ok((names, this.board.position().castles_by_capture(rules), this.search.wanted()))
    }

    #[getter]
    fn is_over(slf: &Bound<'_, Self>) -> PyResult<bool> {
        Ok(borrow(slf)?.search.is_over())
    }

    #[getter]
    fn best(slf: &Bound<'_, Self>) -> PyResult<Option<Wrap<Move>>> {
        Ok(borrow(slf)?.search.best().map(Wrap))
    }

    /// The greatest depth and count of nodes that the engine has reported.
    #[getter]
    fn reached(slf: &Bound<'_, Self>) -> PyResult<(u16, u64)> {
        let reached = borrow(slf)?.search.reached;
        Ok((reached.depth.unwrap_or(0), reached.nodes.unwrap_or(0)))
    }

    #[getter]
    fn steps(slf: &Bound<'_, Self>) -> PyResult<u64> {
        Ok(borrow(slf)?.search.steps)
    }

    #[getter]
    fn updates(slf: &Bound<'_, Self>) -> PyResult<u64> {
        Ok(borrow(slf)?.search.updates)
    }

    fn lines(slf: &Bound<'_, Self>) -> PyResult<Vec<Fields>> {
        let fields = |Line { eval, pv, depth, nodes, wdl }| {
            let pv = Vec::into_iter(pv).map(Wrap).collect();
            (eval.map(eval_pair), pv, depth, nodes, wdl.map(Into::into))
        };
        Ok(borrow(slf)?.search.lines().iter().cloned().map(fields).collect())
    }
}

/// Whether a comment begins with what the program of an engine match writes.
#[pyfunction]
pub fn is_remark(comment: &str) -> bool {
    pgn::is_remark(comment.as_bytes())
}

/// Lichess's word for a move, given the evaluations around it. None before it is the usual start.
#[pyfunction]
pub fn judgement(
    mover: Wrap<Color>,
    before: Option<EvalPair>,
    after: EvalPair,
) -> Option<&'static str> {
    let score = |last_mover, (score, mate): EvalPair| {
        Some(Score::after(last_mover, score.map(Eval::Centipawns).or(mate.map(Eval::Mate))?))
    };
    let before = before.map_or(Some(Score::START), |before| score(!mover.get(), before))?;
    let swing = Swing { mover: mover.get(), before, after: score(mover.get(), after)? };
    Some(swing.judgement()?.name())
}
