#![no_main]

use base::parallel::Stop;
use chess::Rules;
use frame::{TableOf, csv_rows};
use input::{OnError, Pass, Source, Subject};
use pgn::{Games, Rulebook};
use tables::positions::{KeepingTable, Kept, PositionSource, PositionTable, Positions};
use tables::rows::Columns;
use tables::{GameTable, RowPer};

fn read<S: Subject>(source: Source<S::Job>, subject: S, table: impl TableOf<S>) {
    let mut pass = Pass::new(vec![source], subject);
    while let Ok(round) = pass.round(1, &Stop::never(), || table.collector())
        && !round.is_empty()
    {
        round.into_iter().flatten().for_each(|batch| drop(csv_rows(&batch)));
    }
}

// CSV, JSON or EPD: as games, and as positions with columns whose types are found from their values.
libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let columns = Columns { moves: "moves".into(), fen: None, has_tags: true };
    let names = "game date datetime white_elo base_seconds result tags text clock eval_cp error";
    let table = GameTable::new(RowPer::Move, Some(names.split(' ').map(Into::into).collect()));
    let games = Games { rulebook: Rulebook::new(Vec::new(), true), ..Games::default() };
    read(Source::from_bytes(data.into(), columns), games, table.unwrap());

    let keep = ["id", "cp"].map(String::from).into();
    let format = PositionSource { keep, ..PositionSource::default() };
    let source = || Source::from_bytes(data.into(), format.clone());
    if input::check(source()).is_ok() {
        let table = PositionTable::new(None, Default::default()).unwrap();
        let table = KeepingTable::new(table, format.kept.get().unwrap().clone(), true).unwrap();
        let positions = Positions { rules: Rules::standard().clone(), on_error: OnError::Keep };
        read(source(), Kept(positions), table);
    }
});
