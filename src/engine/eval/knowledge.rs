//! The tables that the terms read, worked out once from the rules.

use chess::{Color, Piece, Rules, Square, SquareSet};

use super::profile::{BySquare, Profile};
use super::role::Role;
use super::weights::Weights;

/// The surroundings of a king on one square.
#[derive(Clone, Copy, Default)]
pub struct KingArea {
    /// Its square and those around it.
    pub ring: SquareSet,
    /// The ring of the nearest square that is not on an edge.
    pub zone: SquareSet,
    /// The three files of that zone, and their squares from one to four ranks ahead of the king.
    pub files: [SquareSet; 3],
    pub ahead: [SquareSet; 4],
}

pub struct Knowledge {
    pub weights: Weights,
    profiles: Vec<Profile>,
    /// The index of each piece's profile, by the low bits of its symbol.
    indices: [u8; 64],
    distances: Vec<BySquare<u8>>,
    pub files: BySquare<SquareSet>,
    pub neighbour_files: BySquare<SquareSet>,
    /// These go by colour.
    pub king_areas: Box<[BySquare<KingArea>; 2]>,
    pub far_halves: [SquareSet; 2],
    /// The middle half of the files.
    pub middle: SquareSet,
}

impl Knowledge {
    pub fn new(rules: &Rules, weights: Weights) -> Self {
        let size = rules.size();
        let board = size.squares();
        let such = |is: &dyn Fn(Square) -> bool| board.into_iter().filter(|&at| is(at)).collect();
        let far_half = |color| such(&|at| size.rank(color, at.rank()) >= size.ranks() / 2);
        let mut known = Self {
            weights,
            profiles: Vec::new(),
            indices: [0; 64],
            distances: vec![[0; 128]; 128],
            files: [SquareSet::EMPTY; 128],
            neighbour_files: [SquareSet::EMPTY; 128],
            king_areas: Box::new([[KingArea::default(); 128]; 2]),
            far_halves: [far_half(Color::Black), far_half(Color::White)],
            middle: such(&|at| 2 * (2 * at.file()).abs_diff(size.files() - 1) < size.files()),
        };
        for &letter in rules.letters() {
            let role = Role::of(rules, letter);
            for piece in Color::ALL.map(|color| letter.of(color)) {
                known.indices[usize::from(piece.symbol() % 64)] = known.profiles.len() as u8;
                known.profiles.push(Profile::new(rules, &known.weights, piece, role));
            }
        }
        for at in board {
            let index = at.index();
            known.files[index] = SquareSet::file(at.file());
            known.neighbour_files[index] = such(&|other| at.file().abs_diff(other.file()) == 1);
            for other in board {
                known.distances[index][other.index()] = at.distance_to(other);
            }
            let inner = |line: u8, lines: u8| line.min(lines.saturating_sub(2)).max(1);
            let file = inner(at.file(), size.files());
            let rank = inner(at.rank(), size.ranks());
            let files = [file - 1, file, file + 1].map(|file| such(&|other| other.file() == file));
            let flank = files[0] | files[1] | files[2];
            for color in Color::ALL {
                let from = size.rank(color, at.rank());
                let ahead = |ranks| such(&|other| size.rank(color, other.rank()) == from + ranks);
                known.king_areas[color as usize][index] = KingArea {
                    ring: rules.around(at) | at.set(),
                    zone: flank & such(&|other| other.rank().abs_diff(rank) <= 1),
                    files,
                    ahead: [1, 2, 3, 4].map(|ranks| flank & ahead(ranks)),
                };
            }
        }
        known
    }

    #[inline(always)]
    pub fn profile(&self, piece: Piece) -> &Profile {
        &self.profiles[usize::from(self.indices[usize::from(piece.symbol() % 64)])]
    }

    #[inline(always)]
    pub fn distance(&self, from: Square, to: Square) -> u8 {
        self.distances[from.index()][to.index()] % 16
    }
}
