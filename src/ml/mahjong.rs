//! Mahjong as a [`Game`].

use std::fmt::Display;

use super::game::{Game, Status};
use super::tensors::{Element, Shape, Tensors};
use crate::mahjong::greedy::greedy_action;
use crate::mahjong::planes::{ROWS, write_planes};
use crate::mahjong::wall::portable_seed;
use crate::mahjong::{Action, ActionError, KINDS, Mode, Table, TableRules, Wall};
use crate::rng::Rng;

/// Deals from shuffled walls, with seat 0 as the dealer.
#[derive(Clone, Copy)]
pub struct Mahjong {
    pub mode: Mode,
    pub rules: TableRules,
}

/// A deal in play, and the seeds of those to follow it.
pub struct Deal {
    pub table: Table,
    seeds: Rng,
}

impl Deal {
    fn player(&self) -> usize {
        self.table.player().expect("a finished deal is replaced at once")
    }

    /// The index of the baseline player's action.
    pub fn greedy_action(&self) -> usize {
        greedy_action(&self.table.view(self.player())).expect("the player has a choice").index()
    }
}

impl Mahjong {
    fn deal(&self, seeds: &mut Rng) -> Table {
        Table::new(Wall::shuffled(self.mode, portable_seed(seeds.next_u64())), 0, self.rules)
    }
}

impl Game for Mahjong {
    type State = Deal;
    type Action = Action;
    type Refusal = ActionError;
    type Scratch = ();

    const MAX_STATES: usize = 1 << 18;
    const SAMPLER_STREAM: u64 = u64::MAX;

    fn shape(&self) -> Shape {
        Shape { planes: &[ROWS, KINDS], element: Element::Byte, actions: Action::COUNT }
    }

    fn players(&self) -> usize {
        self.mode.seats()
    }

    fn states_per_job(&self) -> usize {
        512
    }

    fn first(&self, seed: u64, index: usize) -> Deal {
        let mut seeds = Rng::stream(seed, index as u64);
        Deal { table: self.deal(&mut seeds), seeds }
    }

    fn restart(&self, deal: &mut Deal, _: usize, _: bool) {
        deal.table = self.deal(&mut deal.seeds);
    }

    fn player(&self, deal: &Deal) -> usize {
        deal.player()
    }

    fn show(&self, deal: &Deal, out: &mut Tensors) {
        let planes = out.next_row(deal.table.legal_actions().indices());
        write_planes(&deal.table.view(deal.player()), planes.bytes());
    }

    fn action(
        &self,
        deal: &Deal,
        index: impl TryInto<usize> + Display + Copy,
    ) -> Result<Action, ActionError> {
        let action = index.try_into().ok().and_then(Action::from_index);
        let action = action.ok_or_else(|| ActionError::Index(index.to_string()))?;
        deal.table.check(action).map(|()| action)
    }

    fn sample(&self, deal: &Deal, rng: &mut Rng) -> usize {
        let legal = deal.table.legal_actions();
        legal.indices().nth(rng.below(legal.len())).unwrap_or_default()
    }

    fn play(&self, deal: &mut Deal, action: Action, rewards: &mut [f32], (): &mut ()) -> Status {
        let table = &mut deal.table;
        let paid = table.payments().len();
        table.step(action).expect("the action was checked");
        rewards.fill(0.0);
        for payment in &table.payments()[paid..] {
            rewards[usize::from(payment.payer)] -= payment.points as f32;
            rewards[usize::from(payment.payee)] += payment.points as f32;
        }
        if table.is_over() { Status::Terminated } else { Status::Playing }
    }
}
