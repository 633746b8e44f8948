//! EPD: a position without its counters, and named operations.

use std::collections::HashSet;
use std::fmt::Write;

use super::fen_error::FenError;
use crate::rules::Rules;
use crate::setup::Validation;
use crate::types::{Move, Play, Position};
use base::text::quoted;

/// The most bytes in a line, read or written.
pub const MAX_EPD_LENGTH: usize = 1 << 20;

/// One value of an EPD operation.
#[derive(Clone, Debug, PartialEq)]
pub enum Operand {
    /// An integer.
    Whole(i128),
    /// A finite number with a point or an exponent.
    Real(f64),
    /// Text, without its quotes.
    Text(String),
    /// A legal move.
    Move(Move),
}

/// An opcode and its operands.
#[derive(Clone, Debug, PartialEq)]
pub struct Operation {
    /// The name, such as `bm`.
    pub opcode: String,
    /// The values, in the order written.
    pub operands: Vec<Operand>,
}

/// Why a line of EPD cannot be read or written.
#[derive(Clone, Debug, thiserror::Error)]
pub enum EpdError {
    /// The position is at fault.
    #[error(transparent)]
    Fen(#[from] Box<FenError>),
    /// This word cannot be an opcode.
    #[error("{} is not an EPD opcode, which is a letter and then letters, digits or _", quoted(.0))]
    Opcode(String),
    /// This opcode occurs twice.
    #[error("the EPD operation {0} is given twice")]
    Repeated(String),
    /// This opcode's text has no closing quote.
    #[error("the text of the EPD operation {0} has no closing quote")]
    Unclosed(String),
    /// An opcode has the wrong operands, and what it takes instead.
    #[error("the EPD operation {0} takes {1}")]
    Operand(String, &'static str),
    /// The text has a line break.
    #[error("this EPD has several lines: read them one at a time")]
    Lines,
    /// The line is longer than [`MAX_EPD_LENGTH`].
    #[error("a line of EPD is limited to {} MiB", MAX_EPD_LENGTH >> 20)]
    TooLong,
    /// With the position in which the text is no legal move.
    #[error("{} in the EPD operation {opcode} is not a legal move", quoted(.text))]
    Move {
        /// The operation that holds it.
        opcode: String,
        /// The move as written.
        text: String,
        /// The position in which it was tried.
        position: Box<Position>,
    },
}

impl Operation {
    /// Whether the operands are a list of moves, however many there are.
    pub fn lists_moves(opcode: &str) -> bool {
        matches!(opcode, "bm" | "am" | "pv")
    }

    /// Whether the operands must be moves.
    pub fn takes_moves(opcode: &str) -> bool {
        Self::lists_moves(opcode) || matches!(opcode, "pm" | "sm")
    }

    /// Names and comments, whose quotes are often left out.
    fn takes_text(opcode: &str) -> bool {
        matches!(opcode.as_bytes(), b"id" | b"eco" | b"nic" | [b'c' | b'v', b'0'..=b'9'])
    }

    /// The value of `hmvc` or `fmvn`.
    fn counter(&self) -> Result<Option<u32>, EpdError> {
        let count = match (&*self.opcode, &*self.operands) {
            ("hmvc" | "fmvn", &[Operand::Whole(count)]) => count.try_into().ok(),
            ("hmvc" | "fmvn", _) => None,
            _ => return Ok(None),
        };
        let expected = "a whole number from 0 to 4294967295";
        count.map(Some).ok_or_else(|| EpdError::Operand(self.opcode.clone(), expected))
    }
}

/// Where each move of one operation is played. Only in `pv` do the moves follow each other.
pub struct MoveReader<'a> {
    rules: &'a Rules,
    opcode: &'a str,
    position: Position,
}

impl<'a> MoveReader<'a> {
    /// A reader for the operands of `opcode` in `position`.
    pub fn new(rules: &'a Rules, position: Position, opcode: &'a str) -> Self {
        Self { rules, opcode, position }
    }

    /// The next move, from its SAN or UCI.
    pub fn read(&mut self, text: &str) -> Result<Move, EpdError> {
        let (before, play) = self.step(text)?;
        Ok(before.to_move(self.rules, play))
    }

