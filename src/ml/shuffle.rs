//! Shuffling a stream in bounded memory, version 1. What a seed gives may not change.

use base::memory::{self, OutOfMemory};
use base::rng::Rng;

pub struct Shuffler<T> {
    held: Vec<T>,
    capacity: usize,
    rng: Rng,
}

impl<T> Shuffler<T> {
    /// A capacity of 0 keeps the order. Memory is taken as items come.
    pub fn new(capacity: usize, rng: Rng) -> Self {
        Self { held: Vec::new(), capacity, rng }
    }

    /// Takes an item in. Once full, gives a random one back for it.
    #[inline]
    pub fn exchange(&mut self, item: T) -> Result<Option<T>, OutOfMemory> {
        if self.held.len() < self.capacity {
            memory::push(&mut self.held, item)?;
            return Ok(None);
        }
        Ok(Some(match self.held.get_mut(self.rng.below(self.capacity)) {
            Some(slot) => std::mem::replace(slot, item),
            None => item,
        }))
    }

    /// A random one of those left, for when the stream has ended.
    pub fn pop(&mut self) -> Option<T> {
        (!self.held.is_empty()).then(|| self.held.swap_remove(self.rng.below(self.held.len())))
    }
}
