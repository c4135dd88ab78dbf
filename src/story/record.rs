//! Runs a strategy, and lines its decisions up with the steps of the shared stages.

use super::{Event, Story};
use crate::analysis::Dominators;
use crate::ir::{AggregateCopy, Function};
use crate::strategy::{Options, Structure};
use crate::trace::Stage;
use crate::transform::ssa;
use crate::transform::values::{hazards, undominated};

impl Story {
    /// Structurizes a function, and keeps every step.
    pub fn record(mut function: Function, options: impl Into<Options>) -> Self {
        let options = options.into().for_function(&function);
        let Options { strategy, irreducible, .. } = options;
        let (mut method, mut deferred) = (strategy, None);
        let (draft, recording) = loop {
            match method.record(&function.graph, &options) {
                Ok(run) => break run,
                Err(deferral) => {
                    let overhead = deferral.overhead as u32;
                    (method, deferred) = (deferral.to, Some(Event::Deferred { overhead }));
                }
            }
        };
        let ssa = ssa::form(&function).unwrap_or_else(|refusal| {
            function.notes.push(format!("Its variables are left as they are, because {refusal}."));
            None
        });
        let structure = Structure::lower(draft, method);
        let mut story = Self {
            ssa,
            dominators: Dominators::find(&structure.prepared.graph),
            chart: recording.ask(|steps| steps.chart(&structure)),
            events: Vec::new(),
            stage_ends: Vec::new(),
            function,
            strategy,
            irreducible,
            structure,
            recording,
        };
        let (mut events, mut own_done) = (Vec::new(), 0);
        for stage in method.stages() {
            let start = events.len();
            events.extend(deferred.take_if(|_| Some(&stage) == method.about().stages.first()));
            story.add_events(stage, &mut events, &mut own_done);
            events.extend((events.len() == start && story.can_hold(stage)).then_some(Event::Idle));
            story.stage_ends.push(events.len());
        }
        let own_count = story.recording.ask(|steps| steps.count());
        debug_assert_eq!(own_done, own_count, "decisions must follow the order of the stages");
        Self { events, ..story }
    }

    /// A run leaves out the stages for what its input cannot hold, rather than idle in them.
    fn can_hold(&self, stage: Stage) -> bool {
        match stage {
            Stage::Copies => false,
            Stage::Phis | Stage::Temporaries => {
                !self.ssa_names().function.values.definitions.is_empty()
            }
            _ => true,
        }
    }

    fn add_events(&self, stage: Stage, events: &mut Vec<Event>, own_done: &mut usize) {
        let (Structure { prepared, crossings, program, .. }, valued) =
            (&self.structure, self.ssa_names().function);
        match stage {
            Stage::Read => events.push(Event::Read),
            Stage::Copies => {
                let aggregates = &self.function.aggregates;
                for (copy, &AggregateCopy { ty, .. }) in aggregates.copies.iter() {
                    let rounds = 1..=aggregates.types[ty].depth() as u8;
                    events.extend(rounds.map(|round| Event::Split { copy, round }));
                    events.push(Event::Offsets { copy });
                }
            }
            Stage::Phis => {
                let mut hazards = hazards(valued).into_iter().peekable();
                for value in valued.values.phis.iter().map(|phi| phi.value) {
                    let own = std::iter::from_fn(|| hazards.next_if(|next| next.phi() == value));
                    events.extend([Event::Phi { value }].into_iter().chain(own.map(Event::Hazard)));
                }
            }
            Stage::Prepare => events.extend(prepared.changes.iter().copied().map(Event::Prepared)),
            // In this order, each block's reason rests only on blocks that came before.
            Stage::Dominators => {
                events.extend(self.chart.order.blocks().iter().copied().map(Event::Dominator));
            }
            Stage::Loops => {
                events.extend(self.structure.back_edges().into_iter().map(Event::BackEdge))
            }
            Stage::Own(..) => self.recording.ask(|steps| {
                while *own_done < steps.count() && steps.stage(*own_done) == stage {
                    events.push(Event::Own(*own_done as u32));
                    *own_done += 1;
                }
            }),
            Stage::Trampolines => {
                events.extend(crossings.trampolines().iter().copied().map(Event::Trampoline));
            }
            Stage::Launchers => {
                events.extend(crossings.launchers().iter().copied().map(Event::Launcher))
            }
            Stage::Lower => events.push(Event::Lowered),
            Stage::Temporaries => {
                events.extend(undominated(valued, program).into_iter().map(Event::Undominated));
            }
        }
    }
}
