//! A position with the colours and the ranks swapped.

use crate::rules::{Rules, RulesError, Zone};
use crate::types::{Color, Letter, Mailbox, Piece, Position, Square, Wing};

impl Rules {
    /// The first rule that is not the same for both sides, once the ranks are swapped.
    fn asymmetric_rule(&self) -> Option<&'static str> {
        let size = self.size();
        // In a race to one rank, the sides are alike as they are.
        let differs = |zone: Zone| {
            let [white, black] = Color::ALL.map(|color| zone.squares(color, size));
            zone != Zone::TopRank && size.mirrored(white) != black
        };
        let castles = |color: Color| {
            let files = |wing| {
                let castle = self.homes[color as usize].castle(wing);
                (castle.king.file(), castle.rook.file())
            };
            Wing::ALL.map(files)
        };
        [
            ("promotions", self.promotions_of(Color::White) != self.promotions_of(Color::Black)),
            ("promotion_zone", differs(self.laws.promotion_zone)),
            ("drop_zone", differs(self.laws.drop_zone)),
            ("goal", differs(self.laws.goal)),
            ("castling", self.castles && castles(Color::White) != castles(Color::Black)),
        ]
        .into_iter()
        .find_map(|(name, differs)| differs.then_some(name))
    }
}

impl Position {
    /// Checks that [`Self::mirrored`] is the same game for the other side.
    ///
    /// # Errors
    /// If a rule differs between the sides, or a piece on the board, in a pocket or to come by
    /// promotion tells left from right. Black's steps are White's turned half a circle, so its image
    /// would move the other way.
    pub fn check_mirrors(&self, rules: &Rules) -> Result<(), RulesError> {
        if rules.is_standard() {
            return Ok(());
        } else if let Some(rule) = rules.asymmetric_rule() {
            return Err(RulesError::Lopsided(rule));
        }
        let is_present = |letter: Letter| {
            let pieces = Color::ALL.map(|color| letter.of(color));
            pieces
                .iter()
                .any(|&piece| self.squares_of(piece).any() || self.pockets.count(piece) > 0)
        };
        let pawns = rules.laws.pawns;
        // A promoted piece goes into a pocket as a pawn.
        let has_pawns = pawns.iter().any(is_present) || self.promoted().any();
        let can_come = |letter| pawns.has(letter) || rules.promotions().contains(&letter);
        let mut handed =
            rules.kinds().filter(|kind| !rules.orthodox && kind.strategy.is_handed(rules.size()));
        match handed.find(|kind| is_present(kind.letter) || has_pawns && can_come(kind.letter)) {
            Some(kind) => Err(RulesError::Handed(kind.name.clone())),
            None => Ok(()),
        }
    }

    /// Whether, castling aside, it would be the same game with left and right swapped.
    pub fn can_flip(&self, rules: &Rules) -> bool {
        let size = rules.size();
        let is_even = |zone: Zone| {
            let squares = zone.squares(Color::White, size);
            size.seen_by(Color::Black, squares) == size.mirrored(squares)
        };
        let zones = [rules.laws.promotion_zone, rules.laws.drop_zone, rules.laws.goal];
        rules.is_standard() || self.check_mirrors(rules).is_ok() && zones.into_iter().all(is_even)
    }

    /// The position with the colours and the ranks swapped.
    ///
    /// ```
    /// use chess::{Position, Rules, Validation};
    ///
    /// let rules = Rules::standard();
    /// let fen = "r3k3/8/8/3pP3/8/8/8/4K3 w q d6 0 9";
    /// let position = Position::from_fen(rules, fen, None, Validation::Reachable).unwrap();
    /// assert_eq!(position.mirrored(rules).fen(rules).as_str(), "4k3/8/8/8/3Pp3/8/8/R3K3 b Q d3 0 9");
    /// ```
    pub fn mirrored(&self, rules: &Rules) -> Self {
        let size = rules.size();
        let flip = |square: Square| square.mirrored(size.ranks());
        let swap = |piece: Piece| piece.letter().of(!piece.color());
        let mut image = Self {
            passed: self.passed.map(flip),
            ep_pawn: flip(self.ep_pawn),
            castlers: [self.castlers[1], self.castlers[0]].map(flip),
            checks: [self.checks[1], self.checks[0]],
            turn: !self.turn,
            pockets: Self::EMPTY.pockets,
            ..*self
        };
        image.place(
            rules,
            self.pieces().map(|(at, piece)| (flip(at), swap(piece))).collect::<Mailbox>(),
        );
        image.set_castling(size.mirrored(self.castling()));
        image.set_en_passant_marks(size.mirrored(self.en_passant_marks()));
        image.pockets.set_promoted(size.mirrored(self.promoted()));
        for color in Color::ALL {
            for (letter, count) in self.pocket(color) {
                *image.pockets.count_mut(letter.of(!color)) = count;
            }
        }
        image
    }
}
