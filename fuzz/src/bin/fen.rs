#![no_main]

use chess::{Position, Validation};
use pieceworks_fuzz::{RULES, play};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for rules in RULES.iter() {
        for (chess960, validation) in
            [(None, Validation::Reachable), (Some(text.len().is_multiple_of(2)), Validation::None)]
        {
            if let Ok(position) = Position::from_fen(rules, text, chess960, validation) {
                // The placement has one spelling, so what was read is what was written.
                let fen = position.fen(rules);
                assert!(text.contains(fen.placement()));
                play(rules, position);
            }
        }
    }
});
