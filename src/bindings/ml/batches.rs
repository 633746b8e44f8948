//! The stream behind `batches`, and what it shares with that of positions.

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
use ml::chess::{
    BadChance, Choice, ChoiceError, Dealer, Encoder, Example, Extra, Mirror, MoveSampler,
};
use ml::{Batches, Split};
use pgn::Stride;

raised_as!(PieceworksError: BadChance, ChoiceError);

/// The `planes`, `actions` and `rules` arguments.
pub type LayoutArgs = (String, Option<String>, Option<RulesArg>);

/// How examples become planes, masks and actions.
pub struct Encoding {
    pub encoder: Encoder,
    mirror: Mirror,
}

impl Encoding {
    pub fn new(
        layouts: LayoutArgs,
        mirror: f64,
        seed: Int,
        threads: Option<Int>,
    ) -> PyResult<Self> {
        let (planes, actions, rules) = layouts;
        let named = Layouts::named(&planes, actions.as_deref())?;
        let encoder = named.encoder(named.rules(rules, || None), threads, usize::MAX)?;
        let mirror = Mirror::new(mirror, seed.seed()?, &encoder.rules, &encoder.actions);
        Ok(Self { mirror: mirror.or_raise()?, encoder })
    }

    pub fn batch<'py>(
        &self,
        py: Python<'py>,
        examples: &[impl Example],
        with_actions: bool,
    ) -> PyResult<Bound<'py, PyDict>> {
        let Self { encoder, mirror } = self;
        let mut actions = Vec::new();
        let batch = new_batch(py, encoder.shape(), examples.len(), |out| {
            actions =
                interruptible(py, |stop| encoder.encode_examples(examples, mirror, out, stop))?
                    .or_raise()?;
            Ok(())
        })?;
        if with_actions {
            batch.set_item("action", column(py, &actions, |&action| i64::from(action))?)?;
        }
        Ok(batch)
    }
}

/// Adds an array for each of the `extras`, whose values are the `words` of each row.
pub fn set_extras<'a, R>(
    batch: &Bound<'_, PyDict>,
    extras: impl Iterator<Item = (&'a str, Extra)>,
    rows: &[R],
    words: impl Fn(&R) -> &[u64],
) -> PyResult<()> {
    let py = batch.py();
    for (at, (name, extra)) in extras.enumerate() {
        let values = match extra {
            Extra::Float => column(py, rows, |row| f32::from_bits(words(row)[at] as u32)),
            Extra::Double => column(py, rows, |row| f64::from_bits(words(row)[at])),
            Extra::Hash => column(py, rows, |row| words(row)[at]),
            Extra::Index => column(py, rows, |row| words(row)[at].cast_signed()),
        };
        batch.set_item(name, values?)?;
    }
    Ok(())
}

/// One pass over an `Input`, as training batches.
#[pyclass(module = "pieceworks._core.ml")]
pub struct Batcher {
    /// Never contended. It makes the class `Sync`, which readers are not.
    batches: Mutex<Batches<MoveSampler>>,
    size: usize,
    encoding: Encoding,
}

#[pymethods]
impl Batcher {
    /// `order` is the size of the shuffle, the seed and the chance of a flip.
    /// `share` is a worker's index, their number, and whether each must get as many batches.
    #[new]
    fn new(
        input: &PyInput,
        batch_size: Int,
        layouts: LayoutArgs,
        choice: (Vec<String>, Option<(f64, f64)>),
        order: (Int, Int, f64),
        share: (Int, Int, bool),
        threads: Option<Int>,
    ) -> PyResult<Self> {
        let (index, count, is_even) = share;
        let Order { batch_size: size, shuffle, rng, worker: (index, count) } =
            Order::new(batch_size, order.0, order.1, (index, count))?;
        let encoding = Encoding::new(layouts, order.2, order.1, threads)?;
        let (extras, split) = choice;
        let split = split.map(Split::new).transpose().or_raise()?;
        let choice = Choice::new(extras, split).or_raise()?;
        let mut scan = input.scan();
        if !is_even {
            scan.subject.stride = Stride { index, count };
        }
        let dealer = is_even.then(|| Dealer::new(index, count));
        let sampler = MoveSampler::new(choice, encoding.encoder.clone(), dealer);
        Ok(Self { batches: Batches::new(scan, sampler, shuffle, rng).into(), size, encoding })
    }

    /// The next batch, or None at the end.
    fn batch<'py>(slf: &Bound<'py, Self>, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let this = borrow_mut(slf)?;
        let samples = samples(py, &this.batches, this.size)?;
        if samples.is_empty() {
            return Ok(None);
        }
        let batch = this.encoding.batch(py, &samples, true)?;
        batch.set_item("value", column(py, &samples, |sample| sample.label.value)?)?;
        batch.set_item("elo", column(py, &samples, |sample| sample.label.elo)?)?;
        batch.set_item("game", column(py, &samples, |sample| sample.label.game)?)?;
        batch.set_item("ply", column(py, &samples, |sample| sample.label.ply)?)?;
        let sampler = &lock(&this.batches).sampler;
        let extras = sampler.choice.extras().iter().map(|(name, extra)| (name.as_str(), *extra));
        set_extras(&batch, extras, &samples, |sample| &sample.extras)?;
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
