//! The numberings of squares on which a table's index is built. A square is 0 for a1 to 63 for h8.

use super::material::MOST_PIECES;

pub const fn file(square: u8) -> u8 {
    square & 7
}

pub const fn rank(square: u8) -> u8 {
    square >> 3
}

/// Whether it is on a1–h8.
pub const fn is_on_diagonal(square: u8) -> bool {
    file(square) == rank(square)
}

/// Its image in that diagonal.
pub const fn transposed(square: u8) -> u8 {
    file(square) << 3 | rank(square)
}

/// The files between it and the nearer edge.
pub const fn depth(square: u8) -> u8 {
    if file(square) < 4 { file(square) } else { 7 - file(square) }
}

/// From 0 to 27, in the order of squares, for one under the diagonal.
pub const fn under_diagonal(square: u8) -> u64 {
    let file = file(square) as u64;
    let rank = rank(square) as u64;
    rank * (15 - rank) / 2 + file - rank - 1
}

/// The squares to which symmetry brings the first piece: b1, c1, d1, c2, d2, d3, then a1 to d4.
const TRIANGLE: [u8; 10] = [1, 2, 3, 10, 11, 19, 0, 9, 18, 27];

/// The place of one of those.
pub const fn in_triangle(square: u8) -> usize {
    let file = file(square) as usize;
    let rank = rank(square) as usize;
    if file == rank { 6 + rank } else { rank * (7 - rank) / 2 + file - rank - 1 }
}

pub const KING_PAIRS: u64 = 462;

/// By the first king's place in the triangle and the second's square. Pairs that are both on the
/// diagonal come last, and those that cannot occur have a number beyond all.
pub static KINGS: [[u16; 64]; 10] = {
    let mut numbers = [[u16::MAX; 64]; 10];
    let mut next = 0;
    let mut turn = 0;
    while turn < 2 * 640 {
        let place = turn % 640 / 64;
        let second = (turn % 64) as u8;
        let first = TRIANGLE[place];
        let touch =
            file(first).abs_diff(file(second)) < 2 && rank(first).abs_diff(rank(second)) < 2;
        let is_image = is_on_diagonal(first) && rank(second) > file(second);
        let is_late = is_on_diagonal(first) && is_on_diagonal(second);
        if !touch && !is_image && is_late == (turn >= 640) {
            numbers[place][second as usize] = next;
            next += 1;
        }
        turn += 1;
    }
    assert!(next as u64 == KING_PAIRS);
    numbers
};

/// From 47 down to 0: a2, h2, a3, h3 and so on, then the b and g files. The highest pawn leads.
pub const fn pawn_number(square: u8) -> u8 {
    49 - 12 * depth(square) - 2 * rank(square) - file(square) / 4
}

/// The ways to choose `k` of `n`.
#[inline]
pub fn choose(n: u8, k: usize) -> u64 {
    static PASCAL: [[u32; 64]; MOST_PIECES] = {
        let mut ways = [[1; 64]; MOST_PIECES];
        let mut k = 1;
        while k < MOST_PIECES {
            ways[k][0] = 0;
            let mut n = 1;
            while n < 64 {
                ways[k][n] = ways[k][n - 1] + ways[k - 1][n - 1];
                n += 1;
            }
            k += 1;
        }
        ways
    };
    PASCAL[k][usize::from(n)].into()
}
