//! The columns that describe a move.

use std::sync::Arc;

use arrow_array::Int32Array;
use arrow_array::types::{Float64Type, Int32Type};

use super::study::{Column, Study, needs, notes};
use super::timing::timings;
use crate::analysis::Score;
use crate::facts::{FactColumn, Line, fact_column};
use chess::{Piece, Play, PlayKind, Position, Rules};
use frame::builders::{Builder, Lists, Numbers, Of, Texts};
use pgn::{Eval, depth, elapsed};
use tactics::{Themes, motifs, see};

pub const DEFAULTS: &[&str] = &["game", "ply", "uci", "clock", "eval_cp", "mate"];
#[rustfmt::skip]
pub const EXTRAS: &[&str] = &[
    "san", "fen", "key", "piece", "captured", "is_check", "material", "legal_move_count", "comment",
    "color", "move_number", "mover_elo", "opponent_elo", "clock_before", "time_spent",
    "eval_cp_before", "mate_before", "fen_after", "key_after", "material_signature",
    "is_checkmate", "nags", "phase", "win_percent", "accuracy", "judgement", "depth", "see",
    "motifs",
];
/// Those that a game's tags have a say in.
pub const WITH_TAGS: &[&str] = &["mover_elo", "opponent_elo", "clock_before", "time_spent"];

type Ints = Numbers<Int32Type>;
type Floats = Numbers<Float64Type>;

/// A fact about the position before each move, or with an `offset` of 1, after it.
fn of_position(name: &str, offset: usize) -> Option<Column> {
    let column = Column::new(
        fact_column(name)?,
        move |fact, rows| {
            let positions = &rows.study.positions[offset..][..rows.count];
            fact.add(&Some(Line { rules: &rows.game.rules, positions, pawns: &rows.study.pawns }));
        },
        FactColumn::finish,
    );
    Some(column.needing(needs::POSITIONS))
}

/// A value for each move, from the position before it.
fn of_play<B: Of<T>, T: 'static>(value: fn(&Rules, &Position, Play) -> Option<T>) -> Column {
    Column::built(move |out: &mut B, rows| {
        let (game, line) = (rows.game, rows.study.before().iter());
        out.extend(
            line.zip(&game.plays).map(|(position, &play)| value(&game.rules, position, play)),
        );
    })
    .needing(needs::POSITIONS)
}

/// A value from each of the notes in a `part` of the study, which belong to the moves `delay` plies later.
fn of_notes<B: Of<T>, T, N: Copy>(
    part: impl Fn(&Study) -> &[Option<N>] + Send + 'static,
    delay: usize,
    value: impl Fn(N) -> Option<T> + Send + 'static,
) -> Column {
    Column::built(move |out: &mut B, rows| {
        let notes = part(rows.study);
        let notes = &notes[..notes.len().saturating_sub(delay)];
        out.add_nulls(rows.count - notes.len());
        out.extend(notes.iter().map(|&note| value(note?)));
    })
}

fn centipawns(delay: usize) -> Column {
    let value = |eval| if let Eval::Centipawns(score) = eval { Some(score) } else { None };
    of_notes::<Ints, _, _>(|study| &study.evals, delay, value).needing(needs::EVALS)
}

fn mate(delay: usize) -> Column {
    let value = |eval| if let Eval::Mate(moves) = eval { Some(moves) } else { None };
    of_notes::<Ints, _, _>(|study| &study.evals, delay, value).needing(needs::EVALS)
}

fn elo(is_movers: bool) -> Column {
    Column::built(move |out: &mut Ints, rows| {
        let elos = [false, true].map(|white| rows.game.tags.elo(white == is_movers));
        out.extend(rows.study.before().iter().map(|position| elos[position.turn() as usize]));
    })
    .needing(needs::POSITIONS)
}

fn clock_before() -> Column {
    Column::built(|out: &mut Floats, rows| {
        out.add_nulls(rows.count - rows.study.clocks.len());
        out.extend(timings(rows.game, &rows.study.clocks).into_iter().map(|[before, _]| before));
    })
    .needing(needs::CLOCKS)
}

