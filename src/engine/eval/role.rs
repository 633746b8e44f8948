//! What a kind of piece is worth and is good for, judged by its moves.

use chess::{
    Color, Direction, Letter, MoveType, PieceKind, Rules, Sight, Size, SquareSet, Strategy,
};

/// A value beyond these, in pawns, plays no differently, and would overflow a score.
const VALUES: (f64, f64) = (0.1, 30.0);
/// The mobility of a strong piece, in knights.
const STRONG: f64 = 1.85;
/// A piece that gets further than this is a slider.
const LONGEST_LEAP: u8 = 3;

/// A kind's value in pawns, or an estimate from its mobility if it has none.
pub fn worth(kind: &PieceKind, size: Size) -> f64 {
    let value = if kind.value > 0.0 { kind.value } else { kind.strategy.estimated_value(size) };
    value.clamp(VALUES.0, VALUES.1)
}

/// The pieces of one role share their weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Pawn,
    Royal,
    /// A royal piece that cannot leave its half of the board.
    ConfinedRoyal,
    Leaper,
    /// A slider that keeps to one shade.
    ShadedSlider,
    Slider,
    Strong,
    /// It needs a screen.
    Hopper,
    /// It cannot leave its half of the board.
    Guard,
    /// It can neither go back nor promote.
    Soldier,
}

impl Role {
    pub fn of(rules: &Rules, letter: Letter) -> Self {
        let size = rules.size();
        let piece = letter.of(Color::White);
        let home = rules.home(piece);
        let is_confined = home.into_iter().all(|at| at.rank() <= size.ranks() / 2);
        let mut hops = false;
        let mut slides = false;
        let mut retreats = false;
        let mut changes_shade = false;
        for from in home {
            let sight = Sight::new(rules, piece, from);
            let (moves, attacks) = sight.targets(SquareSet::EMPTY);
            hops |= (sight.range(MoveType::Attack) & !attacks & size.squares()).any();
            for to in (moves | attacks) & size.squares() {
                slides |= from.distance_to(to) > LONGEST_LEAP;
                retreats |= to.rank() < from.rank();
                changes_shade |= SquareSet::dark().contains(from) != SquareSet::dark().contains(to);
            }
        }
        let knight = Strategy::leaper(&Direction::KNIGHT).mobility(size);
        match rules.laws() {
            laws if laws.royal.has(letter) && is_confined => Self::ConfinedRoyal,
            laws if laws.royal.has(letter) => Self::Royal,
            laws if laws.pawns.has(letter) => Self::Pawn,
            _ if is_confined => Self::Guard,
            _ if rules.strategy(letter).mobility(size) >= STRONG * knight => Self::Strong,
            _ if hops => Self::Hopper,
            _ if slides && changes_shade => Self::Slider,
            _ if slides => Self::ShadedSlider,
            _ if retreats => Self::Leaper,
            _ => Self::Soldier,
        }
    }

    pub fn is_royal(self) -> bool {
        matches!(self, Self::Royal | Self::ConfinedRoyal)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roles_follow_from_the_moves() {
        let roles = |name| {
            let rules = Rules::named(name).unwrap();
            let roles = rules.letters().iter().map(|&letter| Role::of(rules, letter));
            format!("{:?}", roles.collect::<Vec<_>>())
        };
        let capablanca = "[Pawn, Leaper, ShadedSlider, Slider, Strong, Royal, Strong, Strong]";
        assert_eq!(roles("capablanca"), capablanca);
        let xiangqi = "[Soldier, Leaper, Guard, Slider, ConfinedRoyal, Guard, Hopper]";
        assert_eq!(roles("xiangqi"), xiangqi);
    }
}
