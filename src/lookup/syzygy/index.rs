//! The number of a placement within one part of a table.
//!
//! The pieces fall into groups. The first is made unique by the board's symmetries, and each other
//! is a set of like pieces on the squares still free. A group is one digit of the number.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::geometry::{
    KING_PAIRS, KINGS, choose, depth, file, in_triangle, is_on_diagonal, pawn_number, rank,
    transposed, under_diagonal,
};
use super::material::{BLACK, Code, MOST_PIECES, Material, PAWN, Placement};
use crate::file::Fault;

const MISORDERED: Fault = Fault::Damaged("its pieces are in an impossible order");

/// Where the numbers of three unlike pieces begin, if one, two or all of them lie on the diagonal.
const ONE_ON_DIAGONAL: u64 = 6 * 63 * 62;
const TWO_ON_DIAGONAL: u64 = ONE_ON_DIAGONAL + 4 * 28 * 62;
const THREE_ON_DIAGONAL: u64 = TWO_ON_DIAGONAL + 4 * 7 * 28;
const TRIPLES: u64 = THREE_ON_DIAGONAL + 4 * 7 * 6;

#[derive(Clone, Copy)]
struct Group {
    end: usize,
    /// The squares at the start of the board where these pieces cannot stand.
    barred: u8,
    weight: u64,
}

pub struct Index {
    codes: ArrayVec<Code, MOST_PIECES>,
    groups: ArrayVec<Group, MOST_PIECES>,
    /// How many numbers there are.
    pub size: u64,
}

/// The placements of `count` pawns whose leader is on the file `depth`, below the rank `below`.
fn led_from(depth: u8, below: u8, count: usize) -> u64 {
    (1..below).map(|rank| choose(pawn_number(8 * rank + depth), count - 1)).sum()
}

/// The part that holds a placement: how far the leading pawn is from the edge.
pub fn part_of(placement: &Placement, leader: Code) -> usize {
    let pawns = placement[usize::from(leader)].into_iter();
    pawns.map(|square| depth(square.index() as u8)).min().unwrap_or(0).into()
}

impl Index {
    /// `codes` are those of a valid material balance. `digits` are the places, from the least
    /// significant, of the first group and, if both sides have pawns, of the second.
    pub fn new(codes: ArrayVec<Code, MOST_PIECES>, digits: &[u8], part: u8) -> Result<Self, Fault> {
        let material = Material::of_codes(&codes);
        let has_pawns = material.pawns() != [0, 0];
        let unique = codes.iter().filter(|&&code| material.count(code) == 1).count();
        let first = if has_pawns { material.count(codes[0]) } else { unique.min(3) };
        let pawns: usize = material.pawns().iter().sum();
        let is_ordered = codes[..pawns].iter().all(|code| code & !BLACK == PAWN)
            && codes.chunk_by(PartialEq::eq).all(|like| like.len() == material.count(like[0]));
        if !is_ordered {
            return Err(MISORDERED);
        }
        let leads = match first {
            _ if has_pawns => led_from(part, 7, first),
            2 => KING_PAIRS,
            _ => TRIPLES,
        };
        let mut groups = ArrayVec::from_iter([Group { end: first, barred: 0, weight: 0 }]);
        let mut sizes = vec![leads];
        let mut end = first;
        for like in codes[first..].chunk_by(PartialEq::eq) {
            let barred = if end < pawns { 8 } else { 0 };
            sizes.push(choose(64 - 2 * barred - end as u8, like.len()));
            end += like.len();
            groups.push(Group { end, barred, weight: 0 });
        }
        let mut size = 1;
        let mut others = digits.len()..groups.len();
        for place in 0..groups.len() as u8 {
            let named = digits.iter().position(|&digit| digit == place);
            let group = named.or_else(|| others.next()).ok_or(MISORDERED)?;
            groups[group].weight = size;
            size *= sizes[group];
        }
        Ok(Self { codes, groups, size })
    }

    /// The code of the pawns that lead, if there are pawns.
    pub fn leader(&self) -> Option<Code> {
        Some(self.codes[0]).filter(|code| code & !BLACK == PAWN)
    }

    /// `placement` has this table's pieces, with no pawn on a back rank.
    pub fn number(&self, mut placement: Placement) -> u64 {
        let mut squares = [0; MOST_PIECES];
        for (square, &code) in squares.iter_mut().zip(&self.codes) {
            let left = &mut placement[usize::from(code & 15)].0;
            *square = left.trailing_zeros() as u8;
            *left &= left.wrapping_sub(1);
        }
        let Group { end: mut start, weight, .. } = self.groups[0];
        let lead = if self.leader().is_some() { lead_pawns } else { lead_pieces };
        let mut number = weight * lead(&mut squares, start);
        for &Group { end, barred, weight } in &self.groups[1..] {
            let (earlier, like) = squares[..end].split_at(start);
            for &square in like {
                let lower = |others: &[u8]| others.iter().filter(|&&other| other < square).count();
                number += weight * choose(square - barred - lower(earlier) as u8, lower(like) + 1);
            }
            start = end;
        }
        number
    }
}

