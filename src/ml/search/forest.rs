//! Many trees, each of which gives its leaves to a batch. The trees are independent, so a
//! tree's result depends neither on the threads nor on the other trees.

use super::node::Proof;
use super::policy::policy;
use super::report::{Statistic, Variation};
use super::saved::Saved;
use super::searcher::{RootState, Searcher, Settings};
use super::tree::Tree;
use super::walk::Walk;
use crate::checkpoint::Damaged;
use crate::tensors::{Tensors, take};
use base::parallel::{self, Stop, Stopped};
use base::rng::Rng;

/// Enough trees, of one leaf each, to be worth waking a thread for.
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

fn waiting<W: Walk>(searchers: &[Searcher<W>]) -> usize {
    searchers.iter().map(Searcher::waiting).sum()
}

fn trees_per_job(settings: &Settings) -> usize {
    TREES_PER_JOB.div_ceil(settings.leaves)
}

impl<W: Walk> Forest<W> {
    pub fn new(walks: Vec<W>, settings: Settings, seed: u64) -> Self {
        let searcher = |(index, walk)| {
            Searcher::new(walk, Tree::new(), Rng::stream(seed, index), RootState::default())
        };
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
        let jobs = self.searchers.chunks_mut(trees_per_job(settings));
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
        waiting(&self.searchers)
    }

    /// Writes a row for each waiting leaf.
    pub fn show(&mut self, mut out: Tensors, stop: &Stop) -> Result<(), Stopped> {
        let settings = &self.settings;
        let jobs = self.searchers.chunks_mut(4 * trees_per_job(settings));
        let jobs = jobs.map(|job| (out.take(waiting(job)), job));
        parallel::map(settings.threads, stop, jobs, |(mut out, job)| {
            job.iter_mut().for_each(|searcher| searcher.show(&mut out, settings));
        })
        .map(drop)
    }

    /// Takes a row of logits and a value for each, and goes on to the next leaves. If a row is bad,
    /// says which is the first, and changes nothing.
    pub fn accept(
        &mut self,
        rows: &[(&[f32], f32)],
        stop: &Stop,
    ) -> Result<Result<(), (usize, BadEvaluation)>, Stopped> {
        let settings = &self.settings;
        let job_size = trees_per_job(settings);
        let firsts = self
            .searchers
            .chunks(job_size)
            .scan(0, |next, job| Some(std::mem::replace(next, *next + waiting(job))));
        let firsts: Vec<usize> = firsts.collect();
        let jobs = self.searchers.chunks(job_size).zip(&firsts);
        let checked = parallel::map(settings.threads, stop, jobs, |(job, &first)| {
            (first..).zip(job.iter().flat_map(Searcher::legal)).try_for_each(|(index, legal)| {
                let (logits, value) = rows[index];
                check(logits, value, legal).map_err(|fault| (index, fault))
            })
        })?;
        if let Some(fault) = checked.into_iter().find(Result::is_err) {
            return Ok(fault);
        }
        let jobs = self.searchers.chunks_mut(job_size).zip(firsts);
        let done = parallel::map(settings.threads, stop, jobs, |(job, first)| {
            let mut rows = rows[first..].iter().copied();
            job.iter_mut().filter(|searcher| searcher.waiting() > 0).try_for_each(|searcher| {
                searcher.accept(&mut rows, settings);
                searcher.simulate(settings, stop)
            })
        })?;
        done.into_iter().collect::<Result<(), _>>().map(Ok)
    }

    /// A game that is over has no visits, its result as its value, and the action -1.
    pub fn report(&self, Report { mut visits, values, actions }: Report) {
        let width = visits.len().checked_div(values.len()).unwrap_or(0);
        for (index, searcher @ Searcher { walk, tree, .. }) in self.searchers.iter().enumerate() {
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
            actions[index] = searcher.choice(&policy).map_or(-1, i64::from);
        }
    }

    /// Writes to zeros, with a row for each tree and a column for each action.
    pub fn write(&self, statistic: Statistic, mut out: &mut [f32]) {
        let width = out.len().checked_div(self.searchers.len()).unwrap_or(0);
        for searcher in &self.searchers {
            searcher.write(statistic, &self.settings, take(&mut out, width));
        }
    }

    pub fn variation(&self, index: usize) -> Variation {
        self.searchers[index].variation()
    }

    /// Begins another game in one place, with an empty tree.
    pub fn reset(&mut self, index: usize, walk: W) {
        self.searchers[index].reset(walk);
    }

    /// Plays each tree's action, if it has one, and keeps what lies below. They must be legal.
    pub fn advance(&mut self, actions: &[Option<u16>]) {
        let jobs = self.searchers.chunks_mut(TREES_PER_JOB).zip(actions.chunks(TREES_PER_JOB));
        parallel::map_all(self.settings.threads, jobs, |(job, actions)| {
            for (searcher, action) in job.iter_mut().zip(actions) {
                action.iter().for_each(|&action| searcher.advance(action));
            }
        });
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
