//! The eight rotations and reflections of a board, none of which changes who wins.

use super::Gaps;
use crate::domain::dandelions::{Dice, Move, Position, greedy::ranked};

impl Gaps {
    /// A canonical form, which is the same for all eight images of these gaps.
    pub(super) fn canonical(mut self) -> Self {
        let mut least = self;
        // Alternating two reflections whose axes are 45 degrees apart visits every image.
        for _ in 0..4 {
            self = self.mirror(4, |cells| cells.swap_bytes() >> (64 - 8 * self.size));
            least = least.min(self);
            self = self.mirror(6, transpose);
            least = least.min(self);
        }
        least
    }

    /// Reflects the gaps. `reflect` mirrors one bitboard, and `north` is the number of the
    /// direction that north becomes.
    fn mirror(self, north: usize, reflect: impl Fn(u64) -> u64) -> Self {
        let cells = std::array::from_fn(|d| reflect(self.cells[(8 + north - d) % 8]));
        let unused = self.unused.reverse_bits().rotate_left(north as u32 + 1);
        Self { cells, unused, ..self }
    }
}

/// Swaps rows with columns, by exchanging blocks of 4, 2 and 1 cells a side.
fn transpose(mut cells: u64) -> u64 {
    for (shift, blocks) in
        [(28, 0x0F0F_0F0F_0000_0000), (14, 0x3333_0000_3333_0000), (7, 0x5500_5500_5500_5500)]
    {
        let differing = blocks & (cells ^ cells << shift);
        cells ^= differing | differing >> shift;
    }
    cells
}

/// Groups the moves that leave the same gaps up to symmetry, so that one can stand for the
/// rest. Groups, and the moves in each, keep the order of `moves`; no group is empty.
pub(super) fn alike(position: &Position, moves: Vec<Move>) -> Vec<Vec<Move>> {
    let mut groups: Vec<(Gaps, Vec<Move>)> = Vec::new();
    for choice in moves {
        let gaps = Gaps::new(&position.after(choice)).canonical();
        match groups.iter_mut().find(|(other, _)| *other == gaps) {
            Some((_, group)) => group.push(choice),
            None => groups.push((gaps, vec![choice])),
        }
    }
    groups.into_iter().map(|(_, group)| group).collect()
}

/// One legal move from each group of `alike`, starting with the moves that look best.
pub(super) fn distinct(position: &Position) -> Vec<Move> {
    let groups = alike(position, ranked(position, &mut Dice::new(0)));
    groups.iter().map(|group| group[0]).collect()
}
