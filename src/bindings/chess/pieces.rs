//! `PieceKind` and `Piece`.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyFloat, PyString};

use super::compare::{self, answer, hash_of, is_python_chess, mismatch};
use super::strategies::{PyStrategy, movable, strategy_repr};
use crate::args::{Object, Wrap, wrong_type};
use crate::errors::{FenError, OrRaise, PieceworksError};
use crate::pickling::{Reduced, reduce};
use base::text::quoted;
use chess::{Color, Letter, MoveType, Piece, PieceKind, Rules, Square, Strategy};

/// A kind of piece: its name in messages, its letter in FEN and SAN, its movement and its worth.
#[pyclass(name = "PieceKind", module = "pieceworks", frozen)]
pub struct PyPieceKind(pub Arc<PieceKind>);

#[pymethods]
#[allow(non_snake_case)]
impl PyPieceKind {
    #[classattr]
    fn PAWN() -> Self {
        Self::standard(0)
    }

    #[classattr]
    fn KNIGHT() -> Self {
        Self::standard(1)
    }

    #[classattr]
    fn BISHOP() -> Self {
        Self::standard(2)
    }

    #[classattr]
    fn ROOK() -> Self {
        Self::standard(3)
    }

    #[classattr]
    fn QUEEN() -> Self {
        Self::standard(4)
    }

    #[classattr]
    fn KING() -> Self {
        Self::standard(5)
    }

    #[new]
    #[pyo3(signature = (name, letter, strategy, value=0.0))]
    fn new(name: &str, letter: &str, strategy: &PyStrategy, value: f64) -> PyResult<Self> {
        Ok(Self(Arc::new(PieceKind::new(name, letter, strategy.0.clone(), value).or_raise()?)))
    }

    /// The name that verdicts use.
    #[getter]
    fn name(&self) -> &str {
        &self.0.name
    }

    /// The letter, in lower case.
    #[getter]
    fn letter(&self) -> char {
        self.0.letter.lower().into()
    }

    /// How it moves.
    #[getter]
    fn strategy(&self) -> Wrap<Strategy> {
        Wrap(self.0.strategy.clone())
    }

    /// What it adds to `Board.material`.
    #[getter]
    fn value(&self) -> f64 {
        self.0.value
    }

    fn __eq__(&self, other: &Object<'_>) -> PyResult<Py<PyAny>> {
        if let Ok(that) = other.cast_exact::<Self>() {
            return Ok(answer(other.py(), self.0 == that.get().0));
        }
        let standard = numbered_kind(other).or_else(|| named_kind(other));
        let advice = match standard {
            Some(kind) => Some(format!("write PieceKind.{}", kind.name.to_uppercase())),
            None => is_named(&self.0, other).then(|| "use its .name or .letter".into()),
        };
        mismatch("a PieceKind", other, advice)
    }

    fn __hash__(&self) -> u64 {
        hash_of(&self.0)
    }

    fn __str__(&self) -> &str {
        &self.0.name
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        kind_repr(py, &self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduce::<Self>(py, (self.name(), self.letter(), self.strategy(), self.value()))
    }
}

impl PyPieceKind {
    fn standard(index: usize) -> Self {
        Self(PieceKind::standard()[index].clone())
    }

