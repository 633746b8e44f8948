//! What each column of the games table and of the moves table holds.

mod column;
pub mod games;
pub mod moves;
mod study;

pub use column::{Column, Rows};
pub use study::{Needs, Study};
