//! FENs and boards, read into a table with a row for each.

mod evaluations;
mod keeping;
mod lines;
mod reading;
mod source;
mod table;

pub use keeping::{KeepingTable, Kept};
pub use lines::PositionSource;
pub use reading::{
    BadRow, Given, PositionFault, PositionJob, PositionRow, PositionRows, Positions, Special,
    position_jobs,
};
pub use source::positions_of;
pub use table::PositionTable;
