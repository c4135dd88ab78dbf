//! A modal dialog, open for as long as it is mounted.

use super::{Icon, icon_button};
use web_sys::HtmlDialogElement;
use yew::prelude::*;

#[derive(Properties, PartialEq)]
pub struct ModalProps {
    pub title: AttrValue,
    #[prop_or_default]
    pub class: Classes,
    pub onclose: Callback<()>,
    pub children: Html,
}

#[component]
pub fn Modal(ModalProps { title, class, onclose, children }: &ModalProps) -> Html {
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        let opener = crate::browser::document().active_element();
        node.cast::<HtmlDialogElement>().map(|dialog| dialog.show_modal());
        move || opener.iter().for_each(crate::browser::focus)
    });
    let close_on_backdrop = onclose.filter_reform({
        let node = node.clone();
        move |event: MouseEvent| (event.target() == node.get().map(Into::into)).then_some(())
    });
    let close_on_backdrop = Callback::from(move |event| _ = close_on_backdrop.emit(event));
    html! {
        <dialog ref={node} class={class.clone()} aria-label={title}
            onclose={onclose.reform(|_| ())} onmousedown={close_on_backdrop}>
            <div class="sheet">
                <header>
                    <h2>{ title }</h2>
                    { icon_button(Icon::CLOSE, "Close", Some(onclose.reform(|_| ()))) }
                </header>
                { children.clone() }
            </div>
        </dialog>
    }
}
