//! `Tile`, `Meld` and `tiles`.

use pyo3::basic::CompareOp;
use pyo3::prelude::*;
use pyo3::types::PyString;

use super::classes::{PyMeld, PyTile};
use super::{args, records};
use crate::args::{Object, Wrap};
use crate::chess::compare::{self, answer, hash_of, mismatch};
use crate::errors::OrRaise;
use mahjong::meld::Form;
use mahjong::notation::{parse_tile, parse_tiles};
use mahjong::{Kind, Meld, Mode, Suit, Tile, TileError};

svg_methods! {
    /// A picture of the tile, as SVG text.
    ///
    /// `size` is its width in pixels. `numerals=True` puts an Arabic numeral on a tile of characters.
    PyTile => mahjong_pictures.tile_svg
}

#[pymethods]
impl PyTile {
    #[new]
    fn new(id: &Object<'_>) -> PyResult<Self> {
        args::tile(id).map(Self)
    }

    /// The first copy of a tile written as `"5p"`, `"5筒"`, `"五筒"` or `"🀝"`.
    #[staticmethod]
    fn parse(text: &Bound<'_, PyString>) -> PyResult<Wrap<Kind>> {
        parse_tile(&text.to_string_lossy()).map(Wrap).or_raise()
    }

    /// The first copy of the tile at a position: 1 to 9, 11 to 19 or 21 to 29.
    #[staticmethod]
    fn from_position(n: &Object<'_>) -> PyResult<Wrap<Kind>> {
        let position = args::integer(n, "an integer position")?;
        let kind = u8::try_from(position.0).ok().and_then(Kind::from_position);
        kind.ok_or_else(|| TileError::Position(position.to_string())).map(Wrap).or_raise()
    }

    /// The first copy of a kind, from 0 to 26: an index into an array of counts.
    #[staticmethod]
    fn from_kind(kind: &Object<'_>) -> PyResult<Wrap<Kind>> {
        let index = args::integer(kind, "an integer kind")?;
        let kind = usize::try_from(index.0).ok().and_then(Kind::from_index);
        kind.ok_or_else(|| TileError::Kind(index.to_string())).map(Wrap).or_raise()
    }

    /// From 0 to 107. The four copies of a tile have neighbouring ids.
    #[getter]
    fn id(&self) -> u8 {
        self.0.id()
    }

    /// Bamboo, dots or characters.
    #[getter]
    fn suit(&self) -> Wrap<Suit> {
        Wrap(self.0.kind().suit())
    }

    /// From 1 to 9.
    #[getter]
    fn number(&self) -> u8 {
        self.0.kind().number()
    }

    /// `10 * suit + number`, so that only tiles of one suit are neighbours.
    #[getter]
    fn position(&self) -> u8 {
        self.0.kind().position()
    }

    /// From 0 to 26, the same for all four copies: the index into arrays of counts.
    #[getter]
    fn kind(&self) -> usize {
        self.0.kind().index()
    }

    /// The first copy of the tile that `value` is or names, or else `value` itself.
    #[staticmethod]
    fn _first_copy<'py>(value: Object<'py>) -> PyResult<Object<'py>> {
        let is_tile = value.is_exact_instance_of::<Self>()
            || value.is_instance_of::<PyString>()
            || compare::number(&value).is_some();
        if is_tile && let Ok(tile) = args::tile(&value) {
            return Ok(Wrap(tile.kind()).into_pyobject(value.py())?.into_any());
        }
        Ok(value)
    }

    fn __richcmp__(&self, other: &Object<'_>, op: CompareOp) -> PyResult<Py<PyAny>> {
        let id = match other.cast_exact::<Self>() {
            Ok(tile) => Some(tile.get().0.id().into()),
            Err(_) => compare::number(other),
        };
        if let Some(id) = id {
            return Ok(answer(other.py(), op.matches(i128::from(self.0.id()).cmp(&id))));
        }
        let named = args::text(other).and_then(|text| parse_tile(&text).ok());
        let advice = named.map(|kind| format!("compare str(tile) with '{kind}'"));
        mismatch("a Tile", other, advice)
    }

    fn __hash__(&self) -> u8 {
        self.0.id()
    }

    fn __str__(&self) -> String {
        self.0.kind().to_string()
    }

    fn __repr__(&self) -> String {
        match self.0.kind() {
            kind if kind.tile() == self.0 => format!("Tile('{kind}')"),
            _ => format!("Tile({})", self.0.id()),
        }
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> (Object<'py>, (u8,)) {
        (slf.get_type().into_any(), (slf.get().0.id(),))
    }
}

/// Every tile of a mode's set, in order of id: 108 for four players, and 72 for three.
#[pyfunction]
#[pyo3(signature = (mode = Wrap(Mode::FourPlayer)))]
pub fn tiles(mode: Wrap<Mode>) -> Vec<Wrap<Tile>> {
    mode.get().tiles().map(Wrap).collect()
}

#[pymethods]
impl PyMeld {
    #[new]
    #[pyo3(signature = (tiles, concealed = false))]
    fn new(tiles: &Object<'_>, concealed: bool) -> PyResult<Self> {
        Ok(Self(Meld::new(&args::kinds(tiles)?, concealed).or_raise()?))
    }

    /// The tile that it is made of.
    #[getter]
    fn tile(&self) -> Wrap<Kind> {
        Wrap(self.0.kind)
    }

    /// That tile, three or four times.
    #[getter]
    fn tiles<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        records::tile_tuple(py, std::iter::repeat_n(self.0.kind, self.0.size().into()))
    }

    /// Whether it has four tiles.
    #[getter]
    fn is_kong(&self) -> bool {
        self.0.is_kong()
    }

    /// Whether it is a kong of four tiles that were all in the hand.
    #[getter]
    pub fn concealed(&self) -> bool {
        self.0.form == Form::ConcealedKong
    }

    fn __eq__(&self, other: &Object<'_>) -> PyResult<Py<PyAny>> {
        if let Ok(that) = other.cast_exact::<Self>() {
            return Ok(answer(other.py(), self.0 == that.get().0));
        }
        let kinds = args::text(other).and_then(|text| parse_tiles(&text).ok());
        let named = kinds.and_then(|kinds| Meld::new(&kinds, false).ok());
        let advice = named.map(|meld| format!("write Meld('{meld}'), or use str(meld)"));
        mismatch("a Meld", other, advice)
    }

    fn __hash__(&self) -> u64 {
        hash_of(&self.0)
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    pub fn __repr__(&self) -> String {
        format!("Meld('{}'{})", self.0, if self.concealed() { ", concealed=True" } else { "" })
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> (Object<'py>, (String, bool)) {
        (slf.get_type().into_any(), (slf.get().__str__(), slf.get().concealed()))
    }
}
