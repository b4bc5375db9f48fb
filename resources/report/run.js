// One run's part of the page, drawn for a selection.

class RunView {
  /** @param {HTMLElement} root @param {Run} run @param {(change: Address) => void} change */
  constructor(root, run, change) {
    this.root = root;
    this.run = run;
    this.change = change;
    this.chosen = choose(run, {}, () => {});
    this.tables = findAll('.table', root).map(article => new TableView(article, run));

    const [curves, sockets, spent, timeline] =
      ['curves', 'sockets', 'budget', 'timeline'].map(name => findOne(`.card.${name}`, root));
    const budget = this.tables.find(({table}) => table.name === 'budget');
    const stepped = run.sums.budget && run.sums.budget.grids.length > 0 ? budget : undefined;
    const rows = run.levels.length > 0 ? run.levels[0].rows : [];
    const memories = [...new Set(rows.map(row => row.memory))].filter(one => one.curves.length > 0);
    const charts = memories.map(memory =>
      new Curves(findOne('.content', curves), run, memory, memories.length > 1 ? 200 : 290));

    /** @type {[HTMLElement, (() => void) | false | undefined][]} */
    const cards = [
      [curves, charts.length > 0 && (() => {
        const filter = filterMemory(run, this.chosen, false);
        showCover(curves, filter.cover);
        charts.forEach(chart => chart.draw(filter));
      })],
      [sockets, rows.length > 0 && (() => showSocketBars(sockets, this))],
      [spent, budget && (() => showBudgetBar(spent, run, budget))],
      [timeline, (rows.length > 0 || stepped) &&
        startTimeline(timeline, this, stepped && stepped.table)],
    ];
    cards.forEach(([card, draw]) => draw || card.remove());
    findAll('.column', root).forEach(column => column.children.length > 0 || column.remove());
    this.drawings = cards.flatMap(([, draw]) => draw ? [draw] : []);
  }

  /** @param {Chosen} chosen */
  show(chosen) {
    this.chosen = chosen;
    this.tables.forEach(table => table.show(chosen));
    this.draw();
  }

  draw() {
    this.drawings.forEach(draw => draw());
  }

  /**
   * Selects about that time, on the edges of as many of the tables' steps as is reasonable.
   * @param {Span} span
   */
  selectTime(span) {
    const {run, chosen} = this;
    const length = span.to - span.from;
    const steps = [
      ...run.levels.map(({step}) => step),
      ...Object.values(run.sums).filter(({grids}) => grids.length > 0)
        .map(sums => pickGrid(run, sums, chosen).grid.step),
    ].filter(step => step > 0 && step <= length / 6);
    let step = roundStep(Math.max(length / 200, 1, ...steps));
    while (steps.some(own => step % own !== 0)) step = roundStep(step + 1);
    const {from, to} = roundSpan(run, step, span);
    this.change({
      from: from > run.from ? writeTime(from) : '',
      to: to < run.to ? writeTime(to) : '',
    });
  }

  /**
   * Selects a socket or, if it is the selected one, all again.
   * @param {Row} row
   */
  selectRow(row) {
    const {run, chosen: {address}} = this;
    const nodes = run.nodes.length > 1 ? row.nodes.map(node => writeNode(run, node)).join() : '';
    const sockets = run.sockets > 1 && row.socket >= 0 ? String(row.socket) : '';
    const again = nodes === (address.nodes || '') && sockets === (address.sockets || '');
    this.change(again ? {nodes: '', sockets: ''} : {nodes, sockets});
  }
}
