//! Every slider's targets in one table of 860 kB. That pays in a search, which keeps its few entries in
//! the cache, and loses on unrelated positions, which do not.

use std::array::from_fn;
use std::sync::OnceLock;

use super::cpu::Cpu;
use crate::rules::{TABLES, Tables};
use crate::types::{Bitboard, Square, Word};

/// A power of two that holds the 107,648 entries, so that a mask replaces the bounds check.
const SLOTS: usize = 1 << 17;

/// Where the targets of one slider on one square are.
#[derive(Clone, Copy)]
struct Part {
    /// The squares whose occupancy matters.
    mask: u64,
    /// Multiplies their occupancy so that its highest bits tell different targets apart.
    magic: u64,
    shift: u32,
    start: u32,
}

impl Part {
    #[inline(always)]
    fn slot(&self, cpu: impl Cpu, occupied: u64) -> usize {
        let hashed = || (occupied & self.mask).wrapping_mul(self.magic) >> self.shift;
        let index = cpu.extract_bits(occupied, self.mask).unwrap_or_else(hashed);
        (self.start as usize + index as usize) % SLOTS
    }
}

struct Table {
    orthogonal: [Part; 64],
    diagonal: [Part; 64],
    targets: Box<[Bitboard; SLOTS]>,
}

impl Table {
    fn new(cpu: impl Cpu) -> Self {
        let mut targets = vec![Bitboard::EMPTY; SLOTS];
        let mut end = 0;
        let mut add = |magic, slider: &dyn Fn(Bitboard) -> Bitboard| {
            let open = slider(Bitboard::EMPTY);
            let matters = |square: &Square| slider(square.bit()) != open;
            let Bitboard(mask) = open.into_iter().filter(matters).collect();
            let part = Part { mask, magic, shift: u64::count_zeros(mask), start: end };
            end += 1 << mask.count_ones();
            let mut blockers = 0;
            for _ in part.start..end {
                targets[part.slot(cpu, blockers)] = slider(Bitboard(blockers));
                blockers = blockers.wrapping_sub(mask) & mask;
            }
            part
        };
        let square = |index| Square::new(index as u8);
        let orthogonal =
            from_fn(|at| add(ORTHOGONAL[at], &|all| TABLES.orthogonal[square(at)].targets(all)));
        let diagonal =
            from_fn(|at| add(DIAGONAL[at], &|all| TABLES.diagonal[square(at)].targets(all)));
        Self { orthogonal, diagonal, targets: targets.try_into().expect("it has that length") }
    }
}

/// A processor that looks sliders up, on 64 squares.
#[derive(Clone, Copy)]
pub struct WithTable<C> {
    cpu: C,
    table: &'static Table,
    /// Those of the table, one load nearer.
    targets: &'static [Bitboard; SLOTS],
}

impl<C: Cpu> WithTable<C> {
    pub fn new(cpu: C) -> Self {
        static BY_INDEXING: [OnceLock<Table>; 2] = [const { OnceLock::new() }; 2];
        let extracts = cpu.extract_bits(0, 0).is_some();
        let table = BY_INDEXING[usize::from(extracts)].get_or_init(|| Table::new(cpu));
        Self { cpu, table, targets: &table.targets }
    }

    #[inline(always)]
    fn look_up<W: Word>(self, parts: &[Part; 64], from: Square, all: Bitboard<W>) -> Bitboard<W> {
        const { assert!(!W::IS_WIDE) };
        self.targets[parts[from.index() % 64].slot(self.cpu, all.narrow().0)].cast()
    }
}

impl<C: Cpu> Cpu for WithTable<C> {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        self.cpu.enter(work)
    }

    #[inline(always)]
    fn orthogonal<W: Word>(self, _: &Tables<W>, from: Square, all: Bitboard<W>) -> Bitboard<W> {
        self.look_up(&self.table.orthogonal, from, all)
    }

    #[inline(always)]
    fn diagonal<W: Word>(self, _: &Tables<W>, from: Square, all: Bitboard<W>) -> Bitboard<W> {
        self.look_up(&self.table.diagonal, from, all)
    }
}

