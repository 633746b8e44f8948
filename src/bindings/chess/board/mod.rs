//! The methods of `Board`, by job.

mod epd;
mod making;
mod notation;
mod playing;
mod setup;
mod solving;
mod state;
mod tactics;
mod text;
mod threats;

pub use setup::{record_of, replayed};
