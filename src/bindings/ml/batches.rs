//! The stream behind `batches`.

use std::sync::Mutex;

use numpy::Element;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use super::args::Layouts;
use crate::bindings::args::{Int, Object};
use crate::bindings::arrays::{Outputs, TensorArrays, zeros};
use crate::bindings::chess::RulesArg;
use crate::bindings::detach::interruptible;
use crate::bindings::errors::PieceworksError;
use crate::bindings::pgn::PyInput;
use crate::ml::chess::{Batches, Choice, ChoiceError, Dealer, Extra, Sample};
use crate::parallel::lock;
use crate::pgn::{ScanError, Stride};
use crate::rng::Rng;

impl From<ChoiceError> for PyErr {
    fn from(error: ChoiceError) -> Self {
        PieceworksError::new_err(error.to_string())
    }
}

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
    field: impl Fn(&Sample) -> T,
) -> PyResult<Object<'py>> {
    let mut array = zeros(py, &[samples.len()])?;
    let slots = array.as_slice_mut()?.iter_mut();
    slots.zip(samples).for_each(|(slot, sample)| *slot = field(sample));
    Ok(array.as_any().clone())
}

fn arrays<'py>(
    py: Python<'py>,
    batches: &Batches,
    samples: &[Sample],
) -> PyResult<Bound<'py, PyDict>> {
    let encoder = batches.encoder();
    let mut outputs = Outputs::new(py, None, &["planes", "mask"])?;
    let mut arrays = TensorArrays::next(&mut outputs, encoder.shape(), samples.len())?;
    let tensors = arrays.tensors()?;
    interruptible(py, |stop| encoder.encode_samples(samples, tensors, stop))??;
    let batch = outputs.named().filter(|field| !field.1.is_none()).into_py_dict(py)?;
    batch.set_item("action", column(py, samples, |sample| i64::from(sample.label.action))?)?;
    batch.set_item("value", column(py, samples, |sample| sample.label.value)?)?;
    batch.set_item("elo", column(py, samples, |sample| sample.label.elo)?)?;
    batch.set_item("game", column(py, samples, |sample| sample.label.game)?)?;
    batch.set_item("ply", column(py, samples, |sample| sample.label.ply)?)?;
    for (at, (name, extra)) in batches.choice().extras().iter().enumerate() {
        let values = match extra {
            Extra::Float => column(py, samples, |sample| f32::from_bits(sample.extras[at] as u32)),
            Extra::Hash => column(py, samples, |sample| sample.extras[at]),
        };
        batch.set_item(name, values?)?;
    }
    Ok(batch)
}

/// Ctrl-C or an exit, raised inside a file object's `read`. Unlike a fault in the source, it must
/// not wait for the shuffle buffer to empty.
fn interruption(py: Python<'_>, failure: &ScanError) -> Option<PyErr> {
    let ScanError::Read { error, .. } = failure else { return None };
    let raised = error.get_ref()?.downcast_ref::<PyErr>()?;
    (!raised.is_instance_of::<PyException>(py)).then(|| raised.clone_ref(py))
}

impl Batcher {
    fn samples(&self, py: Python<'_>) -> PyResult<Vec<Sample>> {
        let samples = interruptible(py, |stop| lock(&self.batches).next(self.size, stop))??;
        let failure = lock(&self.batches).failure().and_then(|failure| interruption(py, failure));
        failure.map_or(Ok(samples), Err)
    }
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
        let size = batch_size.within("batch_size", 1..=usize::MAX)?;
        let (shuffle, seed) = (order.0.within("shuffle", 0..=usize::MAX)?, order.1.seed()?);
        let count = share.1.within("the number of workers", 1..=u64::MAX)?;
        let index = share.0.within("the worker's index", 0..=count - 1)?;
        let (named, rules) = (Layouts::named(&layouts.0, layouts.1.as_deref())?, layouts.2);
        let encoder = named.encoder(named.rules(rules, || None), threads, usize::MAX)?;
        let stride = if share.2 { Stride::ALL } else { Stride { index, count } };
        let (scan, choice) = (input.scan().with_stride(stride), Choice::new(choice.0, choice.1)?);
        let batches = Batches::new(scan, choice, encoder, shuffle, Rng::stream(seed, index));
        let batches = if share.2 { batches.dealt_by(Dealer::new(index, count)) } else { batches };
        Ok(Self { batches: batches.into(), size })
    }

    /// The next batch, or None at the end.
    fn batch<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let samples = self.samples(py)?;
        (!samples.is_empty()).then(|| arrays(py, &lock(&self.batches), &samples)).transpose()
    }

    /// Passes over the next batch without encoding it, and gives its number of rows.
    fn skip(&mut self, py: Python<'_>) -> PyResult<usize> {
        Ok(self.samples(py)?.len())
    }

    /// What was left out, if anything.
    fn warning(&self) -> Option<String> {
        lock(&self.batches).warning()
    }
}
