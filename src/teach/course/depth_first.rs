//! A depth-first search, which numbers the blocks and puts each edge in one of four classes.

use super::frame::{in_full, left_out};
use super::{Course, Frame, Row};
use crate::analysis::DepthFirst;
use crate::ir::{BlockId, Edge, Graph, IdVec};
use crate::strategy::Names;
use crate::trace::sentence::{count, say};
use crate::trace::{Sentence, Subject};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Tree,
    Retreating,
    Forward,
    Cross,
}

impl Class {
    fn name(self) -> &'static str {
        ["tree", "retreating", "forward", "cross"][self as usize]
    }
}

#[derive(Clone, Copy)]
enum Event {
    Started,
    Followed(Edge, Class),
    Finished(BlockId),
    Done,
}

pub struct Walk(Vec<Event>);

impl Walk {
    pub fn record(graph: &Graph) -> Self {
        let (walk, successors) = (DepthFirst::walk(graph), graph.successors());
        let mut events = vec![Event::Started];
        let mut path = vec![(BlockId::ENTRY, successors[BlockId::ENTRY].iter())];
        while let Some(&mut (from, ref mut targets)) = path.last_mut() {
            let Some(&to) = targets.next() else {
                events.push(Event::Finished(from));
                path.pop();
                continue;
            };
            let class = match () {
                () if walk.parent(to) == Some(from) => Class::Tree,
                () if walk.is_ancestor(to, from) => Class::Retreating,
                () if walk.is_ancestor(from, to) => Class::Forward,
                () => Class::Cross,
            };
            events.push(Event::Followed(Edge { from, to }, class));
            path.extend((class == Class::Tree).then(|| (to, successors[to].iter())));
        }
        events.push(Event::Done);
        Self(events)
    }
}

/// The reachable blocks, each before those that a search finishes before it.
pub(super) fn reverse_postorder(graph: &Graph) -> Vec<BlockId> {
    let finished = |event| if let Event::Finished(block) = event { Some(block) } else { None };
    Walk::record(graph).0.into_iter().rev().filter_map(finished).collect()
}

/// The search after some events. Numbers count from 1.
struct Search {
    preorder: Vec<BlockId>,
    postorder: Vec<BlockId>,
    /// Each block's depth in the tree, and its postorder number.
    visits: IdVec<BlockId, (usize, Option<usize>)>,
    path: Vec<BlockId>,
    edges: Vec<(Edge, Class)>,
}

impl Search {
    fn after(events: &[Event], blocks: usize) -> Self {
        let (mut preorder, mut path) = (vec![BlockId::ENTRY], vec![BlockId::ENTRY]);
        let (mut postorder, mut edges) = (Vec::new(), Vec::new());
        let mut visits = IdVec::filled((0, None), blocks);
        for &event in events {
            match event {
                Event::Followed(edge, class) => {
                    edges.push((edge, class));
                    if class == Class::Tree {
                        visits[edge.to] = (path.len(), None);
                        preorder.push(edge.to);
                        path.push(edge.to);
                    }
                }
                Event::Finished(block) => {
                    postorder.extend(path.pop());
                    visits[block].1 = Some(postorder.len());
                }
                Event::Started | Event::Done => {}
            }
        }
        Self { preorder, postorder, visits, path, edges }
    }

