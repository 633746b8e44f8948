//! `Square` and `Direction`.

use pyo3::basic::CompareOp;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyInt, PyList, PyString, PyTuple};

use super::compare::{self, answer, hash_of, mismatch};
use crate::args::{Int, Object, Wrap, wrong_type};
use crate::errors::{OrRaise, PieceworksError};
use crate::pickling::{Reduced, reduce};
use base::text::quoted;
use chess::{Direction, Rules, RulesError, Square, SquareSet};

/// A square, made from its name or its index: `Square("e4")`, `Square(28)`.
///
/// It indexes, compares and hashes as its index, where a1 is 0 and h8 is 63. Arithmetic gives ints.
/// The squares of larger boards follow: a9 to h10 are 64 to 79, and i1 to l10 are 80 to 119.
#[pyclass(name = "Square", module = "pieceworks", frozen)]
pub struct PySquare(pub(super) Square);

#[pymethods]
impl PySquare {
    #[new]
    fn new(py: Python<'_>, square: Wrap<Square>) -> PyResult<Bound<'_, Self>> {
        square.into_pyobject(py)
    }

    /// The square on a file and a rank, each counted from 0.
    #[staticmethod]
    fn at(file: Int, rank: Int) -> PyResult<Wrap<Square>> {
        Ok(Wrap(Square::at(file.within("the file", 0..=11)?, rank.within("the rank", 0..=9)?)))
    }

    /// The file, from 0 for a.
    #[getter]
    fn file(&self) -> u8 {
        self.0.file()
    }

    /// The rank, from 0.
    #[getter]
    fn rank(&self) -> u8 {
        self.0.rank()
    }

    /// From 0 for a1 to 63 for h8, and up to 119 on larger boards.
    #[getter]
    fn index(&self) -> usize {
        self.0.index()
    }

    /// The name, such as "e4".
    #[getter]
    fn name(&self) -> String {
        self.0.to_string()
    }

    /// The shortest step whose repetition leads to `other`, or None for this square itself.
    fn direction_to(&self, other: Wrap<Square>) -> Option<PyDirection> {
        self.0.direction_to(other.get()).map(PyDirection)
    }

    /// The number of king steps to `other`.
    fn distance_to(&self, other: Wrap<Square>) -> u8 {
        self.0.distance_to(other.get())
    }

    fn __index__(&self) -> usize {
        self.0.index()
    }

    fn __hash__(&self) -> usize {
        self.0.index()
    }

    fn __richcmp__(&self, other: &Object<'_>, op: CompareOp) -> PyResult<Py<PyAny>> {
        let index = match other.cast_exact::<Self>() {
            Ok(square) => Some(square.get().0.index() as i128),
            Err(_) if other.is_instance_of::<PyInt>() => Some(other.extract::<Int>()?.0),
            Err(_) => compare::number(other),
        };
        match index {
            Some(index) => Ok(answer(other.py(), op.matches((self.0.index() as i128).cmp(&index)))),
            None => {
                let named =
                    compare::text(other).and_then(|text| Square::parse(text.trim().as_bytes()));
                let advice =
                    named.map(|square| format!("write Square('{square}'), or use its .name"));
                mismatch("a Square", other, advice)
            }
        }
    }

    fn __str__(&self) -> String {
        self.name()
    }

    fn __repr__(&self) -> String {
        format!("Square('{}')", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduce::<Self>(py, (self.name(),))
    }
}

returned_as!(Square => PySquare, |square, py| {
    static OBJECTS: [PyOnceLock<Py<PySquare>>; 128] = [const { PyOnceLock::new() }; 128];
    let make = || Py::new(py, PySquare(square));
    Ok(OBJECTS[square.index()].get_or_try_init(py, make)?.bind(py).clone())
});

// A sorted list of squares.
returned_as!(SquareSet => PyList, |squares, py| PyList::new(py, squares.into_iter().map(Wrap)));

impl FromPyObject<'_, '_> for Wrap<Square> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(square) = value.cast_exact::<PySquare>() {
            return Ok(Wrap(square.get().0));
        } else if let Ok(name) = value.cast::<PyString>() {
            let name = name.to_string_lossy();
            return Square::parse(name.trim().as_bytes()).map(Wrap).ok_or_else(|| {
                PieceworksError::new_err(format!(
                    "{} is not a square from a1 to l10",
                    quoted(&name)
                ))
            });
        }
        match value.extract::<Int>() {
            Ok(index) if !value.is_instance_of::<PyBool>() => {
                index.within("a square's index", 0..=119).map(Square::new).map(Wrap)
            }
            _ => Err(wrong_type("a Square, its name or its index", &value)),
        }
    }
}

