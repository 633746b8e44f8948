//! Threads that outlive a call, so that a loop of short calls does not start new ones each time.
//!
//! Each calling thread has a pool of its own, which grows as needed. So callers share no lock and
//! never wait for each other's jobs, whatever those block on. A pool belongs to one process id: a
//! forked child, which has none of its threads, begins anew.

use std::any::Any;
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::time::Duration;
use std::{mem, process, thread};

use super::stop::{Monitor, Stop};

/// An idle thread ends after this long. Python warns of a fork while other threads exist.
const IDLE_TIMEOUT: Duration = Duration::from_millis(100);

type Task<'a> = &'a (dyn Fn() + Sync);
type Panic = Box<dyn Any + Send>;

#[derive(Default)]
enum State {
    #[default]
    Idle,
    Offered(Task<'static>),
    Busy,
    Panicked(Panic),
    Gone,
}

struct Worker(Arc<Monitor<State>>);

impl Worker {
    fn start(task: Task<'static>) -> Option<Self> {
        let state = Arc::new(Monitor::default());
        state.change(|state| *state = State::Offered(task));
        let own = state.clone();
        thread::Builder::new().name("pieceworks".into()).spawn(move || serve(&own)).ok()?;
        Some(Self(state))
    }

    /// False if the thread has ended.
    fn offer(&self, task: Task<'static>) -> bool {
        self.0.change(|state| {
            let is_idle = matches!(state, State::Idle);
            if is_idle {
                *state = State::Offered(task);
            }
            is_idle
        })
    }

    /// Takes the task back if it has not begun, and otherwise waits for its end.
    fn recall(&self, stop: &Stop) -> Option<Panic> {
        let mut state = self.0.wait_polling(stop, |state| !matches!(state, State::Busy));
        match mem::replace(&mut *state, State::Gone) {
            State::Panicked(panic) => return Some(panic),
            State::Gone => {}
            _ => *state = State::Idle,
        }
        None
    }
}

fn serve(shared: &Monitor<State>) {
    loop {
        let mut state = shared.wait(IDLE_TIMEOUT, |state| matches!(state, State::Offered(_)));
        let State::Offered(task) = mem::replace(&mut *state, State::Gone) else { return };
        *state = State::Busy;
        drop(state);
        if let Err(panic) = catch_unwind(AssertUnwindSafe(task)) {
            return shared.change(|state| *state = State::Panicked(panic));
        }
        shared.change(|state| *state = State::Idle);
    }
}

thread_local! {
    /// A process id, and the idle workers that this thread has in that process.
    static IDLE: RefCell<(u32, Vec<Worker>)> = const { RefCell::new((0, Vec::new())) };
}

/// The workers that have been offered one task.
struct Helpers(Vec<Worker>);

impl Drop for Helpers {
    fn drop(&mut self) {
        for worker in &self.0 {
            worker.recall(&Stop::never());
        }
    }
}

/// Runs `task` here, and at the same time on up to `count` other threads. A helper that is slow
/// to wake may never run it. Returns once none is running it, and passes on any panic.
pub(super) fn together(count: usize, stop: &Stop, task: Task) {
    // SAFETY: only the lifetime changes. Every worker that gets the task is put into `helpers`, and
    // is recalled before this function returns or unwinds. A recalled worker no longer has the task.
    let shared = unsafe { mem::transmute::<Task<'_>, Task<'static>>(task) };
    let process = process::id();
    let idle = IDLE.try_with(RefCell::take).ok().filter(|(owner, _)| *owner == process);
    let mut idle = idle.unwrap_or_default().1;
    let mut helpers = Helpers(Vec::with_capacity(count));
    for _ in 0..count {
        let reused = std::iter::from_fn(|| idle.pop()).find(|worker| worker.offer(shared));
        // A thread that cannot be started only leaves more work for the others.
        if let Some(worker) = reused.or_else(|| Worker::start(shared)) {
            helpers.0.push(worker);
        }
    }
    task();
    let panic = helpers.0.iter().filter_map(|worker| worker.recall(stop)).last();
    idle.append(&mut helpers.0);
    let _ = IDLE.try_with(|kept| kept.replace((process, idle)));
    if let Some(panic) = panic {
        resume_unwind(panic);
    }
}
