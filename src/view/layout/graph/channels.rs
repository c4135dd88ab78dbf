//! Plans the channel below each row, where lines hop sideways from one strip to another.
//!
//! Hops into one strip merge, and so do hops out of one switch: each such group is a net, and gets
//! one level track.

use super::rows::{LinkId, RowId, Rows};
use super::strips::{StripId, Strips};
use super::tracks::{self, Tracks};
use crate::analysis::{LoopId, Loops};
use crate::ir::{BlockId, Exit, Graph, Id, IdVec, Lists, id};
use foldhash::HashMap;

/// Between the points where lines meet one side of a block.
const PORT_SPACING: i32 = 24;

id!(HopId);
id!(NetId);

#[derive(Clone, Copy)]
pub struct Hop {
    pub upper: StripId,
    pub lower: StripId,
    /// The row above its channel.
    pub row: RowId,
    sharing: Sharing,
    pub net: NetId,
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
            tracks: IdVec::default(),
        };
        channels.list_hops(graph, loops, rows, strips, xs);
        let ids = HopId::all(channels.hops.len());
        let hops = &mut channels.hops;
        let mut into = Lists::grouped(xs.len(), ids.clone().map(|id| (hops[id].lower, id)));
        let mut out_of = Lists::grouped(xs.len(), ids.clone().map(|id| (hops[id].upper, id)));
        for strip in xs.ids() {
            into[strip].sort_by_key(|&id| (hops[id].row, hops[id].top_x));
            out_of[strip].sort_by_key(|&id| hops[id].bottom_x);
            join_nets(hops, &into[strip], Sharing::Merges);
            join_nets(hops, &out_of[strip], Sharing::Fans);
        }
        for (id, strip) in strips.all.iter().filter(|(_, strip)| strip.half_width > 0) {
            spread_ports(hops, &out_of[id], strip.half_width, |hop| (&mut hop.top_x, hop.bottom_x));
        }
        for (id, strip) in strips.all.iter().filter(|(_, strip)| strip.half_width > 0) {
            spread_ports(hops, &into[id], strip.half_width, |hop| (&mut hop.bottom_x, hop.top_x));
        }
        channels.tracks = tracks::stack(&mut channels.hops, strips, rows.count);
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
