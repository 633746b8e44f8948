//! The stream behind `batches`.

use std::sync::Mutex;

use numpy::Element;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use super::args::encoder;
use crate::bindings::args::{Int, Object};
use crate::bindings::arrays::{Outputs, TensorArrays, zeros};
use crate::bindings::detach::interruptible;
use crate::bindings::pgn::PyInput;
use crate::ml::chess::{Batches, Encoder, Label, Sample};
use crate::parallel::lock;
use crate::pgn::{ScanError, Stride};
use crate::rng::Rng;

/// One pass over an `Input`, as training batches.
#[pyclass(module = "pieceworks._core.ml")]
pub struct Batcher {
    /// Never contended. It makes the class `Sync`, which readers are not.
    batches: Mutex<Batches>,
    size: usize,
}

fn column<'py, T: Element>(
    py: Python<'py>,
    samples: &[Sample],
    field: impl Fn(&Label) -> T,
) -> PyResult<Object<'py>> {
    let mut array = zeros(py, &[samples.len()])?;
    let slots = array.as_slice_mut()?.iter_mut();
    slots.zip(samples).for_each(|(slot, sample)| *slot = field(&sample.label));
    Ok(array.as_any().clone())
}

fn arrays<'py>(
    py: Python<'py>,
    encoder: &Encoder,
    samples: &[Sample],
) -> PyResult<Bound<'py, PyDict>> {
    let mut outputs = Outputs::new(py, None, &["planes", "mask"])?;
    let mut arrays = TensorArrays::next(&mut outputs, encoder.shape(), samples.len())?;
    let tensors = arrays.tensors()?;
    interruptible(py, |stop| encoder.encode_samples(samples, tensors, stop))??;
    let batch = outputs.named().into_py_dict(py)?;
    batch.set_item("action", column(py, samples, |label| i64::from(label.action))?)?;
    batch.set_item("value", column(py, samples, |label| label.value)?)?;
    batch.set_item("elo", column(py, samples, |label| label.elo)?)?;
    batch.set_item("game", column(py, samples, |label| label.game)?)?;
    batch.set_item("ply", column(py, samples, |label| label.ply)?)?;
    Ok(batch)
}

/// Ctrl-C or an exit, raised inside a file object's `read`. Unlike a fault in the source, it must
/// not wait for the shuffle buffer to empty.
fn interruption(py: Python<'_>, failure: &ScanError) -> Option<PyErr> {
    let ScanError::Read { error, .. } = failure else { return None };
    let raised = error.get_ref()?.downcast_ref::<PyErr>()?;
    (!raised.is_instance_of::<PyException>(py)).then(|| raised.clone_ref(py))
}

#[pymethods]
impl Batcher {
    #[new]
    fn new(
        input: &PyInput,
        batch_size: Int,
        layouts: (String, String),
        shuffle: Int,
        seed: Int,
        worker: (Int, Int),
        threads: Option<Int>,
    ) -> PyResult<Self> {
        let size = batch_size.within("batch_size", 1..=usize::MAX)?;
        let shuffle = shuffle.within("shuffle", 0..=usize::MAX)?;
        let count = worker.1.within("the number of workers", 1..=u64::MAX)?;
        let index = worker.0.within("the worker's index", 0..=count - 1)?;
        let encoder = encoder(&layouts.0, &layouts.1, threads, usize::MAX)?;
        let scan = input.scan().with_stride(Stride { index, count });
        let rng = Rng::stream(seed.seed()?, index);
        Ok(Self { batches: Batches::new(scan, encoder, shuffle, rng).into(), size })
    }

    /// The next batch, or None at the end.
    fn batch<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let samples = interruptible(py, |stop| lock(&self.batches).next(self.size, stop))??;
        let batches = lock(&self.batches);
        if let Some(error) = batches.failure().and_then(|failure| interruption(py, failure)) {
            return Err(error);
        }
        (!samples.is_empty()).then(|| arrays(py, batches.encoder(), &samples)).transpose()
    }

    /// What was left out, if anything.
    fn warning(&self) -> Option<String> {
        lock(&self.batches).warning()
    }
}