/// What the comment says, or else what the clocks show.
fn time_spent() -> Column {
    Column::built(|out: &mut Floats, rows| {
        let stated = notes(rows.game, elapsed);
        let timings = timings(rows.game, &rows.study.clocks);
        let spent =
            |index: usize| stated.get(index).copied().flatten().or_else(|| timings.get(index)?[1]);
        out.extend((0..rows.count).map(spent));
    })
    .needing(needs::CLOCKS)
}

fn letter(piece: Piece) -> &'static str {
    let index = piece.letter().index();
    &"abcdefghijklmnopqrstuvwxyz"[index - 1..index]
}

pub fn column(name: &str) -> Option<Column> {
    Some(match name {
        "ply" => Column::new(
            Vec::new(),
            |plies, rows| plies.extend(1..rows.count as i32 + 1),
            |plies, _| Arc::new(Int32Array::from(plies)),
        ),
        "uci" => Column::built(|out: &mut Texts, rows| {
            out.extend_padded(rows.game.moves().map(|mv| {
                let uci = mv.uci();
                (*uci.padded().0, uci.padded().1)
            }));
        }),
        "san" => of_play::<Texts, _>(|rules, position, play| Some(position.san(rules, play))),
        "piece" => of_play::<Texts, _>(|_, position, play| match play.kind {
            PlayKind::Pass => None,
            PlayKind::Drop(kind) => Some(letter(kind.of(position.turn()))),
            _ => position.piece_at(play.from).map(letter),
        }),
        "captured" => of_play::<Texts, _>(|_, position, play| position.captured(play).map(letter)),
        "see" => of_play::<Floats, _>(|rules, position, play| see(rules, position, play).ok()),
        "motifs" => of_play::<Lists<Texts>, _>(|rules, position, play| {
            motifs(rules, position, play).ok().map(Themes::names)
        }),
        "is_check" | "is_checkmate" => of_position(name, 1)?,
        "fen_after" => of_position("fen", 1)?,
        "key_after" => of_position("key", 1)?,
        "mover_elo" => elo(true),
        "opponent_elo" => elo(false),
        "comment" => Column::built(|out: &mut Texts, rows| {
            let mut next = 0;
            for (index, comment) in
                rows.game.comments().take_while(|(index, _)| *index < rows.count)
            {
                out.add_nulls(index - next);
                out.push(Some(comment).filter(|text| !text.is_empty()));
                next = index + 1;
            }
            out.add_nulls(rows.count - next);
        }),
        "nags" => Column::built(|out: &mut Lists<Ints>, rows| {
            out.extend(rows.game.nags().map(|nags| Some(nags.map(|nag| nag as i32))));
        }),
        "clock" => of_notes::<Floats, _, _>(|study| &study.clocks, 0, Some).needing(needs::CLOCKS),
        "clock_before" => clock_before(),
        "time_spent" => time_spent(),
        "depth" => Column::built(|out: &mut Ints, rows| {
            let depths = if rows.study.has_commas { Vec::new() } else { notes(rows.game, depth) };
            out.add_nulls(rows.count - depths.len());
            out.extend(depths.into_iter());
        })
        .needing(needs::EVALS),
        "eval_cp" => centipawns(0),
        "eval_cp_before" => centipawns(1),
        "mate" => mate(0),
        "mate_before" => mate(1),
        "win_percent" => Column::built(|out: &mut Floats, rows| {
            let Study { evals, positions, .. } = rows.study;
            out.add_nulls(rows.count - evals.len());
            let scores =
                evals.iter().zip(positions).map(|(&eval, at)| Some(Score::after(at.turn(), eval?)));
            out.extend(scores.map(|score| score.map(Score::win_percent)));
        })
        .needing(needs::SWINGS),
        "accuracy" => {
            of_notes::<Floats, _, _>(|study| &study.swings, 0, |swing| Some(swing.accuracy()))
                .needing(needs::SWINGS)
        }
        "judgement" => of_notes::<Texts, _, _>(
            |study| &study.swings,
            0,
            |swing| Some(swing.judgement()?.name()),
        )
        .needing(needs::SWINGS),
        // Only the table of positions has this fact.
        "legal_moves" => return None,
        _ => of_position(name, 0)?,
    })
}
