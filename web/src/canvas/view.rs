//! A drawing that can be moved, zoomed and pointed at.

use super::camera::{Camera, Pair, pair};
use super::content::PaneContent;
use super::control::CameraControl;
use super::figures::{self, Figures};
use super::gestures::{self, Gesture, Listeners, ZOOM_STEP};
use super::minimap::Minimap;
use super::pointers::Pointers;
use crate::input::Choice;
use crate::state::{ByAddress, Pane};
use crate::widgets::{Icon, icon_button};
use std::rc::Rc;
use structurizer::ir::BlockId;
use structurizer::trace::Subject;
use structurizer::view::draw::{Drawing, Figure, Viewport};
use structurizer::view::layout::Point;
use web_sys::Element;
use yew::prelude::*;

/// How many pixels a pointer may miss by.
const SLACK: f64 = 6.0;
const ZOOM_IN: Icon = Icon("M8 3.5v9M3.5 8h9");
const ZOOM_OUT: Icon = Icon("M3.5 8h9");
const FIT: Icon = Icon("M3 6V3h3M10 3h3v3M13 10v3h-3M6 13H3v-3");

#[derive(Properties, PartialEq)]
pub struct CanvasProps {
    pub content: PaneContent,
    /// Tells one function from another. An edit keeps it, and so keeps the camera.
    pub function: (u32, Choice),
    pub on_select: Callback<Option<Subject>>,
    /// A click, which a mode may take.
    pub on_pick: Callback<Option<Subject>>,
    pub on_fold: Callback<BlockId>,
}

#[derive(Default)]
pub struct Canvas {
    node: NodeRef,
    listeners: Option<Listeners>,
    control: CameraControl,
    pointers: Pointers,
    drawing: Drawing,
    /// The same, as the browser gets it.
    merged: Rc<Drawing>,
    /// What `drawing` covers, unless it is out of date.
    drawn: Option<Viewport>,
    overview: Option<Rc<Drawing>>,
    /// A pointer has been over it.
    is_visited: bool,
    hovered: Option<Subject>,
    /// What the last press was on. It is in sight already when it becomes the selection.
    pressed: Option<Subject>,
}

impl Component for Canvas {
    type Message = Gesture;
    type Properties = CanvasProps;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn update(&mut self, context: &Context<Self>, input: Gesture) -> bool {
        let looks = |view: &Self| {
            (view.control.camera, view.hovered, view.pointers.is_dragging(), view.is_visited)
        };
        let before = looks(self);
        self.is_visited |= matches!(input, Gesture::Move(..) | Gesture::Press(..));
        self.obey(context.props(), input);
        self.refresh(context);
        before != looks(self)
    }

    fn changed(&mut self, context: &Context<Self>, old: &CanvasProps) -> bool {
        let (content, before) = (&context.props().content, &old.content);
        if content == before {
            return false;
        }
        if !content.has_same_diagram(before) {
            self.overview = None;
            if context.props().function == old.function {
                self.control.change_diagram(before, content);
            } else {
                self.control.go_home(content);
            }
        }
        let is_new = content.selection != before.selection;
        if is_new && content.selection.is_some() && content.selection != self.pressed {
            self.control.follow(content, true);
        } else if content.moment.step != before.moment.step || content.overlay != before.overlay {
            self.control.follow(content, false);
        }
        self.pressed.take_if(|&mut pressed| content.selection != Some(pressed));
        self.drawn = None;
        self.refresh(context);
        true
    }

    fn rendered(&mut self, context: &Context<Self>, is_first: bool) {
        if let Some(element) = self.node.cast::<Element>().filter(|_| is_first) {
            self.listeners = Some(Listeners::new(&element, &context.link().callback(|it| it)));
            context.link().send_message(Gesture::Resize(gestures::size(&element)));
        }
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (content, camera) = (&context.props().content, self.control.camera);
        let [x, y] = camera.over(pair(self.drawing.origin));
        let transform = format!("translate({x} {y}) scale({})", camera.scale);
        let hovered = self.hovered.and_then(|subject| {
            self.drawing.figures.iter().find(|figure| figure.subject == Some(subject))
        });
        let cursor =
            if self.pointers.is_dragging() { Some("dragged") } else { hovered.map(|_| "pointing") };
        let edge = hovered.filter(|figure| matches!(figure.subject, Some(Subject::Edge(_))));
        let is_whole = camera.sight().holds(content.diagram().bounds());
        let button = |icon, label: &str, input: Gesture| {
            let label = format!("{label}: {}", content.pane.title());
            icon_button(icon, &label, Some(context.link().callback(move |_| input)))
        };
        html! {
            <>
                <div ref={&self.node} class={classes!("canvas", cursor, is_whole.then_some(gestures::WHOLE))}
                    tabindex="0" role="img" aria-label={format!("Drawing: {}", content.pane.title())}
                    title={hovered.and_then(|figure| tooltip(content, figure))}>
                    <svg class="drawing">
                        <g {transform}>
                            <Figures drawing={ByAddress(self.merged.clone())} />
                            if let Some(edge) = edge { <g class={classes!(edge.class(), "hovered")}>{ figures::shapes(edge) }</g> }
                        </g>
                    </svg>
                </div>
                if let Some(minimap) = self.minimap(context) { { minimap } }
                <div class="zoom">
                    { button(ZOOM_OUT, "Zoom out", Gesture::Zoom(1.0 / ZOOM_STEP, None)) }
                    { button(ZOOM_IN, "Zoom in", Gesture::Zoom(ZOOM_STEP, None)) }
                    { button(FIT, "Fit", Gesture::Fit) }
                </div>
            </>
        }
    }
}

