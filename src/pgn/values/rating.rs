//! Ratings.

/// Reads `1642`, also as `1642?` or `1642P12` (provisional), `1642.0`, `(1642)` or `1642 FIDE`.
/// Exporters write 0 for an unknown rating.
#[inline]
pub fn rating(text: &str) -> Option<i32> {
    text.parse().ok().or_else(|| marked_rating(text.trim())).filter(|&rating| rating > 0)
}

/// A whole number without the `.0` or `,00` that a column of floats gives it. Other text as it is.
pub fn without_zero_decimals(text: &str) -> &str {
    match text.split_once(['.', ',']) {
        Some((whole, "0" | "00")) if whole.parse::<i64>().is_ok() => whole,
        _ => text,
    }
}

#[cold]
fn marked_rating(text: &str) -> Option<i32> {
    let text = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(text);
    // Thousands, as a spreadsheet shows them.
    if let Some((thousands, rest)) = text.split_once([',', ' ', '\'', '\u{a0}', '\u{202f}'])
        && matches!(thousands, "1" | "2" | "3")
        && rest.len() == 3
    {
        return [thousands, rest].concat().parse().ok();
    }
    let text = without_zero_decimals(text);
    let (digits, mark) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let is_word = |word: &str| word.bytes().all(|byte| byte.is_ascii_alphabetic());
    // After fewer digits, a mark may stand for more of them: `16??`, `2k`.
    let is_whole = match mark.trim_start().as_bytes() {
        b"" => true,
        _ if digits.len() < 3 => false,
        b"?" => digits.len() > 3 || digits >= "400",
        b"*" | b"(?)" => true,
        [b'P' | b'p', games @ ..] if games.iter().all(u8::is_ascii_digit) => true,
        _ => digits.len() == 4 && is_word(mark.trim_matches([' ', '(', ')'])),
    };
    digits.parse().ok().filter(|_| is_whole)
}
