//! The columns of the tables of deals, actions and payments.

use std::fmt::Display;
use std::io::Write;
use std::iter::repeat_n;

use arrow_array::types::{Int32Type, Int64Type, UInt64Type};

use super::logs::Log;
use frame::builders::{Builder, Flags, Lists, Numbers, Of, Texts};
use mahjong::greedy::greedy_action;
use mahjong::pattern::Pattern;
use mahjong::table::{Payment, View, Win};
use mahjong::{Action, Table};

#[rustfmt::skip]
pub const DEALS: [&[&str]; 2] = [
    &["deal", "line", "mode", "seed", "dealer", "players", "scores", "winners", "actions", "is_over",
      "error"],
    &["source", "next_dealer", "final_tiles_left", "voids", "rules", "notes", "log"],
];
#[rustfmt::skip]
pub const ACTIONS: [&[&str]; 2] = [
    &["deal", "step", "seat", "player", "phase", "action", "kind", "tile", "tiles_left", "shanten",
      "final_score"],
    &["action_index", "hand", "melds", "void", "drawn", "offer", "score", "legal_actions", "greedy"],
];
#[rustfmt::skip]
pub const PAYMENTS: [&[&str]; 2] = [
    &["deal", "step", "payer", "payee", "points", "reason", "fan"],
    &["tile", "patterns", "payer_name", "payee_name"],
];

/// An action, with the view of the seat that is about to take it.
pub struct Acted<'a> {
    pub deal: &'a Table,
    pub step: usize,
    pub view: View<'a>,
    pub action: Action,
}

/// A payment, with the win that it is for.
pub struct Paid<'a> {
    pub deal: &'a Table,
    pub step: usize,
    pub payment: Payment,
    pub win: Option<Win>,
}

pub enum Rows<'a> {
    /// So many rows of one log, which have just been given one by one if they differ.
    Deal(&'a Log, usize),
    Action(&'a Acted<'a>),
    Payment(&'a Paid<'a>),
}

impl frame::Rows for Rows<'static> {
    type Of<'a> = Rows<'a>;
}

/// It takes its values from one form of [`Rows`], and ignores the others.
pub type Column = frame::Column<Rows<'static>>;

fn of_log<B: Of<T>, T: Clone>(value: impl Fn(&Log) -> Option<T> + Send + 'static) -> Column {
    Column::built(move |out: &mut B, rows| {
        if let Rows::Deal(log, count @ 1..) = *rows {
            out.extend(repeat_n(value(log), count));
        }
    })
}

/// Null for a bad log.
fn of_deal<B: Of<T>, T: Clone>(value: impl Fn(&Table) -> Option<T> + Send + 'static) -> Column {
    of_log::<B, T>(move |log| value(log.table.as_ref().ok()?))
}

fn of_action<B: Builder>(push: fn(&mut B, &Acted)) -> Column {
    Column::built(move |out, rows| {
        if let Rows::Action(acted) = rows {
            push(out, acted);
        }
    })
}

fn of_payment<B: Builder>(push: fn(&mut B, &Paid)) -> Column {
    Column::built(move |out, rows| {
        if let Rows::Payment(paid) = rows {
            push(out, paid);
        }
    })
}

type Small = Numbers<Int32Type>;
type Large = Numbers<Int64Type>;

fn show(out: &mut Texts, value: Option<impl Display>) {
    match value {
        Some(value) => out.push_with(|bytes| _ = write!(bytes, "{value}")),
        None => out.add_nulls(1),
    }
}

fn name(deal: &Table, seat: impl Into<usize>) -> Option<&String> {
    deal.notes().players()?.get(seat.into())
}

