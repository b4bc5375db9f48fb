// The selected time in lanes: a heat map of the sockets, bandwidth, latency and the time budget.

/** @typedef {{label: string, key: keyof Summary, colour: string}} Line */

/** @implements {Chart} */
class Lane {
  /**
   * @param {Element} parent
   * @param {RunView} view
   * @param {string} title
   */
  constructor(parent, view, title) {
    this.view = view;
    this.run = view.run;
    this.title = title;
    const {legend, canvas} = appendChart(parent, title);
    this.legend = legend;
    this.canvas = canvas;
    this.zoomsHeight = false;
    this.box = {x: 0, y: 0, width: 1, height: 1};
    this.time = new Axis(0, 1, 0, 1);
    followInput(this);
  }

  /**
   * Clears it and draws the time axis.
   * @param {number} height
   */
  start(height) {
    const {from, to} = this.view.chosen;
    const surface = new Surface(this.canvas, height + 32);
    const left = this.run.levels.length > 0 ? Math.round(Math.min(130, surface.width / 4)) : 34;
    this.box = {x: left, y: 6, width: Math.max(surface.width - left - 22, 1), height};
    this.time = new Axis(from, to, left, left + this.box.width);
    surface.xAxis(this.box, this.time, (time, step) => formatTime(time, step, to));
    this.legend.textContent = '';
    append(this.legend, 'b', this.title);
    return surface;
  }

  /** @param {number} x @returns {Span} */
  column(x) {
    return {from: this.time.value(x), to: this.time.value(x + 1)};
  }

  /**
   * The figures of each column of pixels. Columns within one step share them.
   * @param {Row[]} rows
   */
  summarise(rows) {
    const {run, box} = this;
    const {step} = filterMemory(run, this.view.chosen, false);
    /** @type {Summary[]} */
    const columns = [];
    for (let i = 0, before = 0; i < box.width; i++) {
      const {from, to} = this.column(box.x + i);
      const same = step && i > 0 && stepAt(run, step, before) === stepAt(run, step, to);
      columns.push(same ? columns[i - 1] : summarise(run, {from, to, rows}));
      before = from;
    }
    return columns;
  }

  /** @param {Place} place @param {Row} [row] Without it, all that are selected. */
  describe({x}, row) {
    if (x < this.time.start || x >= this.time.end) return '';
    const {run} = this;
    const {rows, step} = filterMemory(run, this.view.chosen, false);
    const span = step ? roundSpan(run, step, this.column(x)) : this.column(x);
    const figures = describeFigures(run, summarise(run, {...span, rows: row ? [row] : rows}));
    return `${row ? `${row.label}\n` : ''}${describeMoment(span)}\n${figures}`;
  }

  /** @param {Place} a @param {Place} b */
  zoom(a, b) {
    const [from, to] = [a, b].map(({x}) => this.time.value(x)).sort((p, q) => p - q);
    this.view.selectTime({from, to});
  }

  /** @param {number} by @param {number} factor */
  move(by, factor) {
    const {run, view: {chosen}} = this;
    const length = Math.min((chosen.to - chosen.from) * factor, run.to - run.from);
    const start = (chosen.from + chosen.to - length) / 2 + by * length;
    const from = Math.min(Math.max(start, run.from), run.to - length);
    this.view.selectTime({from, to: from + length});
  }

  zoomOut() {
    this.view.selectTime(this.run);
  }
}

