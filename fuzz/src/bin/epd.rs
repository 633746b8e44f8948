#![no_main]

use chess::{Position, Validation};
use pieceworks_fuzz::RULES;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for rules in RULES.iter() {
        if let Ok((position, operations)) = Position::from_epd(rules, text, None, Validation::None)
        {
            let line = position.epd(rules, &operations).unwrap();
            let again =
                Position::from_epd(rules, &line, Some(position.is_chess960()), Validation::None);
            assert_eq!(again.unwrap().1, operations);
        }
    }
});
