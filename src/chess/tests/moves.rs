//! The generator, and everything that must agree with it, against the naive one.

use std::sync::Arc;

use super::naive::{Grid, Naive, grid_of};
use super::random::{random_position, random_rules};
use crate::*;
use base::parallel::Stop;
use base::rng::Rng;

fn sorted(moves: impl Iterator<Item = (Move, Grid)>) -> Vec<(String, Grid)> {
    let mut moves: Vec<_> = moves.map(|(mv, grid)| (mv.to_string(), grid)).collect();
    moves.sort_by(|a, b| a.0.cmp(&b.0));
    moves
}

fn check_position(board: &Board, every_pair: bool) {
    let rules = &**board.rules();
    let position = board.position();
    let fen = position.fen(rules);
    let plays = position.legal_plays(rules);
    let made = plays
        .iter()
        .map(|&play| (position.to_move(rules, play), grid_of(&position.after(rules, play))));
    let naive = Naive(rules);
    let over = position.variant_ending(rules).is_some();
    let found = sorted(made);
    let expected = sorted(naive.moves(position).into_iter().filter(|_| !over));
    let names = |moves: &[(String, Grid)]| moves.iter().map(|mv| mv.0.clone()).collect::<Vec<_>>();
    assert_eq!(names(&found), names(&expected), "{fen} under {:?}", rules.definition());
    assert!(found == expected, "{fen} under {:?}", rules.definition());
    assert_eq!(
        position.is_check(rules),
        naive.in_check(&grid_of(position), position.turn),
        "{fen}"
    );
    let reread =
        Position::from_fen(rules, fen.as_str(), Some(position.chess960), Validation::None).unwrap();
    // In Chess960 no FEN can say which of two kings on a rank has the rights.
    let has_twin = |color: Color| {
        let rank = SquareSet::rank(position.castlers[color as usize].rank());
        (position.squares_of(rules.laws.castling_king.of(color)) & rank).several()
    };
    if !(position.chess960 && Color::ALL.into_iter().any(has_twin)) {
        assert!(reread.repeats(position), "{fen} under {:?}", rules.definition());
        assert_eq!(board.key(), reread.key(), "{fen}");
    }
    assert_eq!(board.checkers().any(), reread.is_check(rules), "{fen}");

    let judge = Judge { rules, position };
    let mut replies = 0;
    for &play in &plays {
        let san = position.san(rules, play);
        assert_eq!(
            position.resolve(rules, rules.grammar().parse(san.as_bytes()).unwrap()),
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
    for to in rules.size().padded().squares().when(every_pair) {
        let steps = position.side(position.turn).into_iter();
        let steps =
            steps.flat_map(|from| [None, Some(Letter::QUEEN)].map(|l| Move::new(from, to, l)));
        for mv in steps.chain([Letter::PAWN, Letter::ROOK].map(|letter| Move::dropping(letter, to)))
        {
            let play = position.playable(rules, mv);
            assert!(play.is_none_or(|play| plays.contains(&play)), "{mv} in {fen}");
            assert_eq!(board.playable(mv), play, "{mv} in {fen}");
            assert_eq!(judge.squares(mv).reason.is_none(), play.is_some(), "{mv} in {fen}");
        }
    }
}

fn check_random_games(rng: &mut Rng, rules: &Arc<Rules>, games: usize) {
    for _ in 0..games {
        let mut board = Board::new(rules.clone(), random_position(rng, rules));
        let mut seen = vec![];
        for ply in 0..6 {
            check_position(&board, ply == 3);
            let position = *board.position();
            let plays = board.position().legal_plays(rules);
            // Prefer a double step that can be answered en passant: chance alone gives few.
            let tempting =
                plays.iter().find(|&&play| position.after(rules, play).en_passant().is_some());
            let Some(&play) = tempting.or(plays.get(rng.below(plays.len()))) else { break };
            seen.push(position);
            board.push(play);
        }
        for before in seen.iter().rev() {
            board.pop();
            assert!(
                board.position().equals(before) && board.position().passed() == before.passed()
            );
            assert_eq!(board.key(), before.key());
        }
    }
}

#[test]
fn random_compositions_agree_with_make_and_test() {
    let mut rng = Rng::new(1);
    for _ in 0..600 {
        let rules = Arc::new(random_rules(&mut rng));
        check_random_games(&mut rng, &rules, 4);
    }
}

#[test]
fn built_in_games_agree_with_make_and_test() {
    for rules in Rules::built_in() {
        check_random_games(&mut Rng::new(2), rules, if rules.is_standard() { 400 } else { 60 });
    }
}

#[test]
fn no_check_that_a_move_has_given_is_called_impossible() {
    let rules = Rules::standard();
    let mut rng = Rng::new(3);
    let mut doubles = 0;
    for _ in 0..40_000 {
        let start = random_position(&mut rng, rules);
        if start.validate(rules, Validation::Reachable).is_err() {
            continue;
        }
        for play in start.legal_plays(rules) {
            let next = start.after(rules, play);
            assert_eq!(next.validate(rules, Validation::Reachable), Ok(()), "{}", next.fen(rules));
            doubles += usize::from(next.checkers_of(rules, next.turn).several());
        }
    }
    assert!(doubles > 50, "{doubles}");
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
    assert!(!rules.general);
    let fen = "r3k2r/p1pplpe1/eh2php1/3PH3/1p2P3/2H2L1p/PPPEEPPP/R3K2R w KQkq - 0 1";
    let kiwipete = Position::from_fen(&rules, fen, None, Validation::Reachable).unwrap();
    assert_eq!(kiwipete.perft(&rules, 4, 2, &Stop::never()), Ok(4_085_603));

    let short_rook = kind("rook", "r", Strategy::limited(&Direction::ORTHOGONAL, 6).unwrap());
    assert!(Rules::new(&[short_rook], "q").unwrap().general);
}
