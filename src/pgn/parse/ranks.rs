//! Whether a game is xiangqi, and counts its ranks from 0, as ICCS and XBoard do, or from 1, as UCI does.

use super::boundary::is_first_move;
use super::lexer::{Lexer, Token};
use super::words::{Word, unpunctuated};
use crate::error::Cause;
use crate::text::{begins_line, decode};
use chess::{Notation, Position, Ranks, Rules};

/// What a Format tag says of moves that are two bare squares.
pub fn by_format(tag: &str) -> Option<Ranks> {
    let formats = [("ICCS", Ranks::FromZero), ("UCI", Ranks::FromOne)];
    formats.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(tag.trim())).map(|pair| pair.1)
}

/// The words of the line that the lexer's last token is in, from that token on.
fn line_words<'t>(lexer: &Lexer<'t>) -> impl Iterator<Item = &'t [u8]> {
    let mut ahead = Lexer { at: lexer.start, ..lexer.clone() };
    let mut depth = 0usize;
    let mut has_words = false;
    std::iter::from_fn(move || {
        loop {
            match ahead.next() {
                Token::Word if depth == 0 => {
                    has_words = true;
                    return Some(ahead.token());
                }
                // A game without a result ends so.
                Token::Wrapper if has_words => return None,
                Token::Number
                    if has_words
                        && depth == 0
                        && is_first_move(ahead.text, ahead.start)
                        && begins_line(ahead.text, ahead.start) =>
                {
                    return None;
                }
                Token::Open => depth += 1,
                Token::Close => depth = depth.checked_sub(1)?,
                Token::Result(_) if depth == 0 => return None,
                Token::End | Token::Tag | Token::UnclosedComment => return None,
                _ => {}
            }
        }
    })
}

fn notation(rules: &Rules, ranks: Ranks, word: &[u8]) -> Option<Notation> {
    match Word::parse(rules.grammar().with(ranks), unpunctuated(&decode(word))) {
        Some(Word::Annotated(notation, _)) => notation,
        _ => None,
    }
}

/// Whether, from the start, as much of the line is legal in xiangqi as in the `usual` game.
#[cold]
pub fn is_xiangqi(xiangqi: &Rules, usual: &Rules, lexer: &Lexer) -> bool {
    let readings = [(usual, Ranks::FromOne), (xiangqi, Ranks::FromOne), (xiangqi, Ranks::FromZero)];
    let mut positions = readings.map(|(rules, _)| Some(rules.start()));
    for word in line_words(lexer) {
        let notations = readings.map(|(rules, ranks)| notation(rules, ranks, word));
        if notations == [None; 3] {
            continue;
        }
        for (((rules, _), notation), position) in readings.iter().zip(notations).zip(&mut positions)
        {
            *position =
                position.and_then(|at| Some(at.after(rules, at.resolve(rules, notation?)?)));
        }
        match positions {
            [None, ..] => return true,
            [_, None, None] => return false,
            _ => {}
        }
    }
    true
}

/// The count by which more of the line is legal, from the lexer's last token on. Nearly always the
/// first move decides. `None` if that token is no move, or one that names no square.
pub fn by_play(
    rules: &Rules,
    position: &Position,
    lexer: &Lexer,
    format: Option<Ranks>,
) -> Result<Option<Ranks>, Cause> {
    let read = |word: &[u8], ranks| notation(rules, ranks, word);
    let counts = [Ranks::FromOne, Ranks::FromZero];
    let is_bare = match counts.into_iter().find_map(|ranks| read(lexer.token(), ranks)) {
        Some(Notation::Squares(mv)) if !mv.is_null() => true,
        Some(Notation::Piece(_)) => false,
        _ => return Ok(None),
    };
    if is_bare && format.is_some() {
        return Ok(format);
    }
    let mut positions = [*position; 2];
    for word in line_words(lexer) {
        let notations = counts.map(|ranks| read(word, ranks));
        match [0, 1].map(|count| positions[count].resolve(rules, notations[count]?)) {
            _ if notations == [None; 2] => {}
            [Some(from_one), Some(from_zero)] => {
                positions[0].apply(rules, from_one);
                positions[1].apply(rules, from_zero);
            }
            [Some(_), None] => return Ok(Some(Ranks::FromOne)),
            [None, Some(_)] => return Ok(Some(Ranks::FromZero)),
            // The game is at fault either way, and is blamed by the likelier count.
            [None, None] if notations[0].is_none() || is_bare && notations[1].is_some() => {
                return Ok(Some(Ranks::FromZero));
            }
            [None, None] => return Ok(Some(Ranks::FromOne)),
        }
    }
    // The SAN that is written here counts from 1.
    if is_bare { Err(Cause::Ranks) } else { Ok(Some(Ranks::FromOne)) }
}
