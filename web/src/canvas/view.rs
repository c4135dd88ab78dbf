//! A drawing that can be moved, zoomed and pointed at.

use super::camera::{Camera, Pair, pair};
use super::figures::{self, Figures};
use super::input::{self, Input, Listeners, ZOOM_STEP};
use super::minimap::Minimap;
use super::picture::Picture;
use super::pointers::Pointers;
use super::steering::Steering;
use crate::input::Choice;
use crate::state::Same;
use crate::widgets::{Icon, icon_button};
use std::rc::Rc;
use structurizer::ir::BlockId;
use structurizer::steps::Subject;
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
pub struct Props {
    pub picture: Picture,
    /// Tells one function from another. An edit keeps it, and so keeps the camera.
    pub function: (u32, Choice),
    pub on_select: Callback<Option<Subject>>,
    /// A click, which a mode may take.
    pub on_pick: Callback<Option<Subject>>,
    pub on_fold: Callback<BlockId>,
}

#[derive(Default)]
pub struct View {
    node: NodeRef,
    listeners: Option<Listeners>,
    steering: Steering,
    pointers: Pointers,
    drawing: Drawing,
    /// The same, as the browser gets it.
    merged: Rc<Drawing>,
    /// What `drawing` covers, unless it is out of date.
    drawn: Option<Viewport>,
    overview: Option<Rc<Drawing>>,
    hovered: Option<Subject>,
    /// What the last press was on. It is in sight already when it becomes the selection.
    pressed: Option<Subject>,
}

impl Component for View {
    type Message = Input;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn update(&mut self, context: &Context<Self>, input: Input) -> bool {
        let looks = |view: &Self| (view.steering.camera, view.hovered, view.pointers.is_dragging());
        let before = looks(self);
        self.obey(context.props(), input);
        self.refresh(context);
        before != looks(self)
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props) -> bool {
        let (picture, before) = (&context.props().picture, &old.picture);
        if picture == before {
            return false;
        }
        if !picture.has_same_sheet(before) {
            self.overview = None;
            if context.props().function == old.function {
                self.steering.change_sheet(before, picture);
            } else {
                self.steering.go_home(picture);
            }
        }
        let is_new = picture.selection != before.selection;
        if is_new && picture.selection.is_some() && picture.selection != self.pressed {
            self.steering.follow(picture, true);
        } else if picture.moment.step != before.moment.step || picture.overlay != before.overlay {
            self.steering.follow(picture, false);
        }
        self.pressed.take_if(|&mut pressed| picture.selection != Some(pressed));
        self.drawn = None;
        self.refresh(context);
        true
    }

    fn rendered(&mut self, context: &Context<Self>, is_first: bool) {
        if let Some(element) = self.node.cast::<Element>().filter(|_| is_first) {
            self.listeners = Some(Listeners::new(&element, &context.link().callback(|it| it)));
            context.link().send_message(Input::Resize(input::size(&element)));
        }
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let (picture, camera) = (&context.props().picture, self.steering.camera);
        let [x, y] = camera.over(pair(self.drawing.origin));
        let transform = format!("translate({x} {y}) scale({})", camera.scale);
        let hovered = self.hovered.and_then(|subject| {
            self.drawing.figures.iter().find(|figure| figure.subject == Some(subject))
        });
        let cursor =
            if self.pointers.is_dragging() { Some("dragged") } else { hovered.map(|_| "pointing") };
        let edge = hovered.filter(|figure| matches!(figure.subject, Some(Subject::Edge(_))));
        let is_whole = camera.sight().holds(picture.sheet().bounds());
        let button = |icon, label: &str, input: Input| {
            let label = format!("{label}: {}", picture.pane.title());
            icon_button(icon, &label, Some(context.link().callback(move |_| input)))
        };
        html! {
            <>
                <div ref={&self.node} class={classes!("canvas", cursor, is_whole.then_some(input::WHOLE))}
                    tabindex="0" role="img" aria-label={format!("Drawing: {}", picture.pane.title())}
                    title={hovered.and_then(|figure| tooltip(picture, figure))}>
                    <svg class="drawing">
                        <g {transform}>
                            <Figures drawing={Same(self.merged.clone())} />
                            if let Some(edge) = edge { <g class={classes!(edge.class(), "hovered")}>{ figures::shapes(edge) }</g> }
                        </g>
                    </svg>
                </div>
                if let Some(minimap) = self.minimap(context) { { minimap } }
                <div class="zoom">
                    { button(ZOOM_OUT, "Zoom out", Input::Zoom(1.0 / ZOOM_STEP, None)) }
                    { button(ZOOM_IN, "Zoom in", Input::Zoom(ZOOM_STEP, None)) }
                    { button(FIT, "Fit", Input::Fit) }
                </div>
            </>
        }
    }
}

