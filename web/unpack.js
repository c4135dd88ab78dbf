// Unpacks the LZMA that `web/pack` writes. A library's decoder would add 19 kB to the first load.

/**
 * Gives a module's bytes, packed or not.
 * @param {Uint8Array<ArrayBuffer>} packed
 */
// biome-ignore lint/correctness/noUnusedVariables: the scripts after this one call it
function unpacked(packed) {
  // The first byte states the options: four bits of context, and no alignment.
  if (packed[0] !== 4) return packed;
  const header = new DataView(packed.buffer);
  const out = new Uint8Array(header.getUint32(5, true));
  const { bit, even, tree, reversed } = rangeDecoder(packed, header.getUint32(14), 18);

  /** @param {number} count */
  const odds = (count) => new Uint16Array(count).fill(1024);
  const [isMatch, isRepeat, isOlder, isThird, isFourth, isLong] = Array(6).fill(12).map(odds);
  const [literals, slots, nearBits, lowBits] = [0x300 << 4, 64 * 4, 128, 16].map(odds);
  const [matchLengths, repeatLengths] = [274, 274].map(odds);

  /** @param {Uint16Array} lengths */
  function length(lengths) {
    if (!bit(lengths, 0)) return 2 + tree(lengths, 2, 3);
    return bit(lengths, 1) ? 18 + tree(lengths, 18, 8) : 10 + tree(lengths, 10, 3);
  }

  /** How far back a match of this length starts, less one. @param {number} count */
  function distance(count) {
    const slot = tree(slots, 64 * Math.min(count - 2, 3), 6);
    if (slot < 4) return slot;
    const bits = (slot >> 1) - 1;
    const least = (2 | (slot & 1)) << bits;
    if (slot < 14) return least + reversed(nearBits, least - slot, bits);
    return least + (even(bits - 4) << 4) + reversed(lowBits, 0, 4);
  }

  /**
   * @param {number} before The byte before.
   * @param {number} expected The byte with which the last match would have gone on, or -1.
   */
  function literal(before, expected) {
    const base = 0x300 * (before >> 4);
    let byte = 1;
    for (let place = 7; expected >= 0 && place >= 0; place--) {
      const guess = (expected >> place) & 1;
      byte = 2 * byte + bit(literals, base + 0x100 * (1 + guess) + byte);
      if ((byte & 1) !== guess) break;
    }
    while (byte < 0x100) byte = 2 * byte + bit(literals, base + byte);
    return byte;
  }

  const recent = [0, 0, 0, 0];
  // The state sums up the kinds of the last few items. Below 7, the last was a literal.
  for (let at = 0, state = 0; at < out.length; ) {
    if (!bit(isMatch, state)) {
      out[at] = literal(at ? out[at - 1] : 0, state < 7 ? -1 : out[at - recent[0] - 1]);
      at++;
      state = state < 4 ? 0 : state - (state < 10 ? 3 : 6);
      continue;
    }
    let count = 1;
    if (!bit(isRepeat, state)) {
      count = length(matchLengths);
      recent.pop();
      recent.unshift(distance(count));
      state = state < 7 ? 7 : 10;
    } else {
      const age = bit(isOlder, state) && 1 + (bit(isThird, state) && 1 + bit(isFourth, state));
      if (age) recent.unshift(recent.splice(age, 1)[0]);
      if (age || bit(isLong, state)) count = length(repeatLengths);
      state = state >= 7 ? 11 : count > 1 ? 8 : 9;
    }
    for (const end = at + count; at < end; at++) out[at] = out[at - recent[0] - 1];
  }
  return out;
}

/**
 * Reads bits, each against odds out of 2,048 that learn from it.
 * @param {Uint8Array} bytes
 * @param {number} start The first four bytes of the code.
 * @param {number} next The place of the fifth.
 */
function rangeDecoder(bytes, start, next) {
  // The range and the code. Plain variables of 32 bits would be allocated at each change.
  const now = Uint32Array.of(0xffffffff, start);

  /** Says whether the code lies past a bound, and narrows the range to that side. */
  function decide(/** @type {number} */ bound, /** @type {number} */ rest) {
    const isPast = now[1] >= bound;
    now[0] = isPast ? rest : bound;
    if (isPast) now[1] -= bound;
    if (now[0] < 1 << 24) {
      if (next >= bytes.length) throw new Error("A module is cut short.");
      now[0] <<= 8;
      now[1] = (now[1] << 8) | bytes[next++];
    }
    return isPast ? 1 : 0;
  }

  /** @type {(odds: Uint16Array, index: number) => number} */
  function bit(odds, index) {
    const chance = odds[index];
    const bound = (now[0] >>> 11) * chance;
    const value = decide(bound, now[0] - bound);
    odds[index] = value ? chance - (chance >> 5) : chance + ((2048 - chance) >> 5);
    return value;
  }

  /** A number of so many bits, none of which is likelier than its opposite. */
  function even(/** @type {number} */ bits) {
    let value = 0;
    for (let left = bits; left > 0; left--) value = 2 * value + decide(now[0] >>> 1, now[0] >>> 1);
    return value;
  }

  /**
   * A number, highest bit first, each bit with the odds of those before it.
   * @type {(odds: Uint16Array, base: number, bits: number) => number}
   */
  function tree(odds, base, bits) {
    let node = 1;
    while (node < 1 << bits) node = 2 * node + bit(odds, base + node);
    return node - (1 << bits);
  }

  /** The same, lowest bit first. @type {typeof tree} */
  function reversed(odds, base, bits) {
    const path = tree(odds, base, bits);
    let value = 0;
    for (let place = 0; place < bits; place++) value = 2 * value + ((path >> place) & 1);
    return value;
  }

  return { bit, even, tree, reversed };
}
