//! Work on several threads that can be stopped, and that survives `fork`.
//!
//! Threads live for one call. A standing pool would be cheaper by some tens of microseconds, but
//! its threads do not exist in a forked child, which is what a PyTorch `DataLoader` worker is.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

/// More threads than this are never started, whatever was asked for.
pub const MAX_THREADS: usize = 256;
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
        let (thread, last) = (thread::current().id(), Mutex::new(Instant::now()));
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

/// The number of threads to use when the caller names none.
pub fn default_threads() -> usize {
    thread::available_parallelism().map_or(1, |count| count.get().min(MAX_THREADS))
}

/// Runs `work` on every job, on up to `threads` threads of which the caller is one, and returns the
/// results in the order of the jobs. `stop` is checked before each job.
pub fn map<T: Send, R: Send>(
    threads: usize,
    stop: &Stop,
    jobs: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> R + Sync,
) -> Result<Vec<R>, Stopped> {
    let threads = threads.min(jobs.size_hint().1.unwrap_or(usize::MAX)).min(MAX_THREADS);
    if threads <= 1 {
        return jobs.map(|job| stop.check().map(|()| work(job))).collect();
    }
    let queue = Mutex::new(jobs.fuse().enumerate());
    let results = Mutex::new(Vec::new());
    let drain = || {
        while stop.check().is_ok() {
            let Some((index, job)) = lock(&queue).next() else { break };
            let result = work(job);
            lock(&results).push((index, result));
        }
    };
    thread::scope(|scope| {
        let (alive, all_done) = mpsc::channel::<()>();
        for _ in 1..threads {
            let (alive, drain) = (alive.clone(), &drain);
            // A thread that cannot be started only leaves more jobs for the others.
            let _ = thread::Builder::new().spawn_scoped(scope, move || {
                drain();
                drop(alive);
            });
        }
        drop(alive);
        drain();
        while all_done.recv_timeout(POLL_INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) {
            let _ = stop.check();
        }
    });
    stop.check()?;
    let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
    results.sort_unstable_by_key(|&(index, _)| index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_the_order_of_the_jobs() {
        for threads in [1, 2, 7] {
            let squares = map(threads, &Stop::never(), 0..500, |n| n * n);
            assert_eq!(squares, Ok((0..500).map(|n| n * n).collect()));
        }
    }

    #[test]
    fn endless_work_stops() {
        let stop = Stop::polling(&|| true);
        assert_eq!(map(3, &stop, 0..2, |_| while stop.check().is_ok() {}), Err(Stopped));
    }
}
