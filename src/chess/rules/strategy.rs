//! Movement as data.

use std::hash::{Hash, Hasher};

use super::error::RulesError;
use super::ray::{LONGEST, Ray, RayMode, Regions};
use crate::types::{Color, Direction, Size, Square, SquareSet};

/// Going to an empty square, or to one where an enemy stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveType {
    /// To an empty square.
    Move = 0,
    /// To an enemy's square, which is also how a check is given.
    Attack = 1,
}

impl MoveType {
    /// Both, in the order of their numbers.
    pub const ALL: [Self; 2] = [Self::Move, Self::Attack];
}

/// One way of moving. Its directions are kept sorted and distinct.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// Repeats a step until it is blocked.
    Unlimited(Vec<Direction>),
    /// Takes a step at most so many times.
    Limited(Vec<Direction>, u8),
    /// Moves one way and captures another, perhaps with a double step.
    Pawn {
        /// The steps to an empty square.
        moves: Vec<Direction>,
        /// The steps that capture.
        attacks: Vec<Direction>,
        /// The rank from which a step can be taken twice, counted from 1.
        start_rank: Option<u8>,
    },
    /// As `Limited`, but a leap is blocked by a piece on its way.
    Lame(Vec<Direction>, u8),
    /// Over exactly one piece.
    Hopper {
        /// The steps that it repeats.
        steps: Vec<Direction>,
        /// The most steps after that piece.
        limit: Option<u8>,
        /// The most steps in all.
        span: Option<u8>,
    },
}

/// A shape, and what it may be used for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Component {
    /// Where it leads.
    pub shape: Shape,
    /// Whether it can go to an empty square.
    pub moves: bool,
    /// Whether it can capture.
    pub attacks: bool,
    /// Where it applies, seen from White's seat.
    pub regions: Regions,
}

/// What was done to a strategy to restrict it.
#[derive(Clone, Copy, Debug)]
pub enum Restriction {
    /// [`Strategy::only`].
    Only(MoveType),
    /// [`Strategy::starting_in`].
    From(SquareSet),
    /// [`Strategy::confined_to`].
    To(SquareSet),
}

/// How a piece moves: a union of one or more components. Two strategies are equal if they come to
/// the same rays, however they were put together.
///
/// ```
/// use chess::{Direction, MoveType, Strategy};
///
/// let lines = Direction::ORTHOGONAL;
/// let slide = Strategy::unlimited(&lines).only(MoveType::Move);
/// let cannon = slide.union(&Strategy::hopper(&lines, None, None)?.only(MoveType::Attack));
/// assert_eq!(cannon, Strategy::from_betza("mRcpR")?);
/// # Ok::<(), chess::RulesError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Strategy {
    /// Sorted and distinct.
    components: Vec<Component>,
    /// White's, by [`MoveType`], sorted, and without any that a longer one covers.
    rays: [Vec<Ray>; 2],
}

fn distinct<T: Ord + Clone>(items: &[T]) -> Vec<T> {
    let mut items = items.to_vec();
    items.sort();
    items.dedup();
    items
}

fn read_limit(limit: i128) -> Result<u8, RulesError> {
    if limit < 1 { Err(RulesError::Limit(limit)) } else { Ok(limit.min(LONGEST.into()) as u8) }
}

fn spell_out(components: &[Component], move_type: MoveType) -> Vec<Ray> {
    let mut rays = Vec::new();
    let attacking = move_type == MoveType::Attack;
    for component in components.iter().filter(|c| if attacking { c.attacks } else { c.moves }) {
        let regions = component.regions;
        let mut add = |steps: &[Direction], mode, limit: u8, span: u8, only_from| {
            for &step in steps {
                let mode =
                    if mode == RayMode::Lame && step.length() == 1 { RayMode::Free } else { mode };
                rays.push(Ray { step, mode, only_from, regions, span, limit });
            }
        };
        match &component.shape {
            Shape::Unlimited(steps) => add(steps, RayMode::Free, LONGEST, LONGEST, None),
            &Shape::Limited(ref steps, limit) => add(steps, RayMode::Free, limit, limit, None),
            &Shape::Lame(ref steps, limit) => add(steps, RayMode::Lame, limit, limit, None),
            Shape::Hopper { steps, limit, span } => {
                add(steps, RayMode::Hop, limit.unwrap_or(LONGEST), span.unwrap_or(LONGEST), None);
            }
            Shape::Pawn { attacks, .. } if attacking => add(attacks, RayMode::Free, 1, 1, None),
            Shape::Pawn { moves, start_rank, .. } => {
                add(moves, RayMode::Free, 1, 1, None);
                if let Some(rank) = start_rank {
                    add(moves, RayMode::Free, 2, 2, Some(rank - 1));
                }
            }
        }
    }
    normalised(&rays, LONGEST)
}

