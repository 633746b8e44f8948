//! The core's results as the enums and named tuples of `pieceworks.mahjong`.

use std::sync::Mutex;

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyBytes, PyTuple};
use pyo3::{IntoPyObjectExt, intern};

use crate::args::{Object, Wrap};
use base::parallel::lock;
use mahjong::advice::Advice;
use mahjong::hand::Discard;
use mahjong::pattern::Pattern;
use mahjong::planes::{ROWS, write_planes};
use mahjong::score::Score;
use mahjong::table::{Event, EventKind, Payment, Phase, Public, Reason, Win};
use mahjong::{KINDS, Kind, Mode, Suit, Table, TableRules};

/// Converts each enum to the Python member in the same place.
macro_rules! enums {
    ($($rust:ty => $name:ident),*) => {$(
        returned_as!($rust => PyAny, |value, py| {
            static MEMBERS: PyOnceLock<Vec<Py<PyAny>>> = PyOnceLock::new();
            let members = MEMBERS.get_or_try_init(py, || {
                let members = class!(py, mahjong.$name)?.try_iter()?;
                members.map(|member| Ok(member?.unbind())).collect::<PyResult<_>>()
            })?;
            Ok(members[value as usize].bind(py).clone())
        });
    )*};
}
enums! {
    Suit => Suit,
    Mode => Mode,
    Pattern => Pattern,
    EventKind => EventKind,
    Phase => Phase,
    Reason => PaymentReason
}

pub fn tuple<'py, T: IntoPyObject<'py>>(
    py: Python<'py>,
    items: impl IntoIterator<Item = T>,
) -> PyResult<Bound<'py, PyTuple>> {
    PyTuple::new(py, items.into_iter().collect::<Vec<_>>())
}

/// A tuple in which any copy of a tile finds its kind.
pub fn tile_tuple<'py>(
    py: Python<'py>,
    kinds: impl IntoIterator<Item = Kind>,
) -> PyResult<Object<'py>> {
    let tiles = tuple(py, kinds.into_iter().map(Wrap))?;
    if tiles.is_empty() {
        return Ok(tiles.into_any());
    }
    class!(py, mahjong._TileTuple)?.call1((tiles,))
}

/// A named tuple, made without calling its `__new__`, which is written in Python and slow.
fn record<'py>(class: &Object<'py>, fields: impl IntoPyObject<'py>) -> PyResult<Object<'py>> {
    static NEW: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let py = class.py();
    let new =
        NEW.get_or_try_init(py, || py.get_type::<PyTuple>().getattr("__new__").map(Bound::unbind))?;
    new.bind(py).call1((class, fields))
}

pub fn rules<'py>(py: Python<'py>, rules: &TableRules) -> PyResult<Object<'py>> {
    class!(py, mahjong.TableRules)?.call1((
        rules.fan_cap,
        rules.pass_three,
        rules.self_draw_doubles,
        rules.kong_to_winner,
        rules.late_kong_paid,
        rules.fan.changes().map(|(pattern, fan)| (Wrap(pattern), fan)).into_py_dict(py)?,
        rules.min_fan_on_discard,
        rules.pass_direction.name(),
        rules.blood_river,
    ))
}

/// Rules are slow to make, and nearly always those of the call before.
fn shared_rules<'py>(py: Python<'py>, wanted: &TableRules) -> PyResult<Object<'py>> {
    static LATEST: Mutex<Option<(TableRules, Py<PyAny>)>> = Mutex::new(None);
    if let Some((_, made)) = lock(&LATEST).as_ref().filter(|(known, _)| known == wanted) {
        return Ok(made.bind(py).clone());
    }
    let made = rules(py, wanted)?;
    // The old ones are dropped once the lock is free, since that can run Python code.
    let _old = lock(&LATEST).replace((*wanted, made.clone().unbind()));
    Ok(made)
}

