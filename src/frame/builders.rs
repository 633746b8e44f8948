//! Two array builders for the default columns of the moves table, where Arrow's own, which take a
//! value at a time, would cost as much as checking the moves.

use std::sync::Arc;

use arrow_array::{ArrayRef, ArrowPrimitiveType, PrimitiveArray, StringArray};
use arrow_buffer::{BooleanBuffer, NullBuffer, OffsetBuffer};

use crate::bytes::mask;
use crate::chess::Move;
use crate::pgn::Game;

/// Numbers that are null unless set.
pub struct Sparse<T: ArrowPrimitiveType> {
    values: Vec<T::Native>,
    valid: Vec<bool>,
}

impl<T: ArrowPrimitiveType> Default for Sparse<T> {
    fn default() -> Self {
        Self { values: Vec::new(), valid: Vec::new() }
    }
}

impl<T: ArrowPrimitiveType> Sparse<T> {
    /// Adds a row for each play, from the first of its comments in which `find` finds something.
    #[inline]
    pub fn add(&mut self, game: &Game, find: impl Fn(&[u8]) -> Option<Option<T::Native>>) {
        let start = self.values.len();
        self.values.resize(start + game.plays.len(), Default::default());
        self.valid.resize(start + game.plays.len(), false);
        let (values, valid) = (&mut self.values[start..], &mut self.valid[start..]);
        for (index, comment) in game.raw_comments().rev() {
            if let Some(value) = find(comment) {
                (values[index], valid[index]) = (value.unwrap_or_default(), value.is_some());
            }
        }
    }

    pub fn finish(mut self) -> ArrayRef {
        self.valid.resize(self.values.len().next_multiple_of(64), false);
        let words = self
            .valid
            .as_chunks::<64>()
            .0
            .iter()
            .map(|flags| mask(&flags.map(u8::from), |bytes| bytes.equal(1)).to_le());
        let valid = BooleanBuffer::new(words.collect::<Vec<u64>>().into(), 0, self.values.len());
        Arc::new(PrimitiveArray::<T>::new(self.values.into(), Some(NullBuffer::new(valid))))
    }
}

pub struct Ucis {
    bytes: Vec<u8>,
    offsets: Vec<i32>,
}

impl Default for Ucis {
    fn default() -> Self {
        Self { bytes: Vec::new(), offsets: vec![0] }
    }
}

impl Ucis {
    #[inline]
    pub fn add(&mut self, moves: impl Iterator<Item = Move>) {
        for uci in moves.map(Move::uci) {
            let (padded, length) = uci.padded();
            let end = self.bytes.len() + length;
            self.bytes.extend_from_slice(padded);
            self.bytes.truncate(end);
            self.offsets.push(end as i32);
        }
    }

    pub fn finish(self) -> ArrayRef {
        Arc::new(StringArray::new(OffsetBuffer::new(self.offsets.into()), self.bytes.into(), None))
    }
}
