//! Alpha-beta search: what it remembers, its nodes, and the deepening at its root.

mod alpha_beta;
mod engine;
mod history;
mod limits;
mod node;
mod order;
mod path;
mod quiescence;
mod score;
mod table;
mod techniques;
mod thinking;

pub use engine::{Engine, MAX_MEGABYTES};
pub use limits::{Clock, Limits};
pub use score::Score;
pub use techniques::Techniques;
pub use thinking::{Line, MAX_SKILL, Request, Thinking};
