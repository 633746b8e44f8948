//! The tables of chess and of mahjong: their columns, and their rows as input.

mod ahead;
mod analyses;
pub mod analysis;
mod columns;
pub mod deals;
mod facts;
mod games;
pub mod positions;
pub mod rows;

pub use analyses::{Analysed, analyses_batch};
pub use facts::{BadFact, FactFilter, Wanted};
pub use games::{GameBatch, GameTable, RowPer, TooWide};
