//! Counts that change one at a time and are summed over ranges: a Fenwick tree.

use std::ops::Range;

/// Entry `i` sums the counts before `i`, as far back as its lowest set bit is worth.
pub struct RangeSums(Vec<i32>);

impl RangeSums {
    pub fn new(count: usize) -> Self {
        Self(vec![0; count + 1])
    }

    pub fn add(&mut self, index: u32, amount: i32) {
        let mut entry = index as usize + 1;
        while let Some(sum) = self.0.get_mut(entry) {
            *sum += amount;
            entry += 1 << entry.trailing_zeros();
        }
    }

    pub fn sum(&self, Range { mut start, mut end }: Range<u32>) -> i32 {
        let mut sum = 0;
        while start < end {
            sum += self.0[end as usize];
            end &= end - 1;
        }
        while end < start {
            sum -= self.0[start as usize];
            start &= start - 1;
        }
        sum
    }
}
