// The selection, and the address that holds it under the command line's names.

/**
 * @typedef {{from: number, to: number}} Span
 * @typedef {'nodes'|'sockets'|'ranks'} SetName
 * @typedef {'run'|'from'|'to'|SetName} Name
 * @typedef {Partial<Record<Name, string>>} Address As it was typed.
 * @typedef {Span & Record<SetName, ?Set<number>> & {address: Address}} Chosen A set is null for
 *   all. The address has the parts that were understood.
 * @typedef {{text: string, exact: boolean}} Cover What a part of the page shows, and whether that
 *   is the selection.
 */

/** @type {SetName[]} */
const SET_NAMES = ['nodes', 'sockets', 'ranks'];
/** @type {Name[]} */
const NAMES = ['run', 'from', 'to', ...SET_NAMES];

/** @param {Address} address */
function writeAddress(address) {
  return NAMES.filter(name => address[name]).map(name =>
    `${name}=${encodeURIComponent(address[name] || '').replace(/%2C/g, ',')}`).join('&');
}

/** @param {string[]} problems It adds what is wrong. @returns {Address} */
function readAddress(problems) {
  /** @type {Address} */
  const address = {};
  new URLSearchParams(location.hash.slice(1)).forEach((value, key) => {
    const name = NAMES.find(known => known === key);
    if (name) address[name] = value.trim();
    else if (value) problems.push(fillIn(WORDS.unknownName, key));
  });
  return address;
}

/** @param {Run} run @param {SetName} name */
function countOf(run, name) {
  return name === 'nodes' ? run.nodes.length : run[name];
}

/** @param {Run} run @param {SetName} name @param {string} text As "0,2,4-7". */
function parseSet(run, name, text) {
  const named = new Map((name === 'nodes' ? run.nodes : []).map((node, i) => [node, i]));
  const count = countOf(run, name);
  /** @type {Set<number>} */
  const set = new Set();
  for (const part of text.split(',').map(one => one.trim())) {
    const range = /^(\d+)(?:\s*-\s*(\d+))?$/.exec(String(named.has(part) ? named.get(part) : part));
    const [first, last] = range ? [Number(range[1]), Number(range[2] || range[1])] : [1, 0];
    if (first > last) {
      throw new RangeError(fillIn(name === 'nodes' ? WORDS.badNodes : WORDS.badList, text));
    }
    if (last >= count) throw new RangeError(fillIn(WORDS.badNumber, String(last), String(count)));
    for (let number = first; number <= last; number++) set.add(number);
  }
  return set.size < count ? set : null;
}

/**
 * A node as an address names it: by its number where its name would not read back.
 * @param {Run} run
 * @param {number} node
 */
function writeNode(run, node) {
  const name = run.nodes[node];
  const unique = run.nodes.indexOf(name) === run.nodes.lastIndexOf(name);
  return unique && name && !/,|^\s|\s$/.test(name) ? name : String(node);
}

/** @param {Run} run @param {Chosen} chosen @param {'from'|'to'} name @param {string} text */
function takeTime(run, chosen, name, text) {
  const time = parseTime(text);
  if (name === 'from' ? time >= run.to : time <= run.from) {
    throw new RangeError(fillIn(WORDS.outside, describeSpan(run)));
  }
  if (name === 'to' && time <= chosen.from) throw new RangeError(WORDS.backwards);
  chosen[name] = Math.min(Math.max(time, run.from), run.to);
}

/**
 * What an address selects. A part that is wrong is left out.
 * @param {Run} run
 * @param {Address} address
 * @param {(name: Name, problem: string) => void} complain
 */
function choose(run, address, complain) {
  /** @type {Chosen} */
  const chosen = {from: run.from, to: run.to, nodes: null, sockets: null, ranks: null, address: {}};
  for (const name of NAMES) {
    const text = address[name];
    try {
      if (text && (name === 'from' || name === 'to')) takeTime(run, chosen, name, text);
      else if (text && name !== 'run' && name !== 'from' && name !== 'to') {
        chosen[name] = parseSet(run, name, text);
      }
      if (text) chosen.address[name] = text;
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      complain(name, error.message);
    }
  }
  return chosen;
}

/** @param {?Set<number>} set @param {number} number Any set selects an unknown one, below 0. */
function selects(set, number) {
  return !set || number < 0 || set.has(number);
}

/** @param {Span} a @param {Span} b */
function isSameSpan(a, b) {
  return a.from === b.from && a.to === b.to;
}

/** @param {Run} run @param {Chosen} chosen */
function isNarrowed(run, chosen) {
  return !isSameSpan(run, chosen) || SET_NAMES.some(name => chosen[name]);
}

/** @param {Run} run @param {number} step @param {number} time The step that holds it. */
function stepAt(run, step, time) {
  return Math.floor(Math.min(time, run.to - 1) / step) - Math.floor(run.from / step);
}

/** @param {Run} run @param {number} step @param {number} index Where that step starts. */
function edgeOf(run, step, index) {
  return Math.min(Math.max((Math.floor(run.from / step) + index) * step, run.from), run.to);
}

/**
 * The whole steps that are nearest to a span: at least one.
 * @param {Run} run
 * @param {number} step
 * @param {Span} span
 */
function roundSpan(run, step, {from, to}) {
  // A time in the very middle of a step keeps that step in.
  let [first, end] = [from - 0.25, to].map(time => {
    const index = stepAt(run, step, Math.max(time, run.from));
    return index + Number(2 * time >= edgeOf(run, step, index) + edgeOf(run, step, index + 1));
  });
  if (first === end) {
    first = stepAt(run, step, (from + to) / 2);
    end = first + 1;
  }
  return {first, end, from: edgeOf(run, step, first), to: edgeOf(run, step, end)};
}

/**
 * @param {Run} run
 * @param {Chosen} chosen
 * @param {Span} span The time that is covered.
 * @param {Partial<Record<SetName, string>>} unmet Why a set is not followed.
 * @returns {Cover}
 */
function describeCover(run, chosen, span = chosen, unmet = {}) {
  const rounded = !isSameSpan(span, chosen);
  const sets = SET_NAMES.filter(name => chosen[name]);
  const time = span.to < run.to ? describeSpan(span) :
    fillIn(WORDS.span, writeTime(span.from, ' '), WORDS.end);
  const parts = [
    rounded ? fillIn(WORDS.rounded, time) : isSameSpan(run, span) ? '' : time,
    ...sets.map(name => unmet[name] || `${WORDS[name]}: ${chosen.address[name]}`),
  ];
  return {
    text: [...new Set(parts)].filter(Boolean).join(' · '),
    exact: !rounded && !sets.some(name => unmet[name]),
  };
}

/** @param {Run} run @param {Chosen} chosen @returns {Cover} For what cannot follow it. */
function describeFixed(run, chosen) {
  return {text: isNarrowed(run, chosen) ? WORDS.fixed : '', exact: false};
}
