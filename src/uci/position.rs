//! Telling an engine the game.

use std::fmt::Write;

use chess::{Board, Play, Rules};

/// The values of `UCI_Variant` that would mean these rules, the usual one first. Rules of one's own
/// go by their name, unless that is a built-in game's.
pub fn variant_names(rules: &Rules) -> Vec<&str> {
    let plays_as_base = rules.played_as().is_some();
    match rules.base().name() {
        _ if rules.is_standard() => vec!["chess", "standard", "normal"],
        _ if !plays_as_base && Rules::named(rules.name()).is_some() => vec![],
        _ if !plays_as_base => vec![rules.name()],
        "threecheck" => vec!["3check", "threecheck"],
        name => vec![name],
    }
}

/// The `position` command, with the moves so far, by which an engine sees repetitions. It begins
/// after the last pass, which engines do not take.
///
/// ```
/// use chess::{Board, Move, Rules};
///
/// let mut board = Board::new(Rules::standard().clone(), Rules::standard().start());
/// board.try_push(Move::from_uci(b"e2e4").unwrap());
/// assert_eq!(uci::position_command(&board), "position startpos moves e2e4");
/// ```
pub fn position_command(board: &Board) -> String {
    let rules = board.rules();
    let mut root = *board.position();
    let mut plays = Vec::new();
    for (before, play) in board.earlier().take_while(|&(_, play)| play != Play::PASS) {
        root = before;
        plays.push(play);
    }
    let mut command = if rules.is_standard() && root.equals(&Rules::standard().start()) {
        "position startpos".to_owned()
    } else {
        format!("position fen {}", root.fen(rules))
    };
    command += if plays.is_empty() { "" } else { " moves" };
    for &play in plays.iter().rev() {
        let _ = write!(command, " {}", root.to_move(rules, play));
    }
    command
}
