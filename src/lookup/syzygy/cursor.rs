//! Reading the head of a table from its start. Numbers are little-endian.

use crate::file::{CUT_OFF, Fault};

pub struct Cursor<'a> {
    head: &'a [u8],
    /// It may go beyond the head, over the bulk of the file.
    pub at: u64,
}

impl<'a> Cursor<'a> {
    pub fn new(head: &'a [u8]) -> Self {
        Self { head, at: 0 }
    }

    /// Passes over some bytes, and returns where they begin.
    pub fn skip(&mut self, length: u64) -> u64 {
        self.at += length;
        self.at - length
    }

    pub fn align(&mut self, multiple: u64) {
        self.at = self.at.next_multiple_of(multiple);
    }

    pub fn bytes(&mut self, length: usize) -> Result<&'a [u8], Fault> {
        let start = self.skip(length as u64) as usize;
        self.head.get(start..start + length).ok_or(CUT_OFF)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        self.bytes(N)?.try_into().map_err(|_| CUT_OFF)
    }

    pub fn words(&mut self, count: usize) -> Result<Vec<u16>, Fault> {
        Ok(self.bytes(2 * count)?.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect())
    }

    pub fn word(&mut self) -> Result<u16, Fault> {
        self.array().map(u16::from_le_bytes)
    }
}
