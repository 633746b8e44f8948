//! PUCT over many games at once, with the leaves of all their trees evaluated as one batch.

mod forest;
mod node;
mod noise;
mod policy;
mod searcher;
mod tree;
mod walk;

pub use forest::{BadEvaluation, Forest, Report};
pub use searcher::Settings;
pub use walk::{End, Leaf, Walk};
