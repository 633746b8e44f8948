//! PUCT or Gumbel search over many games, with the leaves of all their trees evaluated as one batch.

mod forest;
mod gumbel;
mod node;
mod noise;
mod policy;
mod report;
mod saved;
mod searcher;
mod tree;
mod walk;

pub use forest::{BadEvaluation, Forest, Report};
pub use gumbel::Gumbel;
pub use report::{Statistic, Variation};
pub use searcher::Settings;
pub use walk::{End, Leaf, Walk};
