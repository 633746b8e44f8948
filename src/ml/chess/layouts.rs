//! The action layouts, version 1, each written out as the list of its moves. Trained models
//! depend on every index, so nothing here may change.

use chess::{Direction, Letter, Move, Size, Square, SquareSet};

/// The move of each index. `None` stands for a step off the board, or for no step.
pub type Slots = Vec<Option<Move>>;

/// Files and ranks.
type Step = (i8, i8);

const QUEEN: Letter = Letter::QUEEN;
const ROOK: Letter = Letter::ROOK;
const BISHOP: Letter = Letter::BISHOP;
const KNIGHT: Letter = Letter::KNIGHT;

fn slot(from: Square, (files, ranks): Step, promotion: Option<Letter>) -> Option<Move> {
    let to = from.step(Direction::new(files.into(), ranks.into())?).filter(|to| to.is_narrow())?;
    Some(Move::new(from, to, promotion))
}

/// The same 73 planes from each square, the squares going up each file in turn.
fn by_planes(planes: impl Iterator<Item = (Step, Option<Letter>)> + Clone) -> Slots {
    let sources = (0..8).flat_map(|file| (0..8).map(move |rank| Square::at(file, rank)));
    let from_square = |from: Square| {
        planes.clone().map(move |(step, promotion)| {
            slot(from, step, promotion).filter(|_| promotion.is_none() || from.rank() == 6)
        })
    };
    sources.flat_map(from_square).collect()
}

pub fn pgx() -> Slots {
    let promotions = [ROOK, BISHOP, KNIGHT]
        .into_iter()
        .flat_map(|letter| [0, 1, -1].map(|files| ((files, 1), Some(letter))));
    let lines = [(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().flat_map(|(files, ranks)| {
        (-7..0).chain(1..8).map(move |times| (files * times, ranks * times))
    });
    let jumps = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (2, -1), (2, 1), (1, -2), (1, 2)];
    by_planes(promotions.chain(lines.chain(jumps).map(|step| (step, None))))
}

pub fn pettingzoo() -> Slots {
    let compass = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
    let lines =
        (1..8).flat_map(|times| compass.map(|(files, ranks)| (files * times, ranks * times)));
    let jumps = [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];
    let promotions =
        (-1..=1).flat_map(|files| [KNIGHT, BISHOP, ROOK].map(|letter| ((files, 1), Some(letter))));
    by_planes(lines.chain(jumps).map(|step| (step, None)).chain(promotions))
}

/// The moves of a queen and of a knight on an empty board, each by rising target.
fn lines_and_jumps(from: Square) -> [Vec<Move>; 2] {
    let gaps = |to: Square| (from.file().abs_diff(to.file()), from.rank().abs_diff(to.rank()));
    let moves = |fits: fn(u8, u8) -> bool| {
        let targets = Size::FULL
            .squares()
            .into_iter()
            .filter(|&to| to != from && fits(gaps(to).0, gaps(to).1));
        targets.map(|to| Move::new(from, to, None)).collect()
    };
    [
        moves(|files, ranks| files == ranks || files * ranks == 0),
        moves(|files, ranks| files * ranks == 2),
    ]
}

/// Promotions from one rank: by file, then by sideways step, then by letter.
fn promotions(rank: u8, forward: i8, sideways: [i8; 3], letters: &[Letter]) -> Vec<Move> {
    let steps = (0..8).flat_map(|file| sideways.map(|files| (Square::at(file, rank), files)));
    let moves = steps.flat_map(|(from, files)| {
        letters.iter().filter_map(move |&letter| slot(from, (files, forward), Some(letter)))
    });
    moves.collect()
}

/// For each square in turn: its moves of a queen, and then those of a knight.
fn plain_groups() -> impl Iterator<Item = Vec<Move>> {
    Size::FULL.squares().into_iter().flat_map(lines_and_jumps)
}

pub fn lc0() -> Slots {
    let mut moves = Vec::from_iter(plain_groups().flatten());
    moves.sort_by_key(|mv| (mv.from.index(), mv.to.index()));
    moves.extend(promotions(6, 1, [-1, 0, 1], &[QUEEN, ROOK, BISHOP]));
    moves.into_iter().map(Some).collect()
}

pub fn searchless() -> Slots {
    let mut moves = Vec::from_iter(plain_groups().flatten());
    for (rank, forward) in [(1, -1), (6, 1)] {
        moves.extend(promotions(rank, forward, [0, -1, 1], &[QUEEN, ROOK, BISHOP, KNIGHT]));
    }
    moves.into_iter().map(Some).collect()
}

pub fn maia2() -> Slots {
    let plain = plain_groups().flat_map(|moves| moves.into_iter().rev());
    plain.chain(promotions(6, 1, [0, -1, 1], &[QUEEN, ROOK, BISHOP, KNIGHT])).map(Some).collect()
}

/// Every pair of squares, then the promotions for every pair of files.
pub fn maia3() -> Slots {
    let mut slots = squares(Size::FULL, SquareSet::EMPTY, &[], &[]);
    for from in (0..8).map(|file| Square::at(file, 6)) {
        for to in (0..8).map(|file| Square::at(file, 7)) {
            let moves = [QUEEN, ROOK, BISHOP, KNIGHT].map(|kind| Move::new(from, to, Some(kind)));
            slots.extend(moves.map(Some));
        }
    }
    slots
}

/// Every pair of squares, then each promotion from every square to the `zone`, then the drops.
/// Squares go along each rank in turn.
pub fn squares(size: Size, zone: SquareSet, promotions: &[Letter], drops: &[Letter]) -> Slots {
    let mut board = Vec::from_iter(size.squares());
    board.sort_by_key(|square| square.rank());
    let mut slots = Slots::new();
    let mut add = |targets: SquareSet, promotion| {
        for &from in &board {
            let targets = board.iter().filter(|&&to| targets.contains(to));
            let moves = targets.map(|&to| Move::new(from, to, promotion));
            slots.extend(moves.map(|mv| (mv.to != from).then_some(mv)));
        }
    };
    add(size.squares(), None);
    for &letter in promotions {
        add(zone, Some(letter));
    }
    for &letter in drops {
        slots.extend(board.iter().map(|&to| Some(Move::dropping(letter, to))));
    }
    slots
}
