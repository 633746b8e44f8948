//! The tables of chess and of mahjong: their columns, and their rows as input.

mod analyses;
pub mod analysis;
mod columns;
pub mod deals;
mod facts;
mod from_rows;
mod positions;
mod table;

pub use analyses::{Analysed, analyses_batch};
pub use from_rows::games_of;
pub use positions::{
    Described, PositionFault, PositionStream, PositionTable, Positions, Row, Special, positions_of,
};
pub use table::{Batch, Kind, Table};
