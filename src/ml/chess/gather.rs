//! What training takes from a scan: the games of one split, with their extra columns.

use std::sync::Arc;

use arrow_array::RecordBatch;

use super::extras::{Extra, word};
use crate::split::Split;
use base::text::quoted;
use chess::{Play, Position, Rules};
use frame::ColumnError;
use input::{Collector, Origin};
use pgn::{Game, GameResult, Games};
use tables::{GameBatch, GameTable, RowPer};

/// What training needs of a game.
pub struct Played {
    /// Its number within the chunk, until the chunk is finished.
    pub id: i64,
    pub rules: Arc<Rules>,
    pub start: Position,
    pub plays: Vec<Play>,
    pub result: GameResult,
    /// By colour.
    pub elos: [i32; 2],
    /// A row for each play.
    extras: Vec<u64>,
}

impl Played {
    #[inline]
    pub fn extras_of(&self, play: usize) -> &[u64] {
        if self.extras.is_empty() {
            return &[];
        }
        let width = self.extras.len() / self.plays.len();
        &self.extras[play * width..][..width]
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ChoiceError {
    #[error("extras: {0}")]
    Column(#[from] ColumnError),
    #[error("extras must be numeric columns, and {} is not one", quoted(.0))]
    NotNumeric(String),
}

/// Which games to keep, and what more to know of their moves.
pub struct Choice {
    split: Option<Split>,
    table: Option<GameTable>,
    extras: Vec<(String, Extra)>,
}

impl Choice {
    pub fn new(mut extras: Vec<String>, split: Option<Split>) -> Result<Self, ChoiceError> {
        // Every batch has these two already.
        extras.retain(|name| name != "game" && name != "ply");
        let table = (!extras.is_empty()).then(|| GameTable::new(RowPer::Move, Some(extras)));
        let table = table.transpose()?;
        let extras = table.iter().flat_map(|table| table.layout.schema.fields()).map(|field| {
            let name = field.name().clone();
            let extra = Extra::of(field.data_type());
            extra.map(|extra| (name.clone(), extra)).ok_or(ChoiceError::NotNumeric(name))
        });
        let extras = extras.collect::<Result<_, _>>()?;
        Ok(Self { split, table, extras })
    }

    /// The extra columns, in the order in which a sample holds them.
    pub fn extras(&self) -> &[(String, Extra)] {
        &self.extras
    }

    /// A game is split by its `moves_hash`.
    fn keeps(&self, game: &Game) -> bool {
        self.split
            .is_none_or(|split| game.fingerprint().is_some_and(|hash| split.holds(hash as u64)))
    }

    pub(super) fn gatherer(&self) -> Gatherer<'_> {
        let columns = self.table.as_ref().map(GameTable::batch);
        Gatherer { choice: self, columns, games: Vec::new() }
    }
}

pub(super) struct Gatherer<'a> {
    choice: &'a Choice,
    columns: Option<GameBatch<'a>>,
    games: Vec<Played>,
}

/// Gives each game its rows of the table.
fn assign_rows(table: &RecordBatch, games: &mut [Played]) {
    let mut rows = 0..table.num_rows();
    for game in games {
        game.extras.reserve_exact(game.plays.len() * table.num_columns());
        for row in rows.by_ref().take(game.plays.len()) {
            game.extras.extend(table.columns().iter().map(|column| word(column, row)));
        }
    }
}

impl Collector<Games> for Gatherer<'_> {
    type Output = Vec<Played>;

    fn add(&mut self, game: &Game) {
        let is_kept = !game.plays.is_empty() && self.choice.keeps(game);
        let Some(start) = game.start.filter(|_| is_kept) else { return };
        if let Some(columns) = &mut self.columns {
            columns.add(game);
        }
        self.games.push(Played {
            id: game.number as i64,
            rules: game.rules.clone(),
            start,
            plays: game.plays.clone(),
            result: game.result,
            elos: [false, true].map(|white| game.tags.elo(white).unwrap_or(0)),
            extras: Vec::new(),
        });
    }

    fn finish(mut self, origin: &Origin) -> Self::Output {
        self.games.iter_mut().for_each(|game| game.id = origin.id(game.id as u64));
        if let Some(columns) = self.columns {
            let table = columns.finish(origin).expect("only text can be too wide");
            assign_rows(&table, &mut self.games);
        }
        self.games
    }
}
