#![no_main]

use pieceworks::chess::{FenFault, Position, Validation};
use pieceworks_fuzz::{RULES, play};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for rules in RULES.iter() {
        for (chess960, validation) in
            [(None, Validation::Reachable), (Some(text.len().is_multiple_of(2)), Validation::None)]
        {
            match Position::from_fen(rules, text, chess960, validation) {
                Ok(position) => {
                    // The placement has one spelling, so what was read is what was written.
                    let fen = position.fen(rules);
                    assert!(text.contains(fen.as_str().split(' ').next().unwrap()));
                    play(rules, position);
                }
                // The quick reader and the one that finds the fault must agree that there is one.
                Err(error) => assert!(
                    !matches!(error.fault, FenFault::Field { field: "piece placement", .. }),
                    "{error}"
                ),
            }
        }
    }
});
