//! What each column holds.

use std::borrow::Cow;
use std::iter::repeat_n;
use std::sync::Arc;

use arrow_array::builder::{
    ArrayBuilder, BooleanBuilder, ListBuilder, MapBuilder, PrimitiveBuilder, StringBuilder,
};
use arrow_array::types::{Date32Type, Float64Type, Int32Type, UInt64Type};
use arrow_array::{ArrayRef, ArrowPrimitiveType, Int32Array, Int64Array, StringArray};

use super::Kind;
use super::builders::{Sparse, Ucis};
use crate::chess::{Color, Move, Piece, Play, Position, Rules};
use crate::pgn::{Eval, Game, Origin, PgnError, clock, eval};

const GAME_DEFAULTS: [&str; 18] = [
    "game",
    "event",
    "site",
    "date",
    "white",
    "black",
    "result",
    "white_elo",
    "black_elo",
    "eco",
    "opening",
    "base_seconds",
    "increment_seconds",
    "termination",
    "variant",
    "plies",
    "final_fen",
    "error",
];
const GAME_EXTRAS: [&str; 2] = ["moves", "tags"];
const MOVE_DEFAULTS: [&str; 6] = ["game", "ply", "uci", "clock", "eval_cp", "mate"];
const MOVE_EXTRAS: [&str; 9] = [
    "san",
    "fen",
    "key",
    "piece",
    "captured",
    "is_check",
    "material",
    "legal_move_count",
    "comment",
];

pub fn defaults(kind: Kind) -> &'static [&'static str] {
    if kind == Kind::Games { &GAME_DEFAULTS } else { &MOVE_DEFAULTS }
}

pub fn names(kind: Kind) -> Vec<&'static str> {
    match kind {
        Kind::Games => [&GAME_DEFAULTS[..], &GAME_EXTRAS].concat(),
        Kind::Moves => {
            [&MOVE_DEFAULTS[..], &MOVE_EXTRAS, &GAME_DEFAULTS[1..], &GAME_EXTRAS].concat()
        }
    }
}

/// The rows that one game adds: one, or one for each move.
pub struct Rows<'a> {
    pub game: &'a Game<'a>,
    pub positions: &'a [(Position, Play)],
    pub count: usize,
    pub room: &'a mut Option<usize>,
}

impl Rows<'_> {
    /// How often to add a value of this size: for each row, or not at all once the batch is too large.
    fn repeats(&mut self, bytes: usize) -> usize {
        *self.room = self.room.and_then(|room| room.checked_sub(bytes.checked_mul(self.count)?));
        self.room.map_or(0, |_| self.count)
    }
}

pub trait Column: Send {
    fn needs_positions(&self) -> bool;
    fn add(&mut self, rows: &mut Rows);
    fn finish(self: Box<Self>, origin: &Origin) -> ArrayRef;
}

/// A column as some state and two closures.
struct Parts<S, A, F> {
    state: S,
    add: A,
    finish: F,
    needs_positions: bool,
}

impl<S: Send, A: Fn(&mut S, &mut Rows) + Send, F: FnOnce(S, &Origin) -> ArrayRef + Send> Column
    for Parts<S, A, F>
{
    fn needs_positions(&self) -> bool {
        self.needs_positions
    }

    fn add(&mut self, rows: &mut Rows) {
        (self.add)(&mut self.state, rows);
    }

    fn finish(self: Box<Self>, origin: &Origin) -> ArrayRef {
        (self.finish)(self.state, origin)
    }
}

fn custom<S: Send + 'static>(
    state: S,
    add: impl Fn(&mut S, &mut Rows) + Send + 'static,
    finish: impl FnOnce(S, &Origin) -> ArrayRef + Send + 'static,
) -> Box<dyn Column> {
    Box::new(Parts { state, add, finish, needs_positions: false })
}

fn finish_builder(mut builder: impl ArrayBuilder, _: &Origin) -> ArrayRef {
    builder.finish()
}

/// Arrow's default capacities would cost a page of memory for each column of each tiny file.
fn strings() -> StringBuilder {
    StringBuilder::with_capacity(0, 0)
}

