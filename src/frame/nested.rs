//! Objects and lists within a value: in JSON, or as Python and DuckDB print them.

use std::borrow::Cow;
use std::fmt;

use serde::Deserializer;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;

/// The text of a JSON value: of a string, without its quotes. `None` for null.
pub fn text_of(value: &RawValue) -> Option<Cow<'_, str>> {
    let raw = value.get();
    match raw.strip_prefix('"') {
        // One that cannot be unescaped, such as half a surrogate pair, stays as it is.
        Some(_)
            if raw.contains('\\')
                && let Ok(text) = serde_json::from_str::<String>(raw) =>
        {
            Some(text.into())
        }
        Some(inner) => Some(inner[..inner.len() - 1].into()),
        None => (raw != "null").then_some(raw.into()),
    }
}

struct Members<F>(F);

impl<'de, F: FnMut(&str, &'de RawValue)> Visitor<'de> for Members<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<(), M::Error> {
        while let Some((key, value)) = map.next_entry::<&RawValue, _>()? {
            self.0(&text_of(key).unwrap_or_default(), value);
        }
        Ok(())
    }
}

/// Visits each key and value of a JSON object.
pub fn members<'a>(json: &'a str, visit: impl FnMut(&str, &'a RawValue)) -> serde_json::Result<()> {
    let mut object = serde_json::Deserializer::from_str(json);
    object.deserialize_map(Members(visit))?;
    object.end()
}

fn take_quoted(rest: &mut std::str::Chars, quote: char) -> String {
    let mut text = String::new();
    while let Some(symbol) = rest.next().filter(|&symbol| symbol != quote) {
        let coded = |rest: &mut std::str::Chars, digits| {
            char::from_u32(u32::from_str_radix(&String::from_iter(rest.take(digits)), 16).ok()?)
        };
        text.extend(match (symbol == '\\').then(|| rest.next()).flatten() {
            None => Some(symbol),
            Some('n') => Some('\n'),
            Some('r') => Some('\r'),
            Some('t') => Some('\t'),
            Some('x') => coded(rest, 2),
            Some('u') => coded(rest, 4),
            Some('U') => coded(rest, 8),
            escaped => escaped,
        });
    }
    text
}

/// JSON as it is, and for `{'a': [1, None]}` or `{a=b}` the JSON that has each value as a string.
pub fn as_json(text: &str) -> Cow<'_, str> {
    if serde_json::from_str::<&RawValue>(text).is_ok() {
        return text.into();
    }
    let mut json = String::new();
    let mut rest = text.chars();
    let mut is_duckdb = false;
    loop {
        let before = rest.as_str();
        let Some(symbol) = rest.next() else { return json.into() };
        let mut begin = |token: &str| {
            // NumPy and our own lists have no commas.
            if json.ends_with(['"', ']', '}', 'l']) {
                json.push(',');
            }
            json.push_str(token);
        };
        match symbol {
            '{' => begin("{"),
            '[' | '(' => begin("["),
            '\'' | '"' => begin(&serde_json::json!(take_quoted(&mut rest, symbol)).to_string()),
            ']' | ')' => json.push(']'),
            '}' => json.push('}'),
            ':' | '=' => {
                is_duckdb = symbol == '=';
                json.push(':');
            }
            _ if symbol == ',' || symbol.is_whitespace() => {}
            _ => {
                let (word, after) = before
                    .split_at(before.find([',', ':', '=', ']', ')', '}']).unwrap_or(before.len()));
                rest = after.chars();
                match word.trim_end() {
                    "NULL" | "null" => begin("null"),
                    "None" | "nan" if !is_duckdb => begin("null"),
                    word => begin(&serde_json::json!(word).to_string()),
                }
            }
        }
    }
}
