// The selected intervals of one memory as dots on its curves.

/** @typedef {{x: number, y: number, row: Row, cell: number, point: number}} Dot */

/** @implements {Chart} */
class Curves {
  /** @param {Element} parent @param {Run} run @param {Memory} memory @param {number} height */
  constructor(parent, run, memory, height) {
    this.run = run;
    this.memory = memory;
    this.height = height;
    this.filter = {...run.levels[0], from: run.from, to: run.to};
    const {legend, canvas} = appendChart(parent, `${WORDS.latencyAxis}, ${bandwidthAxis(run)}`);
    this.legend = legend;
    this.canvas = canvas;
    this.zoomsHeight = true;
    this.x = new Axis(0, 1, 0, 1);
    this.y = new Axis(0, 1, 0, 1);
    /** @type {Dot[]} */
    this.dots = [];

    const last = (/** @type {number} */ back) =>
      memory.curves.map(({points}) => points[points.length - back]);
    const rows = this.filter.rows.filter(row => row.memory === memory);
    const {peak} = summarise(run, {...run, rows});
    this.x.to = this.widest = 1.04 * Math.max(peak || 0, ...last(2));
    this.y.to = this.highest = 1.04 * Math.max(...last(1));
    followInput(this);
  }

  /** @param {Filter & {step: number}} filter */
  draw(filter = this.filter) {
    const {run, legend, memory: {name, mostWrites}} = this;
    this.filter = filter;
    legend.textContent = '';
    append(legend, 'b', `${name} · ${WORDS.latencyAxis}`);
    appendScale(legend, run, 'stress', [WORDS.stress, '0', '1']);
    appendScale(legend, run, 'family', [WORDS.writes, '0%', `${mostWrites}%`]);
    if (filter.step) append(legend, 'span', WORDS.extremes, 'note');

    const height = Math.min(this.height, Math.round(0.8 * this.canvas.clientWidth));
    const surface = new Surface(this.canvas, height);
    const box = {x: 38, y: 8, width: surface.width - 50, height: height - 50};
    Object.assign(this.x, {start: box.x, end: box.x + box.width});
    Object.assign(this.y, {start: box.y + box.height, end: box.y});
    surface.xAxis(box, this.x, (value, step) => value.toFixed(decimalsFor(step)));
    surface.yAxis(box, this.y);
    surface.text(bandwidthAxis(run), height - 9,
      {x: box.x + box.width / 2, align: 'center', colour: 'text'});

    this.drawFamily(surface.pen, box);
    this.placeDots(box);
    this.drawDots(surface.pen);
  }

  /** @param {CanvasRenderingContext2D} pen @param {Box} box */
  drawFamily(pen, box) {
    pen.save();
    pen.rect(box.x, box.y, box.width, box.height);
    pen.clip();
    for (const {points, shade} of [...this.memory.curves].reverse()) {
      pen.beginPath();
      for (let i = 0; i < points.length; i += 2) {
        pen.lineTo(this.x.place(points[i]), this.y.place(points[i + 1]));
      }
      pen.strokeStyle = rampColour(this.run, 'family', shade);
      pen.stroke();
    }
    pen.restore();
  }

  /**
   * Dots that would hide each other are drawn once.
   * @param {Box} box
   */
  placeDots(box) {
    const {rows, from, to} = this.filter;
    const {lowest, highest, mostStressed, size} = this.run.fields;
    const fields = this.filter.step ? [lowest, highest, mostStressed] : [highest];
    const dots = new Map();
    for (const row of rows.filter(({memory}) => memory === this.memory)) {
      eachCell(row, from, to, cell => {
        for (const field of fields) {
          const point = cell * size + field;
          const [x, y] = [this.x.place(row.cells[point]), this.y.place(row.cells[point + 1])];
          if (!holds(box, {x, y})) continue;
          dots.set(Math.round(x / 2) * 1000 + Math.round(y / 2), {x, y, row, cell, point});
        }
      });
    }
    this.dots = [...dots.values()];
  }

  /** @param {CanvasRenderingContext2D} pen */
  drawDots(pen) {
    pen.globalAlpha = this.run.opacity;
    for (const {x, y, row, point} of this.dots) {
      pen.fillStyle = rampColour(this.run, 'stress', row.cells[point + 2]);
      pen.beginPath();
      pen.arc(x, y, 2.7, 0, 2 * Math.PI);
      pen.fill();
    }
  }

  /** @param {Place} place */
  describe({x, y}) {
    const distance = (/** @type {Dot} */ dot) => Math.hypot(dot.x - x, dot.y - y);
    const [nearest] = this.dots.filter(dot => distance(dot) < 12)
      .sort((a, b) => distance(a) - distance(b));
    if (!nearest) return '';

    const {row, cell, point} = nearest;
    const [from, to] = row.edges.slice(cell, cell + 2);
    const [bandwidth, latency, stress] = row.cells.slice(point, point + 3);
    const writes = this.filter.step ? NaN : summarise(this.run, {rows: [row], from, to}).writes;
    const figures = describeFigures(this.run, {bandwidth, writes, latency, stress});
    return `${row.label}\n${describeMoment({from, to})}\n${figures}`;
  }

  /** @param {Place} a @param {Place} b */
  zoom(a, b) {
    for (const name of /** @type {const} */ (['x', 'y'])) {
      const [from, to] = [a, b].map(place => this[name].value(place[name])).sort((p, q) => p - q);
      if (to - from > 1e-4) Object.assign(this[name], {from, to});
    }
    this.draw();
  }

  /** @param {number} by @param {number} factor */
  move(by, factor) {
    const width = Math.min(Math.max((this.x.to - this.x.from) * factor, 1e-3), this.widest);
    const from = Math.min(Math.max(this.x.from + by * width, 0), this.widest - width);
    Object.assign(this.x, {from, to: from + width});
    this.draw();
  }

  zoomOut() {
    Object.assign(this.x, {from: 0, to: this.widest});
    Object.assign(this.y, {from: 0, to: this.highest});
    this.draw();
  }
}
