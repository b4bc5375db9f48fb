// Ties the address, the runs, the theme and printing together.

/** Shows what the address selects, now and whenever it changes. */
function followAddress() {
  const roots = findAll('.run');
  const runs = findAll('script.data').map(readRun);
  const views = roots.map((root, i) => new RunView(root, runs[i], change));
  const leading =
    findAll('main > section .table').map(article => new TableView(article, runs[0], MORE_ROWS));
  const bar = new Bar(roots.map(root => findOne('.title > *', root).textContent || ''), change);
  let view = views[0];

  /** @param {Address} part */
  function change(part) {
    const address = {...view.chosen.address, ...part};
    const {run} = views[address.run === 'b' ? 1 : 0];
    // What the other run does not have is not carried over to it.
    const hash = writeAddress(choose(run, address, () => {}).address);
    if (hash !== location.hash.slice(1)) {
      history.pushState(null, '', location.href.split('#')[0] + (hash && `#${hash}`));
    }
    show();
  }

  function show() {
    /** @type {string[]} */
    const problems = [];
    const address = readAddress(problems);
    const index = ['a', 'b'].slice(0, views.length).indexOf((address.run || 'a').toLowerCase());
    if (index < 0) problems.push(fillIn(WORDS.badRun, address.run || ''));
    view = views[Math.max(index, 0)];
    const {run} = view;
    const chosen =
      choose(run, {...address, run: index > 0 ? 'b' : ''}, (_, text) => problems.push(text));

    findAll('nav .links').forEach((links, i) => links.hidden = roots[i].hidden = views[i] !== view);
    bar.show(run, views.indexOf(view), chosen, problems);
    view.show(chosen);
    const fixed = describeFixed(run, chosen);
    findAll('.fixed').forEach(part => showCover(part, fixed));
    for (const table of leading) {
      showCover(table.article, fixed);
      table.fill();
    }
  }

  addEventListener('hashchange', show);
  return {show, change, draw: () => view.draw()};
}

/**
 * A click, Enter or the space bar enlarges a picture, or shrinks it again.
 * @param {HTMLElement} picture
 */
function letZoom(picture) {
  picture.scrollLeft = (picture.scrollWidth - picture.clientWidth) / 2;
  picture.onclick = event => {
    const bounds = picture.getBoundingClientRect();
    const across = event.detail ? (event.clientX - bounds.left) / bounds.width : 0;
    picture.classList.toggle('zoomed');
    picture.scrollLeft = across * (picture.scrollWidth - picture.clientWidth);
  };
  picture.onkeydown = event => {
    if (event.key !== 'Enter' && event.key !== ' ') return;
    event.preventDefault();
    picture.click();
  };
}

/**
 * A link leaves its target out of the address, since that holds the selection.
 * @param {HTMLElement} link
 * @param {(change: Address) => void} change
 */
function letJump(link, change) {
  link.onclick = event => {
    const target = findOne(link.getAttribute('href') || '');
    event.preventDefault();
    if ('run' in link.dataset) change({run: link.dataset.run});
    target.tabIndex = -1;
    target.focus({preventScroll: true});
    target.scrollIntoView();
  };
}

/**
 * Paper is light and narrow. The page is laid out for it first, so that charts are drawn at its
 * width and tables can be shrunk to it.
 * @param {() => void} show
 */
function letPrint(show) {
  const {classList, dataset} = document.documentElement;
  let theme = dataset.theme;
  addEventListener('beforeprint', () => {
    if (!isPrinting()) theme = dataset.theme;
    dataset.theme = 'light';
    classList.add('printing');
    show();
    for (const box of findAll('.scroll')) {
      box.style.removeProperty('--fit');
      const fit = box.clientWidth / (findOne('table', box).offsetWidth + 8);
      if (fit > 0 && fit < 1) box.style.setProperty('--fit', String(fit));
    }
  });
  addEventListener('afterprint', () => {
    dataset.theme = theme || 'light';
    classList.remove('printing');
    show();
  });
}

function startPage() {
  const {dataset} = document.documentElement;
  if (matchMedia('(prefers-color-scheme: dark)').matches) dataset.theme = 'dark';
  const {show, change, draw} = followAddress();
  show();
  // A link to a selection leads past a comparison, which does not follow it.
  if (location.hash.includes('=') && findOne('main > section')) {
    findOne('#explore').scrollIntoView();
  }

  findOne('#theme').onclick = () => {
    dataset.theme = dataset.theme === 'dark' ? 'light' : 'dark';
    show();
  };
  findAll('.picture').forEach(letZoom);
  findAll('nav a').forEach(link => letJump(link, change));
  letPrint(show);

  let width = innerWidth;
  addEventListener('resize', () => {
    if (width !== innerWidth) draw();
    width = innerWidth;
  });
  for (const kind of ['scroll', 'pointerdown']) {
    addEventListener(kind, () => findOne('#tip').hidden = true);
  }
}

startPage();
