//! A FEN of fixed width, as the tokens of DeepMind's searchless chess.

use chess::{Color, Piece, Position, Square, Wing};

pub const TOKENS: usize = 77;
const ALPHABET: &[u8] = b"0123456789abcdefghpnrkqPBNRQKw.";

/// The token of each character.
static TOKEN: [u8; 256] = {
    let mut tokens = [0; 256];
    let mut index = 0;
    while index < ALPHABET.len() {
        tokens[ALPHABET[index] as usize] = index as u8;
        index += 1;
    }
    tokens
};

/// Fills a field from the left.
fn put(field: &mut [u8], text: impl IntoIterator<Item = u8>) {
    field.iter_mut().zip(text).for_each(|(slot, symbol)| *slot = symbol);
}

fn digits(number: u32) -> impl Iterator<Item = u8> {
    let number = number.min(999);
    let places = [100, 10, 1].into_iter().filter(move |&place| number >= place || place == 1);
    places.map(move |place| b'0' + (number / place % 10) as u8)
}

pub fn write(position: &Position, tokens: &mut [u8; TOKENS]) {
    let mut text = [b'.'; TOKENS];
    text[0] = if position.turn() == Color::White { b'w' } else { b'b' };
    for square in (0..64).map(Square::new) {
        text[1 + (square.index() ^ 56)] = position.piece_at(square).map_or(b'.', Piece::symbol);
    }
    let rights = [Color::White, Color::Black].into_iter().flat_map(|color| {
        [Wing::King, Wing::Queen].map(|wing| position.castling_right(color, wing).is_some())
    });
    put(&mut text[65..69], rights.zip(*b"KQkq").filter(|right| right.0).map(|right| right.1));
    if let Some(square) = position.en_passant() {
        text[69..71].copy_from_slice(square.name().as_bytes());
    }
    put(&mut text[71..74], digits(position.halfmove_clock()));
    put(&mut text[74..], digits(position.fullmove_number()));
    *tokens = text.map(|symbol| TOKEN[usize::from(symbol)]);
}

/// Swaps left and right.
pub fn flip(tokens: &mut [u8; TOKENS]) {
    tokens[1..65].chunks_exact_mut(8).for_each(<[_]>::reverse);
    let [first, last] = [b'a', b'h'].map(|file| TOKEN[usize::from(file)]);
    let passed_file = &mut tokens[69];
    if (first..=last).contains(passed_file) {
        *passed_file = first + last - *passed_file;
    }
}
