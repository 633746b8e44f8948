//! Each legal action, described by what it risks and by the hand that it leaves.

use arrayvec::ArrayVec;

use super::inputs::*;
use super::reading::{Factors, Rival, places, rivals, room};
use super::shape::Shape;
use super::supply::{DUE, Supply};
use crate::meld::Form;
use crate::score::{Arrival, Score};
use crate::suit_tables::TABLES;
use crate::table::View;
use crate::{Action, Counts, Hand, Kind, Meld, Melds, Mode, Suit};

/// The choices of a seat that has a void suit to choose, a turn to take or a tile to claim.
pub struct Options<'a> {
    view: &'a View<'a>,
    factors: &'a Factors,
    /// Those who are still in play.
    threats: ArrayVec<Rival, 3>,
    supply: Supply<'a>,
}

impl<'a> Options<'a> {
    /// Reads the table, by these factors.
    pub fn new(view: &'a View<'a>, factors: &'a Factors) -> Self {
        let mut threats = rivals(view);
        let live = view.unseen();
        let unseen = f32::from(DUE) * live.total() as f32;
        let mut due = [[0; 9]; 3];
        for suit in Suit::ALL.into_iter().filter(|&suit| Some(suit) != view.hand.void) {
            let places = places(view, &threats, suit, factors);
            let live = live.of_suit(suit);
            let copies = |at: usize| f32::from(live[at]) * unseen / places[at];
            due[suit as usize] = std::array::from_fn(|at| (copies(at) as u16).min(32 * DUE));
        }
        threats.retain(|rival| rival.is_in);
        let mut unwanted = [0; 3];
        for void in threats.iter().filter_map(|threat| threat.void) {
            unwanted[void as usize] += 1;
        }
        let opponents = threats.len() as u8;
        let draws = view.public.tiles_left as f32 / f32::from(opponents + 1);
        let reach = draws / live.total().max(1) as f32;
        let supply =
            Supply { tables: &TABLES, rules: view.rules, live, due, unwanted, opponents, reach };
        Self { view, factors, threats, supply }
    }

    /// The inputs that every action shares.
    pub fn table(&self) -> Inputs {
        let View { public, rules, .. } = self.view;
        let mut inputs = Inputs::default();
        inputs.set(BIAS, true);
        inputs.set(TILES_LEFT, public.tiles_left as f32 / 28.0);
        let draws = public.tiles_left / (self.threats.len() + 1);
        inputs.mark(DRAWS_LEFT, if draws < 4 { draws } else { 2 + draws / 2 }, 8);
        inputs.mark(OPPONENTS, self.threats.len().saturating_sub(1), 2);
        inputs.set(THREE_PLAYERS, self.view.mode == Mode::ThreePlayer);
        inputs.set(BLOOD_RIVER, rules.blood_river);
        let fixed = self.threats.iter().filter(|threat| public.seats[threat.seat].won_on.is_some());
        inputs.set(FIXED_HANDS, fixed.count() as f32 / 2.0);
        inputs.set(SELF_DRAW_DOUBLES, rules.self_draw_doubles);
        inputs.set(FAN_CAP, (f32::from(rules.fan_cap.min(5)) - 3.0) / 2.0);
        let levels = self.threats.iter().map(|threat| threat.threat(self.factors));
        inputs.set(THREAT, levels.clone().sum::<f32>().sqrt() / 2.0);
        inputs.set(WORST_THREAT, levels.fold(0.0, f32::max).sqrt() / 2.0);
        inputs.set(KONG_INCOME, self.view.kong_income() as f32 / 4.0);
        inputs
    }

    /// Shows `visit` each legal action. A pung comes once for each discard that could follow it,
    /// and a win that is not worth weighing comes alone.
    pub fn each(&self, visit: impl FnMut(Action, &Inputs)) {
        self.among(self.view.legal.iter(), visit);
    }

    /// The same for a legal win, and then for these legal actions.
    pub(super) fn among(
        &self,
        actions: impl IntoIterator<Item = Action>,
        mut visit: impl FnMut(Action, &Inputs),
    ) {
        let View { legal, hand, public, .. } = self.view;
        let shape = |counts, melds| {
            Shape::new(&self.supply, counts, melds, hand.void.unwrap_or(Suit::Characters))
        };
        if let Some((kind, waiting)) = self.winning_tile() {
            let (mut inputs, is_best) = self.win(kind, &waiting);
            if self.view.rules.blood_river {
                shape(waiting, hand.melds).describe(&mut inputs);
            }
            visit(Action::Win, &inputs);
            if is_best {
                return;
            }
        }
        let mut common = Inputs::default();
        common.set(DECLINES_WIN, legal.contains(Action::Win));
        let now = shape(hand.counts, hand.melds);
        // How soon the seat would draw if it let the offer go.
        let source = public.offer.map(|offer| offer.seat);
        let wait = self.threats.iter().rev().position(|threat| Some(threat.seat) == source);
        for action in actions {
            let mut inputs = common.clone();
            match action {
                Action::Discard(kind) if hand.counts[kind] > 0 => {
                    self.discard(&now, kind, &mut inputs)
                }
                Action::Void(suit) if hand.melds.is_empty() => {
                    inputs.set(CHOOSES_VOID, true);
                    Shape::new(&self.supply, hand.counts, hand.melds, suit).describe(&mut inputs);
                }
                Action::Pass => {
                    inputs.mark(PASSES, wait.unwrap_or(0), 2);
                    now.describe(&mut inputs);
                }
                Action::Pung(kind) if hand.counts[kind] >= 2 && hand.melds.len() < 4 => {
                    let melds = hand.melds.with(Meld { kind, form: Form::Pung });
                    let after = shape(hand.counts.without(kind, 2), melds);
                    inputs.mark(PUNGS, wait.unwrap_or(0), 2);
                    let left = Hand { counts: *after.counts(), ..*hand };
                    for discard in left.legal_discards() {
                        let mut inputs = inputs.clone();
                        self.discard(&after, discard, &mut inputs);
                        visit(action, &inputs);
                    }
                    continue;
                }
                Action::Kong(kind) => {
                    let Some(melds) = self.kong(kind, &mut inputs) else { continue };
                    shape(hand.counts.without(kind, hand.counts[kind]), melds)
                        .describe(&mut inputs);
                }
                _ => continue,
            }
            visit(action, &inputs);
        }
    }

