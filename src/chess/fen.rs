//! Reading FEN, X-FEN, Shredder-FEN and EPD, and writing X-FEN.

use super::castling::Wing;
use super::engine::with_best_cpu;
use super::layout::Mailbox;
use super::setup::{Right, Setup, SetupError, Validation};
use super::text::Ascii;
use super::{Color, Letter, Piece, Position, Rules, Square};
use crate::bytes::{Bytes, mask};
use crate::text::quoted;

pub const STARTING_FEN: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FenFault {
    #[error("it is empty")]
    Empty,
    #[error("the piece placement has {0} ranks instead of 8")]
    RankCount(usize),
    #[error("rank {rank} of the piece placement, {}, has {squares} squares instead of 8", quoted(.text))]
    RankLength { rank: usize, text: String, squares: usize },
    #[error("rank {rank} of the piece placement, {}, has two numbers in a row", quoted(.text))]
    AdjacentNumbers { rank: usize, text: String },
    #[error(
        "rank {rank} of the piece placement has {symbol:?}, which is not a piece of these rules"
    )]
    UnknownPiece { rank: usize, symbol: char },
    #[error("the {field} must be {expected}, not {}", quoted(.text))]
    Field { field: &'static str, expected: &'static str, text: String },
    #[error("unexpected {} after the last field", quoted(.0))]
    Trailing(String),
    #[error("{}{}", .0, if .0.is_optional() { " (validate=False admits such a set-up)" } else { "" })]
    Setup(#[from] SetupError),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("invalid FEN {}: {fault}", quoted(.fen))]
pub struct FenError {
    pub fen: String,
    pub fault: FenFault,
}

/// The longest FEN has 71 + 2 + 5 + 3 + 11 + 11 characters.
pub type Fen = Ascii<104>;

impl Position {
    #[inline]
    pub fn from_fen(
        rules: &Rules,
        fen: &str,
        chess960: Option<bool>,
        validation: Validation,
    ) -> Result<Self, Box<FenError>> {
        let (mut setup, invalid) =
            (Setup::empty(), |fault| Box::new(FenError { fen: fen.into(), fault }));
        read(rules, fen, &mut setup).map_err(invalid)?;
        setup.build(rules, chess960, validation).map_err(|fault| invalid(fault.into()))
    }

    pub fn fen(&self, _rules: &Rules) -> Fen {
        let mut fen = Fen::EMPTY;
        for rank in (0..8).rev() {
            let mut next_file = 0;
            for square in self.occupied() & super::Bitboard::rank(rank) {
                fen.push_if(square.file() > next_file, b'0' + square.file() - next_file);
                fen.push(self.piece_at(square).map_or(b'?', Piece::symbol));
                next_file = square.file() + 1;
            }
            fen.push_if(next_file < 8, b'0' + 8 - next_file);
            fen.push(if rank > 0 { b'/' } else { b' ' });
        }
        fen.extend(if self.turn.is_white() { b"w " } else { b"b " });
        if self.layout.castling.is_empty() {
            fen.push(b'-');
        } else {
            Color::ALL.into_iter().for_each(|color| self.write_rights(color, &mut fen));
        }
        fen.push(b' ');
        match self.en_passant() {
            Some(square) => fen.extend(&square.ascii()),
            None => fen.push(b'-'),
        }
        for number in [self.halfmove_clock, self.fullmove_number] {
            fen.push(b' ');
            fen.push_number(number);
        }
        fen
    }

    /// K and Q stand for the outermost rooks. An inner one goes by its file.
    fn write_rights(&self, color: Color, fen: &mut Fen) {
        for (wing, outermost) in [(Wing::King, b'K'), (Wing::Queen, b'Q')] {
            let Some(castle) = self.castling_right(color, wing) else { continue };
            let inner = self.chess960
                && (self.squares_of(Letter::ROOK.of(color)) & wing.beside(castle.rook)).any();
            let upper = if inner { b'A' + castle.rook.file() } else { outermost };
            fen.push(if color.is_white() { upper } else { upper.to_ascii_lowercase() });
        }
    }
}

/// The fields of a FEN. Lichess's addresses have underscores for spaces.
struct Fields<'a>(&'a str);

impl<'a> Fields<'a> {
    #[inline(always)]
    fn is_gap(byte: u8) -> bool {
        matches!(byte, b' ' | b'\t'..=b'\r' | b'_')
    }

