// A run's data, and sums over its memory's cells. Bandwidths are GB/s.

/**
 * @typedef {{shade: number, points: number[]}} Curve
 * @typedef {{name: string, kneeless: number, mostWrites: number, curves: Curve[]}} Memory
 * @typedef {Record<'seconds'|'read'|'write'|'latency'|'stress'|'atLimit'|'limit'|'headroom'|
 *   'peakLatency'|'lowest'|'highest'|'mostStressed'|'size', number>} Fields Where a cell has each
 *   number, and how many it has. The three before the size are points: a bandwidth, a latency and a
 *   stress.
 * @typedef {{label: string, nodes: number[], socket: number, memory: Memory, edges: number[],
 *   cells: number[], fields: Fields, assumed: number, unknown: number, oneWay: number,
 *   silent: number}} Row
 * @typedef {{step: number, rows: Row[]}} Level The step is 0 when each cell is one interval.
 * @typedef {'bandwidth'|'read'|'write'|'writes'|'latency'|'stress'|'saturated'|'coreLimit'|
 *   'atLimit'|'headroom'|'free'} Figure
 * @typedef {{name: Figure, factor: number, over: string[], under: string[], curved: number}} Ratio
 *   As HrRatioKind describes it.
 * @typedef {Record<Figure|'seconds'|'peak'|'peakLatency'|'peakStress', number>} Summary
 *
 * @typedef {object} Run
 * @property {string} name
 * @property {number} from
 * @property {number} to
 * @property {string[]} nodes
 * @property {number} sockets
 * @property {number} ranks
 * @property {number} opacity
 * @property {number} often The per cent of the time at a limit that is worth a finding.
 * @property {number} warning The stress under which a run is calm.
 * @property {Ratio[]} ratios
 * @property {{ratio: number, sign: number, least: number}[]} order As HrLoadKey describes it.
 * @property {Colours} light
 * @property {Colours} dark
 * @property {Fields} fields
 * @property {Level[]} levels None without memory counters. A second has more rows and fewer steps.
 * @property {ThreadPlace[][]} places By HrSplit.
 * @property {Record<string, Sums>} sums By table.
 *
 * @typedef {Span & {rows: Row[]}} Filter
 */

/** @param {string} base64 @param {4|8} width The bytes of each number. */
function unpack(base64, width) {
  const view = decode(base64);
  return Array.from({length: view.byteLength / width}, (_, i) =>
    width === 4 ? view.getFloat32(4 * i, true) : view.getFloat64(8 * i, true));
}

/** @param {Element} script @returns {Run} */
function readRun(script) {
  const run = readJson(script);
  for (const memory of run.memories) {
    for (const curve of memory.curves) curve.points = unpack(curve.points, 4);
  }
  for (const {step, rows} of run.levels) {
    const length = step && stepAt(run, step, run.to) + 2;
    const edges = Array.from({length}, (_, i) => edgeOf(run, step, i));
    for (const row of rows) {
      row.memory = run.memories[row.memory];
      row.fields = run.fields;
      row.cells = unpack(row.cells, 4);
      row.edges = step ? edges : unpack(row.edges, 8);
    }
  }
  return run;
}

/**
 * The selected rows and time, as nearly as they are held.
 * @param {Run} run
 * @param {Chosen} chosen
 * @param {boolean} each Whether to tell sockets apart even if that takes longer steps.
 * @returns {Filter & {step: number, cover: Cover}}
 */
function filterMemory(run, chosen, each) {
  const has = (/** @type {number} */ node) => selects(chosen.nodes, node);
  const fits = (/** @type {Level} */ level) =>
    level.rows.every(({nodes}) => nodes.every(has) || !nodes.some(has));
  const level = !each && run.levels.find(fits) || run.levels[run.levels.length - 1];
  const {step} = level;
  const {from, to} = step ? roundSpan(run, step, chosen) : chosen;
  const rows = level.rows.filter(row => row.nodes.some(has) && selects(chosen.sockets, row.socket));
  const nodes = fits(level) ? '' : WORDS.grouped;
  return {
    rows, from, to, step,
    cover: describeCover(run, chosen, {from, to}, {nodes, ranks: WORDS.allRanks}),
  };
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

/** The terms of the ratios, for no time yet. */
function emptyTerms() {
  return {
    seconds: 0, read: 0, write: 0, latency: 0, stress: 0, saturated: 0, coreLimit: 0, limit: 0,
    headroom: 0,
  };
}

/** @param {Ratio} ratio @param {Record<string, number>} terms */
function workOut({factor, over, under}, terms) {
  const [top, bottom] = [over, under].map(names => names.reduce((sum, n) => sum + terms[n], 0));
  return terms.seconds === 0 ? NaN : bottom === 0 ? 0 : factor * top / bottom;
}

/**
 * The run's ratios and peaks; NaN where nothing is known. Those that need curves count only the
 * rows that have them.
 * @param {Run} run
 * @param {Filter} filter
 */
function summarise(run, {rows, from, to}) {
  const [all, curved] = [emptyTerms(), emptyTerms()];
  let [peak, peakLatency, peakStress] = [-1, -1, -1];
  const {fields} = run;
  for (const row of rows) {
    const {cells, memory} = row;
    eachCell(row, from, to, (cell, share) => {
      const at = cell * fields.size;
      all.seconds += share * cells[at + fields.seconds];
      all.read += share * cells[at + fields.read];
      all.write += share * cells[at + fields.write];
      peak = Math.max(peak, cells[at + fields.highest]);
      if (memory.curves.length === 0) return;
      curved.seconds += share * cells[at + fields.seconds];
      curved.latency += share * cells[at + fields.latency];
      curved.stress += share * cells[at + fields.stress];
      curved[memory.kneeless ? 'coreLimit' : 'saturated'] += share * cells[at + fields.atLimit];
      curved.limit += share * cells[at + fields.limit];
      curved.headroom += share * cells[at + fields.headroom];
      peakLatency = Math.max(peakLatency, cells[at + fields.peakLatency]);
      peakStress = Math.max(peakStress, cells[at + fields.mostStressed + 2]);
    });
  }

  const known = (/** @type {number} */ value) => value < 0 ? NaN : value;
  const summary = /** @type {Summary} */ ({
    seconds: all.seconds, peak: known(peak), peakLatency: known(peakLatency),
    peakStress: known(peakStress),
  });
  for (const ratio of run.ratios) summary[ratio.name] = workOut(ratio, ratio.curved ? curved : all);
  if (rows.some(row => row.unknown || row.oneWay)) summary.writes = NaN;
  return summary;
}
