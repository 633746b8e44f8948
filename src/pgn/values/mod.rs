//! The values that tags and comments spell out. A text with two readings has no value.

mod commands;
mod date;
mod engine;
mod evals;
mod numbers;
mod rating;
mod result;
mod time_control;

pub(crate) use commands::with_plain_eval;
pub use commands::{clock, depth, elapsed, eval, with_clock, with_eval};
pub use date::Date;
pub use engine::is_remark;
pub use evals::{Eval, View, WrittenEval};
pub use rating::{rating, without_zero_decimals};
pub use result::GameResult;
pub use time_control::{Speed, TimeControl};
