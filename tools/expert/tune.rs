//! Self-play. An actor chooses by the softmax of its ratings, and a critic judges its choices.
//!
//! The factors for reading other seats are fitted on the side, to the hidden hands.

use base::rng::Rng;
use mahjong::expert::critic::{CRITIC, UNIT};
use mahjong::expert::network::Network;
use mahjong::expert::reading::{FACTORS, Factors, places, rivals, room};
use mahjong::expert::{Expert, HIDDEN, INPUTS, Inputs, Options};
use mahjong::greedy::greedy_action;
use mahjong::pattern::Pattern;
use mahjong::score::Arrival;
use mahjong::table::{Phase, View};
use mahjong::{Action, Counts, Hand, Mode, Suit, Table, TableRules, Wall};

use crate::learner::{Learner, dense, uniform};

const BATCH: usize = 32;
/// The first deals only imitate the baseline.
const IMITATED: usize = 4000;
/// The λ of TD(λ): how much of a later error is put down to a choice, for each choice in between.
const LAMBDA: f32 = 0.6;
/// The weight of those errors in the actor's gradient, beside the critic's own values.
const TD_WEIGHT: f32 = 0.5;

struct Candidate {
    action: Action,
    inputs: Inputs,
    rating: f32,
    chance: f32,
    value: f32,
}

struct Decision {
    table: Inputs,
    candidates: Vec<Candidate>,
    chosen: usize,
    /// Its seat's score until then, less the luck of the draws.
    score: f32,
}

struct Tuner {
    /// Otherwise only the critic learns, and every seat is the actor's.
    trains_actor: bool,
    actor: Learner<HIDDEN>,
    critic: Learner<CRITIC>,
    factors: Factors,
    /// For each factor, what was met where it counts, and what was expected.
    sums: [[f32; 2]; FACTORS],
    rng: Rng,
}

/// The league's rules for four, most of the time.
fn any_table(rng: &mut Rng) -> Table {
    let mode = if rng.below(6) == 0 { Mode::ThreePlayer } else { Mode::FourPlayer };
    let mut rules = TableRules::default();
    if rng.below(4) == 0 {
        rules.fan_cap = [0, 2, 3, 3, 3, 4, 4, 5][rng.below(8)];
        rules.min_fan_on_discard = [0, 0, 0, 1, 2][rng.below(5)];
        let mut sometimes = || rng.below(3) == 0;
        rules.pass_three = sometimes();
        rules.self_draw_doubles = sometimes();
        rules.kong_to_winner = sometimes();
        rules.late_kong_paid = sometimes();
        rules.blood_river = sometimes();
        for pattern in Pattern::all() {
            if rng.below(6) == 0 {
                rules.fan[pattern] = rng.below(3) as u8;
            }
        }
    }
    Table::new(Wall::shuffled(mode, rng.next_u64()), 0, rules)
}

/// Adds roughly what the tile just drawn gives each seat, over an average tile of the wall. That is 0
/// on average whatever was chosen, so to take it off the scores only makes them less noisy.
fn add_luck(table: &Table, view: &View, last_value: f32, luck: &mut [f32; 4]) {
    let Some(drawn) = view.drawn else { return };
    let mut counts = view.hand.counts();
    counts[drawn] -= 1;
    let hand = Hand::new(counts, view.hand.melds(), view.hand.void(), view.mode).unwrap();
    let tiles = table.wall().tiles();
    let wall = &tiles[tiles.len() - view.public.tiles_left - 1..];
    let copies = Counts::of(wall.iter().map(|tile| tile.kind())).unwrap();
    let shanten = hand.shanten();
    for (kind, _) in hand.useful(&Counts::default()).unwrap_or_default() {
        let surprise = f32::from(kind == drawn) - f32::from(copies[kind]) / wall.len() as f32;
        if shanten > 0 {
            luck[view.seat] += surprise * 1.6 / f32::from(1 + shanten);
        } else if let Ok(score) = hand.score(kind, Arrival::default(), &view.rules.fan) {
            let points = surprise * view.rules.points(score.fan(), true) as f32;
            for payer in (0..table.seats()).filter(|&seat| !view.public.seats[seat].has_left) {
                luck[payer] -= points;
                luck[view.seat] += points;
            }
            luck[view.seat] -=
                if view.rules.blood_river { 0.0 } else { 0.85 * surprise * last_value };
        }
    }
}

