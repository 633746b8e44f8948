//! From an outline to a table: each way to read it is given a past, until one can be dealt.

use super::order::{Order, Reading, Start};
use super::outline::{Offered, Outline, OutlineError};
use super::rebuild::pick;
use super::search::try_to_deal;
use super::story::Story;
use crate::notes::Notes;
use crate::table::{MAX_SEATS, Offer, Phase};
use crate::{Counts, Hand, Kind, Melds, Table};
use base::parallel::Stop;
use base::rng::Rng;

/// The pasts that are tried for each reading in each round, and the tries of a search for hands.
const ROUNDS: [(usize, usize); 3] = [(16, 0), (16, 2000), (200, 500)];
/// A search lists every hand that a winner could hold, which is slow with more unseen tiles.
const MOST_SEARCHED: usize = 64;

/// A reading that has yet to be given the tiles of unknown wins.
struct Draft<'a> {
    reading: Reading<'a>,
    /// In blood river, the wins that only the length of the wall tells of.
    unlisted: usize,
    /// The tiles that are out of sight, and those of the wins.
    unseen: Counts,
}

/// A table at which seat 0 is to act, and sees `outline`. Its past, and all that is hidden, are
/// made up at random, as its notes say.
///
/// # Errors
/// If no deal can look like that.
pub fn from_outline(outline: &Outline, rng: &mut Rng, stop: &Stop) -> Result<Table, OutlineError> {
    let mut table = deal(outline, rng, stop)?;
    table.set_notes(Notes::none().with_made_up_steps(table.history().len()));
    Ok(table)
}

fn deal(outline: &Outline, rng: &mut Rng, stop: &Stop) -> Result<Table, OutlineError> {
    let hand = outline.checked_hand()?;
    let mut drafts = drafts(outline)?;
    let mut error =
        OutlineError::NoOrder(outline.seats().map(|s| outline.discards[s].len()).collect());
    let fixed = fixed_hands(outline, &hand);
    if fixed.is_empty() && !outline.wins[0].is_empty() {
        return Err(OutlineError::NotFixed);
    }
    for (pasts, tries) in ROUNDS {
        let mut remaining = Vec::new();
        for draft in drafts {
            let is_guessed =
                draft.unlisted > 0 || outline.wins.iter().flatten().any(Option::is_none);
            let mut found = None;
            let mut misses = 0;
            for _ in 0..pasts {
                stop.check()?;
                let Some(reading) = draft.with_wins(&fixed, rng) else {
                    error = OutlineError::NoHands;
                    continue;
                };
                let Some(order) = order(&reading, rng) else {
                    misses += 1;
                    if is_guessed && misses < pasts / 4 { continue } else { break }
                };
                error = OutlineError::NoHands;
                let tries = if draft.unseen.total() <= MOST_SEARCHED { tries } else { 0 };
                let known = Story::new(&reading, &order, rng).finish(&hand, draft.unseen);
                found = known.and_then(|known| try_to_deal(known, tries, rng)).or(found);
                // A win that was passed up would bind seat 0, and it has told of none.
                if let Some(table) = found.take_if(|table| table.view(0).own.passed_fan.is_none()) {
                    return Ok(table);
                }
            }
            if let Some(table) = found {
                return Ok(table);
            }
            if is_guessed || misses == 0 {
                remaining.push(draft);
            }
        }
        drafts = remaining;
    }
    Err(error)
}

/// What seat 0 may have held before its draw, if that waits on each tile that it is known to have
/// won on.
fn fixed_hands(outline: &Outline, hand: &Hand) -> Vec<Hand> {
    let mut hands: Vec<_> = match (outline.offer, outline.drawn) {
        (Some(_), _) => vec![*hand],
        (_, Some(kind)) => vec![hand.without(kind)],
        _ => outline.hand.iter().map(|&kind| hand.without(kind)).collect(),
    };
    let won_on = || outline.wins[0].iter().flatten();
    hands.retain(|hand| hand.shanten() == 0 && won_on().all(|&kind| hand.waits_on(kind)));
    hands
}

