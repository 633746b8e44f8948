//! The generator against a naive one that walks the strategies and makes every move.

use std::sync::Arc;

use super::*;
use crate::parallel::Stop;
use crate::rng::Rng;

type Grid = [Option<Piece>; 64];

fn grid_of(position: &Position) -> Grid {
    position.mailbox.0.map(Piece::from_symbol)
}

fn reaches(rules: &Rules, grid: &Grid, from: Square, to: Square, move_type: MoveType) -> bool {
    let Some(piece) = grid[from.index()] else { return false };
    rules.kind(piece.letter()).strategy.rays(piece.color(), move_type).iter().any(|ray| {
        ray.path(from).find(|&square| square == to || grid[square.index()].is_some()) == Some(to)
    })
}

fn in_check(rules: &Rules, grid: &Grid, us: Color) -> bool {
    let theirs = || Square::all().filter(|s| grid[s.index()].is_some_and(|p| p.color() != us));
    Square::all()
        .filter(|square| grid[square.index()] == Some(Letter::KING.of(us)))
        .any(|king| theirs().any(|from| reaches(rules, grid, from, king, MoveType::Attack)))
}

fn moved(grid: &Grid, from: Square, to: Square) -> Grid {
    let mut next = *grid;
    next[to.index()] = next[from.index()].take();
    next
}

fn naive_moves(rules: &Rules, position: &Position) -> Vec<String> {
    let (grid, us) = (grid_of(position), position.turn);
    let mut moves = Vec::new();
    for (from, to) in position.side(us).into_iter().flat_map(|f| Square::all().map(move |t| (f, t)))
    {
        let pawn = grid[from.index()] == Some(Letter::PAWN.of(us));
        let attacks = reaches(rules, &grid, from, to, MoveType::Attack);
        let next = moved(&grid, from, to);
        let possible = match grid[to.index()] {
            Some(other) => other.color() != us && attacks,
            None => reaches(rules, &grid, from, to, MoveType::Move),
        };
        let mut taken = next;
        taken[to.before(rules.double_step.step(us)).index()] = None;
        let en_passant =
            pawn && attacks && position.passed == Some(to) && !in_check(rules, &taken, us);
        if en_passant || possible && !in_check(rules, &next, us) {
            if pawn && to.rank() == us.rank(7) {
                moves.extend(rules.promotions().iter().map(|&l| Move::new(from, to, Some(l))));
            } else {
                moves.push(Move::new(from, to, None));
            }
        }
    }
    for castle in Wing::ALL.into_iter().filter_map(|wing| position.castling_right(us, wing)) {
        let span =
            |a: Square, b: Square| Square::all().filter(move |&s| a.min(b) <= s && s <= a.max(b));
        let Castle { king, rook } = castle;
        let mut rest = grid;
        let (king_piece, rook_piece) = (rest[king.index()].take(), rest[rook.index()].take());
        let clear = span(king, castle.king_to())
            .chain(span(rook, castle.rook_to()))
            .all(|s| rest[s.index()].is_none());
        (rest[castle.king_to().index()], rest[castle.rook_to().index()]) = (king_piece, rook_piece);
        let mut crossed =
            span(king, castle.king_to()).filter(|&s| s == king || s != castle.king_to());
        if clear
            && crossed.all(|s| !in_check(rules, &moved(&grid, king, s), us))
            && !in_check(rules, &rest, us)
        {
            moves.push(position.to_move(rules, castle.play()));
        }
    }
    sorted(moves.into_iter())
}

fn sorted(moves: impl Iterator<Item = Move>) -> Vec<String> {
    let mut moves: Vec<String> = moves.map(|mv| mv.to_string()).collect();
    moves.sort();
    moves
}

fn random_steps(rng: &mut Rng) -> Vec<Direction> {
    let range = [1, 1, 2, 3][rng.below(4)];
    let part = |rng: &mut Rng| rng.below(2 * range + 1) as i128 - range as i128;
    match rng.below(6) {
        0 => Direction::ORTHOGONAL.to_vec(),
        1 => Direction::DIAGONAL.to_vec(),
        2 => Direction::KNIGHT.to_vec(),
        _ => (0..=rng.below(7)).filter_map(|_| Direction::new(part(rng), part(rng))).collect(),
    }
}

