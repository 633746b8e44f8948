//! `Square` in sums: it acts as its index, and gives plain ints.

#![allow(unsafe_op_in_unsafe_fn, reason = "pyo3's code gives this warning inside a macro")]

use pyo3::prelude::*;

use super::squares::PySquare;
use crate::args::Object;
use crate::detach::survive_exit;

impl PySquare {
    fn number<'py>(&self, py: Python<'py>) -> Object<'py> {
        survive_exit();
        let Ok(number) = self.0.index().into_pyobject(py);
        number.into_any()
    }
}

/// Defines each operator and its reflection by a method of Python's objects.
macro_rules! operators {
    ($($name:ident, $reflected:ident => $method:ident;)*) => {
        #[pymethods]
        impl PySquare {$(
            fn $name<'py>(&self, other: &Object<'py>) -> PyResult<Object<'py>> {
                self.number(other.py()).$method(other)
            }

            fn $reflected<'py>(&self, other: &Object<'py>) -> PyResult<Object<'py>> {
                other.$method(self.number(other.py()))
            }
        )*}
    };
}

operators! {
    __add__, __radd__ => add;
    __sub__, __rsub__ => sub;
    __mul__, __rmul__ => mul;
    __truediv__, __rtruediv__ => div;
    __floordiv__, __rfloordiv__ => floor_div;
    __mod__, __rmod__ => rem;
    __divmod__, __rdivmod__ => divmod;
    __lshift__, __rlshift__ => lshift;
    __rshift__, __rrshift__ => rshift;
    __xor__, __rxor__ => bitxor;
    __and__, __rand__ => bitand;
    __or__, __ror__ => bitor;
}

#[pymethods]
impl PySquare {
    fn __pow__<'py>(&self, other: &Object<'py>, modulus: &Object<'py>) -> PyResult<Object<'py>> {
        self.number(other.py()).pow(other, modulus)
    }

    fn __rpow__<'py>(&self, other: &Object<'py>, modulus: &Object<'py>) -> PyResult<Object<'py>> {
        other.pow(self.number(other.py()), modulus)
    }

    fn __neg__(&self) -> isize {
        -(self.0.index() as isize)
    }

    fn __pos__(&self) -> usize {
        self.0.index()
    }

    fn __abs__(&self) -> usize {
        self.0.index()
    }

    fn __invert__(&self) -> isize {
        !(self.0.index() as isize)
    }
}
