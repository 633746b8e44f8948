//! The shuffled starts of Chess960.

use super::build::Setup;
use super::error::Validation;
use super::rights::Right;
use crate::rules::{Rules, RulesError};
use crate::types::{Color, Piece, Position, Square, SquareSet, Wing};

/// For each file of start position `number`, the file that its piece has in the standard array.
fn origins(number: usize) -> [usize; 8] {
    const ROOK: usize = 0;
    const KNIGHT: usize = 1;
    const BISHOP: usize = 2;
    const QUEEN: usize = 3;
    const KING: usize = 4;
    let mut back = [None; 8];
    back[number % 4 * 2 + 1] = Some(BISHOP);
    back[number / 4 % 4 * 2] = Some(BISHOP);
    let knights = (0..4).flat_map(|first| (first..4).map(move |second| (first, second)));
    let (first, second) = knights.cycle().nth(number / 96).unwrap_or_default();
    let rest = [
        (number / 16 % 6, QUEEN),
        (first, KNIGHT),
        (second, KNIGHT),
        (0, ROOK),
        (0, KING),
        (0, ROOK),
    ];
    for (skipped, origin) in rest {
        if let Some(free) = back.iter_mut().filter(|slot| slot.is_none()).nth(skipped) {
            *free = Some(origin);
        }
    }
    back.map(Option::unwrap_or_default)
}

/// One side's first rank with the king on the e-file, if it is full and has the standard shape:
/// three pairs around the king and one more piece.
fn shuffleable(rules: &Rules, color: Color) -> Option<[Piece; 8]> {
    let start = rules.start();
    let rank = rules.size().rank(color, 0);
    let pieces = (0..rules.size().files()).map(|file| start.piece_at(Square::at(file, rank)));
    let mut back: [Piece; 8] = pieces.collect::<Option<Vec<_>>>()?.try_into().ok()?;
    let king = rules.king().of(color);
    if back[3] == king {
        back.swap(3, 4);
    }
    (back[4] == king && (0..3).all(|file| back[file] == back[7 - file])).then_some(back)
}

impl Setup {
    /// The rules' start, with each first rank that has the standard shape shuffled into position
    /// `number`, from 0 to 959, in Scharnagl's numbering.
    pub fn chess960(rules: &Rules, number: usize) -> Self {
        let start = rules.start();
        let mut setup = Self::of(&start);
        setup.halfmove_clock = 0;
        setup.fullmove_number = 1;
        for color in Color::ALL {
            if let Some(back) = shuffleable(rules, color) {
                let rank = rules.size().rank(color, 0);
                setup.pockets.set_promoted(setup.pockets.promoted() & !SquareSet::rank(rank));
                for (file, origin) in (0..).zip(origins(number)) {
                    setup.put(Square::at(file, rank), Some(back[origin]));
                }
            }
            let right = |wing| start.castling_right(color, wing).map(|_| Right::Outermost(wing));
            setup.rights[color as usize] = Wing::ALL.map(right);
        }
        setup
    }
}

impl Rules {
    /// Start position `number` of Chess960, from 0 to 959, under these rules.
    ///
    /// # Errors
    /// If neither first rank has the standard shape, or the shuffle cannot be played from.
    pub fn chess960_start(&self, number: usize) -> Result<Position, RulesError> {
        if Color::ALL.into_iter().all(|color| shuffleable(self, color).is_none()) {
            return Err(RulesError::NothingToShuffle);
        }
        let built = Setup::chess960(self, number).build(self, Some(true), Validation::Playable);
        built.map_err(|fault| RulesError::Shuffle(number, fault.to_string()))
    }
}
