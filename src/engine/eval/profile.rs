//! The tables of one side's piece of one kind, made from the rules and the weights.

use std::array::from_fn;

use chess::{Color, MoveType, Piece, Rules, Sight, Square, SquareSet};

use super::pair::Pair;
use super::role::{Role, worth};
use super::weights::Weights;

/// The steps to a square that cannot be reached.
pub const FAR: u8 = 15;
/// The values, in pawns, at which the second, third and fourth tiers begin.
const TIERS: [f64; 3] = [1.9, 4.75, 7.0];
/// A piece that is captured comes back as a drop, which brings the values closer together.
const DROP_EXPONENT: f64 = 0.68;
/// What a pawn gains by promotion in the game that the weights of passed pawns are scaled to.
const USUAL_PROMOTION: f64 = 8.0;

pub type BySquare<T> = [T; 128];

pub struct Profile {
    pub role: Role,
    pub tier: usize,
    /// In centipawns, for exchanges.
    pub value: i32,
    pub in_pocket: Pair,
    /// Its value, plus the bonus for each square.
    pub piece_square: BySquare<Pair>,
    /// By the number of its moves.
    pub mobility: [Pair; 32],
    /// By the number of pawns on the board.
    pub among_pawns: [Pair; 32],
    /// By its distance from the other king, and from its own.
    pub approach: [Pair; 16],
    pub escort: [Pair; 16],
    /// The squares from which it could attack each square.
    pub sources: BySquare<SquareSet>,
    /// Its steps to the goal, if it counts there.
    pub to_goal: Option<BySquare<u8>>,
    /// Empty unless it is a pawn.
    pub fronts: Vec<PawnFront>,
    /// The percentage of a passed pawn's bonus that its promotion is worth.
    pub promotion_share: i32,
}

/// What lies ahead of a pawn on one square.
#[derive(Clone, Copy, Default)]
pub struct PawnFront {
    pub attacks: SquareSet,
    /// The squares that it can come to without a capture.
    pub path: SquareSet,
    /// Those that it attacks from here or from there.
    pub span: SquareSet,
    /// Those on which the other side's pawns block or attack its way.
    pub stoppers: SquareSet,
    /// The nearest square of its path, if any, and what it would attack from there.
    pub step: SquareSet,
    pub step_attacks: SquareSet,
    /// The nearest square on which it promotes.
    pub end: Option<Square>,
    pub steps: u8,
    /// The square of the share of the board that it has crossed, in 64ths.
    pub advance: i32,
}

impl Profile {
    pub fn new(rules: &Rules, weights: &Weights, piece: Piece, role: Role) -> Self {
        let laws = rules.laws();
        let size = rules.size();
        let row = role as usize;
        let pawns = if role.is_royal() { 0.0 } else { worth(rules.kind(piece.letter()), size) };
        let recycles = laws.drops && laws.pocket_captures;
        let value = if recycles { pawns.powf(DROP_EXPONENT) } else { pawns };
        let material = weights.material[row].scaled(value) + weights.drop_material[row] * recycles;
        // A king that cannot be checked has no reason to hide.
        let has_place = laws.checks || !role.is_royal();
        let usual_moves = (0.75 * rules.strategy(piece.letter()).mobility(size)).max(1.0);
        let longest = f64::from(size.files().max(size.ranks()) - 1);
        let nearness = |distance: usize| (1.0 - distance as f64 / longest).max(0.0).powi(2) - 0.2;
        let start = rules.start();
        let all_pawns = (start.pawns(Color::White) | start.pawns(Color::Black)).len();
        let mut profile = Self {
            role,
            tier: TIERS.iter().filter(|&&least| pawns >= least).count(),
            value: (100.0 * value) as i32,
            in_pocket: material + material.percent(weights.pocket[0]) + weights.pocket[1],
            piece_square: [material; 128],
            mobility: from_fn(|moves| {
                weights.mobility[row].scaled((moves as f64 / usual_moves).sqrt() - 1.0)
                    + weights.cramp[row].scaled(0.6_f64.powi(moves as i32))
            }),
            among_pawns: from_fn(|count| {
                let share = count as f64 / f64::from(all_pawns.max(1));
                weights.among_pawns[row].scaled((share - 0.6).min(0.4)) * (all_pawns > 0)
            }),
            approach: from_fn(|distance| weights.approach[row].scaled(nearness(distance))),
            escort: from_fn(|distance| weights.escort[row].scaled(nearness(distance))),
            sources: [SquareSet::EMPTY; 128],
            to_goal: None,
            fronts: Vec::new(),
            promotion_share: 0,
        };
        for from in rules.home(piece) {
            // Both sides have the same table, even where their armies differ.
            let image = (from.mirrored(size.ranks()), piece.letter().of(!piece.color()));
            let starts = |(at, piece): (Square, Piece)| start.piece_at(at) == Some(piece);
            let unmoved = weights.at_start[row] * (starts((from, piece)) || starts(image));
            let place = place(rules, weights, piece, role, from) + unmoved;
            profile.piece_square[from.index()] += place * has_place;
            for to in Sight::new(rules, piece, from).range(MoveType::Attack) {
                profile.sources[to.index()] |= from.set();
            }
        }
        let goal = rules.goal(piece.color());
        if goal.any() && laws.goal_pieces.has(piece.letter()) {
            profile.to_goal = Some(steps_to(rules, piece, goal));
        }
        if role == Role::Pawn {
            profile.fronts = pawn_fronts(rules, piece);
            let choices = rules.promotions_of(piece.color()).iter();
            let best = choices.map(|&letter| worth(rules.kind(letter), size)).fold(pawns, f64::max);
            profile.promotion_share = (100.0 * ((best - pawns) / USUAL_PROMOTION).min(1.5)) as i32;
        }
        profile
    }
}

