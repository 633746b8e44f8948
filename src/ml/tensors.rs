//! The arrays that a network reads: planes and a mask, with a row for each state.

/// The type of the values in planes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Byte,
    Float,
}

/// The sizes of one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape<'a> {
    pub planes: &'a [usize],
    pub element: Element,
    /// Zero for no mask.
    pub actions: usize,
}

impl Shape<'_> {
    /// How many values a row has, of planes and of mask.
    pub fn widths(self) -> (usize, usize) {
        (self.planes.iter().product(), self.actions)
    }
}

/// The planes of some states, one after another. They may hold old values.
pub enum Planes<'a> {
    Bytes(&'a mut [u8]),
    Floats(&'a mut [f32]),
}

impl<'a> Planes<'a> {
    /// The same values, for a shorter time.
    pub(super) fn reborrow(&mut self) -> Planes<'_> {
        match self {
            Self::Bytes(values) => Planes::Bytes(values),
            Self::Floats(values) => Planes::Floats(values),
        }
    }

    /// The values of a layout whose element is a byte.
    #[inline]
    pub(super) fn flat(self) -> &'a mut [u8] {
        let Self::Bytes(values) = self else { panic!("the layout's planes are bytes") };
        values
    }

    /// One row of a layout whose element is a byte, as `N` runs of `M`.
    #[inline]
    pub(super) fn bytes<const M: usize, const N: usize>(self) -> &'a mut [[u8; M]; N] {
        &mut self.flat().as_chunks_mut().0.as_chunks_mut().0[0]
    }

    /// The same, for floats.
    #[inline]
    pub(super) fn floats<const M: usize, const N: usize>(self) -> &'a mut [[f32; M]; N] {
        let Self::Floats(values) = self else { panic!("the layout's planes are floats") };
        &mut values.as_chunks_mut().0.as_chunks_mut().0[0]
    }
}

/// The planes and the masks of the same states.
pub struct Tensors<'a> {
    planes: Planes<'a>,
    mask: &'a mut [bool],
    /// How many values of each a row has.
    widths: (usize, usize),
}

impl<'a> Tensors<'a> {
    /// Both arrays must have the same number of rows of these [`Shape::widths`].
    pub fn new(widths: (usize, usize), planes: Planes<'a>, mask: &'a mut [bool]) -> Self {
        Self { planes, mask, widths }
    }

    /// Splits off the first `rows`.
    #[inline]
    pub fn take(&mut self, rows: usize) -> Self {
        let planes = match &mut self.planes {
            Planes::Bytes(values) => Planes::Bytes(take(values, rows * self.widths.0)),
            Planes::Floats(values) => Planes::Floats(take(values, rows * self.widths.0)),
        };
        Self { planes, mask: take(&mut self.mask, rows * self.widths.1), widths: self.widths }
    }

    /// Splits off one row, overwrites its mask, and returns its planes to be overwritten.
    #[inline]
    pub fn next_row(&mut self, legal: impl Iterator<Item = usize>) -> Planes<'a> {
        let row = self.take(1);
        row.mask.fill(false);
        legal.for_each(|action| row.mask[action] = true);
        row.planes
    }
}

/// Splits off the front of a slice.
#[inline]
pub(super) fn take<'a, T>(values: &mut &'a mut [T], count: usize) -> &'a mut [T] {
    values.split_off_mut(..count).expect("the array has a row for every state")
}
