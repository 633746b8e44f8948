//! The compressed values of one part of a table.
//!
//! A symbol stands for one value, or for a pair of other symbols. Symbols are written in a canonical
//! Huffman code, into blocks of one size. A list gives the number of values in each block, and a
//! sparse index, with an entry for every so many values, gives the block that they are in.

use super::cursor::Cursor;
use crate::file::{Fault, Storage};

const BAD_CODE: Fault = Fault::Damaged("its code for values is impossible");
const BAD_BLOCK: Fault = Fault::Damaged("a value is not where its index says");

const IS_CONSTANT: u8 = 128;
/// In place of the second of a pair: the first is then the value.
const NO_SYMBOL: u16 = 0xFFF;
const DEEPEST_PAIR: usize = 256;
/// The bits by which a code's length is guessed.
const HINT_BITS: u32 = 10;
/// How many blocks' counts are fetched at once.
const WINDOW: u64 = 256;

#[derive(Clone, Copy)]
struct Symbol {
    pair: [u16; 2],
    /// How many values it stands for.
    span: u16,
}

/// The codes of one length are consecutive, and so are their symbols. Longer codes are lower.
#[derive(Clone, Copy, Default)]
struct Codes {
    /// In the highest bits.
    lowest: u64,
    symbol: u16,
}

struct Blocks {
    symbols: Vec<Symbol>,
    /// By length. Those that are not in use begin at 0, so a search ends there at the latest.
    codes: [Codes; 64],
    /// By the first bits of a code: the least length that it can have.
    hints: [u8; 1 << HINT_BITS],
    block_bits: u8,
    sparse_bits: u8,
    blocks: u64,
    /// The list of counts may go on past the last block.
    counts: u64,
    /// Where the sparse index, the counts and the blocks begin in the file.
    starts: [u64; 3],
}

pub struct Values {
    pub flags: u8,
    size: u64,
    content: Content,
}

enum Content {
    Constant(u16),
    Blocks(Box<Blocks>),
}

impl Values {
    /// Reads the description of `size` values.
    pub fn parse(cursor: &mut Cursor, size: u64, has_constant: bool) -> Result<Self, Fault> {
        let [flags, second] = cursor.array()?;
        let content = match flags & IS_CONSTANT {
            0 => Content::Blocks(Box::new(Blocks::parse(cursor, second)?)),
            _ => Content::Constant(if has_constant { second.into() } else { 0 }),
        };
        Ok(Self { flags, size, content })
    }

    /// Claims this part's share of the sparse index (0), the counts (1) or the blocks (2).
    pub fn claim(&mut self, section: usize, cursor: &mut Cursor) {
        if let Content::Blocks(blocks) = &mut self.content {
            let entries = self.size.div_ceil(1 << blocks.sparse_bits);
            let sizes = [6 * entries, 2 * blocks.counts, blocks.blocks << blocks.block_bits];
            blocks.starts[section] = cursor.skip(sizes[section]);
        }
    }

    #[inline]
    pub fn get(&self, file: &Storage, number: u64) -> Result<u16, Fault> {
        match &self.content {
            _ if number >= self.size => Err(BAD_BLOCK),
            Content::Constant(constant) => Ok(*constant),
            Content::Blocks(blocks) => blocks.get(file, number),
        }
    }
}

impl Blocks {
    fn parse(cursor: &mut Cursor, block_bits: u8) -> Result<Self, Fault> {
        let [sparse_bits, spare, blocks @ .., longest, shortest] = cursor.array::<8>()?;
        let is_sane = (3..=16).contains(&block_bits)
            && (1..=40).contains(&sparse_bits)
            && (1..=longest).contains(&shortest)
            && longest <= 32;
        if !is_sane {
            return Err(BAD_CODE);
        }
        let lengths = usize::from(shortest)..=usize::from(longest);
        let first_symbols = cursor.words(lengths.clone().count())?;
        let mut codes = [Codes::default(); 64];
        let mut longer = None;
        for (length, symbol) in lengths.clone().rev().zip(first_symbols.into_iter().rev()) {
            // The codes that are one bit longer end where these begin.
            let lowest = longer.map_or(Some(0), |(lowest, first): (u64, u16)| {
                Some((lowest + u64::from(symbol.checked_sub(first)?)) / 2)
            });
            let lowest = lowest.filter(|lowest| lowest >> length == 0).ok_or(BAD_CODE)?;
            codes[length] = Codes { lowest: lowest << (64 - length), symbol };
            longer = Some((lowest, symbol));
        }
        let hints = std::array::from_fn(|bits| {
            let highest = (bits as u64) << (64 - HINT_BITS) | u64::MAX >> HINT_BITS;
            lengths.clone().find(|&length| highest >= codes[length].lowest).unwrap_or(1) as u8
        });
        let blocks = u64::from(u32::from_le_bytes(blocks));
        let symbols = symbols(cursor)?;
        let counts = blocks + u64::from(spare);
        Ok(Self { symbols, codes, hints, block_bits, sparse_bits, blocks, counts, starts: [0; 3] })
    }

