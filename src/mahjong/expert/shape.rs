//! How far a hand is from each way of winning, how many tiles bring it nearer, and what it pays.

use super::inputs::*;
use super::reading::worth;
use super::supply::{Supply, chance, tiles};
use crate::meld::Form;
use crate::pattern::Pattern;
use crate::score::{Arrival, Score};
use crate::suit_tables::{Holding, PLACES, SuitTables};
use crate::{Counts, Kind, Melds, Suit};

/// Tiles that bring a hand nearer.
#[derive(Clone, Copy, Default)]
struct Useful {
    /// A bit for each number.
    numbers: u32,
    live: u8,
    due: u16,
    /// Those of the live tiles that could be punged.
    pungs: u8,
}

/// One suit of a hand. A discard changes one suit, so the other is worked out once.
#[derive(Clone, Copy)]
struct Part {
    suit: Suit,
    holding: Holding,
    /// With one more tile of each number.
    grown: [Holding; 9],
    live: [u8; 9],
    due: [u16; 9],
    /// A bit for each number of which it has at least two, and three.
    paired: u32,
    threes: u32,
    tiles: u8,
    /// By the copies held: how many numbers, and their live tiles.
    numbers: [u8; 5],
    live_for: [u8; 5],
    /// The tiles due next to a held one, and those that would complete a run.
    nearby: u16,
    for_runs: u16,
    lone: u8,
}

impl Part {
    fn new(supply: &Supply, counts: &Counts, suit: Suit) -> Self {
        let counts = counts.of_suit(suit);
        let live = *supply.live.of_suit(suit);
        let key = SuitTables::key(counts);
        let grow = |at: usize| key + PLACES[at] * usize::from(counts[at] < 4);
        let (mut held, mut paired, mut threes, mut numbers, mut live_for) = (0, 0, 0, 0_u64, 0_u64);
        for at in 0..9 {
            held |= u32::from(counts[at] > 0) << at;
            paired |= u32::from(counts[at] > 1) << at;
            threes |= u32::from(counts[at] == 3) << at;
            numbers += 1 << (8 * counts[at]);
            live_for += u64::from(live[at]) << (8 * counts[at]);
        }
        let due = supply.due[suit as usize];
        let due_in = |bits: u32| (0..9).map(|at| due[at] * (bits >> at & 1) as u16).sum();
        let bytes = |word: u64| std::array::from_fn(|at| (word >> (8 * at)) as u8);
        let below = held << 1;
        let above = held >> 1;
        Self {
            suit,
            holding: supply.tables.holding_of(key),
            grown: std::array::from_fn(|at| supply.tables.holding_of(grow(at))),
            live,
            due,
            paired,
            threes,
            tiles: counts.iter().sum(),
            numbers: bytes(numbers),
            live_for: bytes(live_for),
            nearby: due_in(held | below | above),
            for_runs: due_in(below & held << 2 | below & above | above & held >> 2),
            lone: (held & !(paired | below | above | held << 2 | held >> 2)).count_ones() as u8,
        }
    }

    /// The tiles that raise an `overlap` with a complete hand above what it is `now`.
    #[inline]
    fn useful(&self, now: u8, overlap: impl Fn(Holding) -> u8) -> Useful {
        let mut useful = Useful::default();
        for at in 0..9 {
            let helps = u8::from(overlap(self.grown[at]) > now);
            useful.numbers |= u32::from(helps) << at;
            useful.live += helps * self.live[at];
            useful.due += u16::from(helps) * self.due[at];
            useful.pungs += (helps & (self.paired >> at) as u8) * self.live[at];
        }
        useful
    }
}

/// A hand that waits for a tile.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    supply: &'a Supply<'a>,
    counts: Counts,
    melds: Melds,
    void: Suit,
    parts: [Part; 2],
}

impl<'a> Shape<'a> {
    pub fn new(supply: &'a Supply<'a>, counts: Counts, melds: Melds, void: Suit) -> Self {
        let [first, second] = void.others();
        let parts = [Part::new(supply, &counts, first), Part::new(supply, &counts, second)];
        Self { supply, counts, melds, void, parts }
    }

    pub fn counts(&self) -> &Counts {
        &self.counts
    }

    pub fn without(mut self, kind: Kind) -> Self {
        self.counts[kind] -= 1;
        if let Some(part) = self.parts.iter_mut().find(|part| part.suit == kind.suit()) {
            *part = Part::new(self.supply, &self.counts, kind.suit());
        }
        self
    }

    fn sum(&self, of: impl Fn(&Part) -> u8) -> u8 {
        of(&self.parts[0]) + of(&self.parts[1])
    }

    fn sets(&self) -> usize {
        4 - self.melds.len()
    }

    fn shanten(&self, overlap: u8) -> usize {
        (3 * self.sets() + 1).saturating_sub(overlap.into()).min(STEPS - 1)
    }

    fn fan(&self, pattern: Pattern) -> u16 {
        self.supply.rules.fan[pattern].into()
    }

