//! `Table.advise` and `Table.review`.

use pyo3::prelude::*;
use pyo3::types::PyType;

use super::records;
use super::table::PyTable;
use crate::args::{Int, Object, check_version};
use crate::callbacks::callback;
use crate::detach::interruptible;
use crate::errors::{OrRaise, Raise};
use crate::frame;

use mahjong::advice::{self, Advice, AdviceError, Judgement, MAX_ROLLOUTS};
use tables::deals::{Reviewed, review_batch};

impl Raise for AdviceError {
    fn raised(self) -> PyErr {
        match self {
            AdviceError::Action(error) => error.raised(),
            AdviceError::NoWorld(error) => error.raised(),
            AdviceError::Stopped(error) => error.raised(),
        }
    }
}

fn effort(rollouts: Int, seed: Int, threads: Option<Int>) -> PyResult<(usize, u64, usize)> {
    Ok((
        rollouts.within("rollouts", 1..=MAX_ROLLOUTS)?,
        seed.seed()?,
        crate::args::threads(threads)?,
    ))
}

impl PyTable {
    fn advice(
        &self,
        py: Python<'_>,
        rollouts: Int,
        seed: Int,
        threads: Option<Int>,
    ) -> PyResult<(Vec<Advice>, usize)> {
        let table = self.now();
        let (rollouts, seed, threads) = effort(rollouts, seed, threads)?;
        interruptible(py, |stop| advice::advise(&table, rollouts, seed, threads, stop))?.or_raise()
    }
}

#[pymethods]
impl PyTable {
    /// An `Advice` for each legal action of `player`, best first, from what that seat knows.
    ///
    /// It starts from the opinion of `expert_action`, and tests that in resampled worlds, where the
    /// expert plays every seat. Close choices get `rollouts` worlds or more, and hopeless ones few.
    /// `threads=None` takes every core, and the result is the same for any number.
    #[pyo3(
        signature = (*, rollouts = Int(200), seed = Int(0), threads = None),
        text_signature = "($self, *, rollouts=200, seed=0, threads=None)"
    )]
    fn advise<'py>(
        &self,
        py: Python<'py>,
        rollouts: Int,
        seed: Int,
        threads: Option<Int>,
    ) -> PyResult<Vec<Object<'py>>> {
        let (advice, _) = self.advice(py, rollouts, seed, threads)?;
        advice.into_iter().map(|advice| records::advice(py, advice)).collect()
    }

    /// A table with a row for each choice that `seat` has made so far, judged by what it knew then.
    ///
    /// - `step`: its place in the history, from 1, so `at(step - 1)` is the table before it.
    /// - `action`, `best`: what the seat did, and the best that it could have done.
    /// - `loss`, `error`: the points between the two, and the standard error of that.
    /// - `mistake`: whether the loss is at least half a point, and over three times its error.
    ///
    /// A forced action has no row. The arguments are as for `advise`, but a loss that is near the
    /// line gets up to 32 times as many worlds.
    #[pyo3(
        signature = (seat, *, rollouts = Int(200), seed = Int(0), threads = None),
        text_signature = "($self, seat, *, rollouts=200, seed=0, threads=None)"
    )]
    fn review<'py>(
        &self,
        py: Python<'py>,
        seat: Int,
        rollouts: Int,
        seed: Int,
        threads: Option<Int>,
    ) -> PyResult<Object<'py>> {
        let table = self.now();
        let seat = self.seat(seat)?;
        let (rollouts, seed, threads) = effort(rollouts, seed, threads)?;
        let judged =
            interruptible(py, |stop| advice::review(&table, seat, rollouts, seed, threads, stop))?;
        let row = |Judgement { step, action, best, loss, error, is_mistake }| -> Reviewed {
            (step as i32, action.to_string(), best.to_string(), loss, error, is_mistake)
        };
        callback(py, "mahjong_review", (Vec::from_iter(judged.or_raise()?.into_iter().map(row)),))
    }

    #[classmethod]
    fn _restore_review<'py>(
        class: &Bound<'py, PyType>,
        version: u32,
        rows: Vec<Reviewed>,
    ) -> PyResult<Object<'py>> {
        check_version("review", version, 1)?;
        callback(class.py(), "mahjong_review", (rows,))
    }

    /// Runs `advise`, and returns how many actions its rollouts played. It is for benchmarks.
    fn _rollout_steps(&self, py: Python<'_>, rollouts: Int, threads: Int) -> PyResult<usize> {
        Ok(self.advice(py, rollouts, Int(0), Some(threads))?.1)
    }
}

#[pyfunction]
pub fn review_table(rows: Vec<Reviewed>) -> frame::PyTable {
    frame::in_memory(review_batch(&[]).schema(), vec![review_batch(&rows)])
}
