//! Strategies and rules as text.

use std::sync::Arc;

use super::random::{random_rules, random_strategy};
use crate::*;
use base::rng::Rng;

fn read(tags: &[(String, String)]) -> Result<Option<Rules>, RulesError> {
    Rules::from_definition(tags.iter().map(|(name, value)| (name.as_str(), value.as_str())))
}

#[test]
fn betza_reads_back() {
    let mut rng = Rng::new(4);
    let mut written = 0;
    for strategy in (0..2000).map(|_| random_strategy(&mut rng)) {
        if let Ok(text) = strategy.betza() {
            assert_eq!(Strategy::from_betza(&text), Ok(strategy), "{text}");
            written += 1;
        }
    }
    assert!(written > 1000);
}

#[test]
fn definitions_read_back() {
    let mut rng = Rng::new(5);
    for rules in (0..200).map(|_| random_rules(&mut rng)) {
        assert!(read(&rules.definition()).unwrap().unwrap() == rules, "{:?}", rules.definition());
    }
    assert!(Rules::built_in().all(|rules| rules.definition().is_empty()));
}

/// Rules that use every part of the format.
fn elaborate() -> Rules {
    let steps = |pairs: &[(i128, i128)]| -> Vec<_> {
        pairs.iter().map(|&(files, ranks)| Direction::new(files, ranks).unwrap()).collect()
    };
    let berolina = Strategy::pawn(&steps(&[(1, 1), (-1, 1)]), &[Direction::NORTH], Some(2));
    let giraffe = Strategy::lame(&steps(&[(4, -1)]), 1).unwrap();
    let kinds = [
        ("berolina pawn", "p", berolina.unwrap(), 1.0),
        (
            " \"odd\" 100% 象\n",
            "o",
            giraffe.union(&Strategy::from_betza("mR2cpRflNN").unwrap()),
            -0.1,
        ),
        ("wall", "w", Strategy::leaper(&[]), 1e300),
    ];
    let kinds =
        kinds.map(|(n, l, moves, value)| Arc::new(PieceKind::new(n, l, moves, value).unwrap()));
    let changes = Changes {
        kinds: &kinds,
        promotions: Some("oq"),
        size: Size::new(6, 7),
        start: Some("rwokqr/pppppp/6/6/6/PPPPPP/RWOKQ~R[Oo] b - - 0 1"),
        name: Some("Zoë's [game]"),
        ..Changes::NONE
    };
    Rules::variant("crazyhouse").unwrap().vary(changes).unwrap()
}

fn golden() -> Vec<(String, String)> {
    serde_json::from_str(include_str!("../../../tests/golden/rules_v1.json")).unwrap()
}

#[test]
fn version_1_means_what_it_did() {
    assert!(read(&golden()).unwrap().unwrap() == elaborate());
    assert_eq!(elaborate().definition(), golden());
}

#[test]
fn version_2_means_what_it_did() {
    let tags: Vec<(String, String)> =
        serde_json::from_str(include_str!("../../../tests/golden/rules_v2.json")).unwrap();
    let region = |text| SquareSet::from_region(text).unwrap();
    let hopper = Strategy::hopper(&Direction::ORTHOGONAL, Some(2), Some(4)).unwrap();
    let rider = Strategy::from_betza("B9").unwrap().starting_in(region("a6-l10"));
    let guard = Strategy::from_betza("K").unwrap().confined_to(region("*1 e2-h3"));
    let kinds = [("hopper", "h", hopper.union(&rider)), ("guard", "g", guard)];
    let kinds = kinds.map(|(n, l, moves)| Arc::new(PieceKind::new(n, l, moves, 2.0).unwrap()));
    let laws = [
        ("facing_kings", "false"),
        ("promotion_zone", "*10 a9 / *1"),
        ("promotion_limits", "h:2"),
        ("castling_files", "bk"),
        ("stalemate", "loss"),
        ("move_rule", "-"),
        ("extinction", "g"),
        ("goal", "f10"),
    ];
    let changes = Changes {
        kinds: &kinds,
        without: "bq",
        laws: &laws.map(|(name, value)| (name, Setting::parse(value))),
        promotions: Some("hr/n"),
        size: Size::new(12, 10),
        start: Some("r4gk4r/6p5/12/12/12/12/12/12/H5P5/R4GK4R w KQkq - 0 1"),
        name: None,
    };
    let rules = Rules::standard().vary(changes).unwrap();
    assert!(read(&tags).unwrap().unwrap() == rules);
    assert_eq!(rules.definition(), tags);
}

#[test]
fn a_damaged_definition_names_its_tag() {
    for (tag, value, cause) in [
        ("RulesVersion", "3", "upgrade pieceworks"),
        ("RulesBase", "shogi", "no variant 'shogi'"),
        ("RulesSize", "13x9", "4x4 to 12x10"),
        ("RulesPieceO", "QN amazon", "a movement, a value and a name"),
        ("RulesPieceO", "QX 1 amazon", "'X' is not supported"),
        ("RulesPieceO", "(12,0) 1 amazon", "(files,ranks)"),
        ("RulesPieceO", "QN inf amazon", "finite"),
        ("RulesName", "50%", "damaged escape"),
        ("RulesDice", "2", "no part of a definition"),
    ] {
        let mut tags = golden();
        tags.retain(|(name, _)| name != tag);
        tags.push((tag.into(), value.into()));
        let message = read(&tags).err().unwrap().to_string();
        assert!(message.contains(tag) && message.contains(cause), "{message}");
    }
    for missing in 0..2 {
        let mut tags = golden();
        tags.remove(missing);
        assert!(read(&tags).err().unwrap().to_string().ends_with("is missing"));
    }
    assert!(Rules::from_definition([("Rules", "FIDE"), ("RulesOfPlay", "")]).unwrap().is_none());
}

#[test]
fn no_custom_game_is_tagged_as_a_built_in_one() {
    for name in ["chess", "Standard", "Chess960", "atomic", "?"] {
        let changes = Changes { promotions: Some("q"), name: Some(name), ..Changes::NONE };
        let rules = Rules::standard().vary(changes).unwrap();
        assert!(Rules::named(&rules.tag()).is_none() && !Rules::names_chess960(&rules.tag()));
        assert!(rules.has_tag(&rules.tag()) && !rules.has_tag(name) && !rules.is_standard());
    }
    assert!(Rules::built_in().all(|rules| Rules::named(&rules.tag()) == Some(rules)));
    assert_eq!(Rules::built_in().filter(|rules| rules.is_standard()).count(), 1);
}
