//! Brings the page back from the current entry of the browser's history.

use super::entry::{self, Origin};
use super::kept::KeptId;
use super::{Link, address, storage};
use crate::input::TextFile;
use crate::state::{Action, Destination, Dispatcher};
use crate::{examples, opening};
use structurizer::ir::Diagnostic;
use wasm_bindgen_futures::spawn_local;

/// Names the kept text that was on screen last, which the bare address reopens.
pub const LAST_KEPT: &str = "last";

pub fn restore(dispatcher: &Dispatcher) {
    let link = Link::parse(&entry::fragment());
    let origin = Origin::current();
    let sound = link.clone().and_then(Result::ok);
    let destination = address::destination(&sound.clone().unwrap_or_default());
    let typed = match &origin {
        Origin::Kept(id) => id.load().map(|kept| kept.file),
        Origin::Unsaved(file) => Some(file.clone()),
        Origin::Address | Origin::Served(_) => None,
    };
    if let Some(file) = typed {
        return dispatcher.dispatch(restore_typed(file, destination));
    }
    let is_meant = |served: &String| match (&origin, &sound) {
        (Origin::Served(name), _) => name == served,
        (_, Some(link)) => address::leaves_out_file(link, served),
        (_, None) => link.is_none(),
    };
    let Some(name) = opening::served_name().filter(is_meant) else {
        return dispatcher.dispatch(from_address(link, dispatcher));
    };
    Origin::Served(name.clone()).record();
    let dispatcher = dispatcher.clone();
    spawn_local(async move {
        dispatcher.dispatch(match opening::fetch_served(name).await {
            Ok(file) => Action::Restore(file, destination),
            Err(fault) => Action::Sequence(vec![
                from_address(link, &dispatcher),
                Action::Notify(Some(fault.into())),
            ]),
        });
    });
}

fn restore_typed(file: TextFile, destination: Destination) -> Action {
    Action::Restore(file.into(), Destination { is_typed: true, ..destination })
}

fn from_address(link: Option<Result<Link, Diagnostic>>, dispatcher: &Dispatcher) -> Action {
    let Some(link) = link else {
        let last = storage::get(LAST_KEPT).and_then(|id| KeptId(id.parse().ok()?).load());
        return last
            .map_or_else(examples::first, |kept| restore_typed(kept.file, Destination::default()));
    };
    match link.and_then(|link| Ok((address::file(&link)?, address::destination(&link)))) {
        Ok((file, destination)) => Action::Restore(file, destination),
        Err(fault) => {
            let is_blank = dispatcher.current().input.files.is_empty();
            let fill = if is_blank { examples::first() } else { Action::Pass };
            Action::Sequence(vec![fill, Action::Notify(Some(fault.into()))])
        }
    }
}
