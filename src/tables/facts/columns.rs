//! Facts as columns.

use std::cell::OnceCell;

use arrow_array::types::{Int32Type, UInt64Type};

use super::list::{Fact, Measure, OF_PAWNS};
use crate::analysis::Phase;
use chess::{Color, Position, Rules};
use frame::builders::{Builder, Flags, Lists, Numbers, Of, Texts};
use tactics::pawn_structure;

/// Each of [`OF_PAWNS`], by colour.
type PawnCounts = [[u8; OF_PAWNS.len()]; 2];

/// The counts for each position of a line, from the first column that needs them.
pub type SharedPawns = OnceCell<Vec<Option<PawnCounts>>>;

/// Positions that follow each other in a game. Each makes a row.
pub struct Line<'a> {
    pub rules: &'a Rules,
    pub positions: &'a [Position],
    pub pawns: &'a SharedPawns,
}

/// `None` makes a null.
impl frame::Rows for Line<'static> {
    type Of<'a> = Option<Line<'a>>;
}

fn count_pawns(rules: &Rules, position: &Position) -> Option<PawnCounts> {
    let mut counts = PawnCounts::default();
    for color in Color::ALL {
        let pawns = pawn_structure(rules, position, color).ok()?;
        counts[color as usize] = OF_PAWNS.map(|(_, count)| count(&pawns) as u8);
    }
    Some(counts)
}

impl Line<'_> {
    fn pawn_counts(&self) -> &[Option<PawnCounts>] {
        let mut last_pawns = None;
        let mut counts = None;
        let counted = |position: &Position| {
            let pawns = Some(Color::ALL.map(|color| position.pawns(color)));
            if pawns != last_pawns {
                last_pawns = pawns;
                counts = count_pawns(self.rules, position);
            }
            counts
        };
        self.pawns.get_or_init(|| self.positions.iter().map(counted).collect())
    }
}

pub type FactColumn = frame::Column<Line<'static>>;

fn by_line<B: Builder>(add: impl Fn(&mut B, &Line) + Send + 'static) -> FactColumn {
    FactColumn::built(move |out, line| match line {
        Some(line) => add(out, line),
        None => out.add_nulls(1),
    })
}

fn each<B: Of<T>, T>(
    value: impl Fn(&Rules, &Position) -> Option<T> + Send + 'static,
) -> FactColumn {
    by_line(move |out: &mut B, line| {
        out.extend(line.positions.iter().map(|at| value(line.rules, at)))
    })
}

fn measured(Fact { measure, side }: Fact) -> FactColumn {
    type Ints = Numbers<Int32Type>;
    match measure {
        Measure::Pawns(index) => by_line(move |out: &mut Ints, line| {
            let counts = line.pawn_counts().iter();
            out.extend(counts.map(|all| Some(all.as_ref()?[side as usize][index].into())));
        }),
        Measure::Turn => each::<Texts, _>(|_, position| Some(position.turn().lower_name())),
        Measure::Flag(flag) => each::<Flags, _>(move |rules, at| flag(rules, at, side)),
        Measure::Phase => by_line(|out: &mut Texts, line| {
            let mut phase = Phase::first(line.rules);
            out.extend(line.positions.iter().map(|position| {
                phase = phase.map(|phase| phase.next(position));
                phase.map(Phase::name)
            }));
        }),
        Measure::Number(number) => each::<Ints, _>(move |rules, at| number(rules, at, side)),
    }
}

pub fn fact_column(name: &str) -> Option<FactColumn> {
    Some(match name {
        "fen" => by_line(|out: &mut Texts, line| {
            Position::fens(line.rules, line.positions, |fen| {
                out.push_with(|text| text.extend_from_slice(fen.as_bytes()))
            });
        }),
        "key" => by_line(|out: &mut Numbers<UInt64Type>, line| {
            let mut last = None;
            out.extend(line.positions.iter().map(|position| {
                let key =
                    last.map_or_else(|| position.key(), |(last, key)| position.key_from(last, key));
                last = Some((position, key));
                Some(key)
            }));
        }),
        "material_signature" => by_line(|out: &mut Texts, line| {
            line.positions.iter().for_each(|at| out.push_with(|text| signature(at, text)));
        }),
        "legal_moves" => each::<Lists<Texts>, _>(|rules, position| {
            let plays = position.legal_plays(rules).into_iter();
            let mut moves: Vec<_> = plays.map(|play| position.to_move(rules, play).uci()).collect();
            moves.sort_unstable_by(|one, other| one.as_bytes().cmp(other.as_bytes()));
            Some(moves)
        }),
        _ => measured(Fact::named(name)?),
    })
}

/// Such as `KRPvKR`. Other kinds follow the pawns, by letter.
fn signature(position: &Position, text: &mut Vec<u8>) {
    let mut counts = [0u8; 128];
    position.pieces().for_each(|(_, piece)| counts[usize::from(piece.symbol())] += 1);
    for color in [Color::White, Color::Black] {
        let end = text.len() + position.side(color).len() as usize;
        for &letter in b"KQRBNPACDEFGHIJLMOSTUVWXYZ" {
            let symbol = if color.is_white() { letter } else { letter.to_ascii_lowercase() };
            text.extend(std::iter::repeat_n(letter, counts[usize::from(symbol)].into()));
            if text.len() == end {
                break;
            }
        }
        if color.is_white() {
            text.push(b'v');
        }
    }
}
