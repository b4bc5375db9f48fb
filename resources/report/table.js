// Lays out a table, which can be sorted, searched and saved.

/**
 * @typedef {string|number|null} Cell
 * @typedef {{name: string, heading: string, unit: ?string, help: string, look: string,
 *   decimals: number, detail: number, stress: number, cost: number}} Column
 * @typedef {{depth: number, cells: Cell[], reasons: Record<string, string>,
 *   shades: Record<string, number>}} TableRow
 * @typedef {{name: string, columns: Column[], rows: TableRow[]}} Table
 * @typedef {{rows: TableRow[], lost: Column[], partly?: Column, cover: Cover}} View A table for a
 *   selection, with the columns that cannot follow it, and one that cannot in some rows.
 * @typedef {{column: number, down: boolean}} SortKey
 */

/** How many rows show at first: in a card; as a rule; and on paper, or of what was asked for. */
const [CARD_ROWS, FIRST_ROWS, MORE_ROWS] = [4, 12, 24];

/** With more columns, text is wrapped sooner. */
const WIDE_TABLE = 12;

const COLLATOR = new Intl.Collator(undefined, {numeric: true});

/** @param {Cell} a @param {Cell} b @param {boolean} down Either way, the unknown come last. */
function compareCells(a, b, down) {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  const order = typeof a === 'string' ? COLLATOR.compare(a, String(b)) : a - Number(b);
  return down ? -order : order;
}

/**
 * Each top row with the rows below it.
 * @param {TableRow[]} rows
 */
function splitTree(rows) {
  /** @type {TableRow[][]} */
  const trees = [];
  for (const row of rows) {
    if (row.depth <= rows[0].depth) trees.push([]);
    trees[trees.length - 1].push(row);
  }
  return trees;
}

/** @param {TableRow[]} rows @param {SortKey[]} keys @returns {TableRow[]} A tree stays one. */
function sortRows(rows, keys) {
  return splitTree(rows).sort(([a], [b]) => keys.reduce((order, {column, down}) =>
    order || compareCells(a.cells[column], b.cells[column], down), 0))
    .flatMap(([top, ...below]) => [top, ...sortRows(below, keys)]);
}

/**
 * Those that match, with the rows above and below them in a tree.
 * @param {TableRow[]} rows
 * @param {(row: TableRow) => boolean} matches
 * @returns {TableRow[]}
 */
function searchRows(rows, matches) {
  return splitTree(rows).flatMap(([top, ...below]) => {
    if (matches(top)) return [top, ...below];
    const found = searchRows(below, matches);
    return found.length > 0 ? [top, ...found] : [];
  });
}

/** @param {Cell} cell @param {Column} column A time in seconds keeps two digits, however short. */
function displayCell(cell, {unit, decimals}) {
  if (typeof cell !== 'number') return cell === null ? '–' : cell;
  const size = Math.abs(cell);
  const least = unit === 's' && size * SECOND >= 1 ? 1 - Math.floor(Math.log10(size)) : 0;
  return formatNumber(cell, Math.max(decimals, Math.min(least, 9)));
}

/**
 * The numbers of the columns that people see. With little room, what a row costs follows its name.
 * @param {Column[]} columns
 * @param {boolean} narrow
 */
function orderColumns(columns, narrow) {
  const shown = columns.flatMap(({detail}, i) => detail ? [] : [i]);
  const leads = (/** @type {number} */ i) => i === shown[0] || (narrow && columns[i].cost);
  return [...shown.filter(leads), ...shown.filter(i => !leads(i))];
}

