//! Whether a horde, which has no king, has the pieces to mate.

use super::material::{non_royals, shade_of};
use crate::rules::Rules;
use crate::types::{Color, Position, SquareSet};

/// How many of each kind a side has.
#[derive(Clone, Copy)]
struct Force {
    pawns: u32,
    knights: u32,
    /// On the shade of the horde's first bishop, and on the other.
    bishops: (u32, u32),
    rooks: u32,
    queens: u32,
}

pub fn cannot_win(rules: &Rules, position: &Position, color: Color) -> bool {
    let horde = position.side(color);
    if horde.is_empty() || position.king(color).is_some() || !rules.orthodox {
        return horde.is_empty();
    }
    let [pawns, knights, bishops, rooks, queens, _] = position.standard_kinds();
    let shade = shade_of(horde & bishops);
    let [horde, defence] = [horde, non_royals(position) & !horde].map(|side| {
        let count = |squares: SquareSet| (side & squares).len();
        Force {
            pawns: count(pawns),
            knights: count(knights),
            bishops: (count(bishops & shade), count(bishops & !shade)),
            rooks: count(rooks),
            queens: count(queens),
        }
    });
    !can_mate(horde, defence)
}

/// A small horde mates only a king that its own pieces hem in. These are the pieces that it takes,
/// as worked out in <https://github.com/stevepapazis/horde-insufficient-material-tests>.
fn can_mate(horde: Force, defence: Force) -> bool {
    let Force { pawns, knights, bishops: (alike, unlike), rooks, queens } = defence;
    let bishops = alike + unlike;
    let all = pawns + knights + bishops + rooks + queens;
    let kinds_among = |counts: &[u32]| counts.iter().filter(|&&count| count > 0).count();
    let by_queen = pawns + rooks > 0 || alike > 1 || unlike > 1;
    let by_knight = all >= 3
        && (knights > 1 || pawns > 1 || kinds_among(&[pawns, knights, bishops, rooks]) > 1)
        && [alike, unlike].iter().all(|&of_a_shade| of_a_shade < 2 || all - of_a_shade >= 2);
    // A third bishop of one shade adds nothing.
    match (
        horde.pawns,
        horde.knights,
        (horde.bishops.0.min(2), horde.bishops.1),
        horde.rooks,
        horde.queens,
    ) {
        (0, 0, (0, 0), 0, 1) => by_queen,
        (0, 1, (0, 0), 0, 0) => by_knight,
        (1, 0, (0, 0), 0, 0) => by_queen || by_knight,
        (0, 0, (0, 0), 1, 0) => pawns > 1 || kinds_among(&[pawns, knights, rooks]) > 1,
        (0, 0, (1, 0), 0, 0) => pawns + unlike > 1,
        (0, 0, (1, 0), 1, 0) => all > alike,
        (0, 2, (0, 0), 0, 0) => pawns + knights + bishops > 0,
        (0, 0, (1, 1), 0, 0) => pawns + bishops > 0 || knights > 0 && rooks + queens > 0,
        (0, 1, (1, 0), 0, 0) => pawns + unlike > 0 || all - alike > 1,
        (0, 0, (2, 0), 0, 0) => pawns + knights + unlike > 1,
        (0, 1, (2, 0), 0, 0) => all > 0,
        _ => true,
    }
}