    /// The letter of a `PieceKind`, of a letter or a name, or of python-chess's number.
    pub fn read_letter(rules: &Rules, value: &Object<'_>) -> PyResult<Letter> {
        let letter = if let Ok(kind) = value.cast::<Self>() {
            // Where rules give a letter another kind, those are not the pieces that were asked for.
            let kind = &kind.get().0;
            (!rules.has(kind.letter) || rules.kind(kind.letter) == kind).then_some(kind.letter)
        } else if let Ok(text) = value.cast::<PyString>() {
            let text = text.to_string_lossy();
            let named = || rules.kinds().find(|kind| kind.name == text).map(|kind| kind.letter);
            Letter::parse(&text).or_else(named)
        } else if compare::number(value).is_some() {
            numbered_kind(value).map(|kind| kind.letter)
        } else {
            return Err(wrong_type("a PieceKind, its letter or python-chess's number", value));
        };
        match letter.filter(|letter| rules.has(*letter) || Letter::STANDARD.contains(letter)) {
            Some(letter) => Ok(letter),
            None => Err(PieceworksError::new_err(format!(
                "{} is not a kind of piece of these rules",
                value.repr()?
            ))),
        }
    }
}

/// Whether `value` is the kind's name or letter, in either case.
fn is_named(kind: &PieceKind, value: &Object<'_>) -> bool {
    compare::text(value).is_some_and(|text| {
        Letter::parse(&text) == Some(kind.letter) || text.eq_ignore_ascii_case(&kind.name)
    })
}

fn named_kind(value: &Object<'_>) -> Option<&'static Arc<PieceKind>> {
    PieceKind::standard().iter().find(|kind| is_named(kind, value))
}

/// python-chess numbers the kinds from 1 for the pawn to 6 for the king.
fn numbered_kind(value: &Object<'_>) -> Option<&'static Arc<PieceKind>> {
    let number = usize::try_from(compare::number(value)?).ok()?;
    PieceKind::standard().get(number.checked_sub(1)?)
}

pub fn standard_index(kind: &Arc<PieceKind>) -> Option<usize> {
    PieceKind::standard()
        .iter()
        .position(|standard| standard.letter == kind.letter && standard == kind)
}

pub fn kind_repr(py: Python<'_>, kind: &Arc<PieceKind>) -> PyResult<String> {
    if standard_index(kind).is_some() {
        return Ok(format!("PieceKind.{}", kind.name.to_uppercase()));
    }
    let name = PyString::new(py, &kind.name).repr()?;
    let value = PyFloat::new(py, kind.value).repr()?;
    Ok(format!(
        "PieceKind({name}, '{}', {}, value={value})",
        kind.letter,
        strategy_repr(&kind.strategy)
    ))
}

/// A piece of some colour: `Piece("N")` from a FEN symbol, or `Piece(kind, color)`.
#[pyclass(name = "Piece", module = "pieceworks", frozen)]
#[derive(PartialEq, Hash)]
pub struct PyPiece {
    kind: Arc<PieceKind>,
    color: Color,
}

svg_methods! {
    /// A picture of the piece, as SVG.
    PyPiece => chess_pictures.piece_svg
}

#[pymethods]
impl PyPiece {
    #[new]
    #[pyo3(signature = (kind, color=None))]
    fn new<'py>(kind: &Object<'py>, color: Option<Wrap<Color>>) -> PyResult<Bound<'py, Self>> {
        let py = kind.py();
        if let Ok(kind) = kind.cast::<PyPieceKind>() {
            let color = color.ok_or_else(|| {
                wrong_type("a colour to go with the PieceKind", &py.None().into_bound(py))
            })?;
            return PendingPiece::new(&kind.get().0, color.get()).object(py);
        }
        let text = kind
            .cast::<PyString>()
            .map_err(|_| wrong_type("a PieceKind or a symbol", kind))?
            .to_string_lossy();
        let fits = |kind: &&Arc<PieceKind>| {
            Letter::parse(&text) == Some(kind.letter) || color.is_some() && text == kind.name
        };
        let Some(kind) = PieceKind::standard().iter().find(fits) else {
            let message = format!(
                "{} is not one of PNBRQK or pnbrqk; other pieces are made by Piece(kind, color)",
                quoted(&text)
            );
            return Err(PieceworksError::new_err(message));
        };
        let color =
            color.unwrap_or(Wrap(Color::from_white(text.as_bytes() == [kind.letter.upper()])));
        PendingPiece::new(kind, color.get()).object(py)
    }

    /// Its `PieceKind`.
    #[getter]
    fn kind(&self) -> PyPieceKind {
        PyPieceKind(self.kind.clone())
    }

    /// Its `Color`.
    #[getter]
    fn color(&self) -> Wrap<Color> {
        Wrap(self.color)
    }

    /// The worth of its kind.
    #[getter]
    fn value(&self) -> f64 {
        self.kind.value
    }

    /// The strategy of its kind, which is written from White's seat.
    #[getter]
    fn strategy(&self) -> Wrap<Strategy> {
        Wrap(self.kind.strategy.clone())
    }

    /// The FEN symbol: upper case for White.
    fn symbol(&self) -> char {
        self.kind.letter.of(self.color).symbol().into()
    }

    /// Whether its shape leads from `source` to `target`. Blockers, screens and checks are the board's job.
    ///
    /// `move_type` is "move" by default, or "attack".
    #[pyo3(signature = (source, target, move_type=Wrap(MoveType::Move)))]
    fn movable(
        &self,
        source: Wrap<Square>,
        target: Wrap<Square>,
        move_type: Wrap<MoveType>,
    ) -> PyResult<bool> {
        movable(&self.kind.strategy, self.color, source.get(), target.get(), move_type.get())
    }

    fn __eq__(&self, other: &Object<'_>) -> PyResult<Py<PyAny>> {
        if let Ok(that) = other.cast_exact::<Self>() {
            return Ok(answer(other.py(), self == that.get()));
        }
        let is_a_name = is_python_chess(other, "Piece")
            || is_named(&self.kind, other)
            || numbered_kind(other).or_else(|| named_kind(other)).is_some();
        let advice = "compare its .symbol() with a letter, or its .kind with a PieceKind";
        mismatch("a Piece", other, is_a_name.then(|| advice.into()))
    }

    fn __hash__(&self) -> u64 {
        hash_of(self)
    }

    fn __str__(&self) -> char {
        self.symbol()
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(match standard_index(&self.kind) {
            Some(_) => format!("Piece('{}')", self.symbol()),
            None => format!("Piece({}, '{}')", kind_repr(py, &self.kind)?, self.color.lower_name()),
        })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        match standard_index(&self.kind) {
            Some(_) => reduce::<Self>(py, (self.symbol(),)),
            None => reduce::<Self>(py, (self.kind(), self.color.lower_name())),
        }
    }
}

/// A piece that has no Python object yet. The twelve standard ones are interned.
pub enum PendingPiece {
    Standard(usize, Color),
    Custom(PyPiece),
}

impl PendingPiece {
    fn new(kind: &Arc<PieceKind>, color: Color) -> Self {
        match standard_index(kind) {
            Some(index) => Self::Standard(index, color),
            None => Self::Custom(PyPiece { kind: kind.clone(), color }),
        }
    }

