//! Gives each prefix its message.
//!
//! vkd3d writes the two in separate calls, so other threads can come between them. A line then has
//! several prefixes or none. A message comes before its thread's next prefix, is on the topic of
//! its function, and goes on from what the thread said last. A beam search finds the reading that
//! breaks these rules least. Where two readings are equally good, the lines are in doubt.

use super::prefix::{self, Line};
use super::topic::{Topic, refusal};
use foldhash::HashMap;
use std::iter::successors;
use std::ops::Range;

/// The most choices to try for one message. The more threads wait, the fewer readings are kept.
const MAX_CHOICES: usize = 256;
/// The most threads that can be in the middle of a topic at once.
const MAX_THREADS: usize = 64;

// What each fault costs a reading.
const OUT_OF_SEQUENCE: u32 = 1;
const OFF_TOPIC: u32 = 2;
const UNMATCHED: u32 = 3;
/// A reading that costs this much more than the best is given up.
const HOPELESS: u32 = 5;

/// A prefix that wants a message.
struct Slot<'a> {
    line: Line<'a>,
    topic: Topic,
    /// The messages between it and its thread's next prefix.
    window: Range<usize>,
    /// Its thread's next slot.
    next: Option<usize>,
}

/// A line without its prefixes.
struct Message<'a> {
    text: &'a str,
    slots: Range<usize>,
}

/// What a reading does with one message.
#[derive(Clone, Copy)]
struct Choice<'a> {
    text: &'a str,
    slot: Option<usize>,
    /// Whether it breaks a rule while other threads wait too.
    is_forced: bool,
    previous: Option<usize>,
    /// The last choice of another reading that was as good.
    tie: Option<usize>,
}

#[derive(Clone, Default)]
struct Reading<'a> {
    /// The slots to fill next, in order, each with what its thread last said on the topic.
    open: Vec<(usize, Option<&'a str>)>,
    cost: u32,
    last_choice: Option<usize>,
}

#[derive(Default)]
struct Search<'a> {
    slots: Vec<Slot<'a>>,
    messages: Vec<Message<'a>>,
    /// Readings share their earlier choices.
    choices: Vec<Choice<'a>>,
}

/// The lines as they would be if no thread had come between a prefix and its message. A message
/// that is lost is empty.
pub fn untangle<'a>(lines: impl Iterator<Item = &'a str>) -> impl Iterator<Item = Line<'a>> {
    let (mut search, mut latest) = (Search::default(), HashMap::default());
    lines.for_each(|line| search.add(line, &mut latest));
    let (mut readings, mut next) = (vec![Reading::default()], Vec::new());
    for at in 0..search.messages.len() {
        let has_rivals = readings.len() > 1;
        readings.drain(..).for_each(|reading| search.extend(reading, has_rivals, at, &mut next));
        (readings, next) = (search.best(next), readings);
    }
    search.settle(&readings);
    search.slots.into_iter().map(|slot| slot.line)
}

impl<'a> Search<'a> {
    /// `latest` has each thread's latest slot.
    fn add(&mut self, mut text: &'a str, latest: &mut HashMap<&'a str, usize>) {
        let (first, here) = (self.slots.len(), self.messages.len());
        let mut found = prefix::split(text);
        while let Some(line) = found {
            let slot = self.slots.len();
            if let Some(previous) = latest.insert(line.thread, slot).map(|it| &mut self.slots[it]) {
                (previous.window.end, previous.next) = (here, Some(slot));
            }
            let topic =
                if line.is_trace { Topic::of_function(line.function) } else { Topic::Other };
            (text, found) = (line.message, prefix::split_own(line.message));
            let line = Line { message: "", ..line };
            self.slots.push(Slot { line, topic, window: here..usize::MAX, next: None });
        }
        self.messages.push(Message { text, slots: first..self.slots.len() });
    }

