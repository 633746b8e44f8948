//! Many trees, each of which gives one leaf to a batch. No tree knows of another, which is why
//! neither threads nor company change its result.

use std::cmp::Reverse;

use super::node::Proof;
use super::policy::policy;
use super::searcher::{Saved, Searcher, Settings};
use super::walk::Walk;
use crate::checkpoint::Damaged;
use crate::tensors::{Tensors, take};
use base::parallel::{self, Stop, Stopped};
use base::rng::Rng;

/// Enough trees to be worth waking a thread for.
const TREES_PER_JOB: usize = 32;
/// Means of values up to this size cannot overflow.
const LARGEST_VALUE: f32 = 1e6;

/// What is wrong with one row of an evaluation.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum BadEvaluation {
    #[error("the logit of action {0} is NaN")]
    NotANumber(usize),
    #[error("the highest logit of a legal action is {0}")]
    Infinite(f32),
    #[error("the value is {0}, where -1 to 1 is expected")]
    Value(f32),
}

/// Looks at sixteen values at a time, since a row is far longer than its list of legal actions.
fn has_nan(values: &[f32]) -> bool {
    let (groups, rest) = values.as_chunks::<16>();
    let mut found = [0; 8];
    for group in groups {
        for (lane, found) in found.iter_mut().enumerate() {
            *found |= -i32::from(group[lane].is_nan() | group[lane + 8].is_nan());
        }
    }
    found != [0; 8] || rest.iter().any(|value| value.is_nan())
}

fn check(logits: &[f32], value: f32, legal: &[u16]) -> Result<(), BadEvaluation> {
    if has_nan(logits) {
        return Err(BadEvaluation::NotANumber(logits.iter().take_while(|l| !l.is_nan()).count()));
    }
    let legal = legal.iter().map(|&action| logits[usize::from(action)]);
    match legal
        .fold(f32::NEG_INFINITY, |highest, logit| if logit > highest { logit } else { highest })
    {
        highest if highest.is_infinite() => Err(BadEvaluation::Infinite(highest)),
        _ if value.abs() <= LARGEST_VALUE => Ok(()),
        _ => Err(BadEvaluation::Value(value)),
    }
}

/// Where the state of a search goes, with a row for each tree. `visits` must hold zeros.
pub struct Report<'a> {
    pub visits: &'a mut [i32],
    pub values: &'a mut [f32],
    pub actions: &'a mut [i64],
}

/// A search is [`begin`](Self::begin), and then for as long as any leaf is
/// [`waiting`](Self::waiting), [`show`](Self::show) and [`accept`](Self::accept). It can be given
/// up between any two calls, or by a `Stop`, and keeps the simulations that were complete.
pub struct Forest<W> {
    searchers: Vec<Searcher<W>>,
    settings: Settings,
}

fn waiting<W: Walk>(searchers: &[Searcher<W>]) -> impl Iterator<Item = &Searcher<W>> {
    searchers.iter().filter(|searcher| searcher.is_waiting())
}

impl<W: Walk> Forest<W> {
    pub fn new(walks: Vec<W>, settings: Settings, seed: u64) -> Self {
        let searcher = |(index, walk)| Searcher::new(walk, Rng::stream(seed, index));
        Self { searchers: (0..).zip(walks).map(searcher).collect(), settings }
    }

    pub fn walks(&self) -> impl ExactSizeIterator<Item = &W> {
        self.searchers.iter().map(|searcher| &searcher.walk)
    }

