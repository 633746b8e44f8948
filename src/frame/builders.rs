//! Array builders that begin with no memory, and take many values at a time. Arrow's own cost as
//! much as checking the moves.

use std::iter::repeat_n;
use std::sync::Arc;

use arrow_array::{
    ArrayRef, ArrowPrimitiveType, BooleanArray, ListArray, PrimitiveArray, StringArray,
};
use arrow_buffer::{BooleanBuffer, NullBuffer, NullBufferBuilder, OffsetBuffer};
use arrow_schema::Field;

use base::bytes::mask;

pub trait Builder: Default + Send + 'static {
    fn add_nulls(&mut self, count: usize);
    fn finish(self) -> ArrayRef;
}

/// A builder of values of this type.
pub trait Of<T>: Builder {
    fn push(&mut self, value: Option<T>);

    #[inline]
    fn extend(&mut self, values: impl Iterator<Item = Option<T>>) {
        values.for_each(|value| self.push(value));
    }
}

fn bits(mut flags: Vec<bool>) -> BooleanBuffer {
    let count = flags.len();
    flags.resize(count.next_multiple_of(64), false);
    let word = |flags: &[bool; 64]| mask(&flags.map(u8::from), |bytes| bytes.equal(1)).to_le();
    BooleanBuffer::new(Vec::from_iter(flags.as_chunks().0.iter().map(word)).into(), 0, count)
}

fn nulls(valid: Vec<bool>) -> Option<NullBuffer> {
    Some(NullBuffer::new(bits(valid))).filter(|nulls| nulls.null_count() > 0)
}

pub struct Numbers<T: ArrowPrimitiveType> {
    values: Vec<T::Native>,
    valid: Vec<bool>,
}

impl<T: ArrowPrimitiveType> Default for Numbers<T> {
    fn default() -> Self {
        Self { values: Vec::new(), valid: Vec::new() }
    }
}

impl<T: ArrowPrimitiveType> Numbers<T> {
    pub fn into_array(self) -> PrimitiveArray<T> {
        PrimitiveArray::new(self.values.into(), nulls(self.valid))
    }
}

impl<T: ArrowPrimitiveType> Builder for Numbers<T> {
    fn add_nulls(&mut self, count: usize) {
        self.values.resize(self.values.len() + count, T::Native::default());
        self.valid.resize(self.values.len(), false);
    }

    fn finish(self) -> ArrayRef {
        Arc::new(self.into_array())
    }
}

impl<T: ArrowPrimitiveType> Of<T::Native> for Numbers<T> {
    #[inline]
    fn push(&mut self, value: Option<T::Native>) {
        self.values.push(value.unwrap_or_default());
        self.valid.push(value.is_some());
    }

    #[inline]
    fn extend(&mut self, values: impl Iterator<Item = Option<T::Native>>) {
        let mut both = (std::mem::take(&mut self.values), std::mem::take(&mut self.valid));
        both.extend(values.map(|value| (value.unwrap_or_default(), value.is_some())));
        (self.values, self.valid) = both;
    }
}

#[derive(Default)]
pub struct Flags {
    values: Vec<bool>,
    valid: Vec<bool>,
}

impl Builder for Flags {
    fn add_nulls(&mut self, count: usize) {
        self.extend(repeat_n(None, count));
    }

    fn finish(self) -> ArrayRef {
        Arc::new(BooleanArray::new(bits(self.values), nulls(self.valid)))
    }
}

impl Of<bool> for Flags {
    #[inline]
    fn push(&mut self, value: Option<bool>) {
        self.values.push(value == Some(true));
        self.valid.push(value.is_some());
    }
}

/// Where each row of a text or a list ends, and which rows are null.
struct Ends {
    offsets: Vec<i32>,
    null_rows: Vec<usize>,
}

impl Default for Ends {
    fn default() -> Self {
        Self { offsets: vec![0], null_rows: Vec::new() }
    }
}

impl Ends {
    fn add_nulls(&mut self, count: usize) {
        let rows = self.offsets.len() - 1;
        self.null_rows.extend(rows..rows + count);
        self.offsets.extend(repeat_n(self.offsets[rows], count));
    }

    fn finish(self) -> (OffsetBuffer<i32>, Option<NullBuffer>) {
        let mut valid = NullBufferBuilder::new_with_len(self.offsets.len() - 1);
        self.null_rows.into_iter().for_each(|row| valid.set_bit(row, false));
        (OffsetBuffer::new(self.offsets.into()), valid.finish())
    }
}

#[derive(Default)]
pub struct Texts {
    bytes: Vec<u8>,
    ends: Ends,
}

impl Texts {
    /// Adds the first `length` bytes of each, which are UTF-8. A copy of a fixed size needs no call.
    #[inline]
    pub fn extend_padded<const N: usize>(
        &mut self,
        texts: impl ExactSizeIterator<Item = ([u8; N], usize)>,
    ) {
        let mut end = self.bytes.len();
        self.bytes.resize(end + N * texts.len(), 0);
        let bytes = &mut self.bytes[..];
        self.ends.offsets.extend(texts.map(|(padded, length)| {
            bytes[end..end + N].copy_from_slice(&padded);
            end += length;
            end as i32
        }));
        self.bytes.truncate(end);
    }

    /// Adds the UTF-8 that `write` appends.
    #[inline]
    pub fn push_with(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        write(&mut self.bytes);
        self.ends.offsets.push(self.bytes.len() as i32);
    }
}

impl Builder for Texts {
    fn add_nulls(&mut self, count: usize) {
        self.ends.add_nulls(count);
    }

    fn finish(self) -> ArrayRef {
        let (offsets, nulls) = self.ends.finish();
        Arc::new(StringArray::new(offsets, self.bytes.into(), nulls))
    }
}

impl<T: AsRef<str>> Of<T> for Texts {
    #[inline]
    fn push(&mut self, value: Option<T>) {
        match value {
            Some(text) => self.push_with(|bytes| bytes.extend_from_slice(text.as_ref().as_bytes())),
            None => self.add_nulls(1),
        }
    }
}

#[derive(Default)]
pub struct Lists<B> {
    items: B,
    count: usize,
    ends: Ends,
}

impl<B: Builder> Builder for Lists<B> {
    fn add_nulls(&mut self, count: usize) {
        self.ends.add_nulls(count);
    }

    fn finish(self) -> ArrayRef {
        let (items, (offsets, nulls)) = (self.items.finish(), self.ends.finish());
        let item = Field::new_list_field(items.data_type().clone(), true);
        Arc::new(ListArray::new(item.into(), offsets, items, nulls))
    }
}

impl<B: Of<I::Item>, I: IntoIterator> Of<I> for Lists<B> {
    fn push(&mut self, list: Option<I>) {
        let Some(list) = list else { return self.add_nulls(1) };
        self.items.extend(list.into_iter().inspect(|_| self.count += 1).map(Some));
        self.ends.offsets.push(self.count as i32);
    }
}
