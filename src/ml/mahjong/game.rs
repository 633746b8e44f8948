//! Mahjong as a [`Game`].

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::checkpoint::Checkpoint;
use crate::game::{Game, Status};
use crate::tensors::{Element, Shape, Tensors};
use base::rng::Rng;
use mahjong::expert::expert_action;
use mahjong::greedy::greedy_action;
use mahjong::planes::{ROWS, write_planes};
use mahjong::wall::portable_seed;
use mahjong::{Action, ActionError, KINDS, Mode, Table, TableRules, Wall};

/// Deals from shuffled walls, with seat 0 as the dealer, or else from given tables.
#[derive(Clone)]
pub struct Mahjong {
    pub mode: Mode,
    pub rules: TableRules,
    /// Deals of that mode that are in play. The games take them in turn.
    pub starts: Vec<Table>,
}

/// A deal in play, the last one to end in its place, and what decides those to follow.
pub struct Deal {
    pub table: Table,
    pub finished: Option<Box<Table>>,
    seeds: Rng,
    start: usize,
}

impl Deal {
    fn player(&self) -> usize {
        self.table.player().expect("a finished deal is replaced at once")
    }

    /// The index of the baseline player's action.
    pub fn greedy_action(&self) -> usize {
        greedy_action(&self.table.view(self.player())).expect("the player has a choice").index()
    }

    /// The index of the expert's action.
    pub fn expert_action(&self) -> usize {
        expert_action(&self.table.view(self.player())).expect("the player has a choice").index()
    }
}

impl Mahjong {
    pub const SHAPE: Shape<'static> =
        Shape { planes: &[ROWS, KINDS], element: Element::Byte, actions: Action::COUNT };

    pub fn new(mode: Mode, rules: TableRules) -> Self {
        Self { mode, rules, starts: Vec::new() }
    }

    /// The next table of a place. `start` wraps round.
    fn deal(&self, seeds: &mut Rng, start: &mut usize) -> Table {
        *start %= self.starts.len().max(1);
        self.starts.get(*start).cloned().unwrap_or_else(|| {
            Table::new(Wall::shuffled(self.mode, portable_seed(seeds.next_u64())), 0, self.rules)
        })
    }
}

/// A [`Deal`], with its tables as logs.
#[derive(Serialize, Deserialize)]
pub struct SavedDeal {
    table: String,
    finished: Option<String>,
    seeds: Rng,
    start: usize,
}

impl Checkpoint for Mahjong {
    type Saved = SavedDeal;

    fn save(&self, deal: &Deal) -> SavedDeal {
        let finished = deal.finished.as_deref().map(Table::to_json);
        let seeds = deal.seeds.clone();
        SavedDeal { table: deal.table.to_json(), finished, seeds, start: deal.start }
    }

    fn load(&self, saved: SavedDeal) -> Result<Deal, String> {
        let read =
            |log: String| Table::from_json(log.as_bytes()).map_err(|error| error.to_string());
        let table = read(saved.table)?;
        let finished = saved.finished.map(read).transpose()?;
        if table.is_over() || table.mode() != self.mode || saved.start >= self.starts.len().max(1) {
            return Err("its deal is not one that this environment could be playing".into());
        }
        Ok(Deal { table, finished: finished.map(Box::new), seeds: saved.seeds, start: saved.start })
    }
}

impl Game for Mahjong {
    type State = Deal;
    type Action = Action;
    type Refusal = ActionError;
    type Scratch = ();

    const MAX_STATES: usize = 1 << 18;
    const SAMPLER_STREAM: u64 = u64::MAX;

    fn shape(&self) -> Shape<'_> {
        Self::SHAPE
    }

    fn players(&self) -> usize {
        self.mode.seats()
    }

    fn states_per_job(&self) -> usize {
        512
    }

    fn first(&self, seed: u64, index: usize) -> Deal {
        let mut seeds = Rng::stream(seed, index as u64);
        let mut start = index;
        Deal { table: self.deal(&mut seeds, &mut start), finished: None, seeds, start }
    }

    fn restart(&self, deal: &mut Deal, count: usize, has_ended: bool) {
        deal.start += count;
        let old = std::mem::replace(&mut deal.table, self.deal(&mut deal.seeds, &mut deal.start));
        match &mut deal.finished {
            Some(kept) if has_ended => **kept = old,
            finished => *finished = has_ended.then(|| Box::new(old)),
        }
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
