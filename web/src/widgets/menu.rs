//! A button that drops down a list of buttons.

use super::Icon;
use crate::browser;
use gloo_events::EventListener;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct MenuProps {
    pub label: AttrValue,
    #[prop_or_default]
    pub class: Classes,
    /// What is chosen in it, if it is for choosing.
    #[prop_or_default]
    pub value: Option<AttrValue>,
    pub children: Html,
}

/// A click on any child closes the menu, except inside one of the class `stays`.
#[component]
pub fn Menu(MenuProps { label, class, value, children }: &MenuProps) -> Html {
    let (node, open) = (use_node_ref(), use_state_eq(|| false));
    use_effect_with(*open, {
        let (node, open) = (node.clone(), open.setter());
        move |&is_open| {
            let close_outside = |kind| {
                let (node, open) = (node.clone(), open.clone());
                EventListener::new(&browser::document(), kind, move |event| {
                    let target = event.target().and_then(|target| target.dyn_into().ok());
                    open.set(node.get().is_some_and(|menu| menu.contains(target.as_ref())));
                })
            };
            let listeners = is_open.then(|| ["pointerdown", "focusin"].map(close_outside));
            move || drop(listeners)
        }
    });
    let close = Callback::from({
        let (node, open) = (node.clone(), open.setter());
        move |()| {
            node.cast::<Element>()
                .and_then(|menu| menu.first_element_child())
                .inspect(browser::focus);
            open.set(false);
        }
    });
    let onkeydown = {
        let (close, is_open) = (close.clone(), *open);
        let move_focus = browser::arrows_move_focus(&node, "button, input");
        move |event: KeyboardEvent| {
            if is_open && event.key() == "Escape" {
                event.prevent_default();
                close.emit(());
            }
            move_focus.emit(event);
        }
    };
    let toggle = {
        let open = open.clone();
        move |_| open.set(!*open)
    };
    let close_after_choice = move |event: MouseEvent| {
        if !browser::is_within(&event, ".stays") {
            close.emit(());
        }
    };
    html! {
        <div ref={node} class={classes!("menu", class.clone())} {onkeydown}>
            <button aria-expanded={open.to_string()} onclick={toggle}>
                if let Some(value) = value {
                    <span><span class="caption">{ label }{ ": " }</span>{ value }</span>{ Icon::DOWN.view() }
                } else {
                    { label }
                }
            </button>
            if *open {
                <div class="menu-list" onclick={close_after_choice}>
                    <h2 class="unseen">{ label }</h2>
                    { children.clone() }
                </div>
            }
        </div>
    }
}

/// A line of a [`Menu`], with a smaller line under it unless `detail` is empty.
pub fn menu_item(title: &str, detail: &str, onclick: Callback<MouseEvent>) -> Html {
    html! {
        <button class="menu-item" {onclick}>
            <span>{ title }</span>
            if !detail.is_empty() { <small>{ detail }</small> }
        </button>
    }
}
