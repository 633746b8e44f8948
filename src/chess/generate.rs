//! The legal move generator. Counting, listing and masking are all [`Sink`]s of this one routine.
//!
//! Checks and pins become masks on the targets of each piece. The cases that masks cannot express
//! (a rider aimed at the king, or a board without exactly one king) test each move in turn.

use super::castling::Castle;
use super::engine::Engine;
use super::layout::{Layout, Mailbox, Trait};
use super::piece::pawn;
use super::rules::ExoticThreats;
use super::scene::{Scene, pawn_attacks};
use super::{Bitboard, Color, Direction, Letter, MoveType, Play, PlayKind, Square};

/// Receives the legal moves, many at a time. Only `play` is required.
pub trait Sink {
    fn play(&mut self, play: Play);

    #[inline(always)]
    fn piece(&mut self, from: Square, targets: Bitboard) {
        for to in targets {
            self.play(Play { from, to, kind: PlayKind::Plain });
        }
    }

    /// Pawns that each arrive by `steps` times `step`.
    #[inline(always)]
    fn pawns(&mut self, step: Direction, steps: u8, targets: Bitboard) {
        for to in targets {
            let from = if steps == 2 { to.before(step).before(step) } else { to.before(step) };
            self.play(Play { from, to, kind: PlayKind::Plain });
        }
    }

    #[inline(always)]
    fn promotions(&mut self, from: Square, to: Square, letters: &[Letter]) {
        for &letter in letters {
            self.play(Play { from, to, kind: PlayKind::Promotion(letter) });
        }
    }
}

impl<F: FnMut(Play)> Sink for F {
    #[inline(always)]
    fn play(&mut self, play: Play) {
        self(play);
    }
}

pub struct Count(pub u64);

impl Sink for Count {
    #[inline(always)]
    fn play(&mut self, _: Play) {
        self.0 += 1;
    }

    #[inline(always)]
    fn piece(&mut self, _: Square, targets: Bitboard) {
        self.0 += u64::from(targets.len());
    }

    #[inline(always)]
    fn pawns(&mut self, _: Direction, _: u8, targets: Bitboard) {
        self.0 += u64::from(targets.len());
    }

    #[inline(always)]
    fn promotions(&mut self, _: Square, _: Square, letters: &[Letter]) {
        self.0 += letters.len() as u64;
    }
}

/// What the safety of the king leaves to the other pieces.
#[derive(Clone, Copy, PartialEq)]
struct Restraints {
    /// The squares that answer every check: all of them, when there is none.
    answers: Bitboard,
    /// The lines from the king to each pinner, pinner included.
    diagonal_pins: Bitboard,
    orthogonal_pins: Bitboard,
}

impl Restraints {
    const NONE: Self = Self {
        answers: Bitboard::FULL,
        diagonal_pins: Bitboard::EMPTY,
        orthogonal_pins: Bitboard::EMPTY,
    };

    #[inline(always)]
    fn pins(&self) -> Bitboard {
        self.diagonal_pins | self.orthogonal_pins
    }
}

