//! Plans the channel below each row, where lines hop sideways from one strip to another.
//!
//! Hops into one strip merge, and so do hops out of one switch: each such group is a net, and gets
//! one level track. Tracks are stacked so that nets cross only if their ends force them to.

use super::rows::{LinkId, RowId, Rows};
use super::strips::{Kind, StripId, Strips};
use crate::analysis::{LoopId, Loops};
use crate::ir::{BlockId, Exit, Graph, Id, IdVec, Lists, id};
use crate::sort::Sort as _;
use foldhash::HashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Between the points where lines meet one side of a block.
const PORT_SPACING: i32 = 24;
/// Between the ends of two nets on one track.
const CLEARANCE: i32 = 8;

id!(HopId);
id!(NetId);

#[derive(Clone, Copy)]
pub struct Hop {
    upper: StripId,
    lower: StripId,
    /// The row above its channel.
    pub row: RowId,
    sharing: Sharing,
    net: NetId,
    pub top_x: i32,
    pub bottom_x: i32,
    pub track: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sharing {
    /// With the other hops into its strip.
    Merges,
    /// With the other hops out of its switch.
    Fans,
    /// With none: it belongs to an edge that runs upwards.
    Alone,
}

/// The number of tracks in one channel.
#[derive(Clone, Copy, Default)]
pub struct Tracks {
    /// For back edges, which stay inside their loop.
    pub back: u32,
    pub forward: u32,
}

pub struct Channels {
    pub hops: IdVec<HopId, Hop>,
    /// The hop out of each link's upper block, unless it leaves by the side.
    pub leaving: IdVec<LinkId, Option<HopId>>,
    /// The hop from each lane to its block.
    pub landing: IdVec<StripId, Option<HopId>>,
    /// The hop from each latch that cannot reach its climb by the side.
    pub returning: HashMap<(BlockId, LoopId), HopId>,
    pub tracks: IdVec<RowId, Tracks>,
}

impl Channels {
    pub fn plan(
        graph: &Graph,
        loops: &Loops,
        rows: &Rows,
        strips: &Strips,
        xs: &IdVec<StripId, i32>,
    ) -> Self {
        let mut channels = Self {
            hops: IdVec::with_capacity(2 * rows.links.len()),
            leaving: IdVec::filled(None, rows.links.len()),
            landing: IdVec::filled(None, strips.all.len()),
            returning: HashMap::default(),
            tracks: IdVec::filled(Tracks::default(), rows.count),
        };
        channels.list_hops(graph, loops, rows, strips, xs);
        let ids = HopId::all(channels.hops.len());
        let hops = &mut channels.hops;
        let mut into = Lists::grouped(xs.len(), ids.clone().map(|id| (hops[id].lower, id)));
        let mut out_of = Lists::grouped(xs.len(), ids.clone().map(|id| (hops[id].upper, id)));
        for strip in xs.ids() {
            into[strip].order_by(|&id| (hops[id].row, hops[id].top_x));
            out_of[strip].order_by(|&id| hops[id].bottom_x);
            join_nets(hops, &into[strip], Sharing::Merges);
            join_nets(hops, &out_of[strip], Sharing::Fans);
        }
        for (id, strip) in strips.all.iter().filter(|(_, strip)| strip.half_width > 0) {
            spread_ports(hops, &out_of[id], strip.half_width, |hop| (&mut hop.top_x, hop.bottom_x));
        }
        for (id, strip) in strips.all.iter().filter(|(_, strip)| strip.half_width > 0) {
            spread_ports(hops, &into[id], strip.half_width, |hop| (&mut hop.bottom_x, hop.top_x));
        }
        channels.stack(strips);
        channels
    }

    fn list_hops(
        &mut self,
        graph: &Graph,
        loops: &Loops,
        rows: &Rows,
        strips: &Strips,
        xs: &IdVec<StripId, i32>,
    ) {
        let mut hop = |upper: StripId, lower: StripId, sharing| {
            let (net, top_x, bottom_x) = (NetId::new(self.hops.len()), xs[upper], xs[lower]);
            let row = RowId::new(strips.all[upper].bottom as usize);
            self.hops.push(Hop { upper, lower, row, sharing, net, top_x, bottom_x, track: 0 })
        };
        for (id, link) in rows.links.iter() {
            let (upper, lower) = (strips.of_block[link.upper], strips.of_block[link.lower]);
            let sharing = if link.climbs { Sharing::Alone } else { Sharing::Merges };
            if !strips.sideways[id] {
                let fans = !link.climbs && graph.exit(link.upper) == Exit::Switch;
                let next = strips.lanes[id].unwrap_or(lower);
                self.leaving[id] =
                    Some(hop(upper, next, if fans { Sharing::Fans } else { sharing }));
            }
            if let Some(lane) = strips.lanes[id] {
                self.landing[lane].get_or_insert_with(|| hop(lane, lower, sharing));
            }
        }
        for (id, &climb) in strips.of_loop.iter() {
            for &latch in loops.latches(id) {
                if !strips.beside_climb.contains(&(latch, id)) {
                    let hop = hop(strips.of_block[latch], climb, Sharing::Merges);
                    self.returning.insert((latch, id), hop);
                }
            }
        }
    }

