//! Who is to blame for a repetition: perpetual check, and the chase of xiangqi. Programs disagree on
//! what a chase is, and this follows Fairy-Stockfish's reading of the Asian rules.

use super::board::Board;
use crate::movegen::Sight;
use crate::rules::{Rules, Worth};
use crate::types::{Color, Letter, Play, PlayKind, Position, Square, SquareSet};

const ADVISOR: Letter = Letter::from_ascii(b'a').unwrap();
const CANNON: Letter = Letter::from_ascii(b'c').unwrap();

/// One move, between its two positions.
#[derive(Clone, Copy)]
struct Ply<'a> {
    rules: &'a Rules,
    before: Position,
    play: Play,
    after: Position,
}

impl Board {
    /// For a position that has stood as often as the laws ask: what it is worth to the side to move,
    /// if one side or both brought it back by checks or by chasing.
    pub fn perpetual(&self) -> Option<Worth> {
        let laws = &self.rules().laws;
        let earlier = usize::from(laws.repetitions.filter(|_| laws.judge_perpetuals())?) - 1;
        let key = self.key();
        let mut repeats = self.earlier_keys().enumerate().filter(|&(_, other)| other == key);
        self.blame(repeats.nth(earlier - 1)?.0 + 1)
    }

    /// The same for the last `span` plies, which lead from this position back to it.
    pub fn blame(&self, span: usize) -> Option<Worth> {
        let rules = &**self.rules();
        // The latest first, and with the move that first led to the position, if there is one.
        let plies =
            self.earlier().take(span + 1).scan(*self.position(), |after, (before, play)| {
                Some(Ply { rules, before, play, after: std::mem::replace(after, before) })
            });
        let plies: Vec<Ply> = plies.collect();
        let verdict =
            |offends: &dyn Fn(&[Ply]) -> bool| match (offends(&plies), offends(&plies[1..span])) {
                (false, false) => None,
                (true, false) => Some(Worth::Win),
                (false, true) => Some(Worth::Loss),
                (true, true) => Some(Worth::Draw),
            };
        let checks = |plies: &[Ply]| plies.iter().step_by(2).all(|ply| ply.after.is_check(rules));
        let by_check = rules.laws.perpetual_check.then(|| verdict(&checks)).flatten();
        by_check.or_else(|| rules.laws.perpetual_chase.then(|| verdict(&chases)).flatten())
    }
}

/// Whether every other ply, from the first, chases one and the same piece. The latest come first.
fn chases(plies: &[Ply]) -> bool {
    let mut prey = SquareSet::FULL;
    for pair in plies.chunks(2) {
        prey &= pair[0].chased();
        if prey.is_empty() {
            return false;
        } else if let [_, Ply { play, .. }] = pair
            && prey.contains(play.to)
        {
            prey = prey & !play.to.bit() | play.from.bit();
        }
    }
    true
}

