//! The clause that says why.

use super::verdict::Reason;
use crate::rules::{MoveType, Ray, RayMode, Rules};
use crate::types::{
    Bitboard, Color, Letter, Move, Outcome, Piece, PlayKind, Position, Refusal, Square,
};
use base::text::listed;

/// A reason, the pieces to blame, and the clause that follows "White cannot …: ".
pub type Fault = (Reason, Bitboard, String);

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
    pub fn describe(self, squares: Bitboard) -> String {
        let pieces = self.position.pieces().filter(|(square, _)| squares.contains(*square));
        listed(
            pieces.map(|(square, piece)| format!("the {} on {square}", self.name(piece.letter()))),
            "and",
        )
    }

    fn which_attack(self, attackers: Bitboard) -> String {
        let ending = if attackers.several() { "" } else { "s" };
        format!("which {} attack{ending}", self.describe(attackers))
    }

    fn in_the_way(self, blockers: Bitboard) -> String {
        let verb = if blockers.several() { "are" } else { "is" };
        format!("{} {verb} in the way", self.describe(blockers))
    }

    /// The fault of `mv`, which `refusal` forbids. `mv` is anything but a move without a piece.
    pub fn fault(self, mv: Move, refusal: Refusal) -> Fault {
        let us = self.position.turn;
        let king = self.king();
        let pawn = self.name(Letter::PAWN);
        let none = Bitboard::EMPTY;
        let mover = mv.from.bit();
        let target = mv.to.bit();
        let choices =
            || listed(self.rules.promotions().iter().map(|&letter| self.name(letter).into()), "or");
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
                let why = format!("promotion is only for a {pawn} that reaches the last rank");
                (Reason::PromotionInvalid, mover, why)
            }
            Refusal::PromotionChoice => {
                let chosen = mv.promotion.unwrap_or(Letter::PAWN);
                let why = format!("promotion is to {}, not to '{chosen}'", choices());
                (Reason::PromotionInvalid, mover, why)
            }
            Refusal::Check(by) => self.check(mv, by),
            Refusal::GivesCheck(by) => {
                let why = format!("{} would give check, which no move may", self.describe(by));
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
            Refusal::PawnOnEndRank => {
                let end =
                    if mv.to.rank() == self.rules.size().rank(us, 0) { "first" } else { "last" };
                (Reason::DropInvalid, none, format!("a {pawn} cannot be dropped on the {end} rank"))
            }
            Refusal::NoCastlingRight if !self.rules.laws.castling => {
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

    fn game_over(self) -> String {
        match self.position.variant_ending(self.rules) {
            Some(Outcome { winner: Some(winner), .. }) => {
                format!("the game is over, and {winner} has won")
            }
            _ => "the game is over, and drawn".into(),
        }
    }

    fn in_check(self, checkers: Bitboard) -> String {
        format!("the {} is in check from {}", self.king(), self.describe(checkers))
    }

    fn check(self, mv: Move, checkers: Bitboard) -> Fault {
        let position = self.position;
        let us = self.position.turn;
        let king = self.king();
        if mv.is_null() {
            return (Reason::StillInCheck, checkers, self.in_check(checkers));
        }
        let kings = position.boards.kings(us);
        let lifted = mv.from.bit().when(mv.drop.is_none());
        let occupied = position.occupied() & !lifted | mv.to.bit();
        let screens = |of: Bitboard, kings| self.screens(of, kings, occupied);
        let over = |screens: Bitboard| match screens & !mv.to.bit() {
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
            (
                Reason::IntoCheck,
                fresh,
                format!("it would be the screen for {by} to attack the {king}"),
            )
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
            (
                Reason::StillInCheck,
                checkers,
                format!("the {king} would still be in check from {by}{over}"),
            )
        }
    }

    /// Whether the move uncovers `checkers` by what it lifts, and not by what it blows up.
    fn is_shielding(self, mv: Move, checkers: Bitboard) -> bool {
        let position = self.position;
        let rules = self.rules;
        let play = position.classify(rules, mv);
        let lifted = mv.from.bit() | position.ep_pawn.bit().when(play.kind == PlayKind::EnPassant);
        (position.checkers_if(rules, position.turn, lifted, Bitboard::EMPTY) & checkers).any()
    }

    /// What the hoppers among `attackers` hop over to reach `targets`, among `occupied`.
    fn screens(self, attackers: Bitboard, targets: Bitboard, occupied: Bitboard) -> Bitboard {
        let mut screens = Bitboard::EMPTY;
        for (from, piece) in self.position.pieces().filter(|(at, _)| attackers.contains(*at)) {
            let rays = self.rules.movement(piece).rays(MoveType::Attack);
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
            let rays = self.rules.movement(piece).rays(move_type).iter().copied();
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
            _ => shape("does not move that way"),
        }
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
                RayMode::Hop => Bitboard::EMPTY,
            }
        };
        let blockers = rays.iter().map(stopper).fold(Bitboard::EMPTY, |all, some| all | some);
        if blockers.any() {
            let lame = rays.iter().all(|ray| ray.mode == RayMode::Lame) && !blockers.contains(to);
            let why = match lame {
                true => format!("its leg is blocked by {}", self.describe(blockers)),
                false => self.in_the_way(blockers),
            };
            return (Reason::Blocked, blockers, why);
        }
        let hop = rays[0];
        let mut pieces = landings(rays[0]);
        let mut next = || pieces.next().filter(|&square| hop.way(from, to).contains(square));
        match (next(), next()) {
            (None, _) => {
                (Reason::NoScreen, from.bit(), format!("the {name} needs a screen to hop over"))
            }
            (Some(screen), Some(second)) => {
                let over = self.describe(screen.bit());
                let then = self.in_the_way(second.bit());
                (
                    Reason::Blocked,
                    screen.bit() | second.bit(),
                    format!("its screen is {over}, and {then}"),
                )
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
