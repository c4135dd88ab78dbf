//! Places as lines and columns.

use structurizer::ir::LineIndex;

#[test]
fn the_index_agrees_with_counting_from_the_start() {
    let mut random = fastrand::Rng::with_seed(1);
    let long = "é".repeat(700);
    let pieces = ["a", "é", "→", "\n", "\r", "\r\n", &long];
    let text: String = (0..60).filter_map(|_| random.choice(pieces)).collect();
    let (index, mut place) = (LineIndex::new(&text), (1, 1));
    for (start, letter) in text.char_indices() {
        assert_eq!(index.line_and_column((start..start).into(), &text), place);
        place = match letter {
            '\r' if text[start..].starts_with("\r\n") => (place.0, 1),
            '\r' | '\n' => (place.0 + 1, 1),
            _ => (place.0, place.1 + 1),
        };
    }
}
