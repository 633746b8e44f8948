//! A generator that knows no tables, masks or rays. It walks each shape on a grid, makes every
//! move, and looks at what comes of it.

use crate::*;

pub type Grid = [Option<Piece>; Square::COUNT as usize];

pub fn grid_of(position: &Position) -> Grid {
    std::array::from_fn(|index| position.piece_at(Square::new(index as u8)))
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
        let all = self.0.size().squares().into_iter();
        all.filter(|square| grid[square.index()].is_some_and(&wanted)).collect()
    }

    fn kings(&self, grid: &Grid, color: Color) -> Vec<Square> {
        self.squares(grid, |piece| piece.color() == color && self.0.laws.royal.has(piece.letter()))
    }

    /// Whether a square is in a region that is given from White's seat.
    fn is_in(&self, region: SquareSet, color: Color, square: Square) -> bool {
        let size = self.0.size();
        region.contains(match color {
            Color::White => square,
            Color::Black => {
                Square::at(size.files() - 1 - square.file(), size.ranks() - 1 - square.rank())
            }
        })
    }

    fn reaches(&self, grid: &Grid, from: Square, to: Square, attack: bool) -> bool {
        let Some(piece) = grid[from.index()] else { return false };
        let rules = self.0;
        let color = piece.color();
        let kind = self.0.kind(piece.letter());
        // The squares that a repeated step lands on before `to`, if it gets there.
        let line = |step: Direction| {
            let landings = from.ray(step.seen_by(color));
            let length = landings.clone().position(|square| square == to)?;
            Some(Vec::from_iter(landings.take(length)))
        };
        let empty = |square: &Square| grid[square.index()].is_none();
        let goes = |step: &Direction, limit: u8| {
            line(*step).is_some_and(|way| way.len() < limit.into() && way.iter().all(empty))
        };
        let own_rank = 1 + rules.size().rank(color, from.rank());
        let is_pawn = rules.laws.pawns.has(piece.letter());
        let slowed = is_pawn
            && *kind == PieceKind::standard()[0]
            && (!rules.laws.double_step || rules.size().ranks() == 4);
        let applies = |part: &&Component| {
            (if attack { part.attacks } else { part.moves })
                && self.is_in(part.regions.from, color, from)
                && self.is_in(part.regions.to, color, to)
        };
        kind.strategy.components().iter().filter(applies).any(|part| match &part.shape {
            Shape::Unlimited(steps) => steps.iter().any(|step| goes(step, 12)),
            Shape::Limited(steps, limit) => steps.iter().any(|step| goes(step, *limit)),
            Shape::Pawn { attacks, .. } if attack => attacks.iter().any(|step| goes(step, 1)),
            Shape::Pawn { moves, start_rank, .. } => {
                let twice = start_rank.is_some_and(|rank| {
                    rank == own_rank || is_pawn && own_rank == 1 && rules.laws.horde
                });
                moves.iter().any(|step| goes(step, if twice && !slowed { 2 } else { 1 }))
            }
            Shape::Lame(steps, limit) => steps.iter().any(|step| {
                let leaves = line(*step).unwrap_or_default().into_iter().chain([from]);
                goes(step, *limit)
                    && !leaves.into_iter().any(|at| is_hobbled(grid, at, step.seen_by(color)))
            }),
            Shape::Hopper { steps, limit, span } => {
                steps.iter().filter_map(|&step| line(step)).any(|way| {
                    let beyond = way.iter().rev().take_while(|square| empty(square)).count();
                    way.iter().filter(|square| !empty(square)).count() == 1
                        && beyond < limit.unwrap_or(12).into()
                        && way.len() < span.unwrap_or(12).into()
                })
            }
        })
    }

    fn is_attacked(&self, grid: &Grid, us: Color) -> bool {
        let atomic = self.0.laws.explosions;
        let other = self.kings(grid, !us);
        self.kings(grid, us).into_iter().any(|king| {
            let sheltered = other.is_empty() || other.iter().any(|at| at.distance_to(king) == 1);
            !(atomic && sheltered)
                && self.squares(grid, |piece| piece.color() != us).into_iter().any(|from| {
                    !(atomic && other.contains(&from)) && self.reaches(grid, from, king, true)
                })
        })
    }

    pub fn in_check(&self, grid: &Grid, us: Color) -> bool {
        let faces = |king: Square| {
            let first = |&step| king.ray(step).find(|at: &Square| grid[at.index()].is_some());
            let mut seen = Direction::ORTHOGONAL.iter().filter_map(first);
            seen.any(|at| self.kings(grid, !us).contains(&at))
        };
        self.is_attacked(grid, us)
            || !self.0.laws.facing_kings && self.kings(grid, us).into_iter().any(faces)
    }

    /// The grid after a move that led to `next`, if the laws allow it.
    fn settle(
        &self,
        before: &Grid,
        mut next: Grid,
        us: Color,
        took: Option<Square>,
    ) -> Option<Grid> {
        let laws = &self.0.laws;
        if let Some(center) = took.filter(|_| laws.explosions) {
            let all = self.0.size().squares().into_iter();
            for square in all.filter(|square| square.distance_to(center) <= 1) {
                next[square.index()].take_if(|p| square == center || !laws.pawns.has(p.letter()));
            }
            if self.kings(&next, us).len() < self.kings(before, us).len() {
                return None;
            }
        }
        let gives_check = !laws.checks && self.is_attacked(&next, !us);
        (!gives_check && !self.in_check(&next, us)).then_some(next)
    }

    /// What a piece can be on arriving at `to`. `None` stands for itself.
    fn choices(&self, grid: &Grid, piece: Piece, to: Square) -> Vec<Option<Letter>> {
        let (rules, laws, us) = (self.0, &self.0.laws, piece.color());
        if !laws.pawns.has(piece.letter()) || !rules.promotion_zone(us).contains(to) {
            return vec![None];
        }
        let has_room = |letter: &Letter| {
            let count = self.squares(grid, |other| other == letter.of(us)).len();
            laws.promotion_limits.of(*letter).is_none_or(|limit| count < limit.into())
        };
        let can_move_on = || {
            let strategy = rules.strategy(piece.letter());
            let mut all = rules.size().squares().into_iter();
            all.any(|next| strategy.movable(us, to, next, MoveType::Move, rules.size()))
        };
        let stays = (laws.promotion_optional && can_move_on()).then_some(None);
        rules.promotions_of(us).iter().copied().filter(has_room).map(Some).chain(stays).collect()
    }

    /// Each legal move, with the grid after it.
    pub fn moves(&self, position: &Position) -> Vec<(Move, Grid)> {
        let (rules, laws) = (self.0, &self.0.laws);
        let grid = grid_of(position);
        let us = position.turn();
        let mut captures = Vec::new();
        let mut quiet = Vec::new();
        for (from, piece) in position.pieces().filter(|(_, piece)| piece.color() == us) {
            let takes_passed =
                laws.pawns.has(piece.letter()) && laws.en_passant.has(piece.letter());
            for to in rules.size().squares() {
                let attacks = || self.reaches(&grid, from, to, true);
                if takes_passed && position.passed() == Some(to) && attacks() {
                    let mut taken = moved(&grid, from, to);
                    taken[position.ep_pawn.index()] = None;
                    if let Some(after) = self.settle(&grid, taken, us, Some(to)) {
                        captures.push((Move::new(from, to, None), after));
                        continue;
                    }
                }
                let (took, list) = match grid[to.index()] {
                    Some(other) if other.color() != us && attacks() => (Some(to), &mut captures),
                    None if self.reaches(&grid, from, to, false) => (None, &mut quiet),
                    _ => continue,
                };
                for letter in self.choices(&grid, piece, to) {
                    let mut next = moved(&grid, from, to);
                    next[to.index()] = Some(letter.map_or(piece, |letter| letter.of(us)));
                    let after = self.settle(&grid, next, us, took);
                    list.extend(after.map(|after| (Move::new(from, to, letter), after)));
                }
            }
        }
        if laws.must_capture && !captures.is_empty() {
            return captures;
        }
        [captures, quiet, self.drops(position), self.castles(position)].concat()
    }

    fn drops(&self, position: &Position) -> Vec<(Move, Grid)> {
        let (rules, us) = (self.0, position.turn());
        let grid = grid_of(position);
        let mut moves = Vec::new();
        for (letter, _) in position.pocket(us) {
            for to in rules.laws.drop_zone.squares(us, rules.size()) & !position.occupied() {
                let mut next = grid;
                next[to.index()] = Some(letter.of(us));
                let on_end =
                    rules.size().rank(us, to.rank()) == 0 || rules.promotion_zone(us).contains(to);
                let mut parts = rules.kind(letter).strategy.components().iter();
                if !(rules.laws.pawns.has(letter) && on_end)
                    && parts.any(|part| self.is_in(part.regions.to, us, to))
                    && self.settle(&grid, next, us, None).is_some()
                {
                    moves.push((Move::dropping(letter, to), next));
                }
            }
        }
        moves
    }

    fn castles(&self, position: &Position) -> Vec<(Move, Grid)> {
        let grid = grid_of(position);
        let us = position.turn();
        let mut moves = Vec::new();
        for castle in Wing::ALL.into_iter().filter_map(|wing| position.castle(self.0, us, wing)) {
            let span = |a: Square, b: Square| {
                let files = a.file().min(b.file())..=a.file().max(b.file());
                files.map(move |file| Square::at(file, a.rank()))
            };
            let Castle { king, rook, .. } = castle;
            let mut rest = grid;
            let king_piece = rest[king.index()].take();
            let rook_piece = rest[rook.index()].take();
            let clear = span(king, castle.king_to())
                .chain(span(rook, castle.rook_to()))
                .all(|s| rest[s.index()].is_none());
            rest[castle.king_to().index()] = king_piece;
            rest[castle.rook_to().index()] = rook_piece;
            let is_royal = self.kings(&grid, us).contains(&king);
            let mut crossed =
                span(king, castle.king_to()).filter(|&s| s == king || s != castle.king_to());
            if clear
                && (!is_royal || crossed.all(|s| !self.in_check(&moved(&grid, king, s), us)))
                && self.settle(&grid, rest, us, None).is_some()
            {
                moves.push((position.to_move(self.0, castle.play()), rest));
            }
        }
        moves
    }
}
