//! Words of movetext that are more than a plain move: annotation symbols, alone or after a move.

use chess::{Grammar, Notation};

/// Symbols and their NAGs. N for a novelty is left out: `N f3` must not become `f3`.
const SYMBOLS: [(&str, u32); 34] = [
    ("!", 1),
    ("?", 2),
    ("!!", 3),
    ("‼", 3),
    ("??", 4),
    ("⁇", 4),
    ("!?", 5),
    ("⁉", 5),
    ("?!", 6),
    ("⁈", 6),
    ("□", 7),
    ("=", 10),
    ("∞", 13),
    ("~", 13),
    ("+=", 14),
    ("+/=", 14),
    ("⩲", 14),
    ("=+", 15),
    ("=/+", 15),
    ("⩱", 15),
    ("+/-", 16),
    ("±", 16),
    ("-/+", 17),
    ("∓", 17),
    ("+-", 18),
    ("-+", 19),
    ("+--", 20),
    ("--+", 21),
    ("⨀", 22),
    ("↑", 36),
    ("→", 40),
    ("=/∞", 44),
    ("⇆", 132),
    ("TN", NOVELTY),
];

pub enum Word {
    /// A move, a run of symbols, or both.
    Annotated(Option<Notation>, Vec<u32>),
    /// `+` or `#` standing apart from its move.
    CheckMark,
    /// `e.p.`
    EnPassantMark,
    /// `N`: a novelty, unless it is a knight that has come apart from its square.
    LoneN,
}

pub const NOVELTY: u32 = 146;

/// The word without the punctuation of a sentence after it.
pub fn unpunctuated(word: &str) -> &str {
    let bare = word.trim_end_matches(['.', ':', '…']);
    if bare.is_empty() || bare.ends_with("e.p") || bare.ends_with("e.p.)") { word } else { bare }
}

/// The word without the N that marks a move such as `h4N` or `Nf3!N` as new, if it has one.
pub fn without_novelty(word: &str) -> Option<String> {
    let (before, after) = word.rsplit_once('N')?;
    let is_mark = before.len() >= 2 && !before.ends_with('=');
    (is_mark && after.chars().all(|mark| "!?+#".contains(mark))).then(|| [before, after].concat())
}

/// Whether the word is like a move but for a piece letter outside ASCII, as in Russian.
pub fn has_foreign_letter(word: &str) -> bool {
    let rest = word.trim_start_matches(|symbol: char| !symbol.is_ascii() && symbol.is_alphabetic());
    rest.len() < word.len() && Notation::parse(format!("K{rest}").as_bytes()).is_some()
}

impl Word {
    /// For a word that is only to be told from its annotations.
    pub fn parse_in_any_game(text: &str) -> Option<Self> {
        Grammar::ANY.into_iter().find_map(|grammar| Self::parse(grammar, text))
    }

    pub fn parse(grammar: Grammar, text: &str) -> Option<Self> {
        let is_dash = |symbol| matches!(symbol, '‐'..='—' | '−');
        if text.len() <= 40 && !text.is_ascii() && text.contains(is_dash) {
            return Self::parse(grammar, &text.replace(is_dash, "-"));
        }
        match text {
            "N" => return Some(Self::LoneN),
            "---" | "----" => return Self::parse(grammar, "--"),
            "+" | "++" | "#" => return Some(Self::CheckMark),
            _ if matches!(text.trim_end_matches(['+', '#']), "e.p." | "e.p" | "ep" | "(e.p.)") => {
                return Some(Self::EnPassantMark);
            }
            _ if text.len() > 40 => return None,
            _ => {}
        }
        let (mut rest, mut nags) = (text, Vec::new());
        let longest = |rest: &str| {
            SYMBOLS
                .iter()
                .filter(|(symbol, _)| {
                    rest.as_bytes().last() == symbol.as_bytes().last() && rest.ends_with(symbol)
                })
                .max_by_key(|(symbol, _)| symbol.len())
        };
        // No symbol ends with a digit, and nearly every move does.
        while !rest.ends_with(|last: char| last.is_ascii_digit())
            && let Some((symbol, nag)) = longest(rest)
        {
            rest = &rest[..rest.len() - symbol.len()];
            nags.insert(0, *nag);
        }
        let notation = if rest.is_empty() { None } else { Some(grammar.parse(rest.as_bytes())?) };
        Some(Self::Annotated(notation, nags))
    }
}
