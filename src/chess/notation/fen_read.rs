//! Reading FEN, X-FEN, Shredder-FEN and EPD, with the fields that variants add.

use super::fen_error::{FenError, FenFault};
use super::fen_placement::{self, read_quickly};
use crate::movegen::with_best_cpu;
use crate::rules::Rules;
use crate::setup::{ClaimedRights, Right, Validation};
use crate::types::{Color, Position, Size, Square, Wing};

impl Position {
    /// Reads a FEN. `chess960: None` goes by the castling rights.
    ///
    /// # Errors
    /// If a field cannot be read, or `validation` refuses the position.
    ///
    /// ```
    /// use chess::{Position, Rules, Validation};
    ///
    /// let rules = Rules::standard();
    /// let position = Position::from_fen(rules, "7k/8/8/8/8/8/8/KR6 b", None, Validation::Playable);
    /// assert_eq!(position.unwrap().fen(rules).as_str(), "7k/8/8/8/8/8/8/KR6 b - - 0 1");
    /// ```
    #[inline]
    pub fn from_fen(
        rules: &Rules,
        fen: &str,
        chess960: Option<bool>,
        validation: Validation,
    ) -> Result<Self, Box<FenError>> {
        let mut position = Self::EMPTY;
        position.fill_from_fen(rules, fen, chess960, validation).map(|()| position)
    }

    /// [`Self::from_fen`] in place, for a position that is empty.
    #[inline(never)]
    pub(crate) fn fill_from_fen(
        &mut self,
        rules: &Rules,
        fen: &str,
        chess960: Option<bool>,
        validation: Validation,
    ) -> Result<(), Box<FenError>> {
        let invalid = |fault| Box::new(FenError { fen: fen.into(), fault });
        let quick = rules.size() == Size::FULL && !rules.has_pockets();
        let placed =
            quick.then(|| with_best_cpu!(read_quickly(rules, fen.as_bytes(), self))).flatten();
        let claims =
            match placed.and_then(|length| read_usual_tail(&fen.as_bytes()[length..], self)) {
                Some(claims) => claims,
                None => read(rules, fen, placed, self).map_err(invalid)?,
            };
        self.admit(rules, claims, chess960, validation).map_err(|fault| invalid(fault.into()))
    }
}

/// The fields of a FEN. Lichess's addresses have underscores for spaces.
struct Fields<'a>(&'a str);

impl<'a> Fields<'a> {
    #[inline]
    fn is_gap(byte: u8) -> bool {
        matches!(byte, b' ' | b'\t'..=b'\r' | b'_')
    }

    #[inline]
    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        let taken;
        (taken, self.0) = self.0.split_at(self.0.bytes().take_while(|&byte| wanted(byte)).count());
        taken
    }

    #[inline]
    fn rest(&mut self) -> &'a str {
        self.take_while(Self::is_gap);
        self.0
    }

    /// Stops at a semicolon, where the operations of an EPD line can begin.
    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        self.rest();
        Some(self.take_while(|byte| !Self::is_gap(byte) && byte != b';'))
            .filter(|field| !field.is_empty())
    }
}

fn is_wide_space(symbol: char) -> bool {
    !symbol.is_ascii() && symbol.is_whitespace() || symbol == '\u{feff}'
}

/// How many castling rights a valid FEN gives, usable or not.
pub fn claimed_rights(fen: &str) -> usize {
    let fen = fen.replace(is_wide_space, " ");
    let mut fields = Fields(&fen);
    let field = std::iter::from_fn(|| fields.next()).nth(2);
    let has_rights =
        |field: &&str| !is_dash(field) && !field.starts_with(|first: char| first.is_ascii_digit());
    field.filter(has_rights).map_or(0, str::len)
}

fn is_dash(field: &str) -> bool {
    matches!(field, "-" | "–" | "—")
}

