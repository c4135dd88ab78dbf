// The control flow of one function, and none of its code. Dispatch one workgroup.
// At its step `s`, lane `l` has the slot `s * LANES + l` of both buffers.

@group(0) @binding(0) var<storage, read> choices: array<u32>;
@group(0) @binding(1) var<storage, read_write> path: array<u32>;

var<private> lane: u32;
var<workgroup> slots: array<atomic<u32>, LANES>;

// Records a block and picks one of its edges. With no choice left, it heads for a return.
fn visit(number: u32, edges: u32, way_out: u32) -> u32 {
  let here = atomicAdd(&slots[lane], LANES);
  if here < arrayLength(&path) {
    path[here] = number;
  }
  if here < arrayLength(&choices) {
    return choices[here] % edges;
  }
  return way_out;
}
