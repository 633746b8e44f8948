//! One deal, played a decision at a time.
//!
//! Choices that players make at once (the pass of three, void suits, claims) are asked for in turn,
//! kept secret, and take effect together.

mod events;
mod legal;
mod payments;
mod play;
mod sight;
mod state;
mod typed;
mod view;

pub use events::{Event, EventKind};
pub use sight::{BadSight, SeatInSight, Sight};
use state::{Claims, Stage, Turn};
pub(crate) use state::{Discarded, MAX_SEATS};
pub use state::{Offer, Payment, Public, Reason, Seat, Secret, Table, Win};
pub use view::{Phase, View};
