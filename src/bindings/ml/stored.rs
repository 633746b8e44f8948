//! Encoders and boards, as the pickles of environments and searches hold them.

use std::sync::Arc;

use pyo3::prelude::*;

use super::args::Layouts;
use crate::args::Object;
use crate::chess::{MoveArg, PyBoard, RulesArg};
use crate::errors::OrRaise;
use chess::{Board, Position, Rules, Validation};
use ml::chess::Encoder;

fn rules_object<'py>(py: Python<'py>, rules: &Arc<Rules>) -> PyResult<Object<'py>> {
    Bound::new(py, PyBoard::from(Board::new(rules.clone(), rules.start())))?.getattr("rules")
}

/// The names of the layouts, and the rules.
pub type StoredEncoder<R> = (String, String, R);

pub fn store_encoder<'py>(
    py: Python<'py>,
    encoder: &Encoder,
) -> PyResult<StoredEncoder<Object<'py>>> {
    let Encoder { planes, actions, rules, .. } = encoder;
    Ok((planes.name().into(), actions.name().into(), rules_object(py, rules)?))
}

pub fn restore_encoder((planes, actions, rules): StoredEncoder<RulesArg>) -> PyResult<Encoder> {
    Layouts::named(&planes, Some(&actions))?.encoder(rules.0, None, 0)
}

/// The first FEN, whether it is Chess960, the moves, and the rules unless they are the encoder's.
pub type StoredBoard<R> = (String, bool, String, Option<R>);

/// Unlike a board's own pickle, this names an en passant square on which nothing can capture, since
/// planes that show the past tell the difference.
pub fn store_board<'py>(
    py: Python<'py>,
    board: &Board,
    encoder: &Encoder,
) -> PyResult<StoredBoard<Object<'py>>> {
    let rules = board.rules();
    let root = board.root();
    let mut fields: Vec<String> = root.fen(rules).as_str().split(' ').map(Into::into).collect();
    if let Some(passed) = root.passed().filter(|_| rules.is_standard()) {
        fields[3] = passed.to_string();
    }
    let moves: Vec<_> = board.moves().map(|mv| mv.to_string()).collect();
    let own = (*rules != encoder.rules).then(|| rules_object(py, rules)).transpose()?;
    Ok((fields.join(" "), root.is_chess960(), moves.join(" "), own))
}

pub fn restore_board(
    (fen, chess960, moves, rules): StoredBoard<RulesArg>,
    encoder: &Encoder,
) -> PyResult<Board> {
    let rules = rules.map_or_else(|| encoder.rules.clone(), |rules| rules.0);
    let root = Position::from_fen(&rules, &fen, Some(chess960), Validation::None).or_raise()?;
    let mut board = Board::new(rules, root);
    for uci in moves.split_whitespace() {
        board.push(MoveArg::play_uci(uci, &board)?);
    }
    Ok(board)
}
