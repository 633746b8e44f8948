//! Work on several threads that can be stopped, and that survives `fork`.

mod pool;
mod stop;

use std::sync::{Mutex, PoisonError};
use std::thread;

use stop::Monitor;
pub use stop::{Stop, Stopped, lock};

/// One call never uses more threads than this, whatever was asked for.
pub const MAX_THREADS: usize = 256;

/// The number of threads to use when the caller names none.
pub fn default_threads() -> usize {
    thread::available_parallelism().map_or(1, |count| count.get().min(MAX_THREADS))
}

/// The right to make the next job. That can block, as on a silent pipe, so those who wait for their
/// turn go on polling the `Stop`.
struct Turn<'a>(&'a Monitor<bool>);

impl<'a> Turn<'a> {
    fn take(is_taken: &'a Monitor<bool>, stop: &Stop) -> Option<Self> {
        *is_taken.wait_polling(stop, |is_taken| !is_taken) = true;
        let turn = Self(is_taken);
        stop.check().ok().map(|()| turn)
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.change(|is_taken| *is_taken = false);
    }
}

/// Runs `work` on every job, on up to `threads` threads of which the caller is one, and returns the
/// results in the order of the jobs. `stop` is checked before each job.
///
/// ```
/// use base::parallel::{Stop, map};
///
/// assert_eq!(map(2, &Stop::never(), 1..4, |n| n * n), Ok(vec![1, 4, 9]));
/// ```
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
    let jobs = Mutex::new(jobs.fuse().enumerate());
    let is_taken = Monitor::default();
    // The lock is poisoned if making a job has panicked, which ends the work.
    let next = || Turn::take(&is_taken, stop).and_then(|_turn| jobs.lock().ok()?.next());
    let results = Mutex::new(Vec::new());
    pool::together(threads - 1, stop, &|| {
        while let Some((index, job)) = next() {
            let result = work(job);
            let mut results = lock(&results);
            if results.len() <= index {
                results.resize_with(index + 1, || None);
            }
            results[index] = Some(result);
        }
    });
    stop.check()?;
    let results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(results.into_iter().flatten().collect())
}

/// As [`map`], for work that cannot be stopped halfway.
pub fn map_all<T: Send, R: Send>(
    threads: usize,
    jobs: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    map(threads, &Stop::never(), jobs, work).expect("nothing stops this work")
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::collections::HashSet;
    use std::panic::catch_unwind;
    use std::sync::Barrier;
    use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
    use std::time::Duration;

    use super::*;

    /// Runs `work` once on each of `threads` threads.
    fn on_each<R: Send>(threads: usize, work: impl Fn() -> R + Sync) -> Vec<R> {
        let all = Barrier::new(threads);
        map(threads, &Stop::never(), 0..threads, |_| {
            all.wait();
            work()
        })
        .unwrap()
    }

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

    #[test]
    fn a_helper_that_waits_for_a_job_hears_of_a_stop() {
        let stop = Stop::polling(&|| true);
        let caller = thread::current().id();
        let jobs = std::iter::repeat_with(|| {
            while thread::current().id() != caller && stop.check().is_ok() {}
        });
        assert_eq!(map(2, &stop, jobs, |()| thread::yield_now()), Err(Stopped));
    }

    #[test]
    fn threads_are_used_again() {
        let ids = (0..100).flat_map(|_| on_each(2, || thread::current().id()));
        assert!(ids.collect::<HashSet<_>>().len() < 50);
    }

    #[test]
    fn an_idle_thread_ends_and_another_takes_its_place() {
        thread_local!(static HELD: Cell<Option<Sender<()>>> = const { Cell::new(None) });
        let (sender, receiver) = channel();
        let first = on_each(2, || {
            HELD.set(Some(sender.clone()));
            thread::current().id()
        });
        drop(sender);
        HELD.take();
        // The helper drops the last sender as it ends. The timeout only turns a hang into a failure.
        let ending = receiver.recv_timeout(Duration::from_secs(30));
        assert_eq!(ending, Err(RecvTimeoutError::Disconnected));
        let second = on_each(2, || thread::current().id());
        assert_eq!(HashSet::<_>::from_iter([first, second].concat()).len(), 3);
    }

    #[test]
    fn nested_work_gets_threads_of_its_own() {
        let all = Barrier::new(9);
        assert_eq!(on_each(3, || on_each(3, || all.wait()).len()), [3; 3]);
    }

    #[test]
    fn a_panic_on_any_thread_reaches_the_caller() {
        let caller = thread::current().id();
        for on_caller in [true, false] {
            let fail = || assert!((thread::current().id() == caller) != on_caller, "as planned");
            let panic = catch_unwind(|| on_each(3, fail)).unwrap_err();
            assert_eq!(panic.downcast_ref(), Some(&"as planned"));
            assert_eq!(on_each(3, || 1), [1; 3]);
        }
    }
}
