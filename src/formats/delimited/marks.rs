//! Finds the line ends, separators and quotes in a text, 64 bytes at a time.

use wide::u8x16;

/// The places of every line end, separator and quote in a text, in order.
pub struct Marks<'a> {
    bytes: &'a [u8],
    wanted: [u8x16; 4],
    /// The offset of the 64-byte block that `mask` covers.
    block: usize,
    /// One bit for each mark in the block that `next` has not yet returned.
    mask: u64,
}

impl<'a> Marks<'a> {
    pub fn new(bytes: &'a [u8], separator: Option<u8>, quote: Option<u8>) -> Self {
        let wanted = [b'\n', b'\r', separator.unwrap_or(b'\n'), quote.unwrap_or(b'\n')];
        let mut marks = Self { bytes, wanted: wanted.map(u8x16::splat), block: 0, mask: 0 };
        marks.seek(0);
        marks
    }

    pub fn seek(&mut self, place: usize) {
        (self.block, self.mask) = (place, self.mask_at(place));
    }

    /// The offset of the next mark, or the length of the text if no mark is left.
    #[inline(always)]
    pub fn next(&mut self) -> usize {
        while self.mask == 0 {
            self.block += 64;
            if self.block >= self.bytes.len() {
                return self.bytes.len();
            }
            self.mask = self.mask_at(self.block);
        }
        let place = self.block + self.mask.trailing_zeros() as usize;
        self.mask &= self.mask - 1;
        place
    }

    #[inline(always)]
    fn mask_at(&self, place: usize) -> u64 {
        let rest = self.bytes.get(place..).unwrap_or_default();
        let mut padded;
        let block = match rest.first_chunk::<64>() {
            Some(block) => block,
            None => {
                padded = [b'a'; 64];
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            }
        };
        let mut mask = 0;
        for (index, lane) in block.as_chunks::<16>().0.iter().enumerate() {
            let (lane, [a, b, c, d]) = (u8x16::from_array(*lane), self.wanted);
            let found = lane.simd_eq(a) | lane.simd_eq(b) | lane.simd_eq(c) | lane.simd_eq(d);
            mask |= u64::from(found.to_bitmask()) << (16 * index);
        }
        mask
    }
}
