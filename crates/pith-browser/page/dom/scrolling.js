// Recognising areas that scroll, and lists that draw only what is in view.

import { attr } from './dom.js';
import { boxOf } from './seen.js';

/** @import { Entry } from '../track/records.js' */

/** Whether a person can scroll the element up or down. @param {Element} el @returns {boolean} */
export function scrollsDown(el) {
  return (
    el.scrollHeight > el.clientHeight + 20 && el.clientHeight > 30 && /auto|scroll/.test(getComputedStyle(el).overflowY)
  );
}

/** @param {Element} el @returns {boolean} */
export function scrollsAcross(el) {
  return (
    el.scrollWidth > el.clientWidth + 20 && el.clientWidth > 30 && /auto|scroll/.test(getComputedStyle(el).overflowX)
  );
}

/**
 * How many items a scrolling area has in all, if it draws only some of them; else 0.
 * @param {Entry} area
 * @returns {number}
 */
export function virtualSize(area) {
  let items = [area];
  for (let depth = 0; depth < 12; depth++) {
    const total = items.reduce((sum, item) => sum + item.size, 0);
    const holder = items.length <= 3 && items.find((item) => item.size > total * 0.6 && item.kids.length);
    if (!holder) break;
    items = holder.kids.filter((kid) => kid.size);
  }
  if (items.length < 3 || items.length > 500) return 0;
  const stated = Number(attr(items[0].el, 'aria-setsize'));
  if (stated > items.length) return stated;
  const boxes = items.map((item) => boxOf(item.el));
  const drawn = Math.max(...boxes.map((box) => box.bottom)) - Math.min(...boxes.map((box) => box.top));
  const { scrollHeight, clientHeight } = area.el;
  return drawn >= clientHeight * 0.6 && scrollHeight > drawn * 1.8 + 200
    ? Math.round((scrollHeight / drawn) * items.length)
    : 0;
}

/** Whether a table has more rows or columns than it draws. @param {Entry} table @returns {boolean} */
export function isVirtualTable(table) {
  const { el } = table;
  const [rows, columns] = [Number(attr(el, 'aria-rowcount')), Number(attr(el, 'aria-colcount'))];
  const drawn = (/** @type {string} */ name) =>
    new Set(Array.from(el.querySelectorAll(`[${name}]`), (part) => attr(part, name))).size;
  if (rows && (rows < 0 || rows > (drawn('aria-rowindex') || el.querySelectorAll('tr,[role=row i]').length)))
    return true;
  if (columns && columns > (drawn('aria-colindex') || columns)) return true;
  return !rows && holdsVirtual(table, 4);
}

/** Whether a grid's scrolling area has room for a row beyond those that it draws. @param {Element} area @returns {boolean} */
function hasRoomForRow(area) {
  const rows = area.querySelectorAll('tr,[role=row i]');
  if (rows.length < 2) return false;
  const drawn = boxOf(rows[rows.length - 1]).bottom - boxOf(rows[0]).top;
  // A pixel allows for rounding.
  return drawn >= area.clientHeight && area.scrollHeight - drawn + 1 >= drawn / rows.length;
}

/** @param {Entry} entry @param {number} depth How far down to look. @returns {boolean} */
function holdsVirtual(entry, depth) {
  if (entry.clips && scrollsDown(entry.el) && (virtualSize(entry) || hasRoomForRow(entry.el))) return true;
  return depth > 0 && entry.kids.length < 10 && entry.kids.some((kid) => holdsVirtual(kid, depth - 1));
}
