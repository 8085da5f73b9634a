use std::ops::{Add, Sub};

/// A small number for each cell. Every operation is a plain loop over all 64 bytes, which
/// the compiler turns into one to four vector instructions.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(64))]
pub(super) struct Counts(pub [u8; 64]);

impl Counts {
    pub const ZERO: Self = Self([0; 64]);

    /// `count` on each of `cells`, and 0 elsewhere.
    pub const fn on(mut cells: u64, count: u8) -> Self {
        let mut counts = Self::ZERO;
        while cells != 0 {
            counts.0[cells.trailing_zeros() as usize] = count;
            cells &= cells - 1;
        }
        counts
    }

    #[inline(always)]
    pub fn zip(mut self, other: Self, combine: impl Fn(u8, u8) -> u8) -> Self {
        for i in 0..64 {
            self.0[i] = combine(self.0[i], other.0[i]);
        }
        self
    }

    #[inline(always)]
    pub fn max(&self) -> u8 {
        self.0.iter().fold(0, |max, &count| max.max(count))
    }

    #[inline(always)]
    pub fn sum(&self) -> u32 {
        self.0.iter().map(|&count| u32::from(count)).sum()
    }
}

impl Add for Counts {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, u8::wrapping_add)
    }
}

impl Sub for Counts {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, u8::wrapping_sub)
    }
}
