//! What every crate shares: threads that can be stopped, growth that can fail, seeded numbers, byte
//! masks and the text of messages.

pub mod bytes;
pub mod memory;
pub mod parallel;
pub mod rng;
pub mod text;
