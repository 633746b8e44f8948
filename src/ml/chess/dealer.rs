//! Even shares of one stream of samples.

/// Deals positions in turn to `count` readers of the same source, so that each gets as many batches.
pub struct Dealer<T> {
    index: u64,
    count: u64,
    dealt: u64,
    /// The very first sample, which a reader repeats if it would otherwise be one batch short.
    spare: Option<T>,
}

impl<T> Dealer<T> {
    /// `index` is below `count`.
    pub fn new(index: u64, count: u64) -> Self {
        Self { index, count, dealt: 0, spare: None }
    }

    /// Whether the next sample need be made.
    #[inline]
    pub(super) fn wants_next(&mut self) -> bool {
        self.dealt += 1;
        self.dealt == 1 || (self.dealt - 1) % self.count == self.index
    }

    /// The sample just made, if it is this reader's.
    #[inline]
    pub(super) fn keep(&mut self, sample: T) -> Option<T> {
        if self.dealt == 1 && self.index > 0 {
            self.spare = Some(sample);
            return None;
        }
        Some(sample)
    }

    /// Once all is dealt: what evens this reader's batches of `size` with those of the first.
    pub(super) fn padding(&mut self, size: u64) -> Option<T> {
        let each = self.dealt / self.count;
        let over = self.dealt % self.count;
        self.spare.take().filter(|_| (1..=self.index).contains(&over) && each.is_multiple_of(size))
    }
}
