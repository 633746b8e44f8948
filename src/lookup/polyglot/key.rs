//! Polyglot's hash of a position, and its code for a move.

use super::numbers::NUMBERS;
use chess::{Bitboard, Color, Direction, Edit, Letter, Move, Play, Position, Rules, Square, Wing};

const CASTLING: usize = 768;
const EN_PASSANT: usize = 772;
const WHITE_TO_MOVE: usize = 780;

/// By a letter's index: its place in PNBRQK, or a number beyond those.
const KINDS: [u8; 32] = {
    let mut kinds = [u8::MAX; 32];
    let mut kind = 0;
    while kind < 6 {
        kinds[Letter::STANDARD[kind].index()] = kind as u8;
        kind += 1;
    }
    kinds
};

/// The hash by which Polyglot books know a position. `None` if a piece's letter is not in PNBRQK,
/// or its square is beyond h8.
///
/// En passant counts whenever a pawn stands ready, even if the capture is illegal.
///
/// ```
/// use chess::Rules;
/// use lookup::polyglot_key;
///
/// assert_eq!(polyglot_key(&Rules::standard().start()), Some(0x463b_9618_1691_fc9c));
/// ```
pub fn polyglot_key(position: &Position) -> Option<u64> {
    let mut key = 0;
    let turn = position.turn();
    for (square, piece) in position.pieces() {
        if !square.is_narrow() {
            return None;
        }
        let kind = usize::from(KINDS[piece.letter().index()]);
        key ^=
            NUMBERS[..CASTLING].get(128 * kind + 64 * piece.color() as usize + square.index())?;
    }
    let rights = Color::ALL.into_iter().flat_map(|color| Wing::ALL.map(|wing| (color, wing)));
    for (index, (color, wing)) in rights.enumerate() {
        if position.castling_right(color, wing).is_some() {
            key ^= NUMBERS[CASTLING + index];
        }
    }
    if let Some(passed) = position.passed() {
        let ready = position.squares_of(Letter::PAWN.of(turn)) & Bitboard::rank(turn.rank(4));
        if ready.into_iter().any(|pawn| pawn.file().abs_diff(passed.file()) == 1) {
            key ^= NUMBERS[EN_PASSANT + usize::from(passed.file())];
        }
    }
    Some(key ^ if turn.is_white() { NUMBERS[WHITE_TO_MOVE] } else { 0 })
}

/// The same position with each en passant square that changes its key, though no capture there is
/// legal. A FEN leaves such a square out.
pub fn en_passant_twins(position: &Position) -> impl Iterator<Item = Position> {
    let turn = position.turn();
    let pawns = position.standard_kinds()[0] & Bitboard::rank(turn.rank(4));
    let ours = pawns & position.side(turn);
    let neighbours = pawns & !ours & (ours.shift(Direction::EAST) | ours.shift(Direction::WEST));
    neighbours.when(position.passed().is_none()).into_iter().filter_map(move |pawn| {
        let en_passant = Some(Some(Square::at(pawn.file(), turn.rank(5))));
        let twin = position.edited(Rules::standard(), Edit { en_passant, ..Edit::default() }, true);
        twin.ok().filter(|twin| twin.en_passant().is_none())
    })
}

/// Six bits for the target, six for the source and three for a promotion. Castling is written as
/// the king taking its rook, as a [`Play`] has it.
pub fn encode(play: Play) -> u16 {
    let promotion = play.promotion().map_or(0, |letter| KINDS[letter.index()] & 7);
    u16::from(promotion) << 12 | (play.from.index() << 6 | play.to.index()) as u16
}

pub fn decode(code: u16) -> Option<Move> {
    let promotion = match usize::from(code >> 12 & 7) {
        0 => None,
        kind => Some(*Letter::STANDARD.get(kind)?),
    };
    let square = |bits: u16| Square::new(bits as u8 & 63);
    Some(Move::new(square(code >> 6), square(code), promotion))
}
