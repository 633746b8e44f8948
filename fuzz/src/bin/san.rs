#![no_main]

use chess::{Judge, Move, Play, Position, STARTING_FEN, Validation};
use pieceworks_fuzz::{RULES, play};

const FENS: [&str; 7] = [
    STARTING_FEN,
    "r3k2r/1P6/8/3pP3/8/2p5/1P1B4/R3K2R w KQkq d6 0 2",
    "1r3kr1/8/2q1q3/8/2q5/8/p6p/1R3KR1 b GBgb - 0 1",
    "P6k/8/8/1N1N4/8/1N1N4/8/KK2r2p w - - 0 1",
    "8/8/8/8/8/3B4/1P6/8 w - - 0 1",
    "3ak4/2P3P2/2Pa2P2/r1P1c4/r3c4/2B6/2p1p4/2p1pA3/4p4/2BK1A3 b - - 0 1",
    "r3k4r/1P6P1/10/2P4P2/10/10/2p4p2/10/1p6p1/R3K1NNQR w - - 0 1",
];

// The first byte picks rules and a position.
libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((&choice, bytes)) = data.split_first() else { return };
    let choice = usize::from(choice);
    let (rules, fen) = (&RULES[choice % RULES.len()], FENS[choice / RULES.len() % FENS.len()]);
    let fen = fen.replacen(' ', if rules.has_pockets() { "[PNpb] " } else { " " }, 1);
    let position = Position::from_fen(rules, &fen, None, Validation::None).unwrap_or(rules.start());
    Move::from_uci(bytes);
    let found = rules.grammar().parse(bytes).and_then(|notation| position.resolve(rules, notation));
    let verdict = Judge { rules, position: &position }.text(&String::from_utf8_lossy(bytes));
    let legal =
        found.filter(|&found| found != Play::PASS).map(|found| position.to_move(rules, found));
    assert_eq!(verdict.mv.filter(|_| verdict.reason.is_none()), legal);
    if let Some(found) = found {
        play(rules, position.after(rules, found));
    }
});
