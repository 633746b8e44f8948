//! Chess on small boards, with no double step.

use super::chess::CHESS;
use crate::rules::{Laws, Preset};
use crate::types::Size;

const LAWS: Laws = Laws { double_step: false, ..Laws::CHESS };

pub const GARDNER: Preset = Preset {
    name: "gardner",
    tag: "Gardner",
    aliases: &["gardnermini", "gardnersmini"],
    laws: LAWS,
    size: Size::new(5, 5).unwrap(),
    start: "rnbqk/ppppp/5/PPPPP/RNBQK w - - 0 1",
    ..CHESS
};

pub const LOS_ALAMOS: Preset = Preset {
    name: "losalamos",
    tag: "Los Alamos",
    aliases: &[],
    laws: LAWS,
    size: Size::new(6, 6).unwrap(),
    promotions: "qrn",
    start: "rnqknr/pppppp/6/6/PPPPPP/RNQKNR w - - 0 1",
    ..CHESS
};
