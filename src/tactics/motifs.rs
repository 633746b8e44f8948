//! What one move does.

use chess::{Play, PlayKind, Position, Rules, Square, SquareSet};

use crate::mates::named_mates;
use crate::meaning::{Meaningless, require_exchanges};
use crate::pins::Pin;
use crate::scene::Scene;
use crate::step::Step;
use crate::theme::{Theme, Themes};

/// What a legal play does: some of [`Themes::MOTIFS`].
pub fn motifs(rules: &Rules, position: &Position, play: Play) -> Result<Themes, Meaningless> {
    require_exchanges(rules)?;
    if play.kind == PlayKind::Pass {
        return Ok(Themes::NONE);
    }
    let before = Scene { rules, position };
    let after = Scene { rules, position: &position.after(rules, play) };
    let step = Step { before, play, after };
    let landing = step.landing();
    let balance = before.exchange(play);
    let is_safe = !after.hangs(landing);
    let checkers = after.checkers();
    let is_discovered = (checkers & !step.arrivals()).any();
    let mut found = Themes::NONE;
    found.add_if(Theme::DoubleCheck, checkers.several());
    found.add_if(Theme::DiscoveredCheck, is_discovered);
    found.add_if(Theme::DiscoveredAttack, is_discovered);
    found.add_if(Theme::HangingPiece, step.is_capture() && balance > 0.0);
    found.add_if(Theme::Sacrifice, balance < 0.0 && !is_safe);
    if checkers.any() && after.position.legal_move_count(rules) == 0 {
        found |= named_mates(after);
        return Ok(found);
    }
    found.add_if(Theme::DiscoveredAttack, uncovers_threat(step));
    if is_safe {
        found.add_if(Theme::Fork, after.is_fork(landing));
        let them = !step.mover();
        for pin in after.shielded(landing, after.officers(them) | after.position.kings(them)) {
            found.add_if(Theme::Pin, after.binds(pin) && !held_before(step, pin));
            found.add_if(Theme::Skewer, after.is_skewer(pin));
        }
    }
    Ok(found)
}

/// Whether the piece that moved had the same pin where it came from.
fn held_before(step: Step, pin: Pin) -> bool {
    let mut earlier = step.before.shielded(step.play.from, pin.behind.bit());
    step.play.kind == PlayKind::Plain && earlier.any(|other| other.pinned == pin.pinned)
}

/// Whether a piece that stood still has a new threat against an officer.
fn uncovers_threat(step: Step) -> bool {
    let Step { before, after, .. } = step;
    let us = step.mover();
    (after.position.side(us) & !step.arrivals()).into_iter().any(|from| {
        let sight = after.sight(from);
        (sight.distant() & after.officers(!us)).into_iter().any(|target| {
            sight.hits(target, after.position.occupied())
                && !sight.hits(target, before.position.occupied())
                && after.is_threat(from, target, SquareSet::EMPTY)
        })
    })
}

impl Scene<'_> {
    /// Whether the piece on `from` threatens two enemies, pawns aside.
    #[inline]
    pub fn is_fork(self, from: Square) -> bool {
        let them = self.position.turn();
        let targets = self.attacks(from) & self.position.side(them) & !self.position.pawns(them);
        targets.several() && targets.into_iter().filter(|&to| self.threatens(from, to)).count() > 1
    }

    /// Whether an attack is a threat, and not just the offer of a trade.
    fn threatens(self, from: Square, to: Square) -> bool {
        let hits_back = || self.sight(to).hits(from, self.position.occupied());
        self.worth(to) > self.worth(from)
            || !hits_back() && self.is_threat(from, to, SquareSet::EMPTY)
    }

    /// Whether it is a pin that the piece cannot leave without loss. A pawn counts only at its king.
    fn binds(self, pin: Pin) -> bool {
        let is_pawn = self.position.pawns(self.position.turn()).contains(pin.pinned);
        self.is_pin(pin)
            && (self.is_king(pin.behind) || !is_pawn)
            && self.is_threat(pin.pinner, pin.behind, pin.pinned.bit())
    }

    /// Whether a threatened piece, in moving away, gives up a lesser one.
    fn is_skewer(self, Pin { pinner, pinned, behind }: Pin) -> bool {
        self.worth(pinned) > self.worth(behind)
            && self.sight(pinner).hits(pinned, self.position.occupied())
            && self.threatens(pinner, pinned)
            && self.is_threat(pinner, behind, pinned.bit())
    }
}