    fn danger(&self, kind: Kind, inputs: &mut Inputs) {
        let room = room(kind, &self.supply.live);
        let cost: f32 = self.threats.iter().map(|t| t.cost(kind, room, self.factors)).sum();
        inputs.set(DANGER, cost.min(8.0));
        inputs.set(DANGER + 1, cost.min(8.0).sqrt());
    }

    fn discard(&self, hand: &Shape, kind: Kind, inputs: &mut Inputs) {
        let Supply { live, unwanted, opponents, .. } = &self.supply;
        self.danger(kind, inputs);
        let counts = hand.counts();
        let holds =
            |number: u8| Kind::new(kind.suit(), number).is_some_and(|near| counts[near] > 0);
        let within = |step: u8| {
            usize::from(holds(kind.number() + step))
                + usize::from(holds(kind.number().saturating_sub(step)))
        };
        if Some(kind.suit()) != self.view.hand.void {
            let copies = usize::from(counts[kind]).min(3) - 1;
            inputs.mark(DISCARD_NEIGHBOURS, 9 * copies + 3 * within(1) + within(2), 26);
        }
        inputs.mark(DISCARD_NUMBER, kind.number().abs_diff(5), 4);
        inputs.mark(DISCARD_LIVE, live[kind], 3);
        let takers = (opponents - unwanted[kind.suit() as usize]) * live[kind].saturating_sub(1);
        inputs.set(DISCARD_TAKERS, f32::from(takers) / 4.0);
        hand.without(kind).describe(inputs);
    }

    /// Describes a kong, and returns the melds that it leaves.
    fn kong(&self, kind: Kind, inputs: &mut Inputs) -> Option<Melds> {
        let View { hand, drawn, rules, .. } = self.view;
        let mut melds = hand.melds;
        if melds.has_pung(kind) {
            inputs.mark(KONGS, 2 + usize::from(*drawn == Some(kind) || rules.late_kong_paid), 3);
            self.danger(kind, inputs);
            melds.extend_pung(kind);
            return Some(melds);
        }
        let is_concealed = hand.counts[kind] == 4;
        inputs.mark(KONGS, is_concealed, 1);
        let form = if is_concealed { Form::ConcealedKong } else { Form::Kong };
        (melds.len() < 4).then(|| melds.with(Meld { kind, form }))
    }

    /// The tile of a legal win, and the standing tiles without it.
    fn winning_tile(&self) -> Option<(Kind, Counts)> {
        let counts = self.view.legal.contains(Action::Win).then_some(self.view.hand.counts)?;
        if let Some(offer) = self.view.public.offer {
            return Some((offer.kind, counts));
        }
        let kind = self.view.drawn.filter(|&kind| counts[kind] > 0).or(counts.kinds().last())?;
        Some((kind, counts.without(kind, 1)))
    }

    /// Describes a win, and says whether it pays too much to be passed up.
    fn win(&self, kind: Kind, waiting: &Counts) -> (Inputs, bool) {
        let View { hand, public, rules, .. } = self.view;
        let drawn =
            Arrival { self_draw: true, last_tile: public.tiles_left == 0, ..Arrival::default() };
        let arrival = public.offer.map_or(drawn, |offer| offer.arrival(public.tiles_left));
        let fan = Score::new(&waiting.with(kind), &hand.melds, kind, arrival, &rules.fan).fan();
        let payers = if arrival.self_draw { self.supply.opponents } else { 1 };
        let points = rules.points(fan.min(5), arrival.self_draw) as f32 * f32::from(payers);
        let mut inputs = Inputs::default();
        inputs.mark(WINS, arrival.self_draw, 1);
        inputs.set(WIN_POINTS, points / 4.0);
        let paid = fan.min(rules.fan_cap.into());
        inputs.mark(WIN_FAN, paid, 3);
        let is_most = arrival.self_draw && paid == u16::from(rules.fan_cap) && !rules.blood_river;
        (inputs, is_most || paid >= 5)
    }
}
