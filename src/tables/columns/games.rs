//! The columns that describe a whole game. The moves table repeats them for each move.

use std::borrow::Cow;
use std::iter::repeat_n;
use std::sync::Arc;

use arrow_array::builder::{BinaryBuilder, MapBuilder, StringBuilder};
use arrow_array::temporal_conversions::{MICROSECONDS, SECONDS_IN_DAY};
use arrow_array::types::{
    Date32Type, Float64Type, Int32Type, TimestampMicrosecondType, UInt64Type,
};
use arrow_array::{ArrowPrimitiveType, Int64Array};

use super::study::{Column, Rows, Study, needs};
use crate::analysis::{accuracy, centipawn_loss};
use chess::{Color, Wing};
use frame::builders::{Builder, Lists, Numbers, Of, Texts};
use input::{Fault, Origin, decode};
use pgn::{Date, Game, PgnError, Tags};
use tactics::{Themes, puzzle_themes};

#[rustfmt::skip]
pub const DEFAULTS: &[&str] = &[
    "game", "event", "site", "date", "white", "black", "result", "white_elo", "black_elo", "eco",
    "opening", "base_seconds", "increment_seconds", "termination", "variant", "plies", "final_fen",
    "error",
];
#[rustfmt::skip]
pub const EXTRAS: &[&str] = &[
    "moves", "tags", "year", "datetime", "speed", "white_rating_diff", "black_rating_diff",
    "opening_eco", "opening_name", "sans", "moves_hash", "white_accuracy", "black_accuracy",
    "white_acpl", "black_acpl", "match_ply", "notices", "text", "ending", "white_castled",
    "black_castled", "puzzle_themes", "packed",
];
/// Those that follow from the rules, the start and the moves.
#[rustfmt::skip]
pub const WITHOUT_TAGS: &[&str] = &[
    "game", "plies", "final_fen", "moves", "opening_eco", "opening_name", "sans", "moves_hash",
    "match_ply", "ending", "white_castled", "black_castled", "puzzle_themes", "packed",
];

/// More than the message of any fault takes.
const MESSAGE_BYTES: usize = 1000;

fn text(
    value: impl for<'a> Fn(&'a Game, &Study) -> Option<Cow<'a, str>> + Send + 'static,
) -> Column {
    Column::built(move |out: &mut Texts, rows| {
        let value = value(rows.game, rows.study);
        out.extend(repeat_n(value.as_deref(), rows.repeats(value.as_deref().map_or(0, str::len))));
    })
}

/// What describes a whole game is unknown where its main line was cut.
fn whole<'a, 't>(game: &'a Game<'t>) -> Option<&'a Game<'t>> {
    (!game.is_cut).then_some(game)
}

fn tag(name: &str) -> Column {
    let name = name.to_owned();
    text(move |game, _| game.tags.asked_for(&name))
}

fn number<T: ArrowPrimitiveType>(
    value: impl Fn(&Game, &Study) -> Option<T::Native> + Send + 'static,
) -> Column {
    Column::built(move |out: &mut Numbers<T>, rows| {
        out.extend(repeat_n(value(rows.game, rows.study), rows.count));
    })
}

/// Faults, which get their places only when the chunk is finished.
fn faults<B: Builder>(
    of: impl for<'a> Fn(&'a Game) -> &'a [PgnError] + Send + 'static,
    push: fn(&mut B, &[String]),
) -> Column {
    let add = move |runs: &mut Vec<(Vec<PgnError>, usize)>, rows: &Rows| {
        let faults = of(rows.game);
        runs.push((faults.to_vec(), rows.repeats(MESSAGE_BYTES * faults.len())));
    };
    Column::new(Vec::new(), add, move |runs, origin| {
        let message = |mut fault: PgnError| {
            fault.place(origin);
            fault.to_string()
        };
        let mut out = B::default();
        for (faults, count) in runs {
            let messages: Vec<String> = faults.into_iter().map(message).collect();
            (0..count).for_each(|_| push(&mut out, &messages));
        }
        out.finish()
    })
}