    /// The fan that the hand has however it is completed.
    fn sure_fan(&self) -> u16 {
        let mut fan = u16::from(self.sum(|part| part.numbers[4])) * self.fan(Pattern::Root);
        let mut is_concealed = true;
        for meld in self.melds.iter() {
            is_concealed &= meld.form == Form::ConcealedKong;
            fan += u16::from(meld.is_kong()) * self.fan(Pattern::Kong);
            fan += u16::from(self.counts[meld.kind]) * self.fan(Pattern::Root);
        }
        fan + u16::from(is_concealed) * self.fan(Pattern::ConcealedHand)
    }

    pub fn describe(&self, inputs: &mut Inputs) {
        let rules = self.supply.rules;
        let fan = self.sure_fan();
        let paid = |fan: u16| fan.min(rules.fan_cap.into()).min(5);
        let gain = |pattern| f32::from(paid(fan + self.fan(pattern)) - paid(fan));
        let void_tiles = self.counts.in_suit(self.void);
        inputs.set(VOID_TILES, void_tiles > 0);
        inputs.set(VOID_TILES + 1, f32::from(void_tiles) / 3.0);
        inputs.mark(MELDS, self.melds.len(), 4);
        inputs.mark(SURE_FAN, paid(fan), 3);
        inputs.set(BELOW_MINIMUM, fan < rules.min_fan_on_discard.into());
        self.describe_tiles(inputs, gain(Pattern::AllSimples));
        let waits = self.describe_sets(inputs, gain(Pattern::Root))
            | self.describe_pairs(inputs, gain(Pattern::SevenPairs), gain(Pattern::AllPungs));
        self.describe_flush(inputs, gain(Pattern::FullFlush) / 2.0);
        if waits != 0 && void_tiles == 0 {
            self.describe_waits(inputs, waits);
        }
    }

    fn describe_tiles(&self, inputs: &mut Inputs, simples: f32) {
        let Supply { live, unwanted, .. } = self.supply;
        if simples > 0.0 && self.melds.iter().all(|meld| !meld.kind.is_terminal()) {
            let terminals = self.counts.copies().filter(|kind| kind.is_terminal()).count();
            inputs.set(TERMINALS, simples / (1 + terminals) as f32);
        }
        let sum = |of: fn(&Part) -> u8| f32::from(self.sum(of));
        inputs.mark(PAIRS, self.sum(|part| part.numbers[2]), 3);
        inputs.set(LIVE_FOR_PAIRS, sum(|part| part.live_for[2]) / 4.0);
        inputs.set(LIVE_FOR_TRIPLETS, sum(|part| part.live_for[3]));
        inputs.set(LIVE_FOR_PUNGS, self.melds.iter().map(|meld| live[meld.kind]).sum::<u8>());
        inputs.set(LIVE_NEARBY, tiles(self.parts[0].nearby + self.parts[1].nearby) / 24.0);
        inputs.set(LIVE_FOR_RUNS, tiles(self.parts[0].for_runs + self.parts[1].for_runs) / 12.0);
        inputs.set(LONE_TILES, sum(|part| part.lone) / 2.0);
        let easy = self.sum(|part| part.tiles * unwanted[part.suit as usize]);
        inputs.set(UNWANTED_TILES, f32::from(easy) / 12.0);
    }

    /// Returns the waits of four sets and a pair.
    fn describe_sets(&self, inputs: &mut Inputs, for_root: f32) -> u32 {
        let Supply { tables, unwanted, .. } = self.supply;
        let sets = self.sets();
        let overlap =
            |part: &Part, other| tables.overlap(tables.join(part.holding.class(), other), sets);
        let [first, second] = &self.parts;
        let now = overlap(first, second.holding);
        let (mut kinds, mut due, mut pungs, mut easy) = (0, 0, 0, 0);
        for (part, other) in [(first, second), (second, first)] {
            let useful = part.useful(now, |grown| overlap(other, grown));
            kinds |= useful.numbers << (9 * part.suit as usize);
            due += useful.due;
            pungs += useful.pungs;
            easy += useful.live * unwanted[part.suit as usize];
        }
        let shanten = self.shanten(now);
        let group = SETS + 5 * shanten;
        inputs.set(group, true);
        inputs.set(group + 1, tiles(due).sqrt() / 3.0);
        inputs.set(group + 2, f32::from(pungs) / 4.0);
        inputs.set(group + 3, f32::from(easy) / 16.0);
        inputs.set(group + 4, chance(tiles(due) * self.supply.reach));
        let mut threes =
            first.threes << (9 * first.suit as usize) | second.threes << (9 * second.suit as usize);
        self.melds.iter().for_each(|meld| threes |= 1 << meld.kind.index());
        let roots =
            Kind::among(kinds & threes).map(|kind| self.supply.due.as_flattened()[kind.index()]);
        inputs.set(USEFUL_ROOTS, for_root * tiles(roots.sum()) / (1.0 + tiles(due)) * 4.0);
        if shanten == 0 { kinds } else { 0 }
    }

