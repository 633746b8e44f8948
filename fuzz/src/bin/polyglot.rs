#![no_main]

use chess::{Board, Rules};
use lookup::polyglot::{Book, choose};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(mut book) = Book::from_bytes(data.to_vec()) else { return };
    for seed in 0..4 {
        let mut board = Board::new(Rules::standard().clone(), Rules::standard().start());
        for _ in 0..12 {
            let Ok(entries) = book.entries(board.position()) else { return };
            assert!(entries.is_sorted_by(|one, next| one.weight >= next.weight));
            assert!(entries.iter().all(|one| one.weight > 0 && board.playable(one.mv).is_some()));
            let chosen = choose(&entries, board.position(), seed);
            assert_eq!(chosen.is_none(), entries.is_empty());
            let Some(mv) = chosen else { break };
            board.try_push(mv).unwrap();
        }
    }
});
