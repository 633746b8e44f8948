//! Finding a play that wins at once, without trying every play.

use std::sync::LazyLock;

use chess::{
    Bitboard, Color, Letter, Play, PlayKind, Position, Rules, Sight, Size, Square, SquareSet,
};

/// What the pieces of standard chess could attack if nothing were in their way. It only chooses the
/// plays that are worth trying: the rules say what comes of them.
struct AttackTable {
    /// By colour, target and [`Letter::index`]: the squares from which that piece attacks there.
    sources: Vec<[[Bitboard; 32]; 64]>,
    /// The squares between two that are on one line.
    between: Vec<[Bitboard; 64]>,
}

static ATTACKS: LazyLock<AttackTable> = LazyLock::new(|| {
    let mut sources = vec![[[Bitboard::EMPTY; 32]; 64]; 2];
    for piece in
        Color::ALL.into_iter().flat_map(|color| Letter::STANDARD.map(|kind| kind.of(color)))
    {
        for from in Size::FULL.squares() {
            for to in Sight::new(Rules::standard(), piece, from).attacks(SquareSet::EMPTY) {
                sources[piece.color() as usize][to.index()][piece.letter().index()] |= from.bit();
            }
        }
    }
    let between = |from, to| Rules::standard().between(from, to).narrow();
    let row = |from| std::array::from_fn(|to| between(from, Square::new(to as u8)));
    AttackTable { sources, between: Size::FULL.squares().into_iter().map(row).collect() }
});

/// Whether the play ends the game in the mover's favour.
fn wins(rules: &Rules, position: &Position, play: Play) -> bool {
    let next = position.after(rules, play);
    next.legal_move_count(rules) == 0
        && next.outcome_without_moves(rules).winner == Some(position.turn())
}

/// The place of the first of the legal `plays` that wins at once.
pub fn winning_play(rules: &Rules, position: &Position, plays: &[Play]) -> Option<usize> {
    let mover = position.turn();
    let occupied = position.occupied().narrow();
    // A variant can be won without a check.
    let Some(king) = position.king(!mover).filter(|_| rules.is_standard()) else {
        return plays.iter().position(|&play| wins(rules, position, play));
    };
    let sources = &ATTACKS.sources[mover as usize][king.index()];
    let between = &ATTACKS.between[king.index()];
    let kinds = Letter::STANDARD.into_iter().zip(position.standard_kinds());
    let aimed =
        kinds.fold(Bitboard::EMPTY, |all, (kind, on)| all | on.narrow() & sources[kind.index()]);
    let screens = (aimed & position.side(mover).narrow()).union_of(|from| {
        let blockers = between[from.index()] & occupied;
        blockers.when(!blockers.several())
    });
    let may_check = |play: Play| {
        let kind = position.piece_at(play.from).map_or(0, |piece| piece.letter().index());
        let is_clear = (between[play.to.index()] & occupied).is_empty();
        sources[kind].contains(play.to) & is_clear
            | screens.contains(play.from)
            | (play.kind != PlayKind::Plain)
    };
    plays.iter().position(|&play| may_check(play) && wins(rules, position, play))
}

#[cfg(test)]
mod tests {
    use super::*;
    use base::rng::Rng;

    #[test]
    fn no_mate_is_missed() {
        let rules = Rules::standard();
        let mut rng = Rng::new(1);
        let mut mates = 0;
        for _ in 0..600 {
            let mut position = rules.start();
            for _ in 0..200 {
                let plays = position.legal_plays(rules);
                for &play in &plays {
                    let is_mate = position.after(rules, play).is_checkmate(rules);
                    assert_eq!(winning_play(rules, &position, &[play]).is_some(), is_mate);
                    mates += usize::from(is_mate);
                }
                let Some(&play) = plays.get(rng.below(plays.len())) else { break };
                position.apply(rules, play);
            }
        }
        assert!(mates > 1000);
    }
}
