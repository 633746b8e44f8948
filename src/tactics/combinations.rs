//! The themes in which one move prepares the next.

use chess::{Play, Square, SquareSet};

use crate::scene::Scene;
use crate::step::{Prior, Step};
use crate::theme::{Theme, Themes};

/// The least that a piece must be worth to be worth luring, in pawns.
const LURED: f64 = 5.0;

/// Two moves of the solver, the reply between them, and the moves on either side.
pub struct Combination<'a> {
    pub prior: Option<Prior>,
    pub first: Step<'a>,
    pub reply: Step<'a>,
    pub second: Step<'a>,
    /// The solver's third move.
    pub next: Option<Play>,
}

impl Combination<'_> {
    pub fn themes(&self) -> Themes {
        let mut found = Themes::NONE;
        if [self.first, self.reply, self.second].iter().any(|step| step.play == Play::PASS) {
            return found;
        }
        found.add_if(Theme::Attraction, self.attracts());
        found.add_if(Theme::Deflection, self.deflects());
        if self.second.is_capture() {
            found.add_if(Theme::CapturingDefender, self.captures_defender());
            found.add_if(Theme::DiscoveredAttack, self.discovers());
            found.add_if(Theme::Intermezzo, self.delays_recapture());
            found.add_if(Theme::Skewer, self.skewers());
            found.add_if(Theme::TrappedPiece, self.traps());
            found.add_if(Theme::XRayAttack, self.x_rays());
        }
        found
    }

    /// Where the second move goes.
    fn target(&self) -> Square {
        self.second.play.to
    }

    /// Whether what is on the target stood there before all three moves.
    fn target_stayed(&self) -> bool {
        self.first.play.to != self.target() && self.reply.play.to != self.target()
    }

    /// The squares that the second move passes over.
    fn way(&self) -> SquareSet {
        self.second.before.sight(self.second.play.from).way(self.target())
    }

    fn reply_takes_first(&self) -> bool {
        self.reply.play.to == self.first.play.to
    }

    fn is_one_piece(&self) -> bool {
        self.second.play.from == self.first.play.to
    }

    /// The reply is drawn to a square where the second move checks it, or attacks and then takes it.
    fn attracts(&self) -> bool {
        let lured = self.reply.play.to;
        let scene = self.second.after;
        let is_taken = self.next.is_some_and(|play| play.to == lured);
        self.reply_takes_first()
            && self.target() != lured
            && scene.attacks(self.second.landing()).contains(lured)
            && (scene.is_king(lured) || scene.worth(lured) >= LURED && is_taken)
    }

    /// A check or an offer draws away the guard of a piece, or of a pawn's promotion.
    fn deflects(&self) -> bool {
        let Self { first, reply, second, .. } = self;
        let promotes = second.play.promotion().is_some();
        if !(second.is_capture() || promotes) || !self.target_stayed() {
            return false;
        }
        let duty = self.target().bit() | second.play.from.bit().when(promotes);
        let worth = |square| second.before.worth(square);
        let is_forked = self.is_one_piece() && worth(self.target()) > worth(second.play.from);
        (reply.before.attacks(reply.play.from) & duty).any()
            && !reply.after.attacks(reply.landing()).contains(self.target())
            && (self.reply_takes_first() || first.after.checkers().any())
            && first.before.taken(first.play) <= second.gain()
            && !is_forked
    }

    /// The first move takes the only guard of what another piece then takes.
    fn captures_defender(&self) -> bool {
        let Self { first, second, .. } = self;
        first.is_capture()
            && self.target_stayed()
            && !self.is_one_piece()
            && first
                .before
                .sight(first.play.to)
                .hits(self.target(), first.before.position.occupied())
            && second.after.attackers(!first.mover(), self.target()).is_empty()
    }

    /// The first move opens the way of the second.
    fn discovers(&self) -> bool {
        self.target_stayed()
            && self.first.play.castle().is_none()
            && !self.is_one_piece()
            && self.way().contains(self.first.play.from)
    }

    /// The second move is a recapture that could have been made at once.
    fn delays_recapture(&self) -> bool {
        let Self { prior, first, reply, second, .. } = self;
        let follows_capture = match prior {
            Some(prior) => prior.to == self.target() && prior.taken > 0.0,
            None => first.before.position.halfmove_clock() == 0 && second.takes_officer(),
        };
        follows_capture
            && self.target_stayed()
            && !self.is_one_piece()
            && first.before.attackers(first.mover(), self.target()).contains(second.play.from)
            && !reply.before.attacks(reply.play.from).contains(self.target())
    }

    /// The reply takes a piece out of the way, and a lesser one behind it is won.
    fn skewers(&self) -> bool {
        let Self { reply, second, .. } = self;
        self.target_stayed()
            && second.takes_officer()
            && self.way().contains(reply.play.from)
            && reply.before.worth(reply.play.from) > second.before.worth(self.target())
            && second.before.exchange(second.play) > 0.0
    }

    /// The second move takes an officer that had nowhere to go.
    fn traps(&self) -> bool {
        let Step { before, play, .. } = self.reply;
        let square = if play.to == self.target() { play.from } else { self.target() };
        before.officers(self.reply.mover()).contains(square) && is_trapped(before, square)
    }

    /// The second move recaptures through the square that the reply's piece has left.
    fn x_rays(&self) -> bool {
        self.reply_takes_first()
            && self.reply.play.to == self.target()
            && self.way().contains(self.reply.play.from)
    }
}

/// Whether a piece of the side to move is free to move, but is lost if it stays and if it goes.
fn is_trapped(scene: Scene, square: Square) -> bool {
    let Scene { rules, position } = scene;
    if !scene.hangs(square)
        || scene.checkers().any()
        || position.is_pinned(rules, position.turn(), square)
    {
        return false;
    }
    let mut is_lost = true;
    position.generate(rules, &mut |play: Play| {
        is_lost = is_lost && (play.from != square || scene.exchange(play) < 0.0);
    });
    is_lost
}
