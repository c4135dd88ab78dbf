//! A scrolling list of equal rows, of which only those in sight exist.

use crate::browser::ResizeListener;
use std::cell::Cell;
use std::ops::Range;
use std::rc::Rc;
use web_sys::Element;
use yew::prelude::*;

/// Browsers cap an element's height. A taller list scrolls faster than its scroll bar.
const MAX_HEIGHT: f64 = 8_000_000.0;
/// Rows kept beyond each end, which hide the moment between a scroll and its redraw.
const SPARE_ROWS: usize = 6;
/// A list this short is drawn whole, so that screen readers and the browser's search see it all.
const WHOLE_ROWS: usize = 250;

#[derive(Clone, Copy, Default)]
struct ScrollArea {
    top: f64,
    height: f64,
}

#[derive(Clone)]
pub struct ListWindow {
    node: NodeRef,
    count: usize,
    row_height: f64,
    /// Where the element is scrolled to, or is about to be.
    viewport: Rc<Cell<ScrollArea>>,
    /// The rows that were last given keys, and what was added to their positions.
    keyed: Rc<Cell<(Range<usize>, isize)>>,
    redraw: UseForceUpdateHandle,
}

/// Follows a scrolling element, which the component must always draw with [`ListWindow::view`].
/// Its stylesheet finds the row height in the variable `--row`.
#[hook]
pub fn use_list_window(count: usize, row_height: u32) -> ListWindow {
    let (node, viewport) = (use_node_ref(), use_memo((), |()| Cell::default()));
    let (keyed, redraw) = (use_memo((), |()| Cell::default()), use_force_update());
    let window = ListWindow { node, count, row_height: row_height.into(), viewport, keyed, redraw };
    use_effect_with((), {
        let window = window.clone();
        move |()| {
            let element = window.node.cast::<Element>();
            let resize = move || {
                window.measure();
                window.redraw.force_update();
            };
            let listener = element.map(|it| ResizeListener::new(&it, resize));
            move || drop(listener)
        }
    });
    window
}

impl ListWindow {
    /// The rows to draw.
    pub fn rows(&self) -> Range<usize> {
        if self.count <= WHOLE_ROWS {
            return 0..self.count;
        }
        let sight = self.in_sight();
        sight.start.saturating_sub(SPARE_ROWS)..(sight.end + SPARE_ROWS).min(self.count)
    }

    /// The rows that can be seen, in whole or in part.
    pub fn in_sight(&self) -> Range<usize> {
        let first = (self.top() * self.speed() / self.row_height) as usize;
        let end = first + (self.viewport.get().height / self.row_height) as usize + 1;
        first.min(self.count)..end.min(self.count)
    }

    /// Gives the key of the row at a position, for lists whose rows differ in shape. A row that
    /// stays keeps its element, and after a far jump the new rows take over the old ones' elements.
    pub fn keys(&self) -> impl Fn(usize) -> isize + use<> {
        let (rows, (last, mut offset)) = (self.rows(), self.keyed.take());
        if rows.start >= last.end || last.start >= rows.end {
            offset += last.start as isize - rows.start as isize;
        }
        self.keyed.set((rows, offset));
        move |position| position as isize + offset
    }

    /// The scrolling element. `rows` are those of [`Self::rows`]; `overlay` spans the whole list.
    pub fn view(
        &self,
        class: &'static str,
        label: &'static str,
        rows: Html,
        overlay: Html,
    ) -> Html {
        let window = self.clone();
        html! {
            <div ref={&self.node} class={classes!("window", class)} role="group" aria-label={label}
                tabindex="0" style={format!("--row:{}px", self.row_height)}
                onscroll={move |_| window.measure()}>
                <div class="window-track" style={format!("height:{}px", self.height() as u32)}>
                    <div class="window-rows" style={format!("top:{}px", self.offset())}>{ rows }</div>
                    { overlay }
                </div>
            </div>
        }
    }

    /// Scrolls so that `rows` are in sight, or at least the first, unless they are already.
    pub fn reveal(&self, rows: Range<usize>) {
        let Some(element) = self.node.cast::<Element>() else { return };
        let (top, height) = (element.scroll_top().into(), element.client_height().into());
        if let Some(top) = self.top_showing(rows, ScrollArea { top, height }) {
            element.set_scroll_top(top as i32);
        }
        self.measure();
    }

    /// Puts a row at the top.
    pub fn scroll_to(&self, row: usize) {
        let top = row as f64 * self.row_height / self.speed();
        self.element().inspect(|element| element.set_scroll_top(top as i32));
        self.measure();
    }

    /// Makes this render for where [`Self::reveal`] is about to scroll, so that new rows are
    /// drawn and laid out once and not twice.
    pub fn anticipate(&self, rows: Range<usize>) {
        let now = self.viewport.get();
        self.top_showing(rows, now).inspect(|&top| self.viewport.set(ScrollArea { top, ..now }));
    }

    fn top_showing(
        &self,
        rows: Range<usize>,
        ScrollArea { top, height }: ScrollArea,
    ) -> Option<f64> {
        let top = top * self.speed();
        let [start, end] = [rows.start, rows.end].map(|row| row as f64 * self.row_height);
        let margin = ((height - (end - start)) / 2.0).max(self.row_height);
        let is_hidden = start < top || end + self.row_height > top + height;
        is_hidden.then(|| ((start - margin) / self.speed()).floor())
    }

    /// Scrolls sideways so that what starts `left` pixels in can be read, with a `margin` before it.
    pub fn reveal_column(&self, left: u32, margin: i32) {
        let Some(element) = self.element() else { return };
        let (offset, width) = (left as i32 - element.scroll_left(), element.client_width());
        if !(0..width / 2).contains(&offset) {
            element.set_scroll_left(if (left as i32) < width / 2 {
                0
            } else {
                left as i32 - margin
            });
        }
    }

    fn element(&self) -> Option<Element> {
        self.node.cast()
    }

    /// Where in the track the drawn rows start.
    fn offset(&self) -> i32 {
        (self.rows().start as f64 * self.row_height - self.top() * (self.speed() - 1.0)) as i32
    }

    /// Follows the element, and draws again if that shows other rows.
    fn measure(&self) {
        if let Some(element) = self.element() {
            let (top, height) = (element.scroll_top().into(), element.client_height().into());
            let drawn = (self.in_sight(), self.offset());
            self.viewport.set(ScrollArea { top, height });
            if drawn != (self.in_sight(), self.offset()) {
                self.redraw.force_update();
            }
        }
    }

    fn height(&self) -> f64 {
        (self.count as f64 * self.row_height).min(MAX_HEIGHT)
    }

    /// The scroll position, which may be out of date just after the list has shrunk.
    fn top(&self) -> f64 {
        let ScrollArea { top, height } = self.viewport.get();
        top.min(self.height() - height).max(0.0)
    }

    /// Pixels of the list for each pixel scrolled.
    fn speed(&self) -> f64 {
        let height = self.viewport.get().height;
        ((self.count as f64 * self.row_height - height) / (MAX_HEIGHT - height)).max(1.0)
    }
}
