//! The stream behind `batches`.

use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::args::Layouts;
use crate::args::Int;
use crate::arrays::{Order, column, new_batch, samples};
use crate::busy::{borrow, borrow_mut};
use crate::chess::RulesArg;
use crate::detach::interruptible;
use crate::errors::{OrRaise, PieceworksError};
use crate::pgn::PyInput;
use base::parallel::lock;
use ml::chess::{Choice, ChoiceError, Dealer, Extra, MoveSampler, Sample};
use ml::{Batches, Split};
use pgn::Stride;

raised_as!(PieceworksError: ChoiceError);

/// One pass over an `Input`, as training batches.
#[pyclass(module = "pieceworks._core.ml")]
pub struct Batcher {
    /// Never contended. It makes the class `Sync`, which readers are not.
    batches: Mutex<Batches<MoveSampler>>,
    size: usize,
}

fn arrays<'py>(
    py: Python<'py>,
    sampler: &MoveSampler,
    samples: &[Sample],
) -> PyResult<Bound<'py, PyDict>> {
    let encoder = &sampler.encoder;
    let batch = new_batch(py, encoder.shape(), samples.len(), |tensors| {
        interruptible(py, |stop| encoder.encode_samples(samples, tensors, stop))?.or_raise()
    })?;
    batch.set_item("action", column(py, samples, |sample| i64::from(sample.label.action))?)?;
    batch.set_item("value", column(py, samples, |sample| sample.label.value)?)?;
    batch.set_item("elo", column(py, samples, |sample| sample.label.elo)?)?;
    batch.set_item("game", column(py, samples, |sample| sample.label.game)?)?;
    batch.set_item("ply", column(py, samples, |sample| sample.label.ply)?)?;
    for (at, (name, extra)) in sampler.choice.extras().iter().enumerate() {
        let values = match extra {
            Extra::Float => column(py, samples, |sample| f32::from_bits(sample.extras[at] as u32)),
            Extra::Hash => column(py, samples, |sample| sample.extras[at]),
        };
        batch.set_item(name, values?)?;
    }
    Ok(batch)
}

#[pymethods]
impl Batcher {
    /// `share` is a worker's index, their number, and whether each must get as many batches.
    #[new]
    fn new(
        input: &PyInput,
        batch_size: Int,
        layouts: (String, Option<String>, Option<RulesArg>),
        choice: (Vec<String>, Option<(f64, f64)>),
        order: (Int, Int),
        share: (Int, Int, bool),
        threads: Option<Int>,
    ) -> PyResult<Self> {
        let (index, count, is_even) = share;
        let Order { batch_size: size, shuffle, rng, worker: (index, count) } =
            Order::new(batch_size, order.0, order.1, (index, count))?;
        let (planes, actions, rules) = layouts;
        let named = Layouts::named(&planes, actions.as_deref())?;
        let encoder = named.encoder(named.rules(rules, || None), threads, usize::MAX)?;
        let (extras, split) = choice;
        let split = split.map(Split::new).transpose().or_raise()?;
        let choice = Choice::new(extras, split).or_raise()?;
        let mut scan = input.scan();
        if !is_even {
            scan.subject.stride = Stride { index, count };
        }
        let dealer = is_even.then(|| Dealer::new(index, count));
        let batches = Batches::new(scan, MoveSampler::new(choice, encoder, dealer), shuffle, rng);
        Ok(Self { batches: batches.into(), size })
    }

    /// The next batch, or None at the end.
    fn batch<'py>(slf: &Bound<'py, Self>, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let this = borrow_mut(slf)?;
        let samples = samples(py, &this.batches, this.size)?;
        let sampler = &lock(&this.batches).sampler;
        (!samples.is_empty()).then(|| arrays(py, sampler, &samples)).transpose()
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
