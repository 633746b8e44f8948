//! Numbers and times, read exactly.

/// The sign, and the rest.
pub(super) fn signed(text: &[u8]) -> (i64, &[u8]) {
    match text {
        // The second is the minus sign, U+2212.
        [b'-', rest @ ..] | [0xE2, 0x88, 0x92, rest @ ..] => (-1, rest),
        [b'+', rest @ ..] | rest => (1, rest),
    }
}

#[inline]
pub(super) fn whole(digits: &[u8]) -> Option<i64> {
    let valid = (1..=9).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit);
    valid.then(|| digits.iter().fold(0, |number, digit| number * 10 + i64::from(digit - b'0')))
}

/// A decimal number in millionths, so that 58.4 stays exact. Further digits are cut off.
pub(super) fn millionths(text: &[u8]) -> Option<i64> {
    let Some(point) = text.iter().position(|&byte| byte == b'.' || byte == b',') else {
        return Some(whole(text)? * 1_000_000);
    };
    let (units, fraction) =
        (if point == 0 { 0 } else { whole(&text[..point])? }, &text[point + 1..]);
    let (kept, cut) = fraction.split_at(fraction.len().min(6));
    let fraction = whole(kept).filter(|_| cut.iter().all(u8::is_ascii_digit))?;
    Some(units * 1_000_000 + fraction * 10i64.pow(6 - kept.len() as u32))
}

/// Seconds, from `h:mm:ss`, `m:ss` or `s`.
pub(super) fn duration(text: &[u8]) -> Option<f64> {
    let (sign, text) = signed(text);
    let mut fields = text.rsplitn(3, |&byte| byte == b':');
    let seconds = millionths(fields.next()?)?;
    let minutes = fields.next().map_or(Some(0), whole)?;
    let hours = fields.next().map_or(Some(0), whole)?;
    let total = i128::from(seconds) + i128::from(minutes + hours * 60) * 60_000_000;
    Some((i128::from(sign) * total) as f64 / 1e6)
}
