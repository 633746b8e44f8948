//! Matching a written move against a position, and writing SAN.

use super::syntax::{Ambiguity, Notation, Pattern};
use super::xiangqi::Relative;
use crate::movegen::{Sight, with_baseline, with_kernel};
use crate::position::{Kernel, Set};
use crate::rules::{MoveType, Rules};
use crate::types::{Ascii, Bitboard, Letter, Play, PlayKind, Position, Square, SquareSet, Wing};
use crate::variant;

/// The longest is such as `Sa10xb10=Q#`, and there is room to write a whole word for each square.
pub type San = Ascii<16>;

/// A supply of written moves, for [`Position::follow`].
pub trait MoveFeed {
    /// The next move, if it has one of the [common](Pattern::parse_word) shapes. Apart from the others,
    /// those stay in registers.
    fn common(&mut self) -> Option<Pattern>;

    /// The same move in any shape, if `common` has not settled it, or `None` to stop.
    fn other(&mut self) -> Option<Notation>;

    /// The last move was legal, and has been made.
    fn made(&mut self, play: Play);
}

impl Position {
    /// The one legal play that `notation` can mean. A pass out of check counts.
    pub fn resolve(&self, rules: &Rules, notation: Notation) -> Option<Play> {
        with_kernel!(rules, |kernel| self.resolve_with(kernel, notation))
    }

    /// Makes moves for as long as `feed` has them and they are legal. One call for many moves spares each
    /// the choice of kernel.
    #[inline]
    pub fn follow(&mut self, rules: &Rules, feed: &mut impl MoveFeed) {
        with_kernel!(rules, |kernel| {
            loop {
                let play = if let Some(pattern) = feed.common()
                    && let Some(from) = self.candidates_with(kernel, pattern).single()
                    && let Ok(play) = self.judge_step(kernel, from, pattern.to, None, None)
                {
                    play
                } else {
                    std::hint::cold_path();
                    let play = feed.other().and_then(|notation| self.resolve(rules, notation));
                    let Some(play) = play else { break };
                    play
                };
                self.apply_with(kernel, play);
                feed.made(play);
            }
        });
    }

    #[inline(always)]
    fn resolve_with<K: Kernel>(&self, kernel: K, notation: Notation) -> Option<Play> {
        let rules = kernel.rules();
        match notation {
            Notation::Piece(pattern) => self.resolve_pattern(kernel, pattern),
            Notation::Squares(mv) => self.playable(rules, mv),
            Notation::Castle(wing) => {
                self.judge_castle(rules, self.turn, self.castle(rules, self.turn, wing)?).ok()
            }
            Notation::Relative(relative) => self.resolve_relative(rules, relative),
        }
    }

    #[inline(always)]
    fn resolve_pattern<K: Kernel>(&self, kernel: K, pattern: Pattern) -> Option<Play> {
        let rules = kernel.rules();
        let mut candidates = self.candidates_with(kernel, pattern);
        if candidates.is_empty() {
            candidates = self.candidates_with(kernel, self.reconsider(rules, pattern));
        }
        let mut found = None;
        for from in candidates {
            if let Ok(play) = self.judge_step(kernel, from, pattern.to, pattern.promotion, None)
                && found.replace(play).is_some()
            {
                return None;
            }
        }
        found
    }

    #[inline(never)]
    fn resolve_relative(&self, rules: &Rules, relative: Relative) -> Option<Play> {
        let mut legal = relative.moves(rules, self).filter_map(|mv| self.playable(rules, mv));
        legal.next().filter(|_| legal.next().is_none())
    }

    /// The mover's pieces that fit the pattern and could reach its target on an empty board.
    pub(crate) fn candidates(&self, rules: &Rules, pattern: Pattern) -> SquareSet {
        with_baseline!(rules, |kernel| self.candidates_with(kernel, pattern).wide())
    }

    #[inline(always)]
    fn candidates_with<K: Kernel>(&self, kernel: K, pattern: Pattern) -> Set<K> {
        let piece = pattern.letter.of(self.turn);
        let sources = pattern.sources.cast() & kernel.movement(piece).sources(pattern.to);
        self.mailbox.squares_of(piece) & sources
    }

