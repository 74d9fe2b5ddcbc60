//! A trained method as a file.

use std::{io, path::Path};

use serde::{Deserialize, Serialize};
use serde_json::error::Category;
use tickwood::{OutputFile, display_path};

use super::{DetourMethod, Learner, PaperMethod};
use crate::{FileError, data::read_text};

const FORMAT: &str = "tickwood-waypoints-model";
const VERSION: u32 = 1;

/// One of the methods that can be saved.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Model {
    /// The paper's.
    Paper(PaperMethod),
    /// The richer one.
    Detour(DetourMethod),
}

#[derive(Serialize, Deserialize)]
struct Saved<M> {
    format: String,
    version: u32,
    model: M,
}

impl Model {
    /// The method, for walking.
    pub fn learner(&self) -> &dyn Learner {
        match self {
            Self::Paper(method) => method,
            Self::Detour(method) => method,
        }
    }

    /// The method, for training.
    pub fn learner_mut(&mut self) -> &mut dyn Learner {
        match self {
            Self::Paper(method) => method,
            Self::Detour(method) => method,
        }
    }

    /// Writes the model as versioned JSON.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        let saved = Saved { format: FORMAT.to_owned(), version: VERSION, model: self };
        let text = serde_json::to_string(&saved).map_err(io::Error::from);
        text.and_then(|text| OutputFile::new(&path).write(text + "\n"))
            .map_err(|error| FileError::new(display_path(&path), error))
    }

    /// Reads what [`save`](Self::save) wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        let text = read_text(path.as_ref())?;
        let fault = |cause: String| FileError::new(display_path(&path), cause);
        // The version comes first, since a later one may lay the model out differently.
        let Saved { format, version, model: serde::de::IgnoredAny } =
            serde_json::from_str(&text).map_err(|error| {
                let cause = match error.classify() {
                    _ if text.trim().is_empty() => "the file is empty".to_owned(),
                    Category::Eof => format!("the file is cut short: {error}"),
                    Category::Syntax => format!("the file is not valid JSON: {error}"),
                    Category::Data | Category::Io => error.to_string(),
                };
                fault(format!("not a model saved by `train`: {cause}"))
            })?;
        if format != FORMAT {
            return Err(fault(format!("the format is {format:?}, not {FORMAT:?}")));
        } else if version != VERSION {
            return Err(fault(format!(
                "the model has version {version}; this program reads version {VERSION}"
            )));
        }
        let saved: Saved<Self> =
            serde_json::from_str(&text).map_err(|error| fault(format!("the model is damaged: {error}")))?;
        Ok(saved.model)
    }
}
