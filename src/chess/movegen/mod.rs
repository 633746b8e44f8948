//! Legality, the generator, applying a move, and the choice of machine code for all three.

mod apply;
mod attacks;
mod cpu;
mod dispatch;
mod endings;
mod generate;
mod legality;
mod masks;
mod perft;
mod safety;
mod sight;
mod sink;
mod slider_table;
mod survey;
mod trial;

pub use cpu::{Cpu, Fast, Portable};
pub use dispatch::{Specialised, baseline};
pub(super) use dispatch::{with_baseline, with_best_cpu, with_kernel};
pub use perft::MAX_PERFT_DEPTH;
pub use sight::Sight;
pub use sink::Sink;
pub use survey::{Lookup, Survey};