    fn narrate(&self, names: Names, event: Event) -> Sentence {
        match event {
            Event::Started => say!(
                names,
                "A depth-first search goes as far as it can before it turns back. It numbers each block twice: in preorder when it arrives, and in postorder when it leaves for good. It starts at ",
                BlockId::ENTRY,
                ", which gets preorder number 1."
            ),
            Event::Followed(edge @ Edge { from, to }, class) => match class {
                Class::Tree => say!(
                    names,
                    to,
                    " is new, so ",
                    edge,
                    format!(
                        " is a tree edge. The search goes there and gives it preorder number {}.",
                        self.preorder.len()
                    )
                ),
                Class::Retreating => say!(
                    names,
                    to,
                    " is still open, on the path from the entry to here, so ",
                    edge,
                    " is a retreating edge, which many books call a back edge. It closes a cycle."
                ),
                Class::Forward => say!(
                    names,
                    to,
                    " is finished, and the search found it while below ",
                    from,
                    ", so ",
                    edge,
                    " is a forward edge: a short cut down the tree."
                ),
                Class::Cross => say!(
                    names,
                    to,
                    " was finished before the search came to ",
                    from,
                    ", so ",
                    edge,
                    " is a cross edge: it leads into another branch of the tree."
                ),
            },
            Event::Finished(block) => say!(
                names,
                block,
                format!(
                    " has no edge left to try, so it is finished, with postorder number {}.",
                    self.postorder.len()
                ),
                self.path.last().map(|&above| say!(names, " The search goes back to ", above, "."))
            ),
            Event::Done => {
                let retreating = self.edges.iter().filter(|(_, class)| *class == Class::Retreating);
                let order: Vec<_> = self.postorder.iter().rev().copied().collect();
                say!(
                    names,
                    "Reverse postorder (RPO) is ",
                    in_full(&order),
                    ". In it only retreating edges lead backwards, which is why analyses visit blocks in this order. This graph has ",
                    count(retreating.count(), "retreating edge"),
                    ".",
                    left_out(names)
                )
            }
        }
    }
}

impl Course for Walk {
    fn steps(&self) -> usize {
        self.0.len()
    }

    fn subject(&self, step: usize) -> Option<Subject> {
        match self.0[step] {
            Event::Started => Some(Subject::Block(BlockId::ENTRY)),
            Event::Followed(edge, _) => Some(Subject::Edge(edge)),
            Event::Finished(block) => Some(Subject::Block(block)),
            Event::Done => None,
        }
    }

    fn frame(&self, names: Names, step: usize) -> Frame {
        let (event, search) =
            (self.0[step], Search::after(&self.0[..=step], names.function.graph.len()));
        let Search { preorder, postorder, visits, path, edges } = &search;
        let (arrived, finished) = match event {
            Event::Started => (Some(BlockId::ENTRY), None),
            Event::Followed(edge, Class::Tree) => (Some(edge.to), None),
            Event::Finished(block) => (None, Some(block)),
            _ => (None, None),
        };
        let mut frame =
            Frame::new("preorder / postorder. On the edges: ↑ retreating, ↓ forward, × cross");
        frame.sentence = search.narrate(names, event);
        frame.focus(self.subject(step));
        frame.focus(arrived.map(Subject::Block));
        frame.witness_blocks(path);
        let spell = |number: Option<usize>| number.map(|it| it.to_string()).unwrap_or_default();
        for (&block, number) in preorder.iter().zip(1..) {
            frame.badge(Subject::Block(block), format!("{number}/{}", spell(visits[block].1)));
        }
        for &(edge, class) in edges.iter().filter(|(_, class)| *class != Class::Tree) {
            frame.badge(Subject::Edge(edge), ["", "↑", "↓", "×"][class as usize].into());
        }
        let current = preorder.iter().position(|&block| Some(block) == arrived.or(finished));
        frame.table(
            &["Search tree", "Pre", "Post", "RPO"],
            preorder.len(),
            current,
            &mut |index| {
                let (block, is_done) = (preorder[index], matches!(event, Event::Done));
                let (depth, post) = visits[block];
                Row { depth, ..Row::of_block(names, block) }
                    .with(&spell(Some(index + 1)), arrived == Some(block))
                    .with(&spell(post), finished == Some(block))
                    .with(
                        &spell(post.filter(|_| is_done).map(|post| postorder.len() + 1 - post)),
                        true,
                    )
            },
        );
        let current = matches!(event, Event::Followed(..)).then(|| edges.len() - 1);
        frame.table(&["Edge", "Class"], edges.len(), current, &mut |index| {
            let (edge, class) = edges[index];
            Row { subject: Some(Subject::Edge(edge)), ..Row::default() }
                .with(&format!("{} → {}", names.block(edge.from), names.block(edge.to)), false)
                .with(class.name(), current == Some(index))
        });
        frame
    }
}
