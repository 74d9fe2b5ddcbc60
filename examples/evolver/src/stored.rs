//! What the files of every kind of run have in common.

use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tickwood::display_path;

use crate::files;

/// A kind of checkpoint. The file is the line `SIGNATURE VERSION CRC32`, then JSON.
pub struct CheckpointFormat {
    pub signature: &'static str,
    pub version: u32,
}

impl CheckpointFormat {
    /// A missing file is `None`; a damaged one is an error.
    pub fn load<T: DeserializeOwned>(&self, path: &Path) -> Result<Option<T>> {
        let checkpoint = match std::fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.map_err(Into::into).and_then(|bytes| self.decode(&bytes)),
        };
        checkpoint.map(Some).with_context(|| cannot_resume(path))
    }

    /// Replaces the file in one step, so a kill leaves either the old checkpoint or the new.
    pub fn save(&self, path: &Path, checkpoint: &impl Serialize) -> Result<()> {
        let json = serde_json::to_string(checkpoint)?;
        let checksum = crc32fast::hash(json.as_bytes());
        files::write_atomically(path, format!("{} {} {checksum:08x}\n{json}", self.signature, self.version))
    }

    fn decode<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T> {
        let text = String::from_utf8_lossy(bytes);
        let parts = text.split_once('\n').and_then(|(header, json)| {
            let (rest, checksum) = header.rsplit_once(' ')?;
            let (signature, version) = rest.rsplit_once(' ')?;
            Some((signature, version.parse::<u32>().ok()?, checksum, json))
        });
        let Some((signature, version, checksum, json)) = parts else {
            bail!("it is damaged: line 1 is not a checkpoint's header");
        };
        ensure!(
            signature == self.signature,
            "it is of another kind of run: its header is not `{}`",
            self.signature
        );
        check_version(version, self.version)?;
        ensure!(
            checksum == format!("{:08x}", crc32fast::hash(json.as_bytes())),
            "it is damaged: its checksum does not match"
        );
        serde_json::from_str(json).context("it is damaged")
    }
}

pub fn cannot_resume(checkpoint: &Path) -> String {
    format!(
        "cannot resume from {}, which is left as it is; move it away to start again",
        display_path(checkpoint)
    )
}

/// Reads JSON whose field `version` must be `readable`.
pub fn load_results<T: DeserializeOwned>(path: &Path, readable: u32) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let read = || -> Result<T> {
        let text = files::read_text(path, 256 << 20)?;
        let Versioned { version } = serde_json::from_str(&text)?;
        check_version(version, readable)?;
        Ok(serde_json::from_str(&text)?)
    };
    read().with_context(|| format!("cannot read the results in {}", display_path(path)))
}

fn check_version(found: u32, readable: u32) -> Result<()> {
    ensure!(found == readable, "it is of version {found}, and this program reads version {readable}");
    Ok(())
}

/// Settings by name.
pub type Fields = Map<String, Value>;

pub fn fields(settings: &impl Serialize) -> Fields {
    match serde_json::to_value(settings) {
        Ok(Value::Object(fields)) => fields,
        _ => unreachable!("settings are a plain struct"),
    }
}

/// Each way in which `theirs` differ, such as `seed 1, not 2`, but for the fields `ignored`.
pub fn differences(ours: &Fields, theirs: &Fields, ignored: &[&str]) -> Vec<String> {
    let compared = ours.iter().filter(|(field, _)| !ignored.contains(&field.as_str()));
    compared
        .filter_map(|(field, value)| {
            let other = theirs.get(field).filter(|other| *other != value)?;
            Some(format!("{} {value}, not {other}", field.replace('_', "-")))
        })
        .collect()
}

/// For `#[serde(with)]`. JSON has no infinity or NaN, so such a score is stored as text.
pub mod score {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(score: &f64, serializer: S) -> Result<S::Ok, S::Error> {
        if score.is_finite() { serializer.serialize_f64(*score) } else { serializer.collect_str(score) }
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
        match serde_json::Value::deserialize(deserializer)? {
            serde_json::Value::String(text) => text.parse().map_err(D::Error::custom),
            other => other.as_f64().ok_or_else(|| D::Error::custom("a score must be a number")),
        }
    }
}
