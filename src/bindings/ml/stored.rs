//! Encoders and boards, as the pickles of environments and searches hold them.

use pyo3::prelude::*;

use super::args::Layouts;
use crate::chess::{PyRules, RulesArg, record_of, replayed};
use chess::Board;
use ml::chess::Encoder;

/// The names of the layouts, and the rules.
pub type StoredEncoder<R> = (String, String, R);

pub fn store_encoder(encoder: &Encoder) -> StoredEncoder<PyRules> {
    let Encoder { planes, actions, rules, .. } = encoder;
    (planes.name().into(), actions.name().into(), PyRules(rules.clone()))
}

pub fn restore_encoder((planes, actions, rules): StoredEncoder<RulesArg>) -> PyResult<Encoder> {
    Layouts::named(&planes, Some(&actions))?.encoder(rules.0, None, 0)
}

/// The first FEN, whether it is Chess960, the moves, and the rules unless they are the encoder's.
pub type StoredBoard<R> = (String, bool, String, Option<R>);

pub fn store_board(board: &Board, encoder: &Encoder) -> StoredBoard<PyRules> {
    let (fen, chess960, moves) = record_of(board);
    let own_rules = (*board.rules() != encoder.rules).then(|| PyRules(board.rules().clone()));
    (fen, chess960, moves, own_rules)
}

pub fn restore_board(stored: StoredBoard<RulesArg>, encoder: &Encoder) -> PyResult<Board> {
    let (fen, chess960, moves, rules) = stored;
    replayed(rules.map_or_else(|| encoder.rules.clone(), |rules| rules.0), &fen, chess960, &moves)
}
