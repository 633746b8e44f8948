//! What each column of the games table and of the moves table holds.

pub mod games;
pub mod moves;
mod study;
mod timing;

pub use study::{Column, Rows, Study};
