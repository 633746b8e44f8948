//! FENs and boards, read into a table with a row for each.

mod reading;
mod table;

pub use reading::{
    BadRow, Given, PositionFault, PositionJob, PositionRow, PositionRows, PositionSource,
    Positions, Special, position_jobs, positions_of,
};
pub use table::PositionTable;
