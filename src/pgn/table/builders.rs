//! Two array builders for the default columns of the moves table, where Arrow's own, which take a
//! value at a time, would cost as much as checking the moves.

use std::sync::Arc;

use arrow_array::{ArrayRef, ArrowPrimitiveType, PrimitiveArray, StringArray};
use arrow_buffer::{BooleanBufferBuilder, NullBuffer, OffsetBuffer};

use crate::chess::Move;

/// Numbers that are null unless set.
pub struct Sparse<T: ArrowPrimitiveType> {
    values: Vec<T::Native>,
    valid: BooleanBufferBuilder,
}

impl<T: ArrowPrimitiveType> Default for Sparse<T> {
    fn default() -> Self {
        Self { values: Vec::new(), valid: BooleanBufferBuilder::new(0) }
    }
}

impl<T: ArrowPrimitiveType> Sparse<T> {
    /// Adds `count` rows. Of two values for one row the later stays.
    #[inline]
    pub fn add(&mut self, count: usize, values: impl Iterator<Item = (usize, Option<T::Native>)>) {
        let start = self.values.len();
        self.values.resize(start + count, Default::default());
        self.valid.append_n(count, false);
        for (index, value) in values {
            self.values[start + index] = value.unwrap_or_default();
            self.valid.set_bit(start + index, value.is_some());
        }
    }

    pub fn finish(mut self) -> ArrayRef {
        Arc::new(PrimitiveArray::<T>::new(
            self.values.into(),
            Some(NullBuffer::new(self.valid.finish())),
        ))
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
