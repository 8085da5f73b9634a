//! The heart of the search is compiled twice: for any processor, and for those with AVX2.

use super::{Gaps, Search, search::Verdict};

/// A build of `Search::try_flowers` that this processor can run.
#[derive(Clone, Copy)]
pub(super) struct Build(fn(&mut Search, &Gaps) -> Verdict);

impl Build {
    pub const PORTABLE: Self = Self(|search, gaps| search.try_flowers(gaps));

    pub fn fastest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("popcnt")
        {
            #[target_feature(enable = "avx2,bmi1,popcnt")]
            fn with_avx2(search: &mut Search, gaps: &Gaps) -> Verdict {
                search.try_flowers(gaps)
            }
            // SAFETY: all that the function needs is those three features, just detected.
            return Self(|search, gaps| unsafe { with_avx2(search, gaps) });
        }
        Self::PORTABLE
    }

    pub fn try_flowers(self, search: &mut Search, gaps: &Gaps) -> Verdict {
        self.0(search, gaps)
    }
}