/// Fields may be left out from the end. They default to `w - - 0 1`. `placed` is the length of the
/// first, if that has been read.
#[inline(never)]
fn read(
    rules: &Rules,
    fen: &str,
    placed: Option<usize>,
    position: &mut Position,
) -> Result<ClaimedRights, FenFault> {
    if !fen.is_ascii() && fen.contains(is_wide_space) {
        return read(rules, &fen.replace(is_wide_space, " "), placed, position);
    }
    let mut fields = Fields(&fen[placed.unwrap_or(0)..]);
    if placed.is_none() {
        fields.rest();
        fen_placement::read(rules, fields.take_while(|byte| !Fields::is_gap(byte)), position)?;
    }
    position.turn = match fields.next() {
        None | Some("w" | "W") => Color::White,
        Some("r" | "R") if rules.is_xiangqi() => Color::White,
        Some("b" | "B") => Color::Black,
        Some(other) => return Err(FenFault::field("side to move (turn)", "w or b", other)),
    };
    // A game without castling may have its counters next.
    let has_rights = !fields.rest().starts_with(|next: char| next.is_ascii_digit())
        || rules.start.castling().any();
    let field = has_rights.then(|| fields.next()).flatten().unwrap_or_default();
    let rights = read_castling(field, rules.size())?;
    let mut claims = ClaimedRights { rights, ..ClaimedRights::default() };
    if has_rights && let Some(field) = fields.next().filter(|field| !is_dash(field)) {
        if rules.laws.counting.is_some() && field.starts_with(|first: char| first.is_ascii_digit())
        {
            let fault = |_| FenFault::field("limit of the count", "from 0 to 255 plies", field);
            position.count_limit = field.parse().map_err(fault)?;
        } else {
            let fault = || FenFault::field("en passant field", "- or a square", field);
            (claims.en_passant, claims.ep_pawn) =
                read_en_passant(field.as_bytes(), rules.size(), position).ok_or_else(fault)?;
        }
    }
    let checks_come_first = read_checks(rules, &mut fields, position)?;
    let counters = [("halfmove clock", "hmvc"), ("fullmove number", "fmvn")];
    let mut values = [position.halfmove_clock, position.fullmove_number];
    for ((name, _), value) in counters.iter().zip(&mut values) {
        if !are_operations(fields.rest())
            && let Some(field) = fields.next()
        {
            *value = read_counter(name, field)?;
        }
    }
    if !checks_come_first {
        read_checks(rules, &mut fields, position)?;
    }
    match fields.rest() {
        "" => {}
        operations if are_operations(operations) => {
            // Every other piece between quotes is an operand's text, and not an operation.
            for operation in operations.split('"').step_by(2).flat_map(|plain| plain.split(';')) {
                let (opcode, operand) =
                    operation.trim().split_once(char::is_whitespace).unwrap_or_default();
                if let Some(index) = counters.iter().position(|counter| counter.1 == opcode) {
                    values[index] = read_counter(counters[index].0, operand.trim())?;
                }
            }
        }
        other => return Err(FenFault::Trailing(other.into())),
    }
    [position.halfmove_clock, position.fullmove_number] = values;
    Ok(claims)
}

/// The last five fields exactly as programs write them, for a fraction of the cost.
#[inline]
fn read_usual_tail(text: &[u8], position: &mut Position) -> Option<ClaimedRights> {
    let [b' ', turn @ (b'w' | b'b'), b' ', rest @ ..] = text else { return None };
    let (rights, rest) = match rest {
        [b'-', rest @ ..] => ([[None; 2]; 2], rest),
        [b'K', b'Q', b'k', b'q', rest @ ..] => {
            ([Wing::ALL.map(|wing| Some(Right::Outermost(wing))); 2], rest)
        }
        _ => {
            let (field, rest) = rest
                .split_at(rest.iter().position(|&byte| byte == b' ').filter(|&length| length > 0)?);
            (read_rights(field, 8)?, rest)
        }
    };
    let counter = |text: &[u8]| match *text {
        [b' ', tens @ b'0'..=b'9', units @ b'0'..=b'9', ..] => {
            Some((10 * (tens - b'0') + (units - b'0'), 3))
        }
        [b' ', units @ b'0'..=b'9', ..] => Some((units - b'0', 2)),
        _ => None,
    };
    let rest = rest.strip_prefix(b" -")?;
    let (halfmove, length) = counter(rest)?;
    let (fullmove, _) = counter(&rest[length..]).filter(|(_, last)| length + last == rest.len())?;
    position.turn = Color::from_white(*turn == b'w');
    position.halfmove_clock = halfmove.into();
    position.fullmove_number = fullmove.into();
    Some(ClaimedRights { rights, ..ClaimedRights::default() })
}

