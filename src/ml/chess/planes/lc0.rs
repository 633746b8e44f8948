//! The classical input of Leela Chess Zero.

use super::history::{FRAMES, Past};
use chess::{Color, Position, Wing};

pub const PLANES: usize = 112;
/// Twelve planes of pieces, then "has stood before".
const PLANES_PER_FRAME: usize = 13;

pub fn write(position: &Position, viewer: Color, past: &Past, planes: &mut [[u8; 64]; PLANES]) {
    let (frames, rest) = planes.split_at_mut(FRAMES * PLANES_PER_FRAME);
    for (age, frame) in frames.as_chunks_mut::<PLANES_PER_FRAME>().0.iter_mut().enumerate() {
        past.placements[age].write(viewer, frame);
        frame[12] = [past.repeated[age].into(); 64];
    }
    let right = |color, wing| position.castling_right(color, wing).is_some().into();
    let values = [
        right(viewer, Wing::Queen),
        right(viewer, Wing::King),
        right(!viewer, Wing::Queen),
        right(!viewer, Wing::King),
        (position.turn() == Color::Black).into(),
        position.halfmove_clock().min(255) as u8,
        0,
        1,
    ];
    rest.iter_mut().zip(values).for_each(|(plane, value)| *plane = [value; 64]);
}
