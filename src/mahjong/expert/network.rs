//! A network of one hidden layer. It only adds and multiplies, so every machine agrees on it.

use super::inputs::{INPUTS, Inputs};

/// A row of weights for each input, and a last one for the output.
#[derive(Clone)]
pub struct Network<const WIDTH: usize>(pub Box<[[f32; WIDTH]; INPUTS + 1]>);

impl<const WIDTH: usize> Network<WIDTH> {
    /// Takes its weights row by row.
    pub fn new(mut weight: impl FnMut() -> f32) -> Self {
        Self(Box::new(std::array::from_fn(|_| std::array::from_fn(|_| weight()))))
    }

    /// The hidden layer with more inputs added to it.
    #[inline]
    pub fn add(&self, mut hidden: [f32; WIDTH], inputs: &Inputs) -> [f32; WIDTH] {
        for (index, value) in inputs.iter() {
            for (sum, weight) in hidden.iter_mut().zip(&self.0[index]) {
                *sum += weight * value;
            }
        }
        hidden
    }

    /// The output for a hidden layer.
    #[inline]
    pub fn output(&self, hidden: &[f32; WIDTH]) -> f32 {
        let mut lanes = [0.0; 4];
        let weights = self.0[INPUTS].as_chunks::<4>().0;
        for (sums, weights) in hidden.as_chunks::<4>().0.iter().zip(weights) {
            for lane in 0..4 {
                lanes[lane] += if sums[lane] > 0.0 { sums[lane] } else { 0.0 } * weights[lane];
            }
        }
        lanes.iter().sum()
    }
}
