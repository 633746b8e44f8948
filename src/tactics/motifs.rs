//! What one move does.

use chess::{Bitboard, Castle, Play, PlayKind, Position, Rules, Square};

use crate::mates::named_mates;
use crate::meaning::{Meaningless, require_exchanges};
use crate::pins::Pin;
use crate::scene::Scene;
use crate::theme::{Theme, Themes};

/// What a legal play does: some of [`Themes::MOTIFS`].
pub fn motifs(rules: &Rules, position: &Position, play: Play) -> Result<Themes, Meaningless> {
    require_exchanges(rules)?;
    let mut found = Themes::NONE;
    if play.kind == PlayKind::Pass {
        return Ok(found);
    }
    let before = Scene { rules, position };
    let after = Scene { rules, position: &position.after(rules, play) };
    let (landing, moved) = arrivals(play);
    let loss = if play.kind == PlayKind::Castle { 0.0 } else { after.recapture(landing) };
    let balance = before.gain(play) - loss;
    found.add_if(Theme::HangingPiece, position.captured(play).is_some() && balance > 0.0);
    found.add_if(Theme::Sacrifice, balance < 0.0);

    let checkers = after.position.checkers_of(rules, !position.turn());
    found.add_if(Theme::DoubleCheck, checkers.several());
    found.add_if(Theme::DiscoveredCheck, (checkers & !moved).any());
    found.add_if(Theme::DiscoveredAttack, (checkers & !moved).any());
    if checkers.any() && after.position.legal_move_count(rules) == 0 {
        found |= named_mates(after);
        return Ok(found);
    }
    found.add_if(Theme::DiscoveredAttack, uncovers_threat(before, after, moved));
    if loss == 0.0 {
        found.add_if(Theme::Fork, after.threats(landing).several());
        for pin in after.shielded(landing) {
            let is_new = || !before.sight(play.from).way(pin.behind).contains(pin.pinned);
            found.add_if(Theme::Pin, after.binds(pin) && is_new());
            found.add_if(Theme::Skewer, after.is_skewer(pin));
        }
    }
    Ok(found)
}

/// Where the piece lands (in castling, the rook), and where all that moved do.
pub fn arrivals(play: Play) -> (Square, Bitboard) {
    if play.kind != PlayKind::Castle {
        return (play.to, play.to.bit());
    }
    let castle = Castle { king: play.from, rook: play.to };
    (castle.rook_to(), castle.rook_to().bit() | castle.king_to().bit())
}

/// Whether a piece that stood still has a new threat against an officer.
fn uncovers_threat(before: Scene, after: Scene, moved: Bitboard) -> bool {
    let us = before.position.turn();
    (after.position.side(us) & !moved).into_iter().any(|from| {
        let sight = after.sight(from);
        (sight.distant() & after.officers(!us)).into_iter().any(|target| {
            sight.hits(target, after.position.occupied())
                && !sight.hits(target, before.position.occupied())
                && after.is_threat(from, target, Bitboard::EMPTY)
        })
    })
}

impl Scene<'_> {
    /// The enemies, pawns aside, that the piece on `from` threatens.
    pub fn threats(self, from: Square) -> Bitboard {
        let them = !self.piece(from).color();
        let targets = self.attacks(from) & self.position.side(them) & !self.position.pawns(them);
        targets.into_iter().filter(|&to| self.is_threat(from, to, Bitboard::EMPTY)).collect()
    }

    /// Whether it is a pin that the piece cannot leave without loss. A pawn counts only at its king.
    fn binds(self, pin: Pin) -> bool {
        let is_pawn = self.position.pawns(self.position.turn()).contains(pin.pinned);
        self.is_pin(pin)
            && (self.is_king(pin.behind) || !is_pawn)
            && self.is_threat(pin.pinner, pin.behind, pin.pinned.bit())
    }

    /// Whether a threatened piece, in moving away, gives up a lesser officer.
    fn is_skewer(self, Pin { pinner, pinned, behind }: Pin) -> bool {
        self.worth(pinned) > self.worth(behind)
            && self.officers(self.position.turn()).contains(behind)
            && self.threats(pinner).contains(pinned)
            && self.is_threat(pinner, behind, pinned.bit())
    }
}
