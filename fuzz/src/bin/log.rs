#![no_main]

use base::rng::Rng;
use mahjong::Table;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(mut table) = Table::from_json(data) else { return };
    let mut rng = Rng::new(data.len() as u64);
    while !table.is_over() {
        let actions: Vec<_> = table.legal_actions().iter().collect();
        table.step(actions[rng.below(actions.len())]).unwrap();
    }
    let log = table.to_json();
    assert_eq!(Table::from_json(log.as_bytes()).unwrap().to_json(), log);
});