impl Canvas {
    fn obey(&mut self, props: &CanvasProps, input: Gesture) {
        let (content, control) = (&props.content, &mut self.control);
        let (camera, bounds) = (control.goal(), content.diagram().bounds());
        let middle: Pair = camera.size.map(|size| size / 2.0);
        let fold = |subject: Option<Subject>| {
            subject.and_then(|it| content.fold_at(it)).map(|head| props.on_fold.emit(head))
        };
        match input {
            Gesture::Resize(size) => control.resize(size, content),
            Gesture::Frame(time) => control.advance(time),
            Gesture::Pan(by) => control.steer(camera.panned(by), bounds, false),
            Gesture::Zoom(factor, at) => {
                let zoomed = camera.zoomed(factor, at.unwrap_or(middle), bounds);
                control.steer(zoomed, bounds, at.is_none());
            }
            Gesture::Fit => control.fit(content),
            Gesture::Look(centre) => control.steer(Camera { centre, ..camera }, bounds, false),
            Gesture::Press(id, at) => {
                self.pointers.press(id, at);
                self.pressed = self.subject_at(at);
            }
            Gesture::Move(id, at) => match self.pointers.drag(id, at) {
                Some(motion) => {
                    let moved = control.camera.panned(motion.by);
                    control.steer(
                        moved.zoomed(motion.factor, motion.around, bounds),
                        bounds,
                        false,
                    );
                    (self.hovered, self.pressed) = (None, None);
                }
                None => self.hovered = self.subject_at(at),
            },
            Gesture::Release(id) => {
                if self.pointers.release(id) {
                    props.on_pick.emit(self.pressed);
                    if let Some(Subject::Edge(edge)) = self.pressed {
                        control.travel(content, edge);
                    }
                }
            }
            Gesture::Cancel(id) => _ = self.pointers.release(id),
            Gesture::Leave => self.hovered = None,
            Gesture::DoubleClick(at) => {
                if fold(self.pressed).is_none() && self.pressed.is_none() {
                    control.steer(
                        camera.zoomed((0.8 / camera.scale).max(2.0), at, bounds).filled_by(bounds),
                        bounds,
                        true,
                    );
                }
            }
            Gesture::Fold => _ = fold(content.selection),
            Gesture::NextEdge => {
                let next = content.next_edge().map(Subject::Edge);
                props
                    .on_select
                    .emit(next.or(content.selection).or(Some(Subject::Block(BlockId::ENTRY))));
            }
            Gesture::Travel => {
                if let (Some(Subject::Edge(edge)), None) = (content.selection, &content.overlay) {
                    self.pressed = Some(Subject::Block(edge.to));
                    props.on_select.emit(self.pressed);
                    control.travel(content, edge);
                }
            }
        }
    }

    /// Draws again if the camera has left what is drawn, and keeps an animation going.
    fn refresh(&mut self, context: &Context<Self>) {
        let (content, camera) = (&context.props().content, self.control.camera);
        if self.drawn.replace(camera.viewport()) != self.drawn {
            self.drawing = content.scene().draw(content.diagram(), camera.viewport());
            self.merged = self.drawing.merged().into();
        }
        if self.needs_minimap(content) {
            self.overview.get_or_insert_with(|| content.diagram().overview(content.story()).into());
        }
        if let Some(animation) = &mut self.control.animation {
            animation.await_frame(context.link().callback(Gesture::Frame));
        }
    }

    fn subject_at(&self, at: Pair) -> Option<Subject> {
        let camera = self.control.camera;
        let [x, y] = camera.under(at).map(|value| value as i32);
        self.drawing.figure_at(Point::new(x, y), (SLACK / camera.scale) as i32)?.subject
    }

    /// The small panes show theirs only under a pointer, so it is not made before one comes.
    fn needs_minimap(&self, content: &PaneContent) -> bool {
        let camera = self.control.camera;
        camera.fitting(content.diagram().bounds()).scale < camera.scale * 0.7
            && !content.is_early()
            && (self.is_visited || content.pane == Pane::Graph)
    }

    fn minimap(&self, context: &Context<Self>) -> Option<Html> {
        let (content, camera) = (&context.props().content, self.control.camera);
        let overview = ByAddress(self.overview.clone().filter(|_| self.needs_minimap(content))?);
        let lit = content.places(content.selection.is_some()).first().copied();
        Some(html! {
            <Minimap {overview} {lit} bounds={content.diagram().bounds()} sight={camera.sight()}
                pane={camera.size} on_look={context.link().callback(Gesture::Look)} />
        })
    }
}

fn tooltip(content: &PaneContent, figure: &Figure) -> Option<String> {
    let Subject::Edge(edge) = figure.subject? else { return figure.name.clone() };
    let names = content.story().names();
    Some(format!("{} → {}", names.block(edge.from), names.block(edge.to)))
}