/** A row without curves shows its bandwidth. */
class HeatLane extends Lane {
  /** @param {Row[]} rows @param {Summary} whole */
  draw(rows, whole) {
    const {run} = this;
    const surface = this.start(Math.min(Math.max(rows.length, 1) * 22, 256));
    const {box} = this;
    const curved = rows.map(row => row.memory.curves.length > 0);
    // A run that never nears a warning would be of one colour, so its scale is spread out.
    const calm = whole.peakStress < run.warning && !curved.includes(false);
    const scale = calm ? 'calm' : 'stress';
    const [stress, amount] = /** @type {const} */ ([scale, 'amount']).map(ramp =>
      Array.from({length: 101}, (_, i) => rampColour(run, ramp, i / 100)));
    const top = calm ? Math.max(Math.ceil(100 * whole.peakStress), 1) / 100 : 1;
    if (curved.includes(true)) {
      appendScale(this.legend, run, scale, [WORDS.stress, '0', `${top}`]);
    }
    if (curved.includes(false)) {
      appendScale(this.legend, run, 'amount',
        [WORDS.bandwidth, '0', `${formatNumber(whole.peak, 1)} GB/s`]);
    }

    // Rows that share a line of pixels are drawn as one.
    const lines = Math.min(rows.length, box.height);
    const pitch = box.height / lines;
    const labelled = Math.ceil(16 / pitch);
    for (let index = 0; index < lines; index++) {
      const some = rows.slice(...[index, index + 1].map(i => Math.floor(i * rows.length / lines)));
      const y = Math.round(box.y + index * pitch);
      const height = Math.round(box.y + (index + 1) * pitch) - y - (pitch > 7 ? 1 : 0);
      const shades = this.summarise(some).map(({peak, peakStress}) => peakStress >= 0 ?
        stress[Math.round(100 * peakStress / top)] :
        amount[Math.round(100 * peak / (whole.peak || 1))]);
      for (let start = 0, end = 0; start < box.width; start = end) {
        while (end < box.width && shades[end] === shades[start]) end++;
        surface.pen.fillStyle = shades[start] || 'transparent';
        surface.pen.fillRect(box.x + start, y, end - start, height);
      }
      if (index % labelled === 0) {
        surface.text(some[0].label, y + pitch / 2, {x: box.x - 7, align: 'right', room: box.x - 8});
      }
    }
  }

  /** @param {number} y */
  rowAt(y) {
    const {rows} = filterMemory(this.run, this.view.chosen, false);
    return rows[Math.floor((y - this.box.y) / this.box.height * rows.length)];
  }

  /** @param {Place} place */
  describe(place) {
    return super.describe(place, this.rowAt(place.y));
  }

  /** @param {Place} place */
  click({x, y}) {
    const row = this.rowAt(y);
    if (row && x < this.box.x) this.view.selectRow(row);
  }
}

class GraphLane extends Lane {
  /**
   * @param {Row[]} rows
   * @param {Summary} whole
   * @param {Line[]} lines The first is the peak, which is filled in.
   * @param {number} height
   */
  draw(rows, whole, lines, height) {
    const surface = this.start(height);
    const {box} = this;
    const {pen} = surface;
    const columns = this.summarise(rows);
    const axis = new Axis(0, 1.05 * whole[lines[0].key] || 1, box.y + box.height, box.y);
    surface.yAxis(box, axis);

    lines.forEach(({label, key, colour}, index) => {
      const fill = surface.colour(colour).trim() + (index === 0 ? '33' : '');
      appendKey(this.legend, label, fill);
      pen.fillStyle = fill;
      const heights = columns.map(column => Math.round(axis.place(column[key])));
      heights.forEach((y, i) => {
        const before = Number.isFinite(heights[i - 1]) ? heights[i - 1] : y;
        const other = index === 0 ? axis.start : before;
        pen.fillRect(box.x + i, Math.min(y, other), 1, Math.abs(y - other) + 1);
      });
    });
  }
}

/** The budget's categories, stacked. */
class BudgetLane extends Lane {
  /** @param {Element} parent @param {RunView} view @param {Table} table */
  constructor(parent, view, table) {
    super(parent, view, `${WORDS.budget} (%)`);
    this.parts = budgetParts(table, table.rows);
    this.step = 1;
    /** @type {number[][]} By step, the time of each part and then of all. */
    this.times = [];
  }

