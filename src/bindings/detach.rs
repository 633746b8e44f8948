//! Releasing the GIL and taking it again: stoppable by Ctrl-C, and safe when Python exits.

use std::io;
use std::sync::Mutex;

use pyo3::prelude::*;

use base::parallel::{Stop, lock};

/// Runs `work` with the GIL released. If a signal handler raises meanwhile, the `Stop` fires and
/// that exception is returned in place of the result.
pub fn interruptible<T: Send>(py: Python<'_>, work: impl FnOnce(&Stop) -> T + Send) -> PyResult<T> {
    polling(py, |py| py.check_signals(), work)
}

/// As [`interruptible`], but a Python function is called too, and may raise in the same way.
pub fn interruptible_by<T: Send>(
    check: &Bound<'_, PyAny>,
    work: impl FnOnce(&Stop) -> T + Send,
) -> PyResult<T> {
    let function = check.as_unbound();
    polling(check.py(), |py| py.check_signals().and_then(|()| function.call0(py).map(drop)), work)
}

fn polling<T: Send>(
    py: Python<'_>,
    check: impl Fn(Python<'_>) -> PyResult<()> + Sync,
    work: impl FnOnce(&Stop) -> T + Send,
) -> PyResult<T> {
    survive_exit();
    let raised = Mutex::new(None);
    let signalled = || {
        let error = Python::try_attach(|py| check(py).err()).flatten();
        error.map(|error| *lock(&raised) = Some(error)).is_some()
    };
    let result = py.detach(|| work(&Stop::polling(&signalled)));
    lock(&raised).take().map_or(Ok(result), Err)
}

/// Calls Python from work that has released the GIL, on any thread. An exception is kept inside the
/// error, and `PyErr::from` gives it back.
pub fn attached<T>(call: impl FnOnce(Python<'_>) -> PyResult<T>) -> io::Result<T> {
    survive_exit();
    Python::try_attach(|py| Ok(call(py)?))
        .unwrap_or_else(|| Err(io::Error::other("the interpreter is shutting down")))
}

/// Call this before running Python code, or anything else that may drop the GIL.
///
/// Once Python before 3.14 has begun to exit, it ends a thread that asks for the GIL by
/// `pthread_exit`. In glibc that unwinds the stack, which aborts the process at the first Rust
/// frame that catches panics. From this call on, the current thread sleeps there instead until the
/// process is gone, which is what Python 3.14 does itself.
#[inline]
pub fn survive_exit() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    glibc::HOOK.with(|_| ());
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc {
    use std::ffi::c_void;
    use std::ptr::null_mut;
    use std::time::Duration;

    /// Room for a `_pthread_cleanup_buffer`: a function, its argument, an int and a link.
    type Buffer = [usize; 4];

    unsafe extern "C" {
        fn _pthread_cleanup_push(
            buffer: *mut Buffer,
            routine: extern "C" fn(*mut c_void),
            argument: *mut c_void,
        );
        fn _pthread_cleanup_pop(buffer: *mut Buffer, execute: i32);
    }

    /// A handler that `pthread_exit` runs as it unwinds past the buffer. One that is not on the
    /// stack counts as passed already, so this runs before any frame is touched.
    pub struct Hook(*mut Buffer);

    thread_local! {
        pub static HOOK: Hook = {
            let buffer = Box::into_raw(Box::default());
            // SAFETY: the buffer has the size that glibc fills, and lives until it is popped.
            unsafe { _pthread_cleanup_push(buffer, sleep_if_exiting, null_mut()) };
            Hook(buffer)
        };
    }

    impl Drop for Hook {
        fn drop(&mut self) {
            // SAFETY: the thread that pushed the buffer is ending. Popping only restores the link
            // to the handlers before it, after which nothing points to the box.
            unsafe {
                _pthread_cleanup_pop(self.0, 0);
                drop(Box::from_raw(self.0));
            }
        }
    }

    extern "C" fn sleep_if_exiting(_: *mut c_void) {
        // SAFETY: any thread may ask this at any time.
        while unsafe { pyo3::ffi::Py_IsInitialized() } == 0 {
            std::thread::sleep(Duration::MAX);
        }
    }
}
