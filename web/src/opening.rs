//! The ways in: the file chooser, a drop and a paste.

use crate::browser::{self, use_window_event};
use crate::input::File;
use crate::state::{Action, Destination, use_dispatcher};
use crate::widgets::{Menu, menu_item};
use js_sys::{Array, Promise, Reflect};
use structurizer::ir::Diagnostic;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{
    ClipboardEvent, DataTransfer, FileList, FileSystemDirectoryEntry, FileSystemEntry,
    FileSystemFileEntry, HtmlInputElement,
};
use yew::prelude::*;

const CHOOSER: &str = "chooser";

/// Shows the browser's dialog for files, or for a whole folder.
pub fn choose(folder: bool) {
    if let Some(chooser) = browser::document().get_element_by_id(CHOOSER) {
        let chooser: HtmlInputElement = chooser.unchecked_into();
        chooser.set_webkitdirectory(folder);
        chooser.click();
    }
}

#[component]
pub fn OpenMenu() -> Html {
    let dispatcher = use_dispatcher();
    let blank = dispatcher.callback(|_| {
        let file = File::text("graph.cfg", "entry -> done\ndone  -> return\n");
        Action::OpenAt(vec![file], Destination { wants_editor: true, ..Destination::default() })
    });
    let formats = "Source code, DXIL, SPIR-V, vkd3d logs, lessons and more";
    html! {
        <Menu label="Open">
            { menu_item("Files…", formats, (|_| choose(false)).into()) }
            { menu_item("A folder…", "Every function in it, as one list", (|_| choose(true)).into()) }
            { menu_item("A new graph", "", blank) }
            <p class="menu-note">{ "Or drop or paste anywhere. Files never leave this browser." }</p>
        </Menu>
    }
}

/// Takes files from anywhere on the page, and covers it while one is dragged over.
#[component]
pub fn FileReceiver() -> Html {
    let dispatcher = use_dispatcher();
    let open = dispatcher.callback(Found::action);
    let dragging = use_state_eq(|| false);
    use_window_event("dragover", {
        let dragging = dragging.setter();
        move |event: &DragEvent| {
            if event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0)) {
                event.prevent_default();
                dragging.set(true);
            }
        }
    });
    use_window_event("drop", {
        let (dragging, open) = (dragging.setter(), open.clone());
        move |event: &DragEvent| {
            dragging.set(false);
            open_files(event, event.data_transfer(), &open);
        }
    });
    use_window_event("paste", {
        let (open, paste) = (open.clone(), dispatcher.callback(Action::Paste));
        move |event: &ClipboardEvent| {
            open_files(event, event.clipboard_data(), &open);
            if !event.default_prevented() && !browser::is_within(event, "textarea, .field") {
                Some(pasted_text(event))
                    .into_iter()
                    .filter(|text| !text.is_empty())
                    .for_each(|text| paste.emit(text));
            }
        }
    });
    let onchange = move |event: Event| {
        let chooser: HtmlInputElement = event.target_unchecked_into();
        let mut files = listed(chooser.files());
        if !files.is_empty() {
            files.retain(|file| !is_in_hidden_folder(&file.name));
            open.emit(Found { files, unread: Vec::new() });
        }
        // So that the same file, once changed, can be chosen again.
        chooser.set_value("");
    };
    let is_dragging = *dragging;
    html! {
        <>
            <input id={CHOOSER} type="file" multiple=true hidden=true {onchange} />
            if is_dragging {
                <div class="drop" ondragleave={move |_| dragging.set(false)}>
                    <p>{ "Drop files or a folder to open them" }</p>
                </div>
            }
        </>
    }
}

/// What the user has picked or dropped.
#[derive(Default)]
struct Found {
    files: Vec<File>,
    /// The paths that the browser would not read.
    unread: Vec<String>,
}

impl Found {
    fn action(self) -> Action {
        let fault = match (&self.unread[..], self.files.is_empty()) {
            ([], false) => return Action::Open(self.files),
            ([], true) => Diagnostic::new("this folder has no file", "hidden folders are not read"),
            ([first, rest @ ..], _) => {
                let more = if rest.is_empty() {
                    String::new()
                } else {
                    format!(" and {} more", rest.len())
                };
                let message = format!("the browser did not let the page read `{first}`{more}");
                Diagnostic::new(message, "choose “A folder…” under Open, which works from disk too")
            }
        };
        Action::Sequence(vec![Action::Open(self.files), Action::Notify(Some(fault.into()))])
    }
}

/// Whether a folder such as `.git` lies between the one that was opened and a file.
fn is_in_hidden_folder(path: &str) -> bool {
    path.rsplit_once('/').is_some_and(|(folder, _)| folder.contains("/."))
}

pub fn pasted_text(event: &Event) -> String {
    let data = event.unchecked_ref::<ClipboardEvent>().clipboard_data();
    data.and_then(|data| data.get_data("text/plain").ok()).unwrap_or_default()
}

fn open_files(event: &Event, data: Option<DataTransfer>, open: &Callback<Found>) {
    let Some(data) = data else { return };
    let (files, items) = (listed(data.files()), data.items());
    let entries: Vec<_> = (0..items.length())
        .filter_map(|item| items.get(item)?.webkit_get_as_entry().ok()?)
        .collect();
    if entries.iter().any(FileSystemEntry::is_directory) {
        let open = open.clone();
        spawn_local(async move { open.emit(walk(entries).await) });
    } else if !files.is_empty() {
        open.emit(Found { files, unread: Vec::new() });
    } else {
        return;
    }
    event.prevent_default();
}

fn listed(list: Option<FileList>) -> Vec<File> {
    let files = list.iter().flat_map(|list| (0..list.length()).filter_map(|file| list.get(file)));
    let named = |file: web_sys::File| {
        let path = Reflect::get(&file, &"webkitRelativePath".into())
            .ok()
            .and_then(|path| path.as_string());
        File::blob(path.filter(|path| !path.is_empty()).unwrap_or(file.name()), file.into())
    };
    files.map(named).collect()
}

/// The files in or under these entries, in order of path.
async fn walk(mut entries: Vec<FileSystemEntry>) -> Found {
    let mut found = Found::default();
    while let Some(entry) = entries.pop() {
        let path = entry.full_path().trim_start_matches('/').to_owned();
        let outcome = if !entry.is_directory() {
            let blob = blob_of(entry.unchecked_ref()).await;
            blob.map(|blob| found.files.push(File::blob(path.clone(), blob.into())))
        } else if is_in_hidden_folder(&format!("{path}/")) {
            continue;
        } else {
            children(entry.unchecked_ref()).await.map(|children| entries.extend(children))
        };
        found.unread.extend(outcome.is_err().then_some(path));
    }
    found.files.sort_by_cached_key(|file| file.name.clone());
    found
}

fn blob_of(entry: &FileSystemFileEntry) -> JsFuture {
    Promise::new(&mut |done, failed| entry.file_with_callback_and_callback(&done, &failed)).into()
}

async fn children(folder: &FileSystemDirectoryEntry) -> Result<Vec<FileSystemEntry>, JsValue> {
    let (reader, mut children) = (folder.create_reader(), Vec::new());
    // A reader gives a batch at a time, then an empty one.
    loop {
        let batch = Promise::new(&mut |done, failed| {
            reader.read_entries_with_callback_and_callback(&done, &failed).unwrap_throw();
        });
        let batch: JsValue = JsFuture::from(batch).await?;
        let batch = Array::from(&batch);
        if batch.length() == 0 {
            return Ok(children);
        }
        children.extend(batch.iter().map(FileSystemEntry::from));
    }
}
