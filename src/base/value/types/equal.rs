//! Whether two values are the same, for types that have `Serialize` and need not have `PartialEq`.

use serde::Serialize;
use smallvec::SmallVec;

use super::walk::{Piece, Sink, Stop, Walked, Walker};

/// `None` if one of them refuses to be serialized.
#[inline]
pub(super) fn are_same<T: Serialize>(left: &T, right: &T) -> Option<bool> {
    match (plain_variant(left), plain_variant(right)) {
        (Some(left), Some(right)) => Some(left == right),
        _ => have_same_pieces(&|sink| left.serialize(Walker::new(sink, &[])), &|sink| {
            right.serialize(Walker::new(sink, &[]))
        }),
    }
}

/// The position of a variant that has no fields. For an enum, it compiles to a read of the tag.
#[inline]
fn plain_variant<T: Serialize>(value: &T) -> Option<u32> {
    struct Position(u32);

    impl Sink for Position {
        #[inline]
        fn take(&mut self, piece: Piece<'_>) -> Walked {
            let Piece::Variant(position, _) = piece else { return Err(Stop) };
            self.0 = position;
            Ok(())
        }
    }

    let mut position = Position(0);
    value.serialize(Walker::new(&mut position, &[])).ok().map(|()| position.0)
}

/// Walks a value, or a part of one.
type Source<'a> = &'a dyn Fn(&mut (dyn Sink + 'static)) -> Walked;

#[inline(never)]
pub(super) fn have_same_pieces(left: Source<'_>, right: Source<'_>) -> Option<bool> {
    let (mut first, mut second) = (Recorder::default(), Recorder::default());
    left(&mut first).ok()?;
    right(&mut second).ok()?;
    Some(first.bytes == second.bytes)
}

/// Gives equal values the same bytes, and others different ones.
#[derive(Default)]
struct Recorder {
    bytes: SmallVec<[u8; 1024]>,
    /// For each open map, where its entries start.
    maps: Vec<Vec<usize>>,
}

impl Recorder {
    fn record(&mut self, sort: u8, content: &[u8]) {
        self.bytes.push(sort);
        self.bytes.extend_from_slice(content);
    }

    fn record_text(&mut self, sort: u8, text: &str) {
        self.record(sort, text.as_bytes());
        // No text has this byte.
        self.bytes.push(0xFF);
    }

    /// A `HashMap` gives its entries in any order.
    fn sort_entries(&mut self) {
        let starts = self.maps.pop().unwrap_or_default();
        let Some(&first) = starts.first() else { return };
        let ends = starts.iter().copied().skip(1).chain([self.bytes.len()]);
        let mut entries: Vec<&[u8]> =
            starts.iter().zip(ends).map(|(&start, end)| &self.bytes[start..end]).collect();
        entries.sort_unstable();
        let sorted = entries.concat();
        self.bytes[first..].copy_from_slice(&sorted);
    }
}

impl Sink for Recorder {
    fn take(&mut self, piece: Piece<'_>) -> Walked {
        match piece {
            Piece::Bool(flag) => self.record(b'b', &[flag.into()]),
            Piece::Int(int) => self.record(b'i', &int.to_le_bytes()),
            Piece::Huge(int) => self.record(b'u', &int.to_le_bytes()),
            // Adding zero turns -0 into 0.
            Piece::Single(real) => self.record(b'f', &(real + 0.0).to_le_bytes()),
            Piece::Real(real) => self.record(b'r', &(real + 0.0).to_le_bytes()),
            Piece::Time(time) => self.record(b'd', &time.as_nanos().to_le_bytes()),
            Piece::Text(text) => self.record_text(b't', text),
            Piece::Field(name) => self.record_text(b'.', name),
            Piece::Variant(position, _) => self.record(b'v', &position.to_le_bytes()),
            Piece::Tag(position) => self.record(b'w', &position.to_le_bytes()),
            Piece::Nothing => self.bytes.push(b'n'),
            Piece::Something => self.bytes.push(b's'),
            Piece::Omitted => self.bytes.push(b'_'),
            Piece::Open(_) => self.bytes.push(b'['),
            Piece::Close => self.bytes.push(b']'),
            Piece::OpenMap(_) => {
                self.bytes.push(b'{');
                self.maps.push(Vec::new());
            }
            Piece::Entry => self.maps.last_mut().ok_or(Stop)?.push(self.bytes.len()),
            Piece::CloseMap => {
                self.sort_entries();
                self.bytes.push(b'}');
            }
        }
        Ok(())
    }
}
