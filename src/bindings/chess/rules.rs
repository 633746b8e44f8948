//! `Rules`.

use std::sync::Arc;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};

use super::compare::{self, answer, hash_of, mismatch};
use super::laws::{add_settings, setting};
use super::pieces::{PyPieceKind, kind_repr};
use crate::args::{Int, Object, Wrap, wrong_type};
use crate::callbacks::callback;
use crate::detach::survive_exit;
use crate::errors::OrRaise;
use crate::pickling::{Reduced, with_keywords};
use base::text::quoted;
use chess::{Changes, Laws, MAX_INI_BYTES, Rules, RulesError, Size};

/// A game: `base` with each given kind added, or replacing the kind of the same letter.
///
/// `base` is the name of a variant or other `Rules`, and standard chess if None. `promotions` are
/// the letters that a pawn can become, `size` is (files, ranks), from (4, 4) to (12, 10), and `start`
/// is a FEN. `without` has the letters of the base's kinds to leave out. Any other keyword sets a law,
/// such as `stalemate="loss"`: the manual's page on designing a game lists them. Whatever is not given
/// is the base's. Rules never change, so boards and threads can share them.
#[pyclass(name = "Rules", module = "pieceworks", frozen)]
pub struct PyRules(pub Arc<Rules>);

#[pymethods]
impl PyRules {
    #[new]
    #[pyo3(
        signature = (*kinds, promotions=None, base=None, size=None, start=None, name=None, without=None, **laws),
        text_signature = "(*kinds, promotions='qrbn', base=None, size=None, start=None, name=None, without=None, **laws)"
    )]
    #[allow(clippy::too_many_arguments)]
    fn new(
        kinds: &Bound<'_, PyTuple>,
        promotions: Option<&str>,
        base: Option<RulesArg>,
        size: Option<Wrap<Size>>,
        start: Option<&str>,
        name: Option<&str>,
        without: Option<&str>,
        laws: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let kind = |item: Object<'_>| match item.cast::<PyPieceKind>() {
            Ok(kind) => Ok(kind.get().0.clone()),
            Err(_) if item.is_instance_of::<PyString>() => {
                Err(wrong_type("a PieceKind (a variant is named by Rules.variant or base=)", &item))
            }
            Err(_) => Err(wrong_type("a PieceKind", &item)),
        };
        let kinds = &kinds.iter().map(kind).collect::<PyResult<Vec<_>>>()?;
        let mut settings = Vec::new();
        for (name, value) in laws.into_iter().flatten() {
            let name = name.to_string();
            let Some(&known) = Laws::NAMES.iter().find(|known| **known == name) else {
                let (name, known) = (quoted(&name), Laws::NAMES.join(", "));
                let message = format!("Rules has no keyword {name}: the laws are {known}");
                return Err(PyTypeError::new_err(message));
            };
            settings.push((known, setting(known, &value)?));
        }
        let size = size.map(Wrap::get);
        let without = without.unwrap_or_default();
        let changes = Changes { kinds, without, laws: &settings, promotions, size, start, name };
        let base = RulesArg::or_standard(base);
        let names_pawns = settings.iter().any(|(name, _)| *name == "pawns");
        if promotions.is_some_and(|given| !given.is_empty())
            && base.laws().pawns.is_empty()
            && !names_pawns
        {
            let why = "must name the kinds that promote, since the base has none".into();
            return Err(RulesError::Law { name: "pawns".into(), why }).or_raise();
        }
        Ok(Self(Arc::new(base.vary(changes).or_raise()?)))
    }

    /// A built-in game, by its name or as Lichess and PGN tags spell it: chess, crazyhouse, atomic,
    /// antichess, horde, kingofthehill, threecheck, racingkings, gardner, losalamos, shatranj,
    /// capablanca, gothic, grand, makruk, extinction, xiangqi or minixiangqi.
    #[staticmethod]
    fn variant(name: &Bound<'_, PyString>) -> PyResult<Self> {
        Ok(Self(Rules::variant(&name.to_string_lossy()).or_raise()?.clone()))
    }

    /// The section `name` of a Fairy-Stockfish variants.ini, given as a path or as text.
    ///
    /// Fairy-Stockfish's own games need no section. An option that has no counterpart here raises
    /// `RulesError`, which names it.
    #[staticmethod]
    fn from_ini(source: &Object<'_>, name: &str) -> PyResult<Self> {
        let bytes = callback(source.py(), "ini_bytes", (source, MAX_INI_BYTES + 1))?;
        let text = encoding_rs::UTF_8.decode(bytes.extract()?).0;
        Ok(Self(Arc::new(Rules::from_ini(&text, name).or_raise()?)))
    }

    /// A section of a variants.ini, by which Fairy-Stockfish plays this game.
    ///
    /// Raises `RulesError` for what Fairy-Stockfish would play differently.
    fn to_ini(&self) -> PyResult<String> {
        self.0.to_ini().or_raise()
    }

    /// Every law with its value, as keywords that `Rules` takes.
    #[getter]
    fn laws<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let laws = PyDict::new(py);
        add_settings(&laws, &self.0.laws().settings())?;
        Ok(laws)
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

    /// Whether they differ from a built-in game at most in their start and their name.
    fn _is_played_as_built_in(&self) -> bool {
        self.0.is_standard() || self.0.played_as().is_some()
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
            ("without", Some(changes.without).filter(|letters| !letters.is_empty())),
        ];
        for (key, text) in texts {
            if key == "start" && changes.size.is_some() {
                keywords.set_item("size", self.size())?;
            }
            if let Some(text) = text {
                keywords.set_item(key, text)?;
            }
        }
        add_settings(&keywords, changes.laws)?;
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
