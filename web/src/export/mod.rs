//! The Export menu.

use crate::worker::Handler;
use yew::prelude::*;

pub const JOBS: &[Handler] = &[];

#[component]
pub fn ExportMenu() -> Html {
    Html::default()
}
