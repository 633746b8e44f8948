//! Planes that are derived from the rules. Those of standard chess are also called "simple".

use super::placement::Placement;
use chess::{Color, Position, Rules, Size, Square, Wing};

const SIMPLE_PLANES: usize = 19;
/// Four castling rights, en passant, the turn and the halfmove clock.
const STATE_PLANES: usize = 7;

/// Planes, ranks and files.
pub fn dimensions(rules: &Rules) -> [usize; 3] {
    let pieces = 2 * rules.letters().len();
    let size = rules.size();
    let pockets = if rules.has_pockets() { pieces + 1 } else { 0 };
    let checks = if rules.counts_checks() { 2 } else { 0 };
    let count = usize::from(rules.laws().counting.is_some());
    [pieces + STATE_PLANES + pockets + checks + count, size.ranks().into(), size.files().into()]
}

/// The viewer's kingside and queenside, and then the opponent's.
#[inline]
pub fn rights(position: &Position, viewer: Color) -> [u8; 4] {
    [(viewer, Wing::King), (viewer, Wing::Queen), (!viewer, Wing::King), (!viewer, Wing::Queen)]
        .map(|(color, wing)| position.castling_right(color, wing).is_some().into())
}

/// The place of a square within a plane.
#[inline]
fn cell(size: Size, viewer: Color, square: Square) -> usize {
    usize::from(size.rank(viewer, square.rank()) * size.files() + square.file())
}

/// Overwrites five planes of standard chess: the [`rights`], and then en passant.
#[inline]
pub fn write_rights(position: &Position, viewer: Color, planes: &mut [[u8; 64]]) {
    for (plane, right) in planes.iter_mut().zip(rights(position, viewer)) {
        *plane = [right; 64];
    }
    planes[4] = [0; 64];
    if let Some(square) = position.en_passant() {
        planes[4][cell(Size::FULL, viewer, square)] = 1;
    }
}

/// As [`write`] for standard chess, but quicker.
pub fn simple(position: &Position, viewer: Color, planes: &mut [[u8; 64]; SIMPLE_PLANES]) {
    Placement::of(position).write(viewer, planes);
    write_rights(position, viewer, &mut planes[12..17]);
    planes[17] = [(position.turn() == Color::Black).into(); 64];
    planes[18] = [position.halfmove_clock().min(255) as u8; 64];
}

/// The planes of one row that are still to be written. They hold zeros.
struct Writer<'a> {
    planes: std::slice::ChunksExactMut<'a, u8>,
    size: Size,
    viewer: Color,
}

impl Writer<'_> {
    fn next(&mut self) -> &mut [u8] {
        self.planes.next().expect("the row has the layout's dimensions")
    }

    fn mark(&mut self, squares: impl IntoIterator<Item = Square>) {
        let size = self.size;
        let viewer = self.viewer;
        let plane = self.next();
        squares.into_iter().for_each(|square| plane[cell(size, viewer, square)] = 1);
    }

    fn fill(&mut self, value: u8) {
        let plane = self.next();
        if value != 0 {
            plane.fill(value);
        }
    }
}

pub fn write(rules: &Rules, position: &Position, viewer: Color, row: &mut [u8]) {
    let size = rules.size();
    let sides = [viewer, !viewer];
    row.fill(0);
    let planes = row.chunks_exact_mut(usize::from(size.files() * size.ranks()));
    let mut out = Writer { planes, size, viewer };
    for color in sides {
        rules.letters().iter().for_each(|letter| out.mark(position.squares_of(letter.of(color))));
    }
    rights(position, viewer).into_iter().for_each(|right| out.fill(right));
    out.mark(position.en_passant());
    out.fill((position.turn() == Color::Black).into());
    out.fill(position.halfmove_clock().min(255) as u8);
    if rules.has_pockets() {
        for color in sides {
            let mut counts = [0; 32];
            position.pocket(color).for_each(|(letter, count)| counts[letter.index()] = count);
            rules.letters().iter().for_each(|letter| out.fill(counts[letter.index()]));
        }
        out.mark(position.promoted());
    }
    if rules.counts_checks() {
        sides.into_iter().for_each(|color| out.fill(position.checks_given(color)));
    }
    if rules.laws().counting.is_some() {
        out.fill(position.count_limit());
    }
}
