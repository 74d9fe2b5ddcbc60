//! What a registration keeps of a Rust type: functions that work on it once it is boxed.

use std::any::{TypeId, type_name};
use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::equal::are_same;
use super::part::{PIECE_BYTES, Part};
use super::print::Printer;
use super::walk::{Sink, Stop, Walked, Walker};
use super::{Buffer, Step};
use crate::base::value::schema::Schema;
use crate::base::value::{Opaque, Storable, Value, ValueError, parse_literal};

type AsDebug = fn(&Opaque) -> Option<&dyn fmt::Debug>;

/// Each function gives `None`, or stops, for a value of another type.
#[derive(Clone, Copy)]
pub(crate) struct Code {
    pub id: fn() -> TypeId,
    pub rust_name: fn() -> &'static str,
    pub equal: fn(&Opaque, &Opaque) -> Option<bool>,
    /// Whether a value owns no memory, and is too small for its size to matter.
    pub is_small: bool,
    /// For a type that came through `Types::with`.
    pub serde: Option<&'static SerdeCode>,
    /// For one that came through `Types::with_handle`.
    pub(super) debug: Option<AsDebug>,
    pub list: Option<&'static ListCode>,
}

pub(crate) struct SerdeCode {
    pub(super) walk: fn(&Opaque, &[Step], &mut (dyn Sink + 'static)) -> Walked,
    /// Reads a literal into a value, whose box is used again if it fits.
    pub read: fn(&str, &mut Value) -> Result<(), ValueError>,
    pub(super) equals_literal: fn(&Opaque, &str) -> Option<bool>,
    pub(super) schema: fn() -> Schema,
    pub(super) json: fn(&Opaque) -> Option<String>,
    pub encode: fn(&Opaque, Form) -> Result<Vec<u8>, rmp_serde::encode::Error>,
    pub decode: fn(&[u8], Form) -> Result<Opaque, rmp_serde::decode::Error>,
}

/// Which form a type that has two, such as an address, takes in a save.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Compact,
    Readable,
}

/// For a `Vec`.
pub(crate) struct ListCode {
    pub item: fn() -> TypeId,
    pub length: fn(&Opaque) -> Option<usize>,
    /// Copies an item into a value, whose box is used again if it fits.
    pub copy_item: fn(&Opaque, usize, &mut Value) -> Option<()>,
    /// The size of an item, unless items own more memory than that.
    plain_item_bytes: Option<usize>,
}

pub(super) const fn is_small<T>() -> bool {
    !std::mem::needs_drop::<T>() && size_of::<T>() <= 256
}

impl Code {
    pub(super) const fn of<T: Storable + Serialize + DeserializeOwned>() -> Code {
        Code {
            id: TypeId::of::<T>,
            rust_name: type_name::<T>,
            equal: |left, right| are_same::<T>(left.get()?, right.get()?),
            is_small: is_small::<T>(),
            serde: Some(const { &SerdeCode::of::<T>() }),
            debug: None,
            list: None,
        }
    }

    pub(super) const fn of_list<T: Storable + Serialize + DeserializeOwned>() -> Code {
        Code {
            // Item by item, so that a long list needs no long buffer.
            equal: |left, right| {
                let (left, right) = (left.get::<Vec<T>>()?, right.get::<Vec<T>>()?);
                let mut verdicts = left.iter().zip(right).map(|(left, right)| are_same(left, right));
                verdicts.find(|&same| same != Some(true)).unwrap_or(Some(left.len() == right.len()))
            },
            list: Some(const { &ListCode::of::<T>() }),
            ..Code::of::<Vec<T>>()
        }
    }

    pub(super) const fn of_handle<T: Storable + fmt::Debug + PartialEq>() -> Code {
        Code {
            id: TypeId::of::<T>,
            rust_name: type_name::<T>,
            equal: |left, right| Some(left.get::<T>()? == right.get::<T>()?),
            is_small: is_small::<T>(),
            serde: None,
            debug: Some(|value| Some(value.get::<T>()?)),
            list: None,
        }
    }

    pub(super) const fn of_handles<T: Storable + fmt::Debug + PartialEq>() -> Code {
        Code { list: Some(const { &ListCode::of::<T>() }), ..Code::of_handle::<Vec<T>>() }
    }