// These were found by trying sparse random numbers, which takes too long to do at run time.
#[rustfmt::skip]
const ORTHOGONAL: [u64; 64] = [
    0x1080_0040_0880_1020, 0x0840_0920_02C0_3000, 0x1900_2000_1040_0900, 0x0880_1000_0800_0480,
    0x4200_1004_2008_0200, 0x8100_0201_0008_0400, 0x0200_0401_1088_6200, 0x0200_0080_4022_0411,
    0x0404_8000_8440_0220, 0x0000_4010_0040_2000, 0x0086_0010_8122_0440, 0x0408_8008_0010_0280,
    0x000A_0012_0104_0820, 0x8848_8002_0084_0080, 0x4001_0001_0004_0200, 0x0442_0001_0210_5084,
    0x9080_0100_2080_4100, 0x0040_4040_0020_1009, 0x0000_8080_1000_2009, 0x2200_0900_21D0_0100,
    0x0008_0080_0804_0080, 0x0004_0040_0201_0040, 0x0011_0400_0801_5042, 0x0000_0A00_0176_8104,
    0x0000_8000_8020_4009, 0x2010_0041_4000_2001, 0x9800_2002_8010_0080, 0x1000_1000_8008_0080,
    0x0442_000A_0004_9020, 0x2100_0400_8002_0080, 0x0800_1204_0090_0148, 0x0010_040A_0012_8541,
    0x2800_8040_0080_0030, 0x1010_0020_0040_0041, 0x4000_2000_1100_4100, 0x0610_0084_1080_0800,
    0x0400_8024_0280_0800, 0xC100_0200_8080_0400, 0x0002_0008_0200_0401, 0x0182_0858_8200_0401,
    0x0220_2040_0080_8000, 0x2860_1000_4002_4022, 0x0001_0020_0411_0040, 0x9910_1042_000A_0020,
    0x0004_0800_0400_8080, 0x0010_0400_0200_8080, 0x2012_0048_8102_0004, 0x8300_8424_4482_0011,
    0x0088_4038_8201_0200, 0x0820_4000_8021_0100, 0x0110_9100_40A0_0300, 0x0801_1002_8008_0480,
    0x0242_0090_0820_0600, 0x1002_0004_8950_0200, 0x0040_8002_0001_0080, 0x0091_8000_4100_0080,
    0x0000_2093_0048_8001, 0x04C1_0024_1482_4001, 0x0200_2000_0B00_1041, 0x7000_1000_0420_0901,
    0x8002_0020_0410_0802, 0x3001_0002_084C_0007, 0x0888_2218_0081_3004, 0x4000_0028_4084_0112,
];
#[rustfmt::skip]
const DIAGONAL: [u64; 64] = [
    0xA010_0411_0800_3100, 0x0060_8202_0A00_2900, 0x6810_0106_1920_0000, 0x0828_1A05_2000_0408,
    0x0001_1040_0100_0400, 0x0018_9010_0804_8400, 0x0004_0A02_1024_5280, 0x0002_0021_0808_A402,
    0x9140_0484_1082_1200, 0x0800_0910_1082_0041, 0x2050_4804_8322_02C0, 0x0100_0914_0108_1000,
    0x8021_0111_4000_0012, 0x0810_0208_0445_0400, 0x208B_0542_1090_08A2, 0x0080_084A_0804_0204,
    0x0040_E2A8_0811_244C, 0x2505_0220_0800_8108, 0x0430_2201_0042_0040, 0x010A_0404_2022_0040,
    0x1105_0002_9040_0000, 0x0093_0012_0082_2120, 0x4000_A620_4804_3004, 0x2801_2004_8A01_5004,
    0x0060_9000_2A02_0814, 0x4404_2000_2408_00D0, 0x0110_2800_040A_4400, 0x1004_0800_8022_0040,
    0x0001_0010_1100_4024, 0x0010_0440_0080_5040, 0x0914_0412_0082_0100, 0x0004_8210_1282_1480,
    0x0024_0405_00C0_5021, 0x0088_6110_0208_0200, 0x0116_080A_0004_0020, 0x4000_0200_8008_0080,
    0x2450_4501_4084_0040, 0x0000_8802_0148_4100, 0x0222_0204_0402_0092, 0x8081_1106_0000_2E00,
    0x2842_1011_0500_0801, 0x1100_8090_0800_1025, 0x0002_0202_221C_0400, 0x0422_0140_2200_9020,
    0x0210_0461_0210_0C00, 0xC004_0080_8202_9102, 0x00AA_4618_0110_1200, 0x0404_0800_8020_1108,
    0x0205_4210_8C20_5002, 0x0410_5448_0410_0100, 0x0040_9108_4110_0000, 0x0400_2000_4202_1100,
    0x0000_4204_8504_00C0, 0x0200_1004_10A4_2102, 0x1040_0208_0121_0102, 0x0805_0404_1042_0000,
    0x2884_8041_3010_0200, 0x800C_2622_0124_2000, 0x1058_0001_9410_8800, 0x0014_2210_5442_0204,
    0x0104_0000_12A0_2200, 0x0200_8810_0330_0100, 0x0140_4002_0284_0100, 0x0402_0208_0101_0201,
];

#[cfg(test)]
mod tests {
    use super::super::cpu::{Pext, Portable};
    use super::*;

    fn check(cpu: impl Cpu) {
        let cpu = WithTable::new(cpu);
        for from in Bitboard::<u64>::FULL {
            for lines in [TABLES.rook[from].0, TABLES.bishop[from].0] {
                let next =
                    |&all: &u64| Some(all.wrapping_sub(lines) & lines).filter(|&all| all > 0);
                for all in std::iter::successors(Some(0), next).map(Bitboard) {
                    let tables = &*TABLES;
                    let found =
                        [cpu.orthogonal(tables, from, all), cpu.diagonal(tables, from, all)];
                    let expected =
                        [tables.orthogonal[from].targets(all), tables.diagonal[from].targets(all)];
                    assert_eq!(found, expected);
                }
            }
        }
    }

    #[test]
    fn every_occupancy_has_the_targets_that_arithmetic_finds() {
        check(Portable);
        Pext::detect().into_iter().for_each(check);
    }
}
