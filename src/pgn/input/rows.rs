//! Sources whose games are the rows of a table. Each row is written as PGN, and read on its own.

use crate::error::{Cause, ScanError};

/// Where a row's text ends.
pub struct Row {
    pub end: usize,
    /// What is wrong with the row itself, and the text that this is about.
    pub fault: Option<Box<(String, Cause)>>,
}

/// Some rows, which any thread can write.
pub trait RowChunk: Send {
    fn write(&self, text: &mut Vec<u8>) -> Vec<Row>;
}

pub type RowChunks = Box<dyn Iterator<Item = Result<Box<dyn RowChunk>, ScanError>> + Send>;
