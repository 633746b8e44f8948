//! Compressing what is written.

use std::sync::Mutex;

use pyo3::prelude::*;

use base::parallel::lock;
use input::Compressor;

/// Makes one frame of gzip, bzip2 or zstd.
#[pyclass(name = "Compressor", module = "pieceworks._core.input", frozen)]
pub struct PyCompressor(Mutex<Compressor>);

#[pymethods]
impl PyCompressor {
    #[new]
    fn new(name: &str, size: Option<u64>) -> PyResult<Self> {
        Ok(Self(Compressor::new(name, size)?.into()))
    }

    fn compress(&self, py: Python<'_>, data: &[u8], is_last: bool) -> PyResult<Vec<u8>> {
        Ok(crate::detach::interruptible(py, |_| lock(&self.0).compress(data, is_last))??)
    }
}