fn random_strategy(rng: &mut Rng) -> Strategy {
    let steps = random_steps(rng);
    let part = match rng.below(6) {
        0 | 1 => Strategy::unlimited(&steps),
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

fn random_rules(rng: &mut Rng) -> Rules {
    loop {
        let mut kinds = Vec::new();
        for letter in ["a", "c", "z", "b", "r", "k", "p"] {
            if "acz".contains(letter) || rng.below(3) == 0 {
                kinds.push(Arc::new(
                    PieceKind::new(letter, letter, random_strategy(rng), 0.0).unwrap(),
                ));
            }
        }
        if let Ok(rules) = Rules::new(&kinds, "qaz") {
            return rules;
        }
    }
}

/// Sparse back ranks with castling rights, and now and then a board with no king or with two.
fn random_position(rng: &mut Rng, rules: &Rules) -> Position {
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
        let files = if rng.below(2) == 0 { [0, 7, 4] } else { [0; 3].map(|_| rng.below(8) as u8) };
        for (file, letter) in files.into_iter().zip([Letter::ROOK, Letter::ROOK, Letter::KING]) {
            if !irregular || rng.below(2) == 0 {
                grid[Square::at(file, color.rank(0)).index()] = Some(letter.of(color));
            }
        }
    }
    let mut setup = Setup::empty();
    setup.place(rules, grid);
    setup.turn = Color::ALL[rng.below(2)];
    setup.rights = [Wing::ALL.map(|wing| Some(Right::Outermost(wing))); 2];
    setup.build(rules, None, Validation::None).unwrap()
}

fn check_position(rules: &Rules, position: &Position, every_pair: bool) {
    let fen = position.fen(rules);
    let plays = position.legal_plays(rules);
    let moves = sorted(plays.iter().map(|&play| position.to_move(rules, play)));
    assert_eq!(
        moves,
        naive_moves(rules, position),
        "{fen} under {:?}",
        rules.kinds().collect::<Vec<_>>()
    );
    assert_eq!(
        position.is_check(rules),
        in_check(rules, &grid_of(position), position.turn),
        "{fen}"
    );
    let reread =
        Position::from_fen(rules, fen.as_str(), Some(position.chess960), Validation::None).unwrap();
    assert!(reread.repeats(position), "{fen}");

    let judge = Judge { rules, position };
    let mut replies = 0;
    for &play in &plays {
        let san = position.san(rules, play);
        assert_eq!(
            position.resolve(rules, Notation::parse(san.as_bytes()).unwrap()),
            Some(play),
            "{san} in {fen}"
        );
        assert_eq!(
            position.playable(rules, position.to_move(rules, play)),
            Some(play),
            "{san} in {fen}"
        );
        assert!(!every_pair || judge.text(san.as_str()).reason.is_none(), "{san} in {fen}");
        replies += position.after(rules, play).legal_move_count(rules);
    }
    assert_eq!(position.perft(rules, 2, 1, &Stop::never()), Ok(replies), "{fen}");
    for from in position.side(position.turn).when(every_pair) {
        for mv in
            Square::all().flat_map(|to| [None, Some(Letter::QUEEN)].map(|l| Move::new(from, to, l)))
        {
            let play = position.playable(rules, mv);
            assert!(play.is_none_or(|play| plays.contains(&play)), "{mv} in {fen}");
            assert_eq!(judge.squares(mv).reason.is_none(), play.is_some(), "{mv} in {fen}");
        }
    }
}

fn check_random_games(rng: &mut Rng, rules: &Rules, games: usize) {
    for _ in 0..games {
        let mut position = random_position(rng, rules);
        for ply in 0..6 {
            check_position(rules, &position, ply == 3);
            let plays = position.legal_plays(rules);
            // Prefer a double step that can be answered en passant: chance alone gives few.
            let tempting =
                plays.iter().find(|&&play| position.after(rules, play).en_passant().is_some());
            let Some(&play) = tempting.or(plays.get(rng.below(plays.len()))) else { break };
            position.apply(rules, play);
        }
    }
}

#[test]
fn random_strategies_agree_with_make_and_test() {
    let mut rng = Rng::new(1);
    for _ in 0..200 {
        let rules = random_rules(&mut rng);
        check_random_games(&mut rng, &rules, 6);
    }
}

#[test]
fn standard_pieces_agree_with_make_and_test() {
    check_random_games(&mut Rng::new(2), Rules::standard(), 400);
}

#[test]
fn the_fast_path_goes_by_what_pieces_do() {
    let kind =
        |name, letter, strategy| Arc::new(PieceKind::new(name, letter, strategy, 0.0).unwrap());
    let straight = Strategy::limited(&Direction::ORTHOGONAL, 7).unwrap();
    let slanted = Strategy::unlimited(&Direction::DIAGONAL);
    let step = Strategy::pawn(&[Direction::NORTH], &[], Some(2)).unwrap();
    let take =
        Strategy::leaper(&[Direction::NORTHEAST, Direction::NORTHWEST]).only(MoveType::Attack);
    let king =
        Strategy::leaper(&Direction::DIAGONAL).union(&Strategy::leaper(&Direction::ORTHOGONAL));
    let rebuilt = [
        kind("foot", "p", step.union(&take)),
        kind("horse", "h", Strategy::leaper(&Direction::KNIGHT)),
        kind("lady", "l", slanted.union(&straight)),
        kind("elephant", "e", slanted),
        kind("tower", "r", straight),
        kind("shah", "k", king),
    ];
    let rules = Rules::new(&rebuilt, "lreh").unwrap();
    assert!(!rules.is_exotic());
    let fen = "r3k2r/p1pplpe1/eh2php1/3PH3/1p2P3/2H2L1p/PPPEEPPP/R3K2R w KQkq - 0 1";
    let kiwipete = Position::from_fen(&rules, fen, None, Validation::Reachable).unwrap();
    assert_eq!(kiwipete.perft(&rules, 4, 2, &Stop::never()), Ok(4_085_603));

    let short_rook = kind("rook", "r", Strategy::limited(&Direction::ORTHOGONAL, 6).unwrap());
    assert!(Rules::new(&[short_rook], "q").unwrap().is_exotic());
}
