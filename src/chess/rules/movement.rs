//! A strategy compiled into tables.

use std::hint::select_unpredictable;

use super::ray::{RayMode, Route};
use super::routes::Routes;
use super::strategy::{MoveType, Strategy};
use super::tables::Sliders;
use crate::types::{Bitboard, BySquare, Color, Size, Square, Word};

/// Where a piece could go from one square, split by what can stop it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reach<W> {
    /// First steps, which nothing blocks.
    pub leaps: Bitboard<W>,
    /// Further steps through neighbouring squares: blocked exactly as a queen would be.
    pub slides: Bitboard<W>,
    /// The rest: repeated leaps, lame leaps and hops.
    pub walks: Bitboard<W>,
    /// Those of the walks that lie on a queen's lines, behind any one piece.
    hops: Bitboard<W>,
}

impl<W: Word> Reach<W> {
    #[inline]
    pub fn all(&self) -> Bitboard<W> {
        self.leaps | self.slides | self.walks
    }
}

/// The tables of one strategy for one colour. Pairs are indexed by [`MoveType`].
#[derive(Debug, Default)]
pub struct Movement<W: Word> {
    reach: BySquare<W, [Reach<W>; 2]>,
    /// The squares from which each square could be reached.
    sources: BySquare<W, [Bitboard<W>; 2]>,
    /// Those of the walks that are no `hops`.
    routes: [Routes<W>; 2],
    /// Whether those are the same for moving and for attacking.
    routes_alike: bool,
    has_routes: bool,
    /// Whether it slides or hops along ranks and files, and along diagonals.
    is_orthogonal: bool,
    is_diagonal: bool,
    hops: bool,
    /// Whether it hops along any line at all.
    has_screens: bool,
}

impl<W: Word> Movement<W> {
    pub fn compile(strategy: &Strategy, color: Color, size: Size) -> Self {
        let rays = MoveType::ALL.map(|kind| strategy.rays(color, kind, size));
        let board = size.squares();
        let mut compiled = Self { routes_alike: rays[0] == rays[1], ..Self::default() };
        for from in board {
            for (kind, ray) in (0..2).flat_map(|kind| rays[kind].iter().map(move |r| (kind, r))) {
                let routes = ray.routes(from).take_while(|route| (route.targets & board).any());
                for Route { targets, clear, screens } in routes {
                    let route = Route {
                        targets: targets.cast(),
                        clear: clear.cast(),
                        screens: screens.cast(),
                    };
                    let is_diagonal = ray.step.files() != 0 && ray.step.ranks() != 0;
                    let line = (ray.step.length() == 1).then_some(is_diagonal);
                    compiled.add(from, kind, ray.mode, line, route);
                }
            }
            for (kind, reach) in compiled.reach[from].iter_mut().enumerate() {
                reach.slides &= !reach.leaps;
                reach.walks &= !reach.leaps;
                for to in reach.all() {
                    compiled.sources[to][kind] |= from.bit();
                }
            }
        }
        if compiled.has_routes && !compiled.has_screens {
            compiled.routes.iter_mut().for_each(Routes::find_gates);
        }
        compiled
    }

    /// Puts a route in the quickest table that can hold it. If it is on one of a queen's lines,
    /// `line` says whether that is a diagonal.
    fn add(
        &mut self,
        from: Square,
        kind: usize,
        mode: RayMode,
        line: Option<bool>,
        route: Route<W>,
    ) {
        let reach = &mut self.reach[from][kind];
        self.has_screens |= mode == RayMode::Hop;
        match (mode, line) {
            _ if route.way().is_empty() => return reach.leaps |= route.targets,
            (RayMode::Free, Some(_)) => reach.slides |= route.targets,
            (RayMode::Hop, Some(_)) if route.clear.is_empty() => {
                reach.walks |= route.targets;
                reach.hops |= route.targets;
                self.hops = true;
            }
            _ => {
                reach.walks |= route.targets;
                self.has_routes = true;
                return self.routes[kind].add(from, route);
            }
        }
        self.is_diagonal |= line == Some(true);
        self.is_orthogonal |= line == Some(false);
    }

    /// Whether this does exactly what `parts` do together, none of which has walks.
    pub fn is_union_of(&self, parts: &[&Self]) -> bool {
        Size::LARGEST.squares().cast::<W>().into_iter().all(|square| {
            (0..2).all(|kind| {
                let mut union = Reach::default();
                for part in parts.iter().map(|part| part.reach[square][kind]) {
                    union.leaps |= part.leaps;
                    union.slides |= part.slides;
                }
                union == self.reach[square][kind]
            })
        })
    }

