//! Joining and choosing the rows of record batches on their way out.

use std::collections::VecDeque;

use arrow_array::{Array, ArrayRef, RecordBatch, make_array};
use arrow_data::transform::MutableArrayData;

/// A batch costs some kilobytes for each column, here and in its consumer, however few its rows.
const FEW_ROWS: usize = 256;
const FEW_BYTES: usize = 1 << 20;

/// A queue of batches in which small neighbours become one, and empty ones vanish.
#[derive(Default)]
pub struct Merger {
    whole: VecDeque<RecordBatch>,
    small: Vec<RecordBatch>,
    rows: usize,
    bytes: usize,
}

impl Merger {
    pub fn push(&mut self, batch: RecordBatch) {
        let (rows, bytes) = (batch.num_rows(), batch.get_array_memory_size());
        if rows >= FEW_ROWS || bytes >= FEW_BYTES {
            self.flush();
            self.whole.push_back(batch);
        } else if rows > 0 {
            self.small.push(batch);
            (self.rows, self.bytes) = (self.rows + rows, self.bytes + bytes);
            if self.rows >= 4 * FEW_ROWS || self.bytes >= 4 * FEW_BYTES {
                self.flush();
            }
        }
    }

    /// Stops waiting for more.
    pub fn flush(&mut self) {
        (self.rows, self.bytes) = (0, 0);
        match &std::mem::take(&mut self.small)[..] {
            [] => {}
            [one] => self.whole.push_back(one.clone()),
            many => self.whole.push_back(joined(many)),
        }
    }

    pub fn pop(&mut self) -> Option<RecordBatch> {
        self.whole.pop_front()
    }
}

fn joined(batches: &[RecordBatch]) -> RecordBatch {
    let rows = batches.iter().map(RecordBatch::num_rows).sum();
    let column = |index| {
        let parts: Vec<_> = batches.iter().map(|batch| batch.column(index).to_data()).collect();
        let mut whole = MutableArrayData::new(parts.iter().collect(), false, rows);
        for (number, part) in parts.iter().enumerate() {
            whole.try_extend(number, 0, part.len()).expect("a few megabytes fit any offsets");
        }
        make_array(whole.freeze())
    };
    let columns = (0..batches[0].num_columns()).map(column).collect();
    RecordBatch::try_new(batches[0].schema(), columns).expect("the batches have one schema")
}

/// Some rows of a column, which are in order.
pub fn take(column: &ArrayRef, rows: &[usize]) -> ArrayRef {
    let data = column.to_data();
    let mut taken = MutableArrayData::new(vec![&data], false, rows.len());
    for run in rows.chunk_by(|row, next| row + 1 == *next) {
        taken
            .try_extend(0, run[0], run[0] + run.len())
            .expect("a part fits the offsets of the whole");
    }
    make_array(taken.freeze())
}
