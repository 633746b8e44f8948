//! From what the tables store to the truth about a position.

use arrayvec::ArrayVec;

use super::material::{MOST_PIECES, Material};
use super::table::Metric;
use super::tablebase::{Miss, Tablebase};
use crate::file::Fault;
use chess::{
    Bitboard, Board, Color, Direction, Letter, Play, PlayKind, Position, Rules, Sink, Square, Wing,
};

const WIN: i8 = 2;
/// The plies without a capture or a pawn move after which a draw can be claimed.
const FIFTY_MOVES: i32 = 100;

/// Keeps the captures. Seven pieces have fewer than 64.
struct Captures {
    targets: Bitboard,
    plays: ArrayVec<Play, 64>,
}

impl Sink for Captures {
    #[inline]
    fn play(&mut self, play: Play) {
        if self.targets.contains(play.to) || play.kind == PlayKind::EnPassant {
            self.plays.push(play);
        }
    }

    #[inline]
    fn piece(&mut self, from: Square, targets: Bitboard) {
        for to in targets & self.targets {
            self.plays.push(Play { from, to, kind: PlayKind::Plain });
        }
    }

    #[inline]
    fn pawns(&mut self, step: Direction, _: u8, targets: Bitboard) {
        for to in targets & self.targets {
            self.plays.push(Play { from: to.before(step), to, kind: PlayKind::Plain });
        }
    }
}

/// The distance of a result that a capture or a pawn move brings about at once.
fn zeroing_dtz(wdl: i8) -> i32 {
    i32::from(wdl.signum()) * if wdl.abs() == WIN { 1 } else { FIFTY_MOVES + 1 }
}

fn is_pawn_move(position: &Position, play: Play) -> bool {
    position.piece_at(play.from).is_some_and(|piece| piece.letter() == Letter::PAWN)
}

/// Questions for a tablebase. Answers are from the side of the player to move.
#[derive(Clone, Copy)]
pub struct Prober<'a> {
    pub tablebase: &'a Tablebase,
    /// Whether it may read from the disk.
    pub may_wait: bool,
}