fn ids() -> Column {
    let finish = |runs: Vec<(u64, usize)>, origin: &Origin| {
        let mut ids = Vec::with_capacity(runs.iter().map(|run| run.1).sum());
        runs.into_iter().for_each(|(number, count)| ids.extend(repeat_n(origin.id(number), count)));
        Arc::new(Int64Array::from(ids)) as _
    };
    Column::new(Vec::new(), |runs, rows| runs.push((rows.game.number, rows.count)), finish)
}

fn tags() -> Column {
    type Maps = MapBuilder<StringBuilder, StringBuilder>;
    let add = |maps: &mut Maps, rows: &Rows| {
        let tags: Vec<_> = rows.game.tags.iter().collect();
        let bytes = tags.iter().map(|(name, value)| name.len() + value.len() + 8).sum();
        for _ in 0..rows.repeats(bytes) {
            maps.keys().extend(tags.iter().map(|(name, _)| Some(name)));
            maps.values().extend(tags.iter().map(|(_, value)| Some(value)));
            maps.append(true).expect("there is a value for each key");
        }
    };
    let strings = || StringBuilder::with_capacity(0, 0);
    let maps = Maps::with_capacity(None, strings(), strings(), 0);
    Column::new(maps, add, |mut maps, _| Arc::new(maps.finish()))
}

fn packed() -> Column {
    let add = |(out, bytes): &mut (BinaryBuilder, Vec<u8>), rows: &Rows| {
        bytes.clear();
        let value = rows.game.pack(bytes).then_some(&bytes[..]);
        (0..rows.repeats(bytes.len())).for_each(|_| out.append_option(value));
    };
    let state = (BinaryBuilder::with_capacity(0, 0), Vec::new());
    Column::new(state, add, |(mut out, _), _| Arc::new(out.finish()))
}

fn one_day(days: std::ops::RangeInclusive<Date>) -> Option<i32> {
    (days.start() == days.end()).then_some(days.start().0)
}

/// Microseconds since 1970. Other tags than these are in some local time.
fn instant(tags: &Tags) -> Option<i64> {
    let (time, day) = (tags.get("UTCTime")?, one_day(Date::range(&tags.get("UTCDate")?)?)?);
    let mut fields =
        time.trim().splitn(3, ':').map(|field| field.parse::<u8>().ok().map(i64::from));
    let (hour @ ..24, minute @ ..60, second @ ..60) =
        (fields.next()??, fields.next()??, fields.next()??)
    else {
        return None;
    };
    Some((i64::from(day) * SECONDS_IN_DAY + hour * 3600 + minute * 60 + second) * MICROSECONDS)
}

/// A whole number with or without its sign.
fn rating_diff(name: &'static str) -> Column {
    number::<Int32Type>(move |game, _| {
        pgn::without_zero_decimals(game.tags.get(name)?.trim()).parse().ok()
    })
}

fn castled(game: &Game, side: Color) -> Option<&'static str> {
    let first = usize::from(game.start?.turn() != side);
    let castle = game.plays.iter().skip(first).step_by(2).find_map(|play| play.castle())?;
    Some(match castle.wing() {
        Wing::King => "king",
        Wing::Queen => "queen",
    })
}

/// A puzzle's first move is the opponent's, and the solution follows it.
fn themes(game: &Game) -> Option<Themes> {
    let start = game.start.filter(|_| game.plays.len() > 1)?;
    puzzle_themes(&game.rules, &start, &game.plays).ok()
}

