// The selection's figures: tiles, each socket's bar and row, and the time budget as one bar.

/** A smaller percentage would read 0.0. */
const LEAST_KEYED = 0.05;
/** So many sockets are named above a budget. The others share so many thin lines. */
const [NAMED_SOCKETS, CROWD_LINES] = [5, 24];

/** @type {Record<string, keyof Summary>} The figure in each column of the table `sockets`. */
const SOCKET_COLUMNS = {
  bandwidth_gb_s: 'bandwidth', peak_gb_s: 'peak', write_percent: 'writes', latency_ns: 'latency',
  stress: 'stress', saturated_percent: 'saturated', headroom_percent: 'headroom',
  headroom_gb_s: 'free', read_gb_s: 'read', write_gb_s: 'write', seconds: 'seconds',
  core_limit_percent: 'coreLimit',
};

/** @param {Run} run */
function bandwidthAxis(run) {
  return run.levels[0].rows[0].socket < 0 ? WORDS.nodeAxis : WORDS.socketAxis;
}

/**
 * The figures that tiles and tips show, under names that are true of the run. Where the share of
 * writes is unknown, they are the worst case.
 * @param {Run} run
 */
function figuresOf(run) {
  const {rows} = run.levels[0];
  const most = rows[0].unknown ? ' ≤' : '';
  /** @type {[keyof Summary, string, string, number][]} */
  const figures = [
    ['bandwidth', rows[0].socket < 0 ? WORDS.nodeBandwidth : WORDS.bandwidth, 'GB/s', 2],
    ['peak', WORDS.peak, 'GB/s', 2],
    ['writes', rows[0].assumed ? WORDS.writesAssumed : WORDS.writes, '%', 1],
    ['latency', WORDS.latency + most, 'ns', 1],
    ['stress', WORDS.stress + most, '', 3],
    ['saturated', WORDS.saturated + most, '%', 1],
    ['coreLimit', WORDS.coreLimit, '%', 1],
  ];
  return figures.map(([key, label, unit, decimals]) => ({key, label, unit, decimals}))
    .filter(({key}) => key !== 'coreLimit' || rows.some(row => row.memory.kneeless));
}

/**
 * A line for each known figure.
 * @param {Run} run
 * @param {Partial<Summary>} summary
 */
function describeFigures(run, summary) {
  const lines = figuresOf(run).filter(({key}) => Number.isFinite(summary[key])).map(figure =>
    `${figure.label} ${Number(summary[figure.key]).toFixed(figure.decimals)} ${figure.unit}`);
  return lines.length > 0 ? lines.join('\n') : WORDS.nothing;
}

/** @param {Element} tiles @param {Run} run @param {Summary} summary @param {Summary} whole */
function showTiles(tiles, run, summary, whole) {
  tiles.textContent = '';
  for (const {key, label, unit, decimals} of figuresOf(run)) {
    if (Number.isNaN(whole[key])) continue;
    const tile = append(tiles, 'div');
    append(tile, 'span', label, 'note');
    const value = append(tile, 'b', formatNumber(summary[key], decimals), key);
    if (key === 'stress' && summary.stress >= 0) {
      prependChip(value, rampColour(run, 'stress', summary.stress));
    }
    append(tile, 'small', unit);
  }
}

/**
 * The rows that were measured, worst first, as the verdict ranks them.
 * @param {Run} run
 * @param {Filter} filter
 */
function rankSockets(run, filter) {
  const loads = filter.rows.map(row => {
    const summary = summarise(run, {...filter, rows: [row]});
    const judged = row.memory.curves.length > 0 && !row.silent;
    const weights = run.order.map(({ratio, sign, least}) => {
      const {name, curved} = run.ratios[ratio];
      return curved && !judged ? -Infinity : summary[name] < least ? 0 : sign * summary[name];
    });
    // With counters that miss traffic, what seems to be left may well be in use.
    const free = judged && !row.oneWay ? summary.free : NaN;
    return {...summary, row, often: summary.atLimit >= run.often, weights, free};
  });
  return loads.filter(({seconds}) => seconds > 0)
    .sort((a, b) => b.weights.map((weight, i) => weight - a.weights[i]).find(Boolean) || 0);
}

