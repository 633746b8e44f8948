//! The observation of pgx.

use super::history::{FRAMES, Past};
use chess::{Bitboard, Color, Position, Wing};

pub const PLANES: usize = 119;
/// Twelve planes of pieces, then "not repeated" and "repeated".
const PLANES_PER_FRAME: usize = 14;

pub fn write(position: &Position, viewer: Color, past: &Past, squares: &mut [[f32; PLANES]; 64]) {
    // Apart from the pieces, every square holds the same values.
    let mut common = [0.0; PLANES];
    for (age, &repeated) in past.repeated.iter().enumerate() {
        common[age * PLANES_PER_FRAME + 12 + usize::from(repeated)] = 1.0;
    }
    let right = |color, wing| f32::from(position.castling_right(color, wing).is_some());
    common[FRAMES * PLANES_PER_FRAME..].copy_from_slice(&[
        f32::from(viewer == Color::Black),
        past.plies as f32 / 512.0,
        right(viewer, Wing::Queen),
        right(viewer, Wing::King),
        right(!viewer, Wing::Queen),
        right(!viewer, Wing::King),
        // XLA turns pgx's division by 100 into this product, which can differ in the last bit.
        position.halfmove_clock() as f32 * 0.01,
    ]);
    squares.fill(common);
    for (age, placement) in past.placements.iter().enumerate() {
        for (plane, pieces) in placement.seen_by(viewer).into_iter().enumerate() {
            // Row 0 is the far rank.
            for square in Bitboard(pieces.0.swap_bytes()) {
                squares[square.index()][age * PLANES_PER_FRAME + plane] = 1.0;
            }
        }
    }
}

/// Swaps left and right. The opening position that is shown before the first of a game's `plies` is
/// no part of that game, and stays as it is.
pub fn flip(plies: u32, squares: &mut [[f32; PLANES]; 64]) {
    let age = plies as usize + 1;
    let kept =
        if age < FRAMES { age * PLANES_PER_FRAME..(age + 1) * PLANES_PER_FRAME } else { 0..0 };
    for rank in squares.chunks_exact_mut(8) {
        let (left, right) = rank.split_at_mut(4);
        for (left, right) in left.iter_mut().zip(right.iter_mut().rev()) {
            left[..kept.start].swap_with_slice(&mut right[..kept.start]);
            left[kept.end..].swap_with_slice(&mut right[kept.end..]);
        }
    }
}