pub fn column(name: &str) -> Option<Column> {
    let side = Color::from_white(name.starts_with("white"));
    Some(match name {
        "game" => ids(),
        "event" => tag("Event"),
        "site" => tag("Site"),
        "white" => tag("White"),
        "black" => tag("Black"),
        "eco" => tag("ECO"),
        "opening" => tag("Opening"),
        "termination" => tag("Termination"),
        "variant" => tag("Variant"),
        "tags" => tags(),
        "result" => text(|game, _| Some(game.result.as_str().into())),
        "date" => number::<Date32Type>(|game, _| one_day(game.tags.dates()?)),
        "year" => number::<Int32Type>(|game, _| game.tags.dates()?.start().year()),
        "datetime" => Column::new(
            Numbers::<TimestampMicrosecondType>::default(),
            |out, rows| out.extend(repeat_n(instant(&rows.game.tags), rows.count)),
            |out, _| Arc::new(out.into_array().with_timezone("UTC")),
        ),
        "white_elo" | "black_elo" => {
            number::<Int32Type>(move |game, _| game.tags.elo(side.is_white()))
        }
        "white_rating_diff" => rating_diff("WhiteRatingDiff"),
        "black_rating_diff" => rating_diff("BlackRatingDiff"),
        "base_seconds" => number::<Float64Type>(|game, _| Some(game.tags.time_control()?.base)),
        "increment_seconds" => {
            number::<Float64Type>(|game, _| Some(game.tags.time_control()?.increment))
        }
        "speed" => text(|game, _| Some(game.tags.speed()?.name().into())),
        "plies" => number::<Int32Type>(|game, _| Some(whole(game)?.plays.len() as i32)),
        "match_ply" => number::<Int32Type>(|game, _| Some(game.match_ply? as i32)),
        "moves_hash" => number::<UInt64Type>(|game, _| Some(whole(game)?.fingerprint()? as u64)),
        "final_fen" => text(|game, _| Some(whole(game)?.end.fen(&game.rules).to_string().into())),
        "ending" => text(|game, _| Some(game.ending()?.name().into())),
        "white_castled" | "black_castled" => {
            text(move |game, _| Some(castled(whole(game)?, side)?.into()))
        }
        "puzzle_themes" => Column::built(|out: &mut Lists<Texts>, rows| {
            let found = whole(rows.game).and_then(themes);
            let bytes = found.map_or(0, |found| found.names().map(|name| name.len() + 4).sum());
            (0..rows.repeats(bytes)).for_each(|_| out.push(found.map(Themes::names)));
        }),
        "opening_eco" => text(|_, study| Some(study.opening?.eco.into())).needing(needs::OPENING),
        "opening_name" => text(|_, study| Some(study.opening?.name.into())).needing(needs::OPENING),
        "white_accuracy" | "black_accuracy" => {
            number::<Float64Type>(move |game, study| accuracy(&study.analysis(game), side))
                .needing(needs::SWINGS)
        }
        "white_acpl" | "black_acpl" => {
            number::<Int32Type>(move |game, study| centipawn_loss(&study.analysis(game), side))
                .needing(needs::SWINGS)
        }
        "moves" => Column::built(|out: &mut Lists<Texts>, rows| {
            for _ in 0..rows.repeats(9 * rows.game.plays.len()) {
                out.push(Some(rows.game.moves().map(|mv| mv.uci())));
            }
        }),
        "sans" => Column::built(|out: &mut Lists<Texts>, rows| {
            let (game, line) = (rows.game, rows.study.before().iter());
            let sans: Vec<_> =
                line.zip(&game.plays).map(|(at, &play)| at.san(&game.rules, play)).collect();
            (0..rows.repeats(12 * sans.len())).for_each(|_| out.push(Some(&sans)));
        })
        .needing(needs::POSITIONS),
        "packed" => packed(),
        "text" => text(|game, _| Some(decode(&game.source_text()).into_owned().into())),
        "error" => faults(
            |game| game.error.as_deref().map_or(&[], std::slice::from_ref),
            |out: &mut Texts, messages| out.push(messages.first()),
        ),
        "notices" => {
            faults(|game| &game.notices, |out: &mut Lists<Texts>, all| out.push(Some(all)))
        }
        _ => tag(name
            .strip_prefix("tag:")
            .filter(|name| !name.is_empty() && !name.contains('\0'))?),
    })
}
