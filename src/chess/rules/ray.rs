//! One step, repeated. [`Ray::routes`] is the only place that says where a piece can go: every
//! table of the generator is filled from it.

use crate::types::{Bitboard, Direction, Square, SquareSet, Word};

/// No line of any board has more steps than this.
pub const LONGEST: u8 = Square::FILES - 1;

/// What other pieces do to a ray.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RayMode {
    /// The first piece that it lands on stops it.
    Free,
    /// So does any piece that a step would leap over.
    Lame,
    /// It begins beyond the first piece that it would land on, its screen.
    Hop,
}

/// The part of the board in which a way of moving applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Regions {
    /// The squares that it can begin on.
    pub from: SquareSet,
    /// The squares that it can end on.
    pub to: SquareSet,
}

impl Regions {
    /// Any square, on any board.
    pub const ANYWHERE: Self = Self { from: Bitboard::FULL, to: Bitboard::FULL };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ray {
    pub step: Direction,
    pub mode: RayMode,
    /// The rank, from 0, that a pawn's double step starts on.
    pub only_from: Option<u8>,
    pub regions: Regions,
    /// The most steps that it takes.
    pub span: u8,
    /// The most steps after the screen, for a hop. For any other ray, the span.
    pub limit: u8,
}

/// Some squares that a piece gets to, and what the other pieces must do for that.
#[derive(Clone, Copy, Debug)]
pub struct Route<W> {
    pub targets: Bitboard<W>,
    /// These must be empty.
    pub clear: Bitboard<W>,
    /// Exactly one of these must be occupied, if there are any.
    pub screens: Bitboard<W>,
}

impl<W: Word> Route<W> {
    #[inline(always)]
    pub fn is_open(&self, occupied: Bitboard<W>) -> bool {
        let screen = self.screens & occupied;
        (self.clear & occupied).is_empty()
            && (self.screens.is_empty() || screen.any() && !screen.several())
    }

    /// The squares that decide whether it is open.
    #[inline]
    pub fn way(&self) -> Bitboard<W> {
        self.clear | self.screens
    }
}

impl Ray {
    /// The same, with limits no higher than lines of `longest` squares let it use. `None` if it then
    /// leads nowhere.
    pub fn clipped(self, longest: u8) -> Option<Self> {
        let span = self.span.min(longest / self.step.length());
        let limit = self.limit.min(span.checked_sub(u8::from(self.mode == RayMode::Hop))?);
        let is_placed = self.regions.from.any() && self.regions.to.any();
        let clipped = Self { span, limit, ..self };
        (limit > u8::from(self.only_from.is_some()) && is_placed).then_some(clipped)
    }

    /// The squares that it could land on, nearest first. For a hop, screens are among them.
    pub fn path(self, from: Square) -> impl Iterator<Item = Square> + Clone {
        let begins = self.only_from.is_none_or(|rank| rank == from.rank())
            && self.regions.from.contains(from);
        from.ray(self.step).take(if begins { self.span.into() } else { 0 })
    }

    /// A route for each square that it can get to.
    pub fn routes(self, from: Square) -> impl Iterator<Item = Route<u128>> {
        let hops = self.mode == RayMode::Hop;
        let mut passed = SquareSet::EMPTY;
        self.path(from).enumerate().filter_map(move |(index, to)| {
            let mut screens = SquareSet::EMPTY;
            if hops {
                let too_far = index.saturating_sub(self.limit.into());
                screens = self.path(from).take(index).skip(too_far).collect();
            }
            passed |= self.legs(to);
            let route = Route { targets: to.bit(), clear: passed & !screens, screens };
            passed |= to.bit();
            (self.regions.to.contains(to) && hops == screens.any()).then_some(route)
        })
    }

    /// Where it gets to among `occupied`, up to and including the piece that stops it.
    pub fn reach(self, from: Square, occupied: SquareSet) -> SquareSet {
        let open = self.routes(from).filter(|route| route.is_open(occupied));
        open.fold(Bitboard::EMPTY, |all, route| all | route.targets)
    }

    /// Where it gets to if the other pieces stand as it needs them.
    pub fn range(self, from: Square) -> SquareSet {
        self.routes(from).fold(Bitboard::EMPTY, |all, route| all | route.targets)
    }

    /// The squares that decide whether it gets to `to`: none, if that is out of its range.
    pub fn way(self, from: Square, to: Square) -> SquareSet {
        let mut routes = self.routes(from);
        routes.find(|route| route.targets.contains(to)).map_or(Bitboard::EMPTY, |route| route.way())
    }

    /// What a lame step that lands on `to` passes over: it goes straight, and then diagonally.
    fn legs(self, to: Square) -> SquareSet {
        if self.mode != RayMode::Lame {
            return Bitboard::EMPTY;
        }
        let back = |part: i8, left: u8| -part.signum() * part.abs().min(left as i8);
        let step =
            |left| Direction::of(back(self.step.files(), left), back(self.step.ranks(), left));
        (1..self.step.length()).filter_map(|left| to.step(step(left))).collect()
    }
}

/// Where any of `rays` leads.
pub fn reach(rays: &[Ray], from: Square, occupied: SquareSet) -> SquareSet {
    rays.iter().fold(Bitboard::EMPTY, |all, ray| all | ray.reach(from, occupied))
}