fn place(rules: &Rules, weights: &Weights, piece: Piece, role: Role, at: Square) -> Pair {
    let size = rules.size();
    let row = role as usize;
    let rank = size.rank(piece.color(), at.rank());
    let advance = f64::from(rank) / f64::from(size.ranks() - 1);
    let middle = |share: f64| 1.0 - (2.0 * share - 1.0).abs();
    let middle_file = middle(f64::from(at.file()) / f64::from(size.files() - 1));
    let centre = (middle_file * middle(advance)).powi(2) * 2.0;
    weights.first_rank[row] * (rank == 0)
        + weights.second_rank[row] * (rank == 1)
        + weights.advance[row].scaled(advance - 0.3)
        + weights.middle_rank[row].scaled(middle(advance) - 0.5)
        + weights.middle_file[row].scaled(middle_file - 0.5)
        + weights.edge[row] * (middle_file == 0.0)
        + weights.beside_edge[row] * (at.file() == 1 || at.file() + 2 == size.files())
        + weights.last_ranks[row] * (rank + 2 >= size.ranks())
        + weights.centre[row].scaled(centre)
        + weights.back_middle[row].scaled(middle_file - 0.5) * (rank <= 1)
        + weights.far_middle[row].scaled((middle_file - 0.5) * (advance - 0.3))
}

fn open_targets(rules: &Rules, piece: Piece, from: Square) -> (SquareSet, SquareSet) {
    let (moves, attacks) = Sight::new(rules, piece, from).targets(SquareSet::EMPTY);
    let board = rules.size().squares();
    (moves & board, attacks & board)
}

/// The moves that it takes to get from each square of an empty board to one of `goal`.
fn steps_to(rules: &Rules, piece: Piece, goal: SquareSet) -> BySquare<u8> {
    let mut steps = [FAR; 128];
    let mut reached = SquareSet::EMPTY;
    let mut fresh = goal;
    for count in 0..FAR {
        for at in fresh {
            steps[at.index()] = count;
        }
        reached |= fresh;
        let arrives = |&from: &Square| (open_targets(rules, piece, from).0 & reached).any();
        fresh = (rules.home(piece) & !reached).into_iter().filter(arrives).collect();
    }
    steps
}

fn pawn_fronts(rules: &Rules, pawn: Piece) -> Vec<PawnFront> {
    let size = rules.size();
    let color = pawn.color();
    let zone = rules.promotion_zone(color);
    let steps = steps_to(rules, pawn, zone);
    let rival = pawn.letter().of(!color);
    let mut fronts = vec![PawnFront::default(); 128];
    for from in size.squares() {
        let (moves, attacks) = open_targets(rules, pawn, from);
        let mut path = SquareSet::EMPTY;
        let mut fresh = moves;
        while fresh.any() {
            path |= fresh;
            fresh = fresh.union_of(|at| open_targets(rules, pawn, at).0) & !path;
        }
        let way = path | from.set();
        let guards = |&at: &Square| (open_targets(rules, rival, at).1 & way).any();
        let rank = i32::from(size.rank(color, from.rank()));
        let next = moves.into_iter().min_by_key(|to| (from.distance_to(*to), steps[to.index()]));
        let step: SquareSet = next.into_iter().collect();
        fronts[from.index()] = PawnFront {
            attacks,
            path: path & !from.set(),
            span: way.union_of(|at| open_targets(rules, pawn, at).1),
            stoppers: path | size.squares().into_iter().filter(guards).collect(),
            step,
            step_attacks: step.union_of(|at| open_targets(rules, pawn, at).1),
            end: (path & zone).into_iter().min_by_key(|&to| from.distance_to(to)),
            steps: steps[from.index()].max(1),
            advance: 64 * rank.pow(2) / i32::from(size.ranks() - 1).pow(2),
        };
    }
    fronts
}