    /// The second reading of a pattern that has no candidates, if that one has some.
    #[cold]
    pub(crate) fn reconsider(&self, rules: &Rules, pattern: Pattern) -> Pattern {
        let pawn = Letter::PAWN.of(self.turn);
        let second = match pattern.ambiguity {
            Ambiguity::PawnOrBishop => {
                Pattern { letter: Letter::BISHOP, sources: Bitboard::FULL, ..pattern }
            }
            Ambiguity::PawnFile if self.piece_at(pattern.to).is_none() => {
                let steps_there = |&from: &Square| {
                    Sight::new(rules, pawn, from).range(MoveType::Move).contains(pattern.to)
                };
                Pattern {
                    sources: self.squares_of(pawn).into_iter().filter(steps_there).collect(),
                    ..pattern
                }
            }
            _ => pattern,
        };
        if self.candidates(rules, pattern).is_empty() && self.candidates(rules, second).any() {
            second
        } else {
            pattern
        }
    }

    /// The SAN of a legal play.
    pub fn san(&self, rules: &Rules, play: Play) -> San {
        with_kernel!(rules, |kernel| {
            let mut san = San::EMPTY;
            match play.kind {
                PlayKind::Pass => return San::new([b'-'; 16], 2),
                PlayKind::Castle(_) => {
                    let wing = Wing::of(play.to, play.from);
                    san.extend(if wing == Wing::King { b"O-O" } else { b"O-O-O" });
                }
                PlayKind::Drop(letter) => {
                    write_letter(kernel, letter, &mut san);
                    san.push(b'@');
                    san.extend(play.to.name().as_bytes());
                }
                _ => self.write_step(kernel, play, &mut san),
            }
            let mut next = *self;
            next.apply_with(kernel, play);
            let check = next.seen_by(kernel, next.turn).checkers().any();
            // A variant can be won without a check.
            let won = (check || variant::has_own_code(kernel))
                && next.legal_move_count(rules) == 0
                && next.outcome_without_moves(rules).winner.is_some();
            if won || check {
                san.push(if won { b'#' } else { b'+' });
            }
            san
        })
    }

    /// Legal plays that follow each other, numbered: `1... e5 2. Nf3`.
    pub fn line_san(&self, rules: &Rules, plays: &[Play]) -> String {
        let mut position = *self;
        let mut words = Vec::new();
        for &play in plays {
            let number = position.fullmove_number;
            let san = position.san(rules, play);
            words.push(match (position.turn.is_white(), words.is_empty()) {
                (true, _) => format!("{number}. {san}"),
                (false, true) => format!("{number}... {san}"),
                (false, false) => san.to_string(),
            });
            position.apply(rules, play);
        }
        words.join(" ")
    }

    #[cfg_attr(not(quick_build), inline(always))]
    fn write_step<K: Kernel>(&self, kernel: K, play: Play, san: &mut San) {
        let from = play.from;
        let to = play.to;
        let promotion = play.promotion();
        let letter = self.piece_at(from).map_or(Letter::PAWN, |piece| piece.letter());
        let pattern =
            Pattern { letter, sources: !from.bit(), to, promotion, ambiguity: Ambiguity::None };
        let mut rivals: Set<K> = Bitboard::EMPTY;
        for rival in self.candidates_with(kernel, pattern) {
            rivals |= rival.bit().when(self.judge_step(kernel, rival, to, promotion, None).is_ok());
        }
        let capture = self.captured(play).is_some();
        let same_file = (rivals & Bitboard::file(from.file())).any();
        let (file, rank) = if !write_letter(kernel, letter, san) {
            // Only a custom pawn has a rival on its file, or captures along it.
            let rank = same_file || capture && from.file() == to.file();
            (rank || from.file() != to.file(), rank)
        } else {
            (
                rivals.any() && (!same_file || (rivals & Bitboard::rank(from.rank())).any()),
                same_file,
            )
        };
        let (name, length) = from.spelling();
        san.push_if(file, name as u8);
        san.push_word(name >> 8, if rank { length - 1 } else { 0 });
        san.push_if(capture, b'x');
        let (name, length) = to.spelling();
        san.push_word(name, length);
        if let Some(letter) = promotion {
            san.extend(&[b'=', letter.upper()]);
        }
    }
}

/// Writes the letter of a kind, unless it is the pawn `p`. Returns whether it did.
#[inline(always)]
fn write_letter<K: Kernel>(kernel: K, letter: Letter, san: &mut San) -> bool {
    let is_written = letter != Letter::PAWN || !kernel.laws().pawns.has(letter);
    let written = if K::WIDE { kernel.rules().grammar().written(letter) } else { letter };
    san.push_if(is_written, written.upper());
    is_written
}
