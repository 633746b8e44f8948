//! One game as the parser hands it over.

use super::lexer::Comment;
use super::text::decode;
use super::{PgnError, Tags};
use crate::chess::{Play, Position, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameResult {
    WhiteWins,
    BlackWins,
    Draw,
    Unknown,
}

impl GameResult {
    pub const ALL: [Self; 4] = [Self::WhiteWins, Self::BlackWins, Self::Draw, Self::Unknown];

    pub fn parse(text: &str) -> Option<Self> {
        match text.split_once(['-', '–', '—', '−', ':']) {
            Some(("1", "0")) => Some(Self::WhiteWins),
            Some(("0", "1")) => Some(Self::BlackWins),
            Some(("1/2", "1/2") | ("½", "½") | ("0.5", "0.5")) => Some(Self::Draw),
            None if matches!(text, "1/2" | "½") => Some(Self::Draw),
            _ => (text == "*").then_some(Self::Unknown),
        }
    }

    /// Whether `text` ends with a result as the standard writes it.
    pub(super) fn ends(text: &[u8]) -> bool {
        Self::ALL.iter().any(|result| text.trim_ascii_end().ends_with(result.as_str().as_bytes()))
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

/// Borrows the chunk's text, and is overwritten by the next game.
#[derive(Debug)]
pub struct Game<'t> {
    /// From 1, within the chunk. [`Origin::id`](super::Origin::id) turns it into the game's id.
    pub number: u64,
    /// The lines and the bytes of the chunk before this game.
    pub lines_before: u64,
    pub offset: usize,
    /// Whether the game's text begins a line.
    pub begins_line: bool,
    pub text: &'t [u8],
    pub tags: Tags<'t>,
    /// The Result tag, or the end of the movetext where the tag gives none.
    pub result: GameResult,
    /// `None` if the variant or the FEN is at fault. The rules are always standard.
    pub start: Option<Position>,
    /// The position after `plays`.
    pub end: Position,
    /// The main line, up to the fault if there is one.
    pub plays: Vec<Play>,
    /// The comments of the main line, each with the number of plays before it.
    pub(super) comments: Vec<(usize, Comment<'t>)>,
    pub error: Option<Box<PgnError>>,
}

impl<'t> Game<'t> {
    /// Each play of the main line, with the position before it.
    pub fn positions(&self) -> impl Iterator<Item = (Position, Play)> {
        let (rules, mut position) = (Rules::standard(), self.start.unwrap_or(self.end));
        self.plays.iter().map(move |&play| {
            let before = position;
            position.apply(rules, play);
            (before, play)
        })
    }

    /// Each comment on a play of the main line, with that play's index.
    #[inline(always)]
    pub fn raw_comments(&self) -> impl DoubleEndedIterator<Item = (usize, &'t [u8])> {
        let opening = self.comments.iter().take_while(|(plays, _)| *plays == 0).count();
        self.comments[opening..].iter().map(|(plays, comment)| (plays - 1, comment.text()))
    }

    /// The text on each play of the main line: empty where there is none.
    pub fn comments(&self) -> impl Iterator<Item = String> {
        let mut groups =
            self.comments.chunk_by(|a, b| a.0 == b.0).filter(|group| group[0].0 > 0).peekable();
        (1..=self.plays.len()).map(move |ply| {
            let group = groups.next_if(|group| group[0].0 == ply).unwrap_or_default();
            join_comments(group.iter().map(|(_, comment)| *comment))
        })
    }
}

/// Several comments on one move as one text. A run of semicolon comments keeps its lines.
pub(super) fn join_comments<'t>(comments: impl Iterator<Item = Comment<'t>>) -> String {
    let (mut joined, mut after_line) = (String::new(), false);
    for comment in comments {
        let (text, rest_of_line) = (decode(comment.text()), comment.is_rest_of_line());
        let text =
            if rest_of_line { text.strip_prefix(' ').unwrap_or(&text) } else { text.trim_ascii() };
        if rest_of_line && after_line {
            joined.push('\n');
        } else if !joined.is_empty() && !text.is_empty() {
            joined.push(' ');
        }
        joined += text;
        after_line = rest_of_line;
    }
    if joined.contains('\r') {
        joined = joined.replace("\r\n", "\n").replace('\r', "\n");
    }
    if joined.trim_ascii().len() < joined.len() { joined.trim_ascii().into() } else { joined }
}
