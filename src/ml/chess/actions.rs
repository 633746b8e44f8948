//! Moves to action indices and back.

use std::fmt::Display;
use std::sync::{Arc, LazyLock, Mutex};

use super::layouts::{self, Slots};
use base::parallel::lock;
use chess::{
    Board, Castle, Color, Judge, Letter, Move, Play, PlayKind, Position, Rules, Size, Square,
    SquareSet, Verdict, Wing,
};

/// How many layouts that were derived from rules stay built.
const CACHED_LAYOUTS: usize = 16;

/// An index for each source and target.
pub(super) type Indices = [[u16; 128]; 128];

/// What a layout has no place for.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Inexpressible {
    #[error(
        "the {0} layout holds only standard chess: for a variant or custom rules, use planes=\"pieces\" and actions=\"squares\""
    )]
    CustomRules(&'static str),
    #[error("its rules ({found}) are not those of the layouts ({wanted}), which rules= sets")]
    OtherRules { found: String, wanted: String },
    #[error(
        "the {layout} layout has no index for Chess960 castling with the king on {} and the rook on {}: use actions=\"lc0\"",
        .castle.king, .castle.rook
    )]
    Castling { layout: &'static str, castle: Castle },
    #[error("these rules have {0} moves in the squares layout, which is limited to 65535")]
    TooMany(usize),
    #[error("no layout has an index for the null move")]
    Pass,
}

/// An index that stands for no legal move of `board`.
#[derive(Clone, Debug, thiserror::Error)]
#[error("action {action} is illegal: {verdict}")]
pub struct BadAction {
    pub action: String,
    pub verdict: Verdict,
    /// The position, with no history.
    pub board: Board,
}

/// A way to number moves. It takes rules to make an [`ActionLayout`] of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbering {
    Lc0,
    Pgx,
    PettingZoo,
    Searchless,
    Maia2,
    Maia3,
    Squares,
}

impl Numbering {
    pub const NAMES: [&str; 7] =
        ["lc0", "pgx", "pettingzoo", "searchless", "maia2", "maia3", "squares"];

    pub fn named(name: &str) -> Option<Self> {
        use Numbering::*;
        let all = [Lc0, Pgx, PettingZoo, Searchless, Maia2, Maia3, Squares];
        all.into_iter().find(|numbering| numbering.name() == name)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The one to use where none is named.
    pub fn usual(rules: &Rules) -> Self {
        if rules.is_standard() { Self::Lc0 } else { Self::Squares }
    }

    pub fn under(self, rules: &Rules) -> Result<Arc<ActionLayout>, Inexpressible> {
        use Numbering::*;
        fn fixed(numbering: Numbering, slots: Slots) -> Arc<ActionLayout> {
            Arc::new(ActionLayout::new(numbering, slots, Size::FULL))
        }
        static FIXED: [LazyLock<Arc<ActionLayout>>; 6] = [
            LazyLock::new(|| fixed(Lc0, layouts::lc0())),
            LazyLock::new(|| fixed(Pgx, layouts::pgx())),
            LazyLock::new(|| fixed(PettingZoo, layouts::pettingzoo())),
            LazyLock::new(|| fixed(Searchless, layouts::searchless())),
            LazyLock::new(|| fixed(Maia2, layouts::maia2())),
            LazyLock::new(|| fixed(Maia3, layouts::maia3())),
        ];
        match self {
            Squares => squares(rules),
            _ if rules.is_standard() => Ok(Arc::clone(&FIXED[self as usize])),
            _ => Err(Inexpressible::CustomRules(self.name())),
        }
    }
}

/// Building a layout costs as much as a thousand look-ups, so the latest few are kept.
fn squares(rules: &Rules) -> Result<Arc<ActionLayout>, Inexpressible> {
    /// The board, where and to what pawns promote, and the drops.
    type Key = (Size, SquareSet, Vec<Letter>, Vec<Letter>);
    static BUILT: Mutex<Vec<(Key, Arc<ActionLayout>)>> = Mutex::new(Vec::new());
    let letters = || rules.letters().iter().copied();
    let promotions = letters().filter(|letter| rules.promotions().contains(letter)).collect();
    let drops = letters().filter(|_| rules.has_pockets()).collect();
    let size = rules.size();
    let zone =
        rules.promotion_zone(Color::White) | size.mirrored(rules.promotion_zone(Color::Black));
    let key: Key = (size, zone, promotions, drops);
    if let Some((_, layout)) = lock(&BUILT).iter().find(|built| built.0 == key) {
        return Ok(layout.clone());
    }
    let slots = layouts::squares(size, zone, &key.2, &key.3);
    if slots.len() > u16::MAX.into() {
        return Err(Inexpressible::TooMany(slots.len()));
    }
    let layout = Arc::new(ActionLayout::new(Numbering::Squares, slots, key.0));
    let mut built = lock(&BUILT);
    built.truncate(CACHED_LAYOUTS - 1);
    built.insert(0, (key, layout.clone()));
    Ok(layout)
}

/// The rights of one side, in a game that castles as chess does.
fn usual_castles(position: &Position, color: Color) -> impl Iterator<Item = Castle> {
    Wing::ALL.into_iter().filter_map(move |wing| {
        Some(Castle::usual(position.king(color)?, position.castling_right(color, wing)?))
    })
}

/// A numbering of the moves of one game.
///
/// ```
/// use chess::{Color, Rules};
/// use ml::chess::Numbering;
///
/// let rules = Rules::standard();
/// let lc0 = Numbering::Lc0.under(rules).unwrap();
/// let play = lc0.play(rules, &rules.start(), 322).unwrap();
/// assert_eq!(format!("{}{}", play.from, play.to), "e2e4");
/// assert_eq!(lc0.index(Color::White, play), 322);
/// ```
pub struct ActionLayout {
    numbering: Numbering,
    slots: Slots,
    board: Size,
    /// Whether Black's moves are written with the ranks mirrored.
    mirrored: bool,
    castles_by_capture: bool,
    /// The promotion that shares the index of the plain move.
    implied_promotion: Option<Letter>,
    /// The index of each plain move, by the mover's colour, the source and the target.
    plain: Vec<Indices>,
    /// Drops, and the promotions that have indices of their own, by the mover's colour and source.
    lettered: Vec<[Vec<(Move, u16)>; 128]>,
}

impl ActionLayout {
    fn new(numbering: Numbering, slots: Slots, board: Size) -> Self {
        let mut layout = Self {
            numbering,
            slots,
            board,
            mirrored: numbering != Numbering::Searchless,
            castles_by_capture: matches!(numbering, Numbering::Lc0 | Numbering::Squares),
            implied_promotion: match numbering {
                Numbering::Lc0 => Some(Letter::KNIGHT),
                Numbering::Pgx | Numbering::PettingZoo => Some(Letter::QUEEN),
                _ => None,
            },
            plain: vec![[[u16::MAX; 128]; 128]; 2],
            lettered: vec![[const { Vec::new() }; 128]; 2],
        };
        for color in Color::ALL {
            // Backwards, so that the drops, which are looked up most, come first.
            for index in (0..layout.size() as u16).rev() {
                let Some(mv) = layout.written(color, index.into()) else { continue };
                match mv.promotion.or(mv.drop) {
                    None => layout.plain[color as usize][mv.from.index()][mv.to.index()] = index,
                    Some(_) => layout.lettered[color as usize][mv.from.index()].push((mv, index)),
                }
            }
        }
        layout
    }