fn game_text(
    value: impl for<'a> Fn(&'a Game) -> Option<Cow<'a, str>> + Send + 'static,
) -> Box<dyn Column> {
    let add = move |builder: &mut StringBuilder, rows: &mut Rows| {
        let value = value(rows.game);
        builder
            .extend(repeat_n(value.as_deref(), rows.repeats(value.as_deref().map_or(0, str::len))));
    };
    custom(strings(), add, finish_builder)
}

fn tag(name: &str) -> Box<dyn Column> {
    let name = name.to_owned();
    game_text(move |game| game.tags.get(&name))
}

fn game_number<T: ArrowPrimitiveType>(value: fn(&Game) -> Option<T::Native>) -> Box<dyn Column> {
    let add = move |builder: &mut PrimitiveBuilder<T>, rows: &mut Rows| {
        builder.extend(repeat_n(value(rows.game), rows.count))
    };
    custom(PrimitiveBuilder::with_capacity(0), add, finish_builder)
}

/// A value for each move, from the position before it.
fn by_position<B: ArrayBuilder + Extend<Option<T>>, T: 'static>(
    state: B,
    value: fn(&Rules, &Position, Play) -> Option<T>,
) -> Box<dyn Column> {
    let add = move |builder: &mut B, rows: &mut Rows| {
        let rules = &rows.game.rules;
        builder.extend(rows.positions.iter().map(|(position, play)| value(rules, position, *play)));
    };
    Box::new(Parts { state, add, finish: finish_builder, needs_positions: true })
}

fn by_eval(pick: fn(Eval) -> Option<i32>) -> Box<dyn Column> {
    custom(
        Sparse::<Int32Type>::default(),
        move |column, rows| column.add(rows.game, |comment| eval(comment).map(pick)),
        |column, _| column.finish(),
    )
}

/// How a play is written depends only on whether the game is Chess960, so any position of it serves.
fn moves<'a>(game: &'a Game) -> impl Iterator<Item = Move> + 'a {
    let rules: &Rules = &game.rules;
    game.plays.iter().map(move |&play| game.end.to_move(rules, play))
}

fn letter(piece: Piece) -> &'static str {
    let index = piece.letter().index();
    &"abcdefghijklmnopqrstuvwxyz"[index - 1..index]
}

pub fn column(kind: Kind, name: &str) -> Option<Box<dyn Column>> {
    game_column(name).or_else(|| move_column(name).filter(|_| kind == Kind::Moves))
}

