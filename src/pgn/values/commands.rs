//! Times and evaluations in comments: the commands `[%clk …]`, `[%emt …]` and `[%eval …]`, or else
//! an engine's remark.

use super::engine::{Remark, without_field};
use super::evals::{Eval, Side, View, WrittenEval};
use super::numbers::{duration, millionths, signed, whole};

/// The operand of the first `[%name operand]`. A line may break after the name. It is empty if
/// another bracket opens first.
#[inline]
fn operand<'c, const N: usize>(comment: &'c [u8], name: &[u8; N]) -> Option<&'c [u8]> {
    memchr::memchr_iter(b'%', comment).find_map(|at| {
        let rest =
            comment[at + 1..].strip_prefix(name).filter(|_| comment[..at].ends_with(b"["))?;
        rest.first().filter(|byte| byte.is_ascii_whitespace())?;
        let end = rest.iter().take(40).position(|&byte| byte == b']' || byte == b'[')?;
        Some(if rest[end] == b']' { rest[..end].trim_ascii() } else { &[] })
    })
}

/// The seconds of a comment that is exactly as Lichess writes one, which most comments are.
#[inline]
fn lichess_clock(mut comment: &[u8]) -> Option<f64> {
    if (17..=32).contains(&comment.len()) && comment.starts_with(b" [%eval ") {
        comment = &comment[comment.len() - 16..];
    }
    let [b' ', b'[', b'%', b'c', b'l', b'k', b' ', time @ .., b' '] =
        *<&[u8; 16]>::try_from(comment).ok()?
    else {
        return None;
    };
    // All eight bytes at once: a digit becomes its value, and a colon or the bracket 0.
    let values = u64::from_le_bytes(time) ^ u64::from_le_bytes(*b"0:00:00]");
    let headroom = u64::from_le_bytes([118, 127, 118, 118, 127, 118, 118, 127]);
    let is_valid = (values | values.wrapping_add(headroom)) & 0x8080_8080_8080_8080 == 0;
    let pairs = values.wrapping_mul(10).wrapping_add(values >> 8);
    let byte = |word: u64, index: u32| u32::from((word >> (8 * index)) as u8);
    is_valid.then(|| f64::from(byte(values, 0) * 3600 + byte(pairs, 2) * 60 + byte(pairs, 5)))
}

/// Seconds left, from `h:mm:ss` or `m:ss`, with or without a fraction.
#[inline]
pub fn clock(comment: &[u8]) -> Option<f64> {
    lichess_clock(comment).or_else(|| any_clock(comment))
}

#[inline(never)]
fn any_clock(comment: &[u8]) -> Option<f64> {
    match operand(comment, b"clk") {
        Some(text) => duration(text).filter(|_| text.contains(&b':')),
        None => Remark::parse(comment)?.clock,
    }
}

/// The seconds that the move took, if the comment says so.
pub fn elapsed(comment: &[u8]) -> Option<f64> {
    let seconds =
        operand(comment, b"emt").map_or_else(|| Remark::parse(comment)?.elapsed, duration);
    seconds.filter(|&seconds| seconds >= 0.0)
}

/// The depth of the search that gave the evaluation.
pub fn depth(comment: &[u8]) -> Option<i32> {
    match operand(comment, b"eval") {
        Some(text) => Some(whole(text.split(|&byte| byte == b',').nth(1)?)? as i32),
        None => Remark::parse(comment)?.depth,
    }
}

/// `0.17`, `0.17,23` and `25` are pawns. `17,23`, with a depth but no point, is centipawns. `#-3`
/// and `-M3` are mates.
#[inline]
pub fn eval(comment: &[u8]) -> Option<WrittenEval> {
    // Too short to hold both a clock and an evaluation.
    if comment.len() == 16 && comment.starts_with(b" [%clk ") { None } else { any_eval(comment) }
}

#[inline(never)]
fn any_eval(comment: &[u8]) -> Option<WrittenEval> {
    let Some(text) = operand(comment, b"eval") else { return Remark::parse(comment)?.eval };
    if !text.contains(&b',') || text.iter().any(|byte| b".#Mm".contains(byte)) {
        return Some(WrittenEval::new(score(text)?, Side::White));
    }
    let by_comma = match signed(text) {
        (sign, pawns @ [.., b',', _, _]) => millionths(pawns).map(|size| sign * size / 10_000),
        _ => None,
    };
    let by_comma = by_comma.filter(|score| score.abs() < 30_000).map(|score| score as i16);
    Some(WrittenEval { eval: score(text)?, side: Side::Either, by_comma })
}

