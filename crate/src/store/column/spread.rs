//! How far a block's values lie apart.

use super::BLOCK;

pub struct Spread {
    pub min: i64,
    pub max: i64,
    /// The values are all alike in the bits below its lowest set one.
    pub varying: u64,
}

impl Spread {
    #[inline(always)]
    pub fn of(values: &[i64; BLOCK]) -> Self {
        #[cfg(target_arch = "wasm32")]
        if let Some(spread) = Self::of_near(values) {
            return spread;
        }
        let (first, mut varying) = (values[0], 0);
        let (mut min, mut max) = (first, first);
        for &[a, b, c, d] in values.as_chunks().0 {
            (min, max) = (min.min(a.min(b).min(c.min(d))), max.max(a.max(b).max(c.max(d))));
            varying |= (a ^ first) | (b ^ first) | (c ^ first) | (d ^ first);
        }
        Self { min, max, varying: varying as u64 }
    }

    /// The twin in WebAssembly SIMD, which has a minimum only for 32 bits. A browser test compares
    /// the two.
    #[cfg(target_arch = "wasm32")]
    #[inline(always)]
    fn of_near(values: &[i64; BLOCK]) -> Option<Self> {
        use core::arch::wasm32::*;
        const REACH: i64 = 1 << 31;
        let floor = values[0].checked_sub(REACH).filter(|it| *it < i64::MAX - 2 * REACH)?;
        u32::try_from(values[BLOCK - 1].wrapping_sub(floor)).ok()?;
        let floors = i64x2_splat(floor);
        let (mut least, mut most, mut all) =
            (u32x4_splat(u32::MAX), u32x4_splat(0), u32x4_splat(0));
        for &[a, b, c, d] in values.as_chunks().0 {
            let (left, right) = (i64x2_sub(i64x2(a, b), floors), i64x2_sub(i64x2(c, d), floors));
            let low_halves = u32x4_shuffle::<0, 2, 4, 6>(left, right);
            (least, most) = (u32x4_min(least, low_halves), u32x4_max(most, low_halves));
            all = v128_or(all, v128_or(left, right));
        }
        let varying = u64x2_extract_lane::<0>(all) | u64x2_extract_lane::<1>(all);
        let least = u32x4_min(least, u32x4_shuffle::<2, 3, 0, 1>(least, least));
        let most = u32x4_max(most, u32x4_shuffle::<2, 3, 0, 1>(most, most));
        let least = u32x4_extract_lane::<0>(least).min(u32x4_extract_lane::<1>(least));
        let most = u32x4_extract_lane::<0>(most).max(u32x4_extract_lane::<1>(most));
        let (min, max) = (floor + i64::from(least), floor + i64::from(most));
        (varying >> 32 == 0).then_some(Self { min, max, varying })
    }
}