impl<E: Engine> Scene<'_, E> {
    #[inline(always)]
    pub fn generate(&self, sink: &mut impl Sink) {
        if let Some(king) = self.layout.kings(self.us).single()
            && let Some(restraints) = self.restraints(king)
        {
            self.king_moves(king, restraints, sink);
            // Most positions have no check and no pin. Their copy of the code has no masks either.
            if restraints == Restraints::NONE {
                self.other_moves(king, Restraints::NONE, sink);
            } else {
                self.other_moves(king, restraints, sink);
            }
            for from in self.en_passant_takers() {
                for to in self.layout.en_passant {
                    sink.play(Play { from, to, kind: PlayKind::EnPassant });
                }
            }
        } else {
            // The layout is passed by value, so that the common path can keep it in registers.
            for play in test_each_move(self.engine, *self.layout, self.mailbox, self.us) {
                sink.play(play);
            }
        }
    }

    #[inline(always)]
    fn exotic_threats(&self, king: Square) -> &ExoticThreats {
        &self.engine.rules().exotic_threats[self.us as usize][king.index()]
    }

    /// `None` if a rider is aimed at the king.
    #[inline(always)]
    fn restraints(&self, king: Square) -> Option<Restraints> {
        let (layout, tables, theirs) = (self.layout, self.engine.tables(), self.theirs());
        let diagonals = tables.bishop[king.index()];
        let mut leapers = theirs
            & (tables.knight[king.index()] & layout.with(Trait::Jumps)
                | tables.pawn_attacks[self.us as usize][king.index()]
                    & layout.usual::<E>(Trait::Pawn)
                | tables.king[king.index()] & layout.usual::<E>(Trait::King));
        let mut sliders = theirs
            & (diagonals & layout.with(Trait::Diagonal)
                | tables.rook[king.index()] & layout.with(Trait::Orthogonal));
        for from in layout.exotic::<E>() & theirs & self.exotic_threats(king).king {
            let reach = self.movement(from).reach(from, MoveType::Attack);
            if reach.all().contains(king) {
                if reach.rides.contains(king) {
                    return None;
                }
                leapers |= from.bit().when(reach.leaps.contains(king));
                sliders |= from.bit().when(reach.slides.contains(king));
            }
        }
        let mut restraints = Restraints::NONE;
        if leapers.any() {
            // A leap cannot be blocked, and one move takes only one piece.
            restraints.answers = leapers.when(!leapers.several());
        }
        for from in sliders {
            let between = tables.between(king, from);
            let (blockers, line) = (between & layout.occupied(), between | from.bit());
            if blockers.several() {
                continue;
            } else if blockers.is_empty() {
                restraints.answers &= line;
            } else if diagonals.contains(from) {
                restraints.diagonal_pins |= line;
            } else {
                restraints.orthogonal_pins |= line;
            }
        }
        Some(restraints)
    }

    #[inline(always)]
    fn king_moves(&self, king: Square, restraints: Restraints, sink: &mut impl Sink) {
        let (engine, occupied, rank) = (self.engine, self.layout.occupied(), self.us.rank(0));
        let exotic = self.layout.exotic::<E>().contains(king);
        let steps = if exotic {
            self.targets(king).0
        } else {
            engine.tables().king[king.index()] & !self.ours()
        };
        // Whatever the files, all the squares between king and rook have to be empty.
        let rooks = engine.orthogonal(king, occupied) & self.layout.castling & Bitboard::rank(rank);
        if (steps | rooks).is_empty() {
            return;
        }
        let danger = self.danger(king, rooks.any(), exotic);
        sink.piece(king, steps & !danger);
        for rook in rooks {
            let castle = Castle { king, rook };
            let (empty, safe) = castle.paths(rank);
            // An exotic piece on the back rank may leap or ride along it, past king or rook.
            let unusual = (self.layout.exotic::<E>() & self.theirs() & Bitboard::rank(rank)).any();
            let legal = if unusual {
                self.castling_obstacle(castle).is_none()
            } else {
                // A rook that is pinned uncovers the king's end square.
                (empty & occupied | safe & danger | rook.bit() & restraints.orthogonal_pins)
                    .is_empty()
            };
            if legal {
                sink.play(castle.play());
            }
        }
    }

    /// The squares that they attack with our king lifted: at least those where it could go.
    #[inline(always)]
    fn danger(&self, king: Square, castling: bool, anywhere: bool) -> Bitboard {
        let (engine, layout, tables) = (self.engine, self.layout, self.engine.tables());
        let (theirs, occupied) = (self.theirs(), layout.occupied() ^ king.bit());
        let near = &tables.threats[usize::from(castling)][king.index()];
        let everywhere = Bitboard::FULL.when(anywhere);
        let mut danger = pawn_attacks(layout.usual::<E>(Trait::Pawn) & theirs, !self.us);
        for from in layout.usual::<E>(Trait::King) & theirs {
            danger |= tables.king[from.index()];
        }
        for from in layout.with(Trait::Jumps) & theirs & (near.jumps | everywhere) {
            danger |= tables.knight[from.index()];
        }
        for from in layout.with(Trait::Diagonal) & theirs & (near.diagonal | everywhere) {
            danger |= engine.diagonal(from, occupied);
        }
        for from in layout.with(Trait::Orthogonal) & theirs & (near.orthogonal | everywhere) {
            danger |= engine.orthogonal(from, occupied);
        }
        for from in layout.exotic::<E>()
            & theirs
            & (self.exotic_threats(king).zones[usize::from(castling)] | everywhere)
        {
            danger |= self.movement(from).targets(engine, from, occupied).1;
        }
        danger
    }

    #[inline(always)]
    fn other_moves(&self, king: Square, restraints: Restraints, sink: &mut impl Sink) {
        let (engine, layout, ours) = (self.engine, self.layout, self.ours());
        let Restraints { answers, diagonal_pins, orthogonal_pins } = restraints;
        let (occupied, allowed, free) =
            (layout.occupied(), answers & !ours, ours & !restraints.pins());
        self.pawn_moves(restraints, sink);
        for from in layout.with(Trait::Jumps) & free {
            sink.piece(from, engine.tables().knight[from.index()] & allowed);
        }
        for from in layout.with(Trait::Diagonal) & free {
            sink.piece(from, engine.diagonal(from, occupied) & allowed);
        }
        for from in layout.with(Trait::Orthogonal) & free {
            sink.piece(from, engine.orthogonal(from, occupied) & allowed);
        }
        // A slider cannot get from one pin line to another of the same type, so the union serves.
        for from in layout.with(Trait::Diagonal) & ours & diagonal_pins {
            sink.piece(from, engine.diagonal(from, occupied) & allowed & diagonal_pins);
        }
        for from in layout.with(Trait::Orthogonal) & ours & orthogonal_pins {
            sink.piece(from, engine.orthogonal(from, occupied) & allowed & orthogonal_pins);
        }
        let exotic = layout.exotic::<E>() & ours & !king.bit();
        let plain = exotic & free & !layout.with(Trait::Pawn);
        for from in plain {
            let (moves, attacks) = self.movement(from).targets(engine, from, occupied);
            sink.piece(from, (moves & !occupied | attacks & self.theirs()) & answers);
        }
        for from in exotic ^ plain {
            let mut targets = self.targets(from).0 & answers;
            if restraints.pins().contains(from) {
                // A leaper could reach another pin line, so it is held to its own.
                targets &= restraints.pins() & half_line(king, from);
            }
            self.emit(from, targets, sink);
        }
    }

    /// The moves of standard pawns, all at once.
    #[inline(always)]
    fn pawn_moves(&self, restraints: Restraints, sink: &mut impl Sink) {
        let Restraints { answers, diagonal_pins, orthogonal_pins } = restraints;
        let (us, empty) = (self.us, !self.layout.occupied());
        let pawns = self.layout.usual::<E>(Trait::Pawn) & self.ours();
        let (free, step) = (pawns & !restraints.pins(), pawn::STEP.seen_by(us));
        let [left, right] = [pawn::ATTACKS[0].seen_by(us), pawn::ATTACKS[1].seen_by(us)];
        let advance = |pins: Bitboard, step| free.shift(step) | (pawns & pins).shift(step) & pins;
        let single = advance(orthogonal_pins, step) & empty;
        let started = Bitboard::rank(us.rank(pawn::START_RANK - 1)).shift(step);
        sink.pawns(step, 2, (single & started).shift(step) & empty & answers);
        let mut arrivals = [
            (step, single & answers),
            (left, advance(diagonal_pins, left) & self.theirs() & answers),
            (right, advance(diagonal_pins, right) & self.theirs() & answers),
        ];
        if (pawns.shift(step) & self.last_rank()).any() {
            for (step, targets) in &mut arrivals {
                for to in *targets & self.last_rank() {
                    sink.promotions(to.before(*step), to, self.engine.rules().promotions());
                }
                *targets &= !self.last_rank();
            }
        }
        let [ahead, to_left, to_right] = arrivals;
        sink.pawns(step, 1, ahead.1);
        sink.pawns(left, 1, to_left.1);
        sink.pawns(right, 1, to_right.1);
    }

    /// Hands over the targets of one piece, as promotions where a pawn reaches the last rank.
    #[inline(always)]
    fn emit(&self, from: Square, targets: Bitboard, sink: &mut impl Sink) {
        let promoting =
            (targets & self.last_rank()).when(self.layout.with(Trait::Pawn).contains(from));
        sink.piece(from, targets ^ promoting);
        for to in promoting {
            sink.promotions(from, to, self.engine.rules().promotions());
        }
    }
}