    fn step(&mut self, text: &str) -> Result<(Position, Play), EpdError> {
        let before = self.position;
        let notation = self.rules.grammar().parse(text.as_bytes());
        let Some(play) = notation.and_then(|notation| before.resolve(self.rules, notation)) else {
            let opcode = self.opcode.into();
            let text = text.into();
            return Err(EpdError::Move { opcode, text, position: before.into() });
        };
        if self.opcode == "pv" {
            self.position.apply(self.rules, play);
        }
        Ok((before, play))
    }
}

impl Position {
    /// One line of EPD. The counters may stand as in a FEN, or as `hmvc` and `fmvn`.
    ///
    /// ```
    /// use chess::{Position, Rules, Validation};
    ///
    /// let rules = Rules::standard();
    /// let line = r#"7k/8/6K1/8/8/8/8/R7 w - - bm Ra8#; id "one";"#;
    /// let (position, operations) = Position::from_epd(rules, line, None, Validation::Playable)?;
    /// assert_eq!(position.epd(rules, &operations)?, line);
    /// # Ok::<(), chess::EpdError>(())
    /// ```
    pub fn from_epd(
        rules: &Rules,
        text: &str,
        chess960: Option<bool>,
        validation: Validation,
    ) -> Result<(Self, Vec<Operation>), EpdError> {
        if text.trim().contains(['\n', '\r']) {
            return Err(EpdError::Lines);
        }
        fits(text.trim())?;
        let (fen, mut rest) = split_fields(text);
        let mut position = Self::from_fen(rules, fen, chess960, validation)?;
        let mut operations = Vec::new();
        let mut seen = HashSet::new();
        loop {
            rest = rest.trim_start_matches(ends_word);
            if rest.is_empty() {
                return Ok((position, operations));
            }
            let Some(opcode) = take_opcode(&mut rest)? else { continue };
            let is_repeated = !seen.insert(opcode);
            let operands = read_operands(MoveReader::new(rules, position, opcode), &mut rest)?;
            let Some(operands) = operands else { continue };
            let operation = Operation { opcode: opcode.into(), operands };
            // Suites that were joined can have a comment twice, of which the first is kept.
            if is_repeated && opcode != "id" && Operation::takes_text(opcode) {
                continue;
            } else if is_repeated {
                return Err(EpdError::Repeated(opcode.into()));
            }
            match operation.counter()? {
                Some(count) if opcode == "hmvc" => position.halfmove_clock = count,
                Some(count) => position.fullmove_number = count.max(1),
                None => {}
            }
            operations.push(operation);
        }
    }

    /// The position as EPD, with the operations and their operands in the order given.
    pub fn epd(&self, rules: &Rules, operations: &[Operation]) -> Result<String, EpdError> {
        let mut line = self.fen(rules).without_counters().to_owned();
        for operation in operations {
            let opcode = checked_opcode(&operation.opcode)?;
            let refusal = |expected| Err(EpdError::Operand(opcode.into(), expected));
            let mut moves = MoveReader::new(rules, *self, opcode);
            operation.counter()?;
            line.extend([" ", opcode]);
            for operand in &operation.operands {
                let _ = match operand {
                    Operand::Move(_) if Operation::takes_text(opcode) => return refusal("no move"),
                    Operand::Move(mv) => {
                        let (before, play) = moves.step(&mv.to_string())?;
                        write!(line, " {}", before.san(rules, play))
                    }
                    _ if Operation::takes_moves(opcode) => return refusal("moves"),
                    Operand::Real(real) if !real.is_finite() => return refusal("finite numbers"),
                    Operand::Real(real) => write!(line, " {real:?}"),
                    Operand::Whole(whole) => write!(line, " {whole}"),
                    Operand::Text(text) => write!(line, " \"{}\"", escaped(text)),
                };
                fits(&line)?;
            }
            line.push(';');
        }
        fits(&line).map(|()| line)
    }
}

fn fits(line: &str) -> Result<(), EpdError> {
    if line.len() > MAX_EPD_LENGTH { Err(EpdError::TooLong) } else { Ok(()) }
}

const ESCAPES: [(char, char); 5] =
    [('\\', '\\'), ('"', '"'), ('\n', 'n'), ('\r', 'r'), ('\t', 't')];

fn escaped(text: &str) -> String {
    ESCAPES
        .iter()
        .fold(text.into(), |text, &(plain, code)| text.replace(plain, &format!("\\{code}")))
}

fn ends_word(symbol: char) -> bool {
    symbol.is_whitespace() || symbol == ';'
}

fn take_until<'a>(rest: &mut &'a str, ends: impl Fn(char) -> bool) -> &'a str {
    let taken;
    (taken, *rest) = rest.split_at(rest.find(ends).unwrap_or(rest.len()));
    taken
}

/// The four fields of the position, with any counters and checks after them, and then the rest.
fn split_fields(text: &str) -> (&str, &str) {
    let mut rest = text.trim_start();
    let mut fields = 0;
    // Counters, and checks as `3+3` or `+0+0`. A result or a score is a remark.
    let is_count = |mut rest: &str, fields| {
        let word = take_until(&mut rest, ends_word);
        let checks = word.trim_start_matches('+').contains('+');
        (fields < 7 && !word.starts_with('+') || checks)
            && word.bytes().all(|byte| byte == b'+' || byte.is_ascii_digit())
    };
    while rest.starts_with(|next: char| next != ';') && (fields < 4 || is_count(rest, fields)) {
        take_until(&mut rest, ends_word);
        rest = rest.trim_start();
        fields += 1;
    }
    (&text[..text.len() - rest.len()], rest)
}

