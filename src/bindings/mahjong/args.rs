//! Tiles, suits, melds, modes and rules, in every form that Python may give them.

use std::borrow::Cow;

use pyo3::exceptions::PyTypeError;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyByteArray, PyBytes, PyDict, PyIterator, PyList, PyString};

use super::classes::{PyMeld, PyTile};
pub use crate::args::wrong_type;
use crate::args::{Int, Object, Wrap};
pub use crate::chess::compare::text;
use crate::detach::survive_exit;
use crate::errors::{OrRaise, PieceworksError, Raise, RulesError};
use base::text::excerpt;
use mahjong::notation::{parse_suit, parse_tile, parse_tiles};
use mahjong::pattern::{Fans, Pattern};
use mahjong::rules::PassDirection;
use mahjong::shanten::read_counts;
use mahjong::tile::TILES;
use mahjong::{Counts, KINDS, Kind, Meld, Melds, Mode, Suit, TableRules, Tile, TileError};

/// An integer, but not `True` or `False`.
pub fn integer(value: &Object<'_>, expected: &str) -> PyResult<Int> {
    match value.extract() {
        Ok(number) if !value.is_instance_of::<PyBool>() => Ok(number),
        Err(error) if !error.is_instance_of::<PyTypeError>(value.py()) => Err(error),
        _ => Err(wrong_type(expected, value)),
    }
}

/// The bytes of a `str` or `bytes`.
pub fn json<'a>(value: &'a Object<'_>) -> Option<Cow<'a, [u8]>> {
    match text(value) {
        Some(Cow::Borrowed(text)) => Some(text.as_bytes().into()),
        Some(Cow::Owned(text)) => Some(text.into_bytes().into()),
        None => value.cast::<PyBytes>().ok().map(|bytes| bytes.as_bytes().into()),
    }
}

pub fn tile(value: &Object<'_>) -> PyResult<Tile> {
    if let Ok(tile) = value.cast_exact::<PyTile>() {
        return Ok(tile.get().0);
    }
    if let Some(text) = text(value) {
        return Ok(parse_tile(&text).or_raise()?.tile());
    }
    let id = integer(value, "a Tile, a tile id or text such as '5p'")?;
    i64::try_from(id.0)
        .map_err(|_| TileError::Id(id.to_string()))
        .and_then(Tile::try_from)
        .or_raise()
}

pub fn kind(value: &Object<'_>) -> PyResult<Kind> {
    tile(value).map(Tile::kind)
}

/// An iterator over a collection.
pub fn iterate<'py>(value: &Object<'py>, expected: &str) -> PyResult<Bound<'py, PyIterator>> {
    // Bytes would be taken for ids, and a dict of counts would lose its counts.
    let misleading = value.is_instance_of::<PyBytes>()
        || value.is_instance_of::<PyByteArray>()
        || value.is_instance_of::<PyDict>();
    survive_exit();
    value.try_iter().ok().filter(|_| !misleading).ok_or_else(|| wrong_type(expected, value))
}

/// Its items, up to `limit` and one more, so that an endless one is no danger.
pub fn items<'py>(value: &Object<'py>, limit: usize, expected: &str) -> PyResult<Vec<Object<'py>>> {
    iterate(value, expected)?.take(limit + 1).collect()
}

const TILE_FORMS: &str = "tiles as text such as '123m456p', or a list of tiles or ids";

fn tiles_of_items(items: &[Object<'_>]) -> PyResult<Vec<Tile>> {
    let mut tiles = Vec::with_capacity(items.len());
    for item in items {
        match text(item) {
            Some(text) => tiles.extend(parse_tiles(&text).or_raise()?.into_iter().map(Kind::tile)),
            None => tiles.push(tile(item)?),
        }
    }
    if items.len().max(tiles.len()) > TILES { Err(TileError::TooMany.raised()) } else { Ok(tiles) }
}

fn items_of_tiles<'py>(value: &Object<'py>) -> PyResult<Vec<Object<'py>>> {
    if value.is_instance_of::<PyString>() || value.is_instance_of::<PyTile>() {
        return Ok(vec![value.clone()]);
    }
    items(value, TILES, TILE_FORMS)
}

/// Tiles in order: text, or a collection of tiles, ids and text.
pub fn tiles(value: &Object<'_>) -> PyResult<Vec<Tile>> {
    tiles_of_items(&items_of_tiles(value)?)
}

pub fn kinds(value: &Object<'_>) -> PyResult<Vec<Kind>> {
    Ok(tiles(value)?.into_iter().map(Tile::kind).collect())
}

/// A short list of plain, valid ids: the usual way to make many hands. Anything else gives None,
/// and takes the long way. Under the stable ABI, pyo3's safe iterator makes five calls an item to
/// these two, and `Hand(ids)` takes about 40% longer with it.
#[inline]
fn plain_ids(value: &Object<'_>) -> Option<Counts> {
    let list = value.cast_exact::<PyList>().ok()?;
    let length = Some(list.len()).filter(|&length| length < KINDS)?;
    let mut counts = Counts::default();
    for index in 0..length {
        // SAFETY: the GIL is held and neither call runs Python code, so the list keeps its length
        // and keeps the borrowed item alive. An exact int converts without raising: overflow gives
        // -1.
        let id = unsafe {
            let item = ffi::PyList_GetItem(list.as_ptr(), index as ffi::Py_ssize_t);
            if ffi::PyLong_CheckExact(item) == 0 {
                return None;
            }
            ffi::PyLong_AsLongAndOverflow(item, &mut 0)
        };
        counts[Kind::from_index(usize::try_from(id).ok()? / 4)?] += 1;
    }
    counts.excess().is_none().then_some(counts)
}

