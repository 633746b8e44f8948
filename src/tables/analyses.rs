//! The table of an engine's analyses.

use arrow_array::types::Int32Type;
use arrow_array::{ArrayRef, RecordBatch};

use chess::Move;
use frame::builders::{Builder, Lists, Numbers, Of, Texts};
use frame::schema;

const NAMES: [&str; 6] = ["eval_cp", "mate", "best", "pv", "depth", "error"];

/// What was found out about one position, or else only why nothing was.
pub struct Analysed {
    pub centipawns: Option<i32>,
    pub mate: Option<i32>,
    pub pv: Option<Vec<Move>>,
    pub depth: Option<i32>,
    pub error: Option<String>,
}

pub(crate) fn column<B: Of<T>, T>(values: impl Iterator<Item = Option<T>>) -> ArrayRef {
    let mut builder = B::default();
    builder.extend(values);
    Builder::finish(builder)
}

pub fn analyses_batch(rows: &[Analysed]) -> RecordBatch {
    let numbers =
        |value: fn(&Analysed) -> _| column::<Numbers<Int32Type>, _>(rows.iter().map(value));
    let lines = || rows.iter().map(|row| row.pv.as_deref());
    let columns = vec![
        numbers(|row| row.centipawns),
        numbers(|row| row.mate),
        column::<Texts, _>(lines().map(|pv| Some(pv?.first()?.uci()))),
        column::<Lists<Texts>, _>(lines().map(|pv| Some(pv?.iter().map(|mv| mv.uci())))),
        numbers(|row| row.depth),
        column::<Texts, _>(rows.iter().map(|row| row.error.as_deref())),
    ];
    let named = |name: &str| Some(columns[NAMES.iter().position(|&known| known == name)?].clone());
    let schema = schema("analyses", &NAMES, named, String::new).expect("the names are known");
    RecordBatch::try_new(schema, columns).expect("every column has a value for each row")
}
