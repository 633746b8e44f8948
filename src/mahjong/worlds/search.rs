//! Choosing the hidden hands.
//!
//! Guessing nearly always works. Where winners must share few tiles, or were paid for a rare hand,
//! every hand that each could hold is listed, and the lists are searched in a random order.

use std::sync::OnceLock;

use super::fill::{can_fill, fill};
use super::knowledge::{Case, Knowledge};
use super::rebuild::{Hands, Mismatch, rebuild};
use super::shapes::{Packed, Shapes, Weighted};
use crate::table::MAX_SEATS;
use crate::{Counts, Table};
use base::rng::Rng;

const GUESSES: usize = 16;
const GUESSES_AT_A_HAND: usize = 48;
/// A search tries every choice of ready hands, but only guesses the others, and so is repeated.
const SEARCHES: usize = 1000;

/// The real deal is always a solution, so this would be a fault in the search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("found no way to deal the unseen tiles that fits all that the seat has seen")]
pub struct NoWorld;

/// For each seat with a ready hand, what it holds besides its known tiles.
type Chosen = [Option<Packed>; MAX_SEATS];
type Lists = Vec<(usize, Vec<Weighted>)>;

/// A case, ready to be dealt many times.
struct Plan {
    case: Case,
    /// The unseen tiles that no seat is known to hold.
    pool: Packed,
    shapes: Vec<(usize, Shapes)>,
    lists: OnceLock<Lists>,
}

/// The tables that one seat cannot tell from a given one.
///
/// ```
/// use mahjong::{Mode, Table, TableRules, Wall, worlds::Worlds};
/// use base::rng::Rng;
///
/// let table = Table::new(Wall::shuffled(Mode::FourPlayer, 7), 0, TableRules::default());
/// let world = Worlds::new(&table, 0).deal(&mut Rng::new(1)).unwrap();
/// assert!(world.hand(0) == table.hand(0) && world.hand(1) != table.hand(1));
/// ```
pub struct Worlds {
    known: Knowledge,
    plans: Vec<Plan>,
}

impl Plan {
    /// None if the case needs tiles that are not there.
    fn new(case: Case, unseen: &Counts) -> Option<Self> {
        let mut pool = Packed::of(unseen);
        for goal in &case.goals {
            pool = pool
                .without(Packed::of(&goal.held))
                .filter(|_| goal.held.total() <= goal.size.into())?;
        }
        let shapes = case.goals.iter().enumerate();
        let shapes =
            shapes.filter_map(|(seat, goal)| Some((seat, Shapes::new(goal, pool)?))).collect();
        Some(Self { case, pool, shapes, lists: OnceLock::new() })
    }

    fn accepts(&self, known: &Knowledge, seat: usize, tiles: Packed) -> bool {
        let goal = &self.case.goals[seat];
        goal.accepts(tiles.counts().plus(&goal.held), &known.rules)
    }

    fn hands(&self, chosen: &Chosen) -> Hands {
        let known = |seat: usize| self.case.goals[seat].held;
        std::array::from_fn(|seat| chosen[seat].unwrap_or_default().counts().plus(&known(seat)))
    }

    /// Deals the hands that need not be ready, and the wall.
    fn finish(
        &self,
        known: &Knowledge,
        chosen: &Chosen,
        pool: Packed,
        rng: &mut Rng,
    ) -> Result<Table, Mismatch> {
        let goals = &self.case.goals;
        let mut hands = self.hands(chosen);
        let mut rest = pool.counts();
        fill(goals, &mut hands, &mut rest, rng).ok_or(Mismatch(None))?;
        let fits =
            |seat: usize| chosen[seat].is_some() || goals[seat].accepts(hands[seat], &known.rules);
        if !(0..MAX_SEATS).all(fits) {
            return Err(Mismatch(None));
        }
        rebuild(known, hands, rest, rng)
            .map_err(|Mismatch(seat)| Mismatch(seat.or(self.case.claimer)))
    }

