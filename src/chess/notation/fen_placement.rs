//! Reading the first field of a FEN: the pieces, and any pockets.

use super::fen_error::FenFault;
use crate::bytes::{Bytes, mask};
use crate::chess::rules::Rules;
use crate::chess::setup::Setup;
use crate::chess::types::{Mailbox, Piece, Pockets, Square};

/// Places the pieces of a full-sized board, and returns the length of text that they took. Pieces
/// and numbers alternate unpredictably, so nothing here branches on them. What this declines is
/// left to [`read`].
#[inline(always)]
pub fn read_quickly(rules: &Rules, text: &[u8], setup: &mut Setup) -> Option<usize> {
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

/// Reads the whole field for any rules, or says what is wrong with it.
#[inline(never)]
pub fn read(rules: &Rules, field: &str, setup: &mut Setup) -> Result<(), FenFault> {
    if field.is_empty() {
        return Err(FenFault::Empty);
    }
    let (size, mut pieces) = (rules.size(), [None; 64]);
    let (placement, pockets) = split_off_pockets(rules, field)?;
    let count = placement.split('/').count();
    if count != usize::from(size.ranks()) {
        return Err(FenFault::RankCount(count, size.ranks()));
    }
    for (rank, text) in (1..=count).rev().zip(placement.split('/')) {
        let (mut squares, mut after_number, mut just_placed) = (0, false, None::<Square>);
        for symbol in text.chars() {
            let number = symbol.to_digit(10).filter(|&number| number > 0);
            let marked = just_placed.take().filter(|_| symbol == '~' && rules.has_pockets());
            if let Some(square) = marked {
                setup.pockets.promoted |= square.bit();
                continue;
            } else if number.is_some() && after_number {
                return Err(FenFault::AdjacentNumbers { rank, text: text.into() });
            } else if number.is_none() {
                let piece = known(rules, symbol).ok_or(FenFault::UnknownPiece { rank, symbol })?;
                let square = Square::at(squares.min(7) as u8, rank as u8 - 1);
                pieces[square.index()] = Some(piece);
                just_placed = Some(square).filter(|_| rules.promotions().contains(&piece.letter()));
            }
            (squares, after_number) = (squares + number.unwrap_or(1) as usize, number.is_some());
        }
        if squares != usize::from(size.files()) {
            let (text, files) = (text.into(), size.files());
            return Err(FenFault::RankLength { rank, text, squares, files });
        }
    }
    setup.place(rules, pieces);
    for (index, symbol) in pockets.chars().enumerate() {
        let piece = known(rules, symbol).filter(|piece| Some(piece.letter()) != rules.royal());
        if setup.occupied().len() as usize + index >= Pockets::MOST_PIECES {
            return Err(FenFault::FullPockets);
        }
        *setup.pockets.count_mut(piece.ok_or(FenFault::NotDroppable(symbol))?) += 1;
    }
    Ok(())
}

fn known(rules: &Rules, symbol: char) -> Option<Piece> {
    Piece::from_symbol(u8::try_from(symbol).ok()?).filter(|piece| rules.has(piece.letter()))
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
