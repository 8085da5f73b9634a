//! A vector with one byte for each cell of the board.

use std::ops::{Add, Sub};

/// A small number for each cell. Every operation is a plain loop over all 64 bytes, which the
/// compiler turns into one to four vector instructions. The loops use an index, because an
/// unoptimised build, such as the tests', would spend most of a search in iterator calls.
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
        let mut i = 0;
        while i < 64 {
            self.0[i] = combine(self.0[i], other.0[i]);
            i += 1;
        }
        self
    }

    #[inline(always)]
    pub fn max(&self) -> u8 {
        let mut max = 0;
        let mut i = 0;
        while i < 64 {
            max = if self.0[i] > max { self.0[i] } else { max };
            i += 1;
        }
        max
    }

    #[inline(always)]
    pub fn sum(&self) -> u32 {
        self.0.iter().map(|&count| u32::from(count)).sum()
    }
}

impl Add for Counts {
    type Output = Self;

    #[inline(always)]
    fn add(mut self, other: Self) -> Self {
        let mut i = 0;
        while i < 64 {
            self.0[i] = self.0[i].wrapping_add(other.0[i]);
            i += 1;
        }
        self
    }
}

impl Sub for Counts {
    type Output = Self;

    #[inline(always)]
    fn sub(mut self, other: Self) -> Self {
        let mut i = 0;
        while i < 64 {
            self.0[i] = self.0[i].wrapping_sub(other.0[i]);
            i += 1;
        }
        self
    }
}
