//! Small services of the browser.

use gloo_events::{EventListener, EventListenerOptions};
use gloo_timers::callback::Timeout;
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{
    Blob, Document, Element, Event, HtmlAnchorElement, HtmlElement, ResizeObserver, Url, Window,
};
use yew::prelude::*;

pub fn window() -> Window {
    web_sys::window().expect("the page has a window")
}

pub fn document() -> Document {
    window().document().expect("the page has a document")
}

pub fn focus(element: &Element) {
    element.dyn_ref().map(HtmlElement::focus);
}

/// Makes Up and Down move the focus among the elements in `parent` that match `selector`.
pub fn arrows_move_focus(parent: &NodeRef, selector: &'static str) -> Callback<KeyboardEvent> {
    let parent = parent.clone();
    Callback::from(move |event: KeyboardEvent| {
        let by = match event.key().as_str() {
            "ArrowUp" => -1,
            "ArrowDown" => 1,
            _ => return,
        };
        event.prevent_default();
        let Some(parent) = parent.cast::<Element>() else { return };
        let items = Array::from(&parent.query_selector_all(selector).unwrap_throw());
        let now = items.index_of(&document().active_element().into(), 0);
        if let Some(next) = (now + by).checked_rem_euclid(items.length() as i32) {
            focus(items.at(next).unchecked_ref());
        }
    })
}

/// Whether an event began in an element that matches `selector`.
pub fn is_within(event: &Event, selector: &str) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|target| matches!(target.closest(selector), Ok(Some(_))))
}

pub fn blob(bytes: &[u8]) -> Blob {
    Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes))).unwrap_throw()
}

/// Offers bytes to the user as a file.
pub fn save(name: &str, bytes: &[u8]) {
    save_blob(name, &blob(bytes));
}

pub fn save_blob(name: &str, blob: &Blob) {
    let url = Url::create_object_url_with_blob(blob).unwrap_throw();
    let link: HtmlAnchorElement = document().create_element("a").unwrap_throw().unchecked_into();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    Timeout::new(60_000, move || _ = Url::revoke_object_url(&url)).forget();
}

/// Reports each new size of an element, the first too, until it is dropped.
pub struct ResizeListener {
    observer: ResizeObserver,
    _report: Closure<dyn Fn()>,
}

impl ResizeListener {
    pub fn new(element: &Element, report: impl Fn() + 'static) -> Self {
        let report = Closure::<dyn Fn()>::new(report);
        let observer = ResizeObserver::new(report.as_ref().unchecked_ref()).unwrap_throw();
        observer.observe(element);
        Self { observer, _report: report }
    }
}

impl Drop for ResizeListener {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

/// Calls the latest `handle` for each event of a kind that reaches the window.
#[hook]
pub fn use_window_event<E, F>(kind: &'static str, handle: F)
where
    E: JsCast + 'static,
    F: Fn(&E) + 'static,
{
    let latest = use_mut_ref(|| None);
    *latest.borrow_mut() = Some(std::rc::Rc::new(handle));
    use_effect_with(kind, move |&kind| {
        let options = EventListenerOptions::enable_prevent_default();
        let listener = EventListener::new_with_options(&window(), kind, options, move |event| {
            let handle = latest.borrow().clone();
            handle.inspect(|handle| handle(event.unchecked_ref()));
        });
        move || drop(listener)
    });
}
