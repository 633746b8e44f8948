#![no_main]

use chess::Rules;
use pieceworks_fuzz::play;

// What is read must be playable, and must survive being stored.
libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(rules) = Rules::from_ini(text, "a") else { return };
    let written = rules.definition();
    let again = Rules::from_definition(written.iter().map(|(name, value)| (&**name, &**value)));
    assert!(again.unwrap().as_ref() == Some(&rules), "{written:?}");
    let _ = rules.to_ini();
    let start = rules.start();
    play(&rules.into(), start);
});
