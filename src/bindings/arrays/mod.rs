//! NumPy arrays, as results and as arguments.

mod batches;
mod numbers;
mod outputs;

pub use batches::{Order, column, new_batch, samples};
pub use numbers::{read_actions, read_active};
pub use outputs::{Outputs, PlaneArray, TensorArrays, import_numpy, zeros};
