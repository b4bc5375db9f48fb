// Numbers and times as people read and type them. Times are nanoseconds.

const SECOND = 1e9;

/** @type {Map<string, number>} */
const TIME_UNITS = new Map([
  ['h', 3600e9], ['min', 60e9], ['s', 1e9], ['ms', 1e6], ['µs', 1e3], ['us', 1e3], ['ns', 1]]);

/** @param {number} value @param {number} decimals */
function formatNumber(value, decimals) {
  if (!Number.isFinite(value)) return '–';
  return (Math.abs(value) * 10 ** decimals < 0.5 ? 0 : value).toFixed(decimals);
}

/**
 * As many decimals as tell apart numbers that far apart.
 * @param {number} step
 */
function decimalsFor(step) {
  return Math.min(Math.max(Math.ceil(-Math.log10(step) - 1e-9), 0), 12);
}

/** @param {number} time @returns {[number, string]} */
function unitFor(time) {
  return time >= SECOND || time === 0 ? [SECOND, 's'] : time >= 1e6 ? [1e6, 'ms'] : [1e3, 'µs'];
}

/** @param {number} time @param {number} step @param {number} longest It chooses the unit. */
function formatTime(time, step, longest = time) {
  const [size, unit] = unitFor(longest);
  return `${(time / size).toFixed(decimalsFor(step / size))} ${unit}`;
}

/**
 * To the nanosecond, as parseTime() reads it.
 * @param {number} time
 */
function writeTime(time, gap = '') {
  const [size, unit] = unitFor(time);
  return `${Number((time / size).toFixed(9))}${gap}${gap ? unit : unit.replace('µ', 'u')}`;
}

/**
 * As on the command line: the unit is required, except for 0.
 * @param {string} text
 */
function parseTime(text) {
  const [, number, unit] =
    /^((?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*(.*)$/i.exec(text) || ['', '', ''];
  const size = TIME_UNITS.get(unit.toLowerCase()) || (number && !unit && !Number(number) ? 1 : NaN);
  const time = Math.round(Number(number) * size);
  if (!Number.isFinite(time)) throw new RangeError(fillIn(WORDS.badTime, text));
  return time;
}

/**
 * The least of 1, 2, 5, 10, 20 and so on, or of their tenths, that is no less.
 * @param {number} least
 */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find(multiple => multiple * power >= least) || 10);
}

/** @param {string} pattern @param {string[]} values One for each %s. */
function fillIn(pattern, ...values) {
  return pattern.replace(/%s/g, () => values.shift() || '');
}

/** @param {Span} span */
function describeSpan({from, to}) {
  const grain = 10 ** Math.max(Math.floor(Math.log10(to - from)) - 3, 0);
  const ends = [from, to].map(time => writeTime(Math.round(time / grain) * grain, ' '));
  return fillIn(WORDS.span, ...ends);
}

/** @param {Span} span */
function describeMoment({from, to}) {
  const length = to - from;
  return fillIn(WORDS.at, formatTime(from, length / 10), formatTime(length, length / 100));
}
