//! A hand, and what can be asked of it.

use std::cmp::Reverse;

use super::notation::parse_tiles;
use super::pattern::Fans;
use super::score::{Arrival, Score};
use super::shanten::{Suits, is_hand_size, shanten, useful_copies};
use super::{Counts, KINDS, Kind, Melds, Mode, Suit, TableRules, TileError};

/// Standing tiles, melds and a void suit. A short hand with no melds stands for one whose melds
/// are not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Hand {
    pub(super) counts: Counts,
    /// Sorted, so that equal hands compare equal.
    pub(super) melds: Melds,
    pub(super) void: Option<Suit>,
    pub(super) mode: Mode,
}

/// A kind that lowers the shanten, and how many copies may yet come.
pub type Useful = (Kind, u8);

/// A tile to discard, and the hand that it leaves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Discard {
    /// The tile that is given up.
    pub kind: Kind,
    /// The shanten of what is left.
    pub shanten: i8,
    /// The tiles that would then lower it.
    pub useful: Vec<Useful>,
}

impl Discard {
    /// How many copies of the useful tiles may yet come.
    pub fn live(&self) -> u8 {
        self.useful.iter().map(|&(_, live)| live).sum()
    }
}

impl Hand {
    /// A hand of standing tiles and melds.
    ///
    /// # Errors
    /// If no game could have it: for its size, a fifth copy, or suits that its void or mode rule out.
    #[inline(always)]
    pub fn new(
        counts: Counts,
        melds: Melds,
        void: Option<Suit>,
        mode: Mode,
    ) -> Result<Self, TileError> {
        if let Some(kind) = counts.excess() {
            return Err(TileError::FifthCopy(kind));
        }
        let mut all = counts;
        let mut meld_suits = [false; 3];
        for meld in melds.iter() {
            all.add(meld.kind, meld.size())?;
            if Some(meld.kind.suit()) == void {
                return Err(TileError::VoidMeld(meld.kind));
            }
            meld_suits[meld.kind.suit() as usize] = true;
        }
        if meld_suits == [true; 3] {
            return Err(TileError::ThreeSuitMelds);
        }
        if let Some(missing) = mode.missing_suit() {
            if let Some(kind) = missing.kinds().find(|&kind| all[kind] > 0) {
                return Err(TileError::NotInSet(kind));
            }
            if void.is_some() {
                return Err(TileError::VoidWithThree);
            }
        }
        match (counts.total(), melds.len()) {
            (tiles, 0) if !is_hand_size(tiles) => Err(TileError::HandSize(tiles)),
            (tiles, melds @ 1..) if !matches!(tiles + 3 * melds, 13 | 14) => {
                Err(TileError::SizeWithMelds { tiles, melds })
            }
            _ => Ok(Self { counts, melds: melds.sorted(), void, mode }),
        }
    }

    /// Reads a hand with no melds and no void suit.
    ///
    /// ```
    /// let hand = mahjong::Hand::parse("123456789m1123p").unwrap();
    /// let waits: Vec<_> = hand.waits().unwrap().iter().map(ToString::to_string).collect();
    /// assert_eq!(hand.shanten(), 0);
    /// assert_eq!(waits, ["1p", "4p"]);
    /// ```
    pub fn parse(text: &str) -> Result<Self, TileError> {
        Self::new(Counts::of(parse_tiles(text)?)?, Melds::default(), None, Mode::FourPlayer)
    }

    /// The standing tiles.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// The melds, sorted by kind.
    pub fn melds(&self) -> Melds {
        self.melds
    }

    /// The suit that it must do without, once that is chosen.
    pub fn void(&self) -> Option<Suit> {
        self.void
    }

