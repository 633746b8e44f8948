//! The terms of the evaluation, added up over the pieces of a position.

use chess::{Bitboard, Color, Lookup, Position, Rules, Square, SquareSet, Survey, Word};

use super::pair::Pair;
use super::profile::{BySquare, FAR, March, Profile};
use super::role::Role;
use super::weights::Weights;

/// The danger to a king counts by its square over this, up to the most that it can be.
const DANGER_SCALE: i32 = 256;
const MOST_DANGER: i32 = 600;

/// All that has been worked out from the rules.
pub struct Knowledge {
    pub weights: Weights,
    profiles: Vec<Profile>,
    /// The index of each piece's profile, by the low bits of its symbol.
    indices: [u8; 64],
    distances: Vec<BySquare<u8>>,
    files: BySquare<SquareSet>,
    neighbour_files: BySquare<SquareSet>,
    around: BySquare<SquareSet>,
    /// By colour: the squares just in front of a king, and those a rank further.
    shelters: [BySquare<[SquareSet; 2]>; 2],
    far_halves: [SquareSet; 2],
}

impl Knowledge {
    pub fn new(rules: &Rules, weights: Weights) -> Self {
        let size = rules.size();
        let board = size.squares();
        let mut known = Self {
            weights,
            profiles: Vec::new(),
            indices: [0; 64],
            distances: vec![[0; 128]; 128],
            files: [SquareSet::EMPTY; 128],
            neighbour_files: [SquareSet::EMPTY; 128],
            around: [SquareSet::EMPTY; 128],
            shelters: [[[SquareSet::EMPTY; 2]; 128]; 2],
            far_halves: [SquareSet::EMPTY; 2],
        };
        for &letter in rules.letters() {
            let role = Role::of(rules, letter);
            for piece in Color::ALL.map(|color| letter.of(color)) {
                known.indices[usize::from(piece.symbol() % 64)] = known.profiles.len() as u8;
                known.profiles.push(Profile::new(rules, &known.weights, piece, role));
            }
        }
        for at in board {
            let index = at.index();
            known.files[index] = SquareSet::file(at.file());
            known.around[index] = rules.around(at);
            for other in board {
                known.distances[index][other.index()] = at.distance_to(other);
                let files_apart = at.file().abs_diff(other.file());
                known.neighbour_files[index] |= other.set().when(files_apart == 1);
                for color in Color::ALL.into_iter().filter(|_| files_apart <= 1) {
                    let ahead = |ranks| {
                        size.rank(color, other.rank()) == size.rank(color, at.rank()) + ranks
                    };
                    let [near, far] = &mut known.shelters[color as usize][index];
                    *near |= other.set().when(ahead(1));
                    *far |= other.set().when(ahead(2));
                }
            }
            for color in Color::ALL {
                let is_far = size.rank(color, at.rank()) >= size.ranks() / 2;
                known.far_halves[color as usize] |= at.set().when(is_far);
            }
        }
        known
    }

    #[inline(always)]
    pub fn profile(&self, piece: chess::Piece) -> &Profile {
        &self.profiles[usize::from(self.indices[usize::from(piece.symbol() % 64)])]
    }

    #[inline(always)]
    pub fn distance(&self, from: Square, to: Square) -> u8 {
        self.distances[from.index()][to.index()] % 16
    }
}

/// What the terms come to for one side.
#[derive(Clone, Copy, Default)]
pub struct Total {
    pub score: Pair,
    /// The value of its pieces on the board, but for pawns.
    pub force: i32,
    pub moves: u32,
}

#[derive(Clone, Copy, Default)]
struct Side<W> {
    total: Total,
    pieces: Bitboard<W>,
    pawns: Bitboard<W>,
    passed: Bitboard<W>,
    king: Option<Square>,
    /// The king's square and those around it.
    ring: Bitboard<W>,
    king_attacks: Bitboard<W>,
    pawn_attacks: Bitboard<W>,
    pawn_span: Bitboard<W>,
    /// What all but the king attack, and what they attack twice.
    attacks: Bitboard<W>,
    twice: Bitboard<W>,
    /// By tier: its pieces, what they attack, and where they can go to give check.
    tiers: [Bitboard<W>; 4],
    tier_attacks: [Bitboard<W>; 4],
    checks: [Bitboard<W>; 4],
    /// The danger that it brings to the other king.
    menace: Pair,
}

