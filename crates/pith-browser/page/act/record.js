// Which record an element stands for. A list that recycles its nodes changes that when it scrolls, and a page that
// draws itself anew puts another element in its place.
//
// This errs towards "another record", which only makes the engine look for its target again.

import { closestOf, matchesCss, resetAria, roleOf } from '../dom/aria.js';
import { attr, childrenOf, parentOf, selectAll, shadowOf, squash, tagOf } from '../dom/dom.js';
import { fullNameOf } from '../dom/name.js';
import { scrollsDown } from '../dom/scrolling.js';
import { checkVisibility } from '../dom/seen.js';
import { register } from '../registry.js';
import { GONE, elementOf, entries, idOf } from '../track/records.js';

/** Elements. A product card or a row of twenty cells has fewer; what has more is a list or a section. */
const LARGEST_CARD = 150;
/** Levels of wrappers between a control and its card. Component libraries use up to about ten. */
const DEEPEST_IN_CARD = 12;
/** Nodes read of one record. What tells records apart comes well within these. */
const MOST_NODES_READ = 600;
/** Elements whose notes are kept: more than the fields of any one call. */
const MOST_NOTES = 200;
/** Elements that are compared with one that has left. Each costs its name and its record. */
const MOST_CANDIDATES = 1000;

/**
 * An element as it was when an action set out for it. `newestId` is above the id of every element known then.
 * @typedef {{el: Element, record: Element, texts: string[], name: string, ancestors: Element[], newestId: number}} Note
 */

/** By element id. @type {Map<number, Note>} */
const notes = new Map();

/** Whether an element has a neighbour of its own make, as rows and cards do. @param {Element} el */
function isRepeated(el) {
  const neighbours = [el.previousElementSibling, el.nextElementSibling];
  return neighbours.some((other) => other instanceof Element && tagOf(other) === tagOf(el));
}

/** The row or card that an element is in, or else the element. @param {Element} el @returns {Element} */
export function recordAround(el) {
  const row = closestOf(el, 'tr,[role=row i]');
  if (row) return row;
  let record = el;
  let at = parentOf(el);
  for (let depth = 0; at && at !== document.body && depth < DEEPEST_IN_CARD; depth++, at = parentOf(at)) {
    const isItem = matchesCss(at, 'li,article,[role=listitem i],[role=article i]');
    const isLarge = (entries.get(at)?.count ?? 0) > LARGEST_CARD;
    if (isLarge) return isItem && record === el ? at : record;
    if (scrollsDown(at)) break;
    if (isItem || isRepeated(at)) record = at;
  }
  return record;
}

/**
 * What a record shows, in order: texts, labels, addresses, and the values of fields other than `own`.
 * @param {Element} record
 * @param {Element} own
 * @returns {string[]}
 */
export function textsOf(record, own) {
  const texts = [];
  /** @type {Node[]} */
  const waiting = [record];
  for (let read = 0; waiting.length && read < MOST_NODES_READ; read++) {
    const node = waiting.pop();
    if (node instanceof Text) texts.push(squash(node.data));
    if (!(node instanceof Element) || matchesCss(node, 'script,style,option')) continue;
    texts.push(attr(node, 'aria-label') ?? '', attr(node, 'href') ?? '');
    const hasValue = node instanceof HTMLInputElement || node instanceof HTMLTextAreaElement;
    if (hasValue && node !== own) texts.push(node.value);
    if (!hasValue) waiting.push(...childrenOf(node).slice(0, MOST_NODES_READ).reverse());
  }
  return texts.filter(Boolean);
}

/** Whether all the earlier texts are still there, in their order. @param {string[]} earlier @param {string[]} now */
export function keepsTexts(earlier, now) {
  let found = 0;
  for (const text of now) {
    if (text === earlier[found]) found++;
  }
  return found === earlier.length;
}

/** @param {Element} el */
const nameOf = (el) => fullNameOf(el, roleOf(el), true);

/** Notes what an element stands for now. @param {number} id */
export function noteRecord(id) {
  const el = elementOf(id);
  resetAria();
  const record = recordAround(el);
  const ancestors = [];
  for (let at = parentOf(el); at; at = parentOf(at)) ancestors.push(at);
  notes.delete(id);
  if (notes.size >= MOST_NOTES) notes.delete(/** @type {number} */ (notes.keys().next().value));
  // Ids only grow, so that of a new element is above all others.
  const newestId = idOf(new Image());
  notes.set(id, { el, record, texts: textsOf(record, el), name: nameOf(el), ancestors, newestId });
}

/** Whether an action has set out for an element. @param {number} id @returns {boolean} */
export function wasAimedAt(id) {
  return notes.has(id);
}

/** Whether an element is still there, and stands for what was noted. @param {number} id */
export function isSameRecord(id) {
  const note = notes.get(id);
  if (!note) return true;
  const record = note.record.isConnected ? note.record : recordAround(note.el);
  return note.el.isConnected && keepsTexts(note.texts, textsOf(record, note.el));
}

/**
 * What has become of the record of a field since it was worked. A row that keeps less than half of its texts is another.
 * @param {number} id
 * @returns {'same' | 'changed' | 'other'}
 */
function recordState(id) {
  const note = notes.get(id);
  if (!note?.el.isConnected || isSameRecord(id)) return 'same';
  const now = new Set(textsOf(recordAround(note.el), note.el));
  const kept = note.texts.filter((text) => now.has(text));
  const isRow = closestOf(note.el, 'tr,li,article,[role=row i],[role=listitem i]') !== null;
  return isRow && kept.length * 2 <= note.texts.length ? 'other' : 'changed';
}

register({ recordState });

/** Fails as for an element that has left the page, if it now stands for something else. @param {number} id */
export function checkRecord(id) {
  if (!isSameRecord(id)) throw new Error(GONE);
}

/**
 * A noted element or, if it has left, the one new element with its name that the page has drawn for the same record.
 * @param {number} id
 * @returns {Element | null}
 */
export function successorOf(id) {
  const note = notes.get(id);
  if (!note) return null;
  if (note.el.isConnected) return note.el;
  const scope = note.ancestors.find((ancestor) => ancestor.isConnected);
  if (!scope) return null;
  resetAria();
  const isNew = (/** @type {Element} */ el) => (entries.get(el)?.id || Infinity) > note.newestId;
  const tag = CSS.escape(tagOf(note.el));
  const root = shadowOf(scope);
  const candidates = [...selectAll(scope, tag), ...(root ? selectAll(root, tag) : [])].slice(0, MOST_CANDIDATES);
  const successors = candidates.filter(
    (el) =>
      isNew(el) &&
      checkVisibility.call(parentOf(el) ?? el) &&
      nameOf(el) === note.name &&
      keepsTexts(note.texts, textsOf(recordAround(el), el)),
  );
  // The wrappers around an element show the same texts as it does.
  const depthOf = (/** @type {Element} */ el) => {
    let depth = 0;
    for (let at = parentOf(el); at; at = parentOf(at)) depth++;
    return depth;
  };
  const level = successors.filter((el) => depthOf(el) === note.ancestors.length);
  return level.length === 1 ? level[0] : null;
}
