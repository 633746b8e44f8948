//! The order of the tiles in one deal.

use arrayvec::ArrayVec;

use super::tile::TILES;
use super::{Counts, Kind, Mode, Tile, TileError};
use base::rng::Rng;

/// Every tile of a mode's set, once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wall {
    mode: Mode,
    seed: Option<u64>,
    tiles: ArrayVec<Tile, TILES>,
}

/// Cuts random bits down to a seed that any JSON reader keeps exactly.
pub const fn portable_seed(bits: u64) -> u64 {
    bits >> 11
}

impl Wall {
    /// The wall of a seed, which is the same in every release.
    pub fn shuffled(mode: Mode, seed: u64) -> Self {
        let mut tiles = ArrayVec::from_iter(mode.tiles());
        Rng::new(seed).shuffle(&mut tiles);
        Self { mode, seed: Some(seed), tiles }
    }

    /// A wall in a given order. If every tile is the first copy of its kind, the copies are
    /// numbered in order.
    ///
    /// # Errors
    /// Unless the tiles are those of the mode's set.
    pub fn new(mode: Mode, mut tiles: Vec<Tile>) -> Result<Self, TileError> {
        let mut kinds = tiles.iter().map(|tile| tile.kind());
        let expected = mode.tiles().count();
        let found = tiles.len();
        if found != expected {
            return Err(TileError::WallSize { expected, found });
        }
        if let Some(kind) = kinds.find(|kind| Some(kind.suit()) == mode.missing_suit()) {
            return Err(TileError::NotInSet(kind));
        }
        let only_kinds = tiles.iter().all(|tile| *tile == tile.kind().tile());
        let mut counts = Counts::default();
        let mut present = [false; TILES];
        for tile in &mut tiles {
            let earlier = counts[tile.kind()];
            counts.add(tile.kind(), 1)?;
            if only_kinds {
                *tile = tile.kind().copy(earlier.into());
            }
            if std::mem::replace(&mut present[usize::from(tile.id())], true) {
                return Err(TileError::RepeatedId(*tile));
            }
        }
        Ok(Self { mode, seed: None, tiles: ArrayVec::from_iter(tiles) })
    }

    /// Numbers the copies of each kind in order, but for those that make the wall [`roll`](Self::roll)
    /// as asked. `kinds` has four of each kind in the mode's set.
    pub(super) fn of_kinds(mode: Mode, kinds: impl Iterator<Item = Kind>, roll: usize) -> Self {
        let mut earlier = Counts::default();
        let number = |kind: Kind| {
            let copy = usize::from(earlier[kind]) + if kind.index() == 0 { roll - 1 } else { 0 };
            earlier[kind] += 1;
            kind.copy(copy % 4)
        };
        Self { mode, seed: None, tiles: kinds.map(number).collect() }
    }

    /// In place of dice: a number of seats, from 1 to one fewer than there are. It depends only on
    /// which copy of the lowest kind comes first, so it tells nobody where any kind lies.
    pub(crate) fn roll(&self) -> usize {
        let mut ids = self.tiles.iter().map(|tile| usize::from(tile.id()));
        1 + ids.find(|&id| id + 1 < self.mode.seats()).unwrap_or_default()
    }

    /// The game whose set it holds.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// The seed that it was shuffled by, unless it was set by hand.
    pub fn seed(&self) -> Option<u64> {
        self.seed
    }

    /// In the order in which they are dealt and drawn.
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }
}
