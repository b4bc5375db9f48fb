// What every part uses: the page's elements, its words and its colours.

/**
 * @typedef {Record<'all'|'allRanks'|'at'|'atLimit'|'backwards'|'badList'|'badNodes'|'badNumber'|
 *   'badRun'|'badTime'|'bandwidth'|'budget'|'coreLimit'|'download'|'empty'|'end'|'everything'|
 *   'extremes'|'fewer'|'fixed'|'from'|'grouped'|'headroom'|'highest'|'ignored'|'latency'|
 *   'latencyAxis'|'lost'|'mean'|'more'|'noMatch'|'nodeAxis'|'nodeBandwidth'|'nodes'|'nothing'|
 *   'outside'|'partly'|'peak'|'perNode'|'ranks'|'read'|'reset'|'rounded'|'rows'|'run'|
 *   'saturated'|'search'|'selection'|'showAll'|'socketAxis'|'sockets'|'span'|'steps'|'stress'|
 *   'to'|'tooWide'|'total'|'unknownName'|'used'|'write'|'writes'|'writesAssumed', string>} Words
 * @typedef {Record<'stress'|'calm'|'amount'|'family', number[]>} Ramps
 * @typedef {Ramps & {spent: Record<string, number>}} Colours
 */

/** @param {string} selector @param {ParentNode} parent */
function findOne(selector, parent = document) {
  return /** @type {HTMLElement} */ (parent.querySelector(selector));
}

/** @param {string} selector @param {ParentNode} parent */
function findAll(selector, parent = document) {
  return /** @type {HTMLElement[]} */ (Array.from(parent.querySelectorAll(selector)));
}

/** @param {Element} script */
function readJson(script) {
  return JSON.parse(script.textContent || '');
}

/** @type {Words} */
const WORDS = readJson(findOne('#words'));

/**
 * Text is never parsed as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 */
function append(parent, tag, text = '', className = '') {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  if (className) child.className = className;
  return child;
}

/** @param {Element} parent @param {string} text @param {() => void} act */
function appendButton(parent, text, act) {
  return Object.assign(append(parent, 'button', text), {type: 'button', onclick: act});
}

/** @param {Element} parent @param {string} colour */
function prependChip(parent, colour) {
  parent.insertBefore(document.createElement('i'), parent.firstChild).style.background = colour;
}

/**
 * Says at the heading of a part of the page what it covers.
 * @param {Element} part
 * @param {Cover} cover
 */
function showCover(part, {text, exact}) {
  const heading = findOne('h2, h3, .verdict', part);
  const tag = findOne('.tag', heading) || append(heading, 'span');
  Object.assign(tag, {textContent: text, className: exact ? 'tag' : 'tag other', hidden: !text});
}

function isPrinting() {
  return document.documentElement.classList.contains('printing');
}

/** @param {Run} run */
function coloursOf(run) {
  return run[document.documentElement.dataset.theme === 'dark' ? 'dark' : 'light'];
}

/** @param {Run} run @param {keyof Ramps} name @param {number} share From 0 to 1. */
function rampColour(run, name, share) {
  const stops = coloursOf(run)[name];
  const place = Math.min(Math.max(share, 0), 1) * (stops.length - 1);
  const low = Math.min(Math.floor(place), stops.length - 2);
  const channels = [16, 8, 0].map(shift => {
    const [a, b] = [stops[low] >> shift & 255, stops[low + 1] >> shift & 255];
    return Math.round(a + (b - a) * (place - low));
  });
  return `rgb(${channels.join()})`;
}

/** @param {Run} run @param {string} category One of the budget's. */
function spentColour(run, category) {
  return `#${coloursOf(run).spent[category].toString(16).padStart(6, '0')}`;
}

/** @param {string} base64 */
function decode(base64) {
  const text = atob(base64);
  const view = new DataView(new ArrayBuffer(text.length));
  for (let i = 0; i < text.length; i++) view.setUint8(i, text.charCodeAt(i));
  return view;
}
