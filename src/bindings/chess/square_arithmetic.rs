//! `Square` in sums: it acts as its index, and gives plain ints.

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

#[pymethods]
impl PySquare {
    fn __add__<'py>(&self, other: &Object<'py>) -> PyResult<Object<'py>> {
        self.number(other.py()).add(other)
    }

    fn __radd__<'py>(&self, other: &Object<'py>) -> PyResult<Object<'py>> {
        other.add(self.number(other.py()))
    }

    fn __sub__<'py>(&self, other: &Object<'py>) -> PyResult<Object<'py>> {
        self.number(other.py()).sub(other)
    }

    fn __rsub__<'py>(&self, other: &Object<'py>) -> PyResult<Object<'py>> {
        other.sub(self.number(other.py()))
    }

    fn __mul__<'py>(&self, other: &Object<'py>) -> PyResult<Object<'py>> {
        self.number(other.py()).mul(other)
    }

    fn __rmul__<'py>(&self, other: &Object<'py>) -> PyResult<Object<'py>> {
        other.mul(self.number(other.py()))
    }

    fn __truediv__<'py>(&self, other: &Object<'py>) -> PyResult<Object<'py>> {
        self.number(other.py()).div(other)
    }

    fn __rtruediv__<'py>(&self, other: &Object<'py>) -> PyResult<Object<'py>> {
        other.div(self.number(other.py()))
    }

    fn __floordiv__<'py>(&self, other: &Object<'py>) -> PyResult<Object<'py>> {
        self.number(other.py()).floor_div(other)
    }

    fn __rfloordiv__<'py>(&self, other: &Object<'py>) -> PyResult<Object<'py>> {
        other.floor_div(self.number(other.py()))
    }

    fn __mod__<'py>(&self, other: &Object<'py>) -> PyResult<Object<'py>> {
        self.number(other.py()).rem(other)
    }

    fn __rmod__<'py>(&self, other: &Object<'py>) -> PyResult<Object<'py>> {
        other.rem(self.number(other.py()))
    }

    fn __divmod__<'py>(&self, other: &Object<'py>) -> PyResult<Object<'py>> {
        self.number(other.py()).divmod(other)
    }

    fn __rdivmod__<'py>(&self, other: &Object<'py>) -> PyResult<Object<'py>> {
        other.divmod(self.number(other.py()))
    }

    fn __lshift__<'py>(&self, other: &Object<'py>) -> PyResult<Object<'py>> {
        self.number(other.py()).lshift(other)
    }

    fn __rlshift__<'py>(&self, other: &Object<'py>) -> PyResult<Object<'py>> {
        other.lshift(self.number(other.py()))
    }

    fn __rshift__<'py>(&self, other: &Object<'py>) -> PyResult<Object<'py>> {
        self.number(other.py()).rshift(other)
    }

    fn __rrshift__<'py>(&self, other: &Object<'py>) -> PyResult<Object<'py>> {
        other.rshift(self.number(other.py()))
    }

    fn __xor__<'py>(&self, other: &Object<'py>) -> PyResult<Object<'py>> {
        self.number(other.py()).bitxor(other)
    }

    fn __rxor__<'py>(&self, other: &Object<'py>) -> PyResult<Object<'py>> {
        other.bitxor(self.number(other.py()))
    }

    fn __and__<'py>(&self, other: &Object<'py>) -> PyResult<Object<'py>> {
        self.number(other.py()).bitand(other)
    }

    fn __rand__<'py>(&self, other: &Object<'py>) -> PyResult<Object<'py>> {
        other.bitand(self.number(other.py()))
    }

    fn __or__<'py>(&self, other: &Object<'py>) -> PyResult<Object<'py>> {
        self.number(other.py()).bitor(other)
    }

    fn __ror__<'py>(&self, other: &Object<'py>) -> PyResult<Object<'py>> {
        other.bitor(self.number(other.py()))
    }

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
