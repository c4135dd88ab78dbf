//! The verdict, and what is said of the step or the block at hand.

use super::job::{CheckJob, Checking};
use super::{Check, CheckMessage, step};
use crate::components::with_code;
use crate::debug::parts::{button, toolbar};
use crate::opening;
use crate::state::{Reducer, Store};
use structurizer::verify::pair::{Conclusion, Likeness, Outcome, Side, Witness};
use yew::prelude::*;

pub fn band(check: &Check, store: &Store) -> Html {
    let tools = check.result.as_deref().map(|result| tools(result, store));
    let body = match (check.result.as_deref(), check.witness()) {
        (Some(result), Some(witness)) => {
            let words = with_code(&step_words(check, result, witness));
            check.cursor.view(
                witness.rows().count(),
                false,
                store.callback(step),
                html! { <p>{ words }</p> },
            )
        }
        (Some(result), None) => narration(html! { <p>{ with_code(&words(check, result)) }</p> }),
        _ if store.input.files.len() == 2 => narration(html! { <p>{ "Checking every path…" }</p> }),
        _ => narration(html! {
            <div class="choices">
                { "Open two files together: LLVM, DXIL, SPIR-V or Bril before and after a structurizer, or a graph and its structured program." }
                { button("outlined", "Open two files…", (|_| opening::choose(false)).into()) }
            </div>
        }),
    };
    html! { <>{ toolbar("Check", tools.unwrap_or_default()) }{ body }</> }
}

fn narration(words: Html) -> Html {
    html! { <div class="stepper"><div class="narration" tabindex="0" data-narration="" aria-live="polite">{ words }</div></div> }
}

pub fn glyph(conclusion: Conclusion) -> &'static str {
    match conclusion {
        Conclusion::Alike => "✓ ",
        Conclusion::Undecided => "? ",
        Conclusion::Different => "✗ ",
    }
}

fn tools(result: &Checking, store: &Store) -> Html {
    let doubt = (!result.doubts.is_empty()).then_some(Conclusion::Undecided);
    let conclusion = result.verdicts.iter().map(|it| it.1).chain(doubt).max();
    let swapped = CheckJob { before: Some(1 - result.before), function: None };
    html! {
        <>
            if let Some(it) = conclusion { <b class="conclusion" data-verdict={it.name()}>{ glyph(it) }{ it.name() }</b> }
            { button("outlined", "Swap the files", store.callback(move |_| Check::action(CheckMessage::Ask(swapped)))) }
        </>
    }
}

fn words(check: &Check, result: &Checking) -> String {
    match (&result.refusal, check.shown().map(|shown| &shown.outcome)) {
        (Some((place, problem)), _) => {
            format!("`{place}` is refused: {}; {}.", problem.message, problem.help)
        }
        (_, Some(Outcome::Alike(likeness))) => likeness_words(check, likeness),
        (_, Some(Outcome::Undecided(reason))) => format!("This function is undecided: {reason}."),
        _ => "The files have no function in common.".into(),
    }
}

fn likeness_words(check: &Check, likeness: &Likeness) -> String {
    let Some((side, block)) = check.picked else {
        return "On every path through this function, AFTER does the same work on the same values as BEFORE. Click a block to see its partner.".into();
    };
    let partners =
        likeness.partners_of(side, block).map(|it| format!("`{}`", check.name(side.other(), it)));
    let (name, partners) = (check.name(side, block), Vec::from_iter(partners).join(" and "));
    let mut words = match side {
        _ if !partners.is_empty() => {
            format!("In {}, the partner of `{name}` is {partners}.", side.other().name())
        }
        Side::Before => format!("`{name}` does no work that is reached, so it needs no partner."),
        Side::After => format!("`{name}` is a block that the structurizer added."),
    };
    if side == Side::After && likeness.roles[block].is_launcher {
        words += " It is a launcher: it sets a flag that says where control is going.";
    }
    if side == Side::After && likeness.roles[block].is_trampoline {
        words += " It is a trampoline: it branches on a flag.";
    }
    words
}

fn step_words(check: &Check, result: &Checking, witness: &Witness) -> String {
    let mut rows = witness.rows().skip(check.cursor.now);
    if let (Some(row), Some(_)) = (rows.next(), rows.next()) {
        let moves = Side::BOTH.into_iter().filter_map(|side| {
            let visit = row[side]?;
            let reason = visit.reason.as_ref().map(|it| format!(", as `{it}`")).unwrap_or_default();
            Some(format!("{} enters `{}`{reason}.", side.name(), check.name(side, visit.block)))
        });
        return Vec::from_iter(moves).join(" ");
    }
    let places = Side::BOTH.into_iter().filter(|&side| witness.places[side].is_some());
    let places = Vec::from_iter(
        places.map(|side| format!(" See `{}`.", result.place(side, witness.places[side]))),
    );
    format!(
        "The two differ along this path: {}{}",
        witness.difference,
        places.concat().replace(". See", " and")
    )
}
