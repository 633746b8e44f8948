#![no_main]

use pieceworks::chess::{Position, Rules, Strategy, Validation};
use pieceworks_fuzz::{RULES, play};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for rules in RULES.iter() {
        for (chess960, validation) in
            [(None, Validation::Reachable), (Some(text.len().is_multiple_of(2)), Validation::None)]
        {
            if let Ok(position) = Position::from_fen(rules, text, chess960, validation) {
                // The placement has one spelling, so what was read is what was written.
                let fen = position.fen(rules);
                assert!(text.contains(fen.as_str().split([' ', '[']).next().unwrap()));
                play(rules, position);
            }
        }
    }
    for rules in RULES.iter() {
        if let Ok((position, operations)) = Position::from_epd(rules, text, None, Validation::None)
        {
            let line = position.epd(rules, &operations).unwrap();
            let again =
                Position::from_epd(rules, &line, Some(position.is_chess960()), Validation::None);
            assert_eq!(again.unwrap().1, operations);
        }
    }
    if let Ok(strategy) = Strategy::from_betza(text) {
        assert_eq!(Strategy::from_betza(&strategy.betza().unwrap()), Ok(strategy));
    }
    let tags = [("RulesVersion", "1"), ("RulesBase", "horde"), ("RulesPieceP", text)];
    if let Ok(Some(rules)) = Rules::from_definition(tags) {
        let start = rules.start();
        play(&rules.into(), start);
    }
});