fn checked_opcode(word: &str) -> Result<&str, EpdError> {
    let is_opcode = word.starts_with(char::is_alphabetic)
        && word.chars().all(|symbol| symbol.is_alphanumeric() || "_-.".contains(symbol));
    if is_opcode { Ok(word) } else { Err(EpdError::Opcode(word.into())) }
}

/// The next opcode, which `=` may follow. A remark, such as `# easy` or `1-0`, is passed over.
fn take_opcode<'a>(rest: &mut &'a str) -> Result<Option<&'a str>, EpdError> {
    let whole = *rest;
    let word = take_until(rest, ends_word);
    let name = word.split(['=', ':']).next().unwrap_or_default();
    match checked_opcode(name) {
        Ok(name) if name.len() < word.len() => *rest = &whole[name.len() + 1..],
        Ok(_) => {}
        // Another position is no remark.
        Err(error) if word.contains("/8") || word.matches('/').count() > 2 => return Err(error),
        Err(_) => {
            let is_comment = word.starts_with(['#', '/', '%']);
            *rest = &rest[rest.find(';').filter(|_| !is_comment).unwrap_or(rest.len())..];
            return Ok(None);
        }
    }
    Ok(Some(name))
}

/// A line's position, and each opcode with the text of its operands, none of which is checked.
pub fn split_epd(line: &str) -> (&str, impl Iterator<Item = (&str, String)>) {
    let (position, mut rest) = split_fields(line);
    let next = move || loop {
        rest = rest.trim_start_matches(ends_word);
        if rest.is_empty() {
            return None;
        }
        let Ok(Some(opcode)) = take_opcode(&mut rest) else { continue };
        rest = rest.trim_start();
        let text = rest.starts_with('"').then(|| take_quoted(&mut rest)).flatten();
        let plain = take_until(&mut rest, |next| next == ';');
        return Some((opcode, text.unwrap_or_default() + plain.trim_end()));
    };
    (position.trim(), std::iter::from_fn(next))
}

/// Reads up to the semicolon that ends the operation. `None` if remarks stand in place of its moves,
/// as in `bm #2`.
fn read_operands(mut moves: MoveReader, rest: &mut &str) -> Result<Option<Vec<Operand>>, EpdError> {
    let opcode = moves.opcode;
    let mut operands = Vec::new();
    let mut has_remark = false;
    loop {
        *rest = rest.trim_start();
        if rest.is_empty() || rest.starts_with(';') {
            return Ok((!has_remark || !operands.is_empty()).then_some(operands));
        }
        let (is_quoted, text) = if rest.starts_with('"') {
            (true, take_quoted(rest).ok_or_else(|| EpdError::Unclosed(opcode.into()))?)
        } else {
            (false, take_until(rest, ends_word).to_owned())
        };
        if Operation::takes_moves(opcode) {
            // Some lines are numbered, and some lists have commas.
            let is_number = |word: &str| {
                word.ends_with('.')
                    && word.bytes().all(|byte| byte == b'.' || byte.is_ascii_digit())
            };
            for word in text.split([' ', ',']).filter(|word| !word.is_empty() && !is_number(word)) {
                if moves.rules.grammar().parse(word.as_bytes()).is_some() {
                    operands.push(Operand::Move(moves.read(word)?));
                } else {
                    has_remark = true;
                }
            }
        } else if is_quoted {
            operands.push(Operand::Text(text));
        } else if let Some(number) = read_number(&text) {
            operands.push(number);
        } else if Operation::takes_text(opcode) {
            let more = take_until(rest, |next| next == ';');
            operands.push(Operand::Text(text + more.trim_end()));
        } else {
            operands.push(moves.read(&text).map_or(Operand::Text(text), Operand::Move));
        }
    }
}

/// Digits with a zero before them, such as an id's, are text.
fn read_number(word: &str) -> Option<Operand> {
    if matches!(word.as_bytes(), [b'0', b'0'..=b'9', ..]) {
        return None;
    }
    let real = || {
        word.parse().ok().filter(|real: &f64| real.is_finite() && word.contains(['.', 'e', 'E']))
    };
    word.parse().ok().map(Operand::Whole).or_else(|| real().map(Operand::Real))
}

/// A backslash that begins no escape stands for itself.
fn take_quoted(rest: &mut &str) -> Option<String> {
    let mut symbols = rest[1..].chars();
    let mut text = String::new();
    loop {
        let symbol = symbols.next()?;
        let escape = ESCAPES.iter().find(|(_, code)| symbols.as_str().starts_with(*code));
        match (symbol, escape) {
            ('"', _) => break,
            ('\\', Some(&(plain, _))) => {
                symbols.next();
                text.push(plain);
            }
            _ => text.push(symbol),
        }
    }
    *rest = symbols.as_str();
    Some(text)
}
