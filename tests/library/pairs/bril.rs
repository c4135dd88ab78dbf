use super::{assert_alike, assert_differs, assert_verdict, edited};
use structurizer::Id;
use structurizer::generate::{Computation, Family};
use structurizer::verify::pair::Conclusion;

const BEFORE: &str =
    "@main(c: bool, n: int) { br c .a .b; .a: print n; jmp .end; .b: print c; .end: }";
const AFTER: &str = "@main(d: bool, m: int) {
    way: int = const 2; zero: int = const 0; br d .set .test; .set: way: int = const 0;
    .test: is: bool = eq way zero; br is .a .b; .a: k: int = id m; print k; ret; .b: print d; }";

#[test]
fn variables_may_steer() {
    assert_alike(BEFORE, AFTER);
    assert_differs(BEFORE, &edited(AFTER, "const 2", "const 0"), "BEFORE runs `print c`");
    assert_differs(BEFORE, &edited(AFTER, "way: int = const 2;", ""), "`way`, which is undefined");
    assert_differs(BEFORE, &edited(AFTER, ".b:", ".b: j: int = id k;"), "`k`, which is undefined");
    assert_verdict(
        BEFORE,
        &edited(AFTER, "m: int", "m: float"),
        Conclusion::Undecided,
        "parameters",
    );
}

#[test]
fn true_is_not_one() {
    assert_differs(
        "@main { x: int = const 1; print x; }",
        "@main { x: bool = const true; print x; }",
        "print",
    );
}

#[test]
fn the_two_forms_of_a_generated_program_are_alike() {
    for (seed, family) in (0..).zip([Family::Shader, Family::Goto, Family::Wild, Family::Switch]) {
        let computation =
            Computation::new(&family.generate(12, seed), |block| block.index() as u64);
        assert_alike(&computation.bril(), &computation.bril_json());
    }
}
