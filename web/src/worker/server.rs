//! The worker's end: runs one job per message.

use super::{Files, Job, decode, encode};
use js_sys::{Array, Uint8Array};
use std::cell::RefCell;
use wasm_bindgen::prelude::*;
use web_sys::DedicatedWorkerGlobalScope;

pub struct Handler {
    pub name: &'static str,
    run: fn(&Uint8Array, &mut Files),
}

pub const fn handler<J: Job>() -> Handler {
    Handler { name: J::NAME, run: |job, files| decode::<J>(&job.to_vec()).run(files, &send::<J>) }
}

thread_local! {
    static FILES: RefCell<Files> = RefCell::default();
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn send<J: Job>(reply: &J::Reply) {
    let bytes = Uint8Array::from(&*encode(reply));
    scope().post_message_with_transfer(&bytes, &Array::of1(&bytes.buffer())).unwrap_throw();
}

/// Runs a job. The page gets bytes for each reply, then null; or a string that says what failed.
pub fn serve(handler: &Handler, job: &Uint8Array, manifest: &Uint8Array, contents: Array) {
    std::panic::set_hook(Box::new(|panic| {
        scope().post_message(&panic.to_string().into()).ok();
    }));
    FILES.with_borrow_mut(|files| {
        files.update(decode(&manifest.to_vec()), contents);
        (handler.run)(job, files);
    });
    scope().post_message(&JsValue::NULL).unwrap_throw();
}
