//! The inputs of Maia-2 and Maia-3.

use super::history::{FRAMES, Past};
use super::pieces::write_rights;
use super::placement::Placement;
use chess::{Color, Position};

pub const MAIA2_PLANES: usize = 18;
const PIECES: usize = 12;
/// What Maia-3 knows of each square: its piece in every frame.
pub const MAIA3_FEATURES: usize = FRAMES * PIECES;

pub fn maia2(position: &Position, viewer: Color, planes: &mut [[u8; 64]; MAIA2_PLANES]) {
    Placement::of(position).write(viewer, planes);
    // This says that White is to move, and the viewer is shown as White.
    planes[12] = [(position.turn() == viewer).into(); 64];
    write_rights(position, viewer, &mut planes[13..]);
}

/// With no `past`, the position is the start of a game.
pub fn maia3(
    position: &Position,
    viewer: Color,
    past: Option<&Past>,
    squares: &mut [[u8; MAIA3_FEATURES]; 64],
) {
    let earliest = past.map_or(0, |past| (past.plies as usize).min(FRAMES - 1));
    squares.as_flattened_mut().fill(0);
    for age in 0..=earliest {
        let placement = past.map_or_else(|| Placement::of(position), |past| past.placements[age]);
        let last = FRAMES - 1 - age;
        let first = if age == earliest { 0 } else { last };
        for (square, piece) in placement.numbered(if age % 2 == 0 { viewer } else { !viewer }) {
            for frame in first..=last {
                squares[square][frame * PIECES + piece] = 1;
            }
        }
    }
}
