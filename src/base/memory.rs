//! Keeping as many rows as a user gives. Rust aborts where an allocation fails, so memory is asked
//! for first.

use std::collections::TryReserveError;
use std::hint::black_box;

/// Left free for the small allocations that rows make for themselves, which cannot be asked for.
const SPARE_BYTES: usize = 64 << 20;
/// A check costs two system calls, so it is made once in as many rows as the spare has 4 KiB for.
const ROWS_PER_CHECK: usize = SPARE_BYTES >> 12;
/// Less than this is not worth a system call.
const SMALL_BYTES: usize = 4 << 20;

#[derive(Debug, thiserror::Error)]
#[error("there is not enough memory for so many rows: give fewer at a time")]
pub struct OutOfMemory(#[from] TryReserveError);

/// Asks for `bytes` and the spare, and gives them back untouched.
#[cold]
fn ask(bytes: usize) -> Result<(), OutOfMemory> {
    let mut trial = Vec::<u8>::new();
    trial.try_reserve_exact(bytes.saturating_add(SPARE_BYTES))?;
    // An allocation that nobody sees may be optimised away.
    black_box(&trial);
    Ok(())
}

/// Checks that work can go on, after something has grown that it keeps.
pub fn check_spare() -> Result<(), OutOfMemory> {
    ask(0)
}

/// Checks that `count` values would fit, where other code is about to allocate them.
pub fn check_room<T>(count: usize) -> Result<(), OutOfMemory> {
    let bytes = count.saturating_mul(size_of::<T>());
    if bytes < SMALL_BYTES { Ok(()) } else { ask(bytes) }
}

#[inline]
pub fn reserve<T>(values: &mut Vec<T>, count: usize) -> Result<(), OutOfMemory> {
    if values.capacity() - values.len() >= count { Ok(()) } else { grow(values, count) }
}

#[cold]
fn grow<T>(values: &mut Vec<T>, count: usize) -> Result<(), OutOfMemory> {
    values.try_reserve(count)?;
    if values.capacity() * size_of::<T>() < SMALL_BYTES { Ok(()) } else { check_spare() }
}

#[inline]
pub fn push<T>(rows: &mut Vec<T>, row: T) -> Result<(), OutOfMemory> {
    reserve(rows, 1)?;
    rows.push(row);
    check_kept(rows.len())
}

/// Checks the spare now and then, given how many rows have been kept.
#[inline]
pub fn check_kept(rows: usize) -> Result<(), OutOfMemory> {
    if rows.is_multiple_of(ROWS_PER_CHECK) { check_spare() } else { Ok(()) }
}

#[inline]
pub fn append(text: &mut Vec<u8>, more: &[u8]) -> Result<(), OutOfMemory> {
    reserve(text, more.len())?;
    text.extend_from_slice(more);
    Ok(())
}

pub fn collect<T, E: From<OutOfMemory>>(
    items: impl Iterator<Item = Result<T, E>>,
) -> Result<Vec<T>, E> {
    let mut rows = Vec::new();
    reserve(&mut rows, items.size_hint().0)?;
    for item in items {
        push(&mut rows, item?)?;
    }
    Ok(rows)
}
