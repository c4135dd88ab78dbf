//! A large value that goes from one worker to the page, and on to other workers.

use super::{decode, encode};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::ByteBuf;
use std::ops::Deref;
use std::rc::Rc;

/// A value that keeps its encoding, so that putting it in a job costs the page only a copy.
#[derive(Clone)]
pub struct Encoded<T> {
    pub value: Rc<T>,
    bytes: Rc<ByteBuf>,
}

impl<T: Serialize> From<T> for Encoded<T> {
    fn from(value: T) -> Self {
        Self { bytes: Rc::new(encode(&value).into()), value: value.into() }
    }
}

impl<T> Deref for Encoded<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> Serialize for Encoded<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.bytes.serialize(serializer)
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Encoded<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = ByteBuf::deserialize(deserializer)?;
        Ok(Self { value: Rc::new(decode(&bytes)), bytes: bytes.into() })
    }
}
