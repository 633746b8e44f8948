//! The name and the meaning of each fact that is a number, a flag or one of a few words.

use chess::{Bitboard, Color, Position, Rules};
use tactics::{PawnStructure, bishop_pair, hanging, king_attackers, mobility, pawn_structure};

type Question<T> = fn(&Rules, &Position, Color) -> Option<T>;

#[derive(Clone, Copy, Debug)]
pub enum Measure {
    /// An index in [`OF_PAWNS`].
    Pawns(usize),
    Turn,
    Flag(Question<bool>),
    Phase,
    Number(Question<i32>),
}

type Count = fn(&PawnStructure) -> u32;

/// Named after `white_` or `black_`. They change only when a pawn moves or is taken.
pub const OF_PAWNS: [(&str, Count); 5] = [
    ("passed_pawns", |pawns| pawns.passed.len()),
    ("isolated_pawns", |pawns| pawns.isolated.len()),
    ("doubled_pawns", |pawns| pawns.doubled.len()),
    ("backward_pawns", |pawns| pawns.backward.len()),
    ("pawn_islands", |pawns| pawns.islands),
];

/// Named after `white_` or `black_`.
const OF_PIECES: [(&str, Measure); 5] = [
    ("isolated_queen_pawn", Measure::Flag(isolated_queen_pawn)),
    ("bishop_pair", Measure::Flag(|_, at, side| Some(bishop_pair(at, side)))),
    ("mobility", Measure::Number(|rules, at, side| Some(mobility(rules, at, side) as i32))),
    (
        "king_attackers",
        Measure::Number(|rules, at, side| Some(king_attackers(rules, at, side)? as i32)),
    ),
    (
        "hanging",
        Measure::Number(|rules, at, side| Some(hanging(rules, at, side).ok()?.len() as i32)),
    ),
];

const OF_BOARD: [(&str, Measure); 7] = [
    ("color", Measure::Turn),
    ("phase", Measure::Phase),
    ("move_number", Measure::Number(move_number)),
    ("material", Measure::Number(material)),
    ("legal_move_count", Measure::Number(|rules, at, _| Some(at.legal_move_count(rules) as i32))),
    ("is_check", Measure::Flag(|rules, at, _| Some(at.is_check(rules)))),
    ("is_checkmate", Measure::Flag(|rules, at, _| Some(at.is_checkmate(rules)))),
];

fn isolated_queen_pawn(rules: &Rules, position: &Position, side: Color) -> Option<bool> {
    let d_file = Bitboard::file(3);
    Some((pawn_structure(rules, position, side).ok()?.isolated & d_file).any())
}

fn move_number(_: &Rules, position: &Position, _: Color) -> Option<i32> {
    Some(position.fullmove_number().try_into().unwrap_or(i32::MAX))
}

fn material(rules: &Rules, position: &Position, side: Color) -> Option<i32> {
    Some((position.material(rules, side) - position.material(rules, !side)).round() as i32)
}

#[derive(Clone, Copy, Debug)]
pub struct Fact {
    pub measure: Measure,
    /// Whose fact it is. One of the whole board is seen from White's side, until it is mirrored.
    pub side: Color,
}

fn of_a_side() -> impl Iterator<Item = (&'static str, Measure)> {
    let pawns = OF_PAWNS.iter().enumerate().map(|(index, fact)| (fact.0, Measure::Pawns(index)));
    pawns.chain(OF_PIECES)
}

/// The names of the facts that each side has, for an error.
pub fn side_names() -> String {
    let names =
        of_a_side().flat_map(|(name, _)| [format!("white_{name}"), format!("black_{name}")]);
    names.collect::<Vec<_>>().join(", ")
}

impl Fact {
    pub fn named(name: &str) -> Option<Self> {
        let (side, found) = match name.split_once('_') {
            Some(("white", rest)) => (Color::White, of_a_side().find(|fact| fact.0 == rest)),
            Some(("black", rest)) => (Color::Black, of_a_side().find(|fact| fact.0 == rest)),
            _ => (Color::White, OF_BOARD.into_iter().find(|fact| fact.0 == name)),
        };
        Some(Self { measure: found?.1, side })
    }

    /// Every name, for an error.
    pub fn names() -> String {
        format!("{}, {}", OF_BOARD.map(|(name, _)| name).join(", "), side_names())
    }
}