/// Whose the offer may be, and whether it is listed as that seat's last discard, likeliest first.
fn offers(outline: &Outline) -> Vec<(Option<Offer>, bool)> {
    let Some(offered) = outline.offer else { return vec![(None, false)] };
    let Offered { kind, robbing, .. } = offered;
    let seats = outline.offering_seats(offered);
    let is_last = |seat: &usize| !robbing && outline.discards[*seat].last() == Some(&kind);
    let listed = seats.clone().filter(is_last).map(|seat| (seat, true));
    // Only the length of the wall can show that it is a second such tile.
    let unlisted = seats.filter(|seat| !is_last(seat) || outline.tiles_left.is_some());
    let readings = listed.chain(unlisted.map(|seat| (seat, false)));
    let mut offers = Vec::new();
    for (seat, is_listed) in readings {
        let has_kong = outline.melds[seat].kongs() > 0;
        for after_kong in [false, true] {
            if after_kong == offered.after_kong || after_kong && has_kong {
                offers.push((Some(Offer { seat, kind, robbing, after_kong }), is_listed));
            }
        }
    }
    offers
}

/// The readings whose tiles add up, likeliest first.
fn drafts(outline: &Outline) -> Result<Vec<Draft<'_>>, OutlineError> {
    let mut drafts = Vec::new();
    let mut fault = None;
    for (offer, is_listed) in offers(outline) {
        match drafts_with(outline, offer, is_listed) {
            Ok(more) => drafts.extend(more),
            Err(error) => fault = fault.or(Some(error)),
        }
    }
    fault.filter(|_| drafts.is_empty()).map_or(Ok(drafts), Err)
}

/// Whether the melds are in order and the present turn is plain, likeliest first. A win or kong is
/// not barred by supposing a pung, if some other order of the melds allows it.
fn guesses(outline: &Outline) -> Vec<(bool, bool)> {
    if outline.offer.is_some() || outline.after.is_some() {
        return vec![(true, true), (false, true)];
    }
    let counts = Counts::of(outline.hand.iter().copied()).unwrap_or_default();
    let hand = Hand { counts, melds: outline.melds[0], void: outline.voids[0], mode: outline.mode };
    let can_kong = |kind| counts[kind] == 4 || hand.melds.has_pung(kind);
    let has_more = hand.shanten() < 0 || counts.kinds().any(can_kong);
    vec![(true, true), (!has_more, has_more), (has_more, !has_more), (false, false)]
}

fn drafts_with(
    outline: &Outline,
    offer: Option<Offer>,
    is_listed: bool,
) -> Result<Vec<Draft<'_>>, OutlineError> {
    let mut discards = std::array::from_fn(|seat| &outline.discards[seat][..]);
    let mut in_sight = outline.in_sight();
    match offer {
        Some(offer) if is_listed => _ = discards[offer.seat].split_off_last(),
        Some(offer) => in_sight[offer.kind.index()] += 1,
        None => {}
    }
    // Several seats can win on one tile.
    let mut unseen = Counts::default();
    let mut least_shared = 0;
    for kind in Kind::all().filter(|kind| Some(kind.suit()) != outline.mode.missing_suit()) {
        let won =
            outline.wins.iter().map(|wins| wins.iter().filter(|&&won| won == Some(kind)).count());
        let copies = in_sight[kind.index()];
        let fewest = won.clone().max().unwrap_or(0);
        if copies + fewest > 4 {
            return Err(OutlineError::Copies(kind, copies + fewest));
        }
        unseen[kind] = 4 - copies as u8;
        least_shared += (copies + won.sum::<usize>()).saturating_sub(4);
    }
    let wins = outline.wins.iter().map(Vec::len);
    let all_wins: usize = wins.clone().sum();
    let kongs = outline.melds.iter().map(Melds::kongs).sum::<usize>();
    let taken = discards.iter().map(|tiles| tiles.len()).sum::<usize>() + kongs + all_wins;
    let wall = outline.mode.draws();
    let most_shared = all_wins - wins.max().unwrap_or(0);
    let mut drafts = Vec::new();
    let mut counted = None;
    for shares in least_shared..=most_shared {
        let Some(left) = (wall + shares).checked_sub(taken) else { continue };
        counted = counted.or(Some(left));
        let tiles_left = outline.tiles_left.unwrap_or(left);
        let can_be_unlisted = outline.rules.blood_river && all_wins > 0;
        if tiles_left == left || tiles_left < left && can_be_unlisted {
            let shares = shares as u8;
            for (is_ordered, is_plain) in guesses(outline) {
                let wins = Default::default();
                let reading =
                    Reading { outline, discards, offer, wins, shares, is_ordered, is_plain };
                drafts.push(Draft { reading, unlisted: left - tiles_left, unseen });
            }
        }
    }
    match (counted, outline.tiles_left) {
        (None, _) => Err(OutlineError::WallRunsOut(taken - wall - most_shared)),
        (Some(counted), Some(given)) if drafts.is_empty() => {
            Err(OutlineError::TilesLeft { counted, given })
        }
        _ => Ok(drafts),
    }
}

