//! Pieces that stand in the way of an attack on another.

use chess::{Color, Position, Rules, Square, SquareSet};

use crate::meaning::{Meaningless, require_material};
use crate::scene::Scene;

/// Three pieces, of which the first would attack the last but for the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pin {
    /// The attacker.
    pub pinner: Square,
    /// The piece in its way.
    pub pinned: Square,
    /// The piece that is shielded.
    pub behind: Square,
}

/// The sorted pins on pieces of `color`, to its king or to a piece worth more.
pub fn pins(rules: &Rules, position: &Position, color: Color) -> Result<Vec<Pin>, Meaningless> {
    require_material(rules)?;
    let scene = Scene { rules, position };
    let pinners = position.side(!color).into_iter();
    let shielded = pinners.flat_map(|pinner| scene.shielded(pinner, position.side(color)));
    let mut pins: Vec<_> = shielded.filter(|&pin| scene.is_pin(pin)).collect();
    pins.sort();
    Ok(pins)
}

impl Scene<'_> {
    /// Each of `targets` that one piece of their side shields from `pinner`, whatever its worth.
    #[inline]
    pub fn shielded(self, pinner: Square, targets: SquareSet) -> impl Iterator<Item = Pin> {
        let sight = self.sight(pinner);
        let occupied = self.position.occupied();
        let enemies = self.position.side(!self.piece(pinner).color());
        let hidden = (sight.distant() & targets).into_iter();
        hidden.filter(move |&behind| !sight.hits(behind, occupied)).flat_map(move |behind| {
            let shields = (sight.way(behind) & enemies & !behind.bit()).into_iter();
            shields
                .filter(move |pinned| sight.hits(behind, occupied ^ pinned.bit()))
                .map(move |pinned| Pin { pinner, pinned, behind })
        })
    }

    /// Whether the piece behind is worth more. A king counts only where it would be in check.
    #[inline]
    pub fn is_pin(self, Pin { pinner, pinned, behind }: Pin) -> bool {
        let color = self.piece(pinned).color();
        let checkers = || self.position.checkers_without(self.rules, color, pinned.bit());
        self.worth(behind) > self.worth(pinned)
            && (!self.is_king(behind) || checkers().contains(pinner))
    }

    /// Whether a pin to its king keeps a piece of the side to move from a capture, or from flight.
    pub fn suffers_from_pin(self) -> bool {
        let them = !self.position.turn();
        let kings = self.position.kings(!them);
        let pinners = self.position.side(them).into_iter();
        let mut pins = pinners.flat_map(|pinner| self.shielded(pinner, kings));
        pins.any(|Pin { pinner, pinned, .. }| {
            let mut targets =
                (self.attacks(pinned) & self.position.side(them) & !pinner.bit()).into_iter();
            let mut attackers = self.attackers(them, pinned).into_iter();
            let is_officer = self.officers(!them).contains(pinned);
            targets.any(|to| self.is_threat(pinned, to, SquareSet::EMPTY))
                || is_officer
                    && attackers.any(|from| self.is_threat(from, pinned, SquareSet::EMPTY))
        })
    }
}
