#![no_main]

use chess::Board;
use pieceworks_fuzz::RULES;
use uci::{Greeting, Lines, Search};

// The first two bytes choose the rules and the number of lines. The rest is an engine's output.
libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [rules, multipv, output @ ..] = data else { return };
    let rules = &RULES[usize::from(*rules) % RULES.len()];
    let (board, multipv) = (Board::new(rules.clone(), rules.start()), usize::from(multipv % 4) + 1);
    let listen = |piece: usize| {
        let (mut lines, mut greeting) = (Lines::default(), Greeting::default());
        let mut search = Search::new(&board, multipv, Vec::new(), false);
        let heard = output.chunks(piece).try_for_each(|bytes| {
            lines.feed(bytes, |line| greeting.hear(line).and_then(|()| search.hear(line)))
        });
        (heard, greeting.options, search.best(), search.lines().to_vec())
    };
    let whole = listen(usize::MAX);
    assert_eq!(whole, listen(7));
    let (_, options, best, lines) = whole;
    assert!(options.iter().all(|option| !option.name.contains(['\n', '\r'])));
    assert!(best.is_none_or(|best| board.playable(best).is_some() && !lines[0].pv.is_empty()));
    assert!(lines.len() <= multipv);
    for line in lines {
        let mut board = board.clone();
        assert!(line.pv.iter().all(|&mv| !mv.is_null() && board.try_push(mv).is_some()));
    }
});
