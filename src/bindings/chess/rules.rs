//! `Rules`.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};

use super::compare::{self, answer, hash_of, mismatch};
use super::pieces::{PyPieceKind, kind_repr};
use crate::args::{Int, Object, Wrap, wrong_type};
use crate::detach::survive_exit;
use crate::errors::OrRaise;
use crate::pickling::{Reduced, with_keywords};
use chess::{Changes, Rules, RulesError, Size};

/// A game: `base` with each given kind added, or replacing the kind of the same letter.
///
/// `base` is the name of a variant or other `Rules`, and standard chess if None. `promotions` are
/// the letters that `p` can become, `size` is (files, ranks), each from 4 to 8, and `start` is a
/// FEN. Those three and `name` default to the base's. `k` is the royal piece, and `r` castles with
/// it. Rules never change, so boards and threads can share them.
#[pyclass(name = "Rules", module = "pieceworks", frozen)]
pub struct PyRules(pub Arc<Rules>);

#[pymethods]
impl PyRules {
    #[new]
    #[pyo3(
        signature = (*kinds, promotions=None, base=None, size=None, start=None, name=None),
        text_signature = "(*kinds, promotions='qrbn', base=None, size=None, start=None, name=None)"
    )]
    fn new(
        kinds: &Bound<'_, PyTuple>,
        promotions: Option<&str>,
        base: Option<RulesArg>,
        size: Option<Wrap<Size>>,
        start: Option<&str>,
        name: Option<&str>,
    ) -> PyResult<Self> {
        let kind = |item: Object<'_>| match item.cast::<PyPieceKind>() {
            Ok(kind) => Ok(kind.get().0.clone()),
            Err(_) if item.is_instance_of::<PyString>() => {
                Err(wrong_type("a PieceKind (a variant is named by Rules.variant or base=)", &item))
            }
            Err(_) => Err(wrong_type("a PieceKind", &item)),
        };
        let kinds = &kinds.iter().map(kind).collect::<PyResult<Vec<_>>>()?;
        let changes = Changes { kinds, promotions, size: size.map(Wrap::get), start, name };
        Ok(Self(Arc::new(RulesArg::or_standard(base).vary(changes).or_raise()?)))
    }

    /// A built-in game, by its name or as Lichess and PGN tags spell it: chess, crazyhouse, atomic,
    /// antichess, horde, kingofthehill, threecheck, racingkings, gardner, losalamos or shatranj.
    #[staticmethod]
    fn variant(name: &Bound<'_, PyString>) -> PyResult<Self> {
        Ok(Self(Rules::variant(&name.to_string_lossy()).or_raise()?.clone()))
    }

    /// Every kind: those with the letters p, n, b, r, q and k, then the added ones.
    #[getter]
    fn kinds<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.kinds().cloned().map(PyPieceKind))
    }

    /// The letters that a pawn may promote to.
    #[getter]
    fn promotions(&self) -> String {
        self.0.promotion_letters()
    }

    /// The number of files, and of ranks.
    #[getter]
    fn size(&self) -> (u8, u8) {
        (self.0.size().files(), self.0.size().ranks())
    }

    /// The FEN that a game begins from.
    #[getter]
    fn start(&self) -> String {
        self.0.start().fen(&self.0).to_string()
    }

    /// The name that was given, or else the base's.
    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    /// Every built-in game, chess first.
    #[staticmethod]
    fn _built_in() -> Vec<Self> {
        Rules::built_in().cloned().map(Self).collect()
    }

    /// The Variant tag of a game under these rules.
    fn _tag(&self) -> String {
        self.0.tag()
    }

    fn __eq__(&self, other: &Object<'_>) -> PyResult<Py<PyAny>> {
        if let Ok(that) = other.cast_exact::<Self>() {
            return Ok(answer(other.py(), self.0 == that.get().0));
        }
        let advice = compare::text(other).and_then(|text| match Rules::variant(&text) {
            Ok(named) => Some(format!("write Rules.variant('{}'), or use its .name", named.name())),
            Err(_) => (text == self.name()).then(|| "use its .name".into()),
        });
        mismatch("Rules", other, advice)
    }

    fn __hash__(&self) -> u64 {
        hash_of(&self.0)
    }

    pub fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        if self.0.is_built_in() && !self.0.is_standard() {
            return Ok(format!("Rules.variant('{}')", self.name()));
        }
        self.0.with_changes(|changes| {
            let kinds = changes.kinds.iter().map(|kind| kind_repr(py, kind));
            let keywords = self.keywords(py, changes)?.into_iter();
            let keywords = keywords.map(|(key, value)| Ok(format!("{key}={}", value.repr()?)));
            let arguments: Vec<_> = kinds.chain(keywords).collect::<PyResult<_>>()?;
            Ok(format!("Rules({})", arguments.join(", ")))
        })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        survive_exit();
        self.0.with_changes(|changes| {
            let kinds = PyTuple::new(py, changes.kinds.iter().cloned().map(PyPieceKind))?;
            let keywords = self.keywords(py, changes)?;
            keywords.set_item("promotions", self.promotions())?;
            with_keywords(Ok((py.get_type::<Self>().into_any(), kinds)), keywords)
        })
    }
}

impl PyRules {
    /// The keyword arguments that give these rules.
    fn keywords<'py>(&self, py: Python<'py>, changes: Changes) -> PyResult<Bound<'py, PyDict>> {
        let keywords = PyDict::new(py);
        let base = self.0.base();
        let texts = [
            ("promotions", changes.promotions),
            ("base", (!base.is_standard()).then(|| base.name())),
            ("start", changes.start),
            ("name", changes.name),
        ];
        for (key, text) in texts {
            if key == "start" && changes.size.is_some() {
                keywords.set_item("size", self.size())?;
            }
            if let Some(text) = text {
                keywords.set_item(key, text)?;
            }
        }
        Ok(keywords)
    }

    /// The `rules` argument that would give these rules.
    pub fn unless_standard(rules: &Arc<Rules>) -> Option<Self> {
        (rules != Rules::standard()).then(|| Self(rules.clone()))
    }
}

/// A `rules` argument: `Rules`, or the name of a variant.
pub struct RulesArg(pub Arc<Rules>);

impl RulesArg {
    #[inline]
    pub fn or_standard(rules: Option<Self>) -> Arc<Rules> {
        rules.map_or_else(|| Rules::standard().clone(), |rules| rules.0)
    }
}

impl FromPyObject<'_, '_> for RulesArg {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(rules) = value.cast::<PyRules>() {
            return Ok(Self(rules.get().0.clone()));
        }
        let name = value
            .cast::<PyString>()
            .map_err(|_| wrong_type("Rules or a variant's name", &value))?;
        Ok(Self(PyRules::variant(&name)?.0))
    }
}

impl FromPyObject<'_, '_> for Wrap<Size> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let [Int(files), Int(ranks)] =
            value.extract().map_err(|_| wrong_type("two numbers, (files, ranks)", &value))?;
        Size::new(files, ranks).map(Wrap).ok_or(RulesError::Size(files, ranks)).or_raise()
    }
}
