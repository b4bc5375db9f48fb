// What both charts use: axes, the pointer and the keys.

/**
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 * @typedef {{x: number, y: number}} Place
 * @typedef {{x: number, align: CanvasTextAlign, colour: string, bold: boolean, room: number}} Look
 */

const FONT = '12px system-ui, sans-serif';

/** The value `from` is at the place `start`, and `to` at `end`. */
class Axis {
  /** @param {number} from @param {number} to @param {number} start @param {number} end */
  constructor(from, to, start, end) {
    this.from = from;
    this.to = to;
    this.start = start;
    this.end = end;
  }

  /** @param {number} value */
  place(value) {
    return this.start + (value - this.from) / (this.to - this.from) * (this.end - this.start);
  }

  /**
   * The value at a place, which is first moved onto the axis.
   * @param {number} place
   */
  value(place) {
    const share = Math.min(Math.max((place - this.start) / (this.end - this.start), 0), 1);
    return this.from + share * (this.to - this.from);
  }

  /** @param {number} spacing The least room between two. */
  ticks(spacing) {
    const step =
      roundStep((this.to - this.from) / Math.max(Math.abs(this.end - this.start) / spacing, 2));
    const first = Math.ceil(this.from / step);
    const length = Math.floor(this.to / step) - first + 1;
    return {step, values: Array.from({length}, (_, i) => (first + i) * step)};
  }
}

