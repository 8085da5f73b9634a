use super::search::EARLY;
use crate::dandelions::{Gaps, Position};
use rayon::prelude::*;

/// Maps `items` in order, on all cores if the game is young enough to repay waking them.
pub(super) fn spread<T: Sync, R: Send>(
    position: &Position,
    items: &[T],
    job: impl Fn(&T) -> R + Sync + Send,
) -> Vec<R> {
    if Gaps::new(position).gusts_left() >= EARLY {
        items.par_iter().with_max_len(1).map(job).collect()
    } else {
        items.iter().map(job).collect()
    }
}
