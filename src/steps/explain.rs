//! Why a selected thing exists, and what stands for it in the other views.

use super::sentence::{code, count, say};
use super::{Moment, Sentence, Story, Subject};
use crate::analysis::IntervalId;
use crate::ir::{BlockId, Edge, Id};
use crate::structure::{Item, ItemId, Jump, JumpKind, Selector, Strategy, Structure, Tree};
use crate::transform::prepare::Origin;
use crate::view::listing::Line;

#[derive(Clone, Debug, Default)]
pub struct Explanation {
    pub title: String,
    pub sentence: Sentence,
    /// What to light up along with the subject.
    pub related: Vec<Subject>,
    /// For a jump: the jump itself, each trampoline that it passes, and the block that it reaches.
    pub route: Vec<Subject>,
}

impl Story {
    /// Whether a subject, which may come from a link or another run, is one of this run.
    pub fn has(&self, subject: Subject) -> bool {
        let Structure { prepared, intervals, tree, .. } = &self.structure;
        let has_edge = |graph: &crate::ir::Graph, edge: Edge| {
            edge.from.index() < graph.len() && graph.targets(edge.from).contains(&edge.to)
        };
        match subject {
            Subject::Block(block) => block.index() < prepared.graph.len(),
            Subject::Edge(edge) => {
                has_edge(&prepared.graph, edge) || has_edge(&self.function.graph, edge)
            }
            Subject::Loop(id) => id.index() < intervals.len(),
            Subject::Trampoline(id) => id.index() < intervals.len() && tree.has_trampoline(id),
            Subject::Item(id) => id.index() < tree.id_count(),
        }
    }

    /// Explains a subject that this run [has](Self::has), by the program as it is at `moment`.
    pub fn explain(&self, subject: Subject, moment: &Moment) -> Explanation {
        let tree = moment.tree.as_ref().unwrap_or(&self.structure.tree);
        match subject {
            Subject::Block(block) => self.explain_block(block),
            Subject::Edge(edge) => self.explain_edge(edge, tree),
            Subject::Loop(id) => self.explain_loop(id, tree),
            Subject::Trampoline(id) => self.explain_trampoline(id),
            Subject::Item(id) if id.index() < tree.id_count() => self.explain_item(id, tree),
            Subject::Item(id) => self.explain_item(id, &self.structure.tree),
        }
    }

    fn explain_block(&self, block: BlockId) -> Explanation {
        let Structure { prepared, loops, order, intervals, .. } = &self.structure;
        let names = self.names();
        let (sentence, related) = match prepared.origins[block] {
            _ if !loops.reaches(block) => {
                (say!(names, "No path from the entry reaches it, so it is set aside."), Vec::new())
            }
            Origin::Rung { switch, .. } if switch != block => self.ladder(switch),
            Origin::Store { from, entry, index } => {
                let store = code(format!("{} = {index}", Selector::ENTRY));
                let dispatcher = prepared.dispatcher_after(block);
                let sentence = say!(
                    names,
                    "It runs ",
                    store,
                    " on the way from ",
                    from,
                    ", so that ",
                    dispatcher,
                    " goes on to ",
                    entry,
                    "."
                );
                (sentence, vec![Subject::Block(dispatcher), Subject::Block(entry)])
            }
            Origin::Dispatch { header, .. } => self.dispatcher(header),
            Origin::Latch { .. } => self.merged_latches(block),
            Origin::Input | Origin::Rung { .. } => {
                let parent = self.dominators.parent(block);
                let above = parent.map_or(say!(names, "It is the entry"), |parent| {
                    say!(names, "Its immediate dominator is ", parent)
                });
                let below = count(self.dominators.dominated(block).len() - 1, "other block");
                let role =
                    if loops.headed_by(block).is_some() { " and heads " } else { " and lies in " };
                let home =
                    loops.innermost(block).map(|id| say!(names, role, intervals.of_loop(id)));
                let sentence = say!(
                    names,
                    above,
                    format!(", and it dominates {below}. It has position "),
                    order.position(block),
                    home,
                    "."
                );
                (sentence, Vec::new())
            }
        };
        Explanation {
            title: format!("Block {}", names.block(block)),
            sentence,
            related,
            route: Vec::new(),
        }
    }

    fn explain_edge(&self, edge: Edge, tree: &Tree) -> Explanation {
        let Structure { prepared, loops, order, .. } = &self.structure;
        let names = self.names();
        let title = format!("Edge {} → {}", names.block(edge.from), names.block(edge.to));
        let mut related = vec![Subject::Block(edge.from), Subject::Block(edge.to)];
        let kind = if !loops.reaches(edge.from) {
            "It is never taken, because no path reaches its source."
        } else if !prepared.graph.targets(edge.from).contains(&edge.to) {
            "Once the graph is prepared, it runs through blocks that the structurizer adds."
        } else if loops.is_back_edge(edge) {
            "It is a back edge, because its target dominates its source."
        } else if order.position(edge.to) == order.position(edge.from) + 1 {
            "It is a forward edge to the next block in the order."
        } else {
            "It is a forward edge that skips a position in the order."
        };
        let own = tree.jumps().find(|(_, jump)| jump.edge == edge);
        let fate = own.map(|jump| say!(names, " In the program it is ", jump, "."));
        let route = self.route_of_edge(tree, edge);
        related.extend(&route);
        Explanation { title, sentence: say!(names, kind, fate), related, route }
    }