    #[inline]
    pub fn reach(&self, from: Square, move_type: MoveType) -> &Reach<W> {
        &self.reach[from][move_type as usize]
    }

    #[inline]
    pub fn sources(&self, to: Square) -> Bitboard<W> {
        self.sources[to][0] | self.sources[to][1]
    }

    /// [`Self::reaches`], from a smaller table, for a piece that moves as standard ones do.
    #[inline(always)]
    pub fn reaches_plainly(
        &self,
        sliders: impl Sliders<Word = W>,
        from: Square,
        to: Square,
        move_type: MoveType,
        occupied: Bitboard<W>,
    ) -> bool {
        self.sources[to][move_type as usize].contains(from)
            && (sliders.tables().between(to, from) & occupied).is_empty()
    }

    /// Whether the piece gets to one square among `occupied`.
    #[inline(always)]
    pub fn reaches(
        &self,
        sliders: impl Sliders<Word = W>,
        from: Square,
        to: Square,
        move_type: MoveType,
        occupied: Bitboard<W>,
    ) -> bool {
        let reach = self.reach(from, move_type);
        // One test for both, since leapers and sliders come in no order that could be predicted.
        let blockers = sliders.tables().between(from, to) & occupied;
        let slides = select_unpredictable(blockers.is_empty(), reach.slides, Bitboard::EMPTY);
        (reach.leaps | slides).contains(to)
            || reach.walks.contains(to)
                && (reach.hops.contains(to) && blockers.any() && !blockers.several()
                    || self.has_routes && self.walks_to(from, to, move_type, occupied))
    }

    #[inline(never)]
    fn walks_to(&self, from: Square, to: Square, how: MoveType, occupied: Bitboard<W>) -> bool {
        self.routes[how as usize].reach(from, occupied).contains(to)
    }

    /// Where the piece gets to among `occupied`, first blockers included, by moving and by attacking.
    #[cfg_attr(not(quick_build), inline(always))]
    pub fn targets(
        &self,
        sliders: impl Sliders<Word = W>,
        from: Square,
        occupied: Bitboard<W>,
    ) -> (Bitboard<W>, Bitboard<W>) {
        let [moving, attacking] = &self.reach[from];
        let mut moves = moving.leaps;
        let mut attacks = attacking.leaps;
        if self.is_orthogonal | self.is_diagonal {
            let sight = self.sight(sliders, from, occupied);
            moves |= moving.slides & sight;
            attacks |= attacking.slides & sight;
            if self.hops {
                let behind = self.sight(sliders, from, occupied & !sight) & !sight;
                moves |= moving.hops & behind;
                attacks |= attacking.hops & behind;
            }
        }
        if self.has_routes {
            let walked = self.routes[MoveType::Attack as usize].reach(from, occupied);
            attacks |= walked;
            moves |= match self.routes_alike {
                true => walked,
                false => self.routes[MoveType::Move as usize].reach(from, occupied),
            };
        }
        (moves, attacks)
    }

    /// What a queen would see along the lines that the piece uses.
    #[inline(always)]
    fn sight(
        &self,
        sliders: impl Sliders<Word = W>,
        from: Square,
        occupied: Bitboard<W>,
    ) -> Bitboard<W> {
        let mut sight = Bitboard::EMPTY;
        if self.is_orthogonal {
            sight |= sliders.orthogonal(from, occupied);
        }
        if self.is_diagonal {
            sight |= sliders.diagonal(from, occupied);
        }
        sight
    }

    /// The squares that each walk from `from` to `to` needs empty for an attack. `None` for a hopper.
    #[inline(always)]
    pub fn paths(&self, from: Square, to: Square) -> Option<impl Iterator<Item = Bitboard<W>>> {
        let routes = self.routes[MoveType::Attack as usize].from(from).iter();
        let leading_there = routes.filter(move |route| route.targets.contains(to));
        (!self.has_screens).then(|| leading_there.map(|route| route.clear))
    }

    /// The squares that decide whether a walk from `from` attacks `to`.
    #[inline(always)]
    pub fn way(&self, sliders: impl Sliders<Word = W>, from: Square, to: Square) -> Bitboard<W> {
        let is_hop = self.reach(from, MoveType::Attack).hops.contains(to);
        let mut way = sliders.tables().between(from, to).when(is_hop);
        for route in self.routes[MoveType::Attack as usize].from(from) {
            way |= route.way().when(route.targets.contains(to));
        }
        way
    }
}