class TableView {
  /** @param {HTMLElement} article @param {Run} run */
  constructor(article, run, first = article.matches('.card') ? CARD_ROWS : FIRST_ROWS) {
    const script = findOne('script', article);
    this.article = article;
    this.run = run;
    /** @type {Table} */
    this.table = readJson(script);
    /** @type {View} */
    this.view = {rows: this.table.rows, lost: [], cover: {text: '', exact: true}};
    /** @type {SortKey[]} */
    this.keys = [];
    this.first = first;
    this.unfolded = false;

    const box = document.createElement('div');
    const title = findOne('h3', article).textContent;
    script.replaceWith(box);
    const tools = append(box, 'div', '', 'tools');
    this.search = Object.assign(append(tools, 'input'),
      {type: 'search', placeholder: WORDS.search, autocomplete: 'off', oninput: () => this.fill()});
    this.search.setAttribute('aria-label', `${WORDS.search}: ${title}`);
    appendButton(tools, WORDS.download, () => this.download()).className = 'download';

    this.element = append(append(box, 'div', '', 'scroll'), 'table');
    const line = append(append(this.element, 'thead'), 'tr');
    this.order = orderColumns(this.table.columns,
      article.matches('.card') || matchMedia('(max-width: 44rem)').matches);
    this.element.classList.toggle('wide', this.order.length > WIDE_TABLE);
    this.headings = this.order.map(index => {
      const {look, help, heading: text} = this.table.columns[index];
      const heading = Object.assign(append(line, 'th', '', look), {title: help, scope: 'col'});
      const [title, unit] = text.split(/ (?=\([^(]*\)$)/);
      const button = appendButton(heading, title, () => this.sortBy(index));
      if (unit) append(button, 'span', ` ${unit}`);
      return heading;
    });
    this.body = append(this.element, 'tbody');

    const foot = append(box, 'p', '', 'note foot');
    this.count = append(foot, 'span');
    this.more = appendButton(foot, '', () => {
      this.unfolded = !this.unfolded;
      this.fill();
      if (!this.unfolded) this.more.scrollIntoView({block: 'nearest'});
    });
    this.lost = append(box, 'p', '', 'note lost');
  }

  /** @param {Chosen} chosen */
  show(chosen) {
    const {run, table} = this;
    const sums = run.sums[table.name];
    const narrowed = isNarrowed(run, chosen);
    this.view = narrowed && table.name === 'sockets' ? sumSockets(run, table, chosen) :
      narrowed && sums && sums.grids.length > 0 ? addUp(run, table, sums, chosen) :
        {rows: table.rows, lost: [], cover: describeFixed(run, chosen)};
    showCover(this.article, this.view.cover);
    const lost = this.view.lost.filter(({detail}) => !detail).map(({heading}) => heading);
    this.lost.textContent = (lost.length > 0 ? fillIn(WORDS.lost, lost.join(', ')) : '') +
      (this.view.partly ? fillIn(WORDS.partly, this.view.partly.heading) : '');
    this.fill();
  }

  /**
   * Numbers go from the largest and text from A; then the other way; then as they were.
   * @param {number} column
   */
  sortBy(column) {
    const down = this.table.columns[column].look === 'number';
    const [key] = this.keys;
    this.keys = !key || key.column !== column ? [{column, down}] :
      key.down === down ? [{column, down: !down}] : [];
    this.fill();
  }

  /** @param {Column} column */
  shows(column) {
    return !column.detail && !this.view.lost.includes(column);
  }

  listRows() {
    const {columns} = this.table;
    const wanted = this.search.value.trim().toLowerCase();
    const matches = (/** @type {TableRow} */ {cells}) => columns.some((column, i) =>
      this.shows(column) && displayCell(cells[i], column).toLowerCase().includes(wanted));
    return sortRows(wanted ? searchRows(this.view.rows, matches) : this.view.rows, this.keys);
  }

  fill() {
    const rows = this.listRows();
    const first = isPrinting() ? Math.min(2 * this.first, MORE_ROWS) : this.first;
    const folds = rows.length > first * 1.25;
    const shown = folds && !this.unfolded ? rows.slice(0, first) : rows;
    this.headings.forEach((heading, place) => {
      const i = this.order[place];
      const key = this.keys.find(({column}) => column === i);
      heading.hidden = !this.shows(this.table.columns[i]);
      heading.setAttribute('aria-sort', !key ? 'none' : key.down ? 'descending' : 'ascending');
    });
    this.body.textContent = '';
    shown.forEach(row => this.appendRow(row));

    const all = this.view.rows.length;
    const searched = this.search.value ? `“${this.search.value}”: ` : '';
    this.count.textContent = all === 0 ? WORDS.empty : rows.length === 0 ? WORDS.noMatch :
      shown.length < all ? searched + fillIn(WORDS.rows, String(shown.length), String(all)) : '';
    this.more.hidden = !folds;
    this.more.textContent = this.unfolded ? WORDS.fewer : WORDS.showAll;
  }

  /** @param {TableRow} row */
  appendRow({depth, cells, reasons, shades}) {
    const line = append(this.body, 'tr');
    this.order.forEach(i => {
      const column = this.table.columns[i];
      if (!this.shows(column)) return;
      const [cell, reason] = [cells[i], reasons[column.name]];
      const box = append(line, 'td', '', column.look);
      append(box, 'span', displayCell(cell, column));
      const shade = column.stress ? cell : shades[column.name];
      if (typeof shade === 'number') prependChip(box, rampColour(this.run, 'stress', shade));
      if (reason) Object.assign(box, {title: reason, className: `${column.look} alert`});
      if (column.cost && column.unit === '%') {
        box.classList.add('cost');
        box.style.setProperty('--cost', `${cell || 0}%`);
      }
      if (depth > 0 && line.cells.length === 1) box.style.setProperty('--depth', String(depth));
    });
  }

  /** All rows that match the search, in their order, and with the columns for scripts too. */
  download() {
    const {name, columns} = this.table;
    const tree = this.table.rows.some(({depth}) => depth > 0);
    /** @param {Cell} depth @param {Cell[]} cells */
    const pick = (depth, cells) =>
      [...tree ? [depth] : [], ...cells.filter((_, i) => !this.view.lost.includes(columns[i]))];
    downloadCsv(`${this.run.name}-${name}.csv`, [
      pick('depth', columns.map(column => column.name)),
      ...this.listRows().map(({depth, cells}) => pick(depth, cells)),
    ]);
  }
}
