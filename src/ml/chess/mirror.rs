//! Flipping training rows from left to right. What a seed gives may not change.

use std::collections::HashMap;

use super::actions::ActionLayout;
use base::rng::{Rng, fraction, mix};
use chess::{Color, Move, Position, Rules, Square, Wing};

/// Sets these draws apart from those of the shuffle, which has the same seed.
const SALT: u64 = u64::from_be_bytes(*b"mirror 1");

#[derive(Debug, thiserror::Error)]
#[error("mirror must be a chance from 0 to 1, not {0:?}")]
pub struct BadChance(f64);

/// Which rows are flipped, and what becomes of their actions.
pub struct Mirror {
    chance: f64,
    seed: u64,
    /// The image of each action. It is empty if no row is flipped.
    images: Vec<u16>,
}

fn images(layout: &ActionLayout, files: u8) -> Vec<u16> {
    let numbered = || (0..layout.size() as u16).zip(layout.moves().iter().copied());
    let indices: HashMap<Move, u16> =
        numbered().filter_map(|(index, mv)| Some((mv?, index))).collect();
    let flip = |at: Square| Square::at(files - 1 - at.file(), at.rank());
    let image = |mut mv: Move| {
        mv.from = flip(mv.from);
        mv.to = flip(mv.to);
        indices.get(&mv).copied()
    };
    numbered().map(|(index, mv)| mv.and_then(image).unwrap_or(index)).collect()
}

/// Castling tells left from right, and so do some pieces.
fn has_image(rules: &Rules, position: &Position) -> bool {
    let may_castle =
        |color| Wing::ALL.into_iter().any(|wing| position.castling_right(color, wing).is_some());
    !Color::ALL.into_iter().any(may_castle) && position.can_flip(rules)
}

/// A hash of the pieces as the mover sees them, and the same for their image from left to right.
/// It leaves out rights and pockets, as some planes do, so positions that can give one row of planes
/// share it. Users' splits rest on it.
pub(super) fn family_hash(rules: &Rules, position: &Position) -> u64 {
    let size = rules.size();
    let mover = position.turn();
    let mut sums = [0u64; 2];
    for (at, piece) in position.pieces() {
        let kind = 2 * piece.letter().index() as u64 + u64::from(piece.color() == mover);
        let on_rank = (kind + 1) << 16 | u64::from(size.rank(mover, at.rank())) << 8;
        for (sum, file) in sums.iter_mut().zip([at.file(), size.files() - 1 - at.file()]) {
            *sum = sum.wrapping_add(mix(on_rank | u64::from(file)));
        }
    }
    mix(sums[0].min(sums[1]))
}

impl Mirror {
    pub fn new(
        chance: f64,
        seed: u64,
        rules: &Rules,
        layout: &ActionLayout,
    ) -> Result<Self, BadChance> {
        if !(0.0..=1.0).contains(&chance) {
            return Err(BadChance(chance));
        }
        let images = if chance > 0.0 { images(layout, rules.size().files()) } else { Vec::new() };
        Ok(Self { chance, seed, images })
    }

    /// It goes by the row's `id`, and so not by threads, workers, the shuffle or what was skipped.
    #[inline]
    pub(super) fn flips(&self, id: u64, rules: &Rules, position: &Position) -> bool {
        let draw = || fraction(Rng::stream(self.seed ^ SALT, id).next_u64());
        self.chance > 0.0 && draw() < self.chance && has_image(rules, position)
    }

    #[inline]
    pub(super) fn image(&self, action: u16) -> u16 {
        self.images[usize::from(action)]
    }
}