    /// Returns the wait of seven pairs.
    fn describe_pairs(&self, inputs: &mut Inputs, for_pairs: f32, for_pungs: f32) -> u32 {
        let [_, singles, pairs, triplets, fours] =
            std::array::from_fn(|copies| self.sum(|part| part.numbers[copies]));
        let sets = self.sets() as u8;
        let made = (triplets + fours).min(sets);
        let begun = pairs.min(sets + 1 - made);
        let shanten = self.shanten(3 * made + 2 * begun + singles.min(sets + 1 - made - begun));
        if shanten < 4 {
            let live = self.sum(|part| 2 * part.live_for[2] + part.live_for[1] / 2);
            inputs.set(ALL_PUNGS + 2 * shanten, for_pungs);
            inputs.set(ALL_PUNGS + 2 * shanten + 1, for_pungs * f32::from(live) / 16.0);
        }
        let [first, second] = &self.parts;
        let shanten = self.shanten((first.holding.pairs() + second.holding.pairs()).overlap());
        if sets < 4 || shanten >= 4 {
            return 0;
        }
        let weight = (1.0 + for_pairs) / 3.0;
        let live = self.sum(|part| part.live_for[1] + part.live_for[3]);
        inputs.set(SEVEN_PAIRS + 2 * shanten, weight);
        inputs.set(SEVEN_PAIRS + 2 * shanten + 1, weight * f32::from(live) / 8.0);
        if shanten > 0 {
            return 0;
        }
        let odd = self.counts.kinds().filter(|&kind| self.counts[kind] % 2 == 1);
        odd.fold(0, |kinds, kind| kinds | 1 << kind.index())
    }

    fn describe_flush(&self, inputs: &mut Inputs, weight: f32) {
        let Supply { tables, unwanted, .. } = self.supply;
        let sets = self.sets();
        let overlap = |holding: Holding| {
            tables
                .overlap(holding.class(), sets)
                .max(holding.pairs().overlap() * u8::from(sets == 4))
        };
        let is_open = |part: &&Part| self.melds.iter().all(|meld| meld.kind.suit() == part.suit);
        let best = self.parts.iter().filter(is_open).max_by_key(|part| part.tiles);
        let Some(part) = best.filter(|_| weight > 0.0) else { return };
        let now = overlap(part.holding);
        if usize::from(now) + STEPS <= 3 * sets {
            return;
        }
        let useful = part.useful(now, overlap);
        let group = FLUSH + 3 * self.shanten(now);
        inputs.set(group, weight);
        inputs.set(group + 1, weight * tiles(useful.due).sqrt() / 3.0);
        inputs.set(group + 2, weight * f32::from(useful.pungs) / 4.0);
        let strays = self.sum(|part| part.tiles) - part.tiles;
        inputs.set(FLUSH_STRAYS, weight * f32::from(strays) / 3.0);
        let supply = tiles(part.due.iter().sum()) * self.supply.reach;
        inputs.set(FLUSH_SUPPLY, weight * supply / 3.0);
        inputs.set(FLUSH_UNWANTED, weight * f32::from(unwanted[part.suit as usize]) / 2.0);
    }

    fn describe_waits(&self, inputs: &mut Inputs, waits: u32) {
        let Supply { rules, live, due, unwanted, opponents, reach, .. } = self.supply;
        let [mut best, mut coming, mut claimed, mut easy, mut outer, mut drawn] = [0.0_f32; 6];
        for kind in Kind::among(waits) {
            let complete = self.counts.with(kind);
            let fan =
                Score::new(&complete, &self.melds, kind, Arrival::default(), &rules.fan).fan();
            let value = worth(rules, fan);
            let copies = f32::from(live[kind]);
            best = best.max(value);
            let due = tiles(due.as_flattened()[kind.index()]);
            coming += due;
            drawn += due * if rules.self_draw_doubles { 2.0 * value } else { value + 1.0 };
            if fan >= rules.min_fan_on_discard.into() {
                claimed += copies * value;
                easy += copies * value * f32::from(unwanted[kind.suit() as usize]);
                outer += copies * value * f32::from(kind.number().abs_diff(5));
            }
        }
        let chance = chance(coming * reach);
        let each = drawn * f32::from(*opponents) / coming.max(0.1);
        inputs.set(READY, true);
        inputs.set(BEST_VALUE, best / 4.0);
        inputs.set(WAITS, coming.sqrt() / 2.0);
        inputs.set(WAITS + 1, coming == 0.0);
        inputs.set(WAITS_BY_DISCARD, claimed.sqrt() / 4.0);
        inputs.set(WAITS_BY_DISCARD + 1, easy.sqrt() / 4.0);
        inputs.set(WAITS_BY_DISCARD + 2, outer.sqrt() / 6.0);
        inputs.set(WAITS_BY_DRAW, drawn.sqrt() / 4.0);
        inputs.set(WAITS_BY_DRAW + 1, each / 12.0);
        inputs.set(WAITS_IN_TIME, chance);
        inputs.set(WAITS_IN_TIME + 1, chance * each / 6.0);
    }
}