fn game_column(name: &str) -> Option<Box<dyn Column>> {
    Some(match name {
        "game" => custom(
            Vec::new(),
            |runs, rows| runs.push((rows.game.number, rows.count)),
            |runs, origin| {
                let mut ids = Vec::with_capacity(runs.iter().map(|run| run.1).sum());
                runs.into_iter()
                    .for_each(|(number, count)| ids.extend(repeat_n(origin.id(number), count)));
                Arc::new(Int64Array::from(ids))
            },
        ),
        "event" => tag("Event"),
        "site" => tag("Site"),
        "white" => tag("White"),
        "black" => tag("Black"),
        "eco" => tag("ECO"),
        "opening" => tag("Opening"),
        "termination" => tag("Termination"),
        "variant" => tag("Variant"),
        "result" => game_text(|game| Some(game.result.as_str().into())),
        "date" => game_number::<Date32Type>(|game| {
            game.tags.dates().filter(|days| days.start() == days.end()).map(|days| days.start().0)
        }),
        "white_elo" => game_number::<Int32Type>(|game| game.tags.elo(true)),
        "black_elo" => game_number::<Int32Type>(|game| game.tags.elo(false)),
        "base_seconds" => game_number::<Float64Type>(|game| Some(game.tags.time_control()?.base)),
        "increment_seconds" => {
            game_number::<Float64Type>(|game| Some(game.tags.time_control()?.increment))
        }
        "plies" => game_number::<Int32Type>(|game| Some(game.plays.len() as i32)),
        "final_fen" => game_text(|game| {
            game.start.map(|_| game.end.fen(&game.rules).as_str().to_owned().into())
        }),
        "error" => custom(
            Vec::<(Option<Box<PgnError>>, usize)>::new(),
            |runs, rows| {
                runs.push((
                    rows.game.error.clone(),
                    rows.repeats(rows.game.error.as_ref().map_or(0, |_| 1000)),
                ))
            },
            |runs, origin| {
                let text = |mut error: Box<PgnError>| {
                    origin.place(&mut error);
                    error.to_string()
                };
                Arc::new(
                    runs.into_iter()
                        .flat_map(|(error, count)| repeat_n(error.map(text), count))
                        .collect::<StringArray>(),
                )
            },
        ),
        "moves" => custom(
            ListBuilder::with_capacity(strings(), 0),
            |lists, rows| {
                for _ in 0..rows.repeats(9 * rows.game.plays.len()) {
                    lists.append_value(moves(rows.game).map(|mv| Some(mv.uci())));
                }
            },
            finish_builder,
        ),
        "tags" => custom(
            MapBuilder::with_capacity(None, strings(), strings(), 0),
            |maps, rows| {
                let tags: Vec<_> = rows.game.tags.iter().collect();
                for _ in 0..rows
                    .repeats(tags.iter().map(|(name, value)| name.len() + value.len() + 8).sum())
                {
                    maps.keys().extend(tags.iter().map(|(name, _)| Some(name)));
                    maps.values().extend(tags.iter().map(|(_, value)| Some(value)));
                    maps.append(true).expect("there is a value for each key");
                }
            },
            finish_builder,
        ),
        _ => tag(name
            .strip_prefix("tag:")
            .filter(|name| !name.is_empty() && !name.contains('\0'))?),
    })
}

fn move_column(name: &str) -> Option<Box<dyn Column>> {
    let ints = || PrimitiveBuilder::<Int32Type>::with_capacity(0);
    Some(match name {
        "ply" => custom(
            Vec::new(),
            |plies, rows| plies.extend(1..rows.count as i32 + 1),
            |plies, _| Arc::new(Int32Array::from(plies)),
        ),
        "uci" => custom(
            Ucis::default(),
            |column, rows| column.add(moves(rows.game)),
            |column, _| column.finish(),
        ),
        "clock" => custom(
            Sparse::<Float64Type>::default(),
            |column, rows| column.add(rows.game, |comment| clock(comment).map(Some)),
            |column, _| column.finish(),
        ),
        "eval_cp" => {
            by_eval(|eval| if let Eval::Centipawns(score) = eval { Some(score) } else { None })
        }
        "mate" => by_eval(|eval| if let Eval::Mate(moves) = eval { Some(moves) } else { None }),
        "comment" => custom(
            strings(),
            |builder, rows| {
                builder.extend(rows.game.comments().map(|text| (!text.is_empty()).then_some(text)))
            },
            finish_builder,
        ),
        "san" => by_position(strings(), |rules, position, play| Some(position.san(rules, play))),
        "fen" => by_position(strings(), |rules, position, _| Some(position.fen(rules))),
        "key" => by_position(PrimitiveBuilder::<UInt64Type>::with_capacity(0), |_, position, _| {
            Some(position.key())
        }),
        "piece" => by_position(strings(), |_, position, play| {
            position.piece_at(play.from).filter(|_| play != Play::PASS).map(letter)
        }),
        "captured" => {
            by_position(strings(), |_, position, play| position.captured(play).map(letter))
        }
        "is_check" => by_position(BooleanBuilder::with_capacity(0), |rules, position, play| {
            Some(position.after(rules, play).is_check(rules))
        }),
        "material" => by_position(ints(), |rules, position, _| {
            Some(
                (position.material(rules, Color::White) - position.material(rules, Color::Black))
                    as i32,
            )
        }),
        "legal_move_count" => {
            by_position(ints(), |rules, position, _| Some(position.legal_move_count(rules) as i32))
        }
        _ => return None,
    })
}
