#![no_main]

use chess::{Rules, Strategy};
use pieceworks_fuzz::play;

// The text is tried as Betza, and as the tags of a definition: a name and a value on each line.
libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(strategy) = Strategy::from_betza(text) {
        assert_eq!(Strategy::from_betza(&strategy.betza().unwrap()), Ok(strategy));
    }
    let tags = text.lines().filter_map(|line| line.split_once(' '));
    if let Ok(Some(rules)) = Rules::from_definition(tags) {
        let written = rules.definition();
        let again = Rules::from_definition(written.iter().map(|(name, value)| (&**name, &**value)));
        assert_eq!(again.unwrap().as_ref(), (!rules.is_built_in()).then_some(&rules));
        let start = rules.start();
        play(&rules.into(), start);
    }
});