  /** @param {number} height */
  draw(height) {
    const {run, parts, view: {chosen}} = this;
    const pick = pickGrid(run, run.sums.budget, chosen);
    const step = this.step = pick.grid.step;
    const length = stepAt(run, step, run.to) + 1;
    this.times = Array.from({length}, () => Array(parts.length + 1).fill(0));
    eachEntry(run, run.sums.budget, pick, (index, row, fields) => {
      this.times[index][row] += fields[AMOUNT];
    });

    const surface = this.start(height);
    const {box} = this;
    const axis = new Axis(0, 100, box.y + box.height, box.y);
    const colours = parts.map(({category}) => spentColour(run, category));
    const largest = parts.map(() => 0);
    surface.yAxis(box, axis);
    for (let x = box.x; x < box.x + box.width; x++) {
      let below = 0;
      this.sharesAt(x).shares.forEach((share, i) => {
        const [bottom, top] = [below, below += share].map(sum => Math.round(axis.place(sum)));
        largest[i] = Math.max(largest[i], bottom - top || 0);
        surface.pen.fillStyle = colours[i];
        surface.pen.fillRect(x, top, 1, bottom - top);
      });
    }
    parts.forEach(({title}, i) => largest[i] > 0 && appendKey(this.legend, title, colours[i]));
    if (pick.tooWide) append(this.legend, 'span', WORDS.tooWide, 'tag other');
  }

  /** @param {number} x */
  sharesAt(x) {
    const span = roundSpan(this.run, this.step, this.column(x));
    const sum = (/** @type {number} */ row) =>
      this.times.slice(span.first, span.end).reduce((total, times) => total + times[row], 0);
    const all = sum(this.parts.length);
    return {span, shares: this.parts.map((_, row) => 100 * sum(row) / all)};
  }

  /** @param {Place} place */
  describe({x}) {
    if (x < this.time.start || x >= this.time.end) return '';
    const {span, shares} = this.sharesAt(x);
    return [describeMoment(span), ...this.parts.flatMap(({title}, i) =>
      shares[i] >= LEAST_KEYED ? [`${title} ${shares[i].toFixed(1)}%`] : [])].join('\n');
  }
}

/**
 * Makes the lanes that the run can feed, and returns what draws them.
 * @param {HTMLElement} card
 * @param {RunView} view
 * @param {Table|undefined} budget
 */
function startTimeline(card, view, budget) {
  const {run} = view;
  const content = findOne('.content', card);
  const drawMemory = run.levels.length > 0 ? startMemoryLanes(content, view) : null;
  const spent = budget && new BudgetLane(content, view, budget);
  const note = append(content, 'p', '', 'note');
  return () => {
    const memory = drawMemory && drawMemory();
    if (spent) spent.draw(memory ? 90 : 160);
    const steps = [memory ? memory.step : 0, spent ? spent.step : 0].filter(Boolean);
    note.textContent = steps.length === 0 ? '' :
      fillIn(WORDS.steps, [...new Set(steps)].map(step => writeTime(step, ' ')).join(', '));
    showCover(card, memory ? memory.cover : describeCover(run, view.chosen));
  };
}

/** @param {HTMLElement} content @param {RunView} view */
function startMemoryLanes(content, view) {
  const {run} = view;
  const all = run.levels[0].rows;
  const whole = summarise(run, {...run, rows: all});
  const tiles = append(content, 'div', '', 'tiles');
  const heat = new HeatLane(content, view, WORDS.highest);
  const bandwidth = new GraphLane(content, view, bandwidthAxis(run));
  const latency = Number.isFinite(whole.latency) && new GraphLane(content, view, WORDS.latencyAxis);
  /** @type {Line[]} */
  const split = all.some(row => row.assumed) ? [] : [
    {label: WORDS.read, key: 'read', colour: 'read'},
    {label: WORDS.write, key: 'write', colour: 'write'},
  ];
  return () => {
    const filter = filterMemory(run, view.chosen, false);
    showTiles(tiles, run, summarise(run, filter), whole);
    heat.draw(filter.rows, whole);
    bandwidth.draw(filter.rows, whole, [
      {label: WORDS.peak, key: 'peak', colour: 'total'},
      {label: WORDS.total, key: 'bandwidth', colour: 'total'},
      ...split,
    ], 120);
    if (latency) {
      latency.draw(filter.rows, whole, [
        {label: WORDS.peak, key: 'peakLatency', colour: 'latency'},
        {label: WORDS.mean, key: 'latency', colour: 'latency'},
      ], 70);
    }
    return filter;
  };
}