impl Prober<'_> {
    /// 2 for a win, 1 for one that the fifty-move rule spoils, 0 for a draw, and -1 and -2 likewise.
    /// The halfmove clock is taken for 0.
    pub fn wdl(self, rules: &Rules, position: &Position) -> Result<i8, Miss> {
        self.admit(rules, position)?;
        Ok(self.result(position, WIN)?.0)
    }

    /// The plies to the next capture, pawn move or mate, with the sign of the result. It is 100 more
    /// for a result that the fifty-move rule spoils, and may be one too near 0, as the tables round.
    pub fn dtz(self, rules: &Rules, position: &Position) -> Result<i32, Miss> {
        self.admit(rules, position)?;
        self.distance(position)
    }

    /// The plays with the best result, given the board's clock and repetitions. Of those that win,
    /// only the quickest to make progress count, and of those that lose only the slowest.
    pub fn best_plays(self, board: &Board) -> Result<Vec<Play>, Miss> {
        self.admit(board.rules(), board.position())?;
        let plays = board.position().legal_plays(board.rules()).into_iter();
        let rated = plays.map(|play| Ok((self.rate(board, play)?, play)));
        let rated = rated.collect::<Result<Vec<_>, Miss>>()?;
        let best = rated.iter().map(|(rating, _)| *rating).max();
        Ok(rated.into_iter().filter(|rated| Some(rated.0) == best).map(|rated| rated.1).collect())
    }

    /// The result as the clock leaves it, and then the distance, so that more is better.
    fn rate(self, board: &Board, play: Play) -> Result<(i32, i32), Miss> {
        let next = board.after(play);
        let position = next.position();
        let clock = position.halfmove_clock();
        let distance = if position.is_checkmate(board.rules()) {
            return Ok((WIN.into(), 0));
        } else if clock == 0 {
            zeroing_dtz(-self.result(position, WIN)?.0)
        } else if next.occurrences() >= 3 {
            0
        } else {
            let theirs = self.distance(position)?;
            -theirs - theirs.signum()
        };
        // The clock has counted this play, unless it starts afresh with it.
        let run = i64::from(distance.abs()) + i64::from(clock.saturating_sub(1));
        let is_in_time = run <= FIFTY_MOVES.into();
        Ok((distance.signum() * if is_in_time { 2 } else { 1 }, -distance))
    }

    /// The tables hold legal positions of standard chess in which nobody can castle. A capture may
    /// lead into them from one piece more.
    fn admit(self, rules: &Rules, position: &Position) -> Result<(), Miss> {
        let most = (self.tablebase.most_pieces() + 1).clamp(2, MOST_PIECES);
        let [pawns, .., kings] = position.standard_kinds();
        let is_held = rules.is_standard()
            && position.occupied().len() as usize <= most
            && (pawns & (Bitboard::rank(0) | Bitboard::rank(7))).is_empty()
            && Color::ALL.into_iter().all(|color| {
                (kings & position.side(color)).single().is_some()
                    && Wing::ALL.iter().all(|&wing| position.castling_right(color, wing).is_none())
            })
            && position.checkers_of(rules, !position.turn()).is_empty();
        if is_held { Ok(()) } else { Err(Miss::NoTable) }
    }

    /// The result, or at least `enough`, and whether a capture is the way to it.
    fn result(self, position: &Position, enough: i8) -> Result<(i8, bool), Miss> {
        if position.occupied().len() == 2 {
            return Ok((0, false));
        }
        let rules = Rules::standard();
        let mut captures =
            Captures { targets: position.side(!position.turn()).narrow(), plays: ArrayVec::new() };
        position.generate(rules, &mut captures);
        // The tables know nothing of en passant. It is tried last, to see whether it alone is best.
        let is_en_passant = |play: &Play| play.kind == PlayKind::EnPassant;
        captures.plays.sort_by_key(is_en_passant);
        let mut best = -WIN;
        let mut is_by_en_passant = false;
        let mut lacks_table = false;
        for play in &captures.plays {
            match self.result(&position.after(rules, *play), -best) {
                Ok((theirs, _)) if -theirs >= enough => return Ok((-theirs, true)),
                Ok((theirs, _)) if -theirs > best => {
                    best = -theirs;
                    is_by_en_passant = is_en_passant(play);
                }
                Ok(_) => {}
                Err(Miss::NoTable) => lacks_table = true,
                Err(miss) => return Err(miss),
            }
        }
        if lacks_table {
            return Err(Miss::NoTable);
        } else if captures.plays.first().is_some_and(is_en_passant)
            && position.legal_move_count(rules) == captures.plays.len() as u64
        {
            // To the table this is a stalemate or a mate.
            return Ok((best, true));
        }
        let material = Material::of(position);
        let key = (material, Metric::Wdl);
        let stored =
            self.tablebase.ask(key, self.may_wait, |table| table.wdl(position, material))?;
        Ok((best.max(stored), best >= stored && best > 0 || best > stored && is_by_en_passant))
    }

    fn distance(self, position: &Position) -> Result<i32, Miss> {
        let (wdl, is_by_capture) = self.result(position, WIN)?;
        if wdl == 0 || is_by_capture || wdl > 0 && self.pawn_move_keeps(position, wdl)? {
            return Ok(zeroing_dtz(wdl));
        }
        let material = Material::of(position);
        let key = (material, Metric::Dtz);
        match self
            .tablebase
            .ask(key, self.may_wait, |table| table.plies(position, material, wdl))?
        {
            Some(plies) => Ok(zeroing_dtz(wdl) + i32::from(wdl.signum()) * plies),
            None => match self.distance_by_replies(position, wdl)? {
                Some(distance) => Ok(distance),
                None => self.tablebase.ask((material, Metric::Wdl), self.may_wait, |_| {
                    Err(Fault::Damaged("it gives a win where no move wins"))
                }),
            },
        }
    }

    fn pawn_move_keeps(self, position: &Position, wdl: i8) -> Result<bool, Miss> {
        let rules = Rules::standard();
        let mut kept = Ok(false);
        if (position.standard_kinds()[0] & position.side(position.turn())).is_empty() {
            return kept;
        }
        for play in position.legal_plays(rules) {
            if is_pawn_move(position, play) && position.captured(play).is_none() {
                match self.result(&position.after(rules, play), 1 - wdl) {
                    Ok((theirs, _)) if -theirs >= wdl => return Ok(true),
                    Ok(_) => {}
                    Err(Miss::NoTable) => kept = Err(Miss::NoTable),
                    Err(miss) => return Err(miss),
                }
            }
        }
        kept
    }

    /// A table has the distances of only one side to move. The other's are one ply further.
    fn distance_by_replies(self, position: &Position, wdl: i8) -> Result<Option<i32>, Miss> {
        // A loser can at worst capture, move a pawn, or be mated already.
        let rules = Rules::standard();
        let mut best = (wdl < 0).then(|| zeroing_dtz(wdl));
        for play in position.legal_plays(rules) {
            if is_pawn_move(position, play) || position.captured(play).is_some() {
                continue;
            }
            let next = position.after(rules, play);
            let theirs = self.distance(&next)?;
            if theirs == -1 && next.is_checkmate(rules) {
                return Ok(Some(1));
            } else if -theirs.signum() == i32::from(wdl.signum()) {
                let distance = -theirs - theirs.signum();
                best = Some(best.map_or(distance, |best| best.min(distance)));
            }
        }
        Ok(best)
    }
}
