//! Patterns of moves, such as `Bxh7+ * Ng5+ ? Qh5`.

use std::str::FromStr;

use crate::parse::{Game, Part, parts};
use base::text::quoted;
use chess::{Color, Grammar, Letter, Notation, Play, Position, Rules};

/// The search has a bit for each step between two stars.
const MAX_RUN: usize = u128::BITS as usize;
/// The most moves, numbers and stars in all.
const MAX_PARTS: usize = 10_000;

#[derive(Clone, Debug, thiserror::Error)]
pub enum BadLine {
    #[error(
        "line must be like 'Bxh7+ * Ng5+ ? Qh5', with * for any number of plies and ? for one, and {} is no move",
        quoted(.0)
    )]
    NoMove(String),
    #[error("line has no moves")]
    Empty,
    #[error("line has a move number with no move after it")]
    LoneNumber,
    #[error(
        "line is limited to {MAX_RUN} plies in a row, without a * between them, and to {MAX_PARTS} words"
    )]
    TooLong,
}

/// What is asked of one ply.
#[derive(Clone, Copy, Debug, Default)]
struct Step {
    notation: Option<Notation>,
    number: Option<i64>,
    color: Option<Color>,
    captures: Option<bool>,
    checks: bool,
    mates: bool,
}

impl Step {
    fn with_move(self, notation: Notation, text: &str) -> Self {
        if let Notation::Relative(_) = notation {
            return Self { notation: Some(notation), ..self };
        }
        // Neither UCI nor a pawn's move needs an x to show that it captures.
        let needs_x = notation.letter().is_some_and(|letter| letter != Letter::PAWN);
        let has_x = text.contains(['x', '×', ':']);
        Self {
            notation: Some(notation),
            captures: (needs_x || has_x).then_some(has_x),
            checks: text.contains(['+', '†']),
            mates: text.contains(['#', '‡']),
            ..self
        }
    }

    #[inline]
    fn could_fit(&self, play: Play) -> bool {
        self.notation.is_none_or(|notation| notation.has_squares_of(play))
    }

    #[inline]
    fn fits(&self, rules: &Rules, position: &Position, play: Play) -> bool {
        self.notation.is_none_or(|notation| notation.fits(rules, position, play))
            && self.number.is_none_or(|number| number == position.fullmove_number().into())
            && self.color.is_none_or(|color| color == position.turn())
            && self.captures.is_none_or(|captures| captures == position.captured(play).is_some())
            && (!self.checks || position.gives_check(rules, play))
            && (!self.mates || position.san(rules, play).as_str().ends_with('#'))
    }
}

/// Runs of plies that must come in this order, with any number of others around them.
#[derive(Clone, Debug)]
struct Runs(Vec<Vec<Step>>);

/// The runs as they read in other games, and in xiangqi. At least one is there.
#[derive(Clone, Debug)]
pub struct Line([Option<Runs>; 2]);

impl FromStr for Line {
    type Err = BadLine;

    fn from_str(text: &str) -> Result<Self, BadLine> {
        match [Grammar::LARGEST, Grammar::XIANGQI].map(|grammar| Runs::parse(grammar, text)) {
            [Err(error), Err(_)] => Err(error),
            both => Ok(Self(both.map(Result::ok))),
        }
    }
}

impl Line {
    /// Checks that the text is a line by one of the grammars, or gives its fault by the first.
    pub fn check(text: &str, grammars: impl Iterator<Item = Grammar>) -> Result<(), BadLine> {
        let readings = grammars.map(|grammar| Runs::parse(grammar, text).map(drop));
        readings
            .reduce(|first, other| first.or_else(|error| other.or(Err(error))))
            .unwrap_or(Ok(()))
    }

    /// The kinds of piece that it names.
    pub fn letters(&self) -> impl Iterator<Item = Letter> {
        let steps = self.0.iter().flatten().take(1).flat_map(|runs| runs.0.iter().flatten());
        let written = steps.filter_map(|step| step.notation);
        written.flat_map(|notation| [notation.letter(), notation.promotion()]).flatten()
    }

    /// With colours and ranks swapped.
    pub(super) fn mirrored(&self, ranks: u8) -> Self {
        Self(self.0.each_ref().map(|runs| Some(runs.as_ref()?.mirrored(ranks))))
    }

    /// The plies played when the line is first complete.
    pub(super) fn first_match(&self, game: &Game) -> Option<usize> {
        self.0[usize::from(game.rules.is_xiangqi())].as_ref()?.first_match(game)
    }
}

impl Runs {
    fn parse(grammar: Grammar, text: &str) -> Result<Self, BadLine> {
        let mut runs = Vec::new();
        let mut run = Vec::new();
        let mut next = Step::default();
        for (index, (part, written)) in parts(grammar, text).enumerate() {
            match part {
                _ if index == MAX_PARTS => return Err(BadLine::TooLong),
                Part::Number(number, black) => {
                    next.number = Some(number);
                    next.color = Some(Color::from_white(!black));
                }
                Part::Dots if matches!(&*written, "..." | "…") => next.color = Some(Color::Black),
                // The plus of an evaluation, as in `Nf3+-`, must not pass for a check.
                Part::Move(notation) if grammar.parse(written.as_bytes()).is_some() => {
                    run.push(std::mem::take(&mut next).with_move(notation, &written));
                }
                Part::Note if written == "?" => run.push(std::mem::take(&mut next)),
                Part::Note if written.bytes().all(|byte| byte == b'*') => {
                    if next.color.is_some() {
                        return Err(BadLine::LoneNumber);
                    }
                    runs.push(std::mem::take(&mut run));
                }
                _ => return Err(BadLine::NoMove(written.into())),
            }
        }
        runs.push(run);
        runs.retain(|run| !run.is_empty());
        if next.color.is_some() {
            Err(BadLine::LoneNumber)
        } else if runs.is_empty() {
            Err(BadLine::Empty)
        } else if runs.iter().any(|run| run.len() > MAX_RUN) {
            Err(BadLine::TooLong)
        } else {
            Ok(Self(runs))
        }
    }

    fn mirrored(&self, ranks: u8) -> Self {
        let mirror = |step: &Step| Step {
            notation: step.notation.map(|notation| notation.mirrored(ranks)),
            color: step.color.map(|color| !color),
            ..*step
        };
        Self(self.0.iter().map(|run| run.iter().map(mirror).collect()).collect())
    }

    fn first_match(&self, game: &Game) -> Option<usize> {
        // The squares alone rule out most games, which then need not be played again.
        self.search(game.plays.iter(), |step, &&play| step.could_fit(play))?;
        self.search(game.positions(), |step, (at, play)| step.fits(&game.rules, at, *play))
    }

    /// Ending each run as early as it can leaves the most room for the rest, so one pass is enough.
    #[inline]
    fn search<T>(
        &self,
        plies: impl Iterator<Item = T>,
        fits: impl Fn(&Step, &T) -> bool,
    ) -> Option<usize> {
        let mut runs = self.0.iter();
        let mut run = runs.next()?;
        // A bit for each step of the run that fits the last ply, after all the steps before it.
        let mut reached = 0u128;
        for (index, ply) in plies.enumerate() {
            let mut pending = reached << 1;
            reached = fits(&run[0], &ply).into();
            while pending != 0 {
                let step = pending.trailing_zeros();
                reached |= u128::from(fits(&run[step as usize], &ply)) << step;
                pending &= pending - 1;
            }
            if reached != 0 && reached.ilog2() as usize == run.len() - 1 {
                let Some(next) = runs.next() else { return Some(index + 1) };
                run = next;
                reached = 0;
            }
        }
        None
    }
}
