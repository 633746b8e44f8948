//! Dealing the games of one input among readers that never talk to each other.

/// Every `count`th game of a chunk, from the one at `index`.
#[derive(Clone, Copy, Debug)]
pub struct Stride {
    pub index: u64,
    pub count: u64,
}

impl Stride {
    pub const ALL: Self = Self { index: 0, count: 1 };

    /// `number` counts from 1 within the chunk: nothing more is known before the moves are read.
    #[inline]
    pub(super) fn holds(self, number: u64) -> bool {
        self.count == 1 || (number - 1) % self.count == self.index
    }

    /// The stride of the next chunk. They take turns, so files of one game each are dealt evenly too.
    pub(super) fn next_chunk(&mut self) -> Self {
        std::mem::replace(self, Self { index: (self.index + 1) % self.count, ..*self })
    }
}
