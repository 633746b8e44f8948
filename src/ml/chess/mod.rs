//! Chess as tensors: planes, action layouts, training batches, self-play and search.
//!
//! An [`Encoder`] is some rules with a choice of layouts, which everything else here takes.

mod actions;
mod dealer;
mod encode;
mod extras;
mod game;
mod gather;
mod layouts;
mod legal;
mod line;
mod mates;
mod mirror;
mod planes;
mod replay;
mod row_sampler;
mod sample;
mod sampler;
mod target;
mod targets;
mod walk;

pub use actions::{ActionLayout, BadAction, Inexpressible, Numbering};
pub use dealer::Dealer;
pub use encode::{Encoder, Input, RowError};
pub use extras::Extra;
pub use game::{Chess, Start, StartError, rewards};
pub use gather::{Choice, ChoiceError};
pub use mirror::{BadChance, Mirror};
pub use planes::PlaneLayout;
pub use row_sampler::RowSampler;
pub use sample::{Example, Label, Sample};
pub use sampler::MoveSampler;
pub use target::{Target, is_derived};
pub use targets::Targets;
pub use walk::Walker;
