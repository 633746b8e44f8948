//! How a game ended, as PGN writes it.

/// ```
/// use pgn::GameResult;
///
/// assert_eq!(GameResult::parse("½ – ½"), Some(GameResult::Draw));
/// assert_eq!(GameResult::Draw.as_str(), "1/2-1/2");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameResult {
    WhiteWins,
    BlackWins,
    Draw,
    Unknown,
}

/// One side's score in half points, and the rest of the text. A lone BD is Latin-1's ½, and the
/// letter O a mistyped zero.
fn score(text: &[u8]) -> Option<(u8, &[u8])> {
    match text {
        [b'1', b'/', b'2', rest @ ..]
        | [b'0', b'.' | b',', b'5', rest @ ..]
        | [0xC2, 0xBD, rest @ ..]
        | [0xBD, rest @ ..] => Some((1, rest)),
        [b'1', rest @ ..] => Some((2, rest)),
        [b'0' | b'O', rest @ ..] => Some((0, rest)),
        _ => None,
    }
}

/// What follows a colon or any dash, in UTF-8 or Windows-1252, with a space on either side or not.
fn after_dash(text: &[u8]) -> Option<&[u8]> {
    match text.strip_prefix(b" ").unwrap_or(text) {
        [b'-' | b':' | 0x96 | 0x97, rest @ ..]
        | [0xE2, 0x80, 0x90..=0x95, rest @ ..]
        | [0xE2, 0x88, 0x92, rest @ ..] => Some(rest.strip_prefix(b" ").unwrap_or(rest)),
        _ => None,
    }
}

/// As records of xiangqi have them, in simplified and traditional characters. Red moves first.
const WORDS: [(GameResult, &[&str]); 3] = [
    (GameResult::WhiteWins, &["红胜", "紅勝", "红先胜", "紅先勝", "红方胜", "紅方勝", "１－０"]),
    (GameResult::BlackWins, &["黑胜", "黑勝", "红先负", "紅先負", "黑方胜", "黑方勝", "０－１"]),
    (GameResult::Draw, &["和棋", "和局", "红先和", "紅先和", "１／２－１／２"]),
];

impl GameResult {
    pub const ALL: [Self; 4] = [Self::WhiteWins, Self::BlackWins, Self::Draw, Self::Unknown];

    #[inline]
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim().as_bytes();
        let whole = Self::leading(text).filter(|&(_, length)| length == text.len());
        whole.map(|(result, _)| result).or(match text {
            b"*" => Some(Self::Unknown),
            // Where a game is worth two points, as in xiangqi.
            b"2-0" | b"2:0" => Some(Self::WhiteWins),
            b"0-2" | b"0:2" => Some(Self::BlackWins),
            b"1-1" | b"1:1" => Some(Self::Draw),
            _ => None,
        })
    }

    /// The scores that `text` begins with, and their length. A half alone is a draw.
    pub(crate) fn leading(text: &[u8]) -> Option<(Self, usize)> {
        if let [0xE5..=0xEF, ..] = text {
            return WORDS.iter().find_map(|(result, words)| {
                Some((*result, words.iter().find(|word| text.starts_with(word.as_bytes()))?.len()))
            });
        }
        let (white, after_white) = score(text)?;
        let (result, rest) = match (white, after_dash(after_white).and_then(score)) {
            (2, Some((0, rest))) => (Self::WhiteWins, rest),
            (0, Some((2, rest))) => (Self::BlackWins, rest),
            (1, Some((1, rest))) => (Self::Draw, rest),
            (1, None) if text[0] != b'0' => (Self::Draw, after_white),
            _ => return None,
        };
        Some((result, text.len() - rest.len()))
    }

    /// Whether the last word of `text` is a result as the standard writes it.
    pub(crate) fn ends(text: &[u8]) -> bool {
        let before = |result: &Self| text.trim_ascii_end().strip_suffix(result.as_str().as_bytes());
        Self::ALL
            .iter()
            .filter_map(before)
            .any(|rest| rest.last().is_none_or(u8::is_ascii_whitespace))
    }

    pub fn won_by(winner: chess::Color) -> Self {
        if winner.is_white() { Self::WhiteWins } else { Self::BlackWins }
    }

    /// `None` for an unknown result.
    pub fn decided(self) -> Option<Self> {
        (self != Self::Unknown).then_some(self)
    }

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::WhiteWins => "1-0",
            Self::BlackWins => "0-1",
            Self::Draw => "1/2-1/2",
            Self::Unknown => "*",
        }
    }
}
