//! Sorting that is compiled once for the page.
//!
//! Each use of the standard library's sorts compiles to a copy of its own, which in WebAssembly is
//! nearly 2 kB to download. There, all of these share one copy. Elsewhere they are the standard
//! library's. The result is the same on both.

const SHARES_CODE: bool = cfg!(target_arch = "wasm32");

pub trait Sort<T> {
    fn order(&mut self)
    where
        T: Ord + Copy;

    /// Equals keep their order.
    fn order_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    /// The same, for a key that is slow to make.
    fn order_by_cached<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Sort<T> for [T] {
    fn order(&mut self)
    where
        T: Ord + Copy,
    {
        if SHARES_CODE { shared(self, |&item| item) } else { self.sort_unstable() }
    }

    fn order_by<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        if SHARES_CODE { shared(self, key) } else { self.sort_by_key(key) }
    }

    fn order_by_cached<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        if SHARES_CODE { shared(self, key) } else { self.sort_by_cached_key(key) }
    }
}

fn shared<T, K: Ord>(items: &mut [T], mut key: impl FnMut(&T) -> K) {
    if items.len() > 1 {
        let mut keys = Vec::with_capacity(items.len());
        items.iter().for_each(|item| keys.push(key(item)));
        arrange(keys.len(), &|a, b| keys[a].cmp(&keys[b]), &mut |a, b| items.swap(a, b));
    }
}

/// `compare` takes the positions that items had at first, and `swap` those that they have now.
#[inline(never)]
fn arrange(
    count: usize,
    compare: &dyn Fn(usize, usize) -> std::cmp::Ordering,
    swap: &mut dyn FnMut(usize, usize),
) {
    if (1..count).all(|next| compare(next - 1, next).is_le()) {
        return;
    }
    let mut sources: Vec<_> = (0..count).collect();
    sources.sort_by(|&a, &b| compare(a, b));
    for start in 0..count {
        let mut at = start;
        while sources[at] != start {
            let source = std::mem::replace(&mut sources[at], at);
            swap(at, source);
            at = source;
        }
        sources[at] = at;
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_shared_sort_agrees_with_the_standard_one() {
        let mut rng = fastrand::Rng::with_seed(1);
        for count in 0..200 {
            let mut ours: Vec<_> = (0..count).map(|index| (rng.u8(..20), index)).collect();
            let mut theirs = ours.clone();
            super::shared(&mut ours, |item| item.0);
            theirs.sort_by_key(|item| item.0);
            assert_eq!(ours, theirs);
        }
    }
}
