//! One type for each sort of index, and a table that only that type can index.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Index, IndexMut};

/// A position in one sort of list. It is 32 bits wide, which the limits on a tree make enough.
pub(crate) trait Id: Copy {
    fn new(index: usize) -> Self;

    fn index(self) -> usize;

    /// The one that lies so many places further on.
    #[inline(always)]
    fn plus(self, places: usize) -> Self {
        Self::new(self.index() + places)
    }

    /// This one and those after it, not including `end`.
    #[inline(always)]
    fn up_to(self, end: Self) -> impl ExactSizeIterator<Item = Self> + DoubleEndedIterator + Clone {
        (self.index()..end.index()).map(Self::new)
    }
}

/// Declares a new sort of index.
macro_rules! id {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident;) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(u32);

        impl $crate::base::index::Id for $name {
            #[inline(always)]
            fn new(index: usize) -> Self {
                debug_assert!(u32::try_from(index).is_ok());
                $name(index as u32)
            }

            #[inline(always)]
            fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                std::fmt::Debug::fmt(&self.0, f)
            }
        }
    };
}

pub(crate) use id;

/// A list whose positions are `I`s.
#[derive(Clone)]
pub(crate) struct Table<I, T> {
    rows: Vec<T>,
    index: PhantomData<fn(I)>,
}

impl<I: Id, T> Table<I, T> {
    pub fn with_capacity(rows: usize) -> Self {
        Vec::with_capacity(rows).into()
    }

    /// The index that the next row will get.
    #[inline]
    pub fn end(&self) -> I {
        I::new(self.rows.len())
    }

    #[inline]
    pub fn push(&mut self, row: T) -> I {
        let id = self.end();
        self.rows.push(row);
        id
    }

    #[inline(always)]
    pub fn get(&self, id: I) -> Option<&T> {
        self.rows.get(id.index())
    }

    pub fn ids(&self) -> impl ExactSizeIterator<Item = I> + DoubleEndedIterator + Clone + use<I, T> {
        (0..self.rows.len()).map(I::new)
    }

    /// Each row with its index.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = (I, &T)> + Clone {
        self.ids().zip(&self.rows)
    }

    /// A table with one `value` for each row of this one.
    pub fn alongside<U: Clone>(&self, value: U) -> Table<I, U> {
        vec![value; self.rows.len()].into()
    }
}

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<I, T> From<Vec<T>> for Table<I, T> {
    fn from(rows: Vec<T>) -> Self {
        Table { rows, index: PhantomData }
    }
}

impl<I, T> FromIterator<T> for Table<I, T> {
    fn from_iter<Rows: IntoIterator<Item = T>>(rows: Rows) -> Self {
        Vec::from_iter(rows).into()
    }
}

impl<I: Id, T> Index<I> for Table<I, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: I) -> &T {
        &self.rows[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Table<I, T> {
    #[inline(always)]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.rows[id.index()]
    }
}

impl<I, T> Deref for Table<I, T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.rows
    }
}

impl<I, T> DerefMut for Table<I, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.rows
    }
}

/// Lets a sort of index, and no other, pick from a slice of one type.
macro_rules! indexes {
    ($id:ty => $row:ty) => {
        impl std::ops::Index<$id> for [$row] {
            type Output = $row;

            #[inline(always)]
            fn index(&self, id: $id) -> &$row {
                &self[$crate::base::index::Id::index(id)]
            }
        }

        impl std::ops::IndexMut<$id> for [$row] {
            #[inline(always)]
            fn index_mut(&mut self, id: $id) -> &mut $row {
                &mut self[$crate::base::index::Id::index(id)]
            }
        }
    };
}

pub(crate) use indexes;
