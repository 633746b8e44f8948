//! Movetext that is no whole game, such as one move with its number.

use std::borrow::Cow;

use super::lexer::{Lexer, Token};
use super::words::{Word, unpunctuated, without_novelty};
use crate::text::decode;
use base::text::quoted;
use chess::{Grammar, Judge, Notation, Reason, SquareSet, Verdict};

pub enum Part {
    /// A move number, and whether it is marked as Black's.
    Number(i64, bool),
    /// Dots with no number.
    Dots,
    Move(Notation),
    /// What the reader takes beside a move: a symbol, a comment, emphasis or a result.
    Note,
    Unknown,
}

fn word(grammar: Grammar, text: &str) -> Part {
    let bare = unpunctuated(text);
    match Word::parse(grammar, bare).or_else(|| Word::parse(grammar, &without_novelty(bare)?)) {
        Some(Word::Annotated(Some(notation), _)) => Part::Move(notation),
        Some(Word::LoneN) | None => Part::Unknown,
        Some(_) => Part::Note,
    }
}

/// Each part with its text. The parts of a tag are left unread.
pub fn parts(grammar: Grammar, text: &str) -> impl Iterator<Item = (Part, Cow<'_, str>)> {
    let mut lexer = Lexer::new(text.as_bytes());
    std::iter::from_fn(move || {
        let part = match lexer.next() {
            Token::End => return None,
            Token::Number => {
                lexer.number().map_or(Part::Dots, |(number, black)| Part::Number(number, black))
            }
            Token::Word => word(grammar, &decode(lexer.token())),
            Token::Tag => {
                lexer.at = text.len();
                Part::Unknown
            }
            Token::Open | Token::Close | Token::UnclosedComment => Part::Unknown,
            _ => Part::Note,
        };
        Some((part, decode(lexer.token())))
    })
}

fn lone_move(judge: Judge, text: &str) -> Option<Verdict> {
    let mut found = None;
    let mut is_blacks = false;
    for (part, written) in parts(judge.rules.grammar(), text) {
        match part {
            Part::Number(_, black) if found.is_none() => is_blacks = black,
            Part::Move(notation) if found.is_none() => found = Some((written, notation)),
            Part::Move(_) | Part::Unknown => return None,
            _ => {}
        }
    }
    let (written, notation) = found?;
    if is_blacks && judge.position.turn().is_white() {
        return Some(Verdict {
            reason: Some(Reason::WrongTurn),
            squares: SquareSet::EMPTY,
            mv: None,
            sentence: format!("It is White's turn, and {} is numbered as Black's.", quoted(text)),
        });
    }
    Some(judge.notation(unpunctuated(&written), notation))
}

/// The verdict on one move, with whatever the reader of games would take around it.
///
/// ```
/// use chess::{Judge, Rules};
///
/// let rules = Rules::standard();
/// let judge = Judge { rules, position: &rules.start() };
/// assert_eq!(pgn::explain(judge, "1. **e4!**"), judge.text("e4"));
/// ```
pub fn explain(judge: Judge, text: &str) -> Verdict {
    let is_plain = judge.rules.grammar().parse(text.as_bytes()).is_some();
    (!is_plain).then(|| lone_move(judge, text)).flatten().unwrap_or_else(|| judge.text(text))
}
