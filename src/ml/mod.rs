//! Chess as tensors: planes, action layouts, training batches and a vector environment.
//!
//! Everything here is standard chess or Chess960. [`ActionLayout::admit`] is the gate.

mod actions;
mod batches;
mod encode;
pub mod env;
mod games;
mod history;
mod layouts;
mod legal;
mod placement;
mod planes;
mod sample;
mod shuffle;

pub use actions::{ActionLayout, BadAction, Inexpressible, check_rules};
pub use batches::{BatchError, Batches};
pub use encode::{Encoder, Input, RowError, Tensors};
pub use planes::{PlaneLayout, Planes};
pub use sample::{Label, Sample};

use crate::chess::{Color, Square};

/// The square as `viewer` sees it: Black's view has the ranks mirrored and the files unchanged.
#[inline(always)]
fn seen_by(viewer: Color, square: Square) -> Square {
    Square::at(square.file(), viewer.rank(square.rank()))
}
