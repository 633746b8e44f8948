//! Logs as Arrow record batches.

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;

use super::columns::{self, Acted, Column, Paid, Rows};
use super::logs::{Ending, Faults, Log, Logs};
use base::parallel::{Stop, Stopped};
use frame::{ColumnError, schema};
use mahjong::Table;
use mahjong::table::Reason;
use pgn::OnError;

/// What a row is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Deals,
    Actions,
    Payments,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Deals, Self::Actions, Self::Payments];

    pub const fn name(self) -> &'static str {
        ["deals", "actions", "payments"][self as usize]
    }

    /// The default columns, and the others.
    fn names(self) -> [&'static [&'static str]; 2] {
        [columns::DEALS, columns::ACTIONS, columns::PAYMENTS][self as usize]
    }

    fn column(self, name: &str) -> Option<Box<dyn Column>> {
        let own = match self {
            Self::Deals => None,
            Self::Actions => columns::action_column(name),
            Self::Payments => columns::payment_column(name),
        };
        own.or_else(|| columns::deal_column(name))
    }

    fn known(self) -> String {
        let mut names = self.names().concat();
        if self != Self::Deals {
            names.extend(&columns::DEALS.concat()[1..]);
        }
        format!("{}, and note:key for any note", names.join(", "))
    }
}

/// Which table, with which columns.
///
/// ```
/// use tables::deals::{DealTable, Kind};
/// use pgn::OnError;
///
/// let columns = Some(vec!["points".into(), "seed".into()]);
/// assert!(DealTable::new(Kind::Payments, columns.clone(), OnError::Keep).is_ok());
/// assert!(DealTable::new(Kind::Deals, columns, OnError::Keep).is_err());
/// ```
pub struct DealTable {
    kind: Kind,
    schema: SchemaRef,
    on_error: OnError,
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
    pub fn new(
        kind: Kind,
        names: Option<Vec<String>>,
        on_error: OnError,
    ) -> Result<Self, ColumnError> {
        let names =
            names.unwrap_or_else(|| kind.names()[0].iter().map(|&name| name.into()).collect());
        let empty = |name: &str| Some(kind.column(name)?.finish());
        Ok(Self { kind, schema: schema(kind.name(), &names, empty, || kind.known())?, on_error })
    }

    pub fn schema(&self) -> &SchemaRef {
        &self.schema
    }

    pub fn on_error(&self) -> OnError {
        self.on_error
    }

    /// Whether a bad log has a row.
    pub fn keeps_bad_logs(&self) -> bool {
        (self.kind, self.on_error) == (Kind::Deals, OnError::Keep)
    }

    /// The next batches. Under [`OnError::Raise`], a batch with a fault ends just before it.
    pub fn round(
        &self,
        logs: &mut Logs,
        stop: &Stop,
    ) -> Result<(Vec<(RecordBatch, Faults)>, Ending), Stopped> {
        logs.round(stop, |logs| self.batch(logs))
    }

    fn batch(&self, logs: &mut dyn Iterator<Item = Log>) -> (RecordBatch, Faults) {
        let fields = self.schema.fields().iter();
        let mut columns: Vec<_> =
            fields.filter_map(|field| self.kind.column(field.name())).collect();
        let mut add = |rows: Rows| columns.iter_mut().for_each(|column| column.add(&rows));
        let mut faults = Faults::default();
        for log in logs {
            faults.count(&log);
            let count = match (&log.table, self.kind) {
                (Err(_), _) if self.on_error == OnError::Raise => break,
                (Err(_), _) => self.keeps_bad_logs().into(),
                (Ok(_), Kind::Deals) => 1,
                (Ok(deal), Kind::Actions) => add_actions(deal, &mut add),
                (Ok(deal), Kind::Payments) => add_payments(deal, &mut add),
            };
            add(Rows::Deal(&log, count));
        }
        let arrays = columns.into_iter().map(Column::finish).collect();
        let batch = RecordBatch::try_new(self.schema.clone(), arrays);
        (batch.expect("every column has a value for each row"), faults)
    }
}