    fn get(&self, file: &Storage, number: u64) -> Result<u16, Fault> {
        let buffer = &mut Vec::new();
        let (block, offset) = self.locate(file, number, buffer)?;
        // Codes are read eight bytes at a time. The checksum follows even the last block.
        let start = block << self.block_bits;
        let length = (1 << self.block_bits) + 7;
        self.decode(file.get(self.starts[2] + start, length, buffer)?, offset).ok_or(BAD_BLOCK)
    }

    /// The block of a value, and its place there.
    fn locate(
        &self,
        file: &Storage,
        number: u64,
        buffer: &mut Vec<u8>,
    ) -> Result<(u64, u16), Fault> {
        let entry = number >> self.sparse_bits;
        let stride = 1 << self.sparse_bits;
        let &[a, b, c, d, low, high] = file.get(self.starts[0] + 6 * entry, 6, buffer)? else {
            return Err(BAD_BLOCK);
        };
        // An entry points at the value in the middle of those that it covers.
        let mut offset = i64::from(u16::from_le_bytes([low, high])) - stride / 2;
        offset += number as i64 & (stride - 1);
        let mut block = u64::from(u32::from_le_bytes([a, b, c, d]));
        let mut first = 0;
        let mut window: &[[u8; 2]] = &[];
        loop {
            let wanted = block.wrapping_sub(u64::from(offset < 0));
            if wanted.wrapping_sub(first) >= window.len() as u64 {
                if wanted >= self.counts {
                    return Err(BAD_BLOCK);
                }
                first = wanted.saturating_sub(WINDOW / 2);
                let length = 2 * WINDOW.min(self.counts - first) as usize;
                window = file.get(self.starts[1] + 2 * first, length, buffer)?.as_chunks().0;
            }
            let count = i64::from(u16::from_le_bytes(window[(wanted - first) as usize])) + 1;
            (block, offset) = match offset {
                ..0 => (wanted, offset + count),
                _ if offset >= count => (block + 1, offset - count),
                _ if block < self.blocks => return Ok((block, offset as u16)),
                _ => return Err(BAD_BLOCK),
            };
        }
    }

    fn decode(&self, block: &[u8], mut offset: u16) -> Option<u16> {
        let mut bit = 0;
        let mut symbol = 'found: loop {
            let mut bits = u64::from_be_bytes(*block.get(bit / 8..)?.first_chunk()?) << (bit % 8);
            // At least 57 of them are the block's, and no code has over 32.
            let last = bit + 25;
            while bit <= last {
                let mut length = usize::from(self.hints[(bits >> (64 - HINT_BITS)) as usize]);
                while bits < self.codes[length & 63].lowest {
                    length += 1;
                }
                let Codes { lowest, symbol } = self.codes[length & 63];
                let index = usize::from(symbol) + ((bits - lowest) >> (64 - length)) as usize;
                let symbol = self.symbols.get(index)?;
                let Some(rest) = offset.checked_sub(symbol.span) else { break 'found symbol };
                offset = rest;
                bits <<= length;
                bit += length;
            }
        };
        while symbol.span > 1 {
            let first = &self.symbols[usize::from(symbol.pair[0])];
            let is_second = offset >= first.span;
            offset -= first.span * u16::from(is_second);
            symbol = &self.symbols[usize::from(symbol.pair[usize::from(is_second)])];
        }
        Some(symbol.pair[0])
    }
}

/// Each is two numbers of twelve bits.
fn symbols(cursor: &mut Cursor) -> Result<Vec<Symbol>, Fault> {
    let count = cursor.word()?.into();
    let unpack = |&[a, b, c]: &[u8; 3]| {
        let [a, b, c] = [a, b, c].map(u16::from);
        Symbol { pair: [a | (b & 15) << 8, b >> 4 | c << 4], span: 0 }
    };
    let mut symbols = Vec::from_iter(cursor.bytes(3 * count)?.as_chunks().0.iter().map(unpack));
    cursor.align(2);
    for index in 0..count {
        measure(&mut symbols, index, 0).ok_or(BAD_CODE)?;
    }
    Ok(symbols)
}

/// Fills in a symbol's span. One that contains itself runs into the limit on depth.
fn measure(symbols: &mut [Symbol], index: usize, depth: usize) -> Option<u16> {
    let span = match *symbols.get(index).filter(|_| depth <= DEEPEST_PAIR)? {
        Symbol { span: known @ 1.., .. } => known,
        Symbol { pair: [_, NO_SYMBOL], .. } => 1,
        Symbol { pair: [first, second], .. } => measure(symbols, first.into(), depth + 1)?
            .checked_add(measure(symbols, second.into(), depth + 1)?)?,
    };
    symbols[index].span = span;
    Some(span)
}
