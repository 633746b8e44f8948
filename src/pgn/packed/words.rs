//! A move in 16 bits. The low seven are the index of its target, which in castling is the rook's square.
//!
//! | Bits 15 to 7 | Move |
//! |---|---|
//! | `00`, and the index of its source | any but the following |
//! | `0100`, and a letter from 1 for a | a drop, or with no letter a pass |
//! | `1`, a number of three bits, and a letter | a promotion |
//!
//! The number says which of the pawns that have the target in their range moves, by their indices. For the
//! eighth or a later one it is 7, and one more word has the source.

use chess::{Letter, Move, MoveType, Play, PlayKind, Position, Rules, Sight, Square};

const DROP: u16 = 0x4000;
const PROMOTION: u16 = 0x8000;
const ESCAPE: usize = 7;

/// The mover's pawns that could get to a square, if the other pieces stood as they need them.
fn pawns_near(rules: &Rules, position: &Position, to: Square) -> impl Iterator<Item = Square> {
    position.pawns(position.turn()).into_iter().filter(move |&from| {
        let sight = position.piece_at(from).map(|pawn| Sight::new(rules, pawn, from));
        sight.is_some_and(|sight| MoveType::ALL.iter().any(|&how| sight.range(how).contains(to)))
    })
}

pub fn write(rules: &Rules, start: &Position, plays: &[Play], out: &mut Vec<u8>) {
    // Only a promotion needs its position.
    let mut position = *start;
    let mut made = 0;
    for (ply, &Play { from, to, kind }) in plays.iter().enumerate() {
        let mut push = |high: u16, middle: usize| {
            out.extend((high | (middle << 7 | to.index()) as u16).to_le_bytes());
        };
        match kind {
            PlayKind::Pass => push(DROP, 0),
            PlayKind::Drop(letter) => push(DROP, letter.index()),
            PlayKind::Promotion(letter) => {
                plays[made..ply].iter().for_each(|&play| position.apply(rules, play));
                made = ply;
                let number =
                    pawns_near(rules, &position, to).take(ESCAPE).position(|at| at == from);
                push(PROMOTION, number.unwrap_or(ESCAPE) << 5 | letter.index());
                if number.is_none() {
                    out.extend([from.index() as u8, 0]);
                }
            }
            _ => push(0, from.index()),
        }
    }
}

fn square(index: u16) -> Option<Square> {
    (index < Square::COUNT.into()).then_some(Square::new(index as u8))
}

/// The move, legal or not, that begins with `word`.
#[inline(always)]
pub fn read(
    rules: &Rules,
    position: &Position,
    word: u16,
    rest: &mut impl Iterator<Item = u16>,
) -> Option<Move> {
    let to = square(word & 127)?;
    if word < DROP {
        return Some(Move::new(square(word >> 7)?, to, None));
    }
    std::hint::cold_path();
    let letter = Letter::from_ascii(b'`' + (word >> 7 & 31) as u8);
    let from = match usize::from(word >> 12) {
        _ if word == DROP => return Some(Move::NULL),
        4 => return Some(Move::dropping(letter?, to)),
        ..8 => return None,
        15 => square(rest.next()?)?,
        number => pawns_near(rules, position, to).nth(number - 8)?,
    };
    Some(Move::new(from, to, Some(letter?)))
}