/// The rays on lines of `longest` squares, sorted, and without any that a longer one covers.
fn normalised(rays: &[Ray], longest: u8) -> Vec<Ray> {
    let mut rays: Vec<Ray> = rays.iter().filter_map(|ray| ray.clipped(longest)).collect();
    let class = |ray: &Ray| (ray.step, ray.mode, ray.only_from, ray.regions);
    rays.sort_by_key(|ray| (class(ray), !ray.span, !ray.limit));
    rays.dedup_by(|later, kept| class(later) == class(kept) && later.limit <= kept.limit);
    rays
}

impl Strategy {
    /// There must be at least one component.
    pub(crate) fn from_components(components: &[Component]) -> Self {
        let components = distinct(components);
        Self { rays: MoveType::ALL.map(|kind| spell_out(&components, kind)), components }
    }

    fn of(shape: Shape) -> Self {
        Self::from_components(&[Component {
            shape,
            moves: true,
            attacks: true,
            regions: Regions::ANYWHERE,
        }])
    }

    /// Repeats a step until it is blocked, as a rook does.
    pub fn unlimited(directions: &[Direction]) -> Self {
        Self::of(Shape::Unlimited(distinct(directions)))
    }

    /// One step in any of the directions.
    pub fn leaper(directions: &[Direction]) -> Self {
        Self::of(Shape::Limited(distinct(directions), 1))
    }

    /// Takes a step up to `limit` times. A limit below 1 is an error.
    pub fn limited(directions: &[Direction], limit: i128) -> Result<Self, RulesError> {
        Ok(Self::of(Shape::Limited(distinct(directions), read_limit(limit)?)))
    }

    /// As [`Self::limited`], but a piece on the way of a leap blocks it.
    pub fn lame(directions: &[Direction], limit: i128) -> Result<Self, RulesError> {
        Ok(Self::of(Shape::Lame(distinct(directions), read_limit(limit)?)))
    }

    /// Hops over one piece, and goes up to `limit` steps beyond it and up to `span` in all.
    ///
    /// # Errors
    /// If the limit is below 1, or the span below 2.
    pub fn hopper(
        directions: &[Direction],
        limit: Option<i128>,
        span: Option<i128>,
    ) -> Result<Self, RulesError> {
        if let Some(span @ ..2) = span {
            return Err(RulesError::Span(span));
        }
        let limit = limit.map(read_limit).transpose()?;
        let span = span.map(read_limit).transpose()?;
        Ok(Self::of(Shape::Hopper { steps: distinct(directions), limit, span }))
    }

    /// Steps by `moves`, twice from `start_rank`, and captures by `attacks`.
    ///
    /// # Errors
    /// If the rank is not from 1 to 10.
    pub fn pawn(
        moves: &[Direction],
        attacks: &[Direction],
        start_rank: Option<i128>,
    ) -> Result<Self, RulesError> {
        match start_rank {
            Some(rank) if !(1..=Square::RANKS.into()).contains(&rank) => {
                Err(RulesError::StartRank(rank))
            }
            _ => Ok(Self::of(Shape::Pawn {
                moves: distinct(moves),
                attacks: distinct(attacks),
                start_rank: start_rank.map(|rank| rank as u8),
            })),
        }
    }

    /// Moves as either does.
    pub fn union(&self, other: &Self) -> Self {
        Self::from_components(&[self.components(), other.components()].concat())
    }

    fn map(&self, change: impl Fn(&mut Component)) -> Self {
        let mut components = self.components.clone();
        components.iter_mut().for_each(change);
        Self::from_components(&components)
    }

    /// The same shapes, used for one type of move alone.
    pub fn only(&self, kept: MoveType) -> Self {
        self.map(|component| {
            component.moves &= kept == MoveType::Move;
            component.attacks &= kept == MoveType::Attack;
        })
    }

    /// The same, for a piece that stands in a region, which Black sees turned half a circle.
    pub fn starting_in(&self, region: SquareSet) -> Self {
        self.map(|component| component.regions.from &= region)
    }

    /// The same, for moves that end in a region, which Black sees turned half a circle.
    pub fn confined_to(&self, region: SquareSet) -> Self {
        self.map(|component| component.regions.to &= region)
    }

