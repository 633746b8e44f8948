//! The text of the Universal Chess Interface: what to tell an engine, and what its answers mean.
//!
//! Nothing here starts a process or waits. An engine's output is untrusted, and is fed in as it comes.

mod info;
mod lines;
mod options;
mod position;
mod search;

pub use lines::{Garbage, Lines};
pub use options::{Declared, Greeting, OptionType};
pub use position::{position_command, variant_names};
pub use search::{Line, Reached, Search};
