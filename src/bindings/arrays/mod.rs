//! NumPy arrays, as results and as arguments.

mod numbers;
mod outputs;

pub use numbers::{read_actions, read_active};
pub use outputs::{Outputs, PlaneArray, TensorArrays, zeros};
