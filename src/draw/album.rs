//! Any view of a run at any step, drawn for a file rather than for a screen.

use super::{Drawing, GraphOptions, Light, Scene, Sheet, Sheets, Viewport, structure};
use crate::layout::Rect;
use crate::listing::Row;
use crate::steps::{Moment, RowOptions, Story};

/// The most that an excerpt shows of a sheet, each way from its middle, and of the program.
const EXCERPT_REACH: i32 = 380;
const EXCERPT_ROWS: usize = 36;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Graph,
    Dominators,
    Intervals,
    Structure,
}

impl View {
    pub const ALL: [Self; 4] = [Self::Graph, Self::Dominators, Self::Intervals, Self::Structure];

    /// Its name on the command line and in file names.
    pub fn name(self) -> &'static str {
        ["graph", "dominators", "intervals", "structure"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Control-flow graph", "Dominator tree", "Order and intervals", "Structure"][self as usize]
    }
}

pub struct Album<'a> {
    pub story: &'a Story,
    sheets: Sheets,
    rows: RowOptions,
}

impl<'a> Album<'a> {
    pub fn new(story: &'a Story, graph: &GraphOptions, rows: RowOptions) -> Self {
        Self { story, sheets: Sheets::with(story, graph), rows }
    }

    /// All of a view, in full detail.
    pub fn whole(&self, view: View, moment: &Moment, light: &Light) -> Drawing {
        let scene = Scene { story: self.story, moment, light };
        match self.sheet(view, moment) {
            Some(sheet) => scene.draw(sheet, Viewport::Whole(sheet.bounds())),
            None => {
                let rows = moment.rows(self.story, self.rows);
                structure(scene, &rows, 0..rows.len())
            }
        }
    }

    /// As much of a view as can be read on a third of a page, around what is lit.
    pub fn excerpt(&self, view: View, moment: &Moment, light: &Light) -> Drawing {
        let scene = Scene { story: self.story, moment, light };
        let Some(sheet) = self.sheet(view, moment) else {
            let rows = moment.rows(self.story, self.rows);
            let find = |subject| rows.iter().position(|row: &Row| row.subject == subject);
            let lit = light.brightest().take(8).find_map(find).unwrap_or(0);
            let end = (lit + EXCERPT_ROWS / 2).max(EXCERPT_ROWS).min(rows.len());
            return structure(scene, &rows, end.saturating_sub(EXCERPT_ROWS)..end);
        };
        let bounds = sheet.bounds();
        let lit = light.brightest().find_map(|it| sheet.locate_start(self.story, it));
        let (x, y) = (bounds.width() / 2, bounds.height() / 2);
        let (x, y) = (x.min(EXCERPT_REACH), y.min(EXCERPT_REACH));
        let top = Rect { bottom: bounds.top, ..bounds };
        let middle = bounds.grown(-x, -y).clamp(lit.unwrap_or(top).centre());
        scene.draw(sheet, Viewport::Whole(Rect::at(middle).grown(x, y)))
    }

    fn sheet(&self, view: View, moment: &Moment) -> Option<Sheet<'_>> {
        match view {
            View::Graph => Some(Sheet::Graph(self.sheets.graph(moment))),
            View::Dominators => Some(Sheet::Tree(&self.sheets.tree)),
            View::Intervals => Some(Sheet::Intervals(&self.sheets.intervals)),
            View::Structure => None,
        }
    }
}