/// The squares from `origin` through `through` to the edge.
#[inline(never)]
fn half_line(origin: Square, through: Square) -> Bitboard {
    origin.direction_to(through).map_or(Bitboard::EMPTY, |step| origin.ray(step).collect())
}

#[cold]
#[inline(never)]
pub(super) fn test_each_move<E: Engine>(
    engine: E,
    layout: Layout,
    mailbox: &Mailbox,
    us: Color,
) -> Vec<Play> {
    let scene = Scene { engine, layout: &layout, mailbox, us };
    let mut plays = Vec::with_capacity(64);
    for from in scene.ours() {
        let (plain, passed) = scene.targets(from);
        let safe =
            |kind| move |&to: &Square| scene.checkers_after(Play { from, to, kind }).is_empty();
        scene.emit(from, plain.into_iter().filter(safe(PlayKind::Plain)).collect(), &mut |play| {
            plays.push(play)
        });
        let kind = PlayKind::EnPassant;
        plays.extend(passed.into_iter().filter(safe(kind)).map(|to| Play { from, to, kind }));
    }
    if let Some(king) = layout.kings(us).single() {
        let castles =
            (layout.castling & scene.ours()).into_iter().map(|rook| Castle { king, rook });
        plays.extend(
            castles.filter(|&castle| scene.castling_obstacle(castle).is_none()).map(Castle::play),
        );
    }
    plays
}
