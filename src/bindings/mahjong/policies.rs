//! `greedy_action` and `expert_action`.

use pyo3::intern;
use pyo3::prelude::*;

use super::hand::PyHand;
use super::table::PyTable;
use super::{action, args};
use crate::args::{Int, Object, Wrap};
use crate::errors::{OrRaise, PieceworksError, Raise};
use mahjong::table::{BadSight, Offer, Payment, Phase, Reason, SeatInSight, Sight, View};
use mahjong::{Action, ActionError, ActionSet, Hand, TableRules, expert, greedy};

/// More than any deal of blood river has.
const MOST_PAYMENTS: usize = 1000;

raised_as!(PieceworksError: BadSight);

/// A baseline's choice for a table's `player`, or for the seat of an `Observation`.
///
/// It uses only what that seat knows. It takes every win, melds when that helps, and discards as
/// `Hand.discards` ranks. It never defends.
#[pyfunction]
pub fn greedy_action(table: &Object<'_>) -> PyResult<Wrap<Action>> {
    choice(table, greedy::greedy_action, |Asked { phase, legal, hand, .. }| {
        let seen = args::counts(&table.getattr(intern!(table.py(), "seen"))?)?;
        Ok(greedy::choose(phase, legal, &hand, || seen))
    })
}

/// A strong player's choice for the seat of an `Observation`, or for a table's `player`.
///
/// It uses only what that seat knows, and weighs the speed and value of its hand against the danger
/// of each discard, by the rules in play. Its choices may improve between releases.
#[pyfunction]
pub fn expert_action(view: &Object<'_>) -> PyResult<Wrap<Action>> {
    choice(view, expert::expert_action, |asked| {
        sight(view, asked)?.ask(expert::expert_action).or_raise()
    })
}

/// What every policy reads of an observation.
struct Asked {
    seat: usize,
    phase: Phase,
    legal: ActionSet,
    hand: Hand,
}

fn choice(
    given: &Object<'_>,
    at_table: fn(&View) -> Option<Action>,
    from_observation: impl FnOnce(Asked) -> PyResult<Option<Action>>,
) -> PyResult<Wrap<Action>> {
    let py = given.py();
    if let Ok(table) = given.cast::<PyTable>() {
        let table = table.get().now();
        let action = table.player().and_then(|seat| at_table(&table.view(seat)));
        return action.map(Wrap).ok_or(ActionError::Over).or_raise();
    }
    if !given.is_instance(class!(py, mahjong.Observation)?)? {
        return Err(args::wrong_type("a Table or an Observation", given));
    }
    let named = given.getattr(intern!(py, "phase"))?;
    let seat = given.getattr(intern!(py, "seat"))?.extract::<Int>()?.within("seat", 0..=3)?;
    let phase = match Phase::ALL.into_iter().find(|phase| named.eq(phase.name()).unwrap_or(false)) {
        Some(Phase::Over) => return Err(ActionError::Over.raised()),
        Some(Phase::Wait) | None => return Err(ActionError::Waiting(seat).raised()),
        Some(phase) => phase,
    };
    let mut legal = ActionSet::default();
    for item in
        args::items(&given.getattr(intern!(py, "legal_actions"))?, Action::COUNT, "actions")?
    {
        legal.insert_if(action::read(&item)?, true);
    }
    let hand = given.getattr(intern!(py, "hand"))?.cast_into::<PyHand>()?.get().0;
    let action = from_observation(Asked { seat, phase, legal, hand })?;
    action.map(Wrap).ok_or(ActionError::Waiting(seat)).or_raise()
}

fn optional<T>(value: Object<'_>, read: fn(&Object<'_>) -> PyResult<T>) -> PyResult<Option<T>> {
    (!value.is_none()).then(|| read(&value)).transpose()
}

fn seat_in_sight(seat: &Object<'_>) -> PyResult<SeatInSight> {
    let py = seat.py();
    Ok(SeatInSight {
        melds: args::melds(&seat.getattr(intern!(py, "melds"))?)?,
        discards: args::kinds(&seat.getattr(intern!(py, "discards"))?)?,
        void: optional(seat.getattr(intern!(py, "void"))?, args::suit)?,
        won_on: optional(seat.getattr(intern!(py, "winning_tile"))?, args::kind)?,
    })
}

fn offer(offer: &Object<'_>) -> PyResult<Offer> {
    let (tile, seat, robbing, after_kong): (Object<'_>, Int, _, _) = offer.extract()?;
    Ok(Offer { seat: seat.within("seat", 0..=3)?, kind: args::kind(&tile)?, robbing, after_kong })
}

fn payment(payment: &Object<'_>) -> PyResult<Payment> {
    let (payer, payee, points, named): (_, _, _, Object<'_>) = payment.extract()?;
    let name: &str = named.extract()?;
    let reason = Reason::ALL.into_iter().find(|reason| reason.name() == name);
    let reason = reason.ok_or_else(|| args::wrong_type("a PaymentReason", &named))?;
    Ok(Payment { payer, payee, points, reason })
}

fn sight(view: &Object<'_>, Asked { seat, phase, legal, hand }: Asked) -> PyResult<Sight> {
    let py = view.py();
    let seats = args::items(&view.getattr(intern!(py, "seats"))?, 4, "seats")?;
    let payments = args::items(&view.getattr(intern!(py, "payments"))?, MOST_PAYMENTS, "payments")?;
    let tiles_left: Int = view.getattr(intern!(py, "tiles_left"))?.extract()?;
    Ok(Sight {
        seat,
        rules: view.getattr(intern!(py, "rules"))?.extract::<Wrap<TableRules>>()?.get(),
        phase,
        legal,
        hand,
        drawn: optional(view.getattr(intern!(py, "drawn"))?, args::kind)?,
        offer: optional(view.getattr(intern!(py, "offer"))?, offer)?,
        seats: seats.iter().map(seat_in_sight).collect::<PyResult<_>>()?,
        seen: args::counts(&view.getattr(intern!(py, "seen"))?)?,
        tiles_left: tiles_left.within("tiles_left", 0..=55)?,
        payments: payments.iter().map(payment).collect::<PyResult<_>>()?,
    })
}
