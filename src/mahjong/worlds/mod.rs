//! Dealing again the tiles that one seat has not seen.
//!
//! `knowledge` takes from a table what the seat knows, and nothing after it sees the table. `search`
//! chooses the other hands as they are now: complete ones from `shapes`, the rest by `fill`.
//! `rebuild` runs those back to a wall and plays the deal again, so a world is a table like any
//! other, whose whole past has been checked by the rules themselves.

mod fill;
mod goal;
mod knowledge;
mod rebuild;
mod search;
mod shapes;

pub use search::{NoWorld, Worlds};
