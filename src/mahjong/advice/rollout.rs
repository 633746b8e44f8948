//! Playing one action out to the end of a deal.

use crate::table::View;
use crate::{Action, Table};

/// The critic judges so many of the player's next draws. Later ones add more luck than knowledge.
const JUDGED_DRAWS: usize = 4;

/// How a rollout ended for the seat that chose.
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    /// The points that it gained.
    pub gain: i64,
    /// The mean of the critic's estimates of that gain, at the seat's next few draws. It varies far
    /// less than the gain.
    pub estimate: f64,
    /// Whether it went on to win.
    pub has_won: bool,
    /// How many actions were played.
    pub steps: usize,
}

/// Whether nothing can change a seat's score any more. One that has left can still get a refund.
fn is_settled(table: &Table, seat: usize) -> bool {
    let seats = &table.public().seats;
    seats[seat].has_left && seats.iter().all(|other| other.has_left || other.kong_income[seat] == 0)
}

/// Takes a legal action, and lets `policy` play every seat for as long as that matters to the player.
/// Each seat draws from its own share of the wall, so two actions differ less by luck.
/// `critic` gives the points that an action of the player is worth, if it can tell.
pub fn play_out(
    world: &Table,
    action: Action,
    policy: impl Fn(&View) -> Option<Action>,
    critic: impl Fn(&View, Action) -> Option<f32>,
) -> Outcome {
    let seat = world.player().unwrap_or(0);
    let mut table = world.clone();
    table.share_out_wall();
    let gain = |table: &Table| table.public().seats[seat].score - world.public().seats[seat].score;
    let mut judged = 0;
    let mut estimates = 0.0;
    let mut next = Some(action);
    while let Some(action) = next {
        table.step(action).expect("the player's legal actions are the same in every world");
        let Some(player) = table.player().filter(|_| !is_settled(&table, seat)) else { break };
        let view = table.view(player);
        next = policy(&view);
        if (player == seat && view.drawn.is_some() && judged < JUDGED_DRAWS)
            && let Some(points) = next.and_then(|action| critic(&view, action))
        {
            judged += 1;
            estimates += gain(&table) as f64 + f64::from(points);
        }
    }
    let gain = gain(&table);
    Outcome {
        gain,
        estimate: (estimates + (JUDGED_DRAWS - judged) as f64 * gain as f64) / JUDGED_DRAWS as f64,
        has_won: table.wins()[world.wins().len()..].iter().any(|win| win.seat == seat),
        steps: table.history().len() - world.history().len(),
    }
}
