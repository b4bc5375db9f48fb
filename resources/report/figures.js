// The filtered figures: tiles for all the sockets, and a table with a row for each.

/**
 * Text is never parsed as markup.
 * @param {Element} parent
 * @param {string} tag
 */
function append(parent, tag, text = '', className = '') {
  const child = parent.appendChild(document.createElement(tag));
  return Object.assign(child, {textContent: text, className});
}

/** @param {Element} parent @param {Run} run @param {number} stress */
function addStressChip(parent, run, stress) {
  if (Number.isNaN(stress)) return;
  const chip = parent.insertBefore(document.createElement('i'), parent.firstChild);
  chip.style.background = rampColour(run, 'stress', stress);
}

/** @param {Run} run @param {Filter} filter */
function showTiles(run, filter) {
  const tiles = element('tiles');
  const summary = summarise(filter);
  tiles.textContent = '';
  for (const {key, unit, decimals} of figuresOf(run)) {
    const tile = append(tiles, 'div');
    append(tile, 'span', run.words[key]);
    const value = append(tile, 'b', formatNumber(summary[key], decimals));
    value.id = `figure-${key}`;
    if (key === 'stress') addStressChip(value, run, summary.stress);
    append(tile, 'small', unit);
  }
}

/** @param {Run} run @param {Filter} filter */
function showSockets(run, filter) {
  const table = element('sockets');
  table.textContent = '';
  const headings = append(append(table, 'thead'), 'tr');
  append(headings, 'th', run.words.socket, 'text');
  for (const {key, unit} of figuresOf(run)) {
    append(headings, 'th', unit ? `${run.words[key]} (${unit})` : run.words[key], 'number');
  }

  const body = append(table, 'tbody');
  for (const row of filter.rows) {
    const summary = summarise({...filter, rows: [row]});
    const line = append(body, 'tr');
    append(line, 'td', row.label, 'text');
    for (const {key, decimals} of figuresOf(run)) {
      const cell = append(line, 'td', formatNumber(summary[key], decimals), 'number');
      if (key === 'stress') addStressChip(cell, run, summary.stress);
    }
  }
}