impl Tuner {
    fn new(trains_actor: bool) -> Self {
        let mut rng = Rng::new(1);
        let actor = Learner::new(&mut rng);
        let critic = Learner::new(&mut rng);
        Self {
            trains_actor,
            actor,
            critic,
            factors: [0.7; FACTORS],
            sums: [[0.0; 2]; FACTORS],
            rng,
        }
    }

    fn note(&mut self, cells: &[usize], met: f32, expected: f32) {
        for &cell in cells {
            self.sums[cell][0] += met;
            self.sums[cell][1] += expected;
        }
    }

    fn count_factors(&mut self, table: &Table, view: &View) {
        let live = view.unseen();
        let rivals = rivals(view);
        for rival in &rivals {
            let hand = table.hand(rival.seat);
            for kind in view.hand.counts().kinds() {
                let Some(cells) = rival.cost_factors(kind, room(kind, &live)) else { continue };
                let fan = hand.score(kind, Arrival::default(), &view.rules.fan).map(|s| s.fan());
                let fan = fan.ok().filter(|&fan| fan >= view.rules.min_fan_on_discard.into());
                let met = fan.map_or(0.0, |fan| view.rules.value(fan) as f32 / rival.value);
                self.note(&cells, met, cells.iter().map(|&cell| self.factors[cell]).product());
            }
            let shown = &view.public.seats[rival.seat];
            for suit in Suit::ALL {
                let own = rival.places(suit, &self.factors);
                let all = places(view, &rivals, suit, &self.factors);
                for (place, kind) in suit.kinds().enumerate() {
                    let held = hand.counts()[kind]
                        - u8::from(shown.has_left && shown.won_on == Some(kind));
                    let expected = f32::from(live[kind]) * own[place] / all[place];
                    self.note(&rival.holding_factors(suit, place), held.into(), expected);
                }
            }
        }
    }

    fn fit_factors(&mut self, rate: f32) {
        for (factor, sums) in self.factors.iter_mut().zip(&mut self.sums) {
            let [met, expected] = std::mem::take(sums);
            *factor *= ((met + 10.0) / (expected + 10.0)).powf(rate);
        }
    }

    fn decide(&mut self, view: &View, luck: f32) -> Decision {
        let options = Options::new(view, &self.factors);
        let table = options.table();
        let actor = &self.actor.network;
        let critic = &self.critic.network;
        let shared = actor.add([0.0; HIDDEN], &table);
        let mut candidates: Vec<Candidate> = Vec::with_capacity(14);
        options.each(|action, inputs| {
            let rating = actor.output(&actor.add(shared, inputs));
            candidates.pop_if(|last| last.action == action && last.rating < rating);
            if candidates.last().is_none_or(|last| last.action != action) {
                let inputs = inputs.clone();
                candidates.push(Candidate { action, inputs, rating, chance: 0.0, value: 0.0 });
            }
        });
        let best = candidates.iter().map(|one| one.rating).fold(f32::MIN, f32::max);
        candidates.retain(|one| one.rating > best - 6.0);
        let total: f32 = candidates.iter().map(|one| (one.rating - best).exp()).sum();
        let shared = critic.add([0.0; CRITIC], &table);
        let mut point = uniform(&mut self.rng);
        let mut chosen = 0;
        for (index, one) in candidates.iter_mut().enumerate() {
            one.chance = (one.rating - best).exp() / total;
            one.value = UNIT * critic.output(&critic.add(shared, &one.inputs));
            chosen = if point >= 0.0 { index } else { chosen };
            point -= one.chance;
        }
        let score = view.public.seats[view.seat].score as f32 - luck;
        Decision { table, candidates, chosen, score }
    }

    fn sample(&mut self, table: &Inputs, candidates: &[Candidate], taken: &Candidate) {
        let inputs = dense(table, &taken.inputs);
        self.critic.sample([(inputs, 1.0)]);
        if !self.trains_actor {
            return;
        }
        let apart = |one: &Candidate| -> ([f32; INPUTS], f32) {
            let other = dense(table, &one.inputs);
            (std::array::from_fn(|at| other[at] - inputs[at]), one.chance)
        };
        self.actor.sample(candidates.iter().map(apart).chain([(inputs, 0.2)]));
    }