impl View {
    fn obey(&mut self, props: &Props, input: Input) {
        let (picture, steering) = (&props.picture, &mut self.steering);
        let (camera, bounds) = (steering.goal(), picture.sheet().bounds());
        let middle: Pair = camera.size.map(|size| size / 2.0);
        let fold = |subject: Option<Subject>| {
            subject.and_then(|it| picture.fold_at(it)).map(|head| props.on_fold.emit(head))
        };
        match input {
            Input::Resize(size) => steering.resize(size, picture),
            Input::Frame(time) => steering.advance(time),
            Input::Pan(by) => steering.steer(camera.panned(by), bounds, false),
            Input::Zoom(factor, at) => {
                let zoomed = camera.zoomed(factor, at.unwrap_or(middle), bounds);
                steering.steer(zoomed, bounds, at.is_none());
            }
            Input::Fit => steering.fit(picture),
            Input::Look(centre) => steering.steer(Camera { centre, ..camera }, bounds, false),
            Input::Press(id, at) => {
                self.pointers.press(id, at);
                self.pressed = self.subject_at(at);
            }
            Input::Move(id, at) => match self.pointers.drag(id, at) {
                Some(motion) => {
                    let moved = steering.camera.panned(motion.by);
                    steering.steer(
                        moved.zoomed(motion.factor, motion.around, bounds),
                        bounds,
                        false,
                    );
                    (self.hovered, self.pressed) = (None, None);
                }
                None => self.hovered = self.subject_at(at),
            },
            Input::Release(id) => {
                if self.pointers.release(id) {
                    props.on_pick.emit(self.pressed);
                    if let Some(Subject::Edge(edge)) = self.pressed {
                        steering.travel(picture, edge);
                    }
                }
            }
            Input::Cancel(id) => _ = self.pointers.release(id),
            Input::Leave => self.hovered = None,
            Input::DoubleClick(at) => {
                if fold(self.pressed).is_none() && self.pressed.is_none() {
                    steering.steer(
                        camera.zoomed((0.8 / camera.scale).max(2.0), at, bounds).filled_by(bounds),
                        bounds,
                        true,
                    );
                }
            }
            Input::Fold => _ = fold(picture.selection),
            Input::NextEdge => {
                let next = picture.next_edge().map(Subject::Edge);
                props
                    .on_select
                    .emit(next.or(picture.selection).or(Some(Subject::Block(BlockId::ENTRY))));
            }
            Input::Travel => {
                if let Some(Subject::Edge(edge)) = picture.selection {
                    self.pressed = Some(Subject::Block(edge.to));
                    props.on_select.emit(self.pressed);
                    steering.travel(picture, edge);
                }
            }
        }
    }

    /// Draws again if the camera has left what is drawn, and keeps a glide going.
    fn refresh(&mut self, context: &Context<Self>) {
        let (picture, camera) = (&context.props().picture, self.steering.camera);
        if self.drawn.replace(camera.viewport()) != self.drawn {
            self.drawing = picture.scene().draw(picture.sheet(), camera.viewport());
            self.merged = self.drawing.merged().into();
        }
        if self.needs_minimap(picture) {
            self.overview.get_or_insert_with(|| picture.sheet().overview(picture.story()).into());
        }
        if let Some(glide) = &mut self.steering.glide {
            glide.await_frame(context.link().callback(Input::Frame));
        }
    }

    fn subject_at(&self, at: Pair) -> Option<Subject> {
        let camera = self.steering.camera;
        let [x, y] = camera.under(at).map(|value| value as i32);
        self.drawing.figure_at(Point::new(x, y), (SLACK / camera.scale) as i32)?.subject
    }

    fn needs_minimap(&self, picture: &Picture) -> bool {
        let camera = self.steering.camera;
        camera.fitting(picture.sheet().bounds()).scale < camera.scale * 0.7 && !picture.is_early()
    }

    fn minimap(&self, context: &Context<Self>) -> Option<Html> {
        let (picture, camera) = (&context.props().picture, self.steering.camera);
        let overview = Same(self.overview.clone().filter(|_| self.needs_minimap(picture))?);
        let lit = picture.places(picture.selection.is_some()).first().copied();
        Some(html! {
            <Minimap {overview} {lit} bounds={picture.sheet().bounds()} sight={camera.sight()}
                pane={camera.size} on_look={context.link().callback(Input::Look)} />
        })
    }
}

fn tooltip(picture: &Picture, figure: &Figure) -> Option<String> {
    let Subject::Edge(edge) = figure.subject? else { return figure.name.clone() };
    let names = picture.story().names();
    Some(format!("{} → {}", names.block(edge.from), names.block(edge.to)))
}
