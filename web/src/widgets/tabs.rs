//! A row of tabs, each over a bar that shows how much of it is done.

use web_sys::{Element, HtmlElement};
use yew::prelude::*;

#[derive(PartialEq)]
pub struct Tab {
    pub name: AttrValue,
    pub tooltip: Option<AttrValue>,
    pub is_current: bool,
    pub percent_done: usize,
    pub onclick: Callback<MouseEvent>,
}

#[derive(Properties, PartialEq)]
pub struct TabBarProps {
    pub label: &'static str,
    /// What stands before the tabs.
    #[prop_or_default]
    pub aside: Option<AttrValue>,
    pub tabs: Vec<Tab>,
}

#[component]
pub fn TabBar(TabBarProps { label, aside, tabs }: &TabBarProps) -> Html {
    let (node, current) = (use_node_ref(), tabs.iter().position(|tab| tab.is_current));
    use_effect_with((node.clone(), current), |(node, _)| _ = centre_current(node));
    let button = |Tab { name, tooltip, is_current, percent_done, onclick }: &Tab| {
        html! {
            <button aria-current={is_current.then_some("step")} title={tooltip.clone()}
                style={format!("--done:{percent_done}%")} {onclick}>{ name }</button>
        }
    };
    html! {
        <nav ref={node} class="stages" aria-label={*label} onclick={drop_focus}>
            if let Some(aside) = aside { <span class="aside">{ aside }</span> }
            { for tabs.iter().map(button) }
        </nav>
    }
}

/// A button that kept the focus after a click would go on looking current as the keys step on.
fn drop_focus(event: MouseEvent) {
    if event.detail() > 0 {
        event.target_unchecked_into::<HtmlElement>().blur().ok();
    }
}

/// Matters where the bar is too narrow for all tabs.
fn centre_current(bar: &NodeRef) -> Option<()> {
    let bar = bar.cast::<Element>()?;
    let current = bar.query_selector("[aria-current]").ok()??.get_bounding_client_rect();
    bar.scroll_by_with_x_and_y(
        current.x() + (current.width() - f64::from(bar.client_width())) / 2.0,
        0.0,
    );
    Some(())
}
