//! Finds the functions in a drawing, and their entries.

use super::dialect::{Contents, Dialect, Meaning};
use super::drawing::{Drawing, Edge};
use super::jumps::jump;
use super::label::Label;
use crate::ir::{Diagnostic, Function, FunctionBuilder, Undefined};
use crate::read::slips;
use foldhash::{HashMap, HashSet};
use petgraph::unionfind::UnionFind;

/// A drawing, with what it means. Tables are by node.
pub struct FunctionGraph<'d> {
    drawing: &'d Drawing<'d>,
    dialect: Dialect,
    contents: Vec<Contents>,
    edges: Vec<Vec<&'d Edge<'d>>>,
    is_jumped_to: Vec<bool>,
    /// Whether an arrow from nowhere points at it.
    is_pointed_at: Vec<bool>,
    /// The number of nodes that edges join it to, in either direction.
    part_sizes: Vec<usize>,
}

/// One function's name and nodes.
type Group = (String, Vec<usize>);

impl<'d> FunctionGraph<'d> {
    pub fn new(drawing: &'d Drawing<'d>) -> Self {
        let (dialect, count) = (Dialect::of(drawing), drawing.nodes.len());
        let mut flow = Self {
            drawing,
            dialect,
            contents: drawing.nodes.iter().map(|node| dialect.contents(node)).collect(),
            edges: vec![Vec::new(); count],
            is_jumped_to: vec![false; count],
            is_pointed_at: vec![false; count],
            part_sizes: Vec::new(),
        };
        let mut parts = UnionFind::new(count);
        for edge in drawing.edges.iter().filter(|edge| dialect.is_block(&drawing.nodes[edge.to])) {
            let is_jump = dialect.meaning(edge) == Meaning::Jump;
            if dialect.is_block(&drawing.nodes[edge.from]) {
                flow.edges[edge.from].push(edge);
                flow.is_jumped_to[edge.to] |= is_jump;
                _ = is_jump && parts.union(edge.from, edge.to);
            } else {
                flow.is_pointed_at[edge.to] |= is_jump;
            }
        }
        let (parts, mut sizes) = (parts.into_labeling(), vec![0; count]);
        parts.iter().for_each(|&part| sizes[part] += 1);
        Self { part_sizes: parts.iter().map(|&part| sizes[part]).collect(), ..flow }
    }

    pub fn functions(mut self) -> impl Iterator<Item = Result<Function, Diagnostic>> {
        let nodes = &self.drawing.nodes;
        let mut blocks: Vec<_> =
            (0..nodes.len()).filter(|&node| self.dialect.is_block(&nodes[node])).collect();

        blocks.sort_by_key(|&node| self.dialect.rank(&nodes[node]));
        let ignored = nodes.len() - blocks.len();
        let broken = &self.drawing.broken;
        blocks.retain(|&node| nodes[node].cluster.is_none_or(|name| !broken.contains_key(name)));
        let groups = match self.dialect {
            _ if blocks.is_empty() => Vec::new(),
            // Only a compiler's clusters are known to be functions of their own.
            Dialect::Gcc | Dialect::Mir if !broken.is_empty() => {
                self.by_cluster(&blocks).unwrap_or_default()
            }
            _ if !broken.is_empty() => Vec::new(),
            Dialect::SpirvCfg => self.by_heading(&blocks),
            _ => self.by_cluster(&blocks).unwrap_or_else(|| vec![(self.name(None), blocks)]),
        };
        groups.into_iter().map(move |group| self.function(group, ignored))
    }

    /// spirv-cfg writes `Fn NAME entry` in each function's first node.
    fn by_heading(&mut self, blocks: &[usize]) -> Vec<Group> {
        let mut groups: Vec<Group> = Vec::new();
        for &node in blocks {
            let heading = self.contents[node].label.lines.pop_if(|line| line.starts_with("Fn "));
            match (heading, groups.last_mut()) {
                (None, Some(group)) => group.1.push(node),
                (heading, _) => {
                    let name = heading.as_deref().and_then(|heading| heading.split(' ').nth(1));
                    groups.push((name.unwrap_or("main").into(), vec![node]));
                }
            }
        }
        groups
    }

    /// Clusters are functions if they hold every block, and no jump leaves one.
    fn by_cluster(&self, blocks: &[usize]) -> Option<Vec<Group>> {
        let nodes = &self.drawing.nodes;
        let (mut groups, mut places) = (Vec::new(), HashMap::default());
        for &node in blocks {
            let cluster = nodes[node].cluster?;
            self.jumps(node).all(|edge| nodes[edge.to].cluster == Some(cluster)).then_some(())?;
            let place = *places.entry(cluster).or_insert_with(|| {
                groups.push((self.name(Some(cluster)), Vec::new()));
                groups.len() - 1
            });
            groups[place].1.push(node);
        }
        Some(groups)
    }

    fn name(&self, cluster: Option<&str>) -> String {
        let title = Label::new(self.drawing.titles.get(&cluster).copied(), "");
        let signature =
            title.lines.first().and_then(|line| line.strip_prefix("fn ")?.split_once('('));
        let name = match (signature, cluster) {
            (Some((name, _)), _) => name,
            (None, Some(cluster)) => cluster["cluster".len()..].trim_start_matches('_'),
            (None, None) => {
                let name = self.drawing.name;
                name.strip_prefix("CFG for '")
                    .and_then(|name| name.strip_suffix("' function"))
                    .unwrap_or(name)
            }
        };
        if name.is_empty() { "main" } else { name }.into()
    }

