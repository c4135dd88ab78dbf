//! A course analysis at one of its steps, and its tables.

use crate::components::panel;
use crate::state::{Action, Store};
use crate::widgets::grouped;
use std::rc::Rc;
use structurizer::ir::Diagnostic;
use structurizer::story::Story;
use structurizer::teach::course::{Cell, Course, Frame, Row, Table, Topic};
use web_sys::Element;
use yew::prelude::*;

/// The deepest that a tree in a table is indented.
const MAX_INDENT: usize = 8;

#[derive(Clone)]
pub struct CourseStep {
    pub topic: Topic,
    course: Rc<dyn Course>,
    pub step: usize,
    pub frame: Rc<Frame>,
}

impl CourseStep {
    pub fn new(story: &Story, topic: Topic, step: usize) -> Result<Self, Diagnostic> {
        let course = topic.record(story.names())?.into();
        let mut course = Self { topic, course, step, frame: Rc::default() };
        course.seek(story, step);
        Ok(course)
    }

    pub fn steps(&self) -> usize {
        self.course.steps()
    }

    /// Goes to a step, or to the last if it is past the end.
    pub fn seek(&mut self, story: &Story, step: usize) {
        self.step = step.min(self.steps() - 1);
        self.frame = self.course.frame(story.names(), self.step).into();
    }

    pub fn panel(&self, store: &Store, tools: Html) -> Html {
        let Frame { tables, legend, .. } = &*self.frame;
        let body = html! {
            <>
                <div class="tables">
                    { for tables.iter().filter(|it| it.total > 0).map(|it| table(store, self.topic, it)) }
                </div>
                if !legend.is_empty() { <p class="footnote">{ "On the blocks: " }{ *legend }{ "." }</p> }
            </>
        };
        panel(self.topic.title(), tools, body)
    }
}

fn table(store: &Store, topic: Topic, table: &Table) -> Html {
    let Table { columns, rows, first, total } = table;
    let range = format!(
        "Rows {} to {} of {}",
        grouped(first + 1),
        grouped(first + rows.len()),
        grouped(*total)
    );
    let current = rows.iter().position(|row| row.is_current).map(|index| first + index);
    html! {
        <FollowingTable {current}>
            <table class={topic.key()}>
                if rows.len() < *total { <caption>{ range }</caption> }
                <thead><tr>{ for columns.iter().map(|column| html! { <th scope="col">{ column }</th> }) }</tr></thead>
                <tbody>{ for rows.iter().map(|it| row(store, it)) }</tbody>
            </table>
        </FollowingTable>
    }
}

fn row(store: &Store, row: &Row) -> Html {
    let cell = |Cell { text, is_new }: &Cell| html! { <td>if *is_new { <mark>{ text }</mark> } else { { text } }</td> };
    let subject = row.subject;
    let is_selected = subject.is_some() && subject == store.selection;
    html! {
        <tr aria-current={row.is_current.then_some("step")} class={is_selected.then_some("selected")}
            onclick={store.callback(move |_| Action::Select(subject))}>
            <th scope="row" style={format!("--depth:{}", row.depth.min(MAX_INDENT))}>{ &row.cells[0].text }</th>
            { for row.cells[1..].iter().map(cell) }
        </tr>
    }
}

#[derive(Properties, PartialEq)]
struct FollowingTableProps {
    current: Option<usize>,
    children: Html,
}

/// Scrolls its table so that the current row stays in sight.
#[component]
fn FollowingTable(FollowingTableProps { current, children }: &FollowingTableProps) -> Html {
    let node = use_node_ref();
    use_effect_with((node.clone(), *current), |(node, _)| _ = reveal(node));
    html! { <div ref={node} class="following" tabindex="0">{ children.clone() }</div> }
}

fn reveal(node: &NodeRef) -> Option<()> {
    let scroller = node.cast::<Element>()?;
    let row = scroller.query_selector("[aria-current]").ok()??.get_bounding_client_rect();
    let sight = scroller.get_bounding_client_rect();
    if row.top() < sight.top() + 32.0 || row.bottom() > sight.bottom() {
        let spare = (sight.height() - row.height()).max(64.0);
        scroller.scroll_by_with_x_and_y(0.0, row.top() - sight.top() - spare / 2.0);
    }
    Some(())
}
