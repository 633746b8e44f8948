//! What this processor can do, found out at run time so that one wheel serves them all.

use crate::rules::Tables;
use crate::types::{Bitboard, Square, Word};

pub trait Cpu: Copy {
    /// Runs `work`, compiled for this processor if it is inlined.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    #[inline(always)]
    fn orthogonal<W: Word>(
        self,
        tables: &Tables<W>,
        from: Square,
        occupied: Bitboard<W>,
    ) -> Bitboard<W> {
        tables.orthogonal[from].targets(occupied)
    }

    #[inline(always)]
    fn diagonal<W: Word>(
        self,
        tables: &Tables<W>,
        from: Square,
        occupied: Bitboard<W>,
    ) -> Bitboard<W> {
        tables.diagonal[from].targets(occupied)
    }
}

#[derive(Clone, Copy)]
pub struct Portable;

impl Cpu for Portable {
    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

#[cfg(target_arch = "x86_64")]
pub use x86::{Fast, Pext};
#[cfg(not(target_arch = "x86_64"))]
pub use {Portable as Fast, Portable as Pext};

#[cfg(not(target_arch = "x86_64"))]
impl Portable {
    pub fn detect() -> Option<Self> {
        None
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{__cpuid, _pext_u64};
    use std::array::from_fn;
    use std::sync::{LazyLock, OnceLock};

    use super::*;
    use crate::rules::TABLES;

    /// Setting `PIECEWORKS_PORTABLE=1` says no, so that the portable path can be tested anywhere.
    fn is_fast() -> bool {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
            && std::env::var_os("PIECEWORKS_PORTABLE").is_none_or(|value| value != "1")
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    fn with_features<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    /// Proof that the processor has the features of `with_features`.
    #[derive(Clone, Copy)]
    pub struct Fast(());

    impl Fast {
        #[inline]
        pub fn detect() -> Option<Self> {
            static FOUND: LazyLock<bool> = LazyLock::new(is_fast);
            FOUND.then_some(Self(()))
        }
    }

    impl Cpu for Fast {
        #[inline(always)]
        fn enter<R>(self, work: impl FnOnce() -> R) -> R {
            // SAFETY: a `Fast` exists only where all of the function's features were detected.
            // The gain over the portable path is in docs/performance.md.
            unsafe { with_features(work) }
        }
    }

    /// A power of two that holds the 107,648 entries, so that a mask replaces the bounds check.
    const SLOTS: usize = 1 << 17;

    /// For each square, the squares whose occupancy matters and where its entries begin.
    type Index = [(u64, usize); 64];

    struct PextTable {
        orthogonal: Index,
        diagonal: Index,
        targets: Box<[Bitboard; SLOTS]>,
    }

    /// [`Fast`], with every slider's targets in one table of 860 kB. That pays in a search, which
    /// keeps its few entries in the cache, and loses on unrelated positions, which do not.
    #[derive(Clone, Copy)]
    pub struct Pext(Fast, &'static PextTable, &'static [Bitboard; SLOTS]);

    impl Pext {
        pub fn detect() -> Option<Self> {
            static TABLE: OnceLock<Option<PextTable>> = OnceLock::new();
            let fast = Fast::detect()?;
            let table =
                TABLE.get_or_init(|| has_quick_pext().then(|| PextTable::new(&TABLES))).as_ref()?;
            Some(Self(fast, table, &table.targets))
        }

        #[inline(always)]
        fn look_up(self, (mask, start): (u64, usize), occupied: Bitboard) -> Bitboard {
            // SAFETY: a `Pext` holds a `Fast`, so BMI2 was detected.
            // The gain over arithmetic is in docs/performance.md.
            let index = unsafe { _pext_u64(occupied.0, mask) };
            self.2[(start + index as usize) % SLOTS]
        }
    }

    impl Cpu for Pext {
        #[inline(always)]
        fn enter<R>(self, work: impl FnOnce() -> R) -> R {
            self.0.enter(work)
        }

        #[inline(always)]
        fn orthogonal<W: Word>(
            self,
            _: &Tables<W>,
            from: Square,
            occupied: Bitboard<W>,
        ) -> Bitboard<W> {
            const { assert!(!W::IS_WIDE) };
            self.look_up(self.1.orthogonal[from.index() % 64], occupied.narrow()).cast()
        }

        #[inline(always)]
        fn diagonal<W: Word>(
            self,
            _: &Tables<W>,
            from: Square,
            occupied: Bitboard<W>,
        ) -> Bitboard<W> {
            const { assert!(!W::IS_WIDE) };
            self.look_up(self.1.diagonal[from.index() % 64], occupied.narrow()).cast()
        }
    }

    /// Before Zen 3, family 0x19, AMD and Hygon run PEXT in microcode.
    fn has_quick_pext() -> bool {
        let intel = __cpuid(0).ebx == u32::from_le_bytes(*b"Genu");
        let signature = __cpuid(1).eax;
        intel || (signature >> 8 & 0xF) + (signature >> 20 & 0xFF) >= 0x19
    }

    impl PextTable {
        fn new(tables: &Tables<u64>) -> Self {
            let mut targets = Vec::with_capacity(SLOTS);
            let mut add = |slider: &dyn Fn(Bitboard) -> Bitboard| {
                let open = slider(Bitboard::EMPTY);
                let mask = open
                    .into_iter()
                    .filter(|square| slider(square.bit()) != open)
                    .collect::<Bitboard>()
                    .0;
                let start = targets.len();
                let mut blockers = 0u64;
                // Subsets of the mask come up in the order that PEXT numbers them.
                for _ in 0..1 << mask.count_ones() {
                    targets.push(slider(Bitboard(blockers)));
                    blockers = blockers.wrapping_sub(mask) & mask;
                }
                (mask, start)
            };
            let square = |index| Square::new(index as u8);
            let orthogonal = from_fn(|at| add(&|all| tables.orthogonal[square(at)].targets(all)));
            let diagonal = from_fn(|at| add(&|all| tables.diagonal[square(at)].targets(all)));
            targets.resize(SLOTS, Bitboard::EMPTY);
            Self { orthogonal, diagonal, targets: targets.try_into().expect("resized to fit") }
        }
    }
}