/// Brings the leading pawn to the queenside, and numbers the first `count` pawns.
fn lead_pawns(squares: &mut [u8; MOST_PIECES], count: usize) -> u64 {
    let leader = squares[..count].iter().max_by_key(|&&square| pawn_number(square));
    if leader.is_some_and(|&square| file(square) > 3) {
        *squares = squares.map(|square| square ^ 7);
    }
    squares[..count].sort_unstable_by_key(|&square| Reverse(pawn_number(square)));
    let followers = (1..count).map(|index| choose(pawn_number(squares[index]), count - index));
    led_from(file(squares[0]), rank(squares[0]), count) + followers.sum::<u64>()
}

/// Brings the first piece into a1–d1–d4, and the first that is off the diagonal under it. Then
/// numbers the two kings, or three unlike pieces.
fn lead_pieces(squares: &mut [u8; MOST_PIECES], count: usize) -> u64 {
    let flip = (file(squares[0]) / 4 * 7) | (rank(squares[0]) / 4 * 56);
    *squares = squares.map(|square| square ^ flip);
    let off = squares[..count].iter().position(|&square| !is_on_diagonal(square));
    if off.is_some_and(|off| rank(squares[off]) > file(squares[off])) {
        *squares = squares.map(transposed);
    }
    let [a, b, c, ..] = *squares;
    if count == 2 {
        return KINGS[in_triangle(a)][usize::from(b)].into();
    }
    // A piece's number leaves out the squares of those before it.
    let b_skips = u8::from(b > a);
    let c_skips = u8::from(c > a) + u8::from(c > b);
    let free_b = u64::from(b - b_skips);
    let free_c = u64::from(c - c_skips);
    let both = || 7 * u64::from(rank(a)) + u64::from(rank(b) - b_skips);
    match off {
        Some(0) => (63 * in_triangle(a) as u64 + free_b) * 62 + free_c,
        Some(1) => ONE_ON_DIAGONAL + (28 * u64::from(rank(a)) + under_diagonal(b)) * 62 + free_c,
        Some(_) => TWO_ON_DIAGONAL + both() * 28 + under_diagonal(c),
        None => THREE_ON_DIAGONAL + both() * 6 + u64::from(rank(c) - c_skips),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use base::rng::Rng;
    use chess::Bitboard;

    /// No table of six or seven pieces is small enough to test with. Their groups are checked by
    /// what any index must do: stay in range, and give one number only to images of one placement.
    #[test]
    fn six_and_seven_pieces_are_numbered_one_to_one() {
        let tables: [(&[Code], &[u8]); 5] = [
            (&[6, 14, 2, 2, 2, 2, 2], &[1]),
            (&[14, 6, 4, 4, 11, 11], &[0]),
            (&[5, 6, 14, 4, 10, 10, 3], &[2]),
            (&[1, 1, 1, 1, 1, 6, 14], &[2]),
            (&[9, 9, 1, 1, 1, 14, 6], &[3, 1]),
        ];
        let mut rng = Rng::new(1);
        for (codes, digits) in tables {
            let part = |part| Index::new(codes.iter().copied().collect(), digits, part).unwrap();
            let parts = [0, 1, 2, 3].map(part);
            let mut seen = HashMap::new();
            // So few squares that numbers would soon collide, if they could.
            let mut squares = [8, 9, 18, 19, 27, 31, 36, 46, 54];
            for _ in 0..20_000 {
                rng.shuffle(&mut squares);
                let at = |code| squares[codes.iter().position(|&other| other == code).unwrap()];
                let white = at(6);
                let black = at(14);
                if file(white).abs_diff(file(black)).max(rank(white).abs_diff(rank(black))) < 2 {
                    continue;
                }
                let image = |symmetry: u8| {
                    let mut placement = [Bitboard::EMPTY; 16];
                    for (&code, square) in codes.iter().zip(squares) {
                        let square = square ^ (7 * (symmetry & 1)) ^ (28 * (symmetry & 2));
                        let square = if symmetry < 4 { square } else { transposed(square) };
                        placement[usize::from(code)].0 |= 1 << square;
                    }
                    placement
                };
                let leader = parts[0].leader();
                let part = leader.map_or(0, |leader| part_of(&image(0), leader));
                let number = parts[part].number(image(0));
                assert!(number < parts[part].size);
                let symmetries = if leader.is_some() { 0..2 } else { 0..8 };
                let least = symmetries.map(|symmetry| image(symmetry).map(|set| set.0)).min();
                assert_eq!(*seen.entry((part, number)).or_insert(least), least);
            }
            assert!(seen.len() > 300);
        }
    }
}
