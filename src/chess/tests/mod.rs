//! Tests that reach across the folders.

mod definitions;
mod moves;
mod naive;
mod random;
