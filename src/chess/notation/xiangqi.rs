//! The notations of xiangqi. WXF and Chinese notation say the same four things: the piece, its file or
//! its place on that, forward, back or across, and how far or to which file. Each side counts the
//! files from its own right.

use arrayvec::ArrayVec;

use crate::rules::Rules;
use crate::types::{Color, Direction, Letter, Move, Play, PlayKind, Position, Square, SquareSet};

/// A way to write the moves of xiangqi.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum XiangqiNotation {
    /// Both squares, with ranks from 0: `h2e2`.
    Iccs,
    /// `C2=5`
    Wxf,
    /// `炮二平五`, in simplified characters.
    Chinese,
}

/// Which of the pieces of one kind that share a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    Front,
    Middle,
    Rear,
    /// From 1, at the front. With no file given, the count goes on through such files from the right.
    Nth(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Way {
    Forward,
    Back,
    Across,
}

/// A move as WXF and Chinese notation give it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relative {
    pub(crate) letter: Letter,
    file: Option<u8>,
    place: Option<Place>,
    way: Way,
    /// The ranks that a straight move goes, or else the file that it ends on.
    amount: u8,
}

const ADVISOR: Letter = Letter::from_ascii(b'a').unwrap();
const NUMERALS: [char; 9] = ['一', '二', '三', '四', '五', '六', '七', '八', '九'];

/// Each kind's letter, its letter in WXF, and its character for Red and for Black.
const KINDS: [(u8, char, char, char); 7] = [
    (b'k', 'K', '帅', '将'),
    (b'a', 'A', '仕', '士'),
    (b'b', 'E', '相', '象'),
    (b'n', 'H', '马', '马'),
    (b'r', 'R', '车', '车'),
    (b'c', 'C', '炮', '炮'),
    (b'p', 'P', '兵', '卒'),
];

fn kind(symbol: char) -> Option<Letter> {
    Letter::from_ascii(match symbol.to_ascii_uppercase() {
        'K' | '帅' | '帥' | '将' | '將' => b'k',
        'A' | '仕' | '士' => b'a',
        'E' | 'B' | '相' | '象' => b'b',
        'H' | 'N' | '马' | '馬' | '傌' | '㐷' => b'n',
        'R' | '车' | '車' | '俥' | '伡' => b'r',
        'C' | '炮' | '砲' | '包' => b'c',
        'P' | '兵' | '卒' => b'p',
        _ => return None,
    })
}

fn number(symbol: char) -> Option<u8> {
    match symbol {
        '1'..='9' => Some(symbol as u8 - b'0'),
        _ => NUMERALS.iter().position(|&numeral| numeral == symbol).map(|index| index as u8 + 1),
    }
}

fn place(symbol: char) -> Option<Place> {
    match symbol {
        '+' | '前' => Some(Place::Front),
        '=' | '.' | '中' => Some(Place::Middle),
        '-' | '后' | '後' => Some(Place::Rear),
        _ => None,
    }
}

/// The ASCII character for a full-width one, or for a dash.
fn narrowed(symbol: char) -> char {
    match symbol {
        '！'..='～' => char::from((symbol as u32 - 0xFEE0) as u8),
        '‐'..='—' | '−' => '-',
        _ => symbol,
    }
}

/// The file that a side has this number for.
fn file_numbered(rules: &Rules, color: Color, number: u8) -> Option<u8> {
    let from_left = rules.size().files().checked_sub(number)?;
    Some(if color.is_white() { from_left } else { number - 1 })
}

fn file_number(rules: &Rules, color: Color, square: Square) -> u8 {
    if color.is_white() { rules.size().files() - square.file() } else { square.file() + 1 }
}

impl Relative {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let mut symbols = ArrayVec::<char, 10>::new();
        for symbol in text.chars().filter(|symbol| !symbol.is_whitespace()) {
            symbols.try_push(narrowed(symbol)).ok()?;
        }
        while matches!(symbols.last(), Some('+' | '#' | '!' | '?')) {
            symbols.pop();
        }
        let [ref piece @ .., way, amount] = symbols[..] else { return None };
        let way = match way {
            '+' | '进' | '進' => Way::Forward,
            '-' | '退' => Way::Back,
            '=' | '.' | '平' => Way::Across,
            _ => return None,
        };
        let order = |symbol| place(symbol).or_else(|| number(symbol).map(Place::Nth));
        let (letter, file, place) = match *piece {
            [first, second] if let Some(letter) = kind(first) => match number(second) {
                Some(file) => (letter, Some(file), None),
                None => (letter, None, Some(place(second)?)),
            },
            [first, second] if let Some(letter) = kind(second) => {
                (letter, None, Some(order(first)?))
            }
            // Only soldiers can stand in file on two files, so their name is left out.
            [first, file] => (Letter::PAWN, Some(number(file)?), Some(order(first)?)),
            [first, letter, file] => (kind(letter)?, Some(number(file)?), Some(order(first)?)),
            _ => return None,
        };
        Some(Self { letter, file, place, way, amount: number(amount)? })
    }

    /// The same move for the other side, on nine files, whose numbers then run the other way.
    pub(super) fn mirrored(self) -> Self {
        let is_straight = !matches!(self.letter, Letter::KNIGHT | Letter::BISHOP | ADVISOR);
        let counts_ranks = is_straight && self.way != Way::Across;
        let amount = if counts_ranks { self.amount } else { 10 - self.amount };
        Self { file: self.file.map(|file| 10 - file), amount, ..self }
    }

    /// The pieces of the side to move that the text can mean.
    #[inline]
    pub(crate) fn sources(self, rules: &Rules, position: &Position) -> SquareSet {
        let us = position.turn;
        let mut pieces = position.squares_of(self.letter.of(us));
        if let Some(number) = self.file {
            pieces &= file_numbered(rules, us, number).map_or(SquareSet::EMPTY, SquareSet::file);
        }
        let Some(place) = self.place else { return pieces };
        let columns = columns(rules, us, pieces);
        let chosen = |column: &Vec<Square>| match place {
            Place::Front => column.first().copied(),
            Place::Rear => column.last().copied(),
            _ => (column.len() == 3).then(|| column[1]),
        };
        match place {
            Place::Nth(number) => {
                columns.concat().into_iter().skip(usize::from(number) - 1).take(1).collect()
            }
            _ => columns.iter().filter_map(chosen).collect(),
        }
    }

    /// Where the piece of `color` on `from` would go, if that is on the board.
    #[inline]
    pub(crate) fn target(self, rules: &Rules, color: Color, from: Square) -> Option<Square> {
        let named = file_numbered(rules, color, self.amount);
        let (file, ranks) = match (self.way, self.letter) {
            (Way::Across, _) => (named?, 0),
            (_, Letter::KNIGHT) => (named?, 3u8.checked_sub(named?.abs_diff(from.file()))?),
            (_, Letter::BISHOP) => (named?, 2),
            (_, ADVISOR) => (named?, 1),
            _ => (from.file(), self.amount),
        };
        let rank = match (self.way == Way::Forward) == color.is_white() {
            true => from.rank() + ranks,
            false => from.rank().checked_sub(ranks)?,
        };
        (rank < rules.size().ranks()).then(|| Square::at(file, rank))
    }

    /// Each move that the text can mean, legal or not.
    #[inline]
    pub(crate) fn moves(self, rules: &Rules, position: &Position) -> impl Iterator<Item = Move> {
        let sources = self.sources(rules, position).into_iter();
        sources.filter_map(move |from| {
            Some(Move::new(from, self.target(rules, position.turn, from)?, None))
        })
    }
}

