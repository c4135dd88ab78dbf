//! One short list per id, all in a single allocation.

use super::Id;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut, Range};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Lists<I, T> {
    /// List `i` is `items[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<u32>,
    items: Vec<T>,
    #[cfg_attr(feature = "serde", serde(skip))]
    key: PhantomData<fn(I)>,
}

impl<I: Id, T> Lists<I, T> {
    pub fn with_capacity(lists: usize, items: usize) -> Self {
        let mut bounds = Vec::with_capacity(lists + 1);
        bounds.push(0);
        Self { bounds, items: Vec::with_capacity(items), key: PhantomData }
    }

    /// Sorts `pairs` into `count` lists by their id, keeping their order within each.
    pub fn grouped(count: usize, pairs: impl Iterator<Item = (I, T)> + Clone) -> Self
    where
        T: Copy,
    {
        let mut bounds = vec![0u32; count + 1];
        pairs.clone().for_each(|(id, _)| bounds[id.index() + 1] += 1);
        let mut total = 0;
        for bound in &mut bounds {
            total += std::mem::replace(bound, total);
        }
        let filler = pairs.clone().next().map(|(_, item)| vec![item; total as usize]);
        let mut items = filler.unwrap_or_default();
        pairs.for_each(|(id, item)| {
            let end = &mut bounds[id.index() + 1];
            items[*end as usize] = item;
            *end += 1;
        });
        Self { bounds, items, key: PhantomData }
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = T>) -> I {
        self.items.extend(list);
        self.bounds.push(self.items.len() as u32);
        I::new(self.len() - 1)
    }

    /// The number of lists.
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Where a list lies in [`Self::items`].
    #[inline]
    pub fn range(&self, id: I) -> Range<usize> {
        let bounds = &self.bounds[id.index()..id.index() + 2];
        bounds[0] as usize..bounds[1] as usize
    }

    /// Every list's items, end to end.
    pub fn items(&self) -> &[T] {
        &self.items
    }
}

impl<I: Id, T> Default for Lists<I, T> {
    fn default() -> Self {
        Self::with_capacity(0, 0)
    }
}

impl<I: Id, T> Index<I> for Lists<I, T> {
    type Output = [T];

    #[inline]
    fn index(&self, id: I) -> &[T] {
        &self.items[self.range(id)]
    }
}

impl<I: Id, T> IndexMut<I> for Lists<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut [T] {
        let range = self.range(id);
        &mut self.items[range]
    }
}
