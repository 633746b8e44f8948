//! Users' texts and lists, as messages show them.

pub const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// `text`, cut short with an ellipsis if it is long.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 100;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// An [`excerpt`] in quotes, with control characters escaped.
pub fn quoted(text: &str) -> String {
    let mut shown = String::from('\'');
    for symbol in excerpt(text).chars() {
        match symbol {
            '"' | '\'' | '\\' => shown.push(symbol),
            _ => shown.extend(symbol.escape_debug()),
        }
    }
    shown + "'"
}

/// "1 game", "2 games".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "a", "a and b", "a, b and c".
pub fn listed(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}