/// The pieces on each file that has several, from the right and from the front.
fn columns(rules: &Rules, color: Color, pieces: SquareSet) -> Vec<Vec<Square>> {
    let files = (1..=rules.size().files()).filter_map(|number| file_numbered(rules, color, number));
    let shared = files.map(|file| pieces & SquareSet::file(file)).filter(|column| column.several());
    let from_front = |column: SquareSet| {
        let mut squares = Vec::from_iter(column);
        squares.sort_by_key(|square| !rules.size().rank(color, square.rank()));
        squares
    };
    shared.map(from_front).collect()
}

impl Position {
    /// A legal play in a notation of xiangqi. `None` for what that cannot say, such as a pass or the
    /// move of a new kind.
    pub fn xiangqi_text(
        &self,
        rules: &Rules,
        play: Play,
        notation: XiangqiNotation,
    ) -> Option<String> {
        let Play { from, to, kind: PlayKind::Plain } = play else { return None };
        if notation == XiangqiNotation::Iccs {
            let name = |at: Square| format!("{}{}", char::from(b'a' + at.file()), at.rank());
            return rules.grammar().may_count_from_zero().then(|| name(from) + &name(to));
        }
        let us = self.turn;
        let piece = self.piece_at(from)?;
        let &(_, wxf, red, black) = KINDS.iter().find(|kind| kind.0 == piece.letter().lower())?;
        let is_wxf = notation == XiangqiNotation::Wxf;
        let numeral = |number: u8| match (is_wxf, us) {
            (true, _) => char::from_digit(number.into(), 10),
            (_, Color::White) => NUMERALS.get(usize::from(number) - 1).copied(),
            (_, Color::Black) => char::from_u32('０' as u32 + u32::from(number)),
        };
        let file = numeral(file_number(rules, us, from))?;
        let columns = columns(rules, us, self.squares_of(piece));
        let column = columns.iter().find(|column| column.contains(&from));
        let column = column.map_or(&[][..], Vec::as_slice);
        let index = column.iter().position(|&square| square == from).unwrap_or(0);
        // Advisors and elephants that share a file are told apart by the way that they go.
        let step = Direction::new(
            i128::from(to.file()) - i128::from(from.file()),
            i128::from(to.rank()) - i128::from(from.rank()),
        )?;
        let could_go =
            |other: &&Square| other.step(step).is_some_and(|at| rules.home(piece).contains(at));
        let is_plain = column.len() < 2
            || (is_wxf && columns.len() == 1 && column.len() == 2 || red == '仕' || red == '相')
                && column.iter().filter(could_go).count() == 1;
        let name = if us.is_white() { red } else { black };
        let place = match (column.len(), index) {
            (2 | 3, 0) => '前',
            (3, 1) => '中',
            (2 | 3, _) => '后',
            _ => NUMERALS[index.min(8)],
        };
        let [first, second] = match (is_wxf, columns.len()) {
            _ if is_plain => [if is_wxf { wxf } else { name }, file],
            (true, 1) if column.len() == 2 => [wxf, ['+', '-'][index]],
            (true, _) => [numeral(index as u8 + 1)?, file],
            (false, 1) => [place, name],
            (false, _) => [place, file],
        };
        let ways = if is_wxf { ['-', '=', '+'] } else { ['退', '平', '进'] };
        let way = ways[(step.seen_by(us).ranks().signum() + 1) as usize];
        let amount = if step.files() == 0 { step.length() } else { file_number(rules, us, to) };
        let text = String::from_iter([first, second, way, numeral(amount)?]);
        let mut meant = Relative::parse(&text)?.moves(rules, self);
        meant.any(|mv| (mv.from, mv.to) == (from, to)).then_some(text)
    }
}
