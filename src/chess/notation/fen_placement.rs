//! Reading the first field of a FEN: the pieces, and any pockets.

use super::fen_error::FenFault;
use crate::rules::Rules;
use crate::types::{Bitboards, Mailbox, Piece, Pockets, Position, Square, SquareSet};
use base::bytes::mask;

/// Places the pieces of a full-sized board, and returns the length of text that they took, which a
/// space follows. Pieces and numbers alternate unpredictably, so nothing here branches on them.
/// What this declines is left to [`read`].
#[inline(always)]
pub fn read_quickly(rules: &Rules, text: &[u8], position: &mut Position) -> Option<usize> {
    const ONES: u64 = u64::MAX / 255;
    // Each byte goes where the widths before it add up to, in a row of nine with the slash. It is
    // taken for a piece or a number by two of its bits, and checked once it is in its place.
    let mut slots = [b'1'; 72 + 256];
    let mut start = 0;
    let mut numbers = 0;
    let mut adjacent = 0;
    let mut words = text.as_chunks::<8>().0.iter().enumerate();
    let length = loop {
        let (index, word) = words.next()?;
        let bytes = u64::from_le_bytes(*word);
        let before = std::mem::replace(&mut numbers, bytes >> 4 & !(bytes >> 6) & ONES);
        adjacent |= numbers & (numbers << 8 | before >> 56);
        let widths = (((bytes & (7 * ONES)) + 7 * ONES) & (7 * numbers)) + ONES;
        let ends = widths.wrapping_mul(ONES).to_le_bytes();
        slots[start] = word[0];
        for place in 1..8 {
            slots[start + usize::from(ends[place - 1])] = word[place];
        }
        if start + usize::from(ends[7]) >= 72 {
            // Bit 7 is set in the bytes that end beyond the last square.
            let beyond =
                (u64::from_le_bytes(ends) + (start as u64 + 128 - 72) * ONES) & (128 * ONES);
            break 8 * index + beyond.trailing_zeros() as usize / 8;
        }
        start += usize::from(ends[7]);
    };

    let mut symbols = [0; 64];
    for (rank, squares) in symbols.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        squares.copy_from_slice(&slots[(7 - rank) * 9..][..8]);
    }
    position.mailbox.0[0] = symbols.map(|byte| if byte < b'A' { 0 } else { byte });
    position.boards = Bitboards::of(&position.mailbox.0[0], rules);
    let valid = (0..8).all(|row| slots[row * 9 + 8] == b"/////// "[row])
        && mask(&symbols, |bytes| bytes.between(b'1', b'8')) == !position.boards.occupied().0
        && adjacent == 0;
    valid.then_some(length)
}

