//! Where the letters of branches and the values of cases stand beside their edges.

use super::{GraphLayout, Point, Rect, Route, Size};
use crate::ir::BlockId;
use foldhash::HashMap;

/// How far along its edge a letter may stand: beside the block, or past one loop's border or more.
const LETTER_DISTANCES: [i32; 5] = [8, 14, 23, 32, 41];
/// A letter avoids the borders of so many loops. To look at all around it would be quadratic.
const MOST_REGIONS: usize = 32;
/// How far a case may move from its usual place. It looks further only if it has to.
const REACHES: [i32; 2] = [24, 96];
const STEP: usize = 4;
/// Where more edges than this pass near a case, it does not try to avoid the rest.
const MOST_ROUTES: usize = 48;
/// In a larger graph cases avoid no lines, as finding those would take as long as the layout.
const LARGEST_GRAPH: usize = 2000;
/// The side of the squares by which placed cases are found.
const CELL: i32 = 256;

/// A place for one letter, on the side of an edge's start that its block's other edge leaves free.
pub fn letter(layout: &GraphLayout, route: Route) -> Point {
    let points = layout.points(route);
    let (start, next) = (points[0], points[1]);
    let is_left = next.x < layout.blocks[route.edge.from].centre().x;
    let place = |distance: i32| {
        let near = start.towards(next, distance);
        let turn = points.get(2).filter(|_| distance > LETTER_DISTANCES[0]);
        match (start.y == next.y, turn.map_or(is_left, |turn| turn.x > next.x)) {
            // An edge that climbs comes back above its start, at once if its block loops alone.
            (true, _) if points[2].y < start.y => near.moved(0, 8),
            (true, _) => near.moved(0, -7),
            (false, true) => near.moved(-7, 0),
            (false, false) => near.moved(7, 0),
        }
    };
    let is_off_borders = |&at: &Point| {
        let letter = letter_box(at);
        layout.region_index.within(letter).take(MOST_REGIONS).all(|it| it.rect.holds(letter))
    };
    let places = LETTER_DISTANCES.map(place);
    places.into_iter().find(is_off_borders).unwrap_or(places[0])
}

fn letter_box(middle: Point) -> Rect {
    Rect::at(middle).grown(4, 4)
}

/// Places the cases of switches one by one, each clear of those before it.
pub struct CasePlacer<'a, F> {
    layout: &'a GraphLayout,
    has_letters: F,
    /// Each case under every square that it meets.
    placed: HashMap<Point, Vec<Rect>>,
}

impl<'a, F: Fn(BlockId) -> bool> CasePlacer<'a, F> {
    pub fn new(layout: &'a GraphLayout, has_letters: F) -> Self {
        Self { layout, has_letters, placed: HashMap::default() }
    }

    /// The middle of the left side of a case's text.
    pub fn place(&mut self, route: Route, width: i32) -> Point {
        let usual = usual_place(self.layout.points(route), width);
        let mut best = (self.surroundings(text_box(usual, width)).flaws(usual, width), usual);
        for reach in REACHES {
            if best.0 != Flaws::default() {
                best = self.improve(best, route, width, usual, reach);
            }
        }
        // With a gap, so that two cases do not read as one.
        let taken = text_box(best.1, width).grown(3, 0);
        cells(taken).for_each(|cell| self.placed.entry(cell).or_default().push(taken));
        best.1
    }

    /// The place with the least flaws along the edge, and of those the nearest to the usual one.
    fn improve(
        &self,
        mut best: (Flaws, Point),
        route: Route,
        width: i32,
        usual: Point,
        reach: i32,
    ) -> (Flaws, Point) {
        let area = Rect::at(usual).grown(reach, reach);
        let mut places = Vec::from_iter(places_along(self.layout.points(route), area, width));
        places.sort_by_key(|(_, start)| start.distance(usual));
        let near = self.surroundings(area.grown(width + 5, 12));
        for (anchor, start) in places {
            let is_astray = near
                .wires
                .iter()
                .any(|&(other, wire)| other.edge != route.edge && wire.meets(Rect::at(anchor)));
            let flaws = Flaws { is_astray, ..near.flaws(start, width) };
            if flaws < best.0 {
                best = (flaws, start);
            }
            if flaws == Flaws::default() {
                break;
            }
        }
        best
    }

