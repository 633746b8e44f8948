//! `greedy_action`.

use pyo3::prelude::*;

use super::hand::PyHand;
use super::table::PyTable;
use super::{action, args};
use crate::args::{Object, Wrap};
use crate::errors::{OrRaise, Raise};
use mahjong::table::Phase;
use mahjong::{Action, ActionError, ActionSet, greedy};

/// A baseline's choice for a table's `player`, or for the seat of an `Observation`.
///
/// It uses only what that seat knows. It takes every win, melds when that helps, and discards as
/// `Hand.discards` ranks. It never defends.
#[pyfunction]
pub fn greedy_action(table: &Object<'_>) -> PyResult<Wrap<Action>> {
    if let Ok(table) = table.cast::<PyTable>() {
        let table = table.get().now();
        let action = table.player().and_then(|seat| greedy::greedy_action(&table.view(seat)));
        return action.map(Wrap).ok_or(ActionError::Over).or_raise();
    }
    if !table.is_instance(class!(table.py(), mahjong.Observation)?)? {
        return Err(args::wrong_type("a Table or an Observation", table));
    }
    from_observation(table).map(Wrap)
}

fn from_observation(observation: &Object<'_>) -> PyResult<Action> {
    let named = observation.getattr("phase")?;
    let seat = observation.getattr("seat")?.extract()?;
    let phase = Phase::ALL.into_iter().find(|phase| named.eq(phase.name()).unwrap_or(false));
    let mut legal = ActionSet::default();
    for item in args::items(&observation.getattr("legal_actions")?, Action::COUNT, "actions")? {
        legal.insert_if(action::read(&item)?, true);
    }
    let hand = observation.getattr("hand")?.cast_into::<PyHand>()?;
    let seen = args::counts(&observation.getattr("seen")?)?;
    match phase.and_then(|phase| greedy::choose(phase, legal, &hand.get().0, || seen)) {
        Some(action) => Ok(action),
        None if phase == Some(Phase::Over) => Err(ActionError::Over.raised()),
        None => Err(ActionError::Waiting(seat).raised()),
    }
}
