//! The `[%clk …]` and `[%eval …]` commands inside comments.

/// An engine's opinion, with the sign that it was written with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Eval {
    Centipawns(i32),
    Mate(i32),
}

/// The operand of the first `[%name operand]`. A line may break after the name.
#[inline]
fn operand<'c, const N: usize>(comment: &'c [u8], name: &[u8; N]) -> Option<&'c [u8]> {
    memchr::memchr_iter(b'%', comment).find_map(|at| {
        let rest =
            comment[at + 1..].strip_prefix(name).filter(|_| comment[..at].ends_with(b"["))?;
        rest.first().filter(|byte| byte.is_ascii_whitespace())?;
        Some(rest[..rest.iter().take(40).position(|&byte| byte == b']')?].trim_ascii())
    })
}

/// The sign, and the rest.
fn signed(text: &[u8]) -> (i64, &[u8]) {
    match text {
        [b'-', rest @ ..] => (-1, rest),
        [b'+', rest @ ..] | rest => (1, rest),
    }
}

fn whole(digits: &[u8]) -> Option<i64> {
    let valid = (1..=9).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit);
    valid.then(|| digits.iter().fold(0, |number, digit| number * 10 + i64::from(digit - b'0')))
}

/// A decimal number in millionths, so that 58.4 stays exact. Further digits are cut off.
fn millionths(text: &[u8]) -> Option<i64> {
    let Some(point) = text.iter().position(|&byte| byte == b'.') else {
        return Some(whole(text)? * 1_000_000);
    };
    let (units, fraction) =
        (if point == 0 { 0 } else { whole(&text[..point])? }, &text[point + 1..]);
    let (kept, cut) = fraction.split_at(fraction.len().min(6));
    let fraction = whole(kept).filter(|_| cut.iter().all(u8::is_ascii_digit))?;
    Some(units * 1_000_000 + fraction * 10i64.pow(6 - kept.len() as u32))
}

/// The seconds of a comment that is exactly as Lichess writes one, which most comments are.
#[inline(always)]
fn lichess_clock(mut comment: &[u8]) -> Option<f64> {
    if (17..=32).contains(&comment.len()) && comment.starts_with(b" [%eval ") {
        comment = &comment[comment.len() - 16..];
    }
    let &[h, b':', m1, m2, b':', s1, s2, b']', b' '] = comment.strip_prefix(b" [%clk ")? else {
        return None;
    };
    let digits = [h, m1, m2, s1, s2].map(|digit| u32::from(digit.wrapping_sub(b'0')));
    let [h, m1, m2, s1, s2] = digits;
    digits
        .iter()
        .fold(true, |all, &digit| all & (digit < 10))
        .then(|| f64::from(h * 3600 + m1 * 600 + m2 * 60 + s1 * 10 + s2))
}

/// Seconds left, from `h:mm:ss` or `m:ss`, with or without a fraction.
#[inline(always)]
pub fn clock(comment: &[u8]) -> Option<f64> {
    lichess_clock(comment).or_else(|| any_clock(comment))
}

#[inline(never)]
fn any_clock(comment: &[u8]) -> Option<f64> {
    let (sign, text) = signed(operand(comment, b"clk")?);
    let mut fields = text.rsplitn(3, |&byte| byte == b':');
    let (seconds, minutes) = (millionths(fields.next()?)?, whole(fields.next()?)?);
    let hours = fields.next().map_or(Some(0), whole)?;
    let total = i128::from(seconds) + i128::from(minutes + hours * 60) * 60_000_000;
    Some((i128::from(sign) * total) as f64 / 1e6)
}

/// `0.17` and `0.17,23` are pawns. `17,23`, with a depth but no point, is centipawns. `#-3` is mate.
#[inline(always)]
pub fn eval(comment: &[u8]) -> Option<Eval> {
    // Too short to hold both a clock and an evaluation.
    if comment.len() == 16 && comment.starts_with(b" [%clk ") { None } else { any_eval(comment) }
}

#[inline(never)]
fn any_eval(comment: &[u8]) -> Option<Eval> {
    let mut fields = operand(comment, b"eval")?.splitn(2, |&byte| byte == b',');
    let ((sign, score), depth) = (signed(fields.next()?), fields.next());
    if let Some((inner_sign, moves)) = score.strip_prefix(b"#").map(signed) {
        return Some(Eval::Mate((sign * inner_sign * whole(moves)?) as i32));
    }
    let centipawns = if depth.is_some() && !score.contains(&b'.') {
        whole(score)?
    } else {
        (millionths(score)? + 5_000) / 10_000
    };
    (sign * centipawns).try_into().ok().map(Eval::Centipawns)
}
