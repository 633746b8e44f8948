//! Facts as conditions of a filter.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::list::{Fact, Measure, OF_PAWNS};
use crate::analysis::Phase;
use base::text::quoted;
use chess::{Color, Position, Rules};
use pgn::{GameTest, PositionTest};
use tactics::pawn_structure;

/// A value that a fact may have.
pub enum Wanted {
    Flag(bool),
    Range(RangeInclusive<i64>),
    Word(String),
}

#[derive(Debug, thiserror::Error)]
pub enum BadFact {
    #[error("there is no fact {}. There are: {}", quoted(.0), Fact::names())]
    Unknown(String),
    #[error("the fact {0} takes {1}")]
    Value(String, &'static str),
}

/// Flags and words are compared as their indices.
#[derive(Clone, Debug)]
struct Condition {
    fact: Fact,
    ranges: Vec<RangeInclusive<i64>>,
}

/// The indices that a value stands for, or what the fact takes instead.
fn range(measure: Measure, wanted: Wanted) -> Result<RangeInclusive<i64>, &'static str> {
    let index = match (measure, wanted) {
        (Measure::Number(_) | Measure::Pawns(_), Wanted::Range(range)) => return Ok(range),
        (Measure::Flag(_), Wanted::Flag(flag)) => Some(flag.into()),
        (Measure::Turn, Wanted::Word(word)) => {
            let color = Color::ALL.into_iter().find(|color| color.lower_name() == word);
            color.map(|color| color.is_white().into())
        }
        (Measure::Phase, Wanted::Word(word)) => {
            Phase::ALL.into_iter().find(|phase| phase.name() == word).map(|phase| phase as i64)
        }
        _ => None,
    };
    index.map(|index| index..=index).ok_or(match measure {
        Measure::Number(_) | Measure::Pawns(_) => {
            "a whole number, or a range such as (1, None), or '1..' on the command line"
        }
        Measure::Flag(_) => "True or False",
        Measure::Turn => "'white' or 'black'",
        Measure::Phase => "'opening', 'middlegame' or 'endgame'",
    })
}

impl Condition {
    fn new(name: String, values: Vec<Wanted>) -> Result<Self, BadFact> {
        let Some(fact) = Fact::named(&name) else { return Err(BadFact::Unknown(name)) };
        let ranges: Result<_, _> = values.into_iter().map(|one| range(fact.measure, one)).collect();
        Ok(Self { fact, ranges: ranges.map_err(|takes| BadFact::Value(name, takes))? })
    }

    #[inline]
    fn holds(&self, rules: &Rules, position: &Position, phase: Option<Phase>) -> bool {
        let side = self.fact.side;
        let value: Option<i64> = match self.fact.measure {
            Measure::Pawns(index) => pawn_structure(rules, position, side)
                .ok()
                .map(|pawns| OF_PAWNS[index].1(&pawns).into()),
            Measure::Turn => Some((position.turn() == side).into()),
            Measure::Flag(flag) => flag(rules, position, side).map(i64::from),
            Measure::Phase => phase.map(|phase| phase as i64),
            Measure::Number(number) => number(rules, position, side).map(i64::from),
        };
        value.is_some_and(|value| self.ranges.iter().any(|range| range.contains(&value)))
    }
}

/// Facts that must hold together.
#[derive(Clone, Debug)]
pub struct FactFilter {
    of_pawns: Vec<Condition>,
    /// Numbers come last, as they cost the most.
    others: Vec<Condition>,
}

impl FactFilter {
    /// Each fact comes with its values, of which any will do.
    pub fn new(facts: impl Iterator<Item = (String, Vec<Wanted>)>) -> Result<Self, BadFact> {
        let all = facts.map(|(name, values)| Condition::new(name, values));
        let mut others = all.collect::<Result<Vec<_>, _>>()?;
        let of_pawns =
            others.extract_if(.., |one| matches!(one.fact.measure, Measure::Pawns(_))).collect();
        others.sort_by_key(|one| matches!(one.fact.measure, Measure::Number(_)));
        Ok(Self { of_pawns, others })
    }
}

impl PositionTest for FactFilter {
    fn for_game<'a>(&'a self, rules: &'a Rules) -> GameTest<'a> {
        let has_phase = self.others.iter().any(|one| matches!(one.fact.measure, Measure::Phase));
        let mut phase = Phase::first(rules).filter(|_| has_phase);
        let mut last_pawns = None;
        let mut pawns_hold = true;
        Box::new(move |position, is_candidate| {
            phase = phase.map(|phase| phase.next(position));
            if !is_candidate {
                return false;
            }
            let holds = |condition: &Condition| condition.holds(rules, position, phase);
            let pawns = Some(Color::ALL.map(|color| position.pawns(color)));
            if !self.of_pawns.is_empty() && pawns != last_pawns {
                last_pawns = pawns;
                pawns_hold = self.of_pawns.iter().all(holds);
            }
            pawns_hold && self.others.iter().all(holds)
        })
    }

    fn mirrored(&self) -> Arc<dyn PositionTest> {
        let mut image = self.clone();
        for condition in image.of_pawns.iter_mut().chain(&mut image.others) {
            condition.fact.side = !condition.fact.side;
        }
        Arc::new(image)
    }
}
