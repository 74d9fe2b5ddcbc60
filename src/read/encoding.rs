//! From a file's bytes to text and back, also where they are not text.

use quick_xml::encoding::{DetectedEncoding, detect_encoding};

use crate::base::error::Span;

const REPLACEMENT: char = char::REPLACEMENT_CHARACTER;

#[derive(Clone, Copy, Default, PartialEq)]
enum Form {
    #[default]
    Utf8,
    Utf16LittleEndian,
    Utf16BigEndian,
}

/// All that the text of a file does not say about its bytes.
#[derive(Clone, Default)]
pub(crate) struct Encoding {
    form: Form,
    byte_order_mark: Vec<u8>,
    /// In the order of the text.
    damage: Vec<Damage>,
}

/// Bytes that are no character, and the offset of the `�` that stands for them.
#[derive(Clone)]
struct Damage {
    offset: u32,
    bytes: smallvec::SmallVec<[u8; 4]>,
}

impl Encoding {
    pub fn decode(bytes: &[u8]) -> (String, Encoding) {
        let detected = detect_encoding(bytes);
        let form = match detected {
            Some(DetectedEncoding::Utf16LeBom | DetectedEncoding::Utf16LeLike) => Form::Utf16LittleEndian,
            Some(DetectedEncoding::Utf16BeBom | DetectedEncoding::Utf16BeLike) => Form::Utf16BigEndian,
            _ => Form::Utf8,
        };
        let (mark, bytes) = bytes.split_at(detected.map_or(0, |detected| detected.bom_len()));
        let mut encoding = Encoding { form, byte_order_mark: mark.to_vec(), damage: Vec::new() };
        let text =
            if form == Form::Utf8 { encoding.decode_utf8(bytes) } else { encoding.decode_utf16(bytes) };
        (text, encoding)
    }

    fn decode_utf8(&mut self, bytes: &[u8]) -> String {
        let mut text = String::with_capacity(bytes.len());
        for chunk in bytes.utf8_chunks() {
            text.push_str(chunk.valid());
            self.stand_in(chunk.invalid(), &mut text);
        }
        text
    }

    fn decode_utf16(&mut self, bytes: &[u8]) -> String {
        let mut text = String::with_capacity(bytes.len() / 2);
        let (pairs, odd_byte) = bytes.as_chunks();
        let unit = if self.form == Form::Utf16BigEndian { u16::from_be_bytes } else { u16::from_le_bytes };
        for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
            match decoded {
                Ok(character) => text.push(character),
                Err(error) => self.stand_in(&self.pair(error.unpaired_surrogate()), &mut text),
            }
        }
        self.stand_in(odd_byte, &mut text);
        text
    }

    fn stand_in(&mut self, damaged: &[u8], text: &mut String) {
        if !damaged.is_empty() {
            self.damage.push(Damage { offset: text.len() as u32, bytes: damaged.into() });
            text.push(REPLACEMENT);
        }
    }

    fn pair(&self, unit: u16) -> [u8; 2] {
        if self.form == Form::Utf16BigEndian { unit.to_be_bytes() } else { unit.to_le_bytes() }
    }

    pub fn first_damage(&self) -> Option<Span> {
        self.damage.first().map(|damage| Span::new(damage.offset as usize, REPLACEMENT.len_utf8()))
    }

    /// The bytes of the text that [`Encoding::decode`] gave.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let mut bytes = self.byte_order_mark.clone();
        let mut done = 0;
        for damage in &self.damage {
            self.append(&text[done..damage.offset as usize], &mut bytes);
            bytes.extend_from_slice(&damage.bytes);
            done = damage.offset as usize + REPLACEMENT.len_utf8();
        }
        self.append(&text[done..], &mut bytes);
        bytes
    }

    fn append(&self, text: &str, bytes: &mut Vec<u8>) {
        match self.form {
            Form::Utf8 => bytes.extend_from_slice(text.as_bytes()),
            _ => bytes.extend(text.encode_utf16().flat_map(|unit| self.pair(unit))),
        }
    }
}
