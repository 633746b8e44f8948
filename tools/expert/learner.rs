//! A network that learns, by Adam on whitened inputs.
//!
//! The inputs are much alike, and what tells two actions apart is a small part of them. Without
//! whitening, that part is learnt last.

use base::rng::Rng;
use mahjong::expert::network::Network;
use mahjong::expert::{INPUTS, Inputs};

/// Keeps the weights of rare inputs from leaping.
const DAMPING: f32 = 0.005;

type Square = Vec<[f32; INPUTS]>;

pub fn uniform(rng: &mut Rng) -> f32 {
    (rng.next_u64() >> 40) as f32 / (1 << 24) as f32
}

fn add_scaled<const N: usize>(sums: &mut [f32; N], row: &[f32; N], scale: f32) {
    sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += scale * value);
}

pub fn dense(table: &Inputs, action: &Inputs) -> [f32; INPUTS] {
    let mut all = [0.0; INPUTS];
    table.iter().chain(action.iter()).for_each(|(index, value)| all[index] += value);
    all
}

pub struct Learner<const WIDTH: usize> {
    pub network: Network<WIDTH>,
    gradient: Network<WIDTH>,
    mean: Network<WIDTH>,
    square: Network<WIDTH>,
    steps: i32,
    /// The sums of products of the inputs, how many samples they hold, and their Cholesky factor.
    products: Square,
    samples: f32,
    cholesky: Square,
    /// The sum of the hidden layers since the last centring, and how many there were.
    hidden: ([f32; WIDTH], f32),
}

impl<const WIDTH: usize> Learner<WIDTH> {
    pub fn new(rng: &mut Rng) -> Self {
        let zero = || Network::new(|| 0.0);
        Self {
            network: Network::new(|| 0.3 * (uniform(rng) - 0.5)),
            gradient: zero(),
            mean: zero(),
            square: zero(),
            steps: 0,
            products: vec![[0.0; INPUTS]; INPUTS],
            samples: 0.0,
            cholesky: vec![[0.0; INPUTS]; INPUTS],
            hidden: ([0.0; WIDTH], 0.0),
        }
    }

    /// Notes a sample, as weighed directions in which the inputs vary.
    pub fn sample(&mut self, directions: impl IntoIterator<Item = ([f32; INPUTS], f32)>) {
        self.samples += 1.0;
        for (direction, weight) in directions {
            for (row, &value) in self.products.iter_mut().zip(&direction).filter(|x| *x.1 != 0.0) {
                add_scaled(row, &direction, weight * value);
            }
        }
    }

    /// Whitens by the samples so far, and begins to forget them.
    fn whiten(&mut self) {
        for row in 0..INPUTS {
            for column in 0..=row {
                let known: f32 =
                    (0..column).map(|at| self.cholesky[row][at] * self.cholesky[column][at]).sum();
                let rest = self.products[row][column] / self.samples.max(1.0) - known;
                self.cholesky[row][column] = match column == row {
                    true => (rest + DAMPING).max(DAMPING).sqrt(),
                    false => rest / self.cholesky[column][column],
                };
            }
        }
        self.products.iter_mut().flatten().for_each(|sum| *sum *= 0.8);
        self.samples *= 0.8;
    }

    /// Adds `scale` times the gradient of the output for these inputs.
    pub fn backpropagate(&mut self, table: &Inputs, action: &Inputs, scale: f32) {
        let hidden = self.network.add(self.network.add([0.0; WIDTH], table), action);
        add_scaled(&mut self.hidden.0, &hidden, 1.0);
        self.hidden.1 += 1.0;
        add_scaled(&mut self.gradient.0[INPUTS], &hidden.map(|sum| sum.max(0.0)), scale);
        let output = &self.network.0[INPUTS];
        let back =
            std::array::from_fn(|unit| if hidden[unit] > 0.0 { scale * output[unit] } else { 0.0 });
        for (index, value) in table.iter().chain(action.iter()) {
            add_scaled(&mut self.gradient.0[index], &back, value);
        }
    }

    /// Moves each unit's mean towards 0. Ratings count only against each other, so a unit that is
    /// on for every action would have no reason to turn off again, and the network would go linear.
    pub fn centre(&mut self) {
        let (sums, count) = std::mem::replace(&mut self.hidden, ([0.0; WIDTH], 0.0));
        add_scaled(&mut self.network.0[0], &sums, -0.005 / count.max(1.0));
    }

    pub fn step(&mut self, rate: f32) {
        if self.steps % 100 == 0 {
            self.whiten();
        }
        self.steps += 1;
        let rows = &mut self.gradient.0;
        for row in 0..INPUTS {
            let mut sums = rows[row];
            (0..row).for_each(|at| add_scaled(&mut sums, &rows[at], -self.cholesky[row][at]));
            rows[row] = sums.map(|sum| sum / self.cholesky[row][row]);
        }
        let bias_correction = 1.0 - 0.995_f32.powi(self.steps);
        let moments =
            self.mean.0.as_flattened_mut().iter_mut().zip(self.square.0.as_flattened_mut());
        for (gradient, (mean, square)) in rows.as_flattened_mut().iter_mut().zip(moments) {
            // The small terms keep the moments from going subnormal, which is slow.
            *mean += 0.1 * (*gradient + 1e-9 - *mean);
            *square += 0.005 * (*gradient * *gradient + 1e-9 - *square);
            *gradient = *mean / ((*square / bias_correction).sqrt() + 1e-2);
        }
        for row in (0..INPUTS).rev() {
            let mut sums = rows[row];
            (row + 1..INPUTS)
                .for_each(|at| add_scaled(&mut sums, &rows[at], -self.cholesky[at][row]));
            rows[row] = sums.map(|sum| sum / self.cholesky[row][row]);
        }
        for (weight, change) in
            self.network.0.as_flattened_mut().iter_mut().zip(rows.as_flattened_mut())
        {
            *weight += rate * (std::mem::take(change) - 0.05 * *weight);
        }
    }
}
