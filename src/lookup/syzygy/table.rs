//! One file: its head, and the value that it stores for a position.

use arrayvec::ArrayVec;

use super::cursor::Cursor;
use super::index::{Index, part_of};
use super::material::{Code, MOST_PIECES, Material, placement};
use super::values::Values;
use crate::file::{CUT_OFF, Fault, Storage};
use chess::Position;

/// No head is longer: eight parts of 4,096 symbols, or four with their maps.
const LONGEST_HEAD: u64 = 256 << 10;
const CHECKSUM_BYTES: u64 = 16;

/// The flags of a part of a table of distances.
const BLACK_TO_MOVE: u8 = 1;
const IS_MAPPED: u8 = 2;
const WINS_IN_PLIES: u8 = 4;
const LOSSES_IN_PLIES: u8 = 8;
const HAS_WIDE_MAPS: u8 = 16;

/// What a file holds: results, or distances to zeroing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    Wdl,
    Dtz,
}

impl Metric {
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension {
            "rtbw" => Some(Self::Wdl),
            "rtbz" => Some(Self::Dtz),
            _ => None,
        }
    }

    fn signature(self) -> [u8; 4] {
        [[0x71, 0xE8, 0x23, 0x5D], [0xD7, 0x66, 0x0C, 0xA5]][self as usize]
    }
}

struct Part {
    index: Index,
    values: Values,
    /// From a stored value to a distance: for wins, losses, cursed wins and blessed losses.
    maps: [Vec<u16>; 4],
}

pub struct TableFile {
    pub bytes: Storage,
    /// With the colours as the file has them.
    material: Material,
    /// How many sides to move have parts. Those of one file of the board are together.
    sides: usize,
    parts: Vec<Part>,
}

impl TableFile {
    pub fn parse(
        bytes: Storage,
        size: u64,
        metric: Metric,
        named: Material,
    ) -> Result<Self, Fault> {
        let buffer = &mut Vec::new();
        let cursor = &mut Cursor::new(bytes.get(0, size.min(LONGEST_HEAD) as usize, buffer)?);
        let [signature @ .., flags] = cursor.array::<5>()?;
        if signature != metric.signature() {
            return Err(Fault::Damaged("it does not begin as one of its kind does"));
        } else if size % 64 != CHECKSUM_BYTES {
            return Err(CUT_OFF);
        }
        let sides = if metric == Metric::Wdl { 1 + usize::from(flags & 1) } else { 1 };
        if metric == Metric::Wdl && sides == 1 && named != named.mirrored() {
            return Err(Fault::Damaged("it lacks one side to move"));
        }
        let (material, indices) = indices(cursor, named, sides)?;
        let part = |index: Index| {
            let values = Values::parse(cursor, index.size, metric == Metric::Wdl)?;
            Ok(Part { index, values, maps: Default::default() })
        };
        let mut parts = indices.into_iter().map(part).collect::<Result<Vec<_>, Fault>>()?;
        if metric == Metric::Dtz {
            parts.iter_mut().try_for_each(|part| part.read_maps(cursor))?;
            cursor.align(2);
        }
        for (section, alignment) in [1, 1, 64].into_iter().enumerate() {
            for part in &mut parts {
                cursor.align(alignment);
                part.values.claim(section, cursor);
            }
        }
        if cursor.at + CHECKSUM_BYTES > size {
            return Err(CUT_OFF);
        }
        Ok(Self { bytes, material, sides, parts })
    }

    pub fn is_in_memory(&self) -> bool {
        matches!(self.bytes, Storage::Memory(_))
    }

    fn is_symmetric(&self) -> bool {
        self.material == self.material.mirrored()
    }

    /// A position's part, whether Black is to move as the file sees it, and a closure for its index.
    #[inline]
    fn find(&self, position: &Position, material: Material) -> (&Part, bool, impl Fn() -> u64) {
        let is_black = !position.turn().is_white();
        let mirrored = if self.is_symmetric() { is_black } else { material != self.material };
        let placement = placement(position, mirrored);
        let is_black = is_black != mirrored;
        let file = self.parts[0].index.leader().map_or(0, |leader| part_of(&placement, leader));
        let part = &self.parts[file * self.sides + usize::from(is_black) % self.sides];
        (part, is_black, move || part.index.number(placement))
    }

    /// From -2 to 2. It may be too low where a capture is best.
    pub fn wdl(&self, position: &Position, material: Material) -> Result<i8, Fault> {
        let (part, _, number) = self.find(position, material);
        match part.values.get(&self.bytes, number())? & 0xFF {
            value @ ..=4 => Ok(value as i8 - 2),
            _ => Err(Fault::Damaged("it holds a result that does not exist")),
        }
    }

    /// The plies beyond the least that a result other than a draw can have. None if it is the other
    /// side to move that is stored.
    pub fn plies(&self, at: &Position, material: Material, wdl: i8) -> Result<Option<i32>, Fault> {
        let (part, is_black, number) = self.find(at, material);
        let has = |flag| part.values.flags & flag != 0;
        if has(BLACK_TO_MOVE) != is_black && !self.is_symmetric() {
            return Ok(None);
        }
        let (map, is_in_plies) = match wdl {
            2 => (0, has(WINS_IN_PLIES)),
            -2 => (1, has(LOSSES_IN_PLIES)),
            1 => (2, false),
            _ => (3, false),
        };
        let mut value = part.values.get(&self.bytes, number())?;
        if has(IS_MAPPED) {
            let mapped = part.maps[map].get(usize::from(value));
            value = *mapped.ok_or(Fault::Damaged("it holds a distance that does not exist"))?;
        }
        Ok(Some(i32::from(value) * if is_in_plies { 1 } else { 2 }))
    }
}

impl Part {
    fn read_maps(&mut self, cursor: &mut Cursor) -> Result<(), Fault> {
        let flags = self.values.flags;
        for map in self.maps.iter_mut().filter(|_| flags & IS_MAPPED != 0) {
            *map = if flags & HAS_WIDE_MAPS == 0 {
                let [count] = cursor.array()?;
                cursor.bytes(count.into())?.iter().copied().map(u16::from).collect()
            } else {
                cursor.align(2);
                let count = cursor.word()?;
                cursor.words(count.into())?
            };
        }
        Ok(())
    }
}

/// The order of the groups and of the pieces in each part. A byte has White's side to move in its
/// low half, and Black's in the high one.
fn indices(
    cursor: &mut Cursor,
    named: Material,
    sides: usize,
) -> Result<(Material, Vec<Index>), Fault> {
    let sides_with_pawns = named.pawns().iter().filter(|&&count| count > 0).count();
    let mut material = None;
    let mut indices = Vec::<Index>::new();
    for file in 0..if sides_with_pawns > 0 { 4 } else { 1 } {
        let digits = cursor.bytes(sides_with_pawns.max(1))?;
        let codes = cursor.bytes(named.pieces())?;
        for side in 0..sides {
            let halves = |bytes: &[u8]| -> ArrayVec<Code, MOST_PIECES> {
                bytes.iter().map(|byte| byte >> (4 * side) & 15).collect()
            };
            let found = Material::of_codes(&halves(codes));
            if *material.get_or_insert(found) != found || found.either_way() != named.either_way() {
                return Err(Fault::Damaged("its pieces are not those of its name"));
            }
            indices.push(Index::new(halves(codes), &halves(digits), file)?);
        }
    }
    if indices.iter().any(|index| index.leader() != indices[0].leader()) {
        return Err(Fault::Damaged("its parts are led by different pawns"));
    }
    cursor.align(2);
    Ok((material.unwrap_or(named), indices))
}
