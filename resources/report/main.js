// Ties the filters, the charts and the theme together.

/** @param {Run} run @returns {() => void} What draws it all again. */
function startDashboard(run) {
  /** @type {Filter} */
  const filter = {rows: run.rows, from: run.from, to: run.to};
  const socket = /** @type {HTMLSelectElement} */ (element('socket'));
  const [from, to] = ['from', 'to'].map(id => /** @type {HTMLInputElement} */ (element(id)));
  const memories = [...new Set(run.rows.map(row => row.memory))];
  /** @type {Chart[]} */
  const charts = [
    new Timeline(run, filter, change),
    ...memories.filter(({curves}) => curves.length > 0).map(one => new Curves(run, filter, one)),
  ];

  /** @param {Partial<Filter>} part */
  function change(part) {
    Object.assign(filter, part);
    socket.selectedIndex = filter.rows === run.rows ? 0 : run.rows.indexOf(filter.rows[0]) + 1;
    from.value = String(Math.round(filter.from) / SECOND);
    to.value = String(Math.round(filter.to) / SECOND);
    showTiles(run, filter);
    showSockets(run, filter);
    charts.forEach(chart => chart.draw());
  }

  /** @param {HTMLInputElement} input @param {number} blank */
  const typed = (input, blank) => input.value === '' ? blank :
    Math.round(input.valueAsNumber * SECOND);
  // What was just typed stands. If it passes the other end, that one goes back to the run's edge.
  from.onchange = () => {
    const start = typed(from, run.from);
    change(snapTimes(run, start, start < filter.to ? filter.to : run.to));
  };
  to.onchange = () => {
    const end = typed(to, run.to);
    change(snapTimes(run, end > filter.from ? filter.from : run.from, end));
  };
  socket.onchange = () =>
    change({rows: socket.selectedIndex > 0 ? [run.rows[socket.selectedIndex - 1]] : run.rows});
  element('reset').onclick = () => {
    filter.rows = run.rows;
    charts.forEach(chart => chart.zoomOut());
  };

  // After Back or a reload, the browser would refill these without telling the page.
  for (const control of [socket, from, to]) control.autocomplete = 'off';
  for (const label of [run.words.allSockets, ...run.rows.map(row => row.label)]) {
    append(socket, 'option', label);
  }
  if (run.step) {
    const step = formatTime(run.step, run.step / 100);
    element('reduction').textContent = fillIn(run.words.reduced, step);
  }
  charts.forEach(followPointer);
  return () => change({});
}

/**
 * A click or Enter enlarges a picture, or shrinks it again.
 * @param {HTMLElement} picture
 */
function letZoom(picture) {
  picture.onclick = event => {
    const bounds = picture.getBoundingClientRect();
    const across = event.detail ? (event.clientX - bounds.left) / bounds.width : 0;
    picture.classList.toggle('zoomed');
    picture.scrollLeft = across * (picture.scrollWidth - picture.clientWidth);
  };
  picture.onkeydown = event => {
    if (event.key === 'Enter') picture.click();
  };
}

function startPage() {
  const {dataset} = document.documentElement;
  const data = document.getElementById('data');
  const redraw = data ? startDashboard(readRun(data.textContent || '')) : () => {};

  if (matchMedia('(prefers-color-scheme: dark)').matches) dataset.theme = 'dark';
  element('theme').onclick = () => {
    dataset.theme = dataset.theme === 'dark' ? 'light' : 'dark';
    redraw();
  };
  document.querySelectorAll('.picture').forEach(one => letZoom(/** @type {HTMLElement} */ (one)));
  addEventListener('resize', redraw);
  redraw();
}

startPage();
