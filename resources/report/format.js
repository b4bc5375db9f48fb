// Numbers and times as people read them.

/**
 * The figures that tiles, table and tips show.
 * @type {{key: keyof Summary & keyof Words, unit: string, decimals: number}[]}
 */
const FIGURES = [
  {key: 'bandwidth', unit: 'GB/s', decimals: 2},
  {key: 'peak', unit: 'GB/s', decimals: 2},
  {key: 'writes', unit: '%', decimals: 1},
  {key: 'latency', unit: 'ns', decimals: 1},
  {key: 'stress', unit: '', decimals: 3},
  {key: 'saturated', unit: '%', decimals: 1},
  {key: 'coreLimit', unit: '%', decimals: 1},
];

/**
 * Only curves without a knee have a limit of the cores.
 * @param {Run} run
 */
function figuresOf(run) {
  const kneeless = run.rows.some((row) => row.memory.kneeless);
  return FIGURES.filter(({key}) => kneeless || key !== 'coreLimit');
}

/** @param {number} value @param {number} decimals */
function formatNumber(value, decimals) {
  return Number.isFinite(value) ? value.toFixed(decimals) : '–';
}

/**
 * As many decimals as tell apart numbers that far apart.
 * @param {number} step
 */
function decimalsFor(step) {
  return Math.min(Math.max(Math.ceil(-Math.log10(step) - 1e-9), 0), 12);
}

/** @param {number} time @param {number} step @param {number} longest It chooses the unit. */
function formatTime(time, step, longest = time) {
  const [size, unit] = longest >= SECOND ? [SECOND, 's'] :
    longest >= 1e6 ? [1e6, 'ms'] : [1e3, 'µs'];
  return `${(time / size).toFixed(decimalsFor(step / size))} ${unit}`;
}

/** @param {string} pattern @param {string[]} values One for each %s. */
function fillIn(pattern, ...values) {
  return pattern.replace(/%s/g, () => values.shift() || '');
}

/** @param {Words} words @param {string} label @param {number} from @param {number} to */
function describeMoment(words, label, from, to) {
  const length = to - from;
  const time = fillIn(words.at, formatTime(from, length / 10), formatTime(length, length / 100));
  return `${label}\n${time}`;
}

/**
 * A line for each known figure.
 * @param {Words} words
 * @param {Partial<Summary>} summary
 */
function describeFigures(words, summary) {
  const lines = FIGURES.filter(({key}) => Number.isFinite(summary[key])).map(figure =>
    `${words[figure.key]} ${Number(summary[figure.key]).toFixed(figure.decimals)} ${figure.unit}`);
  return lines.length > 0 ? lines.join('\n') : words.nothing;
}
