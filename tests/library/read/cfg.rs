use super::{graph, read, refusal};
use structurizer::ir::{BlockId, Exit};

#[test]
fn blocks_come_in_line_order_then_order_of_mention() {
    let text = "# A loop.\nentry -> head\nhead->body done # why\n\nbody -> switch z, head, y\n";
    assert_eq!(graph(text), "entry>head head>body,done body>z,head,y done> z> y>");
}

#[test]
fn the_targets_give_the_exit() {
    let exit = |text| read(text)[0].graph.exit(BlockId::ENTRY);
    assert_eq!(exit("a -> return"), Exit::Return);
    assert_eq!(exit("a -> b, b"), Exit::Branch);
    assert_eq!(exit("a -> switch b"), Exit::Switch);
    assert_eq!(exit("a -> b, c, d"), Exit::Switch);
}

#[test]
fn names_may_be_words_of_other_formats() {
    assert_eq!(
        graph("digraph -> define, b\nb -> größe"),
        "digraph>define,b b>größe define> größe>"
    );
    assert_eq!(graph("a -> b, return\nreturn -> return"), "a>b,return return> b>");
}

#[test]
fn half_typed_lines_get_errors_at_the_spot() {
    for (text, expected) in [
        ("", "1:1: there is no block here"),
        ("entry", "1:1: this line has no `->`"),
        ("b x", "1:1: this line has no `->`"),
        ("a -> b\nb -", "2:1: this line has no `->`"),
        ("a -> b\nb ->", "2:3: nothing follows `->`"),
        ("a -> b,", "1:7: no target follows this comma"),
        ("a -> switch", "1:6: this switch has no target"),
        ("-> b", "1:1: the block's name is missing before `->`"),
        ("a -> b -> c", "1:8: this line has a second `->`"),
        ("é → b", "1:3: `→` is not the arrow"),
        ("a -> b;", "1:7: this notation has no semicolons"),
        ("a -> b // why", "1:8: `//` starts no comment here"),
        ("a, b -> c", "1:1: `a, b` is more than one name"),
        ("a -> b\na -> c", "2:1: block `a` is defined twice"),
    ] {
        assert_eq!(refusal(text), expected);
    }
}

#[test]
fn a_misspelt_block_is_named() {
    let notes = |text| super::read(text).remove(0).notes;
    assert_eq!(
        notes("entry -> head\nhaed -> body, done\nbody -> head"),
        [
            "Left out as unreachable from `entry`: `haed`, `body`, `done`.",
            "`head` has no line, so it returns. Is it the same block as `haed`?"
        ]
    );
    assert_eq!(
        notes("head -> body, done\nbody -> hed"),
        ["`hed` has no line, so it returns. Is it the same block as `head`?"]
    );
    assert!(notes("exit_a -> exit_b, case1\ncase1 -> case2, b\nb -> c").is_empty());
}