/// Reads the whole field for any rules, or says what is wrong with it.
#[inline(never)]
pub fn read(rules: &Rules, field: &str, position: &mut Position) -> Result<(), FenFault> {
    if field.is_empty() {
        return Err(FenFault::Empty);
    }
    let size = rules.size();
    let mut pieces = Mailbox::EMPTY;
    let mut promoted = SquareSet::EMPTY;
    let (placement, pockets) = split_off_pockets(rules, field)?;
    let count = placement.split('/').count();
    if count != usize::from(size.ranks()) {
        return Err(FenFault::RankCount(count, size.ranks()));
    }
    for (rank, text) in (1..=count).rev().zip(placement.split('/')) {
        let mut squares = 0;
        let mut after_number = false;
        let mut just_placed = None::<Square>;
        let mut symbols = text.chars().peekable();
        while let Some(symbol) = symbols.next() {
            let mut number = symbol.to_digit(10).filter(|&number| number > 0);
            if number == Some(1) && size.files() > 9 {
                let units =
                    symbols.next_if(char::is_ascii_digit).and_then(|next| next.to_digit(10));
                number = units.map(|units| 10 + units).or(number);
            }
            // Where the mark has no bearing on the game, some programs write it all the same.
            let marks = rules.has_pockets() || rules.laws.counting.is_some();
            if let Some(square) = just_placed.take().filter(|_| symbol == '~' && marks) {
                promoted |= square.bit().when(rules.has_pockets() && rules.laws.pocket_captures);
                continue;
            } else if number.is_some() && after_number {
                return Err(FenFault::AdjacentNumbers { rank, text: text.into() });
            } else if number.is_none() {
                let piece = known(rules, symbol).ok_or(FenFault::UnknownPiece { rank, symbol })?;
                let square = Square::at(squares.min(11) as u8, rank as u8 - 1);
                pieces.set(square, Some(piece));
                just_placed = Some(square).filter(|_| rules.promotions().contains(&piece.letter()));
            }
            squares += number.unwrap_or(1) as usize;
            after_number = number.is_some();
        }
        if squares != usize::from(size.files()) {
            let text = text.into();
            let files = size.files();
            return Err(FenFault::RankLength { rank, text, squares, files });
        }
    }
    position.place(rules, pieces);
    position.pockets.set_promoted(promoted);
    for (index, symbol) in pockets.chars().enumerate() {
        let piece = known(rules, symbol).filter(|piece| !rules.laws.royal.has(piece.letter()));
        if position.occupied().len() as usize + index >= Pockets::MOST_PIECES {
            return Err(FenFault::FullPockets);
        }
        *position.pockets.count_mut(piece.ok_or(FenFault::NotDroppable(symbol))?) += 1;
    }
    Ok(())
}

fn known(rules: &Rules, symbol: char) -> Option<Piece> {
    let piece = Piece::from_symbol(u8::try_from(symbol).ok()?)?;
    let letter = rules.grammar().meant(piece.letter());
    rules.has(letter).then(|| letter.of(piece.color()))
}

/// Pockets follow the ranks in brackets, or as one more rank, which is how Lichess has them.
fn split_off_pockets<'a>(rules: &Rules, field: &'a str) -> Result<(&'a str, &'a str), FenFault> {
    let extra_rank = field.matches('/').count() == usize::from(rules.size().ranks());
    match field.strip_suffix(']').and_then(|rest| rest.split_once('[')) {
        Some(_) if !rules.has_pockets() => Err(FenFault::NoPockets),
        Some((placement, "-")) => Ok((placement, "")),
        Some(both) => Ok(both),
        None if extra_rank && rules.has_pockets() => Ok(field.rsplit_once('/').unwrap_or_default()),
        None => Ok((field, "")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use base::rng::Rng;

    #[test]
    fn the_quick_way_reads_what_the_general_one_reads_and_nothing_else() {
        let rules = Rules::standard();
        let mut rng = Rng::new(5);
        let mut accepted = 0;
        let mut played = rules.start();
        for _ in 0..200_000 {
            let plays = played.legal_plays(rules);
            let play = plays.get(rng.below(plays.len())).filter(|_| played.ply() < 200);
            played = play.map_or(rules.start(), |&play| played.after(rules, play));
            let mut text = played.fen(rules).as_bytes().to_vec();
            let edits = rng.below(3);
            for _ in 0..edits {
                let likely = b"/0123456789pK "[rng.below(14)];
                let at = rng.below(text.len());
                let byte = [likely, rng.next_u64() as u8][rng.below(2)];
                text.splice(at..at + rng.below(2), (rng.below(4) > 0).then_some(byte));
            }
            let mut quick = Position::EMPTY;
            let mut general = Position::EMPTY;
            let Some(length) = read_quickly(rules, &text, &mut quick) else {
                assert!(edits > 0, "{}", played.fen(rules));
                continue;
            };
            assert_eq!(read(rules, str::from_utf8(&text[..length]).unwrap(), &mut general), Ok(()));
            assert!(text[length] == b' ' && quick.equals(&general));
            accepted += usize::from(edits > 0);
        }
        assert!(accepted > 10_000);
    }
}
