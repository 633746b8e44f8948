//! What the training batches of chess and of mahjong share.

use std::sync::Mutex;

use numpy::Element;
use pyo3::exceptions::{PyException, PyMemoryError};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use super::outputs::{Outputs, TensorArrays, zeros};
use crate::args::{Int, Object};
use crate::detach::interruptible;
use crate::errors::{OrRaise, PieceworksError, Raise};
use base::parallel::lock;
use base::rng::Rng;
use input::{PassError, ReadError, Subject};
use ml::{BadSplit, BatchError, Batches, Sampler, Shape, Tensors};

raised_as!(PieceworksError: BadSplit);

impl Raise for BatchError {
    fn raised(self) -> PyErr {
        match self {
            Self::Memory(_) => PyMemoryError::new_err(self.to_string()),
            Self::Stopped(stopped) => stopped.raised(),
        }
    }
}

/// The arguments that decide which rows come in which batch.
pub struct Order {
    pub batch_size: usize,
    pub shuffle: usize,
    pub rng: Rng,
    /// This worker's index, and the number of workers.
    pub worker: (u64, u64),
}

impl Order {
    pub fn new(batch_size: Int, shuffle: Int, seed: Int, worker: (Int, Int)) -> PyResult<Self> {
        let batch_size = batch_size.within("batch_size", 1..=usize::MAX)?;
        let shuffle = shuffle.within("shuffle", 0..=usize::MAX)?;
        let seed = seed.seed()?;
        let count = worker.1.within("the number of workers", 1..=u64::MAX)?;
        let index = worker.0.within("the worker's index", 0..=count - 1)?;
        Ok(Self { batch_size, shuffle, rng: Rng::stream(seed, index), worker: (index, count) })
    }
}

/// A batch with its planes, and its mask if `shape` has one. `fill` must overwrite every row.
pub fn new_batch<'py>(
    py: Python<'py>,
    shape: Shape,
    rows: usize,
    fill: impl FnOnce(Tensors) -> PyResult<()>,
) -> PyResult<Bound<'py, PyDict>> {
    let mut outputs = Outputs::new(py, None, &["planes", "mask"])?;
    fill(TensorArrays::next(&mut outputs, shape, rows)?.tensors()?)?;
    outputs.named().filter(|field| !field.1.is_none()).into_py_dict(py)
}

/// An array of one `field` of each row.
pub fn column<'py, R, T: Element>(
    py: Python<'py>,
    rows: &[R],
    field: impl Fn(&R) -> T,
) -> PyResult<Object<'py>> {
    let mut array = zeros(py, &[rows.len()])?;
    array.as_slice_mut()?.iter_mut().zip(rows).for_each(|(slot, row)| *slot = field(row));
    Ok(array.as_any().clone())
}

/// Ctrl-C or an exit, raised inside a source.
fn is_interruption<F>(py: Python<'_>, failure: &PassError<F>) -> bool {
    let PassError::Read(ReadError::Read { error, .. }) = failure else { return false };
    let raised = error.get_ref().and_then(|error| error.downcast_ref::<PyErr>());
    raised.is_some_and(|raised| !raised.is_instance_of::<PyException>(py))
}

/// The samples of the next batch. A fault in a source waits for the shuffle buffer to empty, but an
/// interruption does not.
pub fn samples<S: Sampler<Subject: Subject<Fault: Raise>>>(
    py: Python<'_>,
    batches: &Mutex<Batches<S>>,
    size: usize,
) -> PyResult<Vec<S::Sample>> {
    let samples = interruptible(py, |stop| lock(batches).next(size, stop))?.or_raise()?;
    let is_due = |failure: &mut _| samples.is_empty() || is_interruption(py, failure);
    let failure = lock(batches).failure.take_if(is_due);
    failure.map_or(Ok(samples), |failure| Err(failure.raised()))
}