    pub fn object(self, py: Python<'_>) -> PyResult<Bound<'_, PyPiece>> {
        static OBJECTS: [PyOnceLock<Py<PyPiece>>; 12] = [const { PyOnceLock::new() }; 12];
        match self {
            Self::Standard(index, color) => {
                let make = || Py::new(py, PyPiece { kind: PyPieceKind::standard(index).0, color });
                Ok(OBJECTS[2 * index + color as usize].get_or_try_init(py, make)?.bind(py).clone())
            }
            Self::Custom(piece) => Bound::new(py, piece),
        }
    }
}

impl PyPiece {
    pub fn of(rules: &Rules, piece: Piece) -> PendingPiece {
        PendingPiece::new(rules.kind(piece.letter()), piece.color())
    }

    /// A `Piece` or a symbol that is to stand on `square`, as the piece that `rules` know.
    pub fn read(rules: &Rules, square: Square, value: &Object<'_>) -> PyResult<Piece> {
        let piece = if let Ok(piece) = value.cast::<Self>() {
            let Self { kind, color } = piece.get();
            (rules.kind(kind.letter) == kind).then(|| kind.letter.of(*color))
        } else {
            let text =
                value.cast::<PyString>().map_err(|_| wrong_type("a Piece or its symbol", value))?;
            <[u8; 1]>::try_from(text.to_string_lossy().as_bytes())
                .ok()
                .and_then(|[symbol]| Piece::from_symbol(symbol))
        };
        match piece.filter(|piece| rules.has(piece.letter())) {
            Some(piece) => Ok(piece),
            None => Err(FenError::new_err(format!(
                "{} on {square} is not a piece of these rules",
                value.repr()?
            ))),
        }
    }
}
