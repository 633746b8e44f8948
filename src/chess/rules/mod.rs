//! Strategies, the tables that they compile to, and [`Rules`].

mod compiled;
mod double_step;
mod error;
mod kind;
mod movement;
mod preset;
mod ray;
mod ray_table;
mod strategy;
mod tables;

pub use compiled::Rules;
pub use error::RulesError;
pub use kind::{PieceKind, pawn};
pub use movement::Movement;
pub use preset::{Laws, Preset, Variant};
pub use ray::{Ray, RayMode};
pub use strategy::{Component, MoveType, Shape, Strategy};
#[cfg(target_arch = "x86_64")]
pub use tables::{Slider, TABLES};
pub use tables::{Sliders, Tables};
