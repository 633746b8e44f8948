//! What a seat can expect to gain after an action, if experts play on.

use std::sync::LazyLock;

use super::choice::Expert;
use super::network::Network;
use super::options::Options;
use crate::Action;
use crate::table::View;

/// The width of the critic's network, which has the expert's inputs.
pub const CRITIC: usize = 64;
/// The unit of its output, in points.
pub const UNIT: f32 = 4.0;

static TUNED: LazyLock<Network<CRITIC>> = LazyLock::new(|| {
    let mut numbers = include_str!("critic.txt").split_whitespace().flat_map(str::parse);
    Network::new(|| numbers.next().expect("the tuner wrote a number for each weight"))
});

/// The points that a discard or a kong is worth to the end of the deal. None for any other action,
/// and for a choice that the expert does not rate.
pub fn action_value(view: &View, action: Action) -> Option<f32> {
    if Expert::is_unrated(view) || !matches!(action, Action::Discard(_) | Action::Kong(_)) {
        return None;
    }
    let options = Options::new(view, &Expert::tuned().factors);
    let table = TUNED.add([0.0; CRITIC], &options.table());
    let mut points = None;
    options.among([action], |_, inputs| {
        points = Some(UNIT * TUNED.output(&TUNED.add(table, inputs)));
    });
    points
}