    fn stack(&mut self, strips: &Strips) {
        let mut nets: IdVec<NetId, Option<Net>> = IdVec::filled(None, self.hops.len());
        for hop in self.hops.values() {
            let is_back = matches!(strips.all[hop.lower].kind, Kind::Climb(_));
            let (tops, bottoms) = ([hop.top_x; 2], [hop.bottom_x; 2]);
            let channel = (hop.row, is_back);
            let new = Net { id: hop.net, channel, tops, bottoms, level: 0 };
            let net = nets[hop.net].get_or_insert(new);
            net.tops = [net.tops[0].min(hop.top_x), net.tops[1].max(hop.top_x)];
            net.bottoms = [net.bottoms[0].min(hop.bottom_x), net.bottoms[1].max(hop.bottom_x)];
        }
        let mut bent: Vec<Net> = nets.values().iter().flatten().copied().collect();
        bent.retain(|net| net.left() < net.right());
        bent.order_by(|net| (net.channel, net.tops, net.bottoms));
        let mut track_of = IdVec::filled(0, nets.len());
        for nets in bent.chunk_by_mut(|a, b| a.channel == b.channel) {
            let (row, is_back) = nets[0].channel;
            let tracks = &mut self.tracks[row];
            level(nets);
            *if is_back { &mut tracks.back } else { &mut tracks.forward } =
                assign_tracks(nets, &mut track_of);
        }
        self.hops.values_mut().iter_mut().for_each(|hop| hop.track = track_of[hop.net]);
    }
}

/// Makes one net of each run of `ids` that share in the given way.
fn join_nets(hops: &mut IdVec<HopId, Hop>, ids: &[HopId], sharing: Sharing) {
    for pair in ids.windows(2) {
        let [before, hop] = [pair[0], pair[1]].map(|id| hops[id]);
        if before.sharing == sharing && hop.sharing == sharing && before.row == hop.row {
            hops[pair[1]].net = before.net;
        }
    }
}

/// Gives each net its own point on one side of a block. A hop that runs straight keeps the middle.
///
/// `ends` gives a hop's x at this block, which starts at the middle, and at its other end.
fn spread_ports(
    hops: &mut IdVec<HopId, Hop>,
    ids: &[HopId],
    half_width: i32,
    ends: fn(&mut Hop) -> (&mut i32, i32),
) {
    let (mut count, mut straight) = (0, None);
    for (index, &id) in ids.iter().enumerate() {
        count += i32::from(index == 0 || hops[ids[index - 1]].net != hops[id].net);
        let (&mut here, there) = ends(&mut hops[id]);
        straight = straight.or((here == there).then_some(count - 1));
    }
    // In half steps, so that an even number of ports can straddle the middle.
    let middle = straight.map_or(count - 1, |port| 2 * port);
    let reach = middle.max(2 * (count - 1) - middle).max(1);
    let span = (reach * PORT_SPACING / 2).min(half_width - 9);
    let mut port = -1;
    for (index, &id) in ids.iter().enumerate() {
        port += i32::from(index == 0 || hops[ids[index - 1]].net != hops[id].net);
        let (here, there) = ends(&mut hops[id]);
        *here += span * (2 * port - middle) / reach;
        // A jog too small to read as a turn is better straight.
        if count > 1 && (*here - there).abs() < 5 && span / reach > 5 {
            *here = there;
        }
    }
}

#[derive(Clone, Copy)]
struct Net {
    id: NetId,
    /// The row above, and whether the net is for back edges.
    channel: (RowId, bool),
    /// The least and greatest x at which lines come in from above.
    tops: [i32; 2],
    bottoms: [i32; 2],
    level: u32,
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

/// Orders neighbouring nets, given from left to right, where one has to pass below the other.
fn level(nets: &mut [Net]) {
    for index in 1..nets.len() {
        let (before, net) = (nets[index - 1], nets[index]);
        if !before.ducks_under(net) && before.tops[1] + CLEARANCE > net.bottoms[0] {
            nets[index].level = before.level + 1;
        }
    }
    for index in (1..nets.len()).rev() {
        if nets[index - 1].ducks_under(nets[index]) {
            nets[index - 1].level = nets[index - 1].level.max(nets[index].level + 1);
        }
    }
}

/// Gives each level as many tracks as keep its nets apart, and counts the tracks.
fn assign_tracks(nets: &mut [Net], track_of: &mut IdVec<NetId, u32>) -> u32 {
    nets.order_by(|net| (net.level, net.left()));
    let mut count = 0;
    for level in nets.chunk_by(|a, b| a.level == b.level) {
        let mut taken_until = BinaryHeap::new();
        for net in level {
            let track = match taken_until.peek() {
                Some(&Reverse((right, track))) if right + CLEARANCE <= net.left() => {
                    taken_until.pop();
                    track
                }
                _ => count,
            };
            count = count.max(track + 1);
            track_of[net.id] = track;
            taken_until.push(Reverse((net.right(), track)));
        }
    }
    count
}
