//! The choice among the layouts.

use super::history::{History, Past, Style};
use super::{lc0, maia, pgx, pieces, searchless};
use crate::tensors::{Element, Planes};
use chess::{Board, Color, Position, Rules};

/// All but `Pieces` are for standard chess and Chess960 alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlaneLayout {
    Simple,
    Pgx,
    Lc0,
    Searchless,
    Pieces,
    Maia2,
    Maia3,
}

impl PlaneLayout {
    pub const NAMES: [&str; 7] = ["simple", "pgx", "lc0", "searchless", "pieces", "maia2", "maia3"];

    pub fn named(name: &str) -> Option<Self> {
        use PlaneLayout::*;
        let all = [Simple, Pgx, Lc0, Searchless, Pieces, Maia2, Maia3];
        all.into_iter().find(|layout| layout.name() == name)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The dimensions of one position's planes.
    pub fn dimensions(self, rules: &Rules) -> Vec<usize> {
        match self {
            Self::Simple | Self::Pieces => pieces::dimensions(rules).into(),
            Self::Pgx => vec![8, 8, pgx::PLANES],
            Self::Lc0 => vec![lc0::PLANES, 8, 8],
            Self::Searchless => vec![searchless::TOKENS],
            Self::Maia2 => vec![maia::MAIA2_PLANES, 8, 8],
            Self::Maia3 => vec![64, maia::MAIA3_FEATURES],
        }
    }

    pub fn element(self) -> Element {
        if self == Self::Pgx { Element::Float } else { Element::Byte }
    }

    /// Enough rows to be worth waking a thread for.
    pub fn rows_per_job(self) -> usize {
        match self {
            Self::Simple | Self::Searchless | Self::Pieces | Self::Maia2 => 256,
            Self::Lc0 | Self::Maia3 => 128,
            Self::Pgx => 64,
        }
    }

    fn style(self) -> Option<Style> {
        match self {
            Self::Pgx => Some(Style::Pgx),
            // Maia-3 reads only the plies that were played, which both styles show alike.
            Self::Lc0 | Self::Maia3 => Some(Style::Lc0),
            _ => None,
        }
    }

    /// The history of a game that starts here, if the layout shows one.
    pub fn history_from(self, root: &Position) -> Option<History> {
        Some(History::starting_at(self.style()?, root))
    }

    /// The same for a game under way.
    pub fn history_of(self, board: &Board) -> Option<History> {
        Some(History::of(self.style()?, board))
    }

    /// What the layout shows of a board's earlier positions, if anything.
    pub fn past_of(self, board: &Board) -> Option<Box<Past>> {
        self.history_of(board).map(|history| Box::new(history.past()))
    }

    /// Overwrites one row. With no `past`, the position is the start of a game.
    #[inline]
    pub fn write(
        self,
        row: Planes,
        rules: &Rules,
        position: &Position,
        viewer: Color,
        past: Option<&Past>,
    ) {
        match (self, past) {
            (Self::Pgx, Some(past)) => pgx::write(position, viewer, past, row.floats()),
            (Self::Lc0, Some(past)) => lc0::write(position, viewer, past, row.bytes()),
            (Self::Pgx | Self::Lc0, None) => {
                let past = self.history_from(position).as_ref().map(History::past);
                self.write(row, rules, position, viewer, past.as_ref());
            }
            (Self::Searchless, _) => searchless::write(position, &mut row.bytes::<_, 1>()[0]),
            (Self::Maia2, _) => maia::maia2(position, viewer, row.bytes()),
            (Self::Maia3, _) => maia::maia3(position, viewer, past, row.bytes()),
            _ if rules.is_standard() => pieces::simple(position, viewer, row.bytes()),
            _ => pieces::write(rules, position, viewer, row.flat()),
        }
    }

    /// Swaps left and right in a row that was written with this `past`.
    pub fn flip(self, row: Planes, rules: &Rules, past: Option<&Past>) {
        match (self, usize::from(rules.size().files())) {
            (Self::Pgx, _) => pgx::flip(past.map_or(0, |past| past.plies), row.floats()),
            (Self::Searchless, _) => searchless::flip(&mut row.bytes::<_, 1>()[0]),
            (Self::Maia3, _) => {
                let squares = row.bytes::<{ maia::MAIA3_FEATURES }, 64>();
                squares.chunks_exact_mut(8).for_each(<[_]>::reverse);
            }
            // With a known length, a rank is reversed by one instruction.
            (_, 8) => row.flat().as_chunks_mut::<8>().0.iter_mut().for_each(|rank| {
                *rank = u64::from_le_bytes(*rank).to_be_bytes();
            }),
            (_, files) => row.flat().chunks_exact_mut(files).for_each(<[_]>::reverse),
        }
    }
}
