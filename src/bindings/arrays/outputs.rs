//! NumPy arrays that calls fill.

use std::ops::Range;

use numpy::prelude::*;
use numpy::{Element, PyArrayDyn, PyReadwriteArrayDyn, PyUntypedArray, dtype};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::args::{Object, type_name};
use crate::detach::survive_exit;
use crate::errors::PieceworksError;
use ml::{Planes, Shape, Tensors};

type Array<'py, T> = PyReadwriteArrayDyn<'py, T>;

/// Call this before anything else of the numpy crate, which panics if its own import of NumPy fails
/// or is interrupted.
pub fn import_numpy(py: Python<'_>) -> PyResult<()> {
    survive_exit();
    py.import("numpy").map(drop)
}

/// A new array. NumPy itself allocates it, so that running out of memory is a `MemoryError`.
pub fn zeros<'py, T: Element>(py: Python<'py>, shape: &[usize]) -> PyResult<Array<'py, T>> {
    made_by(class!(py, "numpy", zeros)?, shape)
}

fn made_by<'py, T: Element>(maker: &Object<'py>, shape: &[usize]) -> PyResult<Array<'py, T>> {
    let array = maker.call1((shape, dtype::<T>(maker.py())))?;
    Ok(array.cast_into::<PyArrayDyn<T>>()?.try_readwrite()?)
}

/// The arrays of one result: new ones, or those of the caller's `out`, checked before any is
/// written.
pub struct Outputs<'py> {
    py: Python<'py>,
    names: &'static [&'static str],
    out: Option<Bound<'py, PyTuple>>,
    arrays: Vec<Object<'py>>,
    /// The addresses that each of the caller's arrays covers.
    spans: Vec<Range<usize>>,
}

impl<'py> Outputs<'py> {
    /// `names` are the result's fields, in order.
    pub fn new(
        py: Python<'py>,
        out: Option<&Object<'py>>,
        names: &'static [&'static str],
    ) -> PyResult<Self> {
        survive_exit();
        let fields = |out: &Object<'py>| match out.cast::<PyTuple>() {
            Ok(tuple) if tuple.len() == names.len() => Ok(tuple.clone()),
            _ => Err(PyTypeError::new_err(format!(
                "out must be an earlier result: the tuple of arrays ({})",
                names.join(", ")
            ))),
        };
        let out = out.map(fields).transpose()?;
        Ok(Self { py, names, out, arrays: Vec::new(), spans: Vec::new() })
    }

    /// The next field, C-contiguous, so that `as_slice_mut` works. It may hold old values.
    pub fn next<T: Element>(&mut self, shape: &[usize]) -> PyResult<Array<'py, T>> {
        let array = match &self.out {
            None => made_by(class!(self.py, "numpy", empty)?, shape)?,
            Some(out) => self.check(&out.get_item(self.arrays.len())?, shape)?,
        };
        self.arrays.push(array.as_any().clone());
        Ok(array)
    }

    /// Makes the next field None.
    fn leave_out(&mut self) -> PyResult<()> {
        let index = self.arrays.len();
        if let Some(out) = &self.out
            && !out.get_item(index)?.is_none()
        {
            let message = format!("out.{} must be None, since none is made", self.names[index]);
            return Err(PieceworksError::new_err(message));
        }
        self.arrays.push(self.py.None().into_bound(self.py));
        Ok(())
    }

    fn check<T: Element>(
        &mut self,
        given: &Object<'py>,
        shape: &[usize],
    ) -> PyResult<Array<'py, T>> {
        let name = self.names[self.arrays.len()];
        let fail = |fault: &str| PieceworksError::new_err(format!("out.{name} {fault}"));
        let Ok(untyped) = given.cast::<PyUntypedArray>() else {
            let found = type_name(given)?;
            return Err(PyTypeError::new_err(format!("out.{name} must be an array, not {found}")));
        };
        let Ok(array) = given.cast::<PyArrayDyn<T>>() else {
            let wanted = dtype::<T>(self.py);
            return Err(fail(&format!("must have dtype {wanted}, not {}", untyped.dtype())));
        };
        if array.shape() != shape {
            let wanted = PyTuple::new(self.py, shape)?;
            return Err(fail(&format!(
                "must have shape {wanted}, not {}",
                given.getattr("shape")?
            )));
        }
        if !array.is_c_contiguous() || !array.is_aligned() {
            return Err(fail("must be C-contiguous and aligned"));
        }
        let start = array.data() as usize;
        let span = start..start + array.len() * size_of::<T>();
        let overlaps = |other: &Range<usize>| other.start.max(span.start) < other.end.min(span.end);
        if let Some(other) = self.spans.iter().position(overlaps) {
            return Err(fail(&format!("shares memory with out.{}", self.names[other])));
        }
        self.spans.push(span);
        array.try_readwrite().map_err(|error| match error {
            numpy::BorrowError::NotWriteable => fail("is read-only"),
            _ => fail("is in use by another call"),
        })
    }

    /// Each field so far, with its name.
    pub fn named(&self) -> impl Iterator<Item = (&'static str, &Object<'py>)> {
        self.names.iter().copied().zip(&self.arrays)
    }

    /// The result, as an instance of a named tuple's `class`: `out` itself if it is one. Any other
    /// callable gets the fields as its arguments.
    pub fn finish(self, class: &Object<'py>) -> PyResult<Object<'py>> {
        match self.out {
            Some(out) if out.get_type().is(class) => Ok(out.into_any()),
            _ => class.call1(PyTuple::new(self.py, self.arrays)?),
        }
    }
}

/// An array of planes, whose element type depends on the layout.
pub enum PlaneArray<'py> {
    Bytes(Array<'py, u8>),
    Floats(Array<'py, f32>),
}

impl<'py> PlaneArray<'py> {
    /// The next field of `outputs`.
    pub fn next(
        outputs: &mut Outputs<'py>,
        shape: &[usize],
        element: ml::Element,
    ) -> PyResult<Self> {
        match element {
            ml::Element::Byte => outputs.next(shape).map(Self::Bytes),
            ml::Element::Float => outputs.next(shape).map(Self::Floats),
        }
    }

    pub fn planes(&mut self) -> PyResult<Planes<'_>> {
        Ok(match self {
            Self::Bytes(array) => Planes::Bytes(array.as_slice_mut()?),
            Self::Floats(array) => Planes::Floats(array.as_slice_mut()?),
        })
    }

    pub fn object(&self) -> &Object<'py> {
        match self {
            Self::Bytes(array) => array.as_any(),
            Self::Floats(array) => array.as_any(),
        }
    }
}

/// The arrays behind [`Tensors`].
pub struct TensorArrays<'py> {
    widths: (usize, usize),
    planes: PlaneArray<'py>,
    mask: Option<Array<'py, bool>>,
}

impl<'py> TensorArrays<'py> {
    /// The next two fields of `outputs`.
    pub fn next(outputs: &mut Outputs<'py>, shape: Shape, rows: usize) -> PyResult<Self> {
        let planes = PlaneArray::next(outputs, &[&[rows], shape.planes].concat(), shape.element)?;
        let mask = match shape.actions {
            0 => outputs.leave_out().map(|()| None)?,
            actions => Some(outputs.next(&[rows, actions])?),
        };
        Ok(Self { widths: shape.widths(), planes, mask })
    }

    pub fn tensors(&mut self) -> PyResult<Tensors<'_>> {
        let mask = self.mask.as_mut().map(|mask| mask.as_slice_mut()).transpose()?;
        Ok(Tensors::new(self.widths, self.planes.planes()?, mask.unwrap_or_default()))
    }
}
