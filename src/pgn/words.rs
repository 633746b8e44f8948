//! Words of movetext that are more than a plain move: annotation symbols, alone or after a move.

use crate::chess::Notation;

/// Symbols and their NAGs. Letters such as N for a novelty are left out: `N f3` must not become `f3`.
const SYMBOLS: [(&str, u32); 36] = [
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
    ("+−", 18),
    ("-+", 19),
    ("−+", 19),
    ("+--", 20),
    ("--+", 21),
    ("⨀", 22),
    ("↑", 36),
    ("→", 40),
    ("=/∞", 44),
    ("⇆", 132),
    ("TN", 146),
];

pub enum Word {
    /// A move, a run of symbols, or both.
    Annotated(Option<Notation>, Vec<u32>),
    /// `+` or `#` standing apart from its move.
    CheckMark,
    /// `e.p.`
    EnPassantMark,
}

impl Word {
    pub fn parse(text: &str) -> Option<Self> {
        match text {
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
        while let Some((symbol, nag)) = longest(rest) {
            rest = &rest[..rest.len() - symbol.len()];
            nags.insert(0, *nag);
        }
        let notation = if rest.is_empty() { None } else { Some(Notation::parse(rest.as_bytes())?) };
        Some(Self::Annotated(notation, nags))
    }
}
