//! Work off the page's thread. To add a kind of work, implement [`Job`] and list it in [`JOBS`] or
//! in its mode's group. A component runs it with [`use_job`], or by hand with [`use_worker`].

mod analyse;
mod client;
mod drawn;
mod export;
mod files;
mod layout;
mod repair;
mod server;
mod story;
mod survey;

pub use analyse::{Analyse, Analysis, AnalysisReply, FileSummary};
pub use client::{JobEvent, WorkerScript, use_job, use_worker};
pub use drawn::Drawn;
pub use export::{Export, ExportReply, Form, light};
pub use files::Files;
pub use layout::LayOut;
pub use repair::{Fate, Repair, RepairResult};
pub use server::{Handler, handler, serve};
pub use story::StoredStory;
pub use survey::{MEASURES, Survey, SurveyRow, title};

use serde::Serialize;
use serde::de::DeserializeOwned;

pub const JOBS: &[Handler] = &[
    handler::<Analyse>(),
    handler::<Survey>(),
    handler::<LayOut>(),
    handler::<Export>(),
    handler::<Repair>(),
];

pub trait Job: Serialize + DeserializeOwned + 'static {
    /// Tells this kind of job from the others.
    const NAME: &str;
    type Reply: Serialize + DeserializeOwned + 'static;

    /// Does the work, in a worker. Each reply reaches the page at once.
    fn run(self, files: &mut Files, reply: &dyn Fn(&Self::Reply));
}

/// Messages are flat bytes: they move without a copy, and have no depth for a browser to refuse.
fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(message).expect("messages are plain data")
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("both ends are the same module")
}
