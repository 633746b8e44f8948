#![no_main]

use pgn::{Eval, View, clock, depth, elapsed, eval, with_clock, with_eval};

// What is set in a comment is what it then says, whatever else it holds.
libfuzzer_sys::fuzz_target!(|text: &str| {
    depth(text.as_bytes());
    for seconds in [clock(text.as_bytes()), elapsed(text.as_bytes())].into_iter().flatten() {
        assert!(seconds.is_finite());
    }
    assert_eq!(clock(with_clock(text, Some(61.5)).as_bytes()), Some(61.5));
    let read = |text: &str| Some(View::White.turned(eval(text.as_bytes())?, chess::Color::Black));
    read(text);
    assert_eq!(read(&with_eval(text, Some(Eval::Mate(-3)))), Some(Eval::Mate(-3)));
    // To take away one of several remarks or nested commands may uncover another.
    let [untimed, unscored] = [with_clock(text, None), with_eval(text, None)];
    if text.matches(['/', '=']).count() <= 1 && text.matches('[').count() <= 1 {
        assert_eq!((clock(untimed.as_bytes()), read(&unscored)), (None, None));
    }
});
