//! The story on screen, as other workers get it. They cannot read the file again for it, as that
//! may have changed since.

use super::{decode, encode};
use crate::browser;
use crate::input::{File, Input};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::cell::OnceCell;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};
use structurizer::story::Story;

/// A story that keeps the encoding that it arrived in, as a blob. So the page hands it on without
/// a copy, however large it is.
pub struct StoredStory {
    pub value: Rc<Story>,
    input: OnceCell<Input>,
}

impl StoredStory {
    /// The input for a job that calls [`Files::story`](super::Files::story).
    pub fn input(&self) -> &Input {
        self.input.get_or_init(|| input_of(&encode(&*self.value)))
    }
}

fn input_of(encoding: &[u8]) -> Input {
    static REVISION: AtomicU32 = AtomicU32::new(1);
    let files = [File::blob("story".into(), browser::blob(encoding))].into();
    Input { revision: REVISION.fetch_add(1, Ordering::Relaxed), files, ..Input::default() }
}

impl From<Story> for StoredStory {
    fn from(story: Story) -> Self {
        Self { value: story.into(), input: OnceCell::new() }
    }
}

impl Deref for StoredStory {
    type Target = Story;

    fn deref(&self) -> &Story {
        &self.value
    }
}

impl Serialize for StoredStory {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&encode(&*self.value))
    }
}

impl<'de> Deserialize<'de> for StoredStory {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let encoding = Deserialize::deserialize(deserializer)?;
        Ok(Self { value: Rc::new(decode(encoding)), input: input_of(encoding).into() })
    }
}