    fn surroundings(&self, area: Rect) -> Surroundings {
        let layout = self.layout;
        let cases = cells(area).filter_map(|cell| self.placed.get(&cell)).flatten();
        let mut solids = Vec::from_iter(cases.copied());
        let reach = LETTER_DISTANCES[LETTER_DISTANCES.len() - 1] + 4;
        for block in layout.block_index.within(area.grown(reach, reach)) {
            solids.push(layout.blocks[block]);
            if (self.has_letters)(block) {
                let routes = layout.routes_from(block).iter();
                solids.extend(routes.map(|&route| letter_box(letter(layout, route))));
            }
        }
        let most = if layout.routes().len() <= LARGEST_GRAPH { MOST_ROUTES } else { 0 };
        let wires = layout.route_index.within(area).take(most).flat_map(|route| {
            layout.points(route).windows(2).map(move |ends| (route, Rect::through(ends)))
        });
        Surroundings { solids, wires: wires.filter(|(_, wire)| wire.meets(area)).collect() }
    }
}

/// What is wrong with a place for a case, the worst first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Flaws {
    overlaps: bool,
    /// It has moved to where other edges run with its own, and might be taken for theirs.
    is_astray: bool,
    is_struck_through: bool,
}

struct Surroundings {
    /// Blocks, letters and cases.
    solids: Vec<Rect>,
    /// The straight stretches of edges.
    wires: Vec<(Route, Rect)>,
}

impl Surroundings {
    fn flaws(&self, start: Point, width: i32) -> Flaws {
        let text = text_box(start, width);
        Flaws {
            overlaps: self.solids.iter().any(|solid| solid.meets(text)),
            is_astray: false,
            is_struck_through: self.wires.iter().any(|(_, wire)| wire.meets(text)),
        }
    }
}

/// The room that a case takes.
pub fn text_box(start: Point, width: i32) -> Rect {
    Rect::new(start.x, start.y, Size::new(width, 0)).grown(0, 5)
}

fn cells(area: Rect) -> impl Iterator<Item = Point> {
    let span = |low: i32, high: i32| low.div_euclid(CELL)..=high.div_euclid(CELL);
    span(area.top, area.bottom)
        .flat_map(move |y| span(area.left, area.right).map(move |x| Point::new(x, y)))
}

/// The cases share their start, so each is named where it has left the others.
fn usual_place(points: &[Point], width: i32) -> Point {
    match *points {
        [start, turn, ..] if start.y == turn.y => {
            start.moved(if turn.x < start.x { -width - 2 } else { 1 }, 9)
        }
        [_, turn, end, next, ..] if next.y < end.y => turn.moved(6, -7),
        [_, _, corner, ..] => corner.moved(7, 8),
        _ => points[1].moved(7, -7),
    }
}

/// Points of a line within an area, each with the start of a text on either side of it.
fn places_along(points: &[Point], area: Rect, width: i32) -> impl Iterator<Item = (Point, Point)> {
    let stretches = points.windows(2).filter(move |ends| Rect::through(ends).meets(area));
    stretches.flat_map(move |ends| {
        let (from, to) = (area.clamp(ends[0]), area.clamp(ends[1]));
        let sides = if ends[0].x == ends[1].x {
            [(5, 0), (-width - 4, 0)]
        } else {
            [(-width / 2, -7), (-width / 2, 7)]
        };
        let anchors = (3..from.distance(to)).step_by(STEP).map(move |it| from.towards(to, it));
        anchors.flat_map(move |anchor| sides.map(|(x, y)| (anchor, anchor.moved(x, y))))
    })
}
