//! Chess as tensors: planes, action layouts, training batches and self-play.
//!
//! The layouts hold standard chess and Chess960. [`check_rules`] and [`ActionLayout::admit`] are the
//! gate.

mod actions;
mod batches;
mod encode;
mod game;
mod history;
mod layouts;
mod legal;
mod placement;
mod planes;
mod replay;
mod sample;

pub use actions::{ActionLayout, BadAction, Inexpressible, check_rules};
pub use batches::{BatchError, Batches};
pub use encode::{Encoder, Input, RowError};
pub use game::{Chess, Start, StartError, rewards};
pub use planes::PlaneLayout;
pub use sample::{Label, Sample};
