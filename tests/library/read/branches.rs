use super::{instructions, outline, phis, read, refusal};

#[test]
fn the_entry_is_the_block_of_that_name() {
    let function = &read("phi end a b\nb a end\nswitch entry a b c\nsideeffect a\nc b end c\n")[0];
    assert_eq!(outline(function), "entry>a,b,c a>end b>end,c end> c>");
    assert_eq!(instructions(function), ["sideeffect", "v1 = phi [ 0 a ] [ 1 b ]"]);
    assert_eq!(phis(function), ["v1 = a:0 b:1"]);
}

#[test]
fn errors_point_at_the_spot() {
    assert_eq!(refusal("b entry a\nc a b"), "2:1: `c a b` cannot be read");
    assert_eq!(refusal("b start a"), "1:3: no block is named `entry`");
    assert_eq!(refusal("b entry a\nb entry c"), "2:3: block `entry` is defined twice");
    assert_eq!(refusal("b c d\nc -> d"), "1:1: this line has no `->`");
}
