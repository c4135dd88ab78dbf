//! Stacks the nets of each channel, so that they cross only if their ends force them to.

use super::channels::{Hop, HopId, NetId};
use super::rows::RowId;
use super::strips::{Kind, Strips};
use crate::ir::{Id, IdVec, Lists};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Between the ends of two nets on one track.
const CLEARANCE: i32 = 8;
/// Upright lines that are nearer than this read as one.
const NUDGE: i32 = 5;

/// The number of tracks in one channel.
#[derive(Clone, Copy, Default)]
pub struct Tracks {
    /// For back edges, which stay inside their loop.
    pub back: u32,
    pub forward: u32,
}

type Hops = IdVec<HopId, Hop>;

/// Gives each hop its track, and counts the tracks below each row.
pub fn stack(hops: &mut Hops, strips: &Strips, rows: usize) -> IdVec<RowId, Tracks> {
    let [mut back, mut forward] = [true, false].map(|is_back| {
        let is_wanted = |&id: &HopId| {
            let hop = hops[id];
            hop.top_x != hop.bottom_x
                && matches!(strips.all[hop.lower].kind, Kind::Climb(_)) == is_back
        };
        Lists::grouped(rows, HopId::all(hops.len()).filter(is_wanted).map(|id| (hops[id].row, id)))
    });
    let mut channel =
        Channel { levels: IdVec::filled(0, hops.len()), hops, strips, nets: Vec::new() };
    let tracks = |row| Tracks {
        back: channel.stack(&mut back[row]),
        forward: channel.stack(&mut forward[row]),
    };
    RowId::all(rows).map(tracks).collect()
}

struct Channel<'a> {
    hops: &'a mut Hops,
    strips: &'a Strips,
    nets: Vec<Net>,
    /// A net runs below those of lower levels. In the end, its level is its track.
    levels: IdVec<NetId, u32>,
}

/// One hop comes down from above just where another goes on down, so it has to turn off first.
#[derive(Clone, Copy)]
struct Clash {
    arriving: HopId,
    leaving: HopId,
}

