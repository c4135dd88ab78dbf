//! One export under way: a worker of its own writes the file, and the page offers it.

use super::png;
use crate::browser;
use crate::input::Input;
use crate::state::{ByAddress, State};
use crate::widgets::progress;
use crate::worker::{Export, ExportReply, Form, JobEvent, use_worker};
use js_sys::Array;
use structurizer::ir::Diagnostic;
use structurizer::story::Story;
use structurizer::view::draw::View;
use wasm_bindgen::UnwrapThrowExt;
use wasm_bindgen_futures::spawn_local;
use web_sys::Blob;
use yew::prelude::*;

/// A file that the user has asked for.
pub struct Task {
    name: String,
    job: Export,
    input: Input,
}

impl Task {
    /// What is on screen now, whatever the user does meanwhile.
    pub fn new(state: &State, form: Form) -> Option<Self> {
        let (analysis, moment) = state.analysis.as_ref().zip(state.moment.as_ref())?;
        let job = Export {
            form,
            step: moment.step,
            lit: (moment.event, moment.focus.clone(), moment.witnesses.clone()),
            selection: state.selection,
            overlay: state.overlay.clone(),
            graph: state.graph.clone(),
            rows: state.row_options(),
            folds: (*state.program_folds).clone(),
        };
        Some(Self {
            name: file_name(&analysis.story, &job),
            job,
            input: analysis.story.input().clone(),
        })
    }
}

/// Such as `main-graph-41.svg`.
fn file_name(story: &Story, Export { form, step, .. }: &Export) -> String {
    let tame = |character: char| if character.is_alphanumeric() { character } else { '_' };
    let stem = String::from_iter(story.function.name.chars().take(60).map(tame));
    let at_step = |view: View, ending| format!("-{}-{}.{ending}", view.name(), step + 1);
    stem + &match *form {
        Form::Svg(view) => at_step(view, "svg"),
        Form::Png(view) => at_step(view, "png"),
        Form::Tikz(view) => at_step(view, "tex"),
        Form::Handout => format!("-{}.html", story.stage_at(*step).name().to_ascii_lowercase()),
        Form::Dot => ".dot".into(),
        Form::Text => ".txt".into(),
        Form::Code => "-code.txt".into(),
        Form::Spirv => ".spv".into(),
        Form::Wgsl => ".wgsl".into(),
        Form::Wat => ".wat".into(),
    }
}

#[derive(Properties, PartialEq)]
pub struct SavingProps {
    pub task: ByAddress<Task>,
    /// The file is saved or cancelled, or else this is why not.
    pub on_end: Callback<Option<Diagnostic>>,
}

#[component]
pub fn Saving(SavingProps { task, on_end }: &SavingProps) -> Html {
    let worker = use_worker();
    use_effect_with(task.clone(), {
        let on_end = on_end.clone();
        move |task| worker.run(&task.job, &task.input, receiver(task.name.clone(), on_end))
    });
    progress(&format!("Writing {}", task.name), None, on_end.reform(|_| None))
}

fn receiver(name: String, on_end: Callback<Option<Diagnostic>>) -> Callback<JobEvent<ExportReply>> {
    let parts = Array::new();
    Callback::from(move |event| match event {
        JobEvent::Reply(ExportReply::Part(bytes)) => _ = parts.push(&browser::blob(&bytes)),
        JobEvent::Reply(ExportReply::Written) => {
            browser::save_blob(&name, &Blob::new_with_blob_sequence(&parts).unwrap_throw());
            on_end.emit(None);
        }
        JobEvent::Reply(ExportReply::Drawn(size)) => {
            let (name, svg, on_end) = (name.clone(), parts.clone(), on_end.clone());
            spawn_local(async move { on_end.emit(png::save(&name, &svg, size).await.err()) });
        }
        JobEvent::Reply(ExportReply::Refused(fault)) => on_end.emit(Some(fault)),
        JobEvent::Failed(reason) => {
            let help = "if memory ran out, the command line has more of it";
            on_end.emit(Some(Diagnostic::new(format!("the export broke down ({reason})"), help)));
        }
        JobEvent::Done => {}
    })
}
