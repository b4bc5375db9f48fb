// The embedded data, and sums over it. Times are nanoseconds, and bandwidths GB/s.

/**
 * @typedef {Record<'allSockets'|'at'|'bandwidth'|'bandwidthAxis'|'coreLimit'|'highest'|'latency'|
 *   'latencyAxis'|'mean'|'nothing'|'peak'|'read'|'reduced'|'saturated'|'socket'|'stress'|'total'|
 *   'write'|'writes'|'writesAssumed', string>} Words
 * @typedef {Record<'stress'|'amount'|'family', number[]>} Ramps
 * @typedef {{shade: number, points: number[]}} Curve
 * @typedef {{name: string, kneeless: number, mostWrites: number, curves: Curve[]}} Memory
 * @typedef {Record<'seconds'|'read'|'write'|'latency'|'stress'|'atLimit'|'peakLatency'|'lowest'|
 *   'highest'|'mostStressed'|'size', number>} Fields Where a cell has each number, and how many it
 *   has. The three before the size are points: a bandwidth, a latency and a stress.
 * @typedef {{label: string, memory: Memory, edges: number[], cells: number[], fields: Fields,
 *   unknown: number}} Row
 *
 * @typedef {object} Run
 * @property {number} from
 * @property {number} to
 * @property {number} step The length of a cell; 0 when each cell is one interval.
 * @property {number} opacity
 * @property {Ramps} light
 * @property {Ramps} dark
 * @property {Words} words
 * @property {Fields} fields
 * @property {Row[]} rows
 *
 * @typedef {{rows: Row[], from: number, to: number}} Filter
 */

const SECOND = 1e9;

/** @param {string} base64 @param {4|8} width The bytes of each number. */
function unpack(base64, width) {
  const text = atob(base64);
  const view = new DataView(new ArrayBuffer(text.length));
  for (let i = 0; i < text.length; i++) view.setUint8(i, text.charCodeAt(i));
  return Array.from({length: text.length / width}, (_, i) =>
    width === 4 ? view.getFloat32(4 * i, true) : view.getFloat64(8 * i, true));
}

/** @param {string} json @returns {Run} */
function readRun(json) {
  const run = JSON.parse(json);
  for (const memory of run.memories) {
    for (const curve of memory.curves) curve.points = unpack(curve.points, 4);
  }
  for (const row of run.rows) {
    if (row.assumed) run.words.writes = run.words.writesAssumed;
    row.memory = run.memories[row.memory];
    row.fields = run.fields;
    row.cells = unpack(row.cells, 4);
    const count = row.cells.length / run.fields.size;
    run.step = row.edges ? 0 : (run.to - run.from) / count;
    row.edges = row.edges ? unpack(row.edges, 8) :
      Array.from({length: count + 1}, (_, i) => run.from + i * run.step);
  }
  return run;
}

/**
 * The first cell that ends after the time.
 * @param {Row} row
 * @param {number} time
 */
function findCell(row, time) {
  let low = 0;
  let high = row.edges.length - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (row.edges[middle + 1] <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Visits the cells with values that overlap a time, with the share of each that does.
 * @param {Row} row
 * @param {number} from
 * @param {number} to
 * @param {(cell: number, share: number) => void} visit
 */
function eachCell(row, from, to, visit) {
  const {edges, cells, fields} = row;
  for (let i = findCell(row, from); i + 1 < edges.length && edges[i] < to; i++) {
    if (cells[i * fields.size + fields.seconds] > 0) {
      visit(i, (Math.min(edges[i + 1], to) - Math.max(edges[i], from)) / (edges[i + 1] - edges[i]));
    }
  }
}

/**
 * Means over time and peaks; NaN where nothing is known. Latency, stress and saturation count only
 * the rows that have curves.
 * @param {Filter} filter
 */
function summarise({rows, from, to}) {
  const sums = {
    seconds: 0, read: 0, write: 0, curved: 0, latency: 0, stress: 0, saturated: 0, coreLimit: 0,
  };
  const peaks = {bandwidth: -1, latency: -1, stress: -1};
  for (const row of rows) {
    const {fields} = row;
    eachCell(row, from, to, (cell, share) => {
      const at = cell * fields.size;
      sums.seconds += share * row.cells[at + fields.seconds];
      sums.read += share * row.cells[at + fields.read];
      sums.write += share * row.cells[at + fields.write];
      peaks.bandwidth = Math.max(peaks.bandwidth, row.cells[at + fields.highest]);
      if (row.memory.curves.length === 0) return;
      sums.curved += share * row.cells[at + fields.seconds];
      sums.latency += share * row.cells[at + fields.latency];
      sums.stress += share * row.cells[at + fields.stress];
      const limit = row.memory.kneeless ? 'coreLimit' : 'saturated';
      sums[limit] += share * row.cells[at + fields.atLimit];
      peaks.latency = Math.max(peaks.latency, row.cells[at + fields.peakLatency]);
      peaks.stress = Math.max(peaks.stress, row.cells[at + fields.mostStressed + 2]);
    });
  }

  const bytes = sums.read + sums.write;
  const known = (/** @type {number} */ peak) => peak < 0 ? NaN : peak;
  return {
    bandwidth: bytes / sums.seconds,
    read: sums.read / sums.seconds,
    write: sums.write / sums.seconds,
    writes: rows.some(row => row.unknown) ? NaN :
      bytes > 0 ? 100 * sums.write / bytes : 0 / sums.seconds,
    latency: sums.latency / sums.curved,
    stress: sums.stress / sums.curved,
    saturated: 100 * sums.saturated / sums.curved,
    coreLimit: 100 * sums.coreLimit / sums.curved,
    peak: known(peaks.bandwidth),
    peakLatency: known(peaks.latency),
    peakStress: known(peaks.stress),
  };
}

/** @typedef {ReturnType<typeof summarise>} Summary */

/**
 * The times in order, within the run and on the edges of its steps, so that sums stay exact.
 * @param {Run} run
 * @param {number} a
 * @param {number} b
 */
function snapTimes(run, a, b) {
  const step = run.step || 1;
  const count = Math.round((run.to - run.from) / step);
  const place = (/** @type {number} */ time) => Math.round((time - run.from) / step);
  const first = Math.max(Math.min(place(Math.min(a, b)), count - 1), 0);
  const end = Math.min(Math.max(place(Math.max(a, b)), first + 1), count);
  return {from: run.from + first * step, to: run.from + end * step};
}
