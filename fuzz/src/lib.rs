//! What the chess targets do with any position that a parser accepts.

use std::sync::{Arc, LazyLock};

use base::parallel::Stop;
use base::rng::Rng;
use chess::*;

/// The built-in games, and rules with a rider, a hopper, a lame leaper, a leaping king and a pawn
/// that moves and takes alike.
pub static RULES: LazyLock<Vec<Arc<Rules>>> = LazyLock::new(|| {
    let kind = |letter, strategy| Arc::new(PieceKind::new(letter, letter, strategy, 1.0).unwrap());
    let pawn = Strategy::pawn(&[Direction::NORTH], &Direction::DIAGONAL, Some(1)).unwrap();
    let kinds = [
        kind("n", Strategy::unlimited(&Direction::KNIGHT)),
        kind("k", Strategy::limited(&Direction::ORTHOGONAL, 2).unwrap()),
        kind("p", pawn.union(&Strategy::leaper(&[Direction::NORTHEAST]))),
        kind("x", Strategy::limited(&Direction::DIAGONAL, 3).unwrap()),
        kind("b", Strategy::from_betza("nAgQ").unwrap()),
    ];
    Rules::built_in().cloned().chain([Arc::new(Rules::new(&kinds, "qx").unwrap())]).collect()
});

/// Plays a few random moves, and checks that every way of asking gives the same answer.
pub fn play(rules: &Arc<Rules>, position: Position) {
    let (mut board, mut rng) = (Board::new(rules.clone(), position), Rng::new(position.key()));
    for _ in 0..4 {
        let position = *board.position();
        let (fen, chess960) = (position.fen(rules), Some(position.is_chess960()));
        let reread = Position::from_fen(rules, fen.as_str(), chess960, Validation::None).unwrap();
        // In Chess960 no FEN can say which of two kings on a rank has the rights.
        let kings = |color| position.squares_of(rules.laws().castling_king.of(color));
        let has_twins = Color::ALL.into_iter().any(|color| kings(color).several());
        assert!(reread.repeats(&position) || position.is_chess960() && has_twins, "{fen}");
        let plays = position.legal_plays(rules);
        let mut square = || Square::new(rng.below(Square::COUNT.into()) as u8);
        let guess = Move::new(square(), square(), None);
        let legal = position.playable(rules, guess).is_some_and(|play| plays.contains(&play));
        assert_eq!(board.judge().squares(guess).reason.is_none(), legal, "{guess} in {fen}");
        board.outcome(true);
        let Some(&play) = plays.get(rng.below(plays.len())) else { break };
        let san = position.san(rules, play);
        assert_eq!(
            position.resolve(rules, rules.grammar().parse(san.as_bytes()).unwrap()),
            Some(play)
        );
        assert_eq!(board.try_push(position.to_move(rules, play)), Some(play), "{san} in {fen}");
    }
    let plays = position.legal_plays(rules).into_iter();
    let replies = plays.map(|play| position.after(rules, play).legal_move_count(rules)).sum();
    assert_eq!(position.perft(rules, 2, 1, &Stop::never()), Ok(replies));
}
