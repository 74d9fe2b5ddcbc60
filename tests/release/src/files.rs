//! Stored files on their way from one version to the other.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::transcript::Fallible;

/// A format that names its fields, and one that does not.
#[derive(Clone, Copy)]
pub enum Encoding {
    Json,
    Postcard,
}

impl Encoding {
    pub fn write(self, value: &impl Serialize) -> Fallible<Vec<u8>> {
        Ok(match self {
            Encoding::Json => serde_json::to_vec(value)?,
            Encoding::Postcard => postcard::to_allocvec(value)?,
        })
    }

    pub fn read<T: DeserializeOwned>(self, bytes: &[u8]) -> Fallible<T> {
        Ok(match self {
            Encoding::Json => serde_json::from_slice(bytes)?,
            Encoding::Postcard => postcard::from_bytes(bytes)?,
        })
    }
}

/// An agent, its squad and a crowd, in one piece as a game would write them.
pub struct SavedGame {
    pub encoding: Encoding,
    pub bytes: Vec<u8>,
}
