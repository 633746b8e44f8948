//! The mates that have names. A piece plays a part in one by how it attacks, not by its letter.

use chess::{Square, SquareSet};

use crate::scene::Scene;
use crate::theme::{Theme, Themes};

/// The names of the mate that the side to move is in.
pub fn named_mates(scene: Scene) -> Themes {
    let mut found = Themes::NONE;
    let loser = scene.position.turn();
    let Some(king) = scene.position.king(loser) else { return found };
    let zone = scene.rules.around(king);
    for checker in scene.attackers(!loser, king) {
        let mate = Mate { scene, king, checker, zone, own: scene.position.side(loser) };
        found.add_if(Theme::SmotheredMate, mate.is_smothered());
        found.add_if(Theme::BackRankMate, mate.is_back_rank());
        found.add_if(Theme::AnastasiaMate, mate.is_anastasia());
        found.add_if(Theme::ArabianMate, mate.is_arabian());
        found.add_if(Theme::HookMate, mate.is_hook());
        found.add_if(Theme::BodenMate, mate.is_boden());
    }
    found
}

struct Mate<'a> {
    scene: Scene<'a>,
    king: Square,
    checker: Square,
    /// The squares next to the king.
    zone: SquareSet,
    /// The pieces of the mated side.
    own: SquareSet,
}

impl Mate<'_> {
    fn is_smothered(&self) -> bool {
        is_leap(self.checker, self.king) && (self.zone & !self.own).is_empty()
    }

    fn is_back_rank(&self) -> bool {
        let home = self.scene.rules.size().rank(self.scene.position.turn(), 0);
        let front = self.zone & !SquareSet::rank(home);
        let winner = !self.scene.position.turn();
        self.king.rank() == home
            && self.checker.rank() == home
            && (front & !self.own).is_empty()
            && front.into_iter().all(|square| self.scene.attackers(winner, square).is_empty())
    }

    fn is_anastasia(&self) -> bool {
        let inner = self.zone & !SquareSet::file(self.king.file());
        let beside = inner & SquareSet::rank(self.king.rank());
        let flights = inner & !self.own;
        self.checker.file() == self.king.file()
            && beside.single().is_some_and(|square| self.own.contains(square))
            && flights.any()
            && flights.into_iter().all(|flight| self.leapers_at(flight).any())
    }

    fn is_arabian(&self) -> bool {
        let flights = self.zone & !self.checker.bit() & !self.scene.attacks(self.checker);
        let mut knights = self.leapers_at(self.checker).into_iter();
        self.zone.len() == 3
            && self.is_contact_rook()
            && knights.any(|knight| (flights & !self.scene.attacks(knight)).is_empty())
    }

    fn is_hook(&self) -> bool {
        let winner = !self.scene.position.turn();
        let pawns = self.scene.position.pawns(winner);
        let mut knights = (self.leapers_at(self.checker) & self.zone).into_iter();
        self.is_contact_rook()
            && knights.any(|knight| (self.scene.attackers(winner, knight) & pawns).any())
    }

    fn is_boden(&self) -> bool {
        let Self { scene, king, checker, .. } = *self;
        let covered = |from| scene.sight(from).attacks(scene.position.occupied() ^ king.bit());
        let is_bishop = !is_leap(checker, king) && (covered(checker) & lines(checker)).is_empty();
        let flights = self.zone & !self.own & !covered(checker);
        let crosses = |twin| flights.into_iter().any(|to| rises(twin, to) != rises(checker, king));
        let mut twins = scene.position.squares_of(scene.piece(checker)).into_iter();
        is_bishop && twins.any(|twin| (flights & !covered(twin)).is_empty() && crosses(twin))
    }

    /// Whether the checker is next to the king, and attacks along ranks and files only.
    fn is_contact_rook(&self) -> bool {
        self.zone.contains(self.checker)
            && (self.scene.attacks(self.checker) & !lines(self.checker)).is_empty()
    }

    /// The winner's pieces that attack a square as a knight does.
    fn leapers_at(&self, square: Square) -> SquareSet {
        let attackers = self.scene.attackers(!self.scene.position.turn(), square);
        attackers.into_iter().filter(|&from| is_leap(from, square)).collect()
    }
}

/// The rank and the file of a square.
fn lines(square: Square) -> SquareSet {
    SquareSet::rank(square.rank()) | SquareSet::file(square.file())
}

/// Whether the two share no rank, file or diagonal.
fn is_leap(from: Square, to: Square) -> bool {
    let files = from.file().abs_diff(to.file());
    let ranks = from.rank().abs_diff(to.rank());
    files != 0 && ranks != 0 && files != ranks
}

/// Whether the diagonal through the two runs as a1 to h8 does.
fn rises(from: Square, to: Square) -> bool {
    (from.file() < to.file()) == (from.rank() < to.rank())
}
