//! The findings of a file.

use crate::content::{Content, Problem};
use crate::options::Options;
use crate::to_js;
use serde::Serialize;
use structurizer::debug::findings::{Entry, Linter};
use wasm_bindgen::prelude::*;

#[derive(Serialize)]
struct Linted<'a> {
    findings: Vec<Entry<'a>>,
    problems: Vec<Problem>,
}

/// Lists what is wrong with the functions of a file, the gravest first.
#[wasm_bindgen(unchecked_return_type = "Linted")]
pub fn lint(
    #[wasm_bindgen(unchecked_param_type = "Content")] content: &JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "LintOptions")] options: JsValue,
) -> Result<JsValue, JsValue> {
    let options = Options::new(options)?;
    Content::new(content)?.read(|module, format, text| {
        let linter = Linter::new(format, text.text.unwrap_or_default(), options.structurizing()?)
            .only(&options.kinds()?);
        let mut found = Vec::new();
        for function in &module.functions {
            found.extend(linter.check(function).into_iter().map(|finding| (function, finding)));
        }
        found.sort_by_key(|(_, finding)| finding.severity);
        let locate = |span| text.line_and_column(span);
        let findings = found.iter().map(|(function, finding)| finding.entry(function, locate));
        Ok(to_js(&Linted { findings: findings.collect(), problems: text.problems(&module) }))
    })
}
