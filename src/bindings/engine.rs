//! `pieceworks._core.engine`: the built-in engine. `pieceworks.engine` gives it an engine's interface.

use std::time::Duration;

use pyo3::prelude::*;

use crate::args::{Object, Wrap};
use crate::busy::{borrow, borrow_mut};
use crate::chess::{PyBoard, PyPieceKind};
use crate::detach::{interruptible, interruptible_by};
use crate::errors::{OrRaise, PieceworksError};
use crate::lookup::PySearch;
use chess::{Board, Color, Size};
use engine::{Clock, Engine, Limits, Request, Score, Thinking};
use pgn::Eval;

/// An engine, and the search that it is on. Each `check` may raise, which ends that.
#[pyclass(module = "pieceworks._core.engine")]
pub struct Thinker {
    engine: Engine,
    thinking: Option<Thinking>,
}

fn duration(seconds: f64) -> PyResult<Duration> {
    Duration::try_from_secs_f64(seconds)
        .map_err(|error| PieceworksError::new_err(error.to_string()))
}

/// The lines so far, from White's side.
fn lines_of(thinking: &Thinking, board: &Board) -> Vec<uci::Line> {
    let position = board.position();
    let sign = if position.turn().is_white() { 1 } else { -1 };
    let line = |line: engine::Line| uci::Line {
        eval: Some(match line.score {
            Score::Centipawns(score) => Eval::Centipawns(sign * score),
            Score::Mate(moves) => Eval::Mate(sign * moves),
        }),
        pv: line.plays.iter().map(|&play| position.to_move(board.rules(), play)).collect(),
        depth: Some(line.depth as u16),
        nodes: Some(thinking.nodes()),
        wdl: None,
    };
    thinking.lines().into_iter().map(line).collect()
}

#[pymethods]
impl Thinker {
    #[new]
    fn new(py: Python<'_>, megabytes: usize) -> PyResult<Self> {
        let engine = interruptible(py, |_| Engine::new(megabytes))?.or_raise()?;
        Ok(Self { engine, thinking: None })
    }

    fn forget(slf: &Bound<'_, Self>) -> PyResult<()> {
        borrow_mut(slf)?.engine.forget();
        Ok(())
    }

    /// `clock` is the mover's seconds, its increment, and the moves to go.
    fn begin(
        slf: &Bound<'_, Self>,
        search: &Bound<'_, PySearch>,
        depth: Option<u32>,
        nodes: Option<u64>,
        seconds: Option<f64>,
        clock: Option<(f64, f64, Option<u32>)>,
        skill: u8,
    ) -> PyResult<()> {
        let clock = clock.map(|(left, increment, moves_to_go)| {
            PyResult::Ok(Clock {
                left: duration(left)?,
                increment: duration(increment)?,
                moves_to_go,
            })
        });
        let time = seconds.map(duration).transpose()?;
        let limits = Limits { depth, nodes, time, clock: clock.transpose()? };
        let PySearch { board, moves, search } = &*borrow(search)?;
        let only: Vec<_> = moves.iter().filter_map(|&mv| board.playable(mv)).collect();
        let request = Request { board, limits, lines: search.wanted(), only: &only, skill };
        let this = &mut *borrow_mut(slf)?;
        this.thinking = Some(this.engine.begin(&request));
        Ok(())
    }

    /// Goes one ply deeper, or to the end. However that ends, `search` is told what has been found.
    fn deepen(
        slf: &Bound<'_, Self>,
        search: &Bound<'_, PySearch>,
        check: &Object<'_>,
        to_the_end: bool,
    ) -> PyResult<()> {
        let Self { engine, thinking: Some(thinking) } = &mut *borrow_mut(slf)? else {
            return Err(PieceworksError::new_err("no search has been begun"));
        };
        let result = interruptible_by(check, |stop| {
            engine.deepen(thinking, stop);
            while to_the_end && !thinking.is_over() {
                engine.deepen(thinking, stop);
            }
        });
        let PySearch { board, search, .. } = &mut *borrow_mut(search)?;
        search.accept(lines_of(thinking, board), thinking.is_over());
        result
    }

    /// The winner of a quick game against itself.
    fn play_out(
        slf: &Bound<'_, Self>,
        board: &PyBoard,
        nodes: u64,
        check: &Object<'_>,
    ) -> PyResult<Option<Wrap<Color>>> {
        let Self { engine, thinking } = &mut *borrow_mut(slf)?;
        *thinking = None;
        let board = board.snapshot();
        let limits = Limits { nodes: Some(nodes), ..Limits::default() };
        let winner = interruptible_by(check, |stop| {
            let choose = |board: &Board| engine.think(&Request::new(board, limits), stop).remove(0);
            engine::play_out(board, stop, choose)
        });
        Ok(winner?.or_raise()?.map(Wrap))
    }
}

/// A kind's value in pawns, or the engine's estimate if it has none.
#[pyfunction]
fn worth(kind: &PyPieceKind, size: Wrap<Size>) -> f64 {
    engine::worth(&kind.0, size.get())
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Thinker>()?;
    module.add("MAX_MEGABYTES", engine::MAX_MEGABYTES)?;
    module.add("MAX_SKILL", engine::MAX_SKILL)?;
    module.add_function(wrap_pyfunction!(worth, module)?)
}
