//! Segments that are tables: Arrow data, or else CSV.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use pyo3::prelude::*;

use crate::arrow::arrow_stream;
use crate::detach::attached;
use crate::errors::PieceworksError;
use frame::{Incoming, Stream, csv_stream};
use pgn::{Encoding, OpenRows, ScanError, Source};

/// The `Table` of `pieceworks._pgn.segment`.
#[derive(Clone, FromPyObject)]
pub struct Table {
    moves: String,
    fen: Option<String>,
    /// Returns data with Arrow's interface.
    #[pyo3(from_py_with = shared)]
    arrow: Option<Arc<Py<PyAny>>>,
    bytes_per_row: f64,
}

fn shared(value: &Bound<'_, PyAny>) -> PyResult<Option<Arc<Py<PyAny>>>> {
    Ok(value.is_callable().then(|| Arc::new(value.clone().unbind())))
}

impl Table {
    pub fn open(
        &self,
        source: Source,
        encoding: &Encoding,
        progress: Arc<AtomicU64>,
    ) -> Result<Stream, ScanError> {
        let Some(arrow) = self.arrow.clone() else { return csv_stream(source, encoding, progress) };
        let (name, bytes_per_row) = (source.name, self.bytes_per_row);
        let failed = |name: &String, error| ScanError::Read { name: name.clone(), error };
        let stream = attached(|py| {
            let stream = arrow_stream(&arrow.bind(py).call0()?, &name)?;
            stream.ok_or_else(|| PieceworksError::new_err(format!("{name} is not Arrow data")))
        });
        let Stream { names, empty, batches, .. } = stream.map_err(|error| failed(&name, error))?;
        let (mut has_rows, own_name) = (false, name.clone());
        // A stream that has been spent just ends, so Python keeps track of which had rows.
        let told = move |batch: Option<Result<Incoming, ScanError>>| {
            let rows =
                batch.as_ref().and_then(|batch| batch.as_ref().ok()).map_or(0, Incoming::rows);
            progress.fetch_add((rows as f64 * bytes_per_row) as u64, Relaxed);
            if !has_rows && (rows > 0 || batch.is_none()) {
                has_rows = true;
                if let Err(error) = attached(|py| arrow.call_method1(py, "note", (rows > 0,))) {
                    return Some(Err(failed(&own_name, error)));
                }
            }
            batch
        };
        let batches = batches.map(Some).chain([None]).map_while(told);
        Ok(Stream { name, names, empty, batches: Box::new(batches) })
    }

    /// Its rows as games.
    pub fn games(self) -> OpenRows {
        Box::new(move |source, encoding, progress| {
            tables::games_of(
                self.open(source, encoding, progress)?,
                &self.moves,
                self.fen.as_deref(),
            )
        })
    }
}
