//! Movement as data. [`Ray::path`] is the only place that says where a piece can go: every table
//! of the generator is filled from it.

use super::{Bitboard, Color, Direction, RulesError, Square};

/// Going to an empty square, or to one where an enemy stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveType {
    Move = 0,
    Attack = 1,
}

/// Directions are kept sorted and distinct, so that equal shapes compare equal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Shape {
    Unlimited(Vec<Direction>),
    Limited(Vec<Direction>, u8),
    /// `start_rank` counts from 1, as on the edge of the board.
    Pawn {
        moves: Vec<Direction>,
        attacks: Vec<Direction>,
        start_rank: Option<u8>,
    },
}

/// A shape, and what it may be used for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Part {
    pub shape: Shape,
    pub moves: bool,
    pub attacks: bool,
}

/// A union of one or more parts, sorted and distinct.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Strategy(Vec<Part>);

/// No line on the board has more steps than this.
const LONGEST: u8 = 7;

fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.into_iter().collect();
    items.sort();
    items.dedup();
    items
}

impl Strategy {
    fn of(shape: Shape) -> Self {
        Self(vec![Part { shape, moves: true, attacks: true }])
    }

    pub fn unlimited(directions: &[Direction]) -> Self {
        Self::of(Shape::Unlimited(distinct(directions.to_vec())))
    }

    /// One step in any of the directions.
    pub fn leaper(directions: &[Direction]) -> Self {
        Self::of(Shape::Limited(distinct(directions.to_vec()), 1))
    }

    pub fn limited(directions: &[Direction], limit: i128) -> Result<Self, RulesError> {
        if limit < 1 {
            return Err(RulesError::Limit(limit));
        }
        let limit = limit.min(LONGEST.into()) as u8;
        Ok(Self::of(Shape::Limited(distinct(directions.to_vec()), limit)))
    }

    pub fn pawn(
        moves: &[Direction],
        attacks: &[Direction],
        start_rank: Option<i128>,
    ) -> Result<Self, RulesError> {
        match start_rank {
            Some(rank) if !(1..=8).contains(&rank) => Err(RulesError::StartRank(rank)),
            _ => Ok(Self::of(Shape::Pawn {
                moves: distinct(moves.to_vec()),
                attacks: distinct(attacks.to_vec()),
                start_rank: start_rank.map(|rank| rank as u8),
            })),
        }
    }

    pub fn union(&self, other: &Self) -> Self {
        Self(distinct(self.0.iter().chain(&other.0).cloned()))
    }

    /// The same shapes, used for one type of move alone.
    pub fn only(&self, kept: MoveType) -> Self {
        Self(distinct(self.0.iter().map(|part| Part {
            shape: part.shape.clone(),
            moves: part.moves && kept == MoveType::Move,
            attacks: part.attacks && kept == MoveType::Attack,
        })))
    }

    pub fn parts(&self) -> &[Part] {
        &self.0
    }

    /// The first part alone, and the union of the others if there are any.
    pub fn split(&self) -> (Self, Option<Self>) {
        let (first, rest) = self.0.split_at(1);
        (Self(first.to_vec()), (!rest.is_empty()).then(|| Self(rest.to_vec())))
    }

    /// For a restricted first part: a wider strategy, and the [`Self::only`] that gives it back.
    pub fn unrestricted(&self) -> Option<(Self, MoveType)> {
        let part = self.0[0].clone();
        match (part.moves, part.attacks) {
            (true, true) => None,
            (_, false) => Some((Self(vec![Part { attacks: true, ..part }]), MoveType::Move)),
            (false, _) => Some((Self(vec![Part { moves: true, ..part }]), MoveType::Attack)),
        }
    }

    /// The strategy spelled out for one colour and one type of move.
    pub fn rays(&self, color: Color, move_type: MoveType) -> Vec<Ray> {
        let mut rays = Vec::new();
        let mut add = |steps: &[Direction], limit, only_from| {
            rays.extend(steps.iter().map(|step| Ray {
                step: step.seen_by(color),
                limit,
                only_from,
            }));
        };
        let attacking = move_type == MoveType::Attack;
        for part in self.0.iter().filter(|part| if attacking { part.attacks } else { part.moves }) {
            match &part.shape {
                Shape::Unlimited(steps) => add(steps, LONGEST, None),
                Shape::Limited(steps, limit) => add(steps, *limit, None),
                Shape::Pawn { attacks, .. } if attacking => add(attacks, 1, None),
                Shape::Pawn { moves, start_rank, .. } => {
                    add(moves, 1, None);
                    if let Some(rank) = start_rank {
                        add(moves, 2, Some(color.rank(rank - 1)));
                    }
                }
            }
        }
        distinct(rays)
    }

    /// Whether the shape fits, on an empty board.
    pub fn movable(&self, color: Color, from: Square, to: Square, move_type: MoveType) -> bool {
        self.rays(color, move_type).iter().any(|ray| ray.path(from).any(|square| square == to))
    }
}

/// One step, repeated up to `limit` times.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ray {
    pub step: Direction,
    pub limit: u8,
    /// The rank, from 0, that a pawn's double step starts on.
    pub only_from: Option<u8>,
}

impl Ray {
    /// The squares on the way, nearest first, on an empty board.
    pub fn path(self, from: Square) -> impl Iterator<Item = Square> {
        let applies = self.only_from.is_none_or(|rank| rank == from.rank());
        from.ray(self.step).take(if applies { self.limit.into() } else { 0 })
    }

    /// The path up to and including the first occupied square.
    pub fn reach(self, from: Square, occupied: Bitboard) -> Bitboard {
        let mut reached = Bitboard::EMPTY;
        for square in self.path(from) {
            reached |= square.bit();
            if occupied.contains(square) {
                break;
            }
        }
        reached
    }
}

/// Where any of `rays` leads.
pub fn reach(rays: &[Ray], from: Square, occupied: Bitboard) -> Bitboard {
    rays.iter().fold(Bitboard::EMPTY, |all, ray| all | ray.reach(from, occupied))
}
