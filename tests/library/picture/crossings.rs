//! Counts crossings from geometry alone, so that any program's drawing is judged alike.

pub type Line = Vec<[f64; 2]>;

/// The points at which one line passes through another, for each pair of lines.
///
/// Lines that only touch or run together do not cross. A line that passes through a bundle crosses
/// every line in it.
pub fn count(lines: &[Line]) -> usize {
    let mut segments: Vec<_> = (lines.iter().enumerate())
        .flat_map(|(owner, line)| line.windows(2).map(move |ends| (owner, ends[0], ends[1])))
        .map(|(owner, a, b)| if a[1] <= b[1] { (owner, a, b) } else { (owner, b, a) })
        .collect();
    segments.sort_by(|a, b| a.1[1].total_cmp(&b.1[1]));
    let crossings_below = |(index, &(owner, a, b)): (usize, &(usize, [f64; 2], [f64; 2]))| {
        let near = segments[index + 1..].iter().take_while(|other| other.1[1] <= b[1]);
        near.filter(|&&(other, c, d)| other != owner && parts(a, b, c, d) && parts(c, d, a, b))
            .count()
    };
    segments.iter().enumerate().map(crossings_below).sum()
}

/// Whether `c` and `d` lie on opposite sides of the line through `a` and `b`.
fn parts(a: [f64; 2], b: [f64; 2], c: [f64; 2], d: [f64; 2]) -> bool {
    let side = |[x, y]: [f64; 2]| (b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0]);
    side(c) * side(d) < 0.0
}

pub fn lines_of(layout: &structurizer::view::layout::GraphLayout) -> Vec<Line> {
    let corners = |&route| layout.points(route).iter().map(|it| [it.x, it.y].map(f64::from));
    layout.routes().iter().map(|route| corners(route).collect()).collect()
}