    pub fn numbering(&self) -> Numbering {
        self.numbering
    }

    /// What each index stands for when White is to move. Some stand for nothing.
    pub fn moves(&self) -> &[Option<Move>] {
        &self.slots
    }

    pub fn name(&self) -> &'static str {
        self.numbering.name()
    }

    /// The number of actions.
    pub fn size(&self) -> usize {
        self.slots.len()
    }

    /// The squares and the letter that an index stands for when `mover` is to move.
    #[inline]
    fn written(&self, mover: Color, index: usize) -> Option<Move> {
        let viewer = if self.mirrored { mover } else { Color::White };
        let seen = |at: Square| Square::at(at.file(), self.board.rank(viewer, at.rank()));
        let mut mv = (*self.slots.get(index)?)?;
        mv.from = seen(mv.from);
        mv.to = seen(mv.to);
        Some(mv)
    }

    /// Only king-takes-rook can tell every Chess960 castling from a king's step.
    fn check_castle(&self, castle: Castle) -> Result<(), Inexpressible> {
        let standard = castle.king.file() == 4 && castle.rook.file() == castle.wing().corner_file();
        if standard || self.castles_by_capture {
            return Ok(());
        }
        Err(Inexpressible::Castling { layout: self.name(), castle })
    }

    /// Checks that every move that can ever follow `position` has an index.
    pub fn admit_game(&self, position: &Position) -> Result<(), Inexpressible> {
        let mut rights = Color::ALL.into_iter().flat_map(|color| usual_castles(position, color));
        rights.try_for_each(|castle| self.check_castle(castle))
    }

    /// Checks that every legal move of `position` has an index.
    #[inline]
    pub fn admit(&self, rules: &Rules, position: &Position) -> Result<(), Inexpressible> {
        if !position.is_chess960() || self.admit_game(position).is_ok() {
            return Ok(());
        }
        let plays = position.legal_plays(rules);
        plays.into_iter().try_for_each(|play| self.admit_play(play))
    }

    /// Checks that a legal move has an index.
    pub fn admit_play(&self, play: Play) -> Result<(), Inexpressible> {
        match play.castle() {
            Some(castle) => self.check_castle(castle),
            None if play.kind == PlayKind::Pass => Err(Inexpressible::Pass),
            None => Ok(()),
        }
    }

