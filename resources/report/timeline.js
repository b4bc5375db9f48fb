// The filtered time: a heat map with a row per socket, and bandwidth and latency as steps.

/** @typedef {{label: string, key: keyof Summary, colour: string}} Line */

/** @implements {Chart} */
class Timeline {
  /** @param {Run} run @param {Filter} filter @param {(change: Partial<Filter>) => void} change */
  constructor(run, filter, change) {
    this.run = run;
    this.filter = filter;
    this.change = change;
    this.canvas = /** @type {HTMLCanvasElement} */ (element('timeline'));
    this.zoomsHeight = false;
    this.whole = summarise(run);
    this.heat = {x: 0, y: 0, width: 1, height: 1};
    this.time = new Axis(0, 1, 0, 1);
  }

  draw() {
    const {run: {words}, filter} = this;
    const curved = Number.isFinite(this.whole.latency);
    const heatHeight = Math.min(filter.rows.length * 22, 264);
    const surface = new Surface(this.canvas, heatHeight + (curved ? 340 : 220));
    const left = Math.round(Math.min(170, surface.width / 4));
    this.heat = {x: left, y: 28, width: surface.width - left - 28, height: heatHeight};
    this.time = new Axis(filter.from, filter.to, left, left + this.heat.width);
    this.drawHeat(surface);

    const columns = Array.from({length: this.heat.width}, (_, i) =>
      summarise(this.column(filter.rows, left + i)));
    const below = this.heat.y + heatHeight;
    const bandwidth = {...this.heat, y: below + 34, height: 130};
    /** @type {Line[]} */
    const split = words.writes === words.writesAssumed ? [] : [
      {label: words.read, key: 'read', colour: 'read'},
      {label: words.write, key: 'write', colour: 'write'},
    ];
    this.drawGraph(surface, bandwidth, words.bandwidthAxis, columns, [
      {label: words.peak, key: 'peak', colour: 'total'},
      {label: words.total, key: 'bandwidth', colour: 'total'},
      ...split,
    ]);
    if (!curved) return;
    const latency = {...this.heat, y: below + 216, height: 70};
    this.drawGraph(surface, latency, words.latencyAxis, columns, [
      {label: words.peak, key: 'peakLatency', colour: 'latency'},
      {label: words.mean, key: 'latency', colour: 'latency'},
    ]);
  }

  /** @param {Row[]} rows @param {number} x @returns {Filter} */
  column(rows, x) {
    return {rows, from: this.time.value(x), to: this.time.value(x + 1)};
  }

  /**
   * A row without curves shows its bandwidth.
   * @param {Surface} surface
   */
  drawHeat(surface) {
    const {run, run: {words}, heat, filter: {rows}} = this;
    const [stress, amount] = /** @type {const} */ (['stress', 'amount']).map(ramp =>
      Array.from({length: 101}, (_, i) => rampColour(run, ramp, i / 100)));
    const curved = rows.map(row => row.memory.curves.length > 0);
    const top = `${formatNumber(this.whole.peak, 1)} GB/s`;
    let x = surface.text(words.highest, 14, {x: heat.x, colour: 'text', bold: true}) + 18;
    if (curved.includes(true)) {
      x = surface.scale({x, y: 14}, [words.stress, '0', '1'], at => stress[Math.round(100 * at)]);
    }
    if (curved.includes(false)) {
      surface.scale({x, y: 14}, [words.bandwidth, '0', top], at => amount[Math.round(100 * at)]);
    }

    const pitch = heat.height / rows.length;
    const labelled = Math.ceil(16 / pitch);
    rows.forEach((row, index) => {
      const y = Math.round(heat.y + index * pitch);
      const height = Math.round(heat.y + (index + 1) * pitch) - y - (pitch > 7 ? 1 : 0);
      const shades = Array.from({length: heat.width}, (_, i) => {
        const {peak, peakStress} = summarise(this.column([row], heat.x + i));
        return curved[index] ? stress[Math.round(100 * peakStress)] :
          amount[Math.round(100 * peak / (this.whole.peak || 1))];
      });
      for (let start = 0, end = 0; start < heat.width; start = end) {
        while (end < heat.width && shades[end] === shades[start]) end++;
        surface.pen.fillStyle = shades[start] || 'transparent';
        surface.pen.fillRect(heat.x + start, y, end - start, height);
      }
      if (index % labelled === 0) {
        surface.text(row.label, y + pitch / 2, {x: heat.x - 7, align: 'right', room: heat.x - 8});
      }
    });
  }

  /**
   * @param {Surface} surface
   * @param {Box} box
   * @param {string} title
   * @param {Summary[]} columns
   * @param {Line[]} lines The first is the peak, which is filled in.
   */
  drawGraph(surface, box, title, columns, lines) {
    const {pen} = surface;
    const axis = new Axis(0, 1.05 * this.whole[lines[0].key] || 1, box.y + box.height, box.y);
    surface.xAxis(box, this.time, (time, step) => formatTime(time, step, this.time.to));
    surface.yAxis(box, axis);

    let x = surface.text(title, box.y - 14, {x: box.x, colour: 'text', bold: true}) + 18;
    lines.forEach(({label, key, colour}, index) => {
      const opacity = index === 0 ? 0.2 : 1;
      x = surface.key({x, y: box.y - 14}, label, colour, opacity);
      Object.assign(pen, {fillStyle: surface.colour(colour), globalAlpha: opacity});
      const heights = columns.map(column => Math.round(axis.place(column[key])));
      heights.forEach((y, i) => {
        const before = Number.isFinite(heights[i - 1]) ? heights[i - 1] : y;
        const other = index === 0 ? axis.start : before;
        pen.fillRect(box.x + i, Math.min(y, other), 1, Math.abs(y - other) + 1);
      });
      pen.globalAlpha = 1;
    });
  }

  /** @param {number} y @returns {Row|undefined} */
  rowAt(y) {
    const {rows} = this.filter;
    return rows[Math.floor((y - this.heat.y) / this.heat.height * rows.length)];
  }

  /** @param {Place} place */
  describe({x, y}) {
    if (x < this.time.start || x >= this.time.end || y < this.heat.y) return '';
    const {run, run: {words}} = this;
    const row = this.rowAt(y);
    const rows = row ? [row] : this.filter.rows;
    const column = this.column(rows, x);
    const {from, to} = run.step ? snapTimes(run, column.from, column.to) : column;
    const label = rows.length === 1 ? rows[0].label : words.allSockets;
    const figures = describeFigures(words, summarise({rows, from, to}));
    return `${describeMoment(words, label, from, to)}\n${figures}`;
  }

  /** @param {Place} a @param {Place} b */
  zoom(a, b) {
    this.change(snapTimes(this.run, this.time.value(a.x), this.time.value(b.x)));
  }

  zoomOut() {
    this.change({from: this.run.from, to: this.run.to});
  }

  /** @param {Place} place */
  click({x, y}) {
    const row = this.rowAt(y);
    if (row && x < this.heat.x) {
      this.change({rows: this.filter.rows.length > 1 ? [row] : this.run.rows});
    }
  }
}
