//! Using every core, where there are enough rows to be worth starting the threads.

use rayon::prelude::*;
use std::ops::Range;

const MANY: usize = 1 << 15;
/// A formula does so much for each row that one batch of a stream is worth sharing out.
const MANY_FOR_BLOCKS: usize = 1 << 12;
/// What is worked out for this many rows stays in the processor's cache.
const BLOCK: usize = 1 << 10;

/// Does a few tasks side by side, each of which goes through so many `rows`.
pub fn each<T: Send, U: Send>(tasks: Vec<T>, rows: usize, work: impl Fn(T) -> U + Sync) -> Vec<U> {
    if rows >= MANY {
        tasks.into_par_iter().with_max_len(1).map(&work).collect()
    } else {
        tasks.into_iter().map(work).collect()
    }
}

pub fn blocks<U: Send>(rows: usize, work: impl Fn(Range<usize>) -> U + Sync) -> Vec<U> {
    each(
        (0..rows).step_by(BLOCK).collect(),
        if rows >= MANY_FOR_BLOCKS { MANY } else { 0 },
        |first| work(first..rows.min(first + BLOCK)),
    )
}

pub fn tabulate<U: Send>(rows: usize, work: impl Fn(usize) -> U + Sync) -> Vec<U> {
    if rows >= MANY {
        (0..rows).into_par_iter().with_min_len(4 * BLOCK).map(&work).collect()
    } else {
        (0..rows).map(work).collect()
    }
}

pub fn map<T: Sync, U: Send>(rows: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    tabulate(rows.len(), |row| work(&rows[row]))
}

pub fn sort<T: Send + Ord>(rows: &mut [T]) {
    if rows.len() >= MANY { rows.par_sort_unstable() } else { rows.sort_unstable() }
}

/// Gives `work` each run of rows that are `alike`.
pub fn runs<T: Send>(rows: &mut [T], alike: fn(&T, &T) -> bool, work: impl Fn(&mut [T]) + Sync) {
    if rows.len() >= MANY {
        rows.par_chunk_by_mut(alike).for_each(&work)
    } else {
        rows.chunk_by_mut(alike).for_each(work)
    }
}
