//! The fields of an `info` line.

use std::str::FromStr;

use super::lines::Garbage;
use pgn::Eval;

/// As written: from the side of the player to move, and with no move checked.
#[derive(Default)]
pub struct Info<'a> {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    /// From 1.
    pub multipv: Option<usize>,
    /// The number of the first move that is being searched.
    pub current: Option<u32>,
    pub score: Option<Eval>,
    /// Whether the search only knows that the true score is above or below.
    pub is_bound: bool,
    pub wdl: Option<[u32; 3]>,
    pub pv: Vec<&'a str>,
}

fn number<T: FromStr>(word: Option<&str>, field: &str, line: &str) -> Result<T, Garbage> {
    let unreadable = || Garbage::Unreadable { field: field.into(), line: line.into() };
    word.and_then(|word| word.parse().ok()).ok_or_else(unreadable)
}

impl<'a> Info<'a> {
    /// Fields that are unknown, or of no use here, are passed over. So is a line that cannot be read
    /// but has no score or moves to lose: engines write remarks there.
    pub fn parse(line: &'a str) -> Result<Self, Garbage> {
        Self::fields(line).or_else(|garbage| {
            let mut words = line.split_ascii_whitespace().take_while(|&word| word != "string");
            let matters = words.any(|word| word == "score" || word == "pv");
            if matters { Err(garbage) } else { Ok(Self::default()) }
        })
    }

    fn fields(line: &'a str) -> Result<Self, Garbage> {
        let (mut info, mut words) = (Self::default(), line.split_ascii_whitespace().peekable());
        while let Some(field) = words.next() {
            match field {
                "string" => break,
                "depth" => info.depth = Some(number(words.next(), field, line)?),
                "nodes" => info.nodes = Some(number(words.next(), field, line)?),
                "multipv" => info.multipv = Some(number(words.next(), field, line)?),
                "currmovenumber" => info.current = Some(number(words.next(), field, line)?),
                "lowerbound" | "upperbound" => info.is_bound = true,
                "score" => {
                    info.is_bound |= words.next_if(|word| word.ends_with("bound")).is_some();
                    let unit = words.next().filter(|&unit| unit == "cp" || unit == "mate");
                    let value = number::<i32>(unit.and(words.next()), field, line)?.max(-i32::MAX);
                    info.score =
                        Some(if unit == Some("cp") { Eval::Centipawns } else { Eval::Mate }(value));
                }
                "wdl" => {
                    let mut share = || number(words.next(), field, line);
                    info.wdl = Some([share()?, share()?, share()?]);
                }
                "pv" => {
                    // The name of a field has no digit, and every move has one.
                    let is_move = |word: &&str| word.bytes().any(|byte| byte.is_ascii_digit());
                    info.pv = std::iter::from_fn(|| words.next_if(is_move)).collect();
                }
                _ => {}
            }
        }
        Ok(info)
    }
}
