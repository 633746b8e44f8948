//! `str` and `repr` of a `Board`.

use pyo3::prelude::*;

use crate::chess::rules::PyRules;
use chess::{Board, Color, Position, Rules, Square, Validation};

/// The ranks from the last to the first, and under them any pockets.
pub fn diagram(position: &Position, rules: &Rules) -> String {
    let symbol = |square| position.piece_at(square).map_or('.', |piece| piece.symbol().into());
    let rank = |rank| {
        let symbols = (0..rules.size().files()).map(|file| symbol(Square::at(file, rank)).into());
        symbols.collect::<Vec<String>>().join(" ")
    };
    let mut lines: Vec<String> = (0..rules.size().ranks()).rev().map(rank).collect();
    if rules.has_pockets() {
        let pocket = |color| {
            position.pocket(color).map(move |(letter, count)| {
                char::from(letter.of(color).symbol()).to_string().repeat(count.into())
            })
        };
        lines.push(format!("[{}]", Color::ALL.into_iter().flat_map(pocket).collect::<String>()));
    }
    lines.join("\n")
}

pub fn repr(py: Python<'_>, board: &Board) -> PyResult<String> {
    let rules = board.rules();
    let position = board.position();
    let mut text = format!("Board('{}'", position.fen(rules));
    match PyRules::unless_standard(rules) {
        Some(_) if rules.is_built_in() => text += &format!(", rules='{}'", rules.name()),
        Some(rules) => text += &format!(", rules={}", rules.__repr__(py)?),
        None => {}
    }
    if position.is_chess960() {
        text += ", chess960=True";
    }
    if position.validate(rules, Validation::Reachable).is_err() {
        text += ", validate=False";
    }
    Ok(text + ")")
}
