// What both charts use: colours, axes, legends and the pointer.

/**
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 * @typedef {{x: number, y: number}} Place
 * @typedef {{x: number, align: CanvasTextAlign, colour: string, bold: boolean, room: number}} Look
 */

const FONT = '12px system-ui, sans-serif';

/** @param {string} id */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {Run} run @param {keyof Ramps} name @param {number} share From 0 to 1. */
function rampColour(run, name, share) {
  const stops = run[document.documentElement.dataset.theme === 'dark' ? 'dark' : 'light'][name];
  const place = Math.min(Math.max(share, 0), 1) * (stops.length - 1);
  const low = Math.min(Math.floor(place), stops.length - 2);
  const channels = [16, 8, 0].map(shift => {
    const [a, b] = [stops[low] >> shift & 255, stops[low + 1] >> shift & 255];
    return Math.round(a + (b - a) * (place - low));
  });
  return `rgb(${channels.join()})`;
}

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
    const least = (this.to - this.from) / Math.max(Math.abs(this.end - this.start) / spacing, 2);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find(multiple => multiple * power >= least) || 10);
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
    const {step, values} = axis.ticks(100);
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

  /**
   * A legend entry; returns where the next can start.
   * @param {Place} at
   * @param {string} label
   * @param {string} colour
   * @param {number} opacity
   */
  key({x, y}, label, colour, opacity = 1) {
    Object.assign(this.pen, {fillStyle: this.colour(colour), globalAlpha: opacity});
    this.pen.fillRect(x, y - 5, 10, 10);
    this.pen.globalAlpha = 1;
    return this.text(label, y, {x: x + 15, colour: 'text'}) + 14;
  }

  /**
   * The same for a scale.
   * @param {Place} at
   * @param {[string, string, string]} labels
   * @param {(share: number) => string} colour
   */
  scale({x, y}, [title, low, high], colour) {
    const start = this.text(low, y, {x: this.text(title, y, {x, colour: 'text'}) + 8}) + 5;
    const width = 72;
    for (let i = 0; i < width; i++) {
      this.pen.fillStyle = colour(i / (width - 1));
      this.pen.fillRect(Math.round(start) + i, y - 4, 1, 9);
    }
    return this.text(high, y, {x: start + width + 5}) + 18;
  }
}

/** @param {Box} box @param {Place} place */
function holds(box, {x, y}) {
  return x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
}

/** @param {string} text Empty to hide the tip. @param {MouseEvent} event */
function showTip(text, event) {
  const tip = element('tip');
  tip.hidden = !text;
  tip.textContent = text;
  const flip = event.clientX + tip.offsetWidth + 32 > innerWidth;
  tip.style.left = `${event.clientX + (flip ? -tip.offsetWidth - 14 : 14)}px`;
  tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 4)}px`;
}

/**
 * @typedef {object} Chart
 * @property {HTMLCanvasElement} canvas
 * @property {boolean} zoomsHeight
 * @property {() => void} draw
 * @property {(place: Place) => string} describe
 * @property {(a: Place, b: Place) => void} zoom
 * @property {() => void} zoomOut
 * @property {(place: Place) => void} [click]
 */

/** @param {Chart} chart @param {Place} a @param {Place} b */
function showBand({canvas, zoomsHeight}, a, b) {
  const band = element('band');
  const bounds = canvas.getBoundingClientRect();
  band.hidden = false;
  band.style.left = `${bounds.left + Math.min(a.x, b.x)}px`;
  band.style.width = `${Math.abs(a.x - b.x)}px`;
  band.style.top = `${bounds.top + (zoomsHeight ? Math.min(a.y, b.y) : 0)}px`;
  band.style.height = `${zoomsHeight ? Math.abs(a.y - b.y) : bounds.height}px`;
}

/** @param {Chart} chart */
function followPointer(chart) {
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
  canvas.onpointerup = event => {
    if (start && Math.abs(event.offsetX - start.x) > 4) chart.zoom(start, placeOf(event));
    else if (start && chart.click) chart.click(start);
  };
  canvas.addEventListener('lostpointercapture', () => {
    start = null;
    element('band').hidden = true;
  });
  canvas.onpointerleave = event => showTip('', event);
  canvas.ondblclick = () => chart.zoomOut();
}
