//! What an engine says of itself, up to `uciok`.

use super::lines::Garbage;

const MOST_OPTIONS: usize = 10_000;

/// The type of an option, with its default. Engines leave out what they please.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OptionType {
    Check(Option<bool>),
    Spin { default: Option<i64>, min: Option<i64>, max: Option<i64> },
    Combo { default: Option<String>, choices: Vec<String> },
    Button,
    Text(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declared {
    pub name: String,
    pub kind: OptionType,
}

impl Declared {
    /// From the words after `option`. A type that UCI does not have is taken for text.
    fn parse(words: &[&str]) -> Option<Self> {
        let words = words.strip_prefix(&["name"])?;
        // A name and a default may both hold the word "type".
        let known = |pair: &[&str]| {
            matches!(pair, ["type", "check" | "spin" | "combo" | "button" | "string"])
        };
        let last = || words.iter().rposition(|&word| word == "type");
        let (name, rest) = words.split_at(words.windows(2).position(known).or_else(last)?);
        let (&kind, rest) = rest[1..].split_first().filter(|_| !name.is_empty())?;
        let is_field = |word: &str| matches!(word, "default" | "min" | "max" | "var");
        let values = |field: &'static str| {
            let fields = rest.chunk_by(move |_, next| !is_field(next));
            fields.filter(move |words| words[0] == field).map(|words| words[1..].join(" "))
        };
        let number = |field| values(field).next()?.parse().ok();
        let default = values("default").next();
        let kind = match kind {
            "check" => OptionType::Check(default.and_then(|text| text.to_lowercase().parse().ok())),
            "spin" => OptionType::Spin {
                default: number("default"),
                min: number("min"),
                max: number("max"),
            },
            "combo" => OptionType::Combo { default, choices: values("var").collect() },
            "button" => OptionType::Button,
            _ => match rest {
                ["default", text @ ..] | text => OptionType::Text(text.join(" ")),
            },
        };
        Some(Self { name: name.join(" "), kind })
    }
}

/// The answers to `uci` and `isready`.
#[derive(Debug, Default)]
pub struct Greeting {
    pub name: Option<String>,
    pub options: Vec<Declared>,
    pub is_done: bool,
    /// How many times it has said `readyok`.
    pub readies: u64,
}

impl Greeting {
    /// Lines that mean nothing in UCI, such as a banner, are passed over, as the protocol asks.
    pub fn hear(&mut self, line: &str) -> Result<(), Garbage> {
        self.readies += u64::from(line == "readyok");
        if self.is_done {
            return Ok(());
        }
        match &Vec::from_iter(line.split_ascii_whitespace())[..] {
            ["uciok", ..] => self.is_done = true,
            ["id", "name", name @ ..] => self.name = Some(name.join(" ")),
            ["option", ..] if self.options.len() == MOST_OPTIONS => {
                return Err(Garbage::ManyOptions);
            }
            ["option", words @ ..] => self.options.extend(Declared::parse(words)),
            _ => {}
        }
        Ok(())
    }
}
