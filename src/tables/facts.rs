//! Facts about a position, which the table of moves and that of positions both show.

use arrow_array::types::{Int32Type, UInt64Type};

use chess::{Color, Position, Rules};
use frame::builders::{Builder, Flags, Lists, Numbers, Of, Texts};

/// Each position of a line of play makes a row, and `None` a null.
pub struct Line;

impl frame::Rows for Line {
    type Of<'a> = Option<(&'a Rules, &'a [Position])>;
}

pub type Fact = frame::Column<Line>;

fn by_line<B: Builder>(add: impl Fn(&mut B, &Rules, &[Position]) + Send + 'static) -> Fact {
    Fact::built(move |out, line| match *line {
        Some((rules, line)) => add(out, rules, line),
        None => out.add_nulls(1),
    })
}

fn each<B: Of<T>, T>(value: impl Fn(&Rules, &Position) -> T + Send + 'static) -> Fact {
    by_line(move |out: &mut B, rules, line| {
        out.extend(line.iter().map(|at| Some(value(rules, at))))
    })
}

pub fn fact(name: &str) -> Option<Fact> {
    type Ints = Numbers<Int32Type>;
    Some(match name {
        "fen" => by_line(|out: &mut Texts, rules, line| {
            Position::fens(rules, line, |fen| {
                out.push_with(|text| text.extend_from_slice(fen.as_bytes()))
            });
        }),
        "color" => each::<Texts, _>(|_, position| position.turn().lower_name()),
        "move_number" => {
            each::<Ints, _>(|_, position| position.fullmove_number().try_into().unwrap_or(i32::MAX))
        }
        "key" => by_line(|out: &mut Numbers<UInt64Type>, _, line| {
            let mut last = None;
            out.extend(line.iter().map(|position| {
                let key =
                    last.map_or_else(|| position.key(), |(last, key)| position.key_from(last, key));
                last = Some((position, key));
                Some(key)
            }));
        }),
        "material" => each::<Ints, _>(|rules, position| {
            let worth = |color| position.material(rules, color);
            (worth(Color::White) - worth(Color::Black)).round() as i32
        }),
        "material_signature" => by_line(|out: &mut Texts, _, line| {
            line.iter().for_each(|position| out.push_with(|text| signature(position, text)));
        }),
        "legal_move_count" => {
            each::<Ints, _>(|rules, position| position.legal_move_count(rules) as i32)
        }
        "legal_moves" => each::<Lists<Texts>, _>(|rules, position| {
            let plays = position.legal_plays(rules).into_iter();
            let mut moves: Vec<_> = plays.map(|play| position.to_move(rules, play).uci()).collect();
            moves.sort_unstable_by(|one, other| one.as_bytes().cmp(other.as_bytes()));
            moves
        }),
        "is_check" => each::<Flags, _>(|rules, position| position.is_check(rules)),
        "is_checkmate" => each::<Flags, _>(|rules, position| position.is_checkmate(rules)),
        _ => return None,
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