    /// The index of an admitted play.
    #[inline]
    pub fn index(&self, mover: Color, play: Play) -> u16 {
        let to = match play.kind {
            PlayKind::Promotion(letter) if Some(letter) != self.implied_promotion => {
                return self.lettered_index(mover, play.to_move(false));
            }
            PlayKind::Drop(_) => return self.lettered_index(mover, play.to_move(false)),
            PlayKind::Castle(_) if !self.castles_by_capture => {
                Castle::usual(play.from, play.to).king_to()
            }
            _ => play.to,
        };
        self.plain(mover)[play.from.index()][to.index()]
    }

    #[cold]
    fn lettered_index(&self, mover: Color, mv: Move) -> u16 {
        let mut known = self.lettered[mover as usize][mv.from.index()].iter();
        known.find(|known| known.0 == mv).expect("a layout has its game's promotions and drops").1
    }

    /// The index of each plain move, by source and target.
    #[inline]
    pub(super) fn plain(&self, mover: Color) -> &Indices {
        &self.plain[mover as usize]
    }

    /// The move that an index names in `position`, legal or not, as that board writes moves.
    #[inline]
    fn meaning(&self, position: &Position, index: usize) -> Option<Move> {
        let mover = position.turn();
        let mut mv = self.written(mover, index)?;
        let piece = position.piece_at(mv.from);
        if piece == Some(Letter::PAWN.of(mover)) && mv.to.rank() == mover.rank(7) {
            mv.promotion = mv.promotion.or(self.implied_promotion);
        } else if position.is_chess960() && piece == Some(Letter::KING.of(mover)) {
            let named = |castle: &Castle| {
                self.check_castle(*castle).is_ok()
                    && usize::from(self.index(mover, castle.play())) == index
            };
            mv.to = usual_castles(position, mover).find(named).map_or(mv.to, |castle| castle.rook);
        }
        Some(mv)
    }

    /// The legal play that an action stands for. It can be any number that a user gave.
    #[inline]
    pub fn play<A>(
        &self,
        rules: &Arc<Rules>,
        position: &Position,
        action: A,
    ) -> Result<Play, Box<BadAction>>
    where
        A: TryInto<usize> + Display + Copy,
    {
        let index = action.try_into().ok().filter(|&index| index < self.size());
        let play = index.and_then(|index| self.legal_play(rules, position, index));
        play.ok_or_else(|| self.refusal(rules, position, action.to_string(), index))
    }

    /// The play of an action that is known to be legal.
    #[inline]
    pub(super) fn known_play(&self, rules: &Rules, position: &Position, action: u16) -> Play {
        let is_plain = |mv: &Move| {
            let letter = position.piece_at(mv.from).map(|piece| piece.letter());
            letter.is_some_and(|letter| {
                !rules.laws().pawns.has(letter) && letter != rules.laws().castling_king
            })
        };
        match self.written(position.turn(), action.into()).filter(is_plain) {
            Some(Move { from, to, .. }) => Play { from, to, kind: PlayKind::Plain },
            None => self.legal_play(rules, position, action.into()).expect("the action is legal"),
        }
    }

    #[inline]
    fn legal_play(&self, rules: &Rules, position: &Position, index: usize) -> Option<Play> {
        let play = position.playable(rules, self.meaning(position, index)?)?;
        // A board reads both spellings of castling, but only one of them is the action.
        let exact = play.castle().is_none()
            || self.admit_play(play).is_ok()
                && usize::from(self.index(position.turn(), play)) == index;
        exact.then_some(play)
    }

    #[cold]
    fn refusal(
        &self,
        rules: &Arc<Rules>,
        position: &Position,
        action: String,
        index: Option<usize>,
    ) -> Box<BadAction> {
        let name = self.name();
        let unreadable = |why: String| Verdict::unreadable(&action, &why);
        let verdict = match index.map(|index| self.meaning(position, index)) {
            None => unreadable(format!("is outside the {name} layout, 0 to {}", self.size() - 1)),
            Some(None) => unreadable(format!("stands for no move in the {name} layout")),
            Some(Some(mv)) => match position.playable(rules, mv) {
                None => Judge { rules, position }.squares(mv),
                Some(castling) => unreadable(match self.admit_play(castling) {
                    Ok(()) => format!(
                        "stands for {mv}, but the {name} layout writes that castling as action {}",
                        self.index(position.turn(), castling)
                    ),
                    Err(cause) => format!("stands for {mv}, but {cause}"),
                }),
            },
        };
        Box::new(BadAction { action, verdict, board: Board::new(rules.clone(), *position) })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn layouts_have_their_sizes_and_name_no_move_twice() {
        for (name, size, moves) in [
            ("lc0", 1858, 1858),
            ("pgx", 4672, 1858),
            ("pettingzoo", 4672, 1858),
            ("searchless", 1968, 1968),
            ("maia2", 1880, 1880),
            ("maia3", 4352, 4352 - 64),
            ("squares", 6144, 6144 - 64 - 4 * 8),
        ] {
            let layout = Numbering::named(name).unwrap().under(Rules::standard()).unwrap();
            let slots = layout.moves();
            assert_eq!(slots.len(), size);
            assert_eq!(slots.iter().flatten().count(), moves);
            assert_eq!(slots.iter().flatten().collect::<HashSet<_>>().len(), moves);
        }
    }
}
