#![no_main]

use std::sync::LazyLock;

use base::parallel::Stop;
use chess::Rules;
use input::{Collector, Source};
use pgn::*;
use tables::{GameTable, RowPer};

static TABLES: LazyLock<[GameTable; 2]> = LazyLock::new(|| {
    let moves =
        "game uci clock eval_cp mate depth time_spent judgement san comment captured tags error"
            .split(' ')
            .map(Into::into);
    [
        GameTable::new(RowPer::Game, None).unwrap(),
        GameTable::new(RowPer::Move, Some(moves.collect())).unwrap(),
    ]
});

/// Xiangqi is named, so that its games need no tags.
static RULEBOOK: LazyLock<Rulebook> =
    LazyLock::new(|| Rulebook::new(vec![Rules::variant("xiangqi").unwrap().clone()], true));

/// Everything up to the end, or to the error that ends the scan.
fn read<C: Collector<Games>>(
    data: &[u8],
    chunk_bytes: usize,
    collector: impl Fn() -> C + Sync,
) -> Vec<C::Output> {
    let source = Source::from_bytes(data.into(), Pgn::with_chunk_bytes(chunk_bytes));
    let mut scan =
        Scan::new(vec![source], Games { rulebook: RULEBOOK.clone(), ..Games::default() });
    let next = || scan.round(1, &Stop::never(), &collector).ok().filter(|round| !round.is_empty());
    std::iter::from_fn(next).take(100).flatten().collect()
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let summary = |record: &Record| (record.plays.clone(), record.result, record.error.clone());
    let records: Vec<Record> =
        read(data, 1 << 14, Records::default).into_iter().flatten().collect();
    for record in records.iter().take(20) {
        let tree = record.tree();
        assert_eq!(tree.line(Tree::MAIN).len(), record.plays.len());
        let tags = record.tags().iter().map(|(name, value)| (name.into(), value.into())).collect();
        // What is written reads back, as one game with the same moves.
        if let Ok(written) = write_game(&tree, Tree::MAIN, tags, record.result)
            && record.error.is_none()
        {
            let again = read(written.text.as_bytes(), 1 << 20, Records::default);
            let again: Vec<_> = again.iter().flatten().map(summary).collect();
            assert_eq!(again, [summary(record)], "{}", written.text);
        }
    }
    if let Some(record) = records.first().filter(|record| record.tags().get("FEN").is_some())
        && let Some(start) = record.start()
    {
        pieceworks_fuzz::play(&record.rules, start);
    }
    // Small chunks must not change what is read. They can change the guess at an encoding.
    let small = read(data, 16, Records::default);
    if str::from_utf8(data).is_ok() {
        for (cut, whole) in small.iter().flatten().zip(&records) {
            assert_eq!(summary(cut), summary(whole));
        }
    }
    read(data, 1 << 14, || TABLES[data.len() % 2].batch());
});