pub fn deal_column(column: &str) -> Option<Column> {
    let number =
        |value: fn(&Table) -> usize| of_deal::<Small, _>(move |deal| Some(value(deal) as i32));
    let seats = |deal: &Table| deal.public().seats.into_iter().take(deal.seats());
    Some(match column {
        "deal" => of_log::<Large, _>(|log| Some(log.place.deal as i64)),
        "line" => of_log::<Large, _>(|log| Some(log.place.line as i64)),
        "source" => of_log::<Texts, _>(|log| Some(log.place.source.clone())),
        "error" => of_log::<Texts, _>(|log| log.table.as_ref().err().map(ToString::to_string)),
        "mode" => number(Table::seats),
        "dealer" => number(Table::dealer),
        "next_dealer" => number(Table::next_dealer),
        "actions" => number(|deal| deal.history().len()),
        "final_tiles_left" => number(|deal| deal.public().tiles_left),
        "seed" => of_deal::<Numbers<UInt64Type>, _>(|deal| deal.wall().seed()),
        "is_over" => of_deal::<Flags, _>(|deal| Some(deal.is_over())),
        "players" => of_deal::<Lists<Texts>, _>(|deal| deal.notes().players().map(<[_]>::to_vec)),
        "scores" => {
            of_deal::<Lists<Large>, _>(move |deal| Some(seats(deal).map(|seat| seat.score)))
        }
        "winners" => of_deal::<Lists<Small>, _>(|deal| {
            Some(Vec::from_iter(deal.wins().iter().map(|win| win.seat as i32)))
        }),
        "voids" => of_deal::<Lists<Texts>, Vec<_>>(move |deal| {
            seats(deal).map(|seat| Some(seat.void?.letter().to_string())).collect()
        }),
        "rules" => of_deal::<Texts, _>(|deal| Some(deal.rules().to_json())),
        "notes" => of_deal::<Texts, _>(|deal| deal.notes().json().map(String::from)),
        "log" => of_deal::<Texts, _>(|deal| Some(deal.to_json())),
        _ => {
            let key = column.strip_prefix("note:")?.to_owned();
            of_deal::<Texts, _>(move |deal| deal.notes().get(&key))
        }
    })
}

pub fn action_column(column: &str) -> Option<Column> {
    let (small, large, text) = (of_action::<Small>, of_action::<Large>, of_action::<Texts>);
    let list = of_action::<Lists<Texts>>;
    Some(match column {
        "step" => small(|out, row| out.push(Some(row.step as i32))),
        "seat" => small(|out, row| out.push(Some(row.view.seat as i32))),
        "player" => text(|out, row| out.push(name(row.deal, row.view.seat))),
        "phase" => text(|out, row| out.push(Some(row.view.phase.name()))),
        "action" => text(|out, row| show(out, Some(row.action))),
        "action_index" => small(|out, row| out.push(Some(row.action.index() as i32))),
        "kind" => text(|out, row| out.push(Some(row.action.verb()))),
        "tile" => text(|out, row| show(out, row.action.kind())),
        "tiles_left" => small(|out, row| out.push(Some(row.view.public.tiles_left as i32))),
        "shanten" => small(|out, row| out.push(Some(row.view.hand.shanten().into()))),
        "score" => large(|out, row| out.push(Some(row.view.public.seats[row.view.seat].score))),
        "final_score" => large(|out, row| out.push(row.deal.final_score(row.view.seat))),
        "hand" => text(|out, row| show(out, Some(row.view.hand.counts()))),
        "melds" => {
            list(|out, row| out.push(Some(row.view.hand.melds().iter().map(ToString::to_string))))
        }
        "void" => text(|out, row| show(out, row.view.hand.void().map(|void| void.letter()))),
        "drawn" => text(|out, row| show(out, row.view.drawn)),
        "offer" => text(|out, row| show(out, row.view.public.offer.map(|offer| offer.kind))),
        "legal_actions" => {
            list(|out, row| out.push(Some(row.view.legal.iter().map(|action| action.to_string()))))
        }
        "greedy" => text(|out, row| show(out, greedy_action(&row.view))),
        _ => return None,
    })
}

pub fn payment_column(column: &str) -> Option<Column> {
    let (small, text) = (of_payment::<Small>, of_payment::<Texts>);
    Some(match column {
        "step" => small(|out, row| out.push(Some(row.step as i32))),
        "payer" => small(|out, row| out.push(Some(row.payment.payer.into()))),
        "payee" => small(|out, row| out.push(Some(row.payment.payee.into()))),
        "payer_name" => text(|out, row| out.push(name(row.deal, row.payment.payer))),
        "payee_name" => text(|out, row| out.push(name(row.deal, row.payment.payee))),
        "points" => of_payment::<Large>(|out, row| out.push(Some(row.payment.points))),
        "reason" => text(|out, row| out.push(Some(row.payment.reason.name()))),
        "fan" => small(|out, row| out.push(row.win.map(|win| win.score.fan().into()))),
        "tile" => text(|out, row| show(out, row.win.map(|win| win.kind))),
        "patterns" => of_payment::<Lists<Texts>>(|out, row| {
            out.push(row.win.map(|win| win.score.patterns().map(Pattern::name)))
        }),
        _ => return None,
    })
}
