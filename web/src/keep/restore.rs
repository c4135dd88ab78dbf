//! Brings the page back from the current entry of the browser's history.

use super::entry::{self, Origin};
use super::kept::KeptId;
use super::{Link, address, served, storage};
use crate::examples;
use crate::state::{Action, Destination, Dispatcher, Opening};
use structurizer::ir::Diagnostic;
use wasm_bindgen_futures::spawn_local;

/// Names the kept text that was on screen last, which the bare address reopens.
pub const LAST_KEPT: &str = "last";

pub fn restore(dispatcher: &Dispatcher) {
    let dispatcher = dispatcher.clone();
    spawn_local(async move {
        let link = Link::parse(&entry::fragment());
        let (opening, fault) = match beyond_address(link.as_ref()).await {
            Ok(Some(opening)) => (Some(opening), None),
            failed => match from_address(link.clone()) {
                Ok(opening) => (opening, failed.err()),
                Err(fault) => (None, failed.err().or(Some(fault))),
            },
        };
        let open = match opening {
            Some((file, mut destination)) => {
                if let Some(given) = served::preprocessor(&file.name).await {
                    destination.headers = given.headers;
                    destination.macros =
                        if link.is_some() { destination.macros } else { given.macros };
                }
                Action::Restore(file, destination)
            }
            None if link.is_none() || dispatcher.current().input.files.is_empty() => {
                examples::first()
            }
            None => Action::Pass,
        };
        dispatcher.dispatch(Action::Sequence(vec![open, Action::Notify(fault.map(Into::into))]));
    });
}

/// A typed text or a served file, either of which may be newer than the text in the address.
async fn beyond_address(
    link: Option<&Result<Link, Diagnostic>>,
) -> Result<Option<Opening>, Diagnostic> {
    let sound = link.and_then(|link| link.as_ref().ok());
    let destination = address::destination(sound.unwrap_or(&Link::default()));
    let served = match Origin::current() {
        Origin::Kept(id) => return Ok(id.load().map(|kept| kept.opening(destination))),
        Origin::Unsaved(file) => {
            return Ok(Some((file.into(), Destination { is_typed: true, ..destination })));
        }
        Origin::Opened(file) => return Ok(Some((file, destination))),
        Origin::Served(name) => served::name().filter(|served| *served == name),
        Origin::Address => served::name().filter(|served| {
            link.is_none() || sound.is_some_and(|link| address::leaves_out_file(link, served))
        }),
    };
    let Some(name) = served else { return Ok(None) };
    Origin::Served(name.clone()).record();
    let destination = Destination { may_inspect: link.is_none(), ..destination };
    Ok(Some((served::file(name).await?, destination)))
}

fn from_address(link: Option<Result<Link, Diagnostic>>) -> Result<Option<Opening>, Diagnostic> {
    let Some(link) = link.transpose()? else {
        let last = storage::get(LAST_KEPT).and_then(|id| KeptId(id.parse().ok()?).load());
        return Ok(last.map(|kept| kept.opening(Destination::default())));
    };
    Ok(Some((address::file(&link)?, address::destination(&link))))
}
