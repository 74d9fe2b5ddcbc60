//! A box for a value whose type is known only at run time.

use std::any::{Any, TypeId};

use super::Storable;

/// A [`Storable`] without its type.
trait Erased: Any + Send + Sync {
    fn clone_box(&self) -> Opaque;
    /// `false` if the target has another type.
    fn copy_into(&self, target: &mut Opaque) -> bool;
    fn type_name(&self) -> &'static str;
    fn owns_memory(&self) -> bool;
}

impl<T: Storable> Erased for T {
    fn clone_box(&self) -> Opaque {
        Opaque::new(self.clone())
    }

    fn copy_into(&self, target: &mut Opaque) -> bool {
        target.get_mut::<T>().map(|old| old.clone_from(self)).is_some()
    }

    fn type_name(&self) -> &'static str {
        std::any::type_name::<T>()
    }

    fn owns_memory(&self) -> bool {
        std::mem::needs_drop::<T>()
    }
}

/// A boxed value of one of the game's types.
pub(crate) struct Opaque(Box<dyn Erased>);

impl Opaque {
    pub fn new<T: Storable>(value: T) -> Opaque {
        Opaque(Box::new(value))
    }

    #[inline]
    pub fn get<T: 'static>(&self) -> Option<&T> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    #[inline]
    pub fn get_mut<T: 'static>(&mut self) -> Option<&mut T> {
        (&mut *self.0 as &mut dyn Any).downcast_mut()
    }

    /// The value as a `T`. One of another type gives way to `T`'s default.
    pub fn coerce<T: Storable + Default>(&mut self) -> &mut T {
        if self.get::<T>().is_none() {
            *self = Opaque::new(T::default());
        }
        self.get_mut().expect("the box was just given this type")
    }

    pub fn type_name(&self) -> &'static str {
        (*self.0).type_name()
    }

    #[inline]
    pub fn held_type(&self) -> TypeId {
        (&*self.0 as &dyn Any).type_id()
    }

    /// The bytes of the value itself, without what it owns.
    #[inline]
    pub fn size(&self) -> usize {
        size_of_val(&*self.0)
    }

    /// Whether dropping the value does anything.
    #[inline]
    pub fn owns_memory(&self) -> bool {
        (*self.0).owns_memory()
    }
}

impl Clone for Opaque {
    fn clone(&self) -> Self {
        (*self.0).clone_box()
    }

    /// Keeps the box if the types are the same.
    #[inline]
    fn clone_from(&mut self, source: &Self) {
        if !(*source.0).copy_into(self) {
            *self = source.clone();
        }
    }
}
