//! A program stands alone: it is validated, lowered, counted and run with no strategy at hand.

use crate::graphs::{for_many, parse};
use structurizer::debug::run::Machine;
use structurizer::debug::waves::Wave;
use structurizer::program::{
    Builder, Condition, DepthLimit, LabelKind, Op, Operand, Program, Selector,
};
use structurizer::transform::values::undominated;
use structurizer::{BlockId, Id, Strategy, Verdict, check, structurize};

#[track_caller]
fn fault(build: impl FnOnce(&mut Builder) -> Vec<Op>) -> (usize, &'static str) {
    let mut builder = Builder::default();
    let ops = build(&mut builder);
    builder.extend(ops);
    let fault = builder.finish().unwrap_err();
    (fault.at, fault.reason)
}

#[test]
fn malformed_ops_are_refused_with_their_place() {
    use Op::{Break, Case, Continue, Else, End, Labelled, Loop, Switch};
    let (test, edge) =
        (Op::If(Condition::Took(BlockId::ENTRY, 0).into()), Operand::Edge(BlockId::ENTRY));
    assert_eq!(fault(|_| vec![End]), (0, "nothing is open"));
    assert_eq!(fault(|_| vec![Op::Return, test]), (1, "no `End` closes it"));
    assert_eq!(fault(|_| vec![test, Else, Else, End]).0, 2);
    assert_eq!(fault(|_| vec![Loop(Id::new(0)), End]).0, 0);
    assert_eq!(fault(|_| vec![Switch(edge), End]), (0, "no `Case` follows it"));
    assert_eq!(fault(|it| vec![test, Case(it.set([0])), End]), (1, "no `Switch` is open"));
    assert_eq!(fault(|it| vec![Switch(edge), Case(it.set([1, 2])), Case(it.set([2])), End]).0, 2);
    let on_selector = Switch(Operand::Selector(Selector::JUMP));
    assert_eq!(fault(|it| vec![on_selector, Case(it.set([1, 2])), Case(it.set([3])), End]).0, 2);
    let with_block = |ops: fn(_) -> Vec<Op>| fault(|it| ops(it.label(LabelKind::Block)));
    assert_eq!(with_block(|label| vec![Labelled(label), End, Break(label)]).0, 2);
    assert_eq!(with_block(|label| vec![Labelled(label), Continue(label), End]).0, 1);
    assert_eq!(with_block(|label| vec![Labelled(label), End, Labelled(label), End]).0, 2);
    assert_eq!(with_block(|label| vec![Loop(label), End]), (0, "its label is of another kind"));
}

#[test]
fn a_stored_program_is_validated_too() {
    let program = structurize(&parse("a -> a, b").graph, Strategy::Lean, &mut ()).program;
    let stored = serde_json::to_string(&program).unwrap();
    assert_eq!(serde_json::from_str::<Program>(&stored).unwrap(), program);
    let damaged = serde_json::from_str::<Program>(&stored.replacen("\"End\"", "\"Return\"", 1));
    assert!(damaged.unwrap_err().to_string().contains("no `End` closes it"));
}

fn assert_is_lowered(program: &Program) {
    for (at, op) in program.ops.iter().enumerate() {
        assert!(!matches!(op, Op::Labelled(_) | Op::Invented(_)));
        if let Some((_, target)) = op.jump() {
            assert_eq!(program.labels_around(at).next(), Some(target));
        }
    }
}

#[test]
fn every_form_of_a_program_does_the_same() {
    for strategy in Strategy::ALL {
        for_many(300, 50, |graph| {
            let structure = structurize(graph, strategy, &mut ());
            assert_is_lowered(&structure.program);
            assert_eq!(structure.program.lower(), structure.program);
            let without_switches = structure.program.with_switches_up_to(0);
            assert!(!without_switches.ops.iter().any(|op| matches!(op, Op::Switch(_))));
            assert_eq!(without_switches.counts().overhead(), structure.counts().overhead());
            for program in [&structure.labelled, &structure.program, &without_switches] {
                assert_eq!(check(graph, program), Verdict::Equivalent);
            }
        });
    }
}

