//! The clause that says why.

use super::verdict::Reason;
use crate::movegen::Sight;
use crate::rules::{MoveType, Ray, RayMode, Regions, Rules, Zone};
use crate::types::{
    Color, Letter, Move, Outcome, Piece, PlayKind, Position, Refusal, Square, SquareSet,
};
use base::text::listed;

/// A reason, the pieces to blame, and the clause that follows "White cannot …: ".
pub type Fault = (Reason, SquareSet, String);

#[derive(Clone, Copy)]
pub struct Wording<'a> {
    pub rules: &'a Rules,
    pub position: &'a Position,
}

impl Wording<'_> {
    pub fn name(&self, letter: Letter) -> &str {
        &self.rules.kind(letter).name
    }

    fn king(&self) -> &str {
        self.name(self.rules.king())
    }

    /// "the rook on d8 and the knight on f3"
    pub fn describe(self, squares: SquareSet) -> String {
        let pieces = self.position.pieces().filter(|(square, _)| squares.contains(*square));
        listed(
            pieces.map(|(square, piece)| format!("the {} on {square}", self.name(piece.letter()))),
            "and",
        )
    }

    fn which_attack(self, attackers: SquareSet) -> String {
        let ending = if attackers.several() { "" } else { "s" };
        format!("which {} attack{ending}", self.describe(attackers))
    }

    fn in_the_way(self, blockers: SquareSet) -> String {
        let verb = if blockers.several() { "are" } else { "is" };
        format!("{} {verb} in the way", self.describe(blockers))
    }

    /// The fault of `mv`, which `refusal` forbids. `mv` must have a piece to move.
    pub fn fault(self, mv: Move, refusal: Refusal) -> Fault {
        let us = self.position.turn;
        let king = self.king();
        let laws = &self.rules.laws;
        let pawn = self.name(laws.main_pawn());
        let none = SquareSet::EMPTY;
        let mover = mv.from.bit();
        let target = mv.to.bit();
        let choices = || {
            listed(
                self.rules.promotions_of(us).iter().map(|&letter| self.name(letter).into()),
                "or",
            )
        };
        match refusal {
            Refusal::GameOver => (Reason::GameOver, none, self.game_over()),
            Refusal::NoPiece => (Reason::NoPiece, none, "there is no piece to move".into()),
            Refusal::WrongTurn => (Reason::WrongTurn, mover, format!("it is {us}'s turn")),
            Refusal::SameSquare => (Reason::SameSquare, mover, "it is there already".into()),
            Refusal::OffBoard => {
                let why = format!("{} is not on a board of {}", mv.to, self.rules.size());
                (Reason::OffBoard, none, why)
            }
            Refusal::OwnPiece => {
                (Reason::OwnPiece, target, format!("{} is {us}'s own", self.describe(target)))
            }
            Refusal::OutOfReach => self.out_of_reach(mv),
            Refusal::PromotionMissing => {
                let why = format!("the promotion piece is missing: {}", choices());
                (Reason::PromotionMissing, mover, why)
            }
            Refusal::NotPromoting => {
                let why = match laws.promotion_zone {
                    _ if laws.pawns.is_empty() => "these rules have no promotion".into(),
                    Zone::LastRanks(1) => {
                        format!("promotion is only for a {pawn} that reaches the last rank")
                    }
                    _ => {
                        let zone = self.rules.promotion_zone(us).region();
                        format!("promotion is only for a {pawn} that goes to {zone}")
                    }
                };
                (Reason::PromotionInvalid, mover, why)
            }
            Refusal::PromotionLimit => {
                let chosen = mv.promotion.unwrap_or(Letter::PAWN);
                let limit = laws.promotion_limits.of(chosen).unwrap_or(0);
                let name = self.name(chosen);
                let why = format!("promotion to {name} needs {us} to have fewer than {limit}");
                (Reason::PromotionInvalid, self.position.squares_of(chosen.of(us)), why)
            }
            Refusal::PromotionChoice => {
                let chosen = mv.promotion.unwrap_or(Letter::PAWN);
                let why = format!("promotion is to {}, not to '{chosen}'", choices());
                (Reason::PromotionInvalid, mover, why)
            }
            Refusal::Check(by) => self.check(mv, by),
            Refusal::GivesCheck(by) => {
                let checkers = if mv.drop.is_some() { "it".into() } else { self.describe(by) };
                let why = format!("{checkers} would give check, which no move may");
                (Reason::GivesCheck, by, why)
            }
            Refusal::MustCapture(by) => {
                let why = format!("{us} must capture, as {} can", self.describe(by));
                (Reason::MustCapture, by, why)
            }
            Refusal::KingCaptures => {
                let why = format!("a {king} cannot capture, since it would explode");
                (Reason::ExplodesKing, mover, why)
            }
            Refusal::ExplodesKing(own) => {
                let why = format!("the explosion would destroy {}", self.describe(own));
                (Reason::ExplodesKing, own, why)
            }
            Refusal::NoDrops => (Reason::DropInvalid, none, "these rules have no drops".into()),
            Refusal::NotInPocket => {
                (Reason::NotInPocket, none, format!("there is none in {us}'s pocket"))
            }
            Refusal::Occupied => (Reason::DropInvalid, target, self.in_the_way(target)),
            Refusal::DropZone => (Reason::DropInvalid, none, self.outside_drop_zone(mv)),
            Refusal::NoCastlingRight if !self.rules.castles => {
                (Reason::NoCastlingRight, none, "these rules have no castling".into())
            }
            Refusal::NoCastlingRight => {
                (Reason::NoCastlingRight, none, "there is no right to castle on that side".into())
            }
            Refusal::CastlingBlocked(by) => (Reason::CastlingBlocked, by, self.in_the_way(by)),
            Refusal::CastlingOutOfCheck(by) => (Reason::CastlingOutOfCheck, by, self.in_check(by)),
            Refusal::CastlingThroughCheck(square, by) => {
                let why = format!("the {king} would cross {square}, {}", self.which_attack(by));
                (Reason::CastlingThroughCheck, by, why)
            }
            Refusal::CastlingIntoCheck(square, by) => {
                let why = format!("the {king} would land on {square}, {}", self.which_attack(by));
                (Reason::CastlingIntoCheck, by, why)
            }
        }
    }

    fn outside_drop_zone(self, mv: Move) -> String {
        let piece = mv.drop.unwrap_or(Letter::PAWN).of(self.position.turn);
        let name = self.name(piece.letter());
        let rank = self.rules.size().rank(piece.color(), mv.to.rank());
        let is_pawn = self.rules.laws.pawns.has(piece.letter());
        if is_pawn && (rank == 0 || rank + 1 == self.rules.size().ranks()) {
            let end = if rank == 0 { "first" } else { "last" };
            return format!("a {name} cannot be dropped on the {end} rank");
        }
        match self.rules.zones(piece).drops.region() {
            zone if zone.is_empty() => format!("a {name} cannot be dropped anywhere"),
            zone => format!("a {name} can be dropped only on {zone}"),
        }
    }

    fn game_over(self) -> String {
        match self.position.variant_ending(self.rules) {
            Some(Outcome { winner: Some(winner), .. }) => {
                format!("the game is over, and {winner} has won")
            }
            _ => "the game is over, and drawn".into(),
        }
    }

    fn in_check(self, checkers: SquareSet) -> String {
        format!("the {} is in check from {}", self.king(), self.describe(checkers))
    }

    fn check(self, mv: Move, checkers: SquareSet) -> Fault {
        let position = self.position;
        let us = self.position.turn;
        let king = self.king();
        if mv.is_null() {
            return (Reason::StillInCheck, checkers, self.in_check(checkers));
        }
        let kings = position.kings(us);
        let lifted = mv.from.bit().when(mv.drop.is_none());
        let occupied = position.occupied() & !lifted | mv.to.bit();
        let after = if (kings & lifted).any() { mv.to.bit() } else { kings };
        let only_faces = |from| {
            let sight = position.piece_at(from).map(|piece| Sight::new(self.rules, piece, from));
            position.kings(!us).contains(from)
                && sight.is_some_and(|sight| (sight.attacks(occupied) & after).is_empty())
        };
        if checkers.into_iter().all(only_faces) {
            return (Reason::FacingKings, checkers, format!("the {king}s would face each other"));
        }
        let screens = |of: SquareSet, kings| self.screens(of, kings, occupied);
        let over = |screens: SquareSet| match screens & !mv.to.bit() {
            others if others.any() => format!(", over {}", self.describe(others)),
            _ => String::new(),
        };
        let fresh = checkers & !position.checkers_of(self.rules, us);
        if (kings & lifted).any() {
            let over = over(screens(checkers, mv.to.bit()));
            let why = format!("it would be in check from {}{over}", self.describe(checkers));
            (Reason::IntoCheck, checkers, why)
        } else if screens(fresh, kings).contains(mv.to) {
            let by = self.describe(fresh);
            let why = format!("it would be the screen for {by} to attack the {king}");
            (Reason::IntoCheck, fresh, why)
        } else if fresh.any() && self.is_shielding(mv, fresh) {
            let by = self.describe(fresh);
            let over = over(screens(fresh, kings));
            (Reason::Pinned, fresh, format!("it is pinned to the {king} by {by}{over}"))
        } else if fresh.any() {
            let by = self.describe(fresh);
            (Reason::IntoCheck, fresh, format!("the explosion would expose the {king} to {by}"))
        } else {
            let by = self.describe(checkers);
            let over = over(screens(checkers, kings));
            let why = format!("the {king} would still be in check from {by}{over}");
            (Reason::StillInCheck, checkers, why)
        }
    }

    /// Whether the move uncovers `checkers` by what it lifts, and not by what it blows up.
    fn is_shielding(self, mv: Move, checkers: SquareSet) -> bool {
        let Self { rules, position } = self;
        let play = position.classify(rules, mv);
        let lifted = mv.from.bit() | position.ep_pawn.bit().when(play.kind == PlayKind::EnPassant);
        (position.checkers_without(rules, position.turn, lifted) & checkers).any()
    }

    fn rays(self, piece: Piece, move_type: MoveType) -> Vec<Ray> {
        self.rules.strategy(piece.letter()).rays(piece.color(), move_type, self.rules.size())
    }

    /// What the hoppers among `attackers` hop over to reach `targets`, among `occupied`.
    fn screens(self, attackers: SquareSet, targets: SquareSet, occupied: SquareSet) -> SquareSet {
        let mut screens = SquareSet::EMPTY;
        for (from, piece) in self.position.pieces().filter(|(at, _)| attackers.contains(*at)) {
            let rays = self.rays(piece, MoveType::Attack);
            for ray in rays.iter().filter(|ray| ray.mode == RayMode::Hop) {
                screens |= (ray.reach(from, occupied) & targets).union_of(|to| ray.way(from, to));
            }
        }
        screens & occupied
    }

    /// Looks along each ray that leads to the target for what stops it.
    fn out_of_reach(self, mv: Move) -> Fault {
        let Move { from, to, .. } = mv;
        let piece = self.position.piece_at(from).unwrap_or(Letter::PAWN.of(Color::White));
        let [moving, attacking] = MoveType::ALL.map(|move_type| {
            let rays = self.rays(piece, move_type).into_iter();
            rays.filter(|ray| ray.range(from).contains(to)).collect::<Vec<_>>()
        });
        let capture = self.position.captured(self.position.classify(self.rules, mv)).is_some();
        let shape = |how| {
            (Reason::WrongShape, from.bit(), format!("the {} {how}", self.name(piece.letter())))
        };
        match if capture { &attacking } else { &moving } {
            rays if !rays.is_empty() => self.hindrance(piece, rays, from, to),
            _ if !moving.is_empty() => self.hindrance(piece, &moving, from, to),
            _ if !attacking.is_empty() => shape("moves that way only to capture"),
            _ => self.out_of_region(piece, mv).unwrap_or_else(|| shape("does not move that way")),
        }
    }

    /// The fault of a move that the piece would have in another part of the board.
    fn out_of_region(self, piece: Piece, Move { from, to, .. }: Move) -> Option<Fault> {
        let mut rays = MoveType::ALL.into_iter().flat_map(|move_type| self.rays(piece, move_type));
        let fits = |ray: &Ray| Ray { regions: Regions::ANYWHERE, ..*ray }.range(from).contains(to);
        let regions = rays.find(fits)?.regions;
        let size = self.rules.size();
        let half = |color| Zone::LastRanks(size.ranks() / 2).squares(color, size);
        let is_xiangqi = self.rules.is_xiangqi();
        let how = match regions.to.contains(to) {
            true if is_xiangqi && regions.from == half(piece.color()) => {
                "moves that way only once it has crossed the river".into()
            }
            true => format!("moves that way only from {}", regions.from.region()),
            false if is_xiangqi && regions.to == half(!piece.color()) => {
                "cannot cross the river".into()
            }
            false if is_xiangqi && regions.to.len() == 9 => "cannot leave the palace".into(),
            false => format!("moves that way only within {}", regions.to.region()),
        };
        Some((Reason::OutOfRegion, from.bit(), format!("the {} {how}", self.name(piece.letter()))))
    }

    /// What stops all of `rays`. One that is clear is stopped by a target that it cannot take.
    fn hindrance(self, piece: Piece, rays: &[Ray], from: Square, to: Square) -> Fault {
        let occupied = self.position.occupied();
        let name = self.name(piece.letter());
        let landings = |ray: Ray| ray.path(from).filter(move |&square| occupied.contains(square));
        let stopper = |&ray: &Ray| {
            let on_way = ray.way(from, to) & occupied;
            match ray.mode {
                _ if ray.reach(from, occupied).contains(to) => to.bit(),
                RayMode::Free => landings(ray).take(1).collect(),
                RayMode::Lame => on_way,
                RayMode::Hop => SquareSet::EMPTY,
            }
        };
        let blockers = rays.iter().map(stopper).fold(SquareSet::EMPTY, |all, some| all | some);
        if blockers.any() {
            let lame = rays.iter().all(|ray| ray.mode == RayMode::Lame) && !blockers.contains(to);
            let why = match lame {
                true => format!("its leg is blocked by {}", self.describe(blockers)),
                false => self.in_the_way(blockers),
            };
            return (Reason::Blocked, blockers, why);
        }
        let hop = rays[0];
        let mut pieces = landings(hop);
        let mut next = || pieces.next().filter(|&square| hop.way(from, to).contains(square));
        match (next(), next()) {
            (None, _) => {
                (Reason::NoScreen, from.bit(), format!("the {name} needs a screen to hop over"))
            }
            (Some(screen), Some(second)) => {
                let over = self.describe(screen.bit());
                let then = self.in_the_way(second.bit());
                let why = format!("its screen is {over}, and {then}");
                (Reason::Blocked, screen.bit() | second.bit(), why)
            }
            (Some(screen), None) => {
                let far = match hop.limit {
                    1 => "just".into(),
                    limit => format!("at most {limit} steps"),
                };
                let why =
                    format!("it lands {far} beyond its screen, {}", self.describe(screen.bit()));
                (Reason::NoScreen, screen.bit(), why)
            }
        }
    }
}
