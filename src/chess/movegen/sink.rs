//! Counting, listing and masking are all [`Sink`]s of the one generator.

use crate::types::{Bitboard, Direction, Letter, Play, PlayKind, Square, SquareSet, Word};

/// Receives the legal moves, many at a time. Only `play` is required.
pub trait Sink {
    /// One legal play.
    fn play(&mut self, play: Play);

    /// Plain plays of one piece, up to h8. A piece can come in several calls.
    #[inline(always)]
    fn piece(&mut self, from: Square, targets: Bitboard) {
        for to in targets {
            self.play(Play { from, to, kind: PlayKind::Plain });
        }
    }

    /// Plain plays of one piece on a board of any size.
    #[inline(always)]
    fn wide_piece(&mut self, from: Square, targets: SquareSet) {
        for to in targets {
            self.play(Play { from, to, kind: PlayKind::Plain });
        }
    }

    /// Pawns that each arrive by `steps` times `step`.
    #[inline(always)]
    fn pawns(&mut self, step: Direction, steps: u8, targets: Bitboard) {
        for to in targets {
            self.play(pawn_play(step, steps, to));
        }
    }

    /// The same on a board of any size, for pawns that go straight ahead by `step`.
    #[inline(always)]
    fn wide_pawns(&mut self, step: Direction, steps: u8, targets: SquareSet) {
        for to in targets {
            if let Some(from) = to.ray(step.reversed()).nth(usize::from(steps - 1)) {
                self.play(Play { from, to, kind: PlayKind::Plain });
            }
        }
    }

    /// A pawn's move, once for each letter that it can become.
    #[inline(always)]
    fn promotions(&mut self, from: Square, to: Square, letters: &[Letter]) {
        for &letter in letters {
            self.play(Play { from, to, kind: PlayKind::Promotion(letter) });
        }
    }

    /// The drops of one kind from the pocket.
    #[inline]
    fn drops<W: Word>(&mut self, letter: Letter, targets: Bitboard<W>) {
        for to in targets {
            self.play(Play { from: to, to, kind: PlayKind::Drop(letter) });
        }
    }
}

impl<F: FnMut(Play)> Sink for F {
    #[inline(always)]
    fn play(&mut self, play: Play) {
        self(play);
    }
}

/// Makes room for each piece's plays at once.
pub struct List<'a>(pub &'a mut Vec<Play>);

impl List<'_> {
    #[inline(always)]
    fn extend<W: Word>(&mut self, targets: Bitboard<W>, play: impl Fn(Square) -> Play) {
        let mut left = targets.0;
        self.0.extend((0..targets.len()).map(|_| {
            let to = Square::new(left.trailing_zeros() as u8);
            left = left & left.wrapping_sub(W::ONE);
            play(to)
        }));
    }
}

impl Sink for List<'_> {
    #[inline(always)]
    fn play(&mut self, play: Play) {
        self.0.push(play);
    }

    #[inline(always)]
    fn piece(&mut self, from: Square, targets: Bitboard) {
        self.extend(targets, |to| Play { from, to, kind: PlayKind::Plain });
    }

    #[inline(always)]
    fn wide_piece(&mut self, from: Square, targets: SquareSet) {
        self.extend(targets, |to| Play { from, to, kind: PlayKind::Plain });
    }

    #[inline(always)]
    fn pawns(&mut self, step: Direction, steps: u8, targets: Bitboard) {
        self.extend(targets, |to| pawn_play(step, steps, to));
    }
}

#[inline]
fn pawn_play(step: Direction, steps: u8, to: Square) -> Play {
    let from = if steps == 2 { to.before(step).before(step) } else { to.before(step) };
    Play { from, to, kind: PlayKind::Plain }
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

    #[inline(always)]
    fn wide_piece(&mut self, _: Square, targets: SquareSet) {
        self.0 += u64::from(targets.len());
    }

    #[inline(always)]
    fn wide_pawns(&mut self, _: Direction, _: u8, targets: SquareSet) {
        self.0 += u64::from(targets.len());
    }

    #[inline(always)]
    fn drops<W: Word>(&mut self, _: Letter, targets: Bitboard<W>) {
        self.0 += u64::from(targets.len());
    }
}
