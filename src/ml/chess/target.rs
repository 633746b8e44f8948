//! An extra column of a table of positions: the table's own, or one that is worked out.

use std::sync::Arc;

use arrow_array::ArrayRef;

use super::extras::{Extra, Unfit, Words};
use base::text::quoted;
use frame::TableOf;
use tables::positions::PositionTable;

/// The table that has just this column of positions.
fn fact_table(name: &str) -> Option<PositionTable> {
    PositionTable::new(Some(vec![name.into()]), Arc::default()).ok()
}

/// Whether an extra column means something even where the input lacks it.
pub fn is_derived(name: &str) -> bool {
    name == "row" || fact_table(name).is_some()
}

/// One of the extra columns.
pub struct Target {
    pub name: String,
    pub extra: Extra,
    /// Whether the user chose float32 for it.
    may_round: bool,
    fact: Option<PositionTable>,
}

impl Target {
    /// `dtype` is the NumPy type of its arrays, if the user chose one.
    pub fn new(name: String, dtype: Option<&str>) -> Result<Self, String> {
        let chosen = |dtype| {
            Extra::of_dtype(dtype).ok_or_else(|| {
                let [name, dtype] = [&name, dtype].map(quoted);
                format!("extras: {name} can be float32, float64, int64 or uint64, not {dtype}")
            })
        };
        let extra = dtype.map_or(Ok(Extra::named(&name)), chosen)?;
        Ok(Self { extra, may_round: dtype.is_some(), fact: fact_table(&name), name })
    }

    fn not_numeric(&self, found: impl std::fmt::Display) -> String {
        format!("extras must be numeric, and {} holds {found}", quoted(&self.name))
    }

    pub(super) fn describe(&self, unfit: &Unfit) -> String {
        let name = quoted(&self.name);
        match unfit {
            Unfit::Text(text) => {
                format!("{name} holds {}, which is not {}", quoted(text), self.extra.noun())
            }
            Unfit::Rounded(number) => format!(
                "{name} holds {number}, which its floats would round. Choose a type, as in \
                 extras={{{name}: \"int64\"}}: float64 has NaN for null, and float32 rounds"
            ),
        }
    }

    /// What works it out, for rows that lack it. `row` needs nothing.
    pub(super) fn fact(&self) -> Result<Option<&PositionTable>, String> {
        let Some(table) = &self.fact else { return Ok(None) };
        if matches!(self.name.as_str(), "wdl" | "dtz") {
            let name = quoted(&self.name);
            return Err(format!(
                "there is no column {name}: scan_positions can add it, with a tablebase"
            ));
        }
        let kind = Extra::of(table.schema().field(0).data_type());
        kind.map(|_| Some(table)).ok_or_else(|| self.not_numeric("text"))
    }

    /// The first rows tell a column of text from one of numbers with some bad rows.
    pub(super) fn words<'a>(
        &self,
        column: &'a ArrayRef,
        is_first: bool,
    ) -> Result<Words<'a>, String> {
        let words = self.extra.words(column, self.may_round);
        let mut words = words.ok_or_else(|| self.not_numeric(column.data_type()))?;
        if is_first {
            let is_number = |word| match word {
                Ok(word) => !self.extra.is_null(word),
                Err(unfit) => matches!(unfit, Unfit::Rounded(_)),
            };
            let mut rows = 0..column.len();
            if !rows.clone().any(|row| is_number(words(row)))
                && let Some(Unfit::Text(text)) = rows.find_map(|row| words(row).err())
            {
                let noun = self.extra.noun();
                return Err(self.not_numeric(format!("{}, which is not {noun}", quoted(&text))));
            }
        }
        Ok(words)
    }
}
