//! The kept texts as part of a menu, where they are opened and forgotten.

use super::kept::KeptText;
use crate::browser;
use crate::input::TextFile;
use crate::state::{Action, Destination, use_dispatcher};
use crate::widgets::{Icon, counted, icon_button, menu_item};
use foldhash::{HashMap, HashSet};
use yew::prelude::*;

/// The most characters of a line that are quoted.
const EXCERPT: usize = 60;

#[derive(Properties, PartialEq)]
pub struct KeptListProps {
    /// What can be brought back. The menu's owner holds it, so that it outlasts the open menu.
    pub forgotten: UseStateHandle<Vec<KeptText>>,
}

#[component]
pub fn KeptList(KeptListProps { forgotten }: &KeptListProps) -> Html {
    let (dispatcher, footer) = (use_dispatcher(), use_node_ref());
    // The button that was pressed is gone, and would take the focus out of the menu with it.
    let listed = use_mut_ref(|| forgotten.len());
    use_effect_with((footer.clone(), forgotten.len()), move |(footer, count)| {
        let last = footer.cast::<web_sys::Element>().and_then(|it| it.last_element_child());
        last.filter(|_| listed.replace(*count) != *count).inspect(browser::focus);
    });
    let forget = |is_meant: Box<dyn Fn(&KeptText) -> bool>| {
        let forgotten = forgotten.clone();
        Callback::from(move |_| {
            let meant: Vec<_> = KeptText::all().into_iter().filter(&is_meant).collect();
            meant.iter().for_each(|kept| kept.id.forget());
            forgotten.set([&forgotten[..], &meant].concat());
        })
    };
    let undo = Callback::from({
        let forgotten = forgotten.clone();
        // Whatever no longer fits stays on offer.
        move |_| forgotten.set(forgotten.iter().filter(|kept| !kept.save()).cloned().collect())
    });
    let texts = distinct(KeptText::all());
    let rows = texts.iter().zip(excerpts(&texts)).map(|(kept, excerpt)| {
        let (opened, own) = (kept.clone(), identity(kept));
        let open = dispatcher.callback(move |_| {
            let (file, destination) = opened.clone().opening(Destination::default());
            Action::OpenAt(vec![file], destination)
        });
        let forget = forget(Box::new(move |other| identity(other) == own));
        let macros = kept.macros.to_text().map(|text| format!(", with {}", text.replace('\n', " ")));
        html! {
            <div class="kept">
                <button class="menu-item" onclick={open}>
                    <span>{ &kept.file.name }{ " " }<code>{ String::from_iter(excerpt.chars().take(EXCERPT)) }</code></span>
                    <small>{ counted(kept.file.text.lines().count(), "line") }{ ", " }{ local_time(kept.edited) }{ macros }</small>
                </button>
                <span class="stays">{ icon_button(Icon::CLOSE, "Forget this text", Some(forget)) }</span>
            </div>
        }
    });
    let lost = counted(distinct(forgotten.to_vec()).len(), "forgotten text");
    html! {
        if !texts.is_empty() || !forgotten.is_empty() {
            <h3>{ "Your edits" }</h3>
            <div>{ for rows }</div>
            <div ref={footer} class="stays">
                if !texts.is_empty() {
                    { menu_item("Forget these", "They are stored in this browser only", forget(Box::new(|_| true))) }
                }
                if !forgotten.is_empty() { { menu_item("Undo", &format!("Brings back {lost}"), undo) } }
            </div>
        }
    }
}

fn identity(kept: &KeptText) -> (TextFile, Option<String>) {
    (kept.file.clone(), kept.macros.to_text())
}

/// Two edits can lead to the same text, which is listed once.
fn distinct(mut texts: Vec<KeptText>) -> Vec<KeptText> {
    let mut seen = HashSet::default();
    texts.retain(|kept| seen.insert(identity(kept)));
    texts
}

/// For each text, the first of the lines that the fewest others have.
fn excerpts(texts: &[KeptText]) -> Vec<&str> {
    fn lines(kept: &KeptText) -> impl Iterator<Item = &str> {
        kept.file.text.lines().map(str::trim).filter(|line| !line.is_empty())
    }
    let mut holders = HashMap::<&str, usize>::default();
    for line in texts.iter().flat_map(|kept| HashSet::from_iter(lines(kept))) {
        *holders.entry(line).or_default() += 1;
    }
    texts.iter().map(|kept| lines(kept).min_by_key(|line| holders[line]).unwrap_or("")).collect()
}

fn local_time(milliseconds: u64) -> String {
    let time = js_sys::Date::new(&(milliseconds as f64).into());
    time.to_locale_string("default", &js_sys::Object::new()).into()
}