    fn edges_meaning(&self, node: usize, meaning: Meaning) -> impl Iterator<Item = &'d Edge<'d>> {
        self.edges[node].iter().copied().filter(move |edge| self.dialect.meaning(edge) == meaning)
    }

    fn jumps(&self, node: usize) -> impl Iterator<Item = &'d Edge<'d>> {
        self.edges_meaning(node, Meaning::Jump)
    }

    /// The entry's place in `blocks`, and why it is the entry.
    fn entry(&self, blocks: &[usize]) -> (usize, &'static str) {
        let nodes = &self.drawing.nodes;
        let find = |test: &dyn Fn(usize) -> bool, why| {
            Some((blocks.iter().position(|&node| test(node))?, why))
        };
        let is_called = |node: usize, word: &str| {
            self.contents[node].name.as_deref().unwrap_or(nodes[node].id).eq_ignore_ascii_case(word)
        };
        // A legend or a note that stands apart is no entry.
        let largest = blocks.iter().map(|&node| self.part_sizes[node]).max();
        let first_edge = |node: usize| {
            let edge = self.jumps(node).next().filter(|_| Some(self.part_sizes[node]) == largest);
            edge.map(|edge| edge.span.start)
        };
        let is_listed_first =
            matches!(self.dialect, Dialect::Llvm | Dialect::Mir | Dialect::SpirvCfg);
        find(&|_| is_listed_first, "it comes first")
            .or_else(|| {
                find(
                    &|node| nodes[node].look.is_entry || self.is_pointed_at[node],
                    "it is marked so",
                )
            })
            .or_else(|| find(&|node| is_called(node, "entry"), "of its name"))
            .or_else(|| {
                find(&|node| is_called(node, "start") && !self.is_jumped_to[node], "of its name")
            })
            .or_else(|| {
                find(
                    &|node| !self.is_jumped_to[node] && first_edge(node).is_some(),
                    "it is the first that no edge enters",
                )
            })
            .or_else(|| {
                let first = blocks.iter().filter_map(|&node| first_edge(node)).min()?;
                find(&|node| first_edge(node) == Some(first), "the first edge leaves it")
            })
            .unwrap_or((0, "it comes first"))
    }

    fn function(
        &self,
        (name, mut blocks): Group,
        ignored_nodes: usize,
    ) -> Result<Function, Diagnostic> {
        let nodes = &self.drawing.nodes;
        let (entry, why) = self.entry(&blocks);
        blocks[..=entry].rotate_right(1);
        let shown = |node: usize| self.contents[node].name.as_deref().unwrap_or(nodes[node].id);
        let mut taken = HashSet::default();
        let are_distinct = blocks.iter().all(|&node| taken.insert(shown(node)));
        let name_of = |node: usize| if are_distinct { shown(node) } else { nodes[node].id };
        let mut builder = FunctionBuilder::new(name);
        builder.note(format!("`{}` is taken as the entry, because {why}.", name_of(blocks[0])));
        self.note_ignored(&blocks, ignored_nodes, &mut builder);
        for &node in &blocks {
            let mut label = |node| builder.label(name_of(node), nodes[node].span);
            let (contents, edges) = (&self.contents[node], Vec::from_iter(self.jumps(node)));
            let jump = jump(&edges, contents, &self.contents, self.dialect);
            let (own, targets) =
                (label(node), Vec::from_iter(jump.targets.into_iter().map(&mut label)));
            let [merge, next] = [Meaning::Merge, Meaning::Continue]
                .map(|meaning| self.edges_meaning(node, meaning).next().map(|edge| label(edge.to)));
            let span = edges
                .first()
                .filter(|_| !nodes[node].is_declared)
                .map_or(nodes[node].span, |edge| edge.span);
            builder.begin(own, span)?;
            contents.label.lines.iter().for_each(|line| builder.instruction(line, span));
            contents.condition.iter().for_each(|condition| builder.condition(condition));
            jump.cases.iter().for_each(|case| builder.case(case));
            builder.declares(merge, next);
            builder.end(jump.exit, &targets, span);
        }
        let mut function = builder.finish(Undefined::Refused)?;
        if self.dialect == Dialect::Plain {
            slips::note_unreachable(&mut function);
        }
        Ok(function)
    }

    fn note_ignored(&self, blocks: &[usize], nodes: usize, builder: &mut FunctionBuilder) {
        let count =
            |meaning| blocks.iter().flat_map(|&node| self.edges_meaning(node, meaning)).count();
        let ignored = [
            (
                nodes,
                if self.dialect == Dialect::SpirvCfg { "legend node" } else { "invisible node" },
            ),
            (count(Meaning::Layout), "invisible or fake edge"),
            (count(Meaning::Merge), "dashed merge line"),
            (count(Meaning::Continue), "dotted continue line"),
        ];
        let ignored = ignored.iter().filter(|(count, _)| *count > 0);
        let plural = |count| if count == 1 { "" } else { "s" };
        let ignored: Vec<_> =
            ignored.map(|&(count, what)| format!("{count} {what}{}", plural(count))).collect();
        if !ignored.is_empty() {
            builder.note(format!("Left out as no control flow: {}.", ignored.join(", ")));
        }
        let is_broken =
            |edge: &Edge| edge.look.style.contains("dashed") || edge.look.style.contains("dotted");
        if blocks.iter().flat_map(|&node| self.jumps(node)).any(is_broken) {
            builder.note("Dashed and dotted edges are taken as jumps.");
        }
    }
}
