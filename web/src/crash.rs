//! The last resort, should the page's own thread panic: plain elements that hand the text back.

use crate::browser;
use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::JsValue;

thread_local! {
    static TEXT: RefCell<Rc<str>> = RefCell::default();
}

pub fn install() {
    yew::set_custom_panic_hook(Box::new(|panic| _ = report(&panic.to_string())));
}

/// Sets the text to hand back.
pub fn protect(text: Rc<str>) {
    TEXT.set(text);
}

fn report(reason: &str) -> Result<(), JsValue> {
    let document = browser::document();
    let sheet = document.create_element("main")?;
    sheet.set_class_name("crash");
    let add = |tag, text: &str| {
        let element = document.create_element(tag)?;
        element.set_text_content(Some(text));
        sheet.append_child(&element).map(|_| element)
    };
    add("h1", "Structurizer has stopped, through a fault of its own")?;
    add("pre", reason)?;
    add("a", "Start again")?.set_attribute("href", &browser::window().location().pathname()?)?;
    add("textarea", &TEXT.take())?.set_attribute("aria-label", "Your text")?;
    document.body().inspect(|body| body.replace_children_with_node_1(&sheet));
    Ok(())
}