impl Channel<'_> {
    fn stack(&mut self, ids: &mut [HopId]) -> u32 {
        if ids.iter().all(|&id| self.hops[id].net == self.hops[ids[0]].net) {
            return u32::from(!ids.is_empty());
        }
        self.find_nets(ids);
        self.level_neighbours();
        let clashes = self.clashes(ids);
        // Clashes may form a cycle, but those between two lanes never do, so they have the last word.
        let is_fixed = |clash: &&Clash| self.port(**clash).is_none();
        let fixed = Vec::from_iter(clashes.iter().filter(is_fixed));
        for clash in clashes.iter().chain(fixed) {
            let [upper, lower] = [clash.arriving, clash.leaving].map(|id| self.hops[id].net);
            self.levels[lower] = self.levels[lower].max(self.levels[upper] + 1);
        }
        let count = self.assign_tracks();
        ids.iter().for_each(|&id| self.hops[id].track = self.levels[self.hops[id].net]);
        clashes.into_iter().for_each(|clash| self.nudge(clash));
        count
    }

    /// Lists the nets from left to right.
    fn find_nets(&mut self, ids: &mut [HopId]) {
        let hops = &*self.hops;
        ids.sort_by_key(|&id| hops[id].net);
        let net = |own: &[HopId]| {
            let span = |x: fn(Hop) -> i32| {
                let xs = own.iter().map(|&id| x(hops[id]));
                xs.fold([i32::MAX, i32::MIN], |[low, high], x| [low.min(x), high.max(x)])
            };
            Net {
                id: hops[own[0]].net,
                tops: span(|hop| hop.top_x),
                bottoms: span(|hop| hop.bottom_x),
            }
        };
        self.nets.clear();
        self.nets.extend(ids.chunk_by(|&a, &b| hops[a].net == hops[b].net).map(net));
        self.nets.sort_by_key(|net| (net.tops, net.bottoms));
    }

    /// Orders neighbouring nets where one has to pass below the other.
    fn level_neighbours(&mut self) {
        let levels = &mut self.levels;
        // Two that swap places cross once, whichever is lower.
        let pairs = self.nets.windows(2).filter(|pair| pair[0].bottoms[0] < pair[1].bottoms[1]);
        for pair in pairs.clone() {
            if !pair[0].ducks_under(pair[1]) && pair[0].tops[1] + CLEARANCE > pair[1].bottoms[0] {
                levels[pair[1].id] = levels[pair[0].id] + 1;
            }
        }
        for pair in pairs.rev().filter(|pair| pair[0].ducks_under(pair[1])) {
            levels[pair[0].id] = levels[pair[0].id].max(levels[pair[1].id] + 1);
        }
    }

    fn clashes(&self, ids: &mut [HopId]) -> Vec<Clash> {
        let hops = &*self.hops;
        ids.sort_by_key(|&id| hops[id].top_x);
        let clash = |&leaving: &HopId| {
            let Hop { bottom_x, net, .. } = hops[leaving];
            let arriving =
                *ids.get(ids.partition_point(|&id| hops[id].top_x <= bottom_x - NUDGE))?;
            let is_near = hops[arriving].top_x < bottom_x + NUDGE && hops[arriving].net != net;
            is_near.then_some(Clash { arriving, leaving })
        };
        ids.iter().filter_map(clash).collect()
    }

    /// Whether the end that a block lets slide is the leaving hop's. A lane's end cannot slide.
    fn port(&self, clash: Clash) -> Option<bool> {
        let is_block = |id| matches!(self.strips.all[id].kind, Kind::Block(_));
        let is_below = is_block(self.hops[clash.leaving].lower);
        (is_below || is_block(self.hops[clash.arriving].upper)).then_some(is_below)
    }

    /// Parts the lines of a clash that the tracks have not settled.
    fn nudge(&mut self, clash: Clash) {
        let [arriving, leaving] = [clash.arriving, clash.leaving].map(|id| self.hops[id]);
        let step = |from: i32, away: i32| from + if away < from { -NUDGE } else { NUDGE };
        match self.port(clash).filter(|_| arriving.track >= leaving.track) {
            Some(true) => self.hops[clash.leaving].bottom_x = step(arriving.top_x, leaving.top_x),
            Some(false) => {
                self.hops[clash.arriving].top_x = step(leaving.bottom_x, arriving.bottom_x)
            }
            None => {}
        }
    }

    /// Gives each level as many tracks as keep its nets apart, and counts the tracks.
    fn assign_tracks(&mut self) -> u32 {
        let levels = &mut self.levels;
        self.nets.sort_by_key(|net| (levels[net.id], net.left()));
        let (mut count, mut level, mut taken_until) = (0, 0, BinaryHeap::new());
        for net in &self.nets {
            if std::mem::replace(&mut level, levels[net.id]) != level {
                taken_until.clear();
            }
            let track = match taken_until.peek() {
                Some(&Reverse((right, track))) if right + CLEARANCE <= net.left() => {
                    taken_until.pop();
                    track
                }
                _ => count,
            };
            (count, levels[net.id]) = (count.max(track + 1), track);
            taken_until.push(Reverse((net.right(), track)));
        }
        count
    }
}

#[derive(Clone, Copy)]
struct Net {
    id: NetId,
    /// The least and greatest x at which lines come in from above.
    tops: [i32; 2],
    bottoms: [i32; 2],
}

impl Net {
    fn left(self) -> i32 {
        self.tops[0].min(self.bottoms[0])
    }

    fn right(self) -> i32 {
        self.tops[1].max(self.bottoms[1])
    }

    /// Whether this net must run below the next, to get under the line that comes down to that.
    fn ducks_under(self, next: Self) -> bool {
        self.bottoms[1] + CLEARANCE > next.tops[0]
    }
}
