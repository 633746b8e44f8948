//! What the programs that run engine matches write after a move.

use std::borrow::Cow;

use super::evals::{Eval, Side, WrittenEval};
use super::numbers::{duration, millionths, signed, whole};

/// XBoard writes a mate as this many centipawns, plus its moves.
const XBOARD_MATE: i64 = 100_000;

#[derive(Default)]
pub(super) struct Remark {
    pub eval: Option<WrittenEval>,
    pub depth: Option<i32>,
    pub elapsed: Option<f64>,
    pub clock: Option<f64>,
}

/// Pawns with two decimals, or a mate such as `M5`, which counts plies.
fn score(text: &[u8]) -> Option<Eval> {
    let (sign, size) = signed(text);
    let eval = match size {
        [b'M', plies @ ..] => Eval::Mate((sign * ((whole(plies)? + 1) / 2)) as i32),
        [_, .., b'.', _, _] => match millionths(size)? / 10_000 {
            mate @ XBOARD_MATE.. => Eval::Mate(i32::try_from(sign * (mate - XBOARD_MATE)).ok()?),
            centipawns => Eval::Centipawns((sign * centipawns) as i32),
        },
        _ => return None,
    };
    Some(eval)
}

/// `2.1s` or `0:02:10`, or a bare number of these units a second.
fn seconds(text: &[u8], units: f64) -> Option<f64> {
    match text.strip_suffix(b"s") {
        Some(number) => duration(number),
        None if text.contains(&b':') => duration(text),
        None => Some(duration(text)? / units),
    }
}

fn first_word(text: &[u8]) -> (&[u8], &[u8]) {
    let length = text.iter().take_while(|&&byte| byte > b' ' && !b",;".contains(&byte)).count();
    (&text[..length], text[length..].trim_ascii_start())
}

/// Whether no sentence goes on here.
fn is_end(rest: &[u8]) -> bool {
    matches!(rest, [] | [b',' | b';' | b'(' | b'[', ..])
}

/// XBoard writes `+0,10/7 1,5` where the locale has a decimal comma.
fn with_points(comment: &[u8]) -> Cow<'_, [u8]> {
    let (word, rest) = first_word(comment.trim_ascii_start());
    let mut comment = Cow::Borrowed(comment);
    if let ([b'+' | b'-', _, ..] | b"0", [b',', b'0'..=b'9', b'0'..=b'9', b'/', ..]) = (word, rest)
    {
        for at in 1..comment.len() - 1 {
            if let [b'0'..=b'9', b',', b'0'..=b'9'] = comment[at - 1..=at + 1] {
                comment.to_mut()[at] = b'.';
            }
        }
    }
    comment
}

impl Remark {
    /// `+0.31/18 2.1s` from cutechess and fastchess, or `+0.31/18 2` from XBoard.
    fn of_score(word: &[u8], rest: &[u8]) -> Option<Self> {
        let (pawns, depth) = word.split_at(word.iter().position(|&byte| byte == b'/')?);
        if !matches!(pawns, [b'+' | b'-', ..] | b"0.00") {
            return None;
        }
        let (time, after) = first_word(rest.strip_prefix(b",").unwrap_or(rest).trim_ascii_start());
        let has_unit = time.ends_with(b"s");
        let elapsed = seconds(time, 1.0).filter(|_| has_unit || is_end(after));
        if elapsed.is_none() && !is_end(rest) {
            return None;
        }
        let side = if has_unit && elapsed.is_some() { Side::Mover } else { Side::UsuallyMover };
        let eval = Some(WrittenEval::new(score(pawns)?, side));
        Some(Self { eval, depth: Some(whole(&depth[1..])? as i32), elapsed, clock: None })
    }

    /// TCEC's fields, as in `d=12, mt=33793, tl=1771207, wv=0.08`, which fastchess has some of.
    fn add_fields(&mut self, comment: &[u8]) {
        for field in comment.split(|&byte| byte == b',') {
            match first_word(field.trim_ascii_start()).0 {
                [b'd', b'=', value @ ..] => self.depth = whole(value).map(|depth| depth as i32),
                [b'm', b't', b'=', value @ ..] => self.elapsed = seconds(value, 1000.0),
                [b't', b'l', b'=', value @ ..] => self.clock = seconds(value, 1000.0),
                [b'w', b'v', b'=', value @ ..] => {
                    self.eval = score(value).map(|eval| WrittenEval::new(eval, Side::White));
                }
                _ => {}
            }
        }
    }

    #[inline(never)]
    pub fn parse(comment: &[u8]) -> Option<Self> {
        let comment = &*with_points(comment);
        let (word, rest) = first_word(comment.trim_ascii_start());
        let mut remark = match word {
            [b'+' | b'-' | b'0', ..] if word.contains(&b'/') => Self::of_score(word, rest)?,
            // A move that was played without a search. `1990s` is prose.
            [b'0'..=b'9', .., b's'] if is_end(rest) && (word.contains(&b'.') || word == b"0s") => {
                Self { elapsed: seconds(word, 1.0), ..Self::default() }
            }
            [b'a'..=b'z', ..]
                if rest.starts_with(b",") && (word.contains(&b'=') || word == b"book") =>
            {
                let has = |key: &[u8]| memchr::memmem::find(comment, key).is_some();
                (has(b"tl=") || has(b"mt=") || has(b"wv=")).then(Self::default)?
            }
            _ => return None,
        };
        if rest.contains(&b'=') {
            remark.add_fields(comment);
        }
        Some(remark)
    }
}

/// Whether a comment is an engine's remark, which counts only while nothing stands before it.
pub fn is_remark(comment: &[u8]) -> bool {
    Remark::parse(comment).is_some()
}

/// The comment without what gives a remark's evaluation or clock: its field `key`, and its score.
pub(super) fn without_field(comment: &str, key: &str) -> String {
    if !is_remark(comment.as_bytes()) {
        return comment.into();
    }
    let comment = with_points(comment.as_bytes());
    let comment = String::from_utf8_lossy(&comment);
    let is_score = |field: &str| {
        let (word, _) = first_word(field.as_bytes());
        key == "wv=" && field.starts_with(['+', '-', '0']) && word.contains(&b'/')
    };
    let fields = comment.split(',').map(str::trim).filter(|field| !field.starts_with(key));
    let fields = fields.map(|field| match field.split_once(' ') {
        _ if !is_score(field) => field,
        parts => parts.unwrap_or_default().1,
    });
    fields.filter(|field| !field.is_empty()).collect::<Vec<_>>().join(", ")
}
