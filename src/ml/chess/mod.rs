//! Chess as tensors: planes, action layouts, training batches, self-play and search.
//!
//! An [`Encoder`] is some rules with a choice of layouts, and the gate to all the rest.

mod actions;
mod encode;
mod game;
mod gather;
mod layouts;
mod legal;
mod line;
mod mates;
mod planes;
mod replay;
mod sample;
mod sampler;
mod walk;

pub use actions::{ActionLayout, BadAction, Inexpressible, Numbering};
pub use encode::{Encoder, Input, RowError};
pub use game::{Chess, Start, StartError, rewards};
pub use gather::{Choice, ChoiceError, Extra};
pub use planes::PlaneLayout;
pub use sample::{Label, Sample};
pub use sampler::{Dealer, MoveSampler};
pub use walk::Walker;