    /// The game that it belongs to.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// With no void chosen, any choice is open that the melds have not ruled out.
    fn suits(&self) -> Suits {
        if let Some(void) = self.void.or(self.mode.missing_suit()) {
            return Suits::Without(void);
        }
        // Melds are sorted and in at most two suits, whose numbers add up to 3 with the third's.
        let suit = |meld: &super::Meld| meld.kind.suit();
        match self.melds.first().map(suit).zip(self.melds.last().map(suit)) {
            None => Suits::AnyTwo,
            Some((first, last)) if first == last => Suits::With(first),
            Some((first, last)) => Suits::Without(Suit::ALL[3 - first as usize - last as usize]),
        }
    }

    /// The tiles that it lacks, less one: −1 for a complete hand, and 0 for a ready one.
    pub fn shanten(&self) -> i8 {
        shanten(&self.counts, self.suits())
    }

    fn must_discard(&self) -> bool {
        self.counts.total() % 3 == 2
    }

    fn check_waiting(&self) -> Result<(), TileError> {
        if self.must_discard() { Err(TileError::MustDiscard(self.counts.total())) } else { Ok(()) }
    }

    pub(super) fn without(&self, kind: Kind) -> Self {
        Self { counts: self.counts.without(kind, 1), ..*self }
    }

    /// The kinds that would bring a waiting hand's shanten below `bound`.
    pub(super) fn kinds_below(self, bound: i8) -> impl Iterator<Item = Kind> {
        let counts = self.counts;
        let suits = self.suits();
        Kind::all()
            .filter(move |&kind| counts[kind] < 4 && shanten(&counts.with(kind), suits) < bound)
    }

    /// Whether `kind` completes a waiting hand.
    pub(super) fn waits_on(&self, kind: Kind) -> bool {
        self.counts[kind] < 4 && shanten(&self.counts.with(kind), self.suits()) < 0
    }

    /// The kinds that complete the hand. It is an error if the hand has to discard first.
    pub fn waits(&self) -> Result<Vec<Kind>, TileError> {
        self.check_waiting()?;
        Ok(self.kinds_below(0).collect())
    }

    /// The copies of each kind that are neither in this hand nor `seen`.
    fn live(&self, seen: &Counts) -> Result<Counts, TileError> {
        let mut known = self.melds.added_to(self.counts);
        for kind in seen.kinds() {
            known.add(kind, seen[kind]).map_err(|_| TileError::SeenTooOften(kind))?;
        }
        Ok(Counts(known.0.map(|count| 4 - count)))
    }

    fn useful_among(&self, live: &Counts) -> Vec<Useful> {
        self.kinds_below(self.shanten()).map(|kind| (kind, live[kind])).collect()
    }

    /// The kinds that lower the shanten, each with its copies that are neither held nor `seen`.
    ///
    /// # Errors
    /// If the hand has to discard first, or `seen` makes a fifth copy.
    pub fn useful(&self, seen: &Counts) -> Result<Vec<Useful>, TileError> {
        self.check_waiting()?;
        Ok(self.useful_among(&self.live(seen)?))
    }

    /// The void suit, while the hand holds any of it.
    fn void_held(&self) -> Option<Suit> {
        self.void.filter(|&void| self.counts.in_suit(void) > 0)
    }

    pub(super) fn legal_discards(&self) -> impl Iterator<Item = Kind> + Clone + use<> {
        let forced = self.void_held();
        self.counts.kinds().filter(move |kind| forced.is_none_or(|suit| kind.suit() == suit))
    }

    /// The first of [`discards`](Self::discards), at a small part of the cost. `seen` is asked for
    /// only to break a tie.
    pub(super) fn best_discard(&self, seen: impl FnOnce() -> Counts) -> Option<Kind> {
        let outermost = |kind: Kind| kind.number().abs_diff(5);
        let void = match self.suits() {
            Suits::Without(void) if self.must_discard() => void,
            _ => return Some(self.discards(&seen()).ok()?.first()?.kind),
        };
        if self.void_held().is_some() {
            return self.legal_discards().min_by_key(|&kind| Reverse(outermost(kind)));
        }
        let mut lowest = i8::MAX;
        let mut best = 0_u32;
        for kind in self.counts.kinds() {
            let left = shanten(&self.counts.without(kind, 1), Suits::Without(void));
            best = if left < lowest { 0 } else { best } | u32::from(left <= lowest) << kind.index();
            lowest = lowest.min(left);
        }
        if best.is_power_of_two() {
            return Kind::among(best).next();
        }
        let live = Counts([4; KINDS]).minus(&self.melds.added_to(self.counts).plus(&seen()));
        let useful = |kind| useful_copies(&self.counts.without(kind, 1), void, &live);
        Kind::among(best).min_by_key(|&kind| Reverse((useful(kind), outermost(kind))))
    }

