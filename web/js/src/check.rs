//! Holds a structurizer's output against its input.

use crate::content::{Content, Text};
use crate::options::Options;
use crate::{extend, to_js};
use js_sys::{Array, JSON, TypeError};
use serde::Serialize;
use structurizer::read::{Refusal, Source, check_programs, check_sources};
use structurizer::verify::pair::{Checked, Outcome, Overhead, Report, Side};
use structurizer::{Diagnostic, Module};
use wasm_bindgen::prelude::*;

/// Decides whether `after` behaves as `before`, on every path.
#[wasm_bindgen(unchecked_return_type = "Report")]
pub fn check(
    #[wasm_bindgen(unchecked_param_type = "Content")] before: &JsValue,
    #[wasm_bindgen(unchecked_param_type = "string | Uint8Array | Statement[]")] after: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "Pick<Options, \"function\">")] options: JsValue,
) -> Result<JsValue, JsValue> {
    let (before, options) = (Content::new(before)?, Options::new(options)?);
    if Array::is_array(after) {
        let program = String::from(JSON::stringify(after)?);
        let program = format!("{{\"functions\":[{{\"program\":{program}}}]}}");
        return before.read(|module, _, text| {
            let name = options.function(&module)?.name.clone();
            against_program(module, &program, Some(&name), [text, &Text::none()])
        });
    }
    let Content::File(after) = Content::new(after)? else {
        return Err(TypeError::new("give `after` as a file, or as an array of statements").into());
    };
    let (after, only) = (decode(&after, Side::After)?, options.function.as_deref());
    let before = match before {
        Content::File(bytes) => bytes,
        Content::Graph(function) => {
            let (module, texts) = (Module::from(*function), [&Text::none(), &Text::of(&after)]);
            options.function(&module)?;
            return against_program(module, &after.text, only, texts);
        }
    };
    let sources = [decode(&before, Side::Before)?, after];
    let texts = sources.each_ref().map(Text::of);
    let report = check_sources(sources.each_ref(), only)
        .map_err(|Refusal { side, problem }| refuse(side, &problem, &texts[side]))?;
    if only.is_some() && report.functions.is_empty() {
        options.function(&sources[Side::Before].parse().map_err(JsError::from)?)?;
    }
    Ok(describe(&report, texts.each_ref()))
}

fn decode(bytes: &[u8], side: Side) -> Result<Source<'_>, JsValue> {
    Source::decode(bytes).map_err(|fault| refuse(side, &fault, &Text::none()))
}

fn against_program(
    graphs: Module,
    program: &str,
    only: Option<&str>,
    texts: [&Text; 2],
) -> Result<JsValue, JsValue> {
    let report = check_programs(graphs, program, only)
        .map_err(|fault| refuse(Side::After, &fault, texts[Side::After]))?;
    Ok(describe(&report, texts))
}

fn refuse(side: Side, fault: &Diagnostic, text: &Text) -> JsValue {
    #[derive(Serialize)]
    struct Blame {
        side: String,
    }
    extend(text.error(fault), &Blame { side: side.name().to_lowercase() })
}

#[derive(Serialize)]
struct Described<'a> {
    kind: &'static str,
    functions: Vec<Compared<'a>>,
    doubts: &'a [String],
}

#[derive(Serialize)]
struct Compared<'a> {
    name: &'a str,
    kind: &'static str,
    overhead: Option<Overhead>,
    reason: Option<&'a str>,
    before: Option<Path<'a>>,
    after: Option<Path<'a>>,
}

#[derive(Serialize)]
struct Path<'a> {
    blocks: Vec<&'a str>,
    line: Option<usize>,
}

fn describe(report: &Report, texts: [&Text; 2]) -> JsValue {
    let functions = report.functions.iter().map(|checked| compared(checked, texts)).collect();
    to_js(&Described { kind: report.conclusion().name(), functions, doubts: &report.doubts })
}

fn compared<'a>(Checked { functions, outcome }: &'a Checked, texts: [&Text; 2]) -> Compared<'a> {
    let (overhead, reason, witness) = match outcome {
        Outcome::Alike(likeness) => (Some(likeness.overhead), None, None),
        Outcome::Undecided(reason) => (None, Some(&**reason), None),
        Outcome::Different(witness) => (None, Some(&*witness.difference), Some(witness)),
    };
    let [before, after] = Side::BOTH.map(|side| {
        let visits = witness?.legs.iter().flat_map(|leg| &leg[side]);
        let place = witness?.places[side].and_then(|span| texts[side].line_and_column(span));
        let blocks = visits.map(|visit| functions[side].block_name(visit.block)).collect();
        Some(Path { blocks, line: place.map(|(line, _)| line) })
    });
    let (name, kind) = (&functions[Side::Before].name, outcome.conclusion().name());
    Compared { name, kind, overhead, reason, before, after }
}
