//! `Board.push(move)` and `Board.pop()` without pyo3's wrapper, which costs as much as the chess.
//! What that gains is in docs/performance.md.
//!
//! A shortcut serves only a plain success. Any other call goes on, untouched, to the ordinary method
//! in `board.rs`, where errors and other kinds of argument are handled. pyo3 is not told that the
//! thread is attached, so a shortcut must run no Python code, drop no `Py` and never panic.

use std::ffi::{CString, c_int};
use std::mem::transmute;
use std::sync::OnceLock;

use pyo3::PyClassGuardMut;
use pyo3::ffi::{self, PyCFunction, PyCFunctionFastWithKeywords, PyMethodDefPointer, PyObject};
use pyo3::prelude::*;

use super::PyBoard;
use super::moves::{PyMove, already_interned, share};
use crate::chess::{Board, PlayKind, Position, Rules};

struct Ordinary {
    push: PyCFunctionFastWithKeywords,
    pop: PyCFunction,
}

/// Set before any shortcut is installed.
static ORDINARY: OnceLock<Ordinary> = OnceLock::new();

#[inline(always)]
fn quick_push(board: &Bound<'_, PyBoard>, argument: &Bound<'_, PyAny>) -> Option<*mut PyObject> {
    let object = argument.cast_exact::<PyMove>().ok()?;
    let mv = object.get().0;
    let board = &mut PyClassGuardMut::try_from(board).ok()?.0;
    // Castling has two spellings, and `push` returns the usual one.
    if board.position().castling_attempt(board.rules(), mv).is_some() {
        return None;
    }
    board.try_push(mv).map(|_| share(object).into_ptr())
}

#[inline(always)]
fn quick_pop(board: &Bound<'_, PyBoard>) -> Option<*mut PyObject> {
    let (py, board) = (board.py(), &mut PyClassGuardMut::try_from(board).ok()?.0);
    let &(_, play) = board.history().last().filter(|(_, play)| play.kind == PlayKind::Plain)?;
    let object = already_interned(py, play)?;
    board.pop();
    Some(object.into_ptr())
}

unsafe extern "C" fn push(
    board: *mut PyObject,
    args: *const *mut PyObject,
    count: isize,
    names: *mut PyObject,
) -> *mut PyObject {
    // SAFETY: Python calls a method attached, after checking that `board` is a `Board`, with `count`
    // live objects at `args`. The ordinary method has the same convention, as `install` checked.
    unsafe {
        let py = Python::assume_attached();
        if count == 1
            && names.is_null()
            && let Some(done) = quick_push(
                &Borrowed::from_ptr(py, board).cast_unchecked(),
                &Borrowed::from_ptr(py, *args),
            )
        {
            return done;
        }
        (ORDINARY.wait().push)(board, args, count, names)
    }
}

unsafe extern "C" fn pop(board: *mut PyObject, nothing: *mut PyObject) -> *mut PyObject {
    // SAFETY: as in `push`.
    unsafe {
        quick_pop(&Borrowed::from_ptr(Python::assume_attached(), board).cast_unchecked())
            .unwrap_or_else(|| (ORDINARY.wait().pop)(board, nothing))
    }
}

/// Puts the shortcuts in place of the ordinary methods, if those are called as expected. Only a
/// bound method tells its C function, hence the board.
pub fn install(py: Python<'_>) -> PyResult<()> {
    let board = Bound::new(py, PyBoard(Board::new(Rules::standard().clone(), Position::start())))?;
    const FAST: c_int = ffi::METH_FASTCALL | ffi::METH_KEYWORDS;
    let function = |name: &str, flags: c_int| -> PyResult<Option<PyCFunction>> {
        let method = board.getattr(name)?;
        // SAFETY: both calls take any built-in function.
        Ok(method
            .is_instance_of::<pyo3::types::PyCFunction>()
            .then(|| unsafe {
                ffi::PyCFunction_GetFunction(method.as_ptr())
                    .filter(|_| ffi::PyCFunction_GetFlags(method.as_ptr()) == flags)
            })
            .flatten())
    };
    let (Some(ordinary_push), Some(ordinary_pop)) =
        (function("push", FAST)?, function("pop", ffi::METH_NOARGS)?)
    else {
        return Ok(());
    };
    // SAFETY: the flags say that this is the function's real type.
    let ordinary_push =
        unsafe { transmute::<PyCFunction, PyCFunctionFastWithKeywords>(ordinary_push) };
    if ORDINARY.set(Ordinary { push: ordinary_push, pop: ordinary_pop }).is_err() {
        return Ok(());
    }
    let class = board.get_type();
    for (name, ml_meth, ml_flags) in [
        (c"push", PyMethodDefPointer { PyCFunctionFastWithKeywords: push }, FAST),
        (c"pop", PyMethodDefPointer { PyCFunction: pop }, ffi::METH_NOARGS),
    ] {
        let (text, ordinary) = (name.to_string_lossy(), class.getattr(name)?);
        let doc = format!(
            "{text}{}\n--\n\n{}",
            ordinary.getattr("__text_signature__")?,
            ordinary.getattr("__doc__")?
        );
        let ml_doc = CString::new(doc)?.into_raw();
        let definition = Box::leak(Box::new(ffi::PyMethodDef {
            ml_name: name.as_ptr(),
            ml_meth,
            ml_flags,
            ml_doc,
        }));
        // SAFETY: the definition and its strings are never freed, and its flags fit its function.
        let method = unsafe {
            Bound::from_owned_ptr_or_err(
                py,
                ffi::PyDescr_NewMethod(class.as_type_ptr(), definition),
            )
        };
        class.setattr(name, method?)?;
    }
    Ok(())
}
