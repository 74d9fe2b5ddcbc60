//! Damage that leaves stored data well-formed, so that it gets past serde.

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use serde_json::Value;

const EDGES: [u64; 7] = [255, 65_535, u32::MAX as u64 - 1, u32::MAX as u64, 1 << 60, u64::MAX - 1, u64::MAX];

/// Changes one part of `value`, often to a part of `donor`, which is other data of the same type.
pub fn damage(value: &mut Value, donor: &Value, choices: &mut Unstructured) -> Result<()> {
    match (value, choices.int_in_range(0..=15)?) {
        (value, 15) => *value = donor.clone(),
        (value, 14) if !value.is_array() => *value = Value::Null,
        (Value::Object(fields), _) if !fields.is_empty() => {
            let (name, field) = choices.choose_iter(fields.iter_mut())?;
            damage(field, &donor[name], choices)?;
        }
        (Value::Array(items), choice) => {
            let gift = &donor[choices.choose_index(donor.as_array().map_or(0, Vec::len).max(1))?];
            let at = choices.choose_index(items.len().max(1))?;
            match choice {
                _ if items.is_empty() => items.push(gift.clone()),
                14 => items.insert(at, gift.clone()),
                13 => drop(items.remove(at)),
                12 => items.truncate(at),
                11 => items.rotate_left(at),
                _ => damage(&mut items[at], gift, choices)?,
            }
        }
        (Value::Bool(flag), _) => *flag = !*flag,
        (Value::String(text), _) => *text = choices.arbitrary()?,
        (value, 0..=7) => *value = choices.arbitrary::<u8>()?.into(),
        (value, 8..=11) => *value = (*choices.choose(&EDGES)?).into(),
        (value, _) => *value = choices.arbitrary::<i64>()?.into(),
    }
    Ok(())
}
