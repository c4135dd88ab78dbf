//! One question being answered, in an exercise or on a page of a lesson.

use super::views;
use crate::browser;
use crate::components::{sentence, with_terms};
use crate::state::{Action, ByAddress, Pane, State};
use crate::widgets::grouped;
use std::rc::Rc;
use structurizer::story::Story;
use structurizer::teach::exercise::{Kind, Question, Task, Verdict};
use structurizer::trace::{Phrase, Sentence, Subject};
use structurizer::view::draw::Overlay;
use web_sys::Element;
use yew::prelude::*;

/// The most choices that have a button. The views have them all.
const BUTTONS: usize = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AnswerOutcome {
    /// At the first attempt.
    Right,
    Corrected,
    Shown,
}

#[derive(Clone, Copy)]
pub enum Attempt {
    Pick(Subject),
    Check,
    Show,
}

#[derive(Clone)]
pub struct Quiz {
    pub task: Rc<Task>,
    picked: Vec<Subject>,
    verdict: Option<Rc<Verdict>>,
    pub has_erred: bool,
    /// There is one once the question is settled.
    pub outcome: Option<AnswerOutcome>,
}

impl Quiz {
    /// Asks, and sets the views so that they do not answer.
    pub fn ask(question: Question, state: &mut State) -> Option<Self> {
        let task = Rc::new(Task::new(state.story()?, question));
        let panes: &[_] = match question.kind() {
            Kind::Trampolines | Kind::Launchers => &[Pane::Graph, Pane::Structure],
            _ => &[Pane::Graph],
        };
        views::set(state, panes, task.step);
        state.apply(Action::Fold(crate::state::FoldCommand::Nothing));
        Some(Self { task, picked: Vec::new(), verdict: None, has_erred: false, outcome: None })
    }

    pub fn attempt(&mut self, attempt: Attempt, state: &mut State) {
        state.apply(Action::Select(None));
        let Some(story) = state.story().filter(|_| self.outcome.is_none()) else { return };
        match attempt {
            Attempt::Pick(subject) if self.task.is_single() => self.picked = vec![subject],
            Attempt::Pick(subject) => {
                match self.picked.iter().position(|&picked| picked == subject) {
                    Some(index) => _ = self.picked.remove(index),
                    None => self.picked.insert(0, subject),
                }
                return self.verdict = None;
            }
            Attempt::Check => {}
            Attempt::Show => self.picked.clone_from(&self.task.answer),
        }
        let verdict = self.task.judge(story, &self.picked);
        self.has_erred |= !verdict.is_right;
        self.outcome = verdict.is_right.then_some(match attempt {
            Attempt::Show => AnswerOutcome::Shown,
            _ if self.has_erred => AnswerOutcome::Corrected,
            _ => AnswerOutcome::Right,
        });
        self.verdict = Some(verdict.into());
    }

    /// What going on means while the question is open: fresh picks are checked, or else it gives up.
    pub fn onwards(&self) -> Option<Attempt> {
        self.outcome.is_none().then_some(if self.awaits_check() {
            Attempt::Check
        } else {
            Attempt::Show
        })
    }

    pub fn awaits_check(&self) -> bool {
        !self.picked.is_empty() && self.verdict.is_none()
    }

    pub fn pick(&self, subject: Subject) -> Option<Attempt> {
        self.task.choices.contains(&subject).then_some(Attempt::Pick(subject))
    }

    /// `b` visits the blocks in their order, which may be the answer.
    pub fn swallow_stepping(key: &str) -> Option<Action> {
        matches!(key, "b" | "B").then_some(Action::Pass).or_else(|| views::swallow_stepping(key))
    }

    pub fn overlay(&self) -> Overlay {
        let mut overlay = self.task.given.clone();
        let mistake = self.verdict.as_ref().and_then(|verdict| verdict.mistake);
        let lit = if self.task.is_single() { &mut overlay.witnesses } else { &mut overlay.focus };
        lit.splice(..0, self.picked.iter().copied().filter(|&choice| Some(choice) != mistake));
        for &choice in &self.picked {
            let mark = match self.outcome {
                Some(_) => "✓",
                None if Some(choice) == mistake => "✗",
                None => "?",
            };
            overlay.badges.insert(choice, mark.into());
        }
        if let Some(verdict) = &self.verdict {
            overlay.witnesses.extend(&verdict.witnesses);
        }
        overlay
    }