    /// Goes back through one seat's decisions. `entropy` is the weight of the entropy bonus, in
    /// points. It is None while the actor imitates the baseline.
    fn learn(&mut self, decisions: &[Decision], mut score: f32, weight: f32, entropy: Option<f32>) {
        let mut later = 0.0;
        for Decision { table, candidates, chosen, score: before } in decisions.iter().rev() {
            let taken = &candidates[*chosen];
            let td_error = score - before + later - taken.value;
            self.critic.backpropagate(table, &taken.inputs, weight * td_error / UNIT);
            if self.rng.below(if entropy.is_some() { 64 } else { 4 }) == 0 {
                self.sample(table, candidates, taken);
            }
            let mean = |of: fn(&Candidate) -> f32| -> f32 {
                candidates.iter().map(|one| one.chance * of(one)).sum()
            };
            let value = mean(|one| one.value);
            let rating = mean(|one| one.rating);
            if let Some(entropy) = entropy.filter(|_| self.trains_actor && candidates.len() > 1) {
                for (index, one) in candidates.iter().enumerate() {
                    let judged = one.chance * (one.value - value - entropy * (one.rating - rating));
                    let sampled = (f32::from(index == *chosen) - one.chance) * td_error;
                    let scale = weight * (judged + TD_WEIGHT * sampled);
                    self.actor.backpropagate(table, &one.inputs, scale);
                }
            }
            later = value + LAMBDA * td_error;
            score = *before;
        }
    }

    fn deal(&mut self, entropy: Option<f32>) {
        let mut table = any_table(&mut self.rng);
        // While the actor learns, two thirds of the tables have some greedy seats.
        let has_greedy = self.trains_actor && self.rng.below(3) > 0;
        let greedy = if has_greedy { self.rng.below(16) | self.rng.below(16) } else { 0 };
        let mut decisions: [Vec<Decision>; 4] = Default::default();
        let mut luck = [0.0; 4];
        while let Some(seat) = table.player() {
            let view = table.view(seat);
            let last_value =
                decisions[seat].last().map_or(1.0, |last| last.candidates[last.chosen].value);
            add_luck(&table, &view, last_value, &mut luck);
            if view.phase == Phase::Turn && self.rng.below(32) == 0 && self.trains_actor {
                self.count_factors(&table, &view);
            }
            let is_rated = greedy >> seat & 1 == 0 && !Expert::is_unrated(&view);
            let mut action =
                if is_rated && entropy.is_some() { None } else { greedy_action(&view) };
            if is_rated {
                let decision = self.decide(&view, luck[seat]);
                for one in decision.candidates.iter().filter(|_| entropy.is_none()) {
                    let wanted = 0.8 * f32::from(Some(one.action) == action)
                        + 0.2 / decision.candidates.len() as f32;
                    self.actor.backpropagate(&decision.table, &one.inputs, wanted - one.chance);
                }
                action = Some(decision.candidates[decision.chosen].action);
                decisions[seat].push(decision);
            }
            table.step(action.unwrap()).unwrap();
        }
        // Scores run far higher under some rules, and would drown the rest.
        let rules = table.rules();
        let weight =
            if rules.blood_river { 0.3 } else { 1.0 } * if rules.fan_cap > 3 { 0.6 } else { 1.0 };
        for (seat, decisions) in decisions.iter().enumerate() {
            let score = table.public().seats[seat].score as f32 - luck[seat];
            self.learn(decisions, score, weight, entropy);
        }
    }
}

/// The player that so many deals make.
pub fn tune(deals: usize) -> Expert {
    let mut tuner = Tuner::new(true);
    for deal in 1..=deals {
        let left = 1.0 - deal as f32 / deals as f32;
        tuner.deal((deal > IMITATED).then_some(0.02 + 0.08 * left * left));
        if deal % BATCH == 0 {
            tuner.actor.step(0.00002 + 0.001 * left);
            tuner.actor.centre();
            tuner.critic.step(0.00002 + 0.0006 * left);
        }
        if deal % 1000 == 0 {
            tuner.fit_factors(0.02 + 0.15 * left);
        }
    }
    Expert { factors: tuner.factors, network: tuner.actor.network }
}

/// The critic that so many deals among the experts that ship make.
pub fn critic(deals: usize) -> Network<CRITIC> {
    let mut tuner = Tuner::new(false);
    Expert { factors: tuner.factors, network: tuner.actor.network } = Expert::tuned().clone();
    for deal in 1..=deals {
        tuner.deal(Some(0.0));
        if deal % BATCH == 0 {
            tuner.critic.step(0.00001 + 0.0006 * (1.0 - deal as f32 / deals as f32));
        }
    }
    tuner.critic.network
}
