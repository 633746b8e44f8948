//! Dealing again the tiles that one seat has not seen.
//!
//! `knowledge` takes from a table what the seat knows, and nothing after it sees the table. `search`
//! chooses the other hands as they are now: complete ones from `shapes`, the rest by `fill`.
//! `rebuild` runs those back to a wall and plays the deal again, so a world is a table like any
//! other, whose whole past has been checked by the rules themselves.
//!
//! An `outline` is a view with no past. `order` finds turns that could have led to it, `story`
//! makes knowledge of those, and `retell` tries such pasts until one can be dealt in the same way.

mod fill;
mod goal;
mod knowledge;
mod order;
mod outline;
mod rebuild;
mod retell;
mod search;
mod shapes;
mod story;

pub use outline::{After, Offered, Outline, OutlineError};
pub use retell::from_outline;
pub use search::{NoWorld, Worlds};

use crate::Table;

/// Gives a world that was dealt for `seat` the names of `table`, and its note on a made-up past. The
/// other seats may have taken other steps, so that past is counted in the seat's own.
pub fn copy_notes(table: &Table, seat: usize, world: &mut Table) {
    let own_steps = |table: &Table| {
        let steps = (1..).zip(table.history());
        Vec::from_iter(steps.filter(|(_, step)| usize::from(step.0) == seat).map(|(at, _)| at))
    };
    let made_up = own_steps(table).partition_point(|&at| at <= table.notes().made_up_steps());
    let steps = own_steps(world).into_iter().take(made_up).next_back().unwrap_or(0);
    world.set_notes(table.notes().with_made_up_steps(steps));
}