    pub fn walk(&self, index: usize) -> &W {
        &self.searchers[index].walk
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Gives every tree this many more simulations to make.
    pub fn begin(&mut self, simulations: u32, stop: &Stop) -> Result<(), Stopped> {
        let settings = &self.settings;
        let jobs = self.searchers.chunks_mut(TREES_PER_JOB);
        let done = parallel::map(settings.threads, stop, jobs, |job| {
            job.iter_mut().try_for_each(|searcher| {
                searcher.begin(simulations, settings);
                searcher.simulate(settings, stop)
            })
        });
        done?.into_iter().collect()
    }

    /// The number of leaves that wait for their evaluation.
    pub fn waiting(&self) -> usize {
        waiting(&self.searchers).count()
    }

    /// Writes a row for each waiting leaf.
    pub fn show(&self, mut out: Tensors, stop: &Stop) -> Result<(), Stopped> {
        let jobs = self.searchers.chunks(4 * TREES_PER_JOB);
        let jobs = jobs.map(|job| (out.take(waiting(job).count()), job));
        parallel::map(self.settings.threads, stop, jobs, |(mut out, job)| {
            waiting(job).for_each(|searcher| searcher.show(&mut out));
        })
        .map(drop)
    }

    /// Takes a row of logits and a value for each, and goes on to the next leaves. If a row is bad,
    /// says which is the first, and changes nothing.
    pub fn accept(
        &mut self,
        logits: &[f32],
        values: &[f32],
        stop: &Stop,
    ) -> Result<Result<(), (usize, BadEvaluation)>, Stopped> {
        let settings = &self.settings;
        let width = logits.len() / values.len();
        let row = |row: usize| (&logits[row * width..][..width], values[row]);
        let firsts = self
            .searchers
            .chunks(TREES_PER_JOB)
            .scan(0, |next, job| Some(std::mem::replace(next, *next + waiting(job).count())));
        let firsts: Vec<usize> = firsts.collect();
        let jobs = self.searchers.chunks(TREES_PER_JOB).zip(&firsts);
        let checked = parallel::map(settings.threads, stop, jobs, |(job, &first)| {
            (first..).zip(waiting(job)).try_for_each(|(index, searcher)| {
                let (logits, value) = row(index);
                check(logits, value, searcher.legal()).map_err(|fault| (index, fault))
            })
        })?;
        if let Some(fault) = checked.into_iter().find(Result::is_err) {
            return Ok(fault);
        }
        let jobs = self.searchers.chunks_mut(TREES_PER_JOB).zip(firsts);
        let done = parallel::map(settings.threads, stop, jobs, |(job, first)| {
            let waiting = job.iter_mut().filter(|searcher| searcher.is_waiting());
            (first..).zip(waiting).try_for_each(|(index, searcher)| {
                let (logits, value) = row(index);
                searcher.accept(logits, value, settings);
                searcher.simulate(settings, stop)
            })
        })?;
        done.into_iter().collect::<Result<(), _>>().map(Ok)
    }

    /// A game that is over has no visits, its result as its value, and the action -1.
    pub fn report(&self, Report { mut visits, values, actions }: Report) {
        let width = visits.len().checked_div(values.len()).unwrap_or(0);
        for (index, Searcher { walk, tree, .. }) in self.searchers.iter().enumerate() {
            let row = take(&mut visits, width);
            if let Some(value) = walk.ending().and_then(|end| Proof::from(end).value()) {
                values[index] = value;
                actions[index] = -1;
                continue;
            }
            let policy = policy(tree.children(0));
            for &(action, visits) in &policy {
                row[usize::from(action)] = i32::try_from(visits).unwrap_or(i32::MAX);
            }
            // Adding zero turns -0 into 0.
            values[index] = tree.statistics(0).value + 0.0;
            let best = policy.iter().max_by_key(|&&(action, visits)| (visits, Reverse(action)));
            actions[index] = best.map_or(-1, |&(action, _)| action.into());
        }
    }

    /// Plays each tree's action, if it has one, and keeps what lies below. They must be legal.
    pub fn advance(&mut self, actions: &[Option<u16>]) {
        let jobs = self.searchers.chunks_mut(TREES_PER_JOB).zip(actions.chunks(TREES_PER_JOB));
        parallel::map(self.settings.threads, &Stop::never(), jobs, |(job, actions)| {
            for (searcher, action) in job.iter_mut().zip(actions) {
                action.iter().for_each(|&action| searcher.advance(action));
            }
        })
        .expect("nothing stops this work");
    }

    /// The trees, as JSON.
    pub fn save(&self, stop: &Stop) -> Result<Vec<u8>, Stopped> {
        let saved = self.searchers.iter().map(|searcher| stop.check().map(|()| searcher.save()));
        let saved: Vec<Saved> = saved.collect::<Result<_, _>>()?;
        Ok(serde_json::to_vec(&saved).expect("a saved tree is plain data"))
    }

    /// Carries on from what [`Self::save`] gave for the same roots.
    pub fn load(
        walks: Vec<W>,
        settings: Settings,
        saved: &[u8],
        stop: &Stop,
    ) -> Result<Result<Self, Damaged>, Stopped> {
        let saved: Vec<Saved> = match serde_json::from_slice(saved) {
            Ok(saved) => saved,
            Err(error) => return Ok(Err(Damaged(error.to_string()))),
        };
        if saved.len() != walks.len() {
            return Ok(Err(Damaged(format!("{} trees for {} boards", saved.len(), walks.len()))));
        }
        let mut searchers = Vec::with_capacity(walks.len());
        for (index, (walk, saved)) in walks.into_iter().zip(saved).enumerate() {
            match Searcher::load(walk, saved, stop)? {
                Some(searcher) => searchers.push(searcher),
                None => return Ok(Err(Damaged(format!("tree {index} does not fit its board")))),
            }
        }
        Ok(Ok(Self { searchers, settings }))
    }
}