    /// The legal discards: lowest shanten first, then most live tiles, then the outermost number.
    pub fn discards(&self, seen: &Counts) -> Result<Vec<Discard>, TileError> {
        if !self.must_discard() {
            return Err(TileError::MustDraw(self.counts.total()));
        }
        let live = self.live(seen)?;
        let mut discards: Vec<_> = self
            .legal_discards()
            .map(|kind| {
                let left = self.without(kind);
                Discard { kind, shanten: left.shanten(), useful: left.useful_among(&live) }
            })
            .collect();
        discards.sort_by_key(|d| (d.shanten, Reverse((d.live(), d.kind.number().abs_diff(5)))));
        Ok(discards)
    }

    /// As [`Self::discards`], but those that leave the hand ready are ranked by the sum over their
    /// waits of live tiles times value.
    pub fn discards_by_points(
        &self,
        seen: &Counts,
        rules: &TableRules,
    ) -> Result<Vec<Discard>, TileError> {
        let mut ranked = Vec::new();
        for discard in self.discards(seen)? {
            let mut points = 0;
            for &(kind, live) in discard.useful.iter().filter(|_| discard.shanten == 0) {
                let score =
                    self.without(discard.kind).score(kind, Arrival::default(), &rules.fan)?;
                points += i64::from(live) * rules.value(score.fan());
            }
            ranked.push((points, discard));
        }
        ranked.sort_by_key(|&(points, _)| Reverse(points));
        Ok(ranked.into_iter().map(|(_, discard)| discard).collect())
    }

    /// Scores this hand completed by `kind`. Copies in melds do not rule a kind out.
    ///
    /// # Errors
    /// If `kind` does not complete it, its melds are not known, or the arrival is impossible.
    pub fn score(&self, kind: Kind, arrival: Arrival, fans: &Fans) -> Result<Score, TileError> {
        let tiles = self.counts.total();
        if self.must_discard() {
            return Err(TileError::HoldsWinningTile(tiles));
        }
        if arrival.self_draw && arrival.robbed_kong {
            return Err(TileError::RobbedSelfDraw);
        }
        let is_first = arrival.self_draw
            && self.melds.is_empty()
            && !(arrival.after_kong || arrival.last_tile || arrival.heavenly && arrival.earthly);
        if (arrival.heavenly || arrival.earthly) && !is_first {
            return Err(TileError::NotFirstTurn);
        }
        let mut complete = self.counts;
        complete.add(kind, 1)?;
        if shanten(&complete, self.suits()) >= 0 {
            return Err(TileError::NotAWin(kind));
        }
        if tiles + 3 * self.melds.len() < 13 {
            return Err(TileError::UnknownMelds(tiles));
        }
        Ok(Score::new(&complete, &self.melds, kind, arrival, fans))
    }

    /// The most fan of any wait, before the cap and however the tile arrives. A hand that has to
    /// discard first takes its best discard.
    pub fn best_fan(&self, fans: &Fans) -> Result<Option<u16>, TileError> {
        if self.shanten() != 0 {
            return Ok(None);
        }
        let most = |best: Option<u16>, fan: Result<Option<u16>, _>| Ok(best.max(fan?));
        if self.must_discard() {
            return self
                .counts
                .kinds()
                .map(|kind| self.without(kind).best_fan(fans))
                .try_fold(None, most);
        }
        let fan = |kind| Ok(Some(self.score(kind, Arrival::default(), fans)?.fan()));
        self.kinds_below(0).map(fan).try_fold(None, most)
    }
}