    #[inline(always)]
    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        let taken;
        (taken, self.0) = self.0.split_at(self.0.bytes().take_while(|&byte| wanted(byte)).count());
        taken
    }

    #[inline(always)]
    fn rest(&mut self) -> &'a str {
        self.take_while(Self::is_gap);
        self.0
    }

    /// Stops at a semicolon, where the operations of an EPD line can begin.
    #[inline(always)]
    fn next(&mut self) -> Option<&'a str> {
        self.rest();
        Some(self.take_while(|byte| !Self::is_gap(byte) && byte != b';'))
            .filter(|field| !field.is_empty())
    }
}

fn bad(field: &'static str, expected: &'static str, text: &str) -> FenFault {
    FenFault::Field { field, expected, text: text.into() }
}

fn is_dash(field: &str) -> bool {
    matches!(field, "-" | "–" | "—")
}

/// Fields may be left out from the end. They default to `w - - 0 1`.
fn read(rules: &Rules, fen: &str, setup: &mut Setup) -> Result<(), FenFault> {
    let is_wide_space =
        |symbol: char| !symbol.is_ascii() && symbol.is_whitespace() || symbol == '\u{feff}';
    if !fen.is_ascii() && fen.contains(is_wide_space) {
        return read(rules, &fen.replace(is_wide_space, " "), setup);
    }
    let mut fields = Fields(fen);
    let text = fields.rest();
    match with_best_cpu!(rules, read_placement(rules, text.as_bytes(), setup)) {
        Some(length) if text.as_bytes().get(length).is_none_or(|&byte| Fields::is_gap(byte)) => {
            fields.0 = &text[length..]
        }
        _ => return Err(placement_fault(rules, fields.take_while(|byte| !Fields::is_gap(byte)))),
    }
    if read_usual_tail(fields.0.as_bytes(), setup).is_some() {
        return Ok(());
    }
    setup.turn = match fields.next() {
        None | Some("w" | "W") => Color::White,
        Some("b" | "B") => Color::Black,
        Some(other) => return Err(bad("side to move (turn)", "w or b", other)),
    };
    if let Some(field) = fields.next().filter(|field| !is_dash(field)) {
        let expected = "- or up to two rights a side, each K, Q or a rook's file";
        setup.rights =
            read_rights(field.as_bytes()).ok_or_else(|| bad("castling field", expected, field))?;
    }
    if let Some(field) = fields.next().filter(|field| !is_dash(field)) {
        let square = Square::parse(field.as_bytes());
        setup.en_passant =
            Some(square.ok_or_else(|| bad("en passant field", "- or a square", field))?);
    }
    let mut counters = [
        ("halfmove clock", "hmvc", &mut setup.halfmove_clock),
        ("fullmove number", "fmvn", &mut setup.fullmove_number),
    ];
    for (name, _, counter) in &mut counters {
        if !are_operations(fields.rest())
            && let Some(field) = fields.next()
        {
            **counter = read_counter(name, field)?;
        }
    }
    match fields.rest() {
        "" => {}
        operations if are_operations(operations) => {
            // Every other piece between quotes is an operand's text, and not an operation.
            for operation in operations.split('"').step_by(2).flat_map(|plain| plain.split(';')) {
                let (opcode, operand) =
                    operation.trim().split_once(char::is_whitespace).unwrap_or_default();
                if let Some((name, _, counter)) =
                    counters.iter_mut().find(|counter| counter.1 == opcode)
                {
                    **counter = read_counter(name, operand.trim())?;
                }
            }
        }
        other => return Err(FenFault::Trailing(other.into())),
    }
    Ok(())
}

