//! The fields of an `info` line.

use std::iter::Peekable;
use std::str::{FromStr, SplitAsciiWhitespace};

use pgn::Eval;

/// The greatest score that a game's comment can hold.
const MOST_SCORE: i32 = 999_999_999;

type Words<'a> = Peekable<SplitAsciiWhitespace<'a>>;

/// As written: from the side of the player to move, and with no move checked.
#[derive(Default)]
pub struct Info<'a> {
    pub depth: Option<u16>,
    pub nodes: Option<u64>,
    /// Which of several lines this is, from 0. None if that cannot be read.
    pub rank: Option<usize>,
    /// The number of the first move that is being searched.
    pub current: Option<u32>,
    pub score: Option<Eval>,
    /// Whether the search only knows that the true score is above or below.
    pub is_bound: bool,
    pub wdl: Option<[u32; 3]>,
    pub pv: Vec<&'a str>,
}

/// Takes the next word, if it is a number that fits.
fn number<T: FromStr>(words: &mut Words) -> Option<T> {
    let number = words.peek()?.parse().ok()?;
    words.next();
    Some(number)
}

/// A mate in 0 is no score: the game is not over, and it does not say who wins.
fn score(words: &mut Words) -> Option<Eval> {
    let unit = words.next_if(|&unit| unit == "cp" || unit == "mate")?;
    let value = number(words).filter(|value| (-MOST_SCORE..=MOST_SCORE).contains(value))?;
    match unit {
        "cp" => Some(Eval::Centipawns(value)),
        _ => (value != 0).then_some(Eval::Mate(value)),
    }
}

fn wdl(words: &mut Words) -> Option<[u32; 3]> {
    Some([number(words)?, number(words)?, number(words)?])
}

impl<'a> Info<'a> {
    /// Fields that are unknown, unreadable or of no use here are passed over.
    pub fn parse(line: &'a str) -> Self {
        let mut info = Self { rank: Some(0), ..Self::default() };
        let words = &mut line.split_ascii_whitespace().peekable();
        while let Some(field) = words.next() {
            match field {
                "string" => break,
                // A count with its top bit set has wrapped around, and would pass for a limit.
                "depth" => info.depth = number(words).filter(|&depth| depth <= u16::MAX / 2),
                "nodes" => info.nodes = number(words).filter(|&nodes| nodes <= u64::MAX / 2),
                "multipv" => info.rank = number(words).map(|rank: usize| rank.saturating_sub(1)),
                "currmovenumber" => info.current = number(words),
                "lowerbound" | "upperbound" => info.is_bound = true,
                "score" => {
                    info.is_bound |= words.next_if(|word| word.ends_with("bound")).is_some();
                    info.score = score(words);
                }
                "wdl" => info.wdl = wdl(words),
                "pv" => {
                    // The name of a field has no digit, and every move has one.
                    let is_move = |word: &&str| word.bytes().any(|byte| byte.is_ascii_digit());
                    info.pv = std::iter::from_fn(|| words.next_if(is_move)).collect();
                }
                _ => {}
            }
        }
        info
    }
}
