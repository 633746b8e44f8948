//! From the hidden hands as they are now, back to a wall, and forward again to a table.

use arrayvec::ArrayVec;

use super::knowledge::{Change, Knowledge, Past, moment};
use crate::greedy::greedy_action;
use crate::table::{MAX_SEATS, Phase};
use crate::tile::TILES;
use crate::{Action, Counts, Kind, Suit, Table, Wall};
use base::rng::Rng;

pub type Hands = [Counts; MAX_SEATS];

/// The deal does not go as the viewer saw it go. If a seat is named, its hand alone is the cause.
pub struct Mismatch(pub Option<usize>);

/// One of the tiles that `fit`, each copy as likely as any other.
pub fn pick(counts: &Counts, fits: impl Fn(Kind) -> bool, rng: &mut Rng) -> Option<Kind> {
    let kinds = counts.kinds().filter(|&kind| fits(kind));
    let mut place = rng.below(kinds.clone().map(|kind| usize::from(counts[kind])).sum());
    for kind in kinds {
        if place < counts[kind].into() {
            return Some(kind);
        }
        place -= usize::from(counts[kind]);
    }
    None
}

/// Undoes every change, and returns the draws, the latest first.
fn rewind(known: &Knowledge, hands: &mut Hands, rng: &mut Rng) -> Option<ArrayVec<Kind, TILES>> {
    let mut draws = ArrayVec::new();
    for &(seat, change) in known.changes.iter().rev() {
        let hand = &mut hands[seat];
        let kind = match change {
            Change::Lost(kind, copies) => {
                hand[kind] += copies;
                continue;
            }
            Change::Drew(kind) => kind,
            Change::Hidden { held, most_void } => {
                let void = known.public.seats[seat].void;
                let excess = void.filter(|&void| hand.in_suit(void) > most_void);
                let fits = |kind: Kind| excess.is_none_or(|void| kind.suit() == void);
                pick(&hand.minus(&held), fits, rng)?
            }
        };
        if seat != known.seat || matches!(known.past, Past::Supposed { .. }) {
            hand[kind] = hand[kind].checked_sub(1)?;
        }
        draws.push(kind);
    }
    Some(draws)
}

/// Any three tiles of one suit.
fn three_of(hand: &Counts, rng: &mut Rng) -> Option<Counts> {
    let suit: Suit = pick(hand, |kind| hand.in_suit(kind.suit()) >= 3, rng)?.suit();
    (0..3).try_fold(Counts::default(), |three, _| {
        Some(three.with(pick(&hand.minus(&three), |kind| kind.suit() == suit, rng)?))
    })
}

/// Undoes the pass of three, and returns what each seat gave.
fn give_back(known: &Knowledge, hands: &mut Hands, rng: &mut Rng) -> Option<Hands> {
    let seats = known.mode.seats();
    let mut gifts = Hands::default();
    let Some(exchange) = known.exchange else { return Some(gifts) };
    for (giver, gift) in gifts.iter_mut().enumerate().take(seats) {
        let taker = (giver + exchange.distance) % seats;
        let seen = match known.seat {
            viewer if viewer == giver => exchange.given,
            viewer if viewer == taker => exchange.received,
            _ => None,
        };
        *gift = seen.or_else(|| three_of(&hands[taker], rng))?;
        hands[taker] = hands[taker].minus(gift);
    }
    for (hand, gift) in hands.iter_mut().zip(&gifts) {
        *hand = hand.plus(gift);
    }
    Some(gifts)
}

/// Plays the script. The others pass where they were not seen to claim, and where their choice is
/// still secret, they choose as the baseline does.
fn replay(known: &Knowledge, table: &mut Table, mut gifts: Hands) -> Result<(), Mismatch> {
    let mut script = known.script.iter().peekable();
    while let Some(player) = table.player() {
        let now = moment(table);
        let next = script.peek().copied();
        let blame = Mismatch(next.map(|entry| entry.0));
        let is_present =
            now.1 == known.public.tiles_left && table.public().offer == known.public.offer;
        let action = match (now.0, next) {
            (_, Some(&(seat, then, action))) if (seat, then) == (player, now) => {
                script.next();
                Some(action)
            }
            _ if player == known.seat && matches!(known.past, Past::Seen { .. }) => None,
            (Phase::Give, _) if known.exchange.is_some() => {
                let kind = gifts[player].kinds().next();
                kind.inspect(|&kind| gifts[player][kind] -= 1).map(Action::Give)
            }
            (Phase::Claim, _) if next.is_some() || !is_present => Some(Action::Pass),
            (Phase::Turn, _) => None,
            _ if player == known.seat => None,
            (_, None) if known.phase == Phase::Wait => None,
            _ => greedy_action(&table.view(player)),
        };
        let Some(action) = action else { break };
        table.step(action).map_err(|_| blame)?;
    }
    script.next().map_or(Ok(()), |entry| Err(Mismatch(Some(entry.0))))
}

/// A table at which the others hold `hands`, and the tiles still to be drawn are `rest`.
pub fn rebuild(
    known: &Knowledge,
    mut hands: Hands,
    rest: Counts,
    rng: &mut Rng,
) -> Result<Table, Mismatch> {
    if let Past::Supposed { held } = known.past {
        hands[known.seat] = held;
    }
    let draws = rewind(known, &mut hands, rng).ok_or(Mismatch(None))?;
    let gifts = give_back(known, &mut hands, rng).ok_or(Mismatch(None))?;
    if let Past::Seen { dealt, .. } = known.past {
        hands[known.seat] = dealt;
    }
    let seats = known.mode.seats();
    let mut rest: ArrayVec<Kind, TILES> = rest.copies().collect();
    rng.shuffle(&mut rest);
    let dealt = (0..seats).flat_map(|place| hands[(known.dealer + place) % seats].copies());
    let kinds = dealt.chain(draws.into_iter().rev()).chain(rest);
    let roll = known.roll().unwrap_or_else(|| 1 + rng.below(seats - 1));
    let mut table = Table::new(Wall::of_kinds(known.mode, kinds, roll), known.dealer, known.rules);
    replay(known, &mut table, gifts)?;
    let view = table.view(known.seat);
    let shown = view.public;
    let public = &known.public;
    let is_alike = match &known.past {
        Past::Seen { payments, .. } => shown == public && view.payments == payments,
        Past::Supposed { held } => {
            (shown.tiles_left, shown.offer, view.own.counts)
                == (public.tiles_left, public.offer, *held)
        }
    };
    if is_alike && view.phase == known.phase { Ok(table) } else { Err(Mismatch(None)) }
}