impl<W: Word> Side<W> {
    #[inline(always)]
    fn add_attacks(&mut self, attacks: Bitboard<W>) {
        self.twice |= self.attacks & attacks;
        self.attacks |= attacks;
    }

    #[inline(always)]
    fn guards(&self) -> Bitboard<W> {
        self.attacks | self.king_attacks
    }
}

#[derive(Clone, Copy)]
pub struct Terms<'a> {
    pub known: &'a Knowledge,
    pub rules: &'a Rules,
    pub position: &'a Position,
}

impl Survey for Terms<'_> {
    /// By colour.
    type Output = [Total; 2];

    #[inline(always)]
    fn run<W: Word>(self, lookup: impl Lookup<W>) -> [Total; 2] {
        let mut black = self.side(lookup, Color::Black);
        let mut white = self.side(lookup, Color::White);
        self.pawns(&mut black, &white);
        self.pawns(&mut white, &black);
        self.pieces(lookup, Color::Black, &mut black, &white);
        self.pieces(lookup, Color::White, &mut white, &black);
        let mut totals = [black.total, white.total];
        for (color, us, them) in [(Color::Black, &black, &white), (Color::White, &white, &black)] {
            totals[color as usize].score += self.threats(us, them)
                + self.passed_pawns(color, us, them)
                + self.attack(lookup, color, us, them)
                + self.aims(color);
        }
        totals
    }
}

impl<'a> Terms<'a> {
    #[inline(always)]
    fn pawn(self, at: Square) -> Option<(&'a Profile, &'a March)> {
        let profile = self.known.profile(self.position.piece_at(at)?);
        Some((profile, profile.march.get(at.index())?))
    }

    /// A side's king, and what its pawns attack.
    #[inline(always)]
    fn side<W: Word>(self, lookup: impl Lookup<W>, color: Color) -> Side<W> {
        let Self { known, position, .. } = self;
        let mut side = Side::<W> {
            pieces: position.side(color).cast(),
            pawns: position.pawns(color).cast(),
            king: position.king(color),
            ..Side::default()
        };
        for at in side.pawns {
            if let Some((_, march)) = self.pawn(at) {
                side.add_attacks(march.attacks.cast());
                side.pawn_span |= march.span.cast();
            }
        }
        side.pawn_attacks = side.attacks;
        side.tier_attacks[0] = side.attacks;
        if let Some(at) = side.king
            && let Some(king) = position.piece_at(at)
        {
            let profile = known.profile(king);
            side.ring = known.around[at.index()].cast() | at.bit();
            side.king_attacks = lookup.targets(king, at, position.occupied().cast()).1;
            side.total.score = profile.standing[at.index()] + self.file(profile.role, color, at);
            let shelter = known.shelters[color as usize][at.index()];
            for (squares, weight) in shelter.into_iter().zip(known.weights.shelter) {
                side.total.score += weight * (side.pawns & squares.cast()).len();
            }
        }
        side
    }

    #[inline(always)]
    fn file(self, role: Role, color: Color, at: Square) -> Pair {
        let weights = &self.known.weights;
        let file = self.known.files[at.index()];
        if (self.position.pawns(color) & file).any() || self.rules.laws().pawns.is_empty() {
            return Pair::default();
        }
        let is_open = (self.position.pawns(!color) & file).is_empty();
        weights.half_open_file[role as usize] + weights.open_file[role as usize] * is_open
    }

    #[inline(always)]
    fn placed<W>(self, profile: &Profile, at: Square, us: &Side<W>, them: &Side<W>) -> Pair {
        let mut score = profile.standing[at.index()];
        if let Some(king) = them.king {
            score += profile.approach[usize::from(self.known.distance(king, at))];
        }
        if let Some(king) = us.king {
            score += profile.escort[usize::from(self.known.distance(king, at))];
        }
        score
    }

    #[inline(always)]
    fn pawns<W: Word>(self, us: &mut Side<W>, them: &Side<W>) {
        let known = self.known;
        let [isolated, doubled, backward] = known.weights.weak_pawn;
        let [guarded, abreast, guarded_far, abreast_far] = known.weights.linked_pawn;
        let mut score = Pair::default();
        for at in us.pawns {
            let Some((profile, march)) = self.pawn(at) else { continue };
            let fellows = us.pawns & known.neighbour_files[at.index()].cast();
            let is_doubled = (us.pawns & march.path.cast()).any();
            score += self.placed(profile, at, us, them) + doubled * is_doubled;
            if fellows.is_empty() {
                score += isolated;
            } else if (fellows & Bitboard::rank(at.rank())).any() {
                score += abreast + abreast_far * march.advance / 64;
            } else if !us.pawn_span.contains(at) {
                score += backward;
            }
            score += (guarded + guarded_far * march.advance / 64) * us.pawn_attacks.contains(at);
            us.passed |=
                at.bit().when(!is_doubled && (them.pawns & march.stoppers.cast()).is_empty());
        }
        us.total.score += score;
    }

