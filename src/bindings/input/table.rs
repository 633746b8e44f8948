//! Segments that are tables: Arrow data, or else text.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use pyo3::prelude::*;

use super::segment::{Function, Segment, Table};
use crate::arrow::arrow_stream;
use crate::detach::attached;
use crate::errors::PieceworksError;
use frame::{Incoming, Stream, TableFormat};
use input::{Content, Encoding, Meter, ReadError, Source};

fn open(
    name: String,
    arrow: Function,
    only: Option<&[&str]>,
    bytes_per_row: f64,
    meter: Arc<Meter>,
) -> Result<Stream, ReadError> {
    let stream = attached(|py| {
        let stream = arrow_stream(&arrow.bind(py).call1((only,))?, &name)?;
        stream.ok_or_else(|| PieceworksError::new_err(format!("{name} is not Arrow data")))
    });
    let stream = stream.map_err(|error| ReadError::of(&name, error))?;
    let mut has_rows = false;
    // A stream that has been spent just ends, so Python keeps track of which had rows.
    let told = move |batch: Option<Result<Incoming, ReadError>>| {
        let rows = batch.as_ref().and_then(|batch| batch.as_ref().ok()).map_or(0, Incoming::rows);
        meter.bytes.fetch_add((rows as f64 * bytes_per_row) as u64, Relaxed);
        if !has_rows && (rows > 0 || batch.is_none()) {
            has_rows = true;
            if let Err(error) = attached(|py| arrow.call_method1(py, "note", (rows > 0,))) {
                return Some(Err(ReadError::of(&name, error)));
            }
        }
        batch
    };
    let batches = Box::new(stream.batches.map(Some).chain([None]).map_while(told));
    Ok(Stream { batches, ..stream })
}

impl Segment {
    /// Its rows, as `format` takes them.
    pub fn rows<J: 'static>(&self, encoding: &Encoding, format: impl TableFormat<J>) -> Source<J> {
        let Some(Table { arrow: Some(arrow), bytes_per_row, .. }) = self.table.clone() else {
            return self.text(encoding, Arc::new(format));
        };
        let name = self.name.clone();
        let open =
            move |meter| format.rows(open(name, arrow, format.only(), bytes_per_row, meter)?);
        self.with_content(Content::Records(Box::new(open)))
    }
}
