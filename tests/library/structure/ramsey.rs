//! Ramsey's translation is the one that his paper describes.

use super::listed;
use crate::graphs::for_many;
use structurizer::analysis::Loops;
use structurizer::{Strategy, structurize};

#[test]
fn a_reducible_graph_needs_no_selector_and_no_loop_of_ours() {
    let mut tested = 0;
    for_many(600, 60, |graph| {
        let loops = Loops::find(graph);
        if loops.is_reducible() {
            let counts = structurize(graph, Strategy::Ramsey, &mut ()).labelled.counts();
            assert_eq!((counts.overhead(), counts.natural_loops), (0, loops.len()));
            tested += 1;
        }
    });
    assert!(tested > 200);
}

#[test]
fn a_merge_node_follows_a_labelled_block_that_opens_at_its_dominator() {
    let expected = "\
block 0 {
  a
  if (a → b) {
    b
    if (b → yes) {
      yes
      break 0
    }
  }
  no
}
end
return
";
    assert_eq!(
        listed("a -> b, no\nb -> yes, no\nyes -> end\nno -> end", Strategy::Ramsey),
        expected
    );
}

#[test]
fn what_a_header_dominates_stands_inside_its_loop() {
    let expected = "\
loop 0 {
  head
  if (head → body) {
    body
  } else {
    done
    return
  }
}
";
    assert_eq!(listed("head -> body, done\nbody -> head", Strategy::Ramsey), expected);
}
