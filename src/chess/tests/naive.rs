//! A generator that knows no tables, masks or rays. It walks each shape on a grid, makes every
//! move, and looks at what comes of it.

use crate::rules::Variant;
use crate::*;

pub type Grid = [Option<Piece>; 64];

pub fn grid_of(position: &Position) -> Grid {
    position.mailbox.0.map(Piece::from_symbol)
}

fn moved(grid: &Grid, from: Square, to: Square) -> Grid {
    let mut next = *grid;
    next[to.index()] = next[from.index()].take();
    next
}

/// Whether a piece stands on the way of one leap from `from`: straight first, then diagonally.
fn is_hobbled(grid: &Grid, from: Square, step: Direction) -> bool {
    let mut at = from;
    let mut files = step.files();
    let mut ranks = step.ranks();
    while files.abs().max(ranks.abs()) > 1 {
        let across = if files.abs() >= ranks.abs() { files.signum() } else { 0 };
        let up = if ranks.abs() >= files.abs() { ranks.signum() } else { 0 };
        at = at.step(Direction::of(across, up)).unwrap();
        files -= across;
        ranks -= up;
        if grid[at.index()].is_some() {
            return true;
        }
    }
    false
}

pub struct Naive<'a>(pub &'a Rules);

impl Naive<'_> {
    fn squares(&self, grid: &Grid, wanted: impl Fn(Piece) -> bool) -> Vec<Square> {
        Square::all().filter(|square| grid[square.index()].is_some_and(&wanted)).collect()
    }

    fn kings(&self, grid: &Grid, color: Color) -> Vec<Square> {
        self.squares(grid, |piece| Some(piece) == self.0.royal().map(|royal| royal.of(color)))
    }

    fn reaches(&self, grid: &Grid, from: Square, to: Square, attack: bool) -> bool {
        let Some(piece) = grid[from.index()] else { return false };
        let rules = self.0;
        let color = piece.color();
        let kind = self.0.kind(piece.letter());
        // The squares that a repeated step lands on before `to`, if it gets there.
        let line = |step: Direction| {
            let landings: Vec<Square> = from.ray(step.seen_by(color)).collect();
            Some(landings[..landings.iter().position(|&square| square == to)?].to_vec())
        };
        let empty = |square: &Square| grid[square.index()].is_none();
        let goes = |step: &Direction, limit: u8| {
            line(*step).is_some_and(|way| way.len() < limit.into() && way.iter().all(empty))
        };
        let own_rank = 1 + rules.size().rank(color, from.rank());
        let is_pawn = piece.letter() == Letter::PAWN;
        let slowed = *kind == PieceKind::standard()[0]
            && (!rules.laws.double_step || rules.size().ranks() == 4);
        let components = kind.strategy.components().iter();
        components.filter(|c| if attack { c.attacks } else { c.moves }).any(|c| match &c.shape {
            Shape::Unlimited(steps) => steps.iter().any(|step| goes(step, 7)),
            Shape::Limited(steps, limit) => steps.iter().any(|step| goes(step, *limit)),
            Shape::Pawn { attacks, .. } if attack => attacks.iter().any(|step| goes(step, 1)),
            Shape::Pawn { moves, start_rank, .. } => {
                let twice = start_rank.is_some_and(|rank| {
                    rank == own_rank || is_pawn && own_rank == 1 && rules.laws.first_rank_step
                });
                moves.iter().any(|step| goes(step, if twice && !slowed { 2 } else { 1 }))
            }
            Shape::Lame(steps, limit) => steps.iter().any(|step| {
                let leaves = line(*step).unwrap_or_default().into_iter().chain([from]);
                goes(step, *limit)
                    && !leaves.into_iter().any(|at| is_hobbled(grid, at, step.seen_by(color)))
            }),
            Shape::Hopper(steps, limit) => steps.iter().filter_map(|&step| line(step)).any(|way| {
                let beyond = way.iter().rev().take_while(|square| empty(square)).count();
                way.iter().filter(|square| !empty(square)).count() == 1
                    && beyond < limit.unwrap_or(7).into()
            }),
        })
    }

    pub fn in_check(&self, grid: &Grid, us: Color) -> bool {
        let atomic = self.0.laws.variant == Variant::Atomic;
        let other = self.kings(grid, !us);
        self.kings(grid, us).into_iter().any(|king| {
            let sheltered = other.is_empty() || other.iter().any(|at| at.distance_to(king) == 1);
            !(atomic && sheltered)
                && self.squares(grid, |piece| piece.color() != us).into_iter().any(|from| {
                    !(atomic && other.contains(&from)) && self.reaches(grid, from, king, true)
                })
        })
    }

    /// The grid after a move that led to `next`, if the variant allows it.
    fn settle(
        &self,
        before: &Grid,
        mut next: Grid,
        us: Color,
        took: Option<Square>,
    ) -> Option<Grid> {
        match (self.0.laws.variant, took) {
            (Variant::Atomic, Some(center)) => {
                for square in Square::all().filter(|square| square.distance_to(center) <= 1) {
                    next[square.index()]
                        .take_if(|p| square == center || p.letter() != Letter::PAWN);
                }
                if self.kings(&next, us).len() < self.kings(before, us).len() {
                    return None;
                }
            }
            (Variant::RacingKings, _) if self.in_check(&next, !us) => return None,
            _ => {}
        }
        (!self.in_check(&next, us)).then_some(next)
    }

    /// Each legal move, with the grid after it.
    pub fn moves(&self, position: &Position) -> Vec<(Move, Grid)> {
        let rules = self.0;
        let grid = grid_of(position);
        let us = position.turn();
        let board = rules.size().squares();
        let last = rules.size().rank(!us, 0);
        let mut captures = Vec::new();
        let mut quiet = Vec::new();
        for (from, to) in
            position.side(us).into_iter().flat_map(|f| board.into_iter().map(move |t| (f, t)))
        {
            let pawn = grid[from.index()] == Some(Letter::PAWN.of(us));
            let attacks = self.reaches(&grid, from, to, true);
            let next = moved(&grid, from, to);
            if pawn && attacks && position.passed() == Some(to) {
                let mut taken = next;
                taken[position.ep_pawn.index()] = None;
                if let Some(after) = self.settle(&grid, taken, us, Some(to)) {
                    captures.push((Move::new(from, to, None), after));
                    continue;
                }
            }
            let (possible, took, list) = match grid[to.index()] {
                Some(other) => (other.color() != us && attacks, Some(to), &mut captures),
                None => (self.reaches(&grid, from, to, false), None, &mut quiet),
            };
            let promotions: Vec<_> = rules.promotions().iter().copied().map(Some).collect();
            for &letter in if pawn && to.rank() == last { &promotions[..] } else { &[None] } {
                let mut next = next;
                next[to.index()] = letter.map(|letter| letter.of(us)).or(next[to.index()]);
                let after = possible.then(|| self.settle(&grid, next, us, took)).flatten();
                list.extend(after.map(|after| (Move::new(from, to, letter), after)));
            }
        }
        for (letter, _) in position.pocket(us) {
            for to in board & !position.occupied() {
                let mut next = grid;
                next[to.index()] = Some(letter.of(us));
                let on_end = to.rank() == 0 || to.rank() + 1 == rules.size().ranks();
                if !(letter == Letter::PAWN && on_end || self.in_check(&next, us)) {
                    quiet.push((Move::dropping(letter, to), next));
                }
            }
        }
        if rules.laws.variant == Variant::Antichess && !captures.is_empty() {
            return captures;
        }
        [captures, quiet, self.castles(position)].concat()
    }

    fn castles(&self, position: &Position) -> Vec<(Move, Grid)> {
        let grid = grid_of(position);
        let us = position.turn();
        let mut moves = Vec::new();
        for castle in Wing::ALL.into_iter().filter_map(|wing| position.castling_right(us, wing)) {
            let span = |a: Square, b: Square| {
                Square::all().filter(move |&s| a.min(b) <= s && s <= a.max(b))
            };
            let Castle { king, rook } = castle;
            let mut rest = grid;
            let king_piece = rest[king.index()].take();
            let rook_piece = rest[rook.index()].take();
            let clear = span(king, castle.king_to())
                .chain(span(rook, castle.rook_to()))
                .all(|s| rest[s.index()].is_none());
            rest[castle.king_to().index()] = king_piece;
            rest[castle.rook_to().index()] = rook_piece;
            let mut crossed =
                span(king, castle.king_to()).filter(|&s| s == king || s != castle.king_to());
            if clear
                && crossed.all(|s| !self.in_check(&moved(&grid, king, s), us))
                && !self.in_check(&rest, us)
            {
                moves.push((position.to_move(self.0, castle.play()), rest));
            }
        }
        moves
    }
}
