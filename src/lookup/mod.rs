//! What others have found out about positions.

mod openings;

pub use openings::{Opening, latest_opening, opening};
