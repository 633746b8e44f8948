//! The sixteen bytes at the end of a table.
//!
//! They are CityHash128 of the CityHashCrc256 of each 16 MiB of the rest, both as of CityHash 1.0.3,
//! by Geoff Pike and Jyrki Alakuijala. Only the cases that files of up to 64 MiB meet are here.

use std::num::Wrapping;

const PIECE: usize = 16 << 20;
pub const LARGEST: u64 = 4 * PIECE as u64;

type Word = Wrapping<u64>;
const K0: Word = Wrapping(0xc3a5_c85c_97cb_3127);
const K1: Word = Wrapping(0xb492_b66f_be98_f273);
const K3: Word = Wrapping(0xc949_d7c7_509e_6557);

/// What a byte adds to a CRC-32C, by how many bytes follow it.
static CRC: [[u32; 256]; 8] = {
    let mut table = [[0; 256]; 8];
    let mut index = 0;
    while index < 8 * 256 {
        let mut crc = index as u32 % 256;
        let mut bits = 8 * (index / 256 + 1);
        while bits > 0 {
            crc = crc >> 1 ^ (0x82F6_3B78 * (crc & 1));
            bits -= 1;
        }
        table[index / 256][index % 256] = crc;
        index += 1;
    }
    table
};

fn crc(so_far: Word, word: Word) -> Word {
    let bytes = (so_far ^ word).0.to_be_bytes();
    Wrapping((0..8).fold(0, |crc, at| crc ^ CRC[at][usize::from(bytes[at])]).into())
}

fn fold(word: Word) -> Word {
    word ^ word >> 47
}

fn join(low: Word, high: Word) -> Word {
    const FACTOR: Word = Wrapping(0x9ddf_ea08_eb38_2d69);
    fold((high ^ fold((low ^ high) * FACTOR)) * FACTOR) * FACTOR
}

fn word(bytes: &[u8], at: usize) -> Word {
    Wrapping(bytes[at..].first_chunk().map_or(0, |&bytes| u64::from_le_bytes(bytes)))
}

/// Six words that turn in a ring, and a CRC of five of them.
struct Ring([Word; 6], [Word; 5]);

impl Ring {
    #[inline]
    fn absorb(&mut self, bytes: &[u8], is_light: bool) {
        let Self(ring, crcs) = self;
        let before = *ring;
        for (lane, turn) in [41, 27, 41, 33, 25].into_iter().enumerate() {
            let turned = Wrapping(before[lane + 1].0.rotate_right(turn ^ u32::from(is_light)));
            ring[lane] = if is_light { turned } else { turned * K0 } + word(bytes, 8 * lane);
            crcs[lane] = crc(crcs[lane], ring[lane]);
        }
        ring[5] = before[0];
    }
}

fn digest(piece: &[u8]) -> [Word; 4] {
    let mut padded = [0; 240];
    let (bytes, seed) = match padded.get_mut(..piece.len()).filter(|_| piece.len() < 240) {
        Some(start) => {
            start.copy_from_slice(piece);
            (&padded[..], Wrapping(u64::from(!(piece.len() as u32))))
        }
        None => (piece, Wrapping(0)),
    };
    let length = Wrapping(bytes.len() as u64);
    let at = |at| word(bytes, at);
    let zero = Wrapping(0);
    let first = join(at(96) + K0, length);
    let second = at(120) * K0 + length;
    let words = [at(56) + K0, at(96) + K0, first, second, at(184) + seed, first + second];
    let mut ring = Ring(words, [seed, zero, zero, zero, zero]);
    let (rounds, rest) = bytes.split_at(bytes.len() / 240 * 240);
    for pair in rounds.as_chunks::<80>().0 {
        ring.absorb(&pair[..40], true);
        ring.absorb(&pair[40..], false);
    }
    for step in rest.chunks_exact(40) {
        ring.absorb(step, false);
    }
    if !rest.len().is_multiple_of(40) {
        ring.absorb(&bytes[bytes.len() - 40..], false);
    }
    let Ring([a, b, c, d, e, t], [f, g, h, i, j]) = ring;
    let j = j + (i << 32);
    let h = h + (g << 32);
    let a = join(a, j);
    let b = b + h;
    let c = join(c, f) + i;
    let d = join(d, e + first);
    let j = j + e;
    let i = i + join(h, t);
    let e = join(a, d) + j;
    let f = join(b, c) + a;
    let g = join(j, i) + c;
    let stir = |word| fold(word * K0) * K0;
    let x = stir(a + g) + b;
    let y = stir(x) + c;
    let mut sum = zero;
    [e + f + g + h, second + x, y, stir(y + e)].map(|term| {
        sum += term;
        sum
    })
}

/// Whether a whole file of at most [`LARGEST`] bytes ends with the checksum of the rest.
pub fn is_intact(file: &[u8]) -> bool {
    let Some((body, stored)) = file.split_last_chunk::<16>() else { return false };
    let digests: Vec<Word> = body.chunks(PIECE).flat_map(digest).collect();
    combined(&digests) == Some([word(stored, 0), word(stored, 8)])
}

/// The checksum of one to four digests.
fn combined(digests: &[Word]) -> Option<[Word; 2]> {
    let [low, high, rest @ ..] = digests else { return None };
    let [penultimate, last] = *rest.last_chunk()?;
    let mut a = low ^ K3;
    let mut b = *high;
    let length = Wrapping(8 * rest.len() as u64);
    let (mut c, mut d);
    if rest.len() == 2 {
        a = fold(a * K1) * K1;
        c = b * K1 + (join(penultimate, Wrapping((last + length).0.rotate_right(16))) ^ last);
        d = fold(a + penultimate);
    } else {
        c = join(last + K1, a);
        d = join(b + length, c + penultimate);
        a += d;
        for &[one, other] in rest[..rest.len() - 2].as_chunks().0 {
            a = (a ^ (fold(one * K1) * K1)) * K1;
            c = (c ^ (fold(other * K1) * K1)) * K1;
            b ^= a;
            d ^= c;
        }
    }
    let a = join(a, c);
    let b = join(d, b);
    Some([a ^ b, join(b, a)])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The public tables at hand are all of one piece. These values are the C++ library's.
    #[test]
    fn several_digests_combine_as_in_cityhash() {
        let bytes = Vec::from_iter(0..128);
        for (length, expected) in [
            (32, [0xfe71590c670b561d, 0x498f5b464f875a30]),
            (64, [0x83d9a0502fd851d0, 0x718073343ea63f22]),
            (96, [0x0e55b6086e7cf6fa, 0x55c59c4727f1d338]),
            (128, [0x7def035b54925590, 0xde34765c4aca9038]),
        ] {
            let words = Vec::from_iter((0..length).step_by(8).map(|at| word(&bytes, at)));
            assert_eq!(combined(&words), Some(expected.map(Wrapping)));
        }
    }
}
