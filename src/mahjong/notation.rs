//! Tiles as people type them: `123m456p`, `1条 2条`, `三万`, `🀇🀈`.

use super::error::TextFault;
use super::tile::TILES;
use super::{Kind, Meld, Melds, Suit, TileError};
use base::text::excerpt;

enum Symbol {
    Number(u8),
    Suit(Suit),
    Tile(Kind),
    Separator,
}

fn suit_of(symbol: char) -> Option<Suit> {
    match symbol {
        's' | 'S' | '条' | '條' | '索' => Some(Suit::Bamboo),
        'p' | 'P' | '筒' | '饼' | '餅' => Some(Suit::Dots),
        'm' | 'M' | '万' | '萬' => Some(Suit::Characters),
        _ => None,
    }
}

fn read_symbol(symbol: char) -> Result<Symbol, TextFault> {
    let from = |first: char| (symbol as u32 - first as u32) as u8 + 1;
    let pictured = |suit, first| Kind::new(suit, from(first)).map(Symbol::Tile);
    let known = match symbol {
        '1'..='9' => Some(Symbol::Number(from('1'))),
        '１'..='９' => Some(Symbol::Number(from('１'))),
        '幺' => Some(Symbol::Number(1)),
        '伍' => Some(Symbol::Number(5)),
        '\u{1F007}'..='\u{1F00F}' => pictured(Suit::Characters, '\u{1F007}'),
        '\u{1F010}'..='\u{1F018}' => pictured(Suit::Bamboo, '\u{1F010}'),
        '\u{1F019}'..='\u{1F021}' => pictured(Suit::Dots, '\u{1F019}'),
        // Variation selectors come along when tiles are pasted.
        ',' | '，' | '、' | '\u{FE0E}' | '\u{FE0F}' => Some(Symbol::Separator),
        _ if symbol.is_whitespace() => Some(Symbol::Separator),
        '0' | '０' => return Err(TextFault::Zero),
        '\u{1F022}'..='\u{1F02A}' => return Err(TextFault::Bonus(symbol)),
        _ if matches!(symbol, '\u{1F000}'..='\u{1F006}')
            || "zZ东東南西北中发發白".contains(symbol) =>
        {
            return Err(TextFault::Honour(symbol.into()));
        }
        _ => suit_of(symbol).map(Symbol::Suit).or_else(|| {
            let numeral = "一二三四五六七八九".chars().position(|numeral| numeral == symbol)?;
            Some(Symbol::Number(numeral as u8 + 1))
        }),
    };
    known.ok_or(TextFault::Unknown(symbol))
}

/// Reads up to 108 tiles, in the order written. Numbers take the next suit that follows them.
///
/// ```
/// use mahjong::notation::parse_tiles;
///
/// assert_eq!(parse_tiles("55p"), parse_tiles("五筒 5筒"));
/// assert!(parse_tiles("1z").is_err());
/// ```
pub fn parse_tiles(text: &str) -> Result<Vec<Kind>, TileError> {
    let fail = |index: usize, fault| TileError::Text { text: excerpt(text), at: index + 1, fault };
    let mut kinds = Vec::with_capacity(14);
    let mut numbers: Vec<u8> = Vec::new();
    let mut numbers_at = 0;
    for (index, symbol) in text.chars().enumerate() {
        match read_symbol(symbol) {
            Ok(Symbol::Separator) => {}
            Ok(Symbol::Number(number)) => {
                if numbers.is_empty() {
                    numbers_at = index;
                }
                numbers.push(number);
            }
            Ok(Symbol::Suit(_)) if numbers.is_empty() => {
                return Err(fail(index, TextFault::NoNumber(symbol)));
            }
            Ok(Symbol::Suit(suit)) => {
                kinds.extend(numbers.drain(..).filter_map(|number| Kind::new(suit, number)));
            }
            Ok(Symbol::Tile(kind)) if numbers.is_empty() => kinds.push(kind),
            Ok(Symbol::Tile(_)) => break,
            Err(TextFault::Honour(_)) if symbol.is_ascii() && !numbers.is_empty() => {
                let tile = format!("{}{symbol}", numbers[0]);
                return Err(fail(numbers_at, TextFault::Honour(tile)));
            }
            Err(fault) => return Err(fail(index, fault)),
        }
        if kinds.len() + numbers.len() > TILES {
            return Err(TileError::TooMany);
        }
    }
    if numbers.is_empty() { Ok(kinds) } else { Err(fail(numbers_at, TextFault::NoSuit)) }
}

/// Reads exactly one tile.
pub fn parse_tile(text: &str) -> Result<Kind, TileError> {
    // The form in logs, read without allocating.
    if let &[number @ b'1'..=b'9', letter] = text.as_bytes()
        && let Some(kind) = suit_of(letter.into()).and_then(|suit| Kind::new(suit, number - b'0'))
    {
        return Ok(kind);
    }
    match parse_tiles(text)?[..] {
        [kind] => Ok(kind),
        ref kinds => Err(TileError::NotOneTile { text: excerpt(text), count: kinds.len() }),
    }
}

/// Reads melds as a table prints them: a concealed kong in round brackets, and any other bare or in
/// square ones.
pub fn parse_melds(text: &str) -> Result<Melds, TileError> {
    let mut melds = Vec::new();
    let mut rest = text;
    while !rest.is_empty() && melds.len() <= 4 {
        let bracketed = rest.split_once(['(', '（']).and_then(|(open, more)| {
            more.split_once([')', '）']).map(|(concealed, more)| (open, Some(concealed), more))
        });
        let (open, concealed, more) = bracketed.unwrap_or((rest, None, ""));
        melds.extend(Meld::split(&parse_tiles(&open.replace(['[', ']'], " "))?)?);
        if let Some(concealed) = concealed {
            melds.push(Meld::new(&parse_tiles(concealed)?, true)?);
        }
        rest = more;
    }
    Melds::of(&melds)
}

/// Reads a suit's letter, Chinese character or English name.
pub fn parse_suit(text: &str) -> Result<Suit, TileError> {
    let word = text.trim();
    let named = || Suit::ALL.into_iter().find(|suit| word.eq_ignore_ascii_case(suit.name()));
    let suit = word.parse().ok().and_then(suit_of).or_else(named);
    suit.ok_or_else(|| TileError::Suit(format!("{:?}", excerpt(text))))
}
