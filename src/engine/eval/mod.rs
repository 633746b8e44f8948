//! What a position is worth without a search, by what the rules say of its pieces and its aims.

mod aims;
mod evaluator;
mod exchange;
mod hazards;
mod king;
mod knowledge;
mod pair;
mod pawns;
mod profile;
mod role;
mod terms;
mod weights;

pub use evaluator::Evaluator;
pub(crate) use evaluator::ends_only_by_mate;
pub use pair::Pair;
pub use role::worth;
pub use weights::Weights;
