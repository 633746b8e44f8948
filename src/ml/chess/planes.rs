//! The two plane layouts, version 1. Trained models depend on every value, so nothing may change.

use super::actions::{Inexpressible, check_rules};
use super::history::{FRAMES, History, Past};
use super::placement::{Placement, bytes, seen_by};
use crate::chess::{Bitboard, Board, Color, Position, Wing};
use crate::ml::tensors::{Element, Planes};

const SIMPLE_PLANES: usize = 19;
const PGX_PLANES: usize = 119;
/// Twelve planes of pieces, then "not repeated" and "repeated".
const PGX_PLANES_PER_FRAME: usize = 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlaneLayout {
    Simple,
    Pgx,
}

impl PlaneLayout {
    pub const NAMES: [&str; 2] = ["simple", "pgx"];

    pub fn named(name: &str) -> Option<Self> {
        [Self::Simple, Self::Pgx].into_iter().find(|layout| layout.name() == name)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The dimensions of one position's planes, and the type of their values.
    pub fn shape(self) -> (&'static [usize], Element) {
        match self {
            Self::Simple => (&[SIMPLE_PLANES, 8, 8], Element::Byte),
            Self::Pgx => (&[8, 8, PGX_PLANES], Element::Float),
        }
    }

    pub fn shows_past(self) -> bool {
        self == Self::Pgx
    }

    /// Enough rows to be worth waking a thread for.
    pub fn rows_per_job(self) -> usize {
        match self {
            Self::Simple => 512,
            Self::Pgx => 64,
        }
    }

    /// Overwrites one row with a board as either side sees it.
    pub fn write_board(
        self,
        row: Planes,
        board: &Board,
        viewer: Color,
    ) -> Result<(), Inexpressible> {
        check_rules(board.rules())?;
        self.write(row, board.position(), viewer, || History::of(board).past());
        Ok(())
    }

    /// Overwrites one row. `past` is called only if the layout shows it.
    #[inline]
    pub(super) fn write(
        self,
        row: Planes,
        position: &Position,
        viewer: Color,
        past: impl FnOnce() -> Past,
    ) {
        match self {
            Self::Simple => simple(position, viewer, row.bytes()),
            Self::Pgx => pgx(position, viewer, &past(), row.floats()),
        }
    }
}

fn simple(position: &Position, viewer: Color, planes: &mut [[u8; 64]; SIMPLE_PLANES]) {
    for (plane, squares) in planes.iter_mut().zip(Placement::of(position).seen_by(viewer)) {
        *plane = bytes(squares);
    }
    let right = |color, wing| [position.castling_right(color, wing).is_some().into(); 64];
    planes[12] = right(viewer, Wing::King);
    planes[13] = right(viewer, Wing::Queen);
    planes[14] = right(!viewer, Wing::King);
    planes[15] = right(!viewer, Wing::Queen);
    planes[16] = [0; 64];
    if let Some(square) = position.en_passant() {
        planes[16][seen_by(viewer, square).index()] = 1;
    }
    planes[17] = [(position.turn() == Color::Black).into(); 64];
    planes[18] = [position.halfmove_clock().min(255) as u8; 64];
}

fn pgx(position: &Position, viewer: Color, past: &Past, squares: &mut [[f32; PGX_PLANES]; 64]) {
    // Apart from the pieces, every square holds the same values.
    let mut common = [0.0; PGX_PLANES];
    for (age, &repeated) in past.repeated.iter().enumerate() {
        common[age * PGX_PLANES_PER_FRAME + 12 + usize::from(repeated)] = 1.0;
    }
    let right = |color, wing| f32::from(position.castling_right(color, wing).is_some());
    common[FRAMES * PGX_PLANES_PER_FRAME..].copy_from_slice(&[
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
                squares[square.index()][age * PGX_PLANES_PER_FRAME + plane] = 1.0;
            }
        }
    }
}
