// The bar in which the selection is typed.

/** The field for nodes suggests this many. */
const SUGGESTED_NODES = 1024;

class Bar {
  /**
   * @param {string[]} labels The runs'.
   * @param {(change: Address) => void} change
   */
  constructor(labels, change) {
    const form = findOne('#selection');
    this.change = change;
    this.run = /** @type {?Run} */ (null);
    /** @type {Address} */
    this.address = {};
    form.setAttribute('aria-label', WORDS.selection);
    // After Back or a reload, the browser would refill the fields without telling the page.
    form.setAttribute('autocomplete', 'off');

    // A narrow screen has only this line until it is pressed.
    this.summary = appendButton(form, '', () =>
      this.summary.setAttribute('aria-expanded', String(form.classList.toggle('open'))));
    this.summary.className = 'summary';
    const fields = append(form, 'div', '', 'fields');

    const label = append(fields, 'label', WORDS.run);
    this.runs = Object.assign(append(label, 'select'), {id: 'run'});
    label.hidden = labels.length < 2;
    labels.forEach(text => append(this.runs, 'option', text));
    this.runs.onchange = () => change({run: this.runs.selectedIndex > 0 ? 'b' : ''});

    this.inputs = new Map(NAMES.filter(name => name !== 'run').map(name => {
      const input = append(append(fields, 'label', WORDS[name]), 'input');
      Object.assign(input, {id: name, spellcheck: false, autocapitalize: 'off'});
      input.onchange = () => this.take(name, input);
      if (name === 'nodes') input.setAttribute('list', 'node-names');
      return [name, input];
    }));
    this.names = Object.assign(append(form, 'datalist'), {id: 'node-names'});
    appendButton(fields, WORDS.reset, () =>
      change({from: '', to: '', nodes: '', sockets: '', ranks: ''})).id = 'reset';
    this.problem = Object.assign(append(form, 'p', '', 'alert'), {id: 'problem'});
    this.problem.setAttribute('role', 'alert');
    form.onsubmit = event => event.preventDefault();
  }

  /**
   * What was just typed stands. If a time passes the other end, that one goes back to the run's.
   * @param {Name} name
   * @param {HTMLInputElement} input
   */
  take(name, input) {
    const run = /** @type {Run} */ (this.run);
    const typed = name === 'from' || name === 'to' ? input.value.replace(/\s/g, '') : input.value;
    /** @type {Address} */
    const change = {[name]: typed.trim()};
    let problem = '';
    choose(run, change, (_, text) => problem = text);
    if (problem) {
      this.problem.textContent = problem;
      input.setAttribute('aria-invalid', 'true');
      return;
    }
    choose(run, {...this.address, ...change}, () => change[name === 'to' ? 'from' : 'to'] = '');
    this.change(change);
  }

  /** @param {Run} run @param {number} index @param {Chosen} chosen @param {string[]} problems */
  show(run, index, chosen, problems) {
    if (run !== this.run) {
      this.names.textContent = '';
      run.nodes.slice(0, SUGGESTED_NODES).forEach(node => append(this.names, 'option', node));
    }
    this.run = run;
    this.address = chosen.address;
    this.runs.selectedIndex = index;
    for (const [name, input] of this.inputs) {
      const set = SET_NAMES.find(one => one === name);
      const value = chosen.address[name] || '';
      if (input.value !== value) input.value = value;
      const edge = name === 'from' ? run.from : run.to;
      input.placeholder = set ? WORDS.all : writeTime(Number(edge.toPrecision(4)));
      input.removeAttribute('aria-invalid');
      /** @type {HTMLElement} */ (input.parentElement).hidden = !!set && countOf(run, set) < 2;
    }
    const which = this.runs.length > 1 ? `${this.runs.value} · ` : '';
    this.summary.textContent =
      `${WORDS.selection}: ${which}${describeCover(run, chosen).text || WORDS.everything}`;
    this.problem.textContent = problems.length > 0 ? fillIn(WORDS.ignored, problems.join(' ')) : '';
  }
}