/** A cleared canvas, as wide as the page lets it be. */
class Surface {
  /** @param {HTMLCanvasElement} canvas @param {number} height */
  constructor(canvas, height) {
    canvas.style.height = `${height}px`;
    this.width = canvas.clientWidth;
    canvas.width = Math.round(this.width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.textBaseline = 'middle';
    this.theme = getComputedStyle(canvas);
  }

  /** @param {string} name One of the theme's. */
  colour(name) {
    return this.theme.getPropertyValue(`--${name}`);
  }

  /**
   * Returns where it ends.
   * @param {string} text
   * @param {number} y
   * @param {Partial<Look>} look
   */
  text(text, y, {x = 0, align = 'left', colour = 'muted', bold = false, room = Infinity}) {
    Object.assign(this.pen, {font: bold ? `bold ${FONT}` : FONT, textAlign: align});
    this.pen.fillStyle = this.colour(colour);
    let shown = text.slice(-200);
    while (shown.length > 2 && this.pen.measureText(shown).width > room) {
      shown = `…${shown.slice(2)}`;
    }
    this.pen.fillText(shown, x, y);
    return x + this.pen.measureText(shown).width;
  }

  /** @param {Box} box @param {Axis} axis @param {(value: number, step: number) => string} label */
  xAxis(box, axis, label) {
    const {step, values} = axis.ticks(this.width < 500 ? 55 : 90);
    for (const value of values) {
      const x = Math.round(axis.place(value));
      this.pen.fillStyle = this.colour('grid');
      this.pen.fillRect(x, box.y, 1, box.height);
      this.text(label(value, step), box.y + box.height + 13, {x, align: 'center'});
    }
  }

  /** @param {Box} box @param {Axis} axis */
  yAxis(box, axis) {
    const {step, values} = axis.ticks(32);
    for (const value of values) {
      const y = Math.round(axis.place(value));
      this.pen.fillStyle = this.colour('grid');
      this.pen.fillRect(box.x, y, box.width, 1);
      this.text(value.toFixed(decimalsFor(step)), y, {x: box.x - 7, align: 'right'});
    }
  }
}

/** @param {Element} legend @param {string} label @param {string} colour */
function appendKey(legend, label, colour) {
  const key = append(legend, 'span', label);
  prependChip(key, colour);
  return key;
}

/**
 * @param {Element} legend
 * @param {Run} run
 * @param {keyof Ramps} ramp
 * @param {[string, string, string]} labels
 */
function appendScale(legend, run, ramp, [title, low, high]) {
  const key = append(legend, 'span', `${title} ${low}`);
  const stops = Array.from({length: 9}, (_, i) => rampColour(run, ramp, i / 8));
  append(key, 'i', '', 'scale').style.background = `linear-gradient(to right, ${stops.join()})`;
  key.append(high);
}

/** @param {Element} parent @param {string} label */
function appendChart(parent, label) {
  const figure = append(parent, 'figure');
  const legend = append(figure, 'figcaption', '', 'legend');
  const canvas = Object.assign(append(figure, 'canvas'), {tabIndex: 0});
  canvas.setAttribute('role', 'img');
  canvas.setAttribute('aria-label', label);
  return {legend, canvas};
}

/** @param {Box} box @param {Place} place */
function holds(box, {x, y}) {
  return x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
}

/** @param {string} text Empty to hide the tip. @param {MouseEvent} event */
function showTip(text, event) {
  const tip = findOne('#tip');
  tip.hidden = !text;
  tip.textContent = text;
  const flip = event.clientX + tip.offsetWidth + 32 > innerWidth;
  tip.style.left = `${Math.max(event.clientX + (flip ? -tip.offsetWidth - 14 : 14), 4)}px`;
  tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 4)}px`;
}

/**
 * @typedef {object} Chart
 * @property {HTMLCanvasElement} canvas
 * @property {boolean} zoomsHeight
 * @property {(place: Place) => string} describe
 * @property {(a: Place, b: Place) => void} zoom
 * @property {() => void} zoomOut
 * @property {(by: number, factor: number) => void} move Shifts the view by that share of it, and
 *   scales it.
 * @property {(place: Place) => void} [click]
 */

/** @param {Chart} chart @param {Place} a @param {Place} b */
function showBand({canvas, zoomsHeight}, a, b) {
  const band = findOne('#band');
  const bounds = canvas.getBoundingClientRect();
  band.hidden = false;
  band.style.left = `${bounds.left + Math.min(a.x, b.x)}px`;
  band.style.width = `${Math.abs(a.x - b.x)}px`;
  band.style.top = `${bounds.top + (zoomsHeight ? Math.min(a.y, b.y) : 0)}px`;
  band.style.height = `${zoomsHeight ? Math.abs(a.y - b.y) : bounds.height}px`;
}

/** @type {Map<string, [number, number]>} What each key gives to Chart.move. */
const MOVES = new Map([
  ['+', [0, 0.5]], ['=', [0, 0.5]], ['-', [0, 2]],
  ['ArrowLeft', [-0.5, 1]], ['ArrowRight', [0.5, 1]],
]);

/** @param {Chart} chart */
function followInput(chart) {
  const {canvas} = chart;
  const placeOf = (/** @type {MouseEvent} */ event) => ({x: event.offsetX, y: event.offsetY});
  /** @type {?Place} */
  let start = null;

  canvas.onpointerdown = event => {
    if (event.button !== 0) return;
    start = placeOf(event);
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = event => {
    if (start) showBand(chart, start, placeOf(event));
    showTip(start ? '' : chart.describe(placeOf(event)), event);
  };
  // A finger cannot hover, so a tap shows the tip until the next touch.
  canvas.onpointerup = event => {
    const touch = event.pointerType === 'touch';
    if (!start) return;
    if (Math.abs(event.offsetX - start.x) > (touch ? 12 : 4)) chart.zoom(start, placeOf(event));
    else if (touch) showTip(chart.describe(start), event);
    else if (chart.click) chart.click(start);
  };
  canvas.addEventListener('lostpointercapture', () => {
    start = null;
    findOne('#band').hidden = true;
  });
  canvas.onpointerleave = event => event.pointerType === 'touch' || showTip('', event);
  canvas.ondblclick = () => chart.zoomOut();
  canvas.onkeydown = event => {
    const move = MOVES.get(event.key);
    if (event.ctrlKey || event.altKey || event.metaKey || (!move && event.key !== '0')) return;
    event.preventDefault();
    if (move) chart.move(...move);
    else chart.zoomOut();
  };
}
