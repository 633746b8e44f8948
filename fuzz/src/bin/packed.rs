#![no_main]

use pgn::{Dialect, Parser, Row, Rulebook};

/// The moves of a packed game that reads without a fault, and its packed form.
fn read(bytes: &[u8]) -> Option<(Vec<chess::Play>, Vec<u8>)> {
    let rulebook = Rulebook::new(Vec::new(), true);
    let mut parser = Parser::new(&[], &rulebook, Dialect::default());
    let row = Row { tags: std::iter::empty(), movetext: bytes, is_packed: true, faults: &[] };
    parser.next_row(row, |_, _| true);
    let mut again = Vec::new();
    (parser.game.error.is_none() && parser.game.pack(&mut again))
        .then(|| (parser.game.plays.clone(), again))
}

// The checksum is made right, so that what lies behind it is reached.
libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let bytes = [&[1][..], &crc32fast::hash(data).to_le_bytes(), data].concat();
    if let Some((plays, again)) = read(&bytes) {
        assert_eq!(read(&again), Some((plays, again.clone())));
    }
});