/// Tiles in any form, or 27 counts. The two cannot be confused: counts add up to at most 108, and
/// the ids of 27 tiles to at least 312.
#[inline]
pub fn counts(value: &Object<'_>) -> PyResult<Counts> {
    plain_ids(value).map_or_else(|| any_counts(value), Ok)
}

#[inline(never)]
fn any_counts(value: &Object<'_>) -> PyResult<Counts> {
    let items = items_of_tiles(value)?;
    if items.len() == KINDS {
        let numbers: Option<Vec<i32>> = items.iter().map(|item| item.extract().ok()).collect();
        let row = numbers.and_then(|numbers| <[i32; KINDS]>::try_from(numbers).ok());
        if let Some(row) = row.filter(|row| row.iter().map(|&n| i64::from(n)).sum::<i64>() <= 108) {
            return read_counts(&row).or_raise();
        }
    }
    Counts::of(tiles_of_items(&items)?.into_iter().map(Tile::kind)).or_raise()
}

/// A collection of melds, or their text.
pub fn melds(value: &Object<'_>) -> PyResult<Melds> {
    let single = value.is_instance_of::<PyString>() || value.is_instance_of::<PyMeld>();
    let mut melds = Vec::new();
    for item in if single { vec![value.clone()] } else { items(value, 4, "a list of melds")? } {
        match item.cast_exact::<PyMeld>() {
            Ok(meld) => melds.push(meld.get().0),
            Err(_) if single => melds.extend(Meld::split(&kinds(&item)?).or_raise()?),
            Err(_) => melds.push(Meld::new(&kinds(&item)?, false).or_raise()?),
        }
    }
    Melds::of(&melds).or_raise()
}

pub fn suit_number(number: Int) -> Result<Suit, TileError> {
    let suit = usize::try_from(number.0).ok().and_then(|index| Suit::ALL.get(index));
    suit.copied().ok_or_else(|| TileError::Suit(number.to_string()))
}

pub fn suit(value: &Object<'_>) -> PyResult<Suit> {
    match text(value) {
        Some(text) => parse_suit(&text).or_raise(),
        None => suit_number(integer(value, "a Suit, or text such as 'm'")?).or_raise(),
    }
}

impl FromPyObject<'_, '_> for Wrap<Mode> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let given = match text(&value) {
            Some(text) => excerpt(&text).to_lowercase(),
            None => integer(&value, "a Mode")?.to_string(),
        };
        match given.replace(['-', ' '], "_").as_str() {
            "4" | "four_player" => Ok(Wrap(Mode::FourPlayer)),
            "3" | "three_player" => Ok(Wrap(Mode::ThreePlayer)),
            _ => Err(PieceworksError::new_err(format!(
                "mode must be Mode.FOUR_PLAYER (4) or Mode.THREE_PLAYER (3), not {given}"
            ))),
        }
    }
}

impl FromPyObject<'_, '_> for Wrap<TableRules> {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if !value.is_instance(class!(value.py(), mahjong.TableRules)?)? {
            return Err(wrong_type("a TableRules", &value));
        }
        let flag = |name| value.getattr(name)?.extract::<bool>();
        let unknown = |name: &str| RulesError::new_err(format!("{name:?} is not a house rule"));
        let mut fan = Fans::default();
        for (name, worth) in value.getattr("fan")?.cast::<PyDict>()?.copy()? {
            let name: &str = name.extract()?;
            fan[Pattern::named(name).ok_or_else(|| unknown(name))?] = worth.extract()?;
        }
        let direction: String = value.getattr("pass_direction")?.extract()?;
        let named = PassDirection::ALL.into_iter().find(|known| known.name() == direction);
        let rules = TableRules {
            fan,
            min_fan_on_discard: value.getattr("min_fan_on_discard")?.extract()?,
            pass_direction: named.ok_or_else(|| unknown(&direction))?,
            blood_river: flag("blood_river")?,
            fan_cap: value.getattr("fan_cap")?.extract()?,
            pass_three: flag("pass_three")?,
            self_draw_doubles: flag("self_draw_doubles")?,
            kong_to_winner: flag("kong_to_winner")?,
            late_kong_paid: flag("late_kong_paid")?,
        };
        rules.checked().map(Wrap).map_err(|error| RulesError::new_err(error.to_string()))
    }
}

/// Raises unless a table can play by these rules, and returns the fan that are not the league's.
#[pyfunction]
pub fn changed_fan(rules: Wrap<TableRules>) -> Vec<(Wrap<Pattern>, u8)> {
    rules.0.fan.changes().map(|(pattern, fan)| (Wrap(pattern), fan)).collect()
}
