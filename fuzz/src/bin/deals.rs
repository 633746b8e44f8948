#![no_main]

use base::parallel::Stop;
use base::rng::Rng;
use frame::TableOf;
use input::{OnError, Pass, Source};
use mahjong::Table;
use mahjong::lines::Entries;
use mahjong::worlds::Worlds;
use tables::deals::{DealTable, JsonLines, Logs, RowPer};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (mut rng, mut last_line) = (Rng::new(data.len() as u64), 0);
    let mut entries = Entries::new(data);
    while let Some(entry) = entries.read(&Stop::never()).unwrap() {
        assert!(entry.line > last_line);
        last_line = entry.line;
        let Ok(table) = entry.table() else { continue };
        let log = table.to_json();
        assert!(!log.contains('\n'));
        assert_eq!(Table::from_json(log.as_bytes()).as_ref(), Ok(&table));
        let (past, seat) =
            (table.at(rng.below(table.history().len() + 1)), rng.below(table.seats()));
        let world = Worlds::new(&past, seat).deal(&mut rng).unwrap();
        assert_eq!(world.view(seat).unseen(), past.view(seat).unseen());
    }
    let table = DealTable::new(RowPer::ALL[data.len() % 3], None).unwrap();
    let sources = vec![Source::from_bytes(data.to_vec(), JsonLines)];
    let mut pass = Pass::new(sources, Logs { on_error: OnError::Keep, share: (0, 1) });
    while pass.round(1, &Stop::never(), || table.collector()).is_ok_and(|jobs| !jobs.is_empty()) {}
});
