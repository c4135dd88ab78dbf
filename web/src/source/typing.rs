//! Changes to the text field that its undo history knows of, and the Tab key.

use crate::browser;
use crate::state::{Action, use_dispatcher, use_selector};
use wasm_bindgen::prelude::wasm_bindgen;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

pub const TAB_HELP: &str = "Once you type or click here, Tab indents. Escape leaves.";
const SPACES: &str = "    ";

#[wasm_bindgen]
extern "C" {
    /// The only way to type into a field that keeps its undo history.
    #[wasm_bindgen(js_namespace = document, js_name = execCommand)]
    fn exec_command(command: &str, shows_interface: bool, value: &str);
}

/// Types into the field that has the focus.
pub fn insert(text: &str) {
    exec_command("insertText", false, text);
}

/// The text before, in and after the selection.
fn around_selection(field: &HtmlTextAreaElement) -> [String; 3] {
    let units: Vec<u16> = field.value().encode_utf16().collect();
    let [start, end] = [field.selection_start(), field.selection_end()]
        .map(|offset| offset.ok().flatten().unwrap_or(0) as usize);
    [&units[..start], &units[start..end], &units[end..]].map(String::from_utf16_lossy)
}

/// What a paste would give, without making the field lay it out.
pub fn with_selection_replaced(field: &HtmlTextAreaElement, pasted: &str) -> String {
    let [before, _, after] = around_selection(field);
    [&before, pasted, &after].concat()
}

pub struct TabKey {
    pub onkeydown: Callback<KeyboardEvent>,
    pub onpointerdown: Callback<PointerEvent>,
    pub onfocusout: Callback<FocusEvent>,
}

/// Tab indents for someone who has come to edit, and passes by for someone who is tabbing through
/// the page. The field takes the focus when the state asks for that.
#[hook]
pub fn use_tab_key(field: &NodeRef) -> TabKey {
    let (dispatcher, is_editing) = (use_dispatcher(), use_mut_ref(|| false));
    let set_editing = {
        let is_editing = is_editing.clone();
        Callback::from(move |now| *is_editing.borrow_mut() = now)
    };
    let is_wanted = use_selector(|state| state.wants_editor);
    use_effect_with(is_wanted, {
        let (field, set_editing) = (field.clone(), set_editing.clone());
        move |&is_wanted| {
            if let Some(field) = field.cast().filter(|_| is_wanted) {
                browser::focus(&field);
                set_editing.emit(true);
                dispatcher.dispatch(Action::EditorFocused);
            }
        }
    });
    let onkeydown = move |event: KeyboardEvent| match event.key().as_str() {
        "Tab" if *is_editing.borrow() && !(event.ctrl_key() || event.alt_key()) => {
            event.prevent_default();
            indent(&event.target_unchecked_into(), event.shift_key());
        }
        "Tab" | "Shift" => {}
        _ => *is_editing.borrow_mut() = true,
    };
    TabKey {
        onkeydown: onkeydown.into(),
        onpointerdown: set_editing.reform(|_| true),
        onfocusout: set_editing.reform(|_| false),
    }
}

/// Types one level of indentation, or moves the selected lines in or out by one.
fn indent(field: &HtmlTextAreaElement, is_outward: bool) {
    let [before, selected, after] = around_selection(field);
    let level = if field.value().contains("\n\t") { "\t" } else { SPACES };
    if !is_outward && !selected.contains('\n') {
        return insert(level);
    }
    let (earlier, head) = before.split_at(before.rfind('\n').map_or(0, |end| end + 1));
    let tail = after.split('\n').next().filter(|_| !selected.ends_with('\n')).unwrap_or_default();
    let lines = [head, &selected, tail].concat();
    let shift = |line: &str| match is_outward {
        true => outdented(line).to_owned(),
        false if line == "\n" => line.into(),
        false => [level, line].concat(),
    };
    let shifted: String = lines.split_inclusive('\n').map(shift).collect();
    if shifted == lines {
        return;
    }
    let length = |text: &str| text.encode_utf16().count() as u32;
    let (start, end) = (length(earlier), length(earlier) + length(&shifted));
    field.set_selection_range(start, start + length(&lines)).ok();
    insert(&shifted);
    let caret = end.saturating_sub(length(tail)).max(start);
    let [start, end] = if selected.is_empty() { [caret; 2] } else { [start, end] };
    field.set_selection_range(start, end).ok();
}

fn outdented(line: &str) -> &str {
    let spaces = line.bytes().take(SPACES.len()).take_while(|&byte| byte == b' ').count();
    line.strip_prefix('\t').unwrap_or(&line[spaces..])
}
