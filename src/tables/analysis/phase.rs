//! Where the opening and the middlegame end.

use chess::{Bitboard, Color, Position, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Opening,
    Middlegame,
    Endgame,
}

impl Phase {
    pub const ALL: [Self; 3] = [Self::Opening, Self::Middlegame, Self::Endgame];

    /// The phase before any position has been seen. A variant has no phases.
    pub fn first(rules: &Rules) -> Option<Self> {
        rules.is_standard().then_some(Self::Opening)
    }

    pub const fn name(self) -> &'static str {
        ["opening", "middlegame", "endgame"][self as usize]
    }

    /// The phase of the next position of a game of standard chess. A game never goes back.
    pub fn next(self, position: &Position) -> Self {
        let [pawns, .., kings] = position.standard_kinds();
        let officers = (position.occupied() & !pawns & !kings).len();
        let is_developed =
            |color: Color| (position.side(color) & Bitboard::rank(color.rank(0))).len() < 4;
        if officers <= 6 {
            Self::Endgame
        } else if self == Self::Opening
            && (officers <= 10
                || Color::ALL.into_iter().any(is_developed)
                || mixedness(position) > 150)
        {
            Self::Middlegame
        } else {
            self
        }
    }
}

/// How far the two sides have run into each other, summed over every block of 2×2 squares.
fn mixedness(position: &Position) -> u32 {
    let block = |file: u32, rank: u32| {
        let count =
            |color| (position.side(color).narrow().0 >> (8 * rank + file) & 0x0303).count_ones();
        let y = rank + 1;
        match (count(Color::White), count(Color::Black)) {
            (0, 1) => 1 + y,
            (0, 2) if y < 6 => 8 - y,
            (0, 3 | 4) if y < 7 => 10 - y,
            (1, 0) => 9 - y,
            (1, 1) => 5 + y.abs_diff(4),
            (1, 2) => 11 - y,
            (1, 3) => 12 - y,
            (2, 0) if y > 2 => y,
            (2, 1) => 3 + y,
            (2, 2) => 7,
            (3 | 4, 0) if y > 1 => 2 + y,
            (3, 1) => 4 + y,
            _ => 0,
        }
    };
    (0..7).flat_map(|rank| (0..7).map(move |file| block(file, rank))).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use chess::Validation;

    #[test]
    fn mixedness_is_lichesss() {
        let (rules, fen) =
            (Rules::standard(), "r1bqk2r/ppp2ppp/2p5/2bpP3/3Nn3/8/PPP2PPP/RNBQ1RK1 w");
        let position = Position::from_fen(rules, fen, None, Validation::Reachable).unwrap();
        assert_eq!((mixedness(&rules.start()), mixedness(&position)), (0, 91));
    }
}
