//! An engine's output and the verdicts drawn from it. The processes are in `pieceworks.engine`.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::args::Object;
use crate::args::Wrap;
use crate::chess::{MoveArg, PyBoard};
use crate::errors::PieceworksError;
use crate::positions::{PositionArg, default_rules};
use chess::{Board, Color, Move, Play};
use pgn::Eval;
use tables::analysis::{Score, Swing};
use uci::{Declared, Greeting, Line, Lines, OptionType, Search, position_command, variant_names};

/// Centipawns and moves to mate, as in Python's `Eval`.
type Pair = (Option<i32>, Option<i32>);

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
    fn feed(&mut self, data: &[u8], mut search: Option<PyRefMut<'_, PySearch>>) -> Option<String> {
        let heard = self.lines.feed(data, |line| {
            self.greeting.hear(line)?;
            search.as_mut().map_or(Ok(()), |search| search.search.hear(line))
        });
        heard.err().map(|garbage| garbage.to_string())
    }

    #[getter]
    fn has_greeted(&self) -> bool {
        self.greeting.is_done
    }

    #[getter]
    fn readies(&self) -> u64 {
        self.greeting.readies
    }

    #[getter]
    fn name(&self) -> Option<&str> {
        self.greeting.name.as_deref()
    }

    /// The name, type, default, least and greatest value, and choices of each.
    fn options(&self, py: Python<'_>) -> PyResult<Vec<Py<PyAny>>> {
        let (none, no_choices) = (None::<i64>, Vec::<String>::new());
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
        self.greeting.options.iter().map(fields).collect()
    }
}

/// A question for an engine, and its answer so far.
#[pyclass(name = "Search", module = "pieceworks._core.lookup")]
pub struct PySearch {
    board: Board,
    /// The first moves to look at, unless that is all.
    moves: Vec<Move>,
    search: Search,
}

type Fields = (Option<Pair>, Vec<Wrap<Move>>, Option<u16>, Option<u64>, Option<(u32, u32, u32)>);

#[pymethods]
impl PySearch {
    #[getter]
    fn moves(&self) -> Vec<Wrap<Move>> {
        self.moves.iter().copied().map(Wrap).collect()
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
    fn again(&self) -> Self {
        let search = Search::new(&self.board, self.search.wanted(), self.moves.clone(), false);
        Self { board: self.board.clone(), moves: self.moves.clone(), search }
    }

    fn board(&self) -> PyBoard {
        self.board.clone().into()
    }

    fn command(&self) -> String {
        position_command(&self.board)
    }

    /// The names that the variant may have, whether it is Chess960, and the number of lines.
    fn needs(&self) -> (Vec<&str>, bool, usize) {
        let (rules, position) = (self.board.rules(), self.board.position());
        (variant_names(rules), position.castles_by_capture(rules), self.search.wanted())
    }

    #[getter]
    fn is_over(&self) -> bool {
        self.search.is_over()
    }

    #[getter]
    fn best(&self) -> Option<Wrap<Move>> {
        self.search.best().map(Wrap)
    }

    /// The greatest depth and count of nodes that the engine has reported.
    #[getter]
    fn reached(&self) -> (u16, u64) {
        let reached = self.search.reached;
        (reached.depth.unwrap_or(0), reached.nodes.unwrap_or(0))
    }

    #[getter]
    fn steps(&self) -> u64 {
        self.search.steps
    }

    #[getter]
    fn updates(&self) -> u64 {
        self.search.updates
    }

    fn lines(&self) -> Vec<Fields> {
        let pair = |eval| match eval {
            Eval::Centipawns(score) => (Some(score), None),
            Eval::Mate(moves) => (None, Some(moves)),
        };
        let fields = |Line { eval, pv, depth, nodes, wdl }| {
            (
                eval.map(pair),
                Vec::into_iter(pv).map(Wrap).collect(),
                depth,
                nodes,
                wdl.map(Into::into),
            )
        };
        self.search.lines().iter().cloned().map(fields).collect()
    }
}

/// Lichess's word for a move, given the evaluations around it. None before it is the usual start.
#[pyfunction]
pub fn judgement(mover: Wrap<Color>, before: Option<Pair>, after: Pair) -> Option<&'static str> {
    let score = |last_mover, (score, mate): Pair| {
        Some(Score::after(last_mover, score.map(Eval::Centipawns).or(mate.map(Eval::Mate))?))
    };
    let before = before.map_or(Some(Score::START), |before| score(!mover.get(), before))?;
    Swing { mover: mover.get(), before, after: score(mover.get(), after)? }
        .judgement()
        .map(|found| found.name())
}
