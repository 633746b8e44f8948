//! The table of a review.

use arrow_array::RecordBatch;
use arrow_array::types::{Float64Type, Int32Type};

use crate::analyses::column;
use frame::builders::{Flags, Numbers, Texts};
use frame::schema;

const NAMES: [&str; 6] = ["step", "action", "best", "loss", "error", "mistake"];

/// One choice, with a value for each column.
pub type Reviewed = (i32, String, String, f64, f64, bool);

pub fn review_batch(rows: &[Reviewed]) -> RecordBatch {
    let columns = vec![
        column::<Numbers<Int32Type>, _>(rows.iter().map(|row| Some(row.0))),
        column::<Texts, _>(rows.iter().map(|row| Some(row.1.as_str()))),
        column::<Texts, _>(rows.iter().map(|row| Some(row.2.as_str()))),
        column::<Numbers<Float64Type>, _>(rows.iter().map(|row| Some(row.3))),
        column::<Numbers<Float64Type>, _>(rows.iter().map(|row| Some(row.4))),
        column::<Flags, _>(rows.iter().map(|row| Some(row.5))),
    ];
    let named = |name: &str| Some(columns[NAMES.iter().position(|&known| known == name)?].clone());
    let schema = schema("review", &NAMES, named, String::new).expect("the names are known");
    RecordBatch::try_new(schema, columns).expect("every column has a value for each row")
}
