//! The values of laws and regions, as Python gives and gets them.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyMapping, PyString};

use super::squares::PySquare;
use crate::args::{Int, Object, Wrap, wrong_type};
use crate::detach::survive_exit;
use crate::errors::OrRaise;
use chess::{Color, RulesError, Setting, Square, SquareSet};

/// Beyond the squares of any board, and where an endless iterator ends.
const MAX_ITEMS: usize = 1000;

/// Text as it is, a kind as its letter, and a square as its name.
fn word(value: &Object<'_>) -> PyResult<String> {
    if let Ok(text) = value.cast::<PyString>() {
        Ok(text.to_string_lossy().into())
    } else if let Some(letter) = value.getattr_opt("letter")? {
        letter.extract()
    } else {
        Ok(value.extract::<Wrap<Square>>()?.get().to_string())
    }
}

/// One [`word`], or those of a collection with spaces between them.
fn words(value: &Object<'_>) -> PyResult<String> {
    survive_exit();
    match value.try_iter().ok().filter(|_| !value.is_instance_of::<PyString>()) {
        Some(items) => {
            let words = items.take(MAX_ITEMS + 1).map(|item| word(&item?));
            let words = words.collect::<PyResult<Vec<_>>>()?;
            let why = || RulesError::Region(format!("a list is limited to {MAX_ITEMS} items"));
            (words.len() <= MAX_ITEMS).then(|| words.join(" ")).ok_or_else(why).or_raise()
        }
        None => word(value),
    }
}

/// A number for each kind, or a region for each colour.
fn pairs(name: &str, mapping: &Bound<'_, PyMapping>) -> PyResult<String> {
    let items = mapping.items()?.extract::<Vec<(Object<'_>, Object<'_>)>>()?;
    if name == "promotion_limits" {
        let pair = |(kind, limit): &(Object, Object)| {
            Ok(format!("{}:{}", word(kind)?, limit.extract::<Int>()?))
        };
        return Ok(items.iter().map(pair).collect::<PyResult<Vec<_>>>()?.join(" "));
    }
    let mut sides = [String::new(), String::new()];
    for (color, region) in items.iter().filter(|(_, region)| !region.is_none()) {
        sides[color.extract::<Wrap<Color>>()?.get() as usize] = words(region)?;
    }
    Ok(format!("{} / {}", sides[1], sides[0]).trim().into())
}

pub fn setting(name: &str, value: &Object<'_>) -> PyResult<Setting> {
    if value.is_none() {
        Ok(Setting::None)
    } else if let Ok(flag) = value.cast::<PyBool>() {
        Ok(Setting::Flag(flag.is_true()))
    } else if let Ok(mapping) = value.cast::<PyMapping>() {
        pairs(name, mapping).map(Setting::Text)
    } else if value.is_instance_of::<PySquare>() {
        word(value).map(Setting::Text)
    } else if let Ok(Int(number)) = value.extract() {
        Ok(Setting::Number(number))
    } else if value.hasattr("letter")? || value.try_iter().is_ok() {
        words(value).map(Setting::Text)
    } else {
        Err(wrong_type(&format!("text, a whole number, a bool or None for {name}"), value))
    }
}

/// Adds laws to the keywords that would set them.
pub fn add_settings(keywords: &Bound<'_, PyDict>, laws: &[(&str, Setting)]) -> PyResult<()> {
    let py = keywords.py();
    for (name, setting) in laws {
        let value = match setting {
            Setting::None => py.None(),
            Setting::Flag(flag) => flag.into_py_any(py)?,
            Setting::Number(number) => number.into_py_any(py)?,
            Setting::Text(text) => text.into_py_any(py)?,
        };
        keywords.set_item(name, value)?;
    }
    Ok(())
}

/// A region: text such as `d1-f3 *8`, or some squares.
pub struct Region(pub SquareSet);

impl FromPyObject<'_, '_> for Region {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        SquareSet::from_region(&words(&value)?).map(Self).map_err(RulesError::Region).or_raise()
    }
}
