//! Writes a program from top to bottom, for the strategies that walk their graph once.

use crate::ir::{BlockId, Edge, Exit, Id, IdVec, Lists};
use crate::program::{
    Builder, Label, LabelKind, Op, Operand, Program, Provenance, Purpose, StatementId,
};
use crate::transform::prepare::Prepared;

#[derive(Clone, Copy)]
enum Statement {
    /// A place that is kept for a store which may turn out to be needed.
    Reserved,
    Block(BlockId),
    Op(Op, Option<Edge>),
}

/// Statements are numbered in the order in which they stand.
pub(crate) struct Writer<'a> {
    prepared: &'a Prepared,
    /// It holds the labels and the sets.
    tables: Builder,
    statements: IdVec<StatementId, Statement>,
}

impl<'a> Writer<'a> {
    pub fn new(prepared: &'a Prepared) -> Self {
        let capacity = 2 * (prepared.graph.len() + prepared.graph.target_count());
        let tables = Builder::with_tables(IdVec::default(), Lists::default(), capacity);
        Self { prepared, tables, statements: IdVec::with_capacity(capacity) }
    }

    /// The id that the next statement gets.
    pub fn next(&self) -> StatementId {
        self.statements.next_id()
    }

    #[inline]
    pub fn push(&mut self, op: Op) -> StatementId {
        self.statements.push(Statement::Op(op, None))
    }

    /// Writes a jump or a store that serves an edge.
    #[inline]
    pub fn push_for(&mut self, op: Op, edge: Edge) -> StatementId {
        self.statements.push(Statement::Op(op, Some(edge)))
    }

    #[inline]
    pub fn block(&mut self, block: BlockId) -> StatementId {
        self.statements.push(Statement::Block(block))
    }

    /// Opens a loop or a labelled block.
    pub fn open(&mut self, kind: LabelKind) -> Label {
        let label = self.tables.label(kind);
        self.push(if kind == LabelKind::Block { Op::Labelled(label) } else { Op::Loop(label) });
        label
    }

    /// The bracket of a case.
    pub fn case(&mut self, values: impl IntoIterator<Item = u32>) -> Op {
        Op::Case(self.tables.set(values))
    }

    pub fn reserve(&mut self) -> StatementId {
        self.statements.push(Statement::Reserved)
    }

    pub fn fill(&mut self, reserved: StatementId, op: Op, edge: Option<Edge>) {
        self.statements[reserved] = Statement::Op(op, edge);
    }

    /// Opens the `if` or `switch` between a block's successors, if it has several. Then it stacks,
    /// so that they pop in order, an `arm` for each successor and a task for each bracket.
    #[inline]
    pub fn choose<Task: From<Op>>(
        &mut self,
        from: BlockId,
        tasks: &mut Vec<Task>,
        arm: impl Fn(Edge) -> Task,
    ) -> Option<StatementId> {
        let (graph, arm) = (&self.prepared.graph, |to| arm(Edge { from, to }));
        match (graph.exit(from), graph.targets(from)) {
            (_, []) => None,
            (_, &[to, ref rest @ ..]) if rest.iter().all(|&other| other == to) => {
                tasks.push(arm(to));
                None
            }
            (Exit::Branch, &[yes, no]) => {
                tasks.extend([Op::End.into(), arm(no), Op::Else.into(), arm(yes)]);
                Some(self.push(Op::If(self.prepared.branch_condition(from).into())))
            }
            (_, targets) => {
                tasks.push(Op::End.into());
                for (to, edges) in cases(targets).into_iter().rev() {
                    tasks.extend([arm(to), self.case(edges).into()]);
                }
                Some(self.push(Op::Switch(Operand::Edge(self.prepared.uncopied(from)))))
            }
        }
    }

    pub fn finish(self) -> Program {
        let Self { prepared, tables: mut out, statements } = self;
        for (index, &written) in statements.values().iter().enumerate() {
            let statement = StatementId::new(index);
            match written {
                Statement::Reserved => {}
                Statement::Block(block) => prepared.write_block(&mut out, block, statement),
                Statement::Op(op, edge) => {
                    out.push_from(op, Provenance { statement, purpose: edge.map(Purpose::Edge) });
                }
            }
        }
        out.finish_trusted()
    }
}

/// Each target of a switch with its edges, in the input's order but with the default last.
fn cases(targets: &[BlockId]) -> Vec<(BlockId, Vec<u32>)> {
    let mut cases = indexmap::IndexMap::<_, Vec<_>, foldhash::fast::RandomState>::default();
    targets.iter().zip(0..).for_each(|(&to, edge)| cases.entry(to).or_default().push(edge));
    let mut cases = Vec::from_iter(cases);
    cases.rotate_left(1);
    cases
}