/** @param {HTMLElement} card @param {RunView} view */
function showSocketBars(card, view) {
  const {run} = view;
  const filter = filterMemory(run, view.chosen, true);
  const loads = rankSockets(run, filter);
  const content = findOne('.content', card);
  const focused = content.contains(document.activeElement);
  showCover(card, filter.cover);
  content.textContent = loads.length > 0 ? '' : WORDS.empty;
  if (loads.length === 0) return;

  const top =
    Math.max(...loads.map(load => Math.max(load.bandwidth + (load.free || 0), load.peak)));
  const hot = rampColour(run, 'stress', 1);
  /** @param {Element} parent @param {typeof loads} some The worst, with the highest peak of any. */
  const appendBar = (parent, some) => {
    const bar = append(parent, 'div', '', 'bar');
    const [{bandwidth, free, often}] = some;
    const peak = Math.max(...some.map(load => load.peak));
    const widths = {free: bandwidth + (free || 0), used: bandwidth, peak};
    for (const [name, value] of Object.entries(widths)) {
      const {style} = append(bar, 'div', '', name);
      style.width = `${100 * value / top}%`;
      if (name === 'used' && often) style.background = hot;
    }
  };

  const grid = append(content, 'div', '', loads.length > 3 ? 'loads' : 'loads few');
  const legend = append(grid, 'div', '', 'legend');
  const anyFree = loads.some(load => load.free >= 0);
  const [{row: worst, often: anyOften}] = loads;
  appendKey(legend, worst.socket < 0 ? WORDS.perNode : WORDS.used,
    anyOften ? hot : 'var(--accent)');
  if (anyFree) appendKey(legend, WORDS.headroom, 'var(--free)');
  appendKey(legend, WORDS.peak, 'var(--text)').className = 'line';
  const limit = worst.memory.kneeless ? WORDS.atLimit : WORDS.saturated;
  for (const heading of ['GB/s', anyFree ? WORDS.headroom : '', anyOften ? limit : '']) {
    append(grid, 'span', heading, 'note number');
  }

  const room = card.nextElementSibling ? NAMED_SOCKETS : 2 * NAMED_SOCKETS - 1;
  const named = loads.length > room + 1 ? room : loads.length;
  for (const load of loads.slice(0, named)) {
    appendButton(grid, load.row.label, () => view.selectRow(load.row)).title =
      describeFigures(run, load);
    appendBar(grid, [load]);
    append(grid, 'span', formatNumber(load.bandwidth, load.bandwidth < 1 ? 2 : 1), 'number');
    const left = `${load.row.unknown ? '≥ ' : ''}${formatNumber(load.headroom, 0)}%`;
    append(grid, 'b', load.free >= 0 ? left : '', 'number');
    const limited = `${load.row.unknown ? '≤ ' : ''}${formatNumber(load.atLimit, 0)}%`;
    append(grid, 'span', anyOften && load.atLimit >= 0 ? limited : '',
      load.often ? 'number alert' : 'number');
  }
  if (focused) findOne('button', grid).focus();

  const rest = loads.slice(named);
  if (rest.length === 0) return;
  append(grid, 'span', fillIn(WORDS.more, String(rest.length)), 'note');
  const crowd = append(grid, 'div', '', 'crowd');
  const share = Math.ceil(rest.length / CROWD_LINES);
  for (let i = 0; i < rest.length; i += share) appendBar(crowd, rest.slice(i, i + share));
}

/** @param {Run} run @param {Table} table @param {Chosen} chosen @returns {View} */
function sumSockets(run, table, chosen) {
  const filter = filterMemory(run, chosen, true);
  const rows = filter.rows.map(row => {
    const summary = summarise(run, {...filter, rows: [row]});
    if (row.unknown) summary.read = summary.write = NaN;
    /** @type {Record<string, Cell>} */
    const place = {
      node: row.nodes.map(node => run.nodes[node]).join(),
      socket: row.socket < 0 ? null : row.socket,
      memory: row.memory.name,
    };
    const cells = table.columns.map(({name}) => name in place ? place[name] :
      Number.isFinite(summary[SOCKET_COLUMNS[name]]) ? summary[SOCKET_COLUMNS[name]] : null);
    return {depth: 0, cells, reasons: {}, shades: {}};
  });
  const lost = table.columns.filter(({name}) =>
    !SOCKET_COLUMNS[name] && !['node', 'socket', 'memory'].includes(name));
  return {rows, lost, cover: filter.cover};
}

/** @param {Table} table @param {TableRow[]} rows */
function budgetParts(table, rows) {
  const [category, title, percent] = ['category', 'title', 'percent'].map(name =>
    table.columns.findIndex(column => column.name === name));
  return rows.map(({cells}) => ({
    category: String(cells[category]), title: String(cells[title]), percent: Number(cells[percent]),
  }));
}

/** @param {HTMLElement} card @param {Run} run @param {TableView} budget */
function showBudgetBar(card, run, {table, view}) {
  const content = findOne('.content', card);
  showCover(card, view.cover);
  content.textContent = view.rows.length > 0 ? '' : WORDS.empty;
  const bar = append(content, 'div', '', 'stack');
  const legend = append(content, 'div', '', 'legend');
  for (const {category, title, percent} of budgetParts(table, view.rows)) {
    const share = `${formatNumber(percent, 1)}%`;
    const part = Object.assign(append(bar, 'div'), {title: `${title} ${share}`});
    Object.assign(part.style, {width: `${percent}%`, background: spentColour(run, category)});
    if (percent < LEAST_KEYED) continue;
    append(appendKey(legend, `${title} `, spentColour(run, category)), 'b', share);
  }
}
