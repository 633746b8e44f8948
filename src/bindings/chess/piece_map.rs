//! Looking up a square, or its name, in what `Board.piece_map` returns.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::args::{Object, Wrap};
use chess::Square;

/// A base of that dict's class. Methods in Python would take several times as long.
#[pyclass(name = "_BySquare", module = "pieceworks._core.chess", frozen, subclass)]
pub struct BySquare;

#[pymethods]
impl BySquare {
    /// The square that `name` is the name of, or else `name` itself.
    #[staticmethod]
    #[pyo3(signature = (name, /))]
    fn _key<'py>(name: &Object<'py>) -> PyResult<Object<'py>> {
        if name.is_instance_of::<PyString>()
            && let Ok(square) = name.extract::<Wrap<Square>>()
        {
            return Ok(square.into_pyobject(name.py())?.into_any());
        }
        Ok(name.clone())
    }

    fn __contains__(slf: &Bound<'_, Self>, key: &Object<'_>) -> PyResult<bool> {
        slf.cast::<PyDict>()?.contains(Self::_key(key)?)
    }

    /// The piece on a square, or else `default`.
    #[pyo3(signature = (key, default = None, /))]
    fn get<'py>(
        slf: &Bound<'py, Self>,
        key: &Object<'py>,
        default: Option<Object<'py>>,
    ) -> PyResult<Option<Object<'py>>> {
        Ok(slf.cast::<PyDict>()?.get_item(Self::_key(key)?)?.or(default))
    }
}
