//! Strategies, the tables that they compile to, laws, and [`Rules`].

mod castling;
mod compiled;
mod double_step;
mod error;
mod estimate;
mod kind;
mod laws;
mod movement;
mod movements;
mod preset;
mod promotions;
mod ray;
mod routes;
mod setting;
mod strategy;
mod tables;

pub use castling::Homes;
pub use compiled::{Rules, Width};
pub use error::RulesError;
pub use kind::{PieceKind, pawn};
pub use laws::{Aim, Laws};
pub use movement::Movement;
pub use movements::Movements;
pub use preset::Preset;
pub use ray::{LONGEST, Ray, RayMode, Regions};
pub use setting::{Counting, Files, Limits, Setting, Value, Worth, Zone};
pub use strategy::{Component, MoveType, Restriction, Shape, Strategy};
pub use tables::{Sliders, TABLES, Tables};
