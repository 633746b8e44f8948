//! A position under some rules: what attacks what, what a move changes, and the key.

mod kernel;
mod key;
mod make;
mod mirror;
mod perspective;
mod wide;

pub use kernel::{Kernel, Set};
pub use make::Takeback;
pub use perspective::{CheckInfo, Perspective, Step, pawn_attacks};
