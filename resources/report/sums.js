// Adds up the sums that src/report/sums-json.c packs, to give a table's rows for a selection.

/**
 * @typedef {{factor: number, over: number, under: number, when: number, ofAll: number}} Formula
 * @typedef {{split: number, step: number, bytes: string, view?: DataView}} Grid
 * @typedef {[number, number, number]} ThreadPlace A node, a socket and a rank.
 *
 * @typedef {object} Sums As HrAdder describes them.
 * @property {number} fields
 * @property {Record<string, Formula>} formulas By column.
 * @property {string[]} kept
 * @property {string[]} order
 * @property {?string} leader
 * @property {number[]} values
 * @property {Grid[]} grids
 *
 * @typedef {{grid: Grid, wanted: boolean[], tooWide: boolean}} Choice A grid, and which of its
 *   places to add.
 */

const [CARRIED, COUNT, AMOUNT, OWN] = [0, 1, 2, 3];
const [AS_BEFORE, BYTE, FLOAT] = [1, 2, 3];
const END_OF_STEP = 255;

/**
 * The grid with the shortest steps that tells the selected threads from the others.
 * @param {Run} run
 * @param {Sums} sums
 * @param {Chosen} chosen
 * @returns {Choice}
 */
function pickGrid(run, {grids}, {nodes, sockets, ranks}) {
  const split = ranks ? 2 : nodes || sockets ? 1 : 0;
  const wantedOf = (/** @type {ThreadPlace[]} */ places) => places.map(([node, socket, rank]) =>
    selects(nodes, node) && selects(sockets, socket) && selects(ranks, rank));
  const places = run.places[split];
  const wanted = places ? wantedOf(places) : [true, false];
  if (!wanted.includes(!wanted[0])) return {grid: grids[0], wanted: [wanted[0]], tooWide: false};

  const grid = places && grids.find(one => run.places[one.split].length >= places.length);
  return grid ? {grid, wanted: wantedOf(run.places[grid.split]), tooWide: false} :
    {grid: grids[0], wanted: [true], tooWide: true};
}

/**
 * @param {Run} run
 * @param {Sums} sums
 * @param {Choice} pick
 * @param {(step: number, row: number, fields: Float64Array) => void} visit
 */
function eachEntry(run, sums, {grid, wanted}, visit) {
  const view = grid.view = grid.view || decode(grid.bytes);
  const steps = stepAt(run, grid.step, run.to) + 1;
  const fields = new Float64Array(sums.fields);
  for (let at = 0, place = 0, step = 0; at < view.byteLength;) {
    const row = view.getUint8(at++);
    if (row === END_OF_STEP) {
      step = (step + 1) % steps;
      place += Number(step === 0);
      continue;
    }
    const tags = at;
    at += Math.ceil(fields.length / 4);
    for (let i = 0; i < fields.length; i++) {
      const tag = view.getUint8(tags + (i >> 2)) >> 2 * (i & 3) & 3;
      fields[i] = tag === FLOAT ? view.getFloat32(at, true) : tag === BYTE ? view.getUint8(at) :
        tag === AS_BEFORE ? fields[i - 1] : 0;
      at += tag === FLOAT ? 4 : Number(tag === BYTE);
    }
    if (wanted[place]) visit(step, row, fields);
  }
}

/**
 * The value with the largest sum, unless one of those that are not held apart may have a larger.
 * @param {Sums} sums
 * @param {Float64Array} own
 */
function findLeader({values}, own) {
  const most = Math.max(...own.subarray(OWN));
  const place = own.indexOf(most, OWN) - OWN;
  return place < values.length ? values[place] : null;
}

/** @param {Formula} formula @param {Float64Array} own @param {Float64Array} all */
function evaluate({factor, over, under, when, ofAll}, own, all) {
  const value = factor * own[over] / (under ? (ofAll ? all : own)[under] : 1);
  return Number.isFinite(value) && (!when || own[when] > 0) ? value : null;
}

/**
 * @param {Run} run
 * @param {Table} table
 * @param {Sums} sums
 * @param {Chosen} chosen
 * @returns {View}
 */
function addUp(run, table, sums, chosen) {
  const pick = pickGrid(run, sums, chosen);
  const span = roundSpan(run, pick.grid.step, chosen);
  const totals = Array.from({length: table.rows.length + 1}, () => new Float64Array(sums.fields));
  eachEntry(run, sums, pick, (step, row, fields) => {
    if (step < span.first || step >= span.end) return;
    for (let i = COUNT; i < fields.length; i++) totals[row][i] += fields[i];
    if (step === span.first) totals[row][CARRIED] += fields[CARRIED];
  });

  const all = totals[table.rows.length];
  const rows = table.rows.flatMap((row, index) => {
    const own = totals[index];
    if (!own[COUNT] && !own[AMOUNT]) return [];
    own[COUNT] += own[CARRIED];
    // What the whole run does not know of a row, no part of it does.
    const cells = table.columns.map(({name}, i) =>
      row.cells[i] === null || sums.kept.includes(name) ? row.cells[i] :
        name === sums.leader ? findLeader(sums, own) :
          sums.formulas[name] ? evaluate(sums.formulas[name], own, all) : null);
    return [{...row, cells, reasons: {}}];
  });

  const order = sums.order.map(name => table.columns.findIndex(column => column.name === name));
  const why = pick.tooWide ? WORDS.tooWide : '';
  const leader = table.columns.findIndex(({name}) => name === sums.leader);
  return {
    partly: rows.some(({cells}) => cells[leader] === null) ? table.columns[leader] : undefined,
    rows: sortRows(rows, order.map(column => ({column, down: true}))),
    lost: table.columns.filter(({name}) =>
      !sums.kept.includes(name) && name !== sums.leader && !sums.formulas[name]),
    cover: describeCover(run, chosen, span, {nodes: why, sockets: why, ranks: why}),
  };
}
