//! Asking long work to end.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// The work was abandoned because its [`Stop`] fired.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("interrupted")]
pub struct Stopped;

/// Lets long work find out that it should end, from any thread.
pub struct Stop<'a> {
    fired: AtomicBool,
    poll: Option<Poll<'a>>,
}

struct Poll<'a> {
    should_stop: &'a (dyn Fn() -> bool + Sync),
    thread: ThreadId,
    last: Mutex<Instant>,
}

impl<'a> Stop<'a> {
    pub const fn never() -> Self {
        Self { fired: AtomicBool::new(false), poll: None }
    }

    /// Asks `should_stop` every 50 ms, on the current thread only: Python sees signals nowhere else.
    pub fn polling(should_stop: &'a (dyn Fn() -> bool + Sync)) -> Self {
        let thread = thread::current().id();
        let last = Mutex::new(Instant::now());
        Self { fired: AtomicBool::new(false), poll: Some(Poll { should_stop, thread, last }) }
    }

    /// Costs some tens of nanoseconds: call it between pieces of work, not in the innermost loop.
    pub fn check(&self) -> Result<(), Stopped> {
        if self.fired.load(Relaxed) {
            return Err(Stopped);
        }
        let Some(poll) = self.poll.as_ref().filter(|poll| poll.thread == thread::current().id())
        else {
            return Ok(());
        };
        let mut last = lock(&poll.last);
        if last.elapsed() >= POLL_INTERVAL {
            if (poll.should_stop)() {
                self.fired.store(true, Relaxed);
                return Err(Stopped);
            }
            *last = Instant::now();
        }
        Ok(())
    }
}

/// Locks a mutex whose data stays sound even if another holder panicked.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A value that threads can wait on.
#[derive(Default)]
pub(super) struct Monitor<T> {
    value: Mutex<T>,
    changed: Condvar,
}

impl<T> Monitor<T> {
    pub fn change<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        let result = change(&mut lock(&self.value));
        self.changed.notify_all();
        result
    }

    /// The value once it is `ready`, or as it is after `timeout`.
    pub fn wait(&self, timeout: Duration, ready: impl Fn(&T) -> bool) -> MutexGuard<'_, T> {
        let waited = self.changed.wait_timeout_while(lock(&self.value), timeout, |v| !ready(v));
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    /// The value once it is `ready`. Meanwhile `stop` is polled, on behalf of whoever is awaited.
    pub fn wait_polling(&self, stop: &Stop, ready: impl Fn(&T) -> bool) -> MutexGuard<'_, T> {
        loop {
            let value = self.wait(POLL_INTERVAL, &ready);
            if ready(&value) {
                return value;
            }
            drop(value);
            let _ = stop.check();
        }
    }
}