/// The last five fields exactly as programs write them, for a fraction of the cost.
#[inline(always)]
fn read_usual_tail(text: &[u8], setup: &mut Setup) -> Option<()> {
    let [b' ', turn @ (b'w' | b'b'), b' ', rest @ ..] = text else { return None };
    let (rights, rest) = match rest {
        [b'-', rest @ ..] => ([[None; 2]; 2], rest),
        [b'K', b'Q', b'k', b'q', rest @ ..] => {
            ([Wing::ALL.map(|wing| Some(Right::Outermost(wing))); 2], rest)
        }
        _ => {
            let (field, rest) = rest
                .split_at(rest.iter().position(|&byte| byte == b' ').filter(|&length| length > 0)?);
            (read_rights(field)?, rest)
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
    (setup.turn, setup.rights) = (Color::from_white(*turn == b'w'), rights);
    (setup.halfmove_clock, setup.fullmove_number) = (halfmove.into(), fullmove.into());
    Some(())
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
    number.ok_or_else(|| bad(name, "a whole number from 0 to 4294967295", field))
}

fn read_rights(field: &[u8]) -> Option<[[Option<Right>; 2]; 2]> {
    let mut rights = [[None; 2]; 2];
    for symbol in field {
        let right = match symbol.to_ascii_lowercase() {
            b'k' => Right::Outermost(Wing::King),
            b'q' => Right::Outermost(Wing::Queen),
            file @ b'a'..=b'h' => Right::File(file - b'a'),
            _ => return None,
        };
        *rights[usize::from(symbol.is_ascii_uppercase())]
            .iter_mut()
            .find(|slot| slot.is_none())? = Some(right);
    }
    Some(rights)
}

/// Places the pieces, and returns the length of text that they took. Pieces and numbers alternate
/// unpredictably, so nothing here branches on them, and [`placement_fault`] says what is wrong.
#[inline(always)]
fn read_placement(rules: &Rules, text: &[u8], setup: &mut Setup) -> Option<usize> {
    let mut padded = [0; 80];
    let kept = text.len().min(72);
    padded[..kept].copy_from_slice(&text[..kept]);
    let (mut numbers, mut letters, mut slashes) = (0, 0, 0);
    for (index, bytes) in padded.as_chunks::<16>().0.iter().map(Bytes::new).enumerate() {
        numbers |= u128::from(bytes.between(b'1', b'8')) << (16 * index);
        letters |=
            u128::from(bytes.between(b'a', b'z') | bytes.between(b'A', b'Z')) << (16 * index);
        slashes |= u128::from(bytes.equal(b'/')) << (16 * index);
    }
    let length = (numbers | letters | slashes).trailing_ones() as usize;
    let within = (1 << length) - 1;

    // Each byte goes where the widths before it add up to, in a row of nine with the slash.
    let widths = padded.map(|byte| if matches!(byte, b'1'..=b'8') { byte - b'0' } else { 1 });
    let (mut slots, mut filled, mut total) = ([0; 72 + 128], 0, 0);
    for (bytes, widths) in
        padded.as_chunks::<8>().0.iter().zip(widths.as_chunks::<8>().0).take(length / 8 + 1)
    {
        let (bytes, sums) =
            (u64::from_le_bytes(*bytes), u64::from_le_bytes(*widths).wrapping_mul(u64::MAX / 255));
        let row = slots.get_mut(filled..filled + 128)?;
        for shift in (0..64).step_by(8) {
            row[(sums << 8 >> shift) as usize % 128] = (bytes >> shift) as u8;
        }
        total = filled + usize::from((sums << 8 >> (8 * (length % 8))) as u8);
        filled += (sums >> 56) as usize;
    }

    let mut symbols = [0; 64];
    for (rank, squares) in symbols.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        squares.copy_from_slice(&slots[(7 - rank) * 9..][..8]);
    }
    let placed =
        setup.place_symbols(rules, Mailbox(symbols.map(|byte| if byte < b'A' { 0 } else { byte })));
    let valid = total == 71
        && (0..7).all(|row| slots[row * 9 + 8] == b'/')
        && mask(&symbols, |bytes| bytes.equal(b'/')) == 0
        && mask(&symbols, |bytes| bytes.between(b'A', b'z')) == placed.0
        && numbers & numbers >> 1 & within == 0;
    valid.then_some(length)
}

#[cold]
fn placement_fault(rules: &Rules, placement: &str) -> FenFault {
    let count = placement.split('/').count();
    if placement.is_empty() {
        return FenFault::Empty;
    } else if count != 8 {
        return FenFault::RankCount(count);
    }
    for (rank, text) in (1..=8).rev().zip(placement.split('/')) {
        let (mut squares, mut after_number) = (0, false);
        for symbol in text.chars() {
            let number = symbol.to_digit(10).filter(|&number| number > 0);
            if number.is_some() && after_number {
                return FenFault::AdjacentNumbers { rank, text: text.into() };
            } else if number.is_none()
                && !u8::try_from(symbol)
                    .ok()
                    .and_then(Letter::from_ascii)
                    .is_some_and(|letter| rules.has(letter))
            {
                return FenFault::UnknownPiece { rank, symbol };
            }
            (squares, after_number) = (squares + number.unwrap_or(1) as usize, number.is_some());
        }
        if squares != 8 {
            return FenFault::RankLength { rank, text: text.into(), squares };
        }
    }
    bad("piece placement", "eight ranks of eight squares", placement)
}
