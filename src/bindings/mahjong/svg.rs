//! Pictures of tiles, hands and tables.

use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::bindings::args::Object;
use crate::bindings::svg::forward_svg;

pub fn picture<'py>(
    function: &str,
    object: &Object<'py>,
    options: Option<&Bound<'py, PyDict>>,
) -> PyResult<Object<'py>> {
    forward_svg("pieceworks._svg.mahjong", function, object, options)
}