impl<'a> Draft<'a> {
    /// Guesses the tile of each win that lacks one.
    fn with_wins(&self, fixed: &[Hand], rng: &mut Rng) -> Option<Reading<'a>> {
        let mut reading = self.reading.clone();
        let outline = reading.outline;
        let mut wins = outline.wins.clone();
        let winners: Vec<_> = outline.seats().filter(|&seat| !wins[seat].is_empty()).collect();
        for _ in 0..self.unlisted {
            wins[winners[rng.below(winners.len())]].insert(0, None);
        }
        let mut won = [Counts::default(); MAX_SEATS];
        for (won, wins) in won.iter_mut().zip(&wins) {
            wins.iter().flatten().for_each(|&kind| won[kind] += 1);
        }
        let own = fixed.get(rng.below(fixed.len()));
        for seat in winners {
            for &known in &wins[seat] {
                let all = won.iter().fold(Counts::default(), |all, won| all.plus(won));
                // One hand waits on all of a seat's tiles, which is likeliest if they are 3 apart.
                let fits = |kind: Kind| match (own, won[seat].kinds().next()) {
                    (Some(own), _) if seat == 0 => own.waits_on(kind),
                    (_, Some(one)) => {
                        one.suit() == kind.suit() && one.index() % 3 == kind.index() % 3
                    }
                    _ => !outline.is_void(seat, kind),
                };
                let theirs = all.minus(&won[seat]).minus(&won[seat]);
                let wants_share = known.is_none() && reading.shares > 0 && rng.below(4) > 0;
                let shared = wants_share.then(|| pick(&theirs, fits, rng)).flatten();
                let spare = self.unseen.minus(&all);
                let again = |kind: Kind| won[seat][kind] > 0;
                let kind = known
                    .or(shared)
                    .or_else(|| (rng.below(2) == 0).then(|| pick(&spare, again, rng))?)
                    .or_else(|| pick(&spare, fits, rng))?;
                won[seat][kind] += u8::from(known.is_none());
                if won[seat][kind] > 4 {
                    return None;
                }
                reading.wins[seat].push(kind);
            }
        }
        Some(reading)
    }
}

fn order(reading: &Reading, rng: &mut Rng) -> Option<Order> {
    let outline = reading.outline;
    if matches!(outline.phase(), Phase::Turn | Phase::Claim) {
        return reading.order(rng);
    }
    let other = 1 + rng.below(outline.mode.seats() - 1);
    let dealer = outline.dealer.unwrap_or(if outline.hand.len() == 14 { 0 } else { other });
    Some(Order { dealer, turns: Vec::new(), last: Start::Dealt })
}
