//! Line icons, drawn here so that they look the same whatever fonts are installed.

use yew::prelude::*;

/// A path on a 16 by 16 grid.
#[derive(Clone, Copy, PartialEq)]
pub struct Icon(pub &'static str);

impl Icon {
    pub const FIRST: Self = Self("M4 3.5v9M12 3.5 7.5 8l4.5 4.5");
    pub const BACK: Self = Self("M10 3.5 5.5 8l4.5 4.5");
    pub const FORWARD: Self = Self("M6 3.5 10.5 8 6 12.5");
    pub const LAST: Self = Self("M12 3.5v9M4 3.5 8.5 8 4 12.5");
    pub const PLAY: Self = Self("M5 3v10l8-5z");
    pub const PAUSE: Self = Self("M5.5 3.5v9M10.5 3.5v9");
    pub const DOWN: Self = Self("M4 6l4 4 4-4");
    pub const CLOSE: Self = Self("M4 4l8 8M12 4l-8 8");
    pub const ENLARGE: Self = Self("M9.5 3H13v3.5M6.5 13H3V9.5M13 3 9.5 6.5M3 13l3.5-3.5");
    pub const RESTORE: Self = Self("M13 7H9V3M3 9h4v4M9 7l4-4M7 9l-4 4");

    pub const CHECK: Self = Self("M3 8.5 6.5 12 13 4.5");
    pub const LINES: Self = Self("M3 4h10M3 8h7M3 12h9");
    pub const LOGO: Self = Self("M14 2H2v12h12M14 6H6v4h8");

    pub fn view(self) -> Html {
        html! { <svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d={self.0} /></svg> }
    }
}

/// A button that shows only an icon. With no action it is disabled, yet keeps the keyboard's focus.
pub fn icon_button(icon: Icon, label: &str, action: Option<Callback<MouseEvent>>) -> Html {
    let label = AttrValue::from(label.to_owned());
    html! {
        <button class="square" title={&label} aria-label={&label}
            aria-disabled={action.is_none().then_some("true")} onclick={action}>
            { icon.view() }
        </button>
    }
}
