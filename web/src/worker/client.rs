//! The page's end: starts a worker, hands it jobs, and cancels by ending it.

use super::files::for_worker;
use super::{Job, decode, encode};
use crate::input::Input;
use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use js_sys::{Array, Uint8Array};
use std::cell::{OnceCell, RefCell};
use std::rc::{Rc, Weak};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, BlobPropertyBag, ErrorEvent, MessageEvent, Url};
use yew::prelude::*;

/// How long a job that is no longer wanted may go on. Ending its worker loses the file it has read.
const GRACE_MS: u32 = 150;

/// A message is the page's compiled module, and the arguments of `work`.
const WORKER_MAIN: &str = "onmessage = ({ data: [module, job] }) => {
    wasm_bindgen.initSync({ module });
    wasm_bindgen.work(...job);
};";

/// What a worker runs: the page's own module. A script in a blob also starts from a page on disk.
pub struct WorkerScript {
    module: JsValue,
    script_url: String,
}

thread_local! {
    static SCRIPT: OnceCell<WorkerScript> = const { OnceCell::new() };
}

impl WorkerScript {
    pub fn install(module: JsValue, bindings: &str) -> Result<(), JsValue> {
        let options = BlobPropertyBag::new();
        options.set_type("text/javascript");
        let parts = Array::of2(&bindings.into(), &WORKER_MAIN.into());
        let script = Blob::new_with_str_sequence_and_options(&parts, &options)?;
        let script_url = Url::create_object_url_with_blob(&script)?;
        SCRIPT.with(|program| program.set(Self { module, script_url }).ok());
        Ok(())
    }

    fn with<T>(call: impl FnOnce(&Self) -> Result<T, JsValue>) -> T {
        SCRIPT.with(|program| call(program.get().unwrap_throw())).unwrap_throw()
    }
}

pub enum JobEvent<Reply> {
    Reply(Reply),
    Done,
    /// The worker broke down, as when memory runs out. The next job gets a new one.
    Failed(String),
}

type Listener = Callback<JobEvent<JsValue>>;

struct Thread {
    worker: web_sys::Worker,
    _listeners: [EventListener; 2],
}

impl Drop for Thread {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

#[derive(Default)]
struct Queue {
    thread: Option<Thread>,
    running: Option<Listener>,
    /// The job that takes over when the running one ends or its grace does.
    next: Option<(Array, Listener)>,
    grace: Option<Timeout>,
}

/// Runs one job at a time. A new job replaces the last, which is not heard from again.
#[derive(Clone, Default)]
pub struct Worker(Rc<RefCell<Queue>>);

/// A worker that starts with its first job and ends with the component.
#[hook]
pub fn use_worker() -> Worker {
    (*use_memo((), |()| Worker::default())).clone()
}

/// Runs `job` on an input, in a worker of the component's own, and again whenever either changes.
/// `None` cancels it, as does the end of the component.
#[hook]
pub fn use_job<J>(job: Option<J>, input: &Input, listener: Callback<JobEvent<J::Reply>>)
where
    J: Job + PartialEq,
{
    let worker = use_worker();
    use_effect_with((job, input.clone()), move |(job, input)| match job {
        Some(job) => worker.run(job, input, listener),
        None => worker.cancel(),
    });
}

impl Worker {
    pub fn run<J: Job>(&self, job: &J, input: &Input, listener: Callback<JobEvent<J::Reply>>) {
        let (manifest, contents) = for_worker(input);
        let [job, manifest] = [encode(job), encode(&manifest)].map(|it| Uint8Array::from(&*it));
        let message = Array::of4(&J::NAME.into(), &job, &manifest, &contents);
        let listener = listener.reform(|event: JobEvent<JsValue>| match event {
            JobEvent::Reply(bytes) => JobEvent::Reply(decode(&Uint8Array::from(bytes).to_vec())),
            JobEvent::Done => JobEvent::Done,
            JobEvent::Failed(reason) => JobEvent::Failed(reason),
        });
        self.enqueue(message, listener);
    }

    /// Stops whatever is running, at once.
    pub fn cancel(&self) {
        if self.0.borrow().running.is_some() {
            self.0.take();
        }
    }

    fn enqueue(&self, message: Array, listener: Listener) {
        let mut queue = self.0.borrow_mut();
        queue.next = Some((message, listener));
        if queue.running.is_none() {
            drop(queue);
            return self.start_next();
        }
        queue.running = Some(Callback::noop());
        let restart = self.weakly(|worker, ()| {
            worker.0.borrow_mut().thread = None;
            worker.start_next();
        });
        queue.grace.get_or_insert_with(|| Timeout::new(GRACE_MS, move || restart(())));
    }

    fn start_next(&self) {
        let mut queue = self.0.borrow_mut();
        (queue.running, queue.grace) = (None, None);
        let Some((message, listener)) = queue.next.take() else { return };
        let thread = queue.thread.get_or_insert_with(|| self.spawn());
        WorkerScript::with(|it| thread.worker.post_message(&Array::of2(&it.module, &message)));
        queue.running = Some(listener);
    }

    fn spawn(&self) -> Thread {
        let worker = WorkerScript::with(|program| web_sys::Worker::new(&program.script_url));
        let listen = |kind, read: fn(&web_sys::Event) -> JobEvent<JsValue>| {
            let receive = self.weakly(Self::receive);
            EventListener::new(&worker, kind, move |event| receive(read(event)))
        };
        let _listeners = [listen("message", read_message), listen("error", read_error)];
        Thread { worker, _listeners }
    }

    fn receive(&self, event: JobEvent<JsValue>) {
        let listener = self.0.borrow().running.clone();
        if matches!(event, JobEvent::Failed(_)) {
            self.0.borrow_mut().thread = None;
        }
        if !matches!(event, JobEvent::Reply(_)) {
            self.start_next();
        }
        listener.unwrap_or_default().emit(event);
    }

    /// A callback that does not keep the worker alive.
    fn weakly<T, F: Fn(&Self, T)>(&self, call: F) -> impl Fn(T) + use<T, F> {
        let queue: Weak<_> = Rc::downgrade(&self.0);
        move |value| {
            if let Some(queue) = queue.upgrade() {
                call(&Self(queue), value);
            }
        }
    }
}

fn read_message(event: &web_sys::Event) -> JobEvent<JsValue> {
    let data = event.unchecked_ref::<MessageEvent>().data();
    match data.as_string() {
        Some(reason) => JobEvent::Failed(reason),
        None if data.is_null() => JobEvent::Done,
        None => JobEvent::Reply(data),
    }
}

fn read_error(event: &web_sys::Event) -> JobEvent<JsValue> {
    let message = event.dyn_ref().map(ErrorEvent::message);
    JobEvent::Failed(message.unwrap_or("the browser did not start a worker".into()))
}
