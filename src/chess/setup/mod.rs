//! An unchecked set-up, and how it becomes a checked position.

mod build;
mod chess960;
mod error;
mod rights;
mod validate;

pub use build::{ClaimedRights, Setup};
pub use error::{SetupError, Validation};
pub use rights::Right;
