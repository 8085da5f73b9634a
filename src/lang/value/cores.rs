//! Loops that run on every core when there are enough rows to be worth the threads.

use rayon::prelude::*;
use std::ops::Range;

const MANY: usize = 1 << 15;
/// The threshold for `blocks`. It is lower than `MANY` because a formula does so much work for each
/// row that even one batch of a stream is worth running in parallel.
const MANY_FOR_BLOCKS: usize = 1 << 12;
/// The number of rows in a block, small enough for their intermediate results to stay in cache.
const BLOCK: usize = 1 << 10;

/// Runs `work` on each of a few tasks. They run in parallel if `rows`, the number of rows that each
/// task processes, is large enough.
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

/// Calls `work` on each run of neighbouring rows that are `alike`.
pub fn runs<T: Send>(rows: &mut [T], alike: fn(&T, &T) -> bool, work: impl Fn(&mut [T]) + Sync) {
    if rows.len() >= MANY {
        rows.par_chunk_by_mut(alike).for_each(&work)
    } else {
        rows.chunk_by_mut(alike).for_each(work)
    }
}