fn score(text: &[u8]) -> Option<Eval> {
    let mut fields = text.splitn(2, |&byte| byte == b',');
    let ((sign, score), depth) = (signed(fields.next()?), fields.next());
    if let [b'#' | b'M' | b'm', moves @ ..] = score {
        let (inner_sign, moves) = signed(moves);
        return Some(Eval::Mate((sign * inner_sign * whole(moves)?) as i32));
    }
    let centipawns = if depth.is_some() && !score.contains(&b'.') {
        match whole(score)? {
            // ChessBase writes a mate as 32,767 less its distance in plies.
            mate @ 32_000..=32_767 => {
                return Some(Eval::Mate((sign * ((32_768 - mate) / 2)) as i32));
            }
            // Other programs count down from other numbers of this size.
            29_000.. => return None,
            centipawns => centipawns,
        }
    } else {
        (millionths(score)? + 5_000) / 10_000
    };
    (sign * centipawns).try_into().ok().map(Eval::Centipawns)
}

/// The comment with every `[%name …]` gone, and one with `operand` where the first was, or at the end.
fn with_command(comment: &str, name: &str, operand: Option<String>) -> String {
    let opening = format!("[%{name}");
    let is_command = |&(at, _): &(usize, &str)| {
        comment.as_bytes().get(at + opening.len()).is_none_or(u8::is_ascii_whitespace)
    };
    let mut command = operand.map(|operand| format!("{opening} {operand}]"));
    let (mut changed, mut from) = (String::new(), 0);
    for (at, _) in comment.match_indices(&opening).filter(is_command) {
        changed += &comment[from..at];
        let end = comment[at + 1..].find(['[', ']']).map(|length| at + 1 + length);
        let Some(end) = end.filter(|&end| comment[end..].starts_with(']')) else {
            // One that is never closed stays, behind the new one.
            changed.extend(command.take().map(|command| command + " "));
            from = at;
            continue;
        };
        from = end + 1;
        match command.take() {
            Some(command) => changed += &command,
            None if changed.is_empty() || changed.ends_with(' ') => {
                from += usize::from(comment[from..].starts_with(' '));
            }
            None => {}
        }
    }
    changed += &comment[from..];
    [changed.trim_ascii(), command.as_deref().unwrap_or_default()].join(" ").trim_ascii().into()
}

/// The comment with its clock set, to the microsecond, or removed.
///
/// ```
/// use pgn::{clock, with_clock};
///
/// let comment = with_clock("[%clk 0:03:00] in time trouble", Some(59.5));
/// assert_eq!(comment, "[%clk 0:00:59.5] in time trouble");
/// assert_eq!(clock(comment.as_bytes()), Some(59.5));
/// ```
pub fn with_clock(comment: &str, seconds: Option<f64>) -> String {
    let written = seconds.map(|seconds| {
        let micros = (seconds.abs() * 1e6).round() as u64;
        let (sign, whole) = (if seconds < 0.0 { "-" } else { "" }, micros / 1_000_000);
        let fraction = format!(".{:06}", micros % 1_000_000);
        let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
        format!("{sign}{}:{:02}:{:02}{fraction}", whole / 3600, whole / 60 % 60, whole % 60)
    });
    let changed = with_command(comment, "clk", written);
    if seconds.is_none() { without_field(&changed, "tl=") } else { changed }
}

fn eval_operand(eval: Eval) -> String {
    match eval {
        Eval::Centipawns(score) => format!("{:.2}", f64::from(score) / 100.0),
        Eval::Mate(moves) => format!("#{moves}"),
    }
}

/// The comment with its evaluation set or removed.
pub fn with_eval(comment: &str, eval: Option<Eval>) -> String {
    let changed = with_command(comment, "eval", eval.map(eval_operand));
    if eval.is_none() { without_field(&changed, "wv=") } else { changed }
}

/// The comment with the evaluation that `view` gave it, in a form that has no other reading.
pub(crate) fn with_plain_eval(comment: &str, eval: Eval, view: View) -> String {
    let depth = depth(comment.as_bytes()).filter(|_| view != View::Commas);
    let depth = depth.map(|depth| format!(",{depth}")).unwrap_or_default();
    with_command(comment, "eval", Some(eval_operand(eval) + &depth))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_not_taken_away_for_a_score_after_it() {
        assert_eq!(with_eval("0s; -M6/23", None), "0s; -M6/23");
    }

    #[test]
    fn the_quick_clock_agrees_with_the_general_one_or_declines() {
        for (at, byte) in (0..16).flat_map(|at| (0..=255).map(move |byte| (at, byte))) {
            let mut comment = *b" [%clk 9:58:79] ";
            let is_usual =
                comment[at] == byte || comment[at].is_ascii_digit() && byte.is_ascii_digit();
            comment[at] = byte;
            assert_eq!(lichess_clock(&comment), any_clock(&comment).filter(|_| is_usual));
        }
    }
}
