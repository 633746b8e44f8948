//! The stream behind `position_batches`.

use std::sync::{Arc, Mutex};

use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::batches::{Encoding, LayoutArgs, set_extras};
use crate::args::Int;
use crate::arrays::{Order, samples};
use crate::busy::{borrow, borrow_mut};
use crate::detach::interruptible;
use crate::errors::{OrRaise, PieceworksError};
use crate::frame::position_job;
use crate::pgn::PyInput;
use base::parallel::lock;
use input::Pass;
use ml::chess::{Dealer, RowSampler, Target, Targets, is_derived};
use ml::{Batches, Sampler, Split};
use pgn::Stride;
use tables::positions::PositionSource;

/// The `fen`, `move`, `extras` and `split` arguments. Each of the extras has any chosen type.
type ChoiceArgs = (String, Option<String>, Vec<(String, Option<String>)>, Option<(f64, f64)>);

/// One pass over the positions of an `Input`, as training batches.
#[pyclass(module = "pieceworks._core.ml")]
pub struct PositionBatcher {
    /// Never contended. It makes the class `Sync`, which readers are not.
    batches: Mutex<Batches<RowSampler>>,
    size: usize,
    encoding: Encoding,
    extras: Arc<[Target]>,
    has_moves: bool,
}

/// Whether `position_batches` knows this extra column even where a table lacks it.
#[pyfunction]
pub fn is_derived_column(name: &str) -> bool {
    is_derived(name)
}

#[pymethods]
impl PositionBatcher {
    /// As for `Batcher`, but `choice` begins with the columns of FENs and of moves. The first rows
    /// are read at once, so that a column which will not do is refused here.
    #[new]
    #[allow(clippy::too_many_arguments, reason = "they are those of Batcher")]
    fn new(
        py: Python<'_>,
        input: &PyInput,
        batch_size: Int,
        layouts: LayoutArgs,
        choice: ChoiceArgs,
        order: (Int, Int, f64),
        share: (Int, Int, bool),
        threads: Option<Int>,
    ) -> PyResult<Self> {
        let (index, count, is_even) = share;
        let Order { batch_size: size, shuffle, rng, worker: (index, count) } =
            Order::new(batch_size, order.0, order.1, (index, count))?;
        let encoding = Encoding::new(layouts, order.2, order.1, threads)?;
        let (fen, moves, extras, split) = choice;
        let extras = extras.into_iter().map(|(name, dtype)| Target::new(name, dtype.as_deref()));
        let extras: Arc<[Target]> =
            extras.collect::<Result<_, _>>().map_err(PieceworksError::new_err)?;
        let names = extras.iter().map(|target| &target.name);
        let format = PositionSource {
            fen,
            keep: names.clone().chain(&moves).cloned().collect(),
            optional: names.map(|name| is_derived(name)).collect(),
            is_raw: true,
            ..PositionSource::default()
        };
        let sources = input.segments.iter().map(|segment| {
            let given = segment.records(position_job);
            given.unwrap_or_else(|| segment.rows(&input.encoding, format.clone()))
        });
        let has_moves = moves.is_some();
        let targets = Targets {
            encoder: encoding.encoder.clone(),
            extras: extras.clone(),
            moves,
            filter: input.games.filter.clone().filter(|filter| filter.pattern.is_some()),
            split: split.map(Split::new).transpose().or_raise()?,
            stride: if is_even { Stride::ALL } else { Stride { index, count } },
        };
        let mut pass = Pass::new(sources.collect(), targets);
        let dealer = is_even.then(|| Dealer::new(index, count));
        let mut sampler = RowSampler::new(encoding.encoder.threads, dealer);
        interruptible(py, |stop| sampler.read(&mut pass, stop))?.or_raise()?;
        let batches = Batches::new(pass, sampler, shuffle, rng).into();
        Ok(Self { batches, size, encoding, extras, has_moves })
    }

    /// The next batch, or None at the end.
    fn batch<'py>(slf: &Bound<'py, Self>, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let this = borrow_mut(slf)?;
        let rows = samples(py, &this.batches, this.size)?;
        if rows.is_empty() {
            return Ok(None);
        }
        let batch = this.encoding.batch(py, &rows, this.has_moves)?;
        let extras = this.extras.iter().map(|target| (target.name.as_str(), target.extra));
        set_extras(&batch, extras, &rows, |row| &row.extras)?;
        Ok(Some(batch))
    }

    /// Passes over the next batch without encoding it, and gives its number of rows.
    fn skip(slf: &Bound<'_, Self>, py: Python<'_>) -> PyResult<usize> {
        let this = borrow_mut(slf)?;
        Ok(samples(py, &this.batches, this.size)?.len())
    }

    /// What was left out, if anything.
    fn warning(slf: &Bound<'_, Self>) -> PyResult<Option<String>> {
        Ok(lock(&borrow(slf)?.batches).warning())
    }
}
