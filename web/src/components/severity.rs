//! Each severity keeps one colour and one glyph everywhere.

use crate::widgets::{Icon, counted};
use structurizer::debug::findings::{Severity, Tally};
use yew::prelude::*;

pub fn severity_glyph(severity: Severity) -> Html {
    let icon = Icon(match severity {
        Severity::Error => "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M5.8 5.8l4.4 4.4M10.2 5.8l-4.4 4.4",
        Severity::Warning => "M8 2.2 1.8 13.2h12.4zM8 6.5v3M8 11.4v.1",
        Severity::Note => "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 7.5V11M8 5.1v.1",
    });
    html! { <span class={classes!("severity", severity.name())}>{ icon.view() }</span> }
}

/// Such as "3 errors 1 note", each with its glyph.
pub fn tally(tally: Tally) -> Html {
    let entry = |(severity, count): (Severity, usize)| {
        html! {
            <span class={classes!("severity", severity.name())}>
                { severity_glyph(severity) }{ counted(count, severity.name()) }
            </span>
        }
    };
    html! { <span class="tally">{ for tally.found().map(entry) }</span> }
}