impl Wrap<Square> {
    /// The square, if a game under these rules can name it.
    pub fn on(self, rules: &Rules) -> PyResult<Square> {
        let size = rules.size().padded();
        if size.has(self.0) {
            return Ok(self.0);
        }
        let (square, last) = (self.0, Square::at(size.files() - 1, size.ranks() - 1));
        let message =
            format!("'{square}', of index {}, is not a square from a1 to {last}", square.index());
        Err(PieceworksError::new_err(message))
    }
}

/// A step of so many files and ranks, seen from White's seat. Black takes it turned half a circle.
#[pyclass(name = "Direction", module = "pieceworks", frozen)]
pub struct PyDirection(pub Direction);

#[pymethods]
#[allow(non_snake_case)]
impl PyDirection {
    #[classattr]
    const NORTH: Self = Self(Direction::NORTH);
    #[classattr]
    const NORTHEAST: Self = Self(Direction::NORTHEAST);
    #[classattr]
    const EAST: Self = Self(Direction::EAST);
    #[classattr]
    const SOUTHEAST: Self = Self(Direction::SOUTHEAST);
    #[classattr]
    const SOUTH: Self = Self(Direction::SOUTH);
    #[classattr]
    const SOUTHWEST: Self = Self(Direction::SOUTHWEST);
    #[classattr]
    const WEST: Self = Self(Direction::WEST);
    #[classattr]
    const NORTHWEST: Self = Self(Direction::NORTHWEST);

    #[classattr]
    fn ORTHOGONAL(py: Python<'_>) -> PyResult<Bound<'_, PyTuple>> {
        direction_tuple(py, &Direction::ORTHOGONAL)
    }

    #[classattr]
    fn DIAGONAL(py: Python<'_>) -> PyResult<Bound<'_, PyTuple>> {
        direction_tuple(py, &Direction::DIAGONAL)
    }

    #[classattr]
    fn KNIGHT(py: Python<'_>) -> PyResult<Bound<'_, PyTuple>> {
        direction_tuple(py, &Direction::KNIGHT)
    }

    #[new]
    pub fn new(files: Int, ranks: Int) -> PyResult<Self> {
        let fault = match (files.0, ranks.0) {
            (0, 0) => RulesError::ZeroStep,
            (files, ranks) => RulesError::LongStep(files, ranks),
        };
        Direction::new(files.0, ranks.0).map(Self).ok_or(fault).or_raise()
    }

    /// Files toward the h-file.
    #[getter]
    fn files(&self) -> i8 {
        self.0.files()
    }

    /// Ranks toward the eighth.
    #[getter]
    fn ranks(&self) -> i8 {
        self.0.ranks()
    }

    /// The step in all its four or eight orientations.
    fn symmetric<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        direction_tuple(py, &self.0.symmetric())
    }

    fn __eq__(&self, other: &Object<'_>) -> PyResult<Py<PyAny>> {
        if let Ok(that) = other.cast_exact::<Self>() {
            return Ok(answer(other.py(), self.0 == that.get().0));
        }
        let pair = other.extract::<(i8, i8)>().ok();
        let advice = pair.map(|(files, ranks)| format!("write Direction({files}, {ranks})"));
        mismatch("a Direction", other, advice)
    }

    fn __hash__(&self) -> u64 {
        hash_of(&self.0)
    }

    pub fn __repr__(&self) -> String {
        format!("Direction({}, {})", self.0.files(), self.0.ranks())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduce::<Self>(py, (self.0.files(), self.0.ranks()))
    }
}

pub fn direction_tuple<'py>(py: Python<'py>, steps: &[Direction]) -> PyResult<Bound<'py, PyTuple>> {
    PyTuple::new(py, steps.iter().map(|&step| PyDirection(step)))
}
