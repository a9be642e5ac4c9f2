// Where the rows of a long list stand while the engine scrolls through it. A row's place tells it from another with
// the same text, and stays when its text changes. Places are noted during a capture, so that the two agree.

import { attr, shadowOf } from './dom.js';
import { isBlank, pathToRows } from './long-lists.js';
import { boxOf, isWithin } from './seen.js';

/** @import { Entry } from '../track/records.js' */

/**
 * A row as pith-view's `RowPlace` reads it. Lengths are in pixels, from the start of what scrolls.
 * @typedef {{id: number, top: number, height: number, isBlank: boolean}} RowPlace
 */

/** The share of a list's text that its marked rows must hold. With less, they are lists inside its cards. */
const MARKED_SHARE = 0.7;
/** A blank element is a row that has not loaded if its height is within this factor of a usual row's. */
const ROW_HEIGHT_FACTOR = 2;

/**
 * @typedef {object} Followed
 * @property {Entry} list
 * @property {Element} scroller
 * @property {() => number} origin Where on the screen the start of the scroller's content is.
 * @property {Entry} [holder] The parent of the rows. It is kept, since a screen with few rows does not show which it is.
 * @property {RowPlace[]} rows
 * @property {number} stated How many rows the list says that it has, or 0.
 */

/** @type {Followed | null} */
let followed = null;

/** @param {Pick<Followed, 'list' | 'scroller' | 'origin'> | null} what The list whose rows captures are to note. */
export function follow(what) {
  followed = what && { ...what, rows: [], stated: 0 };
}

/** Notes the rows of an element that has just been walked, if it is the followed list. @param {Entry} entry */
export function notesRowsOf(entry) {
  if (followed?.list !== entry) return false;
  noteRows(followed);
  return true;
}

/** @param {Followed} what */
function noteRows(what) {
  const rows = rowsOf(what);
  what.rows = placesOf(rows, what.origin());
  what.stated = Math.max(0, Number(rows[0] && attr(rows[0].el, 'aria-setsize')) || 0);
}

/** The followed list's rows in the last capture, and the room that the whole list takes. */
export function drawnRows() {
  if (!followed) return { rows: [], stated: 0, start: 0, end: 0 };
  const { list, scroller, origin, rows, stated } = followed;
  if (isWithin(scroller, list.el)) return { rows, stated, start: 0, end: scroller.scrollHeight };
  let room = boxOf(list.el);
  for (let at = list.parent; at && !at.kind.page && at.el !== scroller; at = at.parent) {
    // What has more text than the list is not its wrapper.
    if (at.size > list.size) break;
    if (boxOf(at.el).height > room.height) room = boxOf(at.el);
  }
  return { rows, stated, start: room.top - origin(), end: room.bottom - origin() };
}

/**
 * The numbered rows of the followed grid with all the words in their markup, seen or not, which costs a fraction of a
 * capture. Empty if some of their words may be out of reach.
 * @returns {{index: number, top: number, height: number, cells: string[], labels: string[]}[]}
 */
export function skimRows() {
  if (!followed || followed.list.el.querySelector('[aria-busy=true i],[role=progressbar i],iframe')) return [];
  const { list, scroller } = followed;
  const origin = followed.origin();
  /** A row with pinned columns is several elements. @type {Map<number, ReturnType<typeof skimRows>[0]>} */
  const rows = new Map();
  for (const el of list.el.querySelectorAll('[role=row i][aria-rowindex]')) {
    if (!scroller.contains(el) || el.querySelector('[role=columnheader i]')) continue;
    const index = Number(attr(el, 'aria-rowindex'));
    const { top, height } = boxOf(el);
    const row = rows.get(index) ?? { index, top: top - origin, height, cells: [], labels: [] };
    rows.set(index, row);
    for (const cell of el.children) row.cells.push(cell.textContent ?? '');
    for (const part of el.querySelectorAll('*')) if (shadowOf(part)) return [];
    for (const part of el.querySelectorAll('[aria-label],[alt],[title],input,textarea')) {
      const labels = [attr(part, 'aria-label'), attr(part, 'alt'), attr(part, 'title'), Reflect.get(part, 'value')];
      row.labels.push(...labels.filter((label) => typeof label === 'string'));
    }
  }
  return [...rows.values()].filter((row) => row.index > 0).sort((a, b) => a.index - b.index);
}

