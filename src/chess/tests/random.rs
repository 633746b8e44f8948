//! Seeded strategies, rules and positions.

use std::sync::Arc;

use crate::*;
use base::rng::Rng;

pub fn random_steps(rng: &mut Rng) -> Vec<Direction> {
    let range = [1, 1, 2, 3][rng.below(4)];
    let part = |rng: &mut Rng| rng.below(2 * range + 1) as i128 - range as i128;
    match rng.below(6) {
        0 => Direction::ORTHOGONAL.to_vec(),
        1 => Direction::DIAGONAL.to_vec(),
        2 => Direction::KNIGHT.to_vec(),
        _ => (0..=rng.below(7)).filter_map(|_| Direction::new(part(rng), part(rng))).collect(),
    }
}

pub fn random_strategy(rng: &mut Rng) -> Strategy {
    let steps = random_steps(rng);
    let part = match rng.below(9) {
        0 | 1 => Strategy::unlimited(&steps),
        6 => Strategy::lame(&steps, 1 + rng.below(3) as i128).unwrap(),
        7 => {
            let limit = [None, Some(1), Some(2)][rng.below(3)];
            Strategy::hopper(&steps, limit, [None, None, Some(2), Some(3)][rng.below(4)]).unwrap()
        }
        8 => {
            Strategy::pawn(&[Direction::NORTHEAST, Direction::NORTHWEST], &steps, Some(2)).unwrap()
        }
        2 => Strategy::pawn(
            &steps[..steps.len().min(1)],
            &random_steps(rng),
            Some(1 + rng.below(4) as i128),
        )
        .unwrap(),
        3 => Strategy::pawn(&[Direction::NORTH], &steps, Some(1 + rng.below(4) as i128)).unwrap(),
        _ => Strategy::limited(&steps, 1 + rng.below(3) as i128).unwrap(),
    };
    let part = match rng.below(6) {
        0 => part.only(MoveType::Move),
        1 => part.only(MoveType::Attack),
        _ => part,
    };
    if rng.below(3) == 0 { part.union(&random_strategy(rng)) } else { part }
}

/// Laws that differ from those of chess. Not all of them go together, or fit every board.
const LAWS: [(&str, &str); 24] = [
    ("royal", "-"),
    ("royal", "c"),
    ("facing_kings", "false"),
    ("checks", "false"),
    ("must_capture", "true"),
    ("explosions", "true"),
    ("pawns", "pc"),
    ("double_step", "false"),
    ("en_passant", "-"),
    ("promotion_zone", "last 2 ranks"),
    ("promotion_zone", "a4-c4 *8 *10 / *1 d2"),
    ("promotion_optional", "true"),
    ("promotion_limits", "q:1 a:2"),
    ("castling_king", "z"),
    ("castling_rooks", "ra"),
    ("castling_files", "bd"),
    ("castling_files", "cg"),
    ("castling_rank", "2"),
    ("drops", "true"),
    ("drop_zone", "a1-l3"),
    ("extinction", "*"),
    ("goal", "center"),
    ("checks_to_win", "2"),
    ("move_rule", "70"),
];

/// Half of them keep to a built-in game's laws and to 64 squares, which have a generator of their own.
pub fn random_rules(rng: &mut Rng) -> Rules {
    let is_free = rng.below(2) == 0;
    let region = |rng: &mut Rng| {
        SquareSet::from_region(["a1-l4", "a4-l10", "a1-e10", "b1-g6"][rng.below(4)]).unwrap()
    };
    loop {
        let mut kinds = Vec::new();
        for letter in ["a", "c", "z", "b", "r", "k", "p"] {
            if "acz".contains(letter) || rng.below(3) == 0 {
                let mut moves = random_strategy(rng);
                match rng.below(8) {
                    0 if is_free => moves = moves.confined_to(region(rng)),
                    1 if is_free => {
                        moves = moves.union(&random_strategy(rng).starting_in(region(rng)));
                    }
                    _ => {}
                }
                kinds.push(Arc::new(PieceKind::new(letter, letter, moves, 0.0).unwrap()));
            }
        }
        let bases: Vec<_> = Rules::built_in().take(if is_free { 100 } else { 11 }).collect();
        let base = bases[if rng.below(4) == 0 { 0 } else { rng.below(bases.len()) }];
        let mut side = |most: usize| match rng.below(3) {
            0 => 4 + rng.below(5),
            1 if is_free => most - rng.below(3),
            _ => 8,
        };
        let files = side(12);
        let ranks = side(10);
        let count = if is_free { rng.below(4) } else { 0 };
        let laws = (0..count).map(|_| LAWS[rng.below(LAWS.len())]);
        let laws: Vec<_> = laws.map(|(name, value)| (name, Setting::parse(value))).collect();
        let king = if laws.contains(&("royal", Setting::parse("c"))) { 'c' } else { 'k' };
        let white = if base.name() == "horde" { 'N' } else { king.to_ascii_uppercase() };
        let empty = format!("{files}/").repeat(ranks - 2);
        let start = format!("{empty}{0}n{king}/{white}N{0}", files - 2);
        let changes = Changes {
            kinds: &kinds,
            laws: &laws,
            promotions: Some(if is_free && rng.below(8) == 0 { "az/na" } else { "naz" }),
            size: Size::new(files as i128, ranks as i128),
            start: Some(&start),
            ..Changes::NONE
        };
        if let Ok(rules) = base.vary(changes) {
            return rules;
        }
    }
}

/// Sparse back ranks with castling rights, and now and then a board with no king or with two.
pub fn random_position(rng: &mut Rng, rules: &Rules) -> Position {
    let letters: Vec<Letter> =
        rules.kinds().map(|kind| kind.letter).chain([Letter::PAWN; 4]).collect();
    let irregular = rng.below(10) == 0;
    let laws = rules.laws();
    let squares = Vec::from_iter(rules.size().squares());
    let mut setup = Setup::empty();
    for _ in 0..rng.below(20) {
        let letter = letters[rng.below(letters.len())];
        let piece = letter.of(Color::ALL[rng.below(2)]);
        if !laws.royal.has(letter) || irregular {
            setup.put(squares[rng.below(squares.len())], Some(piece));
        }
    }
    for color in Color::ALL {
        let width = rules.size().files();
        let home = rules.size().rank(color, laws.castling_rank - 1);
        let files = [0, width - 1, width / 2];
        let files =
            if rng.below(2) == 0 { files } else { files.map(|_| rng.below(width.into()) as u8) };
        // A king that starts on its goal would end the race.
        let home = if rules.name() == "racingkings" { home.min(1) } else { home };
        let letters = [Letter::ROOK, Letter::ROOK, laws.castling_king];
        for (file, letter) in files.into_iter().zip(letters) {
            if !irregular || rng.below(2) == 0 {
                setup.put(Square::at(file, home), Some(letter.of(color)));
            }
        }
        if rules.king() != laws.castling_king {
            setup.put(squares[rng.below(squares.len())], Some(rules.king().of(color)));
        }
    }
    for _ in 0..if rules.has_pockets() { rng.below(5) } else { 0 } {
        let piece = letters[rng.below(letters.len())].of(Color::ALL[rng.below(2)]);
        *setup.pockets.count_mut(piece) += u8::from(!laws.royal.has(piece.letter()));
    }
    setup.turn = Color::ALL[rng.below(2)];
    setup.rights = [Wing::ALL.map(|wing| Some(Right::Outermost(wing))); 2];
    setup.build(rules, None, Validation::None).unwrap()
}