    /// Adds to `next` each way in which `reading` can go on with the message `at`.
    fn extend(
        &mut self,
        mut reading: Reading<'a>,
        has_rivals: bool,
        at: usize,
        next: &mut Vec<Reading<'a>>,
    ) {
        let Message { text, ref slots } = self.messages[at];
        slots.clone().for_each(|slot| reading.open_slot(slot, None));
        let count = reading.open.len();
        reading.open.retain(|&(slot, _)| at < self.slots[slot].window.end);
        reading.cost += UNMATCHED * (count - reading.open.len()) as u32;
        let waiting = reading.open.iter().take_while(|&&(slot, _)| slot < slots.end);
        let (topic, is_contested) = (Topic::of_message(text), waiting.clone().count() > 1);
        let takers = waiting.filter(|&&(slot, _)| self.slots[slot].topic.includes(topic, text));
        let cost = |&(slot, last): &(usize, _)| {
            // With only one way to read the log so far, its cost decides nothing.
            let is_free = !has_rivals && !is_contested;
            (
                Some(slot),
                if is_free || self.follows(slot, last, text) { 0 } else { OUT_OF_SEQUENCE },
            )
        };
        let mut ways: Vec<_> = takers.map(cost).collect();
        if ways.is_empty() {
            // It is patched or damaged, or else another program's.
            ways.extend(slots.clone().next_back().map(|own| (Some(own), OFF_TOPIC)));
            ways.push((
                None,
                if slots.is_empty() && topic == Topic::Other { 0 } else { UNMATCHED },
            ));
        }
        let readings = std::iter::repeat_n(reading, ways.len());
        for ((slot, cost), mut reading) in ways.into_iter().zip(readings) {
            reading.cost += cost;
            let previous = reading.last_choice.replace(self.choices.len());
            self.choices.push(Choice {
                text,
                slot,
                is_forced: is_contested && cost > 0,
                previous,
                tie: None,
            });
            if let Some(slot) = slot {
                reading.open.retain(|&(open, _)| open != slot);
                let Slot { topic, next, .. } = self.slots[slot];
                let next =
                    next.filter(|&it| self.slots[it].topic == topic && topic != Topic::Other);
                next.into_iter().for_each(|next| reading.open_slot(next, Some(text)));
            }
            next.push(reading);
        }
    }

    fn follows(&self, slot: usize, last: Option<&str>, text: &str) -> bool {
        match self.slots[slot] {
            Slot { topic: Topic::Other, line, .. } => refusal(text).is_none() || !line.is_trace,
            Slot { topic, .. } => topic.follows(last, text),
        }
    }

    /// The readings worth going on with, the best first. Of those with one future, one is enough.
    fn best(&mut self, mut readings: Vec<Reading<'a>>) -> Vec<Reading<'a>> {
        if readings.len() == 1 {
            return readings;
        }
        readings.sort_by(|a, b| (&a.open, a.cost).cmp(&(&b.open, b.cost)));
        readings.dedup_by(|other, kept| {
            if (&other.open, other.cost) == (&kept.open, kept.cost) {
                self.tie(kept, other);
            }
            other.open == kept.open
        });
        readings.sort_by_key(|reading| reading.cost);
        let hopeful = readings.partition_point(|it| it.cost < readings[0].cost + HOPELESS);
        let width = hopeful.min(MAX_CHOICES / readings[0].open.len().max(1));
        let dropped = readings.split_off(width);
        // One that is as good as the best might have stayed so.
        for other in dropped.iter().take_while(|other| other.cost == readings[0].cost) {
            self.tie(&readings[0], other);
        }
        readings
    }

    fn tie(&mut self, kept: &Reading, other: &Reading) {
        let Some((kept, other)) = kept.last_choice.zip(other.last_choice) else { return };
        let last = successors(Some(other), |&choice| self.choices[choice].tie).last();
        self.choices[last.unwrap_or(other)].tie = self.choices[kept].tie.replace(other);
    }

    /// Fills the slots as the first reading does, and doubts those that one as good fills otherwise.
    fn settle(&mut self, readings: &[Reading]) {
        let choices = &self.choices;
        for choice in successors(readings[0].last_choice, |&choice| choices[choice].previous) {
            let Choice { text, slot, is_forced, .. } = choices[choice];
            if let Some(line) = slot.map(|slot| &mut self.slots[slot].line) {
                (line.message, line.is_doubtful) = (text, is_forced);
            }
        }
        let best = readings.iter().filter(|reading| reading.cost == readings[0].cost);
        let mut todo = Vec::from_iter(best.filter_map(|reading| reading.last_choice));
        let mut is_seen = vec![false; choices.len()];
        while let Some(choice) = todo.pop() {
            if !std::mem::replace(&mut is_seen[choice], true) {
                let Choice { text, slot, previous, tie, .. } = choices[choice];
                todo.extend(previous.into_iter().chain(tie));
                let line = slot.map(|slot| &mut self.slots[slot].line);
                line.into_iter().for_each(|line| line.is_doubtful |= line.message != text);
            }
        }
    }
}

impl<'a> Reading<'a> {
    fn open_slot(&mut self, slot: usize, last: Option<&'a str>) {
        if let Err(place) = self.open.binary_search_by_key(&slot, |open| open.0) {
            self.open.insert(place, (slot, last));
            if self.open.len() > MAX_THREADS {
                self.open.remove(0);
            }
        }
    }
}