pub fn advice(py: Python<'_>, advice: Advice) -> PyResult<Object<'_>> {
    let Advice { action, points, error, win_chance } = advice;
    class!(py, mahjong.Advice)?.call1((Wrap(action), points, error, win_chance))
}

pub fn event(py: Python<'_>, event: Event) -> PyResult<Object<'_>> {
    let Event { step, seat, kind, tile, suit, source } = event;
    let fields = (step, seat, Wrap(kind), tile.map(Wrap), suit.map(Wrap), source);
    class!(py, mahjong.Event)?.call1(fields)
}

pub fn score<'py>(
    py: Python<'py>,
    score: Score,
    self_draw: bool,
    rules: &TableRules,
) -> PyResult<Object<'py>> {
    let fan = score.fan();
    let patterns = tuple(py, score.patterns().map(Wrap))?;
    let points = rules.points(fan, self_draw);
    class!(py, mahjong.Score)?.call1((fan, patterns, rules.value(fan), points))
}

pub fn discard<'py>(py: Python<'py>, discard: &Discard) -> PyResult<Object<'py>> {
    let useful = tile_tuple(py, discard.useful.iter().map(|&(kind, _)| kind))?;
    let fields = (Wrap(discard.kind), discard.shanten, discard.live(), useful);
    record(class!(py, mahjong.Discard)?, fields)
}

pub fn payments<'py>(py: Python<'py>, payments: &[Payment]) -> PyResult<Vec<Object<'py>>> {
    let class = class!(py, mahjong.Payment)?;
    payments.iter().map(|p| class.call1((p.payer, p.payee, p.points, Wrap(p.reason)))).collect()
}

pub fn win<'py>(py: Python<'py>, win: &Win, rules: &TableRules) -> PyResult<Object<'py>> {
    let score = score(py, win.score, win.source.is_none(), rules)?;
    class!(py, mahjong.Win)?.call1((win.seat, Wrap(win.kind), win.source, score))
}

pub fn seats<'py>(py: Python<'py>, table: &Table, public: &Public) -> PyResult<Vec<Object<'py>>> {
    let seat = |index: usize| {
        let seat = &public.seats[index];
        let melds = tuple(py, seat.melds.iter().copied().map(Wrap))?;
        let discards = tile_tuple(py, table.discards(index))?;
        let void = seat.void.map(Wrap);
        let won_on = seat.won_on.map(Wrap);
        let fields = (public.tile_count(index), melds, discards, void, won_on, seat.score);
        record(class!(py, mahjong.Seat)?, fields)
    };
    (0..table.seats()).map(seat).collect()
}

pub fn observation<'py>(py: Python<'py>, table: &Table, seat: usize) -> PyResult<Object<'py>> {
    let view = table.view(seat);
    let offer = view.public.offer.map(|offer| {
        let fields = (Wrap(offer.kind), offer.seat, offer.robbing, offer.after_kong);
        class!(py, mahjong.Offer)?.call1(fields)
    });
    let fields = [
        view.seat.into_bound_py_any(py)?,
        Wrap(view.phase).into_bound_py_any(py)?,
        tuple(py, view.legal.iter().map(Wrap))?.into_any(),
        Wrap(view.hand).into_bound_py_any(py)?,
        view.drawn.map(Wrap).into_bound_py_any(py)?,
        tile_tuple(py, view.own.given.copies())?,
        view.own.passed_fan.into_bound_py_any(py)?,
        offer.transpose()?.into_bound_py_any(py)?,
        tuple(py, seats(py, table, view.public)?)?.into_any(),
        tile_tuple(py, view.seen().copies())?,
        view.public.tiles_left.into_bound_py_any(py)?,
        view.dealer.into_bound_py_any(py)?,
        tuple(py, payments(py, view.payments)?)?.into_any(),
    ];
    let observation = record(class!(py, mahjong.Observation)?, PyTuple::new(py, fields)?)?;
    let mut planes = [[0; KINDS]; ROWS];
    write_planes(&view, &mut planes);
    observation.setattr(intern!(py, "_planes"), PyBytes::new(py, planes.as_flattened()))?;
    observation.setattr(intern!(py, "_rules"), shared_rules(py, view.rules)?)?;
    Ok(observation)
}
