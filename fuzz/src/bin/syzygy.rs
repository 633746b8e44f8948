#![no_main]

use std::path::Path;

use base::rng::Rng;
use chess::{Board, Position, Rules, Validation};
use lookup::syzygy::{Prober, Tablebase};

/// A table of results in which every position has the same one, so that distances are asked for.
fn decided(name: &str, stored: u8) -> Vec<u8> {
    let (white, black) = name.split_once('v').unwrap_or_default();
    let code = |first| move |letter| first + "PNBRQK".find(letter).unwrap_or(0) as u8;
    let mut codes = Vec::from_iter(white.chars().map(code(1)).chain(black.chars().map(code(9))));
    let all = codes.clone();
    let count = |code| all.iter().filter(|&&other| other == code).count();
    codes.sort_by_key(|&code| (code & 7 != 1, count(code), code));
    let digits = if count(1) > 0 && count(9) > 0 { &[0, 1][..] } else { &[0] };
    let files = if count(1) + count(9) > 0 { 4 } else { 1 };
    let mut table = vec![0x71, 0xE8, 0x23, 0x5D, 1];
    (0..files).for_each(|_| table.extend(digits.iter().chain(&codes).map(|half| half * 17)));
    table.resize(table.len().next_multiple_of(2), 0);
    table.extend([128, stored, 128, 4 - stored].repeat(files));
    table.resize(144, 0);
    table
}

// The input is a file's name, a line break and its bytes. No checksum stands in the reader's way.
libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(end) = data.iter().position(|&byte| byte == b'\n') else { return };
    let Ok(name) = str::from_utf8(&data[..end]) else { return };
    let (mut tablebase, mut rng) = (Tablebase::default(), Rng::new(data.len() as u64));
    if tablebase.add_unchecked(Path::new(name), data[end + 1..].to_vec()).is_err() {
        return;
    }
    let stem = Path::new(name).file_stem().and_then(|stem| stem.to_str()).unwrap();
    let results = decided(stem, [4, 3, 0, 1][usize::from(data[data.len() - 1] % 4)]);
    tablebase.add_unchecked(Path::new(&format!("{stem}.rtbw")), results).unwrap();
    // Captures and promotions lead to these, and would otherwise end the probe.
    for other in ["KQvK", "KRvK", "KBvK", "KNvK", "KPvK"] {
        tablebase.add_unchecked(Path::new(&format!("{other}.rtbw")), decided(other, 2)).unwrap();
    }
    let (white, black) = stem.split_once('v').unwrap();
    let (rules, prober) = (Rules::standard(), Prober { tablebase: &tablebase, may_wait: true });
    let mut squares: Vec<u8> = (white.to_owned() + &black.to_lowercase()).into();
    squares.resize(64, b'1');
    for turn in ["w", "b"].repeat(12) {
        rng.shuffle(&mut squares);
        let mut placement =
            squares.chunks(8).map(String::from_utf8_lossy).collect::<Vec<_>>().join("/");
        for run in (2..=8).rev() {
            placement = placement.replace(&"1".repeat(run), &run.to_string());
        }
        let fen = format!("{placement} {turn} - - 0 1");
        let position = Position::from_fen(rules, &fen, None, Validation::None).unwrap();
        if let (Ok(wdl), Ok(dtz)) = (prober.wdl(rules, &position), prober.dtz(rules, &position)) {
            assert!(wdl.abs() <= 2 && i32::from(wdl.signum()) == dtz.signum(), "{fen}");
        }
        if rng.below(12) == 0 {
            drop(prober.best_plays(&Board::new(rules.clone(), position)));
        }
    }
});