/// The square passed, and perhaps that of the pawn, in either order.
fn read_en_passant(
    field: &[u8],
    size: Size,
    position: &Position,
) -> Option<(Option<Square>, Option<Square>)> {
    let (first, second) = Square::split_first(field)?;
    let second = if second.is_empty() { None } else { Some(Square::parse(second)?) };
    second.into_iter().chain([first]).all(|square| size.padded().has(square)).then_some(())?;
    Some(match second {
        Some(second) if position.occupied().contains(first) => (Some(second), Some(first)),
        _ => (Some(first), second),
    })
}

/// If the next field counts checks, reads it: `3+2` are those left, and Lichess's `+0+1` those given.
fn read_checks(
    rules: &Rules,
    fields: &mut Fields,
    position: &mut Position,
) -> Result<bool, FenFault> {
    let Some(winning) = rules.laws.checks_to_win else { return Ok(false) };
    let mut ahead = Fields(fields.0);
    let Some(field) = ahead.next().filter(|field| field.contains('+')) else { return Ok(false) };
    let count = |digit: u8| digit.checked_sub(b'0').filter(|&count| count <= winning);
    let given = match *field.as_bytes() {
        [b'+', white, b'+', black] => [black, white].map(count),
        [white, b'+', black] => [black, white].map(|left| Some(winning - count(left)?)),
        _ => [None; 2],
    };
    let [Some(black), Some(white)] = given else {
        let expected = match winning {
            3 => "those left, from 3+3 to 0+0, or those given, from +0+0 to +3+3",
            _ => "those left, as in 2+1, or those given, as in +0+1, and no more than win",
        };
        return Err(FenFault::field("checks", expected, field));
    };
    position.checks = [black, white];
    *fields = ahead;
    Ok(true)
}

fn are_operations(text: &str) -> bool {
    match text.as_bytes().first() {
        Some(b';') => true,
        Some(first) if first.is_ascii_alphabetic() => {
            text.contains(';')
                || ["bm ", "am ", "id ", "c0 ", "dm ", "hmvc ", "fmvn "]
                    .iter()
                    .any(|opcode| text.starts_with(opcode))
        }
        _ => false,
    }
}

fn read_counter(name: &'static str, field: &str) -> Result<u32, FenFault> {
    let number = field.parse().ok().filter(|_| !field.starts_with('+'));
    number.ok_or_else(|| FenFault::field(name, "a whole number from 0 to 4294967295", field))
}

/// The rights of a castling field, by colour.
pub fn read_castling(field: &str, size: Size) -> Result<[[Option<Right>; 2]; 2], FenFault> {
    let expected = "- or up to two rights a side, each K, Q or a rook's file";
    read_rights(if is_dash(field) { b"" } else { field.as_bytes() }, size.padded().files())
        .ok_or_else(|| FenFault::field("castling field", expected, field))
}

fn read_rights(field: &[u8], files: u8) -> Option<[[Option<Right>; 2]; 2]> {
    let mut rights = [[None; 2]; 2];
    for symbol in field {
        let right = match symbol.to_ascii_lowercase() {
            b'k' => Right::Outermost(Wing::King),
            b'q' => Right::Outermost(Wing::Queen),
            file if (b'a'..b'a' + files).contains(&file) => Right::File(file - b'a'),
            _ => return None,
        };
        *rights[usize::from(symbol.is_ascii_uppercase())]
            .iter_mut()
            .find(|slot| slot.is_none())? = Some(right);
    }
    Some(rights)
}