    #[inline(always)]
    fn pieces<W: Word>(
        self,
        lookup: impl Lookup<W>,
        color: Color,
        us: &mut Side<W>,
        them: &Side<W>,
    ) {
        let Self { known, position, rules } = self;
        let weights = &known.weights;
        let occupied = us.pieces | them.pieces;
        let outposts = us.pawn_attacks & !them.pawn_span & known.far_halves[color as usize].cast();
        let mut shaded = Bitboard::<W>::EMPTY;
        let mut score = Pair::default();
        for at in us.pieces & !us.pawns & !position.kings(color).cast() {
            let Some(piece) = position.piece_at(at) else { continue };
            let profile = known.profile(piece);
            let tier = profile.tier % 4;
            let (moves, attacks) = lookup.targets(piece, at, occupied);
            let reach = moves & !occupied | attacks & them.pieces;
            let count = ((reach | attacks & moves & !us.pawns) & !them.pawn_attacks).len();
            us.total.force += profile.value;
            us.total.moves += reach.len();
            us.add_attacks(attacks);
            us.tiers[tier] |= at.bit();
            us.tier_attacks[tier] |= attacks;
            shaded |= at.bit().when(profile.role == Role::ShadedSlider);
            score += self.placed(profile, at, us, them)
                + profile.mobility[count.min(31) as usize]
                + self.file(profile.role, color, at)
                + weights.outpost[tier] * outposts.contains(at);
            let Some(king) = them.king else { continue };
            let hits = (attacks & them.ring).len();
            us.menace +=
                weights.attacker[profile.role as usize] * (hits > 0) + weights.exposure[0] * hits;
            let sources = profile.sources[king.index()].cast();
            if (reach & sources).any() {
                // The other side's piece goes the same ways backwards.
                let back = lookup.targets(piece.letter().of(!color), king, occupied).1;
                us.checks[tier] |= reach & sources & back;
            }
            if sources.contains(at) {
                let between = (rules.between(at, king).cast() & occupied).len();
                match (profile.role == Role::Hopper, between) {
                    (false, 1) => score += weights.aimed[0],
                    (true, 0) => score += weights.aimed[1],
                    (true, 2) => score += weights.aimed[2],
                    _ => {}
                }
            }
        }
        let has_both = (shaded & Bitboard::dark()).any() && (shaded & !Bitboard::dark()).any();
        us.total.score += score + weights.both_shades[0] * has_both;
    }

    #[inline(always)]
    fn threats<W: Word>(self, us: &Side<W>, them: &Side<W>) -> Pair {
        let weights = &self.known.weights;
        let mut score = Pair::default();
        let mut dearer = Bitboard::EMPTY;
        for tier in (0..3).rev() {
            dearer |= them.tiers[tier + 1];
            score += weights.threat[tier] * (dearer & us.tier_attacks[tier]).len();
        }
        let loose = us.guards() & !them.guards();
        score
            + weights.loose[0] * (loose & them.pawns).len()
            + weights.loose[1] * (loose & (dearer | them.tiers[0])).len()
    }

    #[inline(always)]
    fn passed_pawns<W: Word>(self, color: Color, us: &Side<W>, them: &Side<W>) -> Pair {
        let Self { known, position, .. } = self;
        let weights = &known.weights;
        let [blocked, free, own_king, other_king] = weights.passed_detail;
        let occupied = us.pieces | them.pieces;
        let mut score = Pair::default();
        for at in us.passed {
            let Some((profile, march)) = self.pawn(at) else { continue };
            let Some(next) = march.next.filter(|_| march.steps < FAR) else { continue };
            let steps = march.steps.min(5);
            let distance =
                |king: Option<Square>| king.map_or(4, |k| known.distance(k, next).min(5));
            let is_blocked = occupied.contains(next);
            let detail = blocked * is_blocked
                + free * (!is_blocked && !them.guards().contains(next))
                + own_king * (i32::from(distance(us.king)) - 3)
                + other_king * (i32::from(distance(them.king)) - 3);
            let urgency = [8, 6, 4, 2, 0][usize::from(steps - 1)];
            let mut bonus = weights.passed[usize::from(steps - 1)] + detail * urgency / 6;
            if them.total.force == 0
                && (march.path.cast() & occupied).is_empty()
                && let Some(king) = them.king
                && let Some(end) = march.end
                && known.distance(king, end) > march.steps + u8::from(position.turn() != color)
            {
                bonus += weights.runaway[0];
            }
            score += bonus * profile.promise / 100;
        }
        score
    }