#[test]
fn lowering_leaves_a_programs_own_selector_alone() {
    let (graph, mut builder) = (parse("a -> b, c\nb -> c").graph, Builder::default());
    let [a, b, c] = [0, 1, 2].map(BlockId::new);
    let [outer, inner] = [(); 2].map(|()| builder.label(LabelKind::Block));
    let holds = |condition: Condition| Op::If(condition.into());
    builder.extend([Op::Set(Selector::JUMP, 9), Op::Labelled(outer), Op::Labelled(inner)]);
    builder.extend([
        Op::Block(a),
        holds(Condition::Took(a, 1)),
        Op::Break(outer),
        Op::End,
        Op::End,
    ]);
    builder.extend([Op::Block(b), Op::End]);
    builder.extend([holds(Condition::Equals(Selector::JUMP, 9)), Op::Block(c), Op::End]);
    let lowered = builder.finish().unwrap().lower();
    assert_is_lowered(&lowered);
    assert_eq!(check(&graph, &lowered), Verdict::Equivalent);
}

#[test]
fn a_switch_on_a_selector_counts_as_its_ifs() {
    let (graph, mut builder) = (parse("a -> b\nb -> c").graph, Builder::default());
    let (label, next) = (builder.label(LabelKind::Synthetic), Selector(7));
    builder.extend([Op::Set(next, 0), Op::Loop(label), Op::Switch(Operand::Selector(next))]);
    for block in graph.blocks() {
        let case = Op::Case(builder.set([block.index() as u32]));
        let then = if block.number() < 3 { Op::Set(next, block.number()) } else { Op::Return };
        builder.extend([case, Op::Block(block), then]);
    }
    builder.extend([Op::End, Op::End]);
    let program = builder.finish().unwrap();
    for form in [&program, &program.with_switches_up_to(0)] {
        assert_eq!(check(&graph, form), Verdict::Equivalent);
        assert_eq!((form.counts().tests, form.counts().overhead()), (2, 6));
    }
}

/// Each arm has a copy of its own of the block where they meet.
#[test]
fn copies_run_as_their_originals() {
    let text = "define i32 @f(i1 %c) {\na:\n  %x = add i32 1, 1\n  br i1 %c, label %b, label %m\nb:\n  br label %m\nm:\n  %y = add i32 %x, 1\n  %z = add i32 %y, 1\n  br label %end\nend:\n  ret i32 %z\n}";
    let (function, mut builder) = (parse(text), Builder::default());
    let [a, b, meet, end, copy] = [0, 1, 2, 3, 4].map(BlockId::new);
    builder.extend([
        Op::Block(a),
        Op::If(Condition::Took(a, 0).into()),
        Op::Block(b),
        Op::Block(meet),
    ]);
    builder.extend([Op::Else, Op::Copy { block: copy, of: meet }, Op::End, Op::Block(end)]);
    let program = builder.finish().unwrap();
    assert_eq!(check(&function.graph, &program), Verdict::Equivalent);
    assert_eq!(program.counts().copies, 1);

    let moved = undominated(&function, &program).into_iter();
    let names: Vec<_> =
        moved.map(|it| function.text(function.values.definitions[it.value].name)).collect();
    assert_eq!(names, ["%z"]);

    let walk = Machine::new(&function.graph, &program).walk(&[1], &mut |_| None);
    let run: Vec<_> = walk.stops.iter().filter_map(|stop| program.ops[stop.at].runs()).collect();
    assert_eq!(run, [a, meet, end]);

    let wave = Wave::run(&program, 2, &mut |lane, visit| {
        Some(if visit.block == a { lane as u32 } else { 0 })
    });
    let masks = wave.visits.iter().filter(|visit| visit.block == meet).map(|visit| visit.mask);
    assert_eq!(Vec::from_iter(masks), [0b01, 0b10]);
}

#[test]
fn wgsl_allows_fewer_switches_than_ifs() {
    let nested = |depth: usize, is_switch: bool| {
        let mut builder = Builder::default();
        let switch = [Op::Switch(Operand::Edge(BlockId::ENTRY)), Op::Case(builder.set([0]))];
        let test = [Op::If(Condition::Took(BlockId::ENTRY, 0).into())];
        builder.extend(if is_switch { switch.repeat(depth) } else { test.repeat(depth) });
        builder.extend([Op::End].repeat(depth));
        builder.finish().unwrap()
    };
    let fits =
        |depth, is_switch| DepthLimit::WGSL.first_excess(&nested(depth, is_switch)).is_none();
    assert_eq!(
        [fits(62, false), fits(63, false), fits(41, true), fits(42, true)],
        [true, false, true, false]
    );
    let warning = nested(42, true).depth_warning().unwrap();
    assert_eq!(warning, "nests 42 deep, past the limit of 62 for WGSL (41 for switches)");
}