/** The rows that move as the list scrolls. @param {Followed} what @returns {Entry[]} */
function rowsOf(what) {
  const { list, scroller } = what;
  /** @type {Entry[]} */
  const marked = [];
  let markedSize = 0;
  /** @param {Entry} entry @param {boolean} moves */
  const collect = (entry, moves) => {
    for (const kid of entry.kids) {
      const kidMoves = moves && !isPinned(kid, list);
      if (isMarkedAsRow(kid)) {
        markedSize += kid.size;
        if (kidMoves && isWithin(kid.el, scroller)) marked.push(kid);
      } else {
        collect(kid, kidMoves);
      }
    }
  };
  collect(list, true);
  if (marked.length && markedSize >= list.size * MARKED_SHARE) return marked;
  if (!what.holder?.el.isConnected) what.holder = list.size ? pathToRows(list).pop() : undefined;
  return what.holder?.kids.filter((kid) => !isPinned(kid, list)) ?? [];
}

/** @param {Entry} entry @returns {boolean} */
function isMarkedAsRow({ el, kind: { tag } }) {
  const role = attr(el, 'role');
  return role ? /^(row|listitem|option|treeitem|article)$/.test(role) : /^(tr|li|article)$/.test(tag);
}

/** Whether a small part of a list, such as a header, stays on the screen. @param {Entry} part @param {Entry} list */
function isPinned({ el, size }, list) {
  if (!size || size * 2 > list.size) return false;
  const style = getComputedStyle(el);
  return (
    style.position === 'fixed' || (style.position === 'sticky' && (style.top !== 'auto' || style.bottom !== 'auto'))
  );
}

/** @param {Entry[]} rows @param {number} origin @returns {RowPlace[]} */
function placesOf(rows, origin) {
  const measured = rows
    .map((row) => ({ row, box: boxOfRow(row), blank: isBlank(row) }))
    // Lists park the elements that they will use again far above their start.
    .filter(({ box }) => box.height > 0 && box.bottom > origin)
    .sort((a, b) => Math.round(a.box.top - b.box.top) || a.box.left - b.box.left);
  const heights = measured.filter(({ blank }) => !blank).map(({ box }) => box.height);
  const usual = heights.sort((a, b) => a - b)[heights.length >> 1];

  /** Rows by the line that they share, as cards in a grid do. @type {(typeof measured)[]} */
  const lines = [];
  for (const each of measured) {
    const ratio = usual ? each.box.height / usual : 1;
    if (each.blank && (ratio > ROW_HEIGHT_FACTOR || ratio < 1 / ROW_HEIGHT_FACTOR)) continue;
    const line = lines.at(-1);
    // The parts of a row with pinned columns share a line too, and are one row.
    const isCard = attr(each.row.el, 'role') !== 'row' && each.row.kind.tag !== 'tr';
    if (line && isCard && Math.abs(line[0].box.top - each.box.top) < 1) line.push(each);
    else lines.push([each]);
  }
  // Cards divide their line's height among them, so that each has a place of its own.
  return lines.flatMap((line) => {
    const height = Math.max(...line.map(({ box }) => box.height)) / line.length;
    return line.map(({ row, box, blank }, at) => ({
      id: nodeOf(row),
      top: box.top - origin + at * height,
      height,
      isBlank: blank,
    }));
  });
}

/** A row of a CSS grid has no box of its own. @param {Entry} row @returns {DOMRect} */
function boxOfRow({ el, kids }) {
  const box = boxOf(el);
  return box.height || !kids.length ? box : boxOf(kids[0].el);
}

/** The id of the node that a capture has for a row, which may be that of its only content; or 0. @param {Entry} row */
function nodeOf(row) {
  /** @type {Entry | undefined} */
  let at = row;
  while (at && !at.written) at = at.kids.find((kid) => kid.size);
  return at?.id ?? 0;
}