    /// Whether any part of it applies only in a region.
    pub fn has_regions(&self) -> bool {
        self.components.iter().any(|component| component.regions != Regions::ANYWHERE)
    }

    /// The squares that a piece of `color` is confined to: all of them, unless its every part is.
    pub(crate) fn home(&self, color: Color, size: Size) -> SquareSet {
        let regions = self.components.iter().map(|component| component.regions.to);
        size.seen_by(color, regions.fold(SquareSet::EMPTY, |all, region| all | region))
    }

    /// The same, with every double step taken from another rank, or from none.
    pub(crate) fn double_stepping_from(&self, rank: Option<u8>) -> Self {
        self.map(|component| {
            if let Shape::Pawn { start_rank, .. } = &mut component.shape {
                *start_rank = start_rank.and(rank);
            }
        })
    }

    /// The parts that it is a union of, sorted.
    pub fn components(&self) -> &[Component] {
        &self.components
    }

    /// The first component alone, and the union of the others if there are any.
    pub fn split(&self) -> (Self, Option<Self>) {
        let (first, rest) = self.components.split_at(1);
        (Self::from_components(first), (!rest.is_empty()).then(|| Self::from_components(rest)))
    }

    /// For a restricted first component: a wider strategy, and the restriction that gives it back.
    pub fn unrestricted(&self) -> Option<(Self, Restriction)> {
        let mut wider = self.components[0].clone();
        let lift = |region: &mut SquareSet| std::mem::replace(region, SquareSet::FULL);
        let restriction = if wider.regions.to != SquareSet::FULL {
            Restriction::To(lift(&mut wider.regions.to))
        } else if wider.regions.from != SquareSet::FULL {
            Restriction::From(lift(&mut wider.regions.from))
        } else if !std::mem::replace(&mut wider.attacks, true) {
            Restriction::Only(MoveType::Move)
        } else if !std::mem::replace(&mut wider.moves, true) {
            Restriction::Only(MoveType::Attack)
        } else {
            return None;
        };
        Some((Self::from_components(&[wider]), restriction))
    }

    /// White's rays on lines of `longest` squares. Strategies with the same are one on such a board.
    pub(crate) fn rays_within(&self, longest: u8) -> [Vec<Ray>; 2] {
        self.rays.each_ref().map(|rays| normalised(rays, longest))
    }

    /// The strategy spelled out for one colour and one type of move.
    pub(crate) fn rays(&self, color: Color, move_type: MoveType, size: Size) -> Vec<Ray> {
        let seen = |region| match region {
            SquareSet::FULL => region,
            _ => size.seen_by(color, region),
        };
        let rays = self.rays[move_type as usize].iter();
        rays.filter(|ray| ray.only_from.is_none_or(|rank| rank < size.ranks()))
            .map(|ray| Ray {
                step: ray.step.seen_by(color),
                only_from: ray.only_from.map(|rank| size.rank(color, rank)),
                regions: Regions { from: seen(ray.regions.from), to: seen(ray.regions.to) },
                ..*ray
            })
            .collect()
    }

    /// Whether its moves to the left differ from those to the right.
    pub(crate) fn is_handed(&self, size: Size) -> bool {
        let flipped = |region| match region {
            SquareSet::FULL => region,
            _ => size.mirrored(size.seen_by(Color::Black, region)),
        };
        let image = |ray: &Ray| Ray {
            step: Direction::of(-ray.step.files(), ray.step.ranks()),
            regions: Regions { from: flipped(ray.regions.from), to: flipped(ray.regions.to) },
            ..*ray
        };
        MoveType::ALL.into_iter().any(|move_type| {
            let rays = self.rays(Color::White, move_type, size);
            rays.iter().any(|ray| !rays.contains(&image(ray)))
        })
    }

    /// Whether the shape fits, with nothing in the way and a screen wherever one is needed. The
    /// size says where Black's ranks and regions are.
    pub fn movable(
        &self,
        color: Color,
        from: Square,
        to: Square,
        move_type: MoveType,
        size: Size,
    ) -> bool {
        self.rays(color, move_type, size).iter().any(|ray| ray.range(from).contains(to))
    }
}

impl PartialEq for Strategy {
    fn eq(&self, other: &Self) -> bool {
        self.rays == other.rays
    }
}

impl Eq for Strategy {}

impl Hash for Strategy {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.rays.hash(state);
    }
}