    fn guess(&self, known: &Knowledge, rng: &mut Rng) -> Option<Table> {
        let mut chosen = Chosen::default();
        let mut pool = self.pool;
        let first = rng.below(self.shapes.len());
        for (seat, shapes) in self.shapes[first..].iter().chain(&self.shapes[..first]) {
            let mut guesses = (0..GUESSES_AT_A_HAND).map_while(|_| shapes.pick(rng));
            let tiles = guesses.find(|&tiles| {
                pool.without(tiles).is_some() && self.accepts(known, *seat, tiles)
            })?;
            chosen[*seat] = Some(tiles);
            pool = pool.without(tiles)?;
        }
        self.finish(known, &chosen, pool, rng).ok()
    }

    fn lists(&self, known: &Knowledge) -> &Lists {
        let list = |(seat, shapes): &(usize, Shapes)| {
            (*seat, shapes.all(|tiles| self.accepts(known, *seat, tiles)))
        };
        self.lists.get_or_init(|| self.shapes.iter().map(list).collect())
    }

    /// Searches all the lists, while `tries` last.
    fn search_all(&self, known: &Knowledge, mut tries: usize, rng: &mut Rng) -> Option<Table> {
        self.search(known, self.lists(known), Chosen::default(), self.pool, &mut tries, rng).ok()
    }

    /// Tries each hand of the shortest list, with what it leaves of the others, while `tries` last.
    fn search(
        &self,
        known: &Knowledge,
        lists: &Lists,
        mut chosen: Chosen,
        pool: Packed,
        tries: &mut usize,
        rng: &mut Rng,
    ) -> Result<Table, Mismatch> {
        let Some((seat, list)) = lists.iter().min_by_key(|(_, list)| list.len()) else {
            return self.finish(known, &chosen, pool, rng);
        };
        let mut order: Vec<_> =
            list.iter().map(|&(tiles, ways)| (rng.next_u64() / ways, tiles)).collect();
        order.sort_unstable();
        for (_, tiles) in order {
            let Some(rest) = pool.without(tiles) else { continue };
            *tries = tries.checked_sub(1).ok_or(Mismatch(None))?;
            chosen[*seat] = Some(tiles);
            if !can_fill(&self.case.goals, &self.hands(&chosen), &rest.counts()) {
                continue;
            }
            let still_possible = |(other, list): &(usize, Vec<Weighted>)| {
                (
                    *other,
                    list.iter().filter(|hand| rest.without(hand.0).is_some()).copied().collect(),
                )
            };
            let others =
                lists.iter().filter(|(other, _)| other != seat).map(still_possible).collect();
            match self.search(known, &others, chosen, rest, tries, rng) {
                // Only another hand for a seat that was chosen earlier can mend this.
                Err(Mismatch(Some(other))) if other != *seat && chosen[other].is_some() => {
                    return Err(Mismatch(Some(other)));
                }
                Err(_) => {}
                found => return found,
            }
        }
        Err(Mismatch(None))
    }
}

/// A table for knowledge that may fit none, or None after a few guesses and so many `tries` of a
/// search.
pub(super) fn try_to_deal(mut known: Knowledge, tries: usize, rng: &mut Rng) -> Option<Table> {
    let plan = Plan::new(known.cases.pop()?, &known.unseen)?;
    let guessed = (0..4).find_map(|_| plan.guess(&known, rng));
    if guessed.is_some() || tries == 0 {
        return guessed;
    }
    plan.search_all(&known, tries, rng)
}

impl Worlds {
    /// Works out what `seat` knows, once for any number of deals.
    pub fn new(table: &Table, seat: usize) -> Self {
        let mut known = Knowledge::new(table, seat);
        let cases = std::mem::take(&mut known.cases).into_iter();
        Self { plans: cases.filter_map(|case| Plan::new(case, &known.unseen)).collect(), known }
    }

    /// A table that looks the same to the seat, with the tiles that it has not seen dealt again.
    pub fn deal(&self, rng: &mut Rng) -> Result<Table, NoWorld> {
        let known = &self.known;
        let count = self.plans.len();
        let first = rng.below(count);
        let plans = self.plans.iter().cycle().skip(first);
        let guessed = plans.clone().take(GUESSES * count).find_map(|plan| plan.guess(known, rng));
        let search = |plan: &Plan| plan.search_all(known, usize::MAX, rng);
        guessed.or_else(|| plans.take(SEARCHES * count).find_map(search)).ok_or(NoWorld)
    }
}