    /// What the danger to the other king is worth.
    #[inline(always)]
    fn attack<W: Word>(
        self,
        lookup: impl Lookup<W>,
        color: Color,
        us: &Side<W>,
        them: &Side<W>,
    ) -> Pair {
        let Self { known, position, rules } = self;
        let weights = &known.weights;
        let laws = rules.laws();
        let Some(king) = them.king.filter(|_| laws.checks) else { return Pair::default() };
        let occupied = us.pieces | them.pieces;
        let weak = us.attacks & !them.attacks;
        let flights = them.king_attacks & !them.pieces & !us.guards();
        let mut danger = us.menace
            + weights.exposure[0] * (us.pawn_attacks & them.ring).len()
            + weights.exposure[1] * (weak & them.ring).len()
            + weights.exposure[2] * flights.len()
            + weights.exposure[3];
        let safe = !them.guards() | weak & us.twice;
        for (checks, weight) in us.checks.into_iter().zip(weights.safe_check) {
            danger += weight * (checks & safe).any();
        }
        let mut share = Pair::both(100);
        if laws.drops {
            let open = (!them.guards() | weak) & !occupied;
            for (letter, count) in position.pocket(color) {
                let checks = lookup.targets(letter.of(!color), king, occupied).1 & open;
                danger +=
                    weights.drop_danger[0] * count.min(2) + weights.drop_danger[1] * checks.any();
            }
            danger += weights.drop_danger[2] * (them.ring & !occupied & !them.attacks).len();
            share = share.percent(weights.danger_share[0]);
        }
        if laws.explosions {
            danger += weights.blast_danger[0] * (them.ring & them.pieces & us.attacks).len();
        }
        if laws.checks_to_win.is_some() {
            share = share.percent(weights.danger_share[1]);
        }
        if position.piece_at(king).is_some_and(|k| known.profile(k).role == Role::ConfinedRoyal) {
            share = share.percent(weights.danger_share[2]);
        }
        let squared = |danger: i32| danger.clamp(0, MOST_DANGER).pow(2) / DANGER_SCALE;
        Pair(squared(danger.0), squared(danger.1)).percent(share)
    }

    /// Pockets, and progress towards a win that is no mate.
    #[inline(always)]
    fn aims(self, color: Color) -> Pair {
        let Self { known, position, rules } = self;
        let laws = rules.laws();
        let mut score = Pair::default();
        if laws.drops {
            for (letter, count) in position.pocket(color) {
                score += known.profile(letter.of(color)).in_pocket * count;
            }
        }
        if let Some(needed) = laws.checks_to_win
            && let given @ 1.. = position.checks_given(color)
        {
            let left = usize::from(needed.saturating_sub(given).max(1));
            let weights = known.weights.checks;
            score += weights.get(left - 1).copied().unwrap_or(weights[2] * given / 4);
        }
        if rules.goal(color).any() {
            score += self.goal(color);
        }
        score
    }

    /// As many pieces count as must arrive, the nearest first.
    #[inline(never)]
    fn goal(self, color: Color) -> Pair {
        let Self { known, position, rules } = self;
        let weights = &known.weights;
        let laws = rules.laws();
        let mut by_steps = [0; FAR as usize + 1];
        for at in position.side(color) {
            let table = position.piece_at(at).and_then(|p| known.profile(p).to_goal.as_ref());
            if let Some(steps) = table {
                by_steps[usize::from(steps[at.index()])] += 1;
            }
        }
        by_steps[usize::from(FAR)] = laws.goal_count;
        let step = weights.goal_step[usize::from(!laws.checks)];
        let mut wanted = laws.goal_count;
        let mut score = Pair::default();
        for (steps, count) in by_steps.into_iter().enumerate() {
            let counted = count.min(wanted);
            let near = weights.goal.get(steps.max(1) - 1).copied().unwrap_or_default();
            score += (near + step * steps as i32 + weights.goal[4] * (steps == 0)) * counted;
            wanted -= counted;
        }
        score / i32::from(laws.goal_count)
    }
}