    pub fn prompt(&self) -> Html {
        sentence(&self.task.prompt)
    }

    /// The choices, the verdict and the rule. `onwards` stands beside the verdict once it is right.
    pub fn view(&self, story: &Story, on: &Callback<Attempt>, onwards: Html) -> Html {
        let (choices, is_open) = (&self.task.choices, self.outcome.is_none());
        let attempt = |attempt| on_single_click(on.reform(move |_| attempt));
        let choice = |&choice: &Subject| {
            let is_picked = self.picked.contains(&choice);
            let on = on.clone();
            let onkeydown = move |press: KeyboardEvent| {
                if is_picked && press.key() == "Enter" {
                    press.prevent_default();
                    on.emit(Attempt::Check);
                }
            };
            // A click leaves the focus where it is, so that Enter checks and does not click again.
            html! {
                <button class="outlined toggle" aria-pressed={is_picked.to_string()} data-choice=""
                    onclick={attempt(Attempt::Pick(choice))} {onkeydown}
                    onmousedown={|press: MouseEvent| press.prevent_default()}>
                    { Task::label(story, choice) }
                </button>
            }
        };
        let (class, lead) = match (&self.verdict, self.outcome) {
            (None, _) => ("", ""),
            (_, Some(AnswerOutcome::Shown)) => ("shown", "The answer is ticked."),
            (_, Some(_)) => ("right", "✓ Right."),
            (Some(verdict), None) if verdict.mistake.is_some() => {
                ("wrong", "✗ Not quite. Try again.")
            }
            _ => ("wrong", "✗ Something is missing."),
        };
        html! {
            <QuizFocus task={ByAddress(self.task.clone())} {is_open}>
                <p class="muted hint">
                    { if self.task.is_single() { "Click it in the graph, or here." } else { "Click them in the views or here, then check." } }
                </p>
                <div class="choices" role="group" aria-label="Choices">{ for choices.iter().take(BUTTONS).map(choice) }</div>
                if choices.len() > BUTTONS {
                    <p class="muted">{ grouped(choices.len() - BUTTONS) }{ " more are in the views. Enter picks what is selected there." }</p>
                }
                <div class="actions">
                    if !is_open { { onwards } }
                    if is_open && !self.task.is_single() {
                        <button class="primary" onclick={attempt(Attempt::Check)}>{ "Check" }</button>
                    }
                    if is_open { <button class="outlined" onclick={attempt(Attempt::Show)}>{ "Show the answer" }</button> }
                </div>
                <div class={classes!("feedback", class)} role="status">
                    if let Some(verdict) = &self.verdict { <strong>{ lead }</strong>{ sentence(&inert(&verdict.reason)) } }
                </div>
                <p class="rule"><strong>{ "The rule. " }</strong>{ with_terms(self.task.question.kind().rule()) }</p>
            </QuizFocus>
        }
    }
}

/// Passes over the second click of a double click, which lands on whatever the first one brought.
pub fn on_single_click(onclick: Callback<MouseEvent>) -> Callback<MouseEvent> {
    Callback::from(move |click: MouseEvent| {
        if click.detail() < 2 {
            onclick.emit(click);
        }
    })
}

#[derive(Properties, PartialEq)]
struct QuizFocusProps {
    task: ByAddress<Task>,
    is_open: bool,
    children: Html,
}

/// Brings the keyboard to a new question, and to the way onwards once that is settled.
#[component]
fn QuizFocus(QuizFocusProps { task, is_open, children }: &QuizFocusProps) -> Html {
    let node = use_node_ref();
    use_effect_with((node.clone(), task.clone(), *is_open), |(node, _, is_open)| {
        let Some(quiz) = node.cast::<Element>() else { return };
        let onwards = quiz.query_selector(".primary").ok().flatten().filter(|_| !is_open);
        if !matches!(
            browser::document().query_selector(".field:focus, textarea:focus"),
            Ok(Some(_))
        ) {
            browser::focus(&onwards.unwrap_or(quiz));
        }
    });
    html! { <div ref={node} class="quiz" tabindex="-1">{ children.clone() }</div> }
}

/// The same words with nothing to click, since a click would be an answer.
fn inert(sentence: &Sentence) -> Sentence {
    let phrase = |phrase: &Phrase| match phrase {
        Phrase::Subject(text, _) => Phrase::Code(text.clone()),
        other => other.clone(),
    };
    Sentence(sentence.0.iter().map(phrase).collect())
}