    /// All that two registrations of one type can do. Its own `PartialEq` is the better judge.
    pub(super) fn merged(self, other: Code) -> Code {
        let is_better = other.debug.is_some() || (self.debug.is_none() && other.list.is_some());
        Code {
            equal: if is_better { other.equal } else { self.equal },
            serde: self.serde.or(other.serde),
            debug: self.debug.or(other.debug),
            list: self.list.or(other.list),
            ..self
        }
    }

    /// `None` if the text is no literal of the type.
    pub fn equals_literal(&self, value: &Opaque, text: &str) -> Option<bool> {
        let serde = self.serde?;
        if self.debug.is_none() {
            return (serde.equals_literal)(value, text);
        }
        // The type's own `PartialEq` works on boxes.
        let mut literal = Value::Unset;
        (serde.read)(text, &mut literal).ok()?;
        if let Value::Opaque(literal) = &literal { (self.equal)(value, literal) } else { None }
    }

    /// The value as a literal: a plain one where it has one, and else `json:`. A handle prints as its `Debug`.
    pub fn print(&self, value: &Opaque) -> Option<Buffer> {
        let mut printer = Printer::default();
        if self.serde.is_some_and(|serde| (serde.walk)(value, &[], &mut printer).is_ok()) {
            return Some(printer.text);
        }
        let mut text = Buffer::default();
        let printed = match self.serde.and_then(|serde| (serde.json)(value)) {
            Some(json) => fmt::write(&mut text, format_args!("json:{json}")),
            None => fmt::write(&mut text, format_args!("{:?}", (self.debug?)(value)?)),
        };
        printed.ok().map(|()| text)
    }

    /// About how many bytes the value owns beyond its own size.
    pub(super) fn heap_bytes(&self, value: &Opaque) -> usize {
        let items = self.list.and_then(|list| (list.length)(value)).unwrap_or(0);
        match (self.list.and_then(|list| list.plain_item_bytes), self.serde) {
            (Some(bytes), _) => items.saturating_mul(bytes),
            (None, Some(code)) => Part { code, whole: value, path: &[] }.bytes(),
            (None, None) => items.saturating_mul(PIECE_BYTES),
        }
    }
}

impl SerdeCode {
    const fn of<T: Storable + Serialize + DeserializeOwned>() -> SerdeCode {
        SerdeCode {
            walk: walk::<T>,
            read: |text, value| parse_literal::<T>(text).map(|read| value.set(read)),
            equals_literal: |value, text| are_same::<T>(value.get()?, &parse_literal(text).ok()?),
            schema: Schema::of::<T>,
            json: |value| serde_json::to_string(value.get::<T>()?).ok(),
            encode: encode::<T>,
            decode: decode::<T>,
        }
    }
}

pub(super) fn walk<T: Storable + Serialize>(
    value: &Opaque,
    path: &[Step],
    sink: &mut (dyn Sink + 'static),
) -> Walked {
    value.get::<T>().ok_or(Stop)?.serialize(Walker::new(sink, path))
}

/// MessagePack with field names, so that a game's type may gain fields between releases.
fn encode<T: Storable + Serialize>(value: &Opaque, form: Form) -> Result<Vec<u8>, rmp_serde::encode::Error> {
    let value = value.get::<T>().expect("this code was picked by the value's type");
    let mut data = Vec::new();
    let mut writer = rmp_serde::Serializer::new(&mut data).with_struct_map();
    match form {
        Form::Compact => value.serialize(&mut writer)?,
        Form::Readable => value.serialize(&mut writer.with_human_readable())?,
    }
    Ok(data)
}

fn decode<T: Storable + DeserializeOwned>(
    data: &[u8],
    form: Form,
) -> Result<Opaque, rmp_serde::decode::Error> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(data);
    match form {
        Form::Compact => T::deserialize(&mut reader).map(Opaque::new),
        Form::Readable => T::deserialize(&mut reader.with_human_readable()).map(Opaque::new),
    }
}

impl ListCode {
    pub(super) const fn of<T: Storable>() -> ListCode {
        ListCode {
            item: TypeId::of::<T>,
            length: |list| list.get::<Vec<T>>().map(Vec::len),
            copy_item: |list, position, value| {
                let item = list.get::<Vec<T>>()?.get(position)?;
                match value.opaque_mut::<T>() {
                    Some(old) => old.clone_from(item),
                    None => value.set(item.clone()),
                }
                Some(())
            },
            plain_item_bytes: if std::mem::needs_drop::<T>() { None } else { Some(size_of::<T>()) },
        }
    }
}
