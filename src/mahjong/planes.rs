//! A seat's view as numbers, version 1. The manual describes each row.

use super::table::{MAX_SEATS, View};
use super::{KINDS, Kind};

const HAND: usize = 0;
const DRAWN: usize = 1;
const OFFER: usize = 2;
const GIVEN: usize = 3;
const UNSEEN: usize = 4;
const TILES_LEFT: usize = 5;
const PASSED_FAN: usize = 6;
const AFTER_KONG: usize = 7;
const ROBBING: usize = 8;
const FIRST_SEAT: usize = 9;

// Within each seat's block. The viewer's block is first, and the others follow in order of play.
const MELDS: usize = 0;
const DISCARDS: usize = 1;
const DISCARD_ORDER: usize = 2;
const VOID: usize = 3;
const WON_ON: usize = 4;
const OFFERING: usize = 5;
const DEALER: usize = 6;
const KONG_INCOME: usize = 7;
const SEAT_ROWS: usize = 8;

/// The number of rows, which is the same for three players and for four.
pub const ROWS: usize = FIRST_SEAT + MAX_SEATS * SEAT_ROWS;
/// A view as rows, each with a column for every kind.
pub type Planes = [[u8; KINDS]; ROWS];

fn mark(row: &mut [u8; KINDS], kind: Option<Kind>) {
    if let Some(kind) = kind {
        row[kind.index()] = 1;
    }
}

/// Writes a view as numbers, over all of `planes`.
pub fn write_planes(view: &View, planes: &mut Planes) {
    let public = view.public;
    let seats = view.mode.seats();
    let offer = public.offer;
    planes.as_flattened_mut().fill(0);
    planes[HAND] = view.own.counts.0;
    mark(&mut planes[DRAWN], view.drawn);
    mark(&mut planes[OFFER], offer.map(|offer| offer.kind));
    planes[GIVEN] = view.own.given.0;
    planes[UNSEEN] = view.unseen().0;
    planes[TILES_LEFT].fill(public.tiles_left as u8);
    planes[PASSED_FAN].fill(view.own.passed_fan.map_or(0, |fan| (fan + 1).min(255) as u8));
    planes[AFTER_KONG].fill((view.after_kong || offer.is_some_and(|o| o.after_kong)).into());
    planes[ROBBING].fill(offer.is_some_and(|offer| offer.robbing).into());

    let (blocks, _) = planes[FIRST_SEAT..].as_chunks_mut::<SEAT_ROWS>();
    let block_of: [usize; MAX_SEATS] =
        std::array::from_fn(|seat| (seat + seats - view.seat) % seats);
    for (seat, shown) in public.seats.iter().enumerate().take(seats) {
        let block = &mut blocks[block_of[seat]];
        for meld in shown.melds.iter() {
            block[MELDS][meld.kind.index()] = meld.size();
        }
        if let Some(void) = if seat == view.seat { view.own.void } else { shown.void } {
            for kind in void.kinds() {
                block[VOID][kind.index()] = 1;
            }
        }
        for kind in Kind::among(shown.all_won_on) {
            block[WON_ON][kind.index()] = 1;
        }
        block[OFFERING].fill(offer.is_some_and(|offer| offer.seat == seat).into());
        block[DEALER].fill((seat == view.dealer).into());
        block[KONG_INCOME].fill(shown.kong_income.iter().sum());
    }
    for (order, tile) in (1..).zip(view.river) {
        let block = &mut blocks[block_of[usize::from(tile.seat)]];
        block[DISCARDS][tile.kind.index()] += u8::from(!tile.taken);
        block[DISCARD_ORDER][tile.kind.index()] = order;
    }
}
