#![no_main]

use mahjong::{Action, Counts, Hand, notation};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = (notation::parse_tile(text), notation::parse_suit(text), text.parse::<Action>());
    let Ok(hand) = Hand::parse(text) else { return };
    let _ = (hand.useful(&Counts::default()), hand.discards(&Counts::default()));
    let _ = hand.best_fan(&Default::default());
    if let Ok(waits) = hand.waits() {
        assert_eq!(waits.is_empty(), hand.shanten() != 0);
        for wait in waits {
            let _ = hand.score(wait, Default::default(), &Default::default());
        }
    }
});
