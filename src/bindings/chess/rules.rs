//! `Rules`.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyTuple};

use super::pieces::{PyPieceKind, kind_repr, standard_index};
use crate::bindings::args::wrong_type;
use crate::chess::{PieceKind, Rules};

/// Standard chess with each given kind added, or replacing the standard kind of the same letter.
///
/// `k` is the royal piece, `r` castles with it, and `p` promotes to the letters in `promotions`.
/// Rules never change, so boards and threads can share them.
#[pyclass(name = "Rules", module = "pieceworks", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct PyRules(pub Arc<Rules>);

#[pymethods]
impl PyRules {
    #[new]
    #[pyo3(signature = (*kinds, promotions="qrbn"))]
    fn new(kinds: &Bound<'_, PyTuple>, promotions: &str) -> PyResult<Self> {
        let kind = |item: Bound<'_, PyAny>| match item.cast::<PyPieceKind>() {
            Ok(kind) => Ok(kind.get().0.clone()),
            Err(_) => Err(wrong_type("a PieceKind", &item)),
        };
        let kinds = kinds.iter().map(kind).collect::<PyResult<Vec<_>>>()?;
        Ok(Self(Arc::new(Rules::new(&kinds, promotions)?)))
    }

    /// Every kind: those with the letters p, n, b, r, q and k, then the added ones.
    #[getter]
    fn kinds<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.kinds().cloned().map(PyPieceKind))
    }

    /// The letters that a pawn may promote to.
    #[getter]
    fn promotions(&self) -> String {
        self.0.promotions().iter().map(|letter| char::from(letter.lower())).collect()
    }

    pub fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let mut arguments =
            self.custom().map(|kind| kind_repr(py, kind)).collect::<PyResult<Vec<_>>>()?;
        if self.promotions() != Rules::STANDARD_PROMOTIONS {
            arguments.push(format!("promotions='{}'", self.promotions()));
        }
        Ok(format!("Rules({})", arguments.join(", ")))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> super::Reduced<'py> {
        let kinds = PyTuple::new(py, self.custom().cloned().map(PyPieceKind).collect::<Vec<_>>())?;
        let keywords = [("promotions", self.promotions())].into_py_dict(py)?;
        let rebuild = py.import("copyreg")?.getattr("__newobj_ex__")?;
        Ok((rebuild, (py.get_type::<Self>(), kinds, keywords).into_pyobject(py)?))
    }
}

impl PyRules {
    fn custom(&self) -> impl Iterator<Item = &Arc<PieceKind>> {
        self.0.kinds().filter(|kind| standard_index(kind).is_none())
    }

    /// A `rules` argument.
    pub fn or_standard(rules: Option<&Self>) -> Arc<Rules> {
        rules.map_or(Rules::standard(), |rules| &rules.0).clone()
    }

    /// The `rules` argument that would give these rules.
    pub fn unless_standard(rules: &Arc<Rules>) -> Option<Self> {
        (rules != Rules::standard()).then(|| Self(rules.clone()))
    }
}

/// A `rules` argument.
#[allow(dead_code)]
pub struct RulesArg(pub Arc<Rules>);

impl FromPyObject<'_, '_> for RulesArg {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let rules = value.cast::<PyRules>().map_err(|_| wrong_type("Rules", &value))?;
        Ok(Self(rules.get().0.clone()))
    }
}