    fn explain_loop(&self, id: IntervalId, tree: &Tree) -> Explanation {
        let Structure { order, intervals, .. } = &self.structure;
        let (names, interval) = (self.names(), intervals[id]);
        let (kind, cause, mut related) = if let Some(natural) = interval.natural {
            let edge = self.structure.back_edge(natural);
            (
                "Natural",
                say!(names, "It comes from the back edge ", edge),
                vec![Subject::Edge(edge)],
            )
        } else if self.structure.method == Strategy::Lean {
            let (sentence, related) = self.wrapped(id);
            return Explanation {
                title: format!("Synthetic loop {}", id.index()),
                sentence,
                related,
                route: Vec::new(),
            };
        } else {
            let mut edges = order.at(interval.end).map_or(Vec::new(), |to| self.edges_to(to));
            edges.retain(|edge| {
                (interval.begin..interval.end - 1).contains(&order.position(edge.from))
            });
            let cause = say!(
                names,
                "It never repeats, and exists so that ",
                &edges[..],
                " can be a ",
                code("break")
            );
            ("Synthetic", cause, edges.into_iter().map(Subject::Edge).collect())
        };
        let closer = tree.loop_closer(id);
        let fate = if tree.items().any(|(item, _)| item == closer) {
            format!("is the target of {}", count(tree.jumps_to(id) as usize, "jump"))
        } else {
            "is rewritten away".into()
        };
        related.extend(
            tree.jumps().filter(|(_, jump)| jump.target == id).map(|(id, _)| Subject::Item(id)),
        );
        let sentence = say!(
            names,
            cause,
            format!(". It spans positions [{}, {}) and {fate}.", interval.begin, interval.end)
        );
        Explanation {
            title: format!("{kind} loop {}", id.index()),
            sentence,
            related,
            route: Vec::new(),
        }
    }

    fn explain_trampoline(&self, id: IntervalId) -> Explanation {
        let (names, tree) = (self.names(), &self.structure.tree);
        let closer = tree.loop_closer(id);
        let crossing: Vec<_> = self.crossing(id).collect();
        let edges: Vec<_> = crossing.iter().map(|(_, jump)| jump.edge).collect();
        let outer = tree.loops_around(closer).next().expect("a far jump has a target");
        let holds =
            |kind: JumpKind, target| code(format!("{} == {}", Selector::JUMP, kind.code(target)));
        let sentence = say!(
            names,
            "A break leaves only ",
            id,
            ", which is not far enough for ",
            &edges[..],
            ". So the trampoline continues ",
            outer,
            " if ",
            holds(JumpKind::Continue, outer),
            ", and breaks out of it unless ",
            holds(JumpKind::Break, id),
            "."
        );
        let causes =
            crossing.iter().flat_map(|&(id, jump)| [Subject::Item(id), Subject::Edge(jump.edge)]);
        let related = causes.chain([Subject::Loop(id)]).collect();
        Explanation {
            title: format!("Trampoline of loop {}", id.index()),
            sentence,
            related,
            route: Vec::new(),
        }
    }

    fn explain_item(&self, id: ItemId, tree: &Tree) -> Explanation {
        let (names, mut related) = (self.names(), self.item_subjects(id));
        let (title, sentence) = match tree[id] {
            Item::Jump(jump) => {
                let is_present = tree.items().any(|(item, _)| item == id);
                let route =
                    if is_present { self.route_of_jump(tree, id, jump) } else { Vec::new() };
                related.extend(&route);
                let title = names.line(Line::Jump {
                    kind: jump.kind,
                    target: Some(jump.target),
                    test: None,
                });
                let sentence = if is_present {
                    self.explain_jump(id, jump, tree)
                } else {
                    say!(names, "It stood for ", jump.edge, " and is rewritten away.")
                };
                return Explanation { title, sentence, related, route };
            }
            Item::Store(edge) => {
                let route = edge.map_or(Vec::new(), |edge| self.route_of_edge(tree, edge));
                related.extend(&route);
                return Explanation {
                    title: "Launcher".into(),
                    sentence: self.stored(id),
                    related,
                    route,
                };
            }
            Item::If(_) if self.structure.method == Strategy::Lean => {
                self.guarded_by(id).map_or_else(
                    || ("if".into(), self.branched(id)),
                    |near| ("Trampoline".into(), self.tested(id, near)),
                )
            }
            Item::If(test) => {
                let sentence = say!(
                    names,
                    "It takes the place of a conditional jump, and tests ",
                    code(names.test(test)),
                    "."
                );
                ("if".into(), sentence)
            }
            _ => (
                "return".into(),
                say!(names, "The block before it has no successor, so the function ends here."),
            ),
        };
        Explanation { title, sentence, related, route: Vec::new() }
    }

    fn explain_jump(&self, id: ItemId, jump: Jump, tree: &Tree) -> Sentence {
        let names = self.names();
        let crossed: Vec<_> =
            tree.loops_around(id).take_while(|&inner| inner != jump.target).collect();
        let way = (!crossed.is_empty())
            .then(|| say!(names, ", and crosses ", &crossed[..], " on its way"));
        let innermost = crossed.first().copied().unwrap_or(jump.target);
        let launcher = jump.has_launcher.then(|| say!(names, " ", self.launcher(id, innermost)));
        say!(names, "It stands for ", jump.edge, way, ".", launcher)
    }
}
