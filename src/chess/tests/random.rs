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
        7 => Strategy::hopper(&steps, [None, Some(1), Some(2)][rng.below(3)]).unwrap(),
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

pub fn random_rules(rng: &mut Rng) -> Rules {
    loop {
        let mut kinds = Vec::new();
        for letter in ["a", "c", "z", "b", "r", "k", "p"] {
            if "acz".contains(letter) || rng.below(3) == 0 {
                kinds.push(Arc::new(
                    PieceKind::new(letter, letter, random_strategy(rng), 0.0).unwrap(),
                ));
            }
        }
        let bases: Vec<_> = Rules::built_in().collect();
        let base = bases[if rng.below(4) == 0 { 0 } else { rng.below(bases.len()) }];
        let mut side = || if rng.below(3) == 0 { 4 + rng.below(5) } else { 8 };
        let files = side();
        let ranks = side();
        let white = if base.name() == "horde" { "N" } else { "K" };
        let empty = format!("{files}/").repeat(ranks - 2);
        let start = format!("{empty}{0}nk/{white}N{0}", files - 2);
        let changes = Changes {
            kinds: &kinds,
            promotions: Some("qaz"),
            size: Size::new(files as i128, ranks as i128),
            start: Some(&start),
            name: None,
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
    let mut grid = [None; 64];
    for _ in 0..rng.below(20) {
        let letter = letters[rng.below(letters.len())];
        if letter != Letter::KING || irregular {
            grid[rng.below(64)] = Some(letter.of(Color::ALL[rng.below(2)]));
        }
    }
    for color in Color::ALL {
        let width = rules.size().files();
        let home = rules.size().rank(color, 0);
        let files = [0, width - 1, width / 2];
        let files =
            if rng.below(2) == 0 { files } else { files.map(|_| rng.below(width.into()) as u8) };
        // A king that starts on its goal would end the race.
        let home = if rules.name() == "racingkings" { home.min(1) } else { home };
        for (file, letter) in files.into_iter().zip([Letter::ROOK, Letter::ROOK, Letter::KING]) {
            if !irregular || rng.below(2) == 0 {
                grid[Square::at(file, home).index()] = Some(letter.of(color));
            }
        }
    }
    for square in !rules.squares {
        grid[square.index()] = None;
    }
    let mut setup = Setup::empty();
    setup.place(rules, grid);
    for _ in 0..if rules.has_pockets() { rng.below(5) } else { 0 } {
        let piece = letters[rng.below(letters.len())].of(Color::ALL[rng.below(2)]);
        *setup.pockets.count_mut(piece) += u8::from(piece.letter() != Letter::KING);
    }
    setup.turn = Color::ALL[rng.below(2)];
    setup.rights = [Wing::ALL.map(|wing| Some(Right::Outermost(wing))); 2];
    setup.build(rules, None, Validation::None).unwrap()
}
