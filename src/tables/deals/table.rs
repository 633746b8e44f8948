//! Logs as Arrow record batches.

use std::convert::Infallible;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;

use super::columns::{self, Acted, Column, Paid, Rows};
use super::logs::{Log, Logs};
use frame::{ColumnError, Layout, TableOf};
use input::{Collector, Origin};
use mahjong::Table;
use mahjong::table::Reason;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowPer {
    Deal,
    Action,
    Payment,
}

impl RowPer {
    pub const ALL: [Self; 3] = [Self::Deal, Self::Action, Self::Payment];

    pub const fn name(self) -> &'static str {
        ["deals", "actions", "payments"][self as usize]
    }

    /// The default columns, and the others.
    fn names(self) -> [&'static [&'static str]; 2] {
        [columns::DEALS, columns::ACTIONS, columns::PAYMENTS][self as usize]
    }

    fn column(self, name: &str) -> Option<Column> {
        let own = match self {
            Self::Deal => None,
            Self::Action => columns::action_column(name),
            Self::Payment => columns::payment_column(name),
        };
        own.or_else(|| columns::deal_column(name))
    }

    fn known(self) -> String {
        let mut names = self.names().concat();
        if self != Self::Deal {
            names.extend(&columns::DEALS.concat()[1..]);
        }
        format!("{}, and note:key for any note", names.join(", "))
    }
}

/// Which table, with which columns.
///
/// ```
/// use tables::deals::{DealTable, RowPer};
///
/// let columns = Some(vec!["points".into(), "seed".into()]);
/// assert!(DealTable::new(RowPer::Payment, columns.clone()).is_ok());
/// assert!(DealTable::new(RowPer::Deal, columns).is_err());
/// ```
pub struct DealTable {
    row_per: RowPer,
    layout: Layout<Rows<'static>>,
}

fn add_actions(deal: &Table, mut add: impl FnMut(Rows)) -> usize {
    deal.replay(|before, action| {
        let (step, view) = (before.history().len() + 1, before.view(before.player().unwrap_or(0)));
        add(Rows::Action(&Acted { deal, step, view, action }));
    });
    deal.history().len()
}

fn add_payments(deal: &Table, mut add: impl FnMut(Rows)) -> usize {
    // How many payments and wins there were before each action, and at the end.
    let mut counts = Vec::with_capacity(deal.history().len() + 1);
    deal.replay(|before, _| counts.push((before.payments().len(), before.wins().len())));
    counts.push((deal.payments().len(), deal.wins().len()));
    for (step, &[before, after]) in (1..).zip(counts.array_windows()) {
        for &payment in &deal.payments()[before.0..after.0] {
            let is_for_win = matches!(payment.reason, Reason::Win | Reason::SelfDraw);
            let mut wins = deal.wins()[before.1..after.1].iter().copied();
            let win = wins.find(|win| is_for_win && win.seat == usize::from(payment.payee));
            add(Rows::Payment(&Paid { deal, step, payment, win }));
        }
    }
    deal.payments().len()
}

impl DealTable {
    pub fn new(row_per: RowPer, names: Option<Vec<String>>) -> Result<Self, ColumnError> {
        let column = move |name: &str| row_per.column(name);
        let known = || row_per.known();
        Ok(Self {
            row_per,
            layout: Layout::new(row_per.name(), names, row_per.names()[0], known, column)?,
        })
    }
}

impl TableOf<Logs> for DealTable {
    type Error = Infallible;

    fn schema(&self) -> &SchemaRef {
        &self.layout.schema
    }

    fn kept(&self) -> &'static str {
        if self.row_per == RowPer::Deal { "kept with the error" } else { "left out" }
    }

    fn collector(&self) -> impl Collector<Logs, Output = Result<RecordBatch, Infallible>> {
        Batch { table: self, columns: self.layout.columns() }
    }
}

struct Batch<'a> {
    table: &'a DealTable,
    columns: Vec<Column>,
}

impl Collector<Logs> for Batch<'_> {
    type Output = Result<RecordBatch, Infallible>;

    fn add(&mut self, log: &Log) {
        let mut add = |rows: Rows| self.columns.iter_mut().for_each(|column| column.add(&rows));
        let count = match (&log.table, self.table.row_per) {
            (_, RowPer::Deal) => 1,
            (Err(_), _) => 0,
            (Ok(deal), RowPer::Action) => add_actions(deal, &mut add),
            (Ok(deal), RowPer::Payment) => add_payments(deal, &mut add),
        };
        add(Rows::Deal(log, count));
    }

    fn finish(self, origin: &Origin) -> Self::Output {
        Ok(self.table.layout.batch(self.columns, origin))
    }
}
