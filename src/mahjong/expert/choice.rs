//! The expert's numbers, and its choice.

use std::sync::LazyLock;

use arrayvec::ArrayVec;

use super::inputs::DANGER;
use super::network::Network;
use super::options::Options;
use super::reading::Factors;
use crate::Action;
use crate::greedy::greedy_action;
use crate::table::{Phase, View};

/// The width of the network that rates actions.
pub const HIDDEN: usize = 32;

/// With fewer tiles than this in the wall, a turn's rating falls by so much for each point that it
/// is expected to give away. That spares one late winning tile in fifteen, for 0.02 points a deal.
/// Twice as much would cost 0.07.
const CAUTION: (usize, f32) = (16, 20.0);

static TUNED: LazyLock<Expert> = LazyLock::new(|| {
    let mut numbers = include_str!("weights.txt").split_whitespace().flat_map(str::parse);
    Expert::new(|| numbers.next().expect("the tuner wrote a number for each weight"))
});

/// A player, as the tuner changes it.
#[derive(Clone)]
pub struct Expert {
    /// The factors by which it reads the other seats.
    pub factors: Factors,
    /// What rates an action.
    pub network: Network<HIDDEN>,
}

/// The expert's choice for the seat whose view this is, or None if it has nothing to decide.
///
/// ```
/// use mahjong::{Mode, Table, TableRules, Wall, expert::expert_action};
///
/// let mut table = Table::new(Wall::shuffled(Mode::FourPlayer, 7), 0, TableRules::default());
/// while let Some(seat) = table.player() {
///     table.step(expert_action(&table.view(seat)).unwrap()).unwrap();
/// }
/// ```
pub fn expert_action(view: &View) -> Option<Action> {
    Expert::tuned().choose(view)
}

impl Expert {
    /// Takes its factors, and then its weights.
    pub fn new(mut number: impl FnMut() -> f32) -> Self {
        Self { factors: std::array::from_fn(|_| number()), network: Network::new(number) }
    }

    /// The one that ships.
    pub fn tuned() -> &'static Self {
        &TUNED
    }

    /// Whether a choice is left to the baseline: a tile to give, or any choice of a fixed hand.
    /// So is a win in the last round, when there is no time for a better one, and one
    /// by the first draw, which house rules may reward.
    pub fn is_unrated(view: &View) -> bool {
        let seats = view.mode.seats();
        let left = view.public.tiles_left;
        let is_first = view.phase == Phase::Turn && left + seats > view.mode.draws();
        view.legal.len() < 2
            || view.phase == Phase::Give
            || view.public.seats[view.seat].won_on.is_some()
            || view.legal.contains(Action::Win) && (left < seats || is_first)
    }

    /// Shows `visit` the rating of each legal action, and several for a pung.
    fn rate(&self, view: &View, mut visit: impl FnMut(Action, f32)) {
        let network = &self.network;
        let options = Options::new(view, &self.factors);
        let table = network.add([0.0; HIDDEN], &options.table());
        let is_late = view.phase == Phase::Turn && view.public.tiles_left < CAUTION.0;
        options.each(|action, inputs| {
            let penalty = if is_late { CAUTION.1 * inputs.get(DANGER) } else { 0.0 };
            visit(action, network.output(&network.add(table, inputs)) - penalty);
        });
    }

    /// The action with the highest rating, and of equals the first.
    pub fn choose(&self, view: &View) -> Option<Action> {
        if Self::is_unrated(view) {
            return greedy_action(view);
        }
        let mut best = (None, f32::NEG_INFINITY);
        self.rate(view, |action, rating| {
            if rating > best.1 {
                best = (Some(action), rating);
            }
        });
        best.0
    }

    /// How far each legal action is rated below the best, or None for a choice that is not rated.
    pub fn gaps(&self, view: &View) -> Option<ArrayVec<f32, 20>> {
        if Self::is_unrated(view) {
            return None;
        }
        let mut ratings = [f32::NEG_INFINITY; Action::COUNT];
        self.rate(view, |action, rating| {
            ratings[action.index()] = ratings[action.index()].max(rating);
        });
        let best = ratings.into_iter().fold(f32::NEG_INFINITY, f32::max);
        Some(view.legal.iter().map(|action| best - ratings[action.index()]).collect())
    }
}
