//! The classes that arguments can be. Their methods, which take such arguments, are in `tile`.

use crate::args::Wrap;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use mahjong::{Kind, Meld, Tile};

/// One of the 108 mahjong tiles, by its id from 0 to 107.
///
/// Text such as `"5p"` gives the first of the four copies. A tile compares and hashes as its id.
#[pyclass(name = "Tile", module = "pieceworks.mahjong", frozen)]
pub struct PyTile(pub Tile);

// Each tile is made once, because lists of them are common.
returned_as!(Tile => PyTile, |tile, py| {
    static ALL: PyOnceLock<Vec<Py<PyTile>>> = PyOnceLock::new();
    let make = || Tile::all().map(|tile| Py::new(py, PyTile(tile))).collect();
    Ok(ALL.get_or_try_init(py, make)?[usize::from(tile.id())].bind(py).clone())
});

returned_as!(Kind => PyTile, |kind, py| Wrap(kind.tile()).into_pyobject(py));

/// A declared pung or kong, such as `Meld("444p")` or `Meld("9999m", concealed=True)`.
#[pyclass(name = "Meld", module = "pieceworks.mahjong", frozen)]
pub struct PyMeld(pub Meld);

returned_as!(Meld => PyMeld, |meld, py| Bound::new(py, PyMeld(meld)));
