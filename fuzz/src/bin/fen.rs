#![no_main]

use chess::{Position, Validation};
use pieceworks_fuzz::{RULES, play};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for rules in RULES.iter() {
        for (chess960, validation) in
            [(None, Validation::Reachable), (Some(text.len().is_multiple_of(2)), Validation::None)]
        {
            if let Ok(position) = Position::from_fen(rules, text, chess960, validation) {
                // The placement has one spelling, but for xiangqi's two sets of letters.
                let fen = position.fen(rules);
                assert!(text.contains(fen.placement()) || rules.is_xiangqi());
                let again = Position::from_fen(rules, fen.as_str(), chess960, Validation::None);
                assert_eq!(again.expect("it reads back").fen(rules).placement(), fen.placement());
                play(rules, position);
            }
        }
    }
});
