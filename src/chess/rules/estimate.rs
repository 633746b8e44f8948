//! What a piece is likely to be worth, from its moves alone.

use super::compiled::Rules;
use super::strategy::{MoveType, Strategy};
use crate::types::{Color, Direction, Letter, Size};

/// The share of the squares that is taken to be occupied.
const CROWDING: f64 = 0.25;

impl Strategy {
    /// The number of squares that it gets to, on average over its own squares and over the places of
    /// the other pieces. An attack counts twice as much as a move.
    pub fn mobility(&self, size: Size) -> f64 {
        let empty = |squares: u32| (1.0 - CROWDING).powi(squares as i32);
        let home = self.home(Color::White, size);
        let mut total = 0.0;
        for (move_type, weight) in MoveType::ALL.into_iter().zip([1.0 / 3.0, 2.0 / 3.0]) {
            let rays = self.rays(Color::White, move_type, size);
            for from in home {
                let mut chances = [0.0f64; 128];
                for route in rays.iter().flat_map(|ray| ray.routes(from)) {
                    let screened = match route.screens.len() {
                        0 => 1.0,
                        screens => f64::from(screens) * CROWDING * empty(screens - 1),
                    };
                    for to in route.targets & size.squares() {
                        let chance = &mut chances[to.index()];
                        *chance = chance.max(empty(route.clear.len()) * screened);
                    }
                }
                total += weight * chances.iter().sum::<f64>();
            }
        }
        total / f64::from(home.len().max(1))
    }

    /// Its worth in pawns, to a quarter, where a knight on the same board is worth 3.
    ///
    /// ```
    /// use chess::{Size, Strategy};
    ///
    /// let worth = |betza| Strategy::from_betza(betza).unwrap().estimated_value(Size::FULL);
    /// assert_eq!(["F", "N", "R", "Q"].map(worth), [1.75, 3.0, 5.25, 9.5]);
    /// ```
    pub fn estimated_value(&self, size: Size) -> f64 {
        let knight = Self::leaper(&Direction::KNIGHT).mobility(size);
        // A piece is worth more than the sum of its parts.
        (12.0 * (self.mobility(size) / knight).powf(1.1)).round() / 4.0
    }
}

impl Rules {
    /// A kind's value, or an estimate if it was given none and is no king.
    #[inline]
    pub fn worth(&self, letter: Letter) -> f64 {
        let of_all = || {
            let mut worths = [0.0; 32];
            for kind in self.kinds() {
                let is_king = kind.letter == Letter::KING || self.laws.royal.has(kind.letter);
                worths[kind.letter.index()] = match kind.value {
                    0.0 if !is_king => kind.strategy.estimated_value(self.size()),
                    value => value,
                };
            }
            worths
        };
        self.worths.get_or_init(of_all)[letter.index()]
    }
}