impl Ply<'_> {
    fn victim(&self) -> Color {
        self.after.turn
    }

    fn letter(&self, square: Square) -> Letter {
        self.after.piece_at(square).map_or(Letter::PAWN, |piece| piece.letter())
    }

    fn attacks(&self, from: Square, occupied: SquareSet) -> SquareSet {
        let sight = self.after.piece_at(from).map(|piece| Sight::new(self.rules, piece, from));
        sight.map_or(SquareSet::EMPTY, |sight| sight.attacks(occupied))
    }

    fn victims(&self, letters: &[Letter]) -> SquareSet {
        let pieces = letters.iter().map(|letter| self.after.squares_of(letter.of(self.victim())));
        pieces.fold(SquareSet::EMPTY, |all, some| all | some)
    }

    /// The pieces that it is forbidden to chase: all but the general, and soldiers short of the river.
    fn chaseable(&self) -> SquareSet {
        let size = self.rules.size();
        let is_home = |at: &Square| size.rank(self.victim(), at.rank()) < size.ranks() / 2;
        let uncrossed: SquareSet =
            self.victims(&[Letter::PAWN]).into_iter().filter(is_home).collect();
        self.after.side(self.victim()) & !(uncrossed | self.after.kings(self.victim()))
    }

    /// The victim's pieces that the move newly threatens to win.
    fn chased(&self) -> SquareSet {
        let Play { from, to, kind: PlayKind::Plain } = self.play else { return SquareSet::EMPTY };
        let Self { rules, before, after, .. } = self;
        let occupied = after.occupied();
        let shields = shields(rules, after, self.victim());
        let pinned = shields | self.held_by_facing();
        let mut chased = SquareSet::EMPTY;
        for attacker in after.side(!self.victim()) {
            let mut fresh = self.attacks(attacker, occupied);
            if attacker != to {
                fresh &= !self.attacks(attacker, before.occupied());
            } else if matches!(self.letter(to), Letter::ROOK | CANNON) {
                let is_along_rank = from.rank() == to.rank();
                fresh &= !if is_along_rank {
                    SquareSet::rank(to.rank())
                } else {
                    SquareSet::file(to.file())
                };
            }
            // Generals and soldiers may chase.
            if !matches!(self.letter(attacker), Letter::KING | Letter::PAWN) {
                chased |= self.won_by(attacker, fresh & self.chaseable(), pinned);
            }
        }
        let new_shields = shields & !self::shields(rules, before, self.victim());
        for shield in new_shields {
            let attacks = self.attacks(shield, occupied);
            chased |= match after.side(self.victim()).contains(shield) {
                true => self.left_unguarded(attacks),
                false => self.won_with_check(shield, attacks),
            };
        }
        chased
    }

    /// Those of `targets` that the attacker threatens to win, and not just to trade for.
    fn won_by(&self, attacker: Square, targets: SquareSet, pinned: SquareSet) -> SquareSet {
        let Self { rules, after, .. } = self;
        let letter = self.letter(attacker);
        let stronger: &[Letter] = match letter {
            Letter::KNIGHT | CANNON => &[Letter::ROOK],
            Letter::BISHOP | ADVISOR => &[Letter::ROOK, Letter::KNIGHT, CANNON],
            _ => &[],
        };
        let occupied = after.occupied();
        let is_hobbling = rules.around(attacker).into_iter().any(|at| {
            occupied.contains(at) && at.file() != attacker.file() && at.rank() != attacker.rank()
        });
        let is_offer = |target: Square| match letter {
            _ if self.letter(target) != letter => false,
            Letter::KNIGHT if is_hobbling => self.attacks(target, occupied).contains(attacker),
            _ => !pinned.contains(target),
        };
        let is_unguarded = |target: Square| {
            let occupied = occupied ^ attacker.bit();
            let guards = after.attackers_among(rules, self.victim(), target, occupied) & !pinned;
            let would_face = |king: Square| {
                (king.file() == target.file() || king.rank() == target.rank())
                    && (rules.between(king, target) & occupied).is_empty()
            };
            guards.is_empty()
                || !rules.laws.facing_kings
                    && guards == after.kings(self.victim())
                    && after.king(!self.victim()).is_some_and(would_face)
        };
        let free = targets.into_iter().filter(|&target| !is_offer(target) && is_unguarded(target));
        free.collect::<SquareSet>() | targets & self.victims(stronger)
    }

    /// The victim's one other piece on the file of both generals.
    fn held_by_facing(&self) -> SquareSet {
        let Some(king) = self.after.king(!self.victim()) else { return SquareSet::EMPTY };
        let own = SquareSet::file(king.file()) & self.after.side(self.victim());
        let others = own & !self.after.kings(self.victim());
        others.when(!self.rules.laws.facing_kings && own != others && !others.several())
    }

    /// The pieces under attack among those that a piece guarded, which has just been pinned.
    fn left_unguarded(&self, guarded: SquareSet) -> SquareSet {
        let chaser = !self.victim();
        let free = !shields(self.rules, &self.after, chaser);
        let is_attacked =
            |&at: &Square| (self.after.attackers(self.rules, chaser, at) & free).any();
        (guarded & self.chaseable()).into_iter().filter(is_attacked).collect()
    }

    /// The pieces among `attacks` that the chaser's `shield` can take with a discovered check, unless
    /// the general would take it back.
    fn won_with_check(&self, shield: Square, attacks: SquareSet) -> SquareSet {
        let Self { rules, after, .. } = self;
        let kings = after.kings(self.victim());
        let guarded = kings.union_of(|king| self.attacks(king, after.occupied()));
        let occupied = after.occupied() & !(kings | shield.bit());
        let is_won = |&at: &Square| {
            !guarded.contains(at)
                || after.attackers_among(rules, !self.victim(), at, occupied).any()
        };
        (attacks & after.side(self.victim())).into_iter().filter(is_won).collect()
    }
}

/// The pieces of either side that would uncover a check on the king of `color` by leaving.
fn shields(rules: &Rules, position: &Position, color: Color) -> SquareSet {
    let Some(king) = position.king(color) else { return SquareSet::EMPTY };
    let occupied = position.occupied();
    let aimed = position.pieces().filter(|(_, piece)| piece.color() != color);
    let aimed =
        aimed.map(|(from, piece)| (from, piece.letter() == CANNON, Sight::new(rules, piece, from)));
    let aimed: Vec<_> = aimed
        .filter(|(_, _, sight)| sight.distant().contains(king) && !sight.hits(king, occupied))
        .collect();
    let direct: SquareSet =
        aimed.iter().filter(|(_, hops, _)| !hops).map(|aimed| aimed.0).collect();
    aimed.iter().fold(SquareSet::EMPTY, |all, &(_, hops, sight)| {
        let blockers = sight.way(king) & occupied & !direct.when(!hops);
        all | blockers.when(blockers.len() == 1 + u32::from(hops))
    })
}
