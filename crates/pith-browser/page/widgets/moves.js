// What a routine can ask the engine to do. A routine is a generator: it yields each move, and returns how it ended.

import { isDisabled, resetAria } from '../dom/aria.js';
import { idOf } from '../track/records.js';

/** @import { Takes } from '../act/read-back.js' */

/**
 * As `Move` in tab/routine.rs. `reach` scrolls to an element and fails if it is covered, `keys` types key by key,
 * `insert` types at once, and `pause` waits for the page's answer.
 * @typedef {{reach: number} | {focus: {id: number, select: boolean}} | {press: {key: string, times: number}}
 *   | {keys: string} | {insert: string} | {click: number} | {clickAt: Point} | {pointAt: Point} | {notePress: number}
 *   | 'blur' | 'pause'} Move
 * @typedef {{x: number, y: number}} Point
 * @typedef {{done: string[]} | {fail: string | object} | {missing: {wanted: string, offered: string[]}}} Ending
 */
/**
 * @template [T=void]
 * @typedef {Generator<Move, T, void>} Moves
 */

/** @param {Element} el @returns {Move} */
export const reach = (el) => ({ reach: idOf(el) });
/** @param {Element} el @returns {Move} */
export const click = (el) => ({ click: idOf(el) });
/** @param {Element} el @param {boolean} [select] Whether its text is selected. @returns {Move} */
export const focus = (el, select = false) => ({ focus: { id: idOf(el), select } });
/** @param {string} key @param {number} [times] @returns {Move} */
export const press = (key, times = 1) => ({ press: { key, times } });

/** @param {...string} texts What the widget shows. @returns {Ending} */
export const done = (...texts) => ({ done: texts });
/** The ending for a value that a widget cannot take. @param {Takes} takes @returns {Ending} */
export const takesOnly = (takes) => ({ fail: { wrongFormat: { takes } } });

/** The ending for a widget that made something else of a text. @param {string | number} holds @param {boolean} isAsItWas @returns {Ending} */
export const refused = (holds, isAsItWas) => ({ fail: { refusedText: { holds, takes: null, isAsItWas } } });

/** The ending for a part that cannot be worked at all, if it is one. @param {Element} el @returns {Ending | null} */
export function whyLocked(el) {
  resetAria();
  if (isDisabled(el)) return { fail: 'disabled' };
  return el.matches('[aria-readonly=true i],input[readonly]') ? { fail: 'readOnly' } : null;
}

/** Replaces the text of an input. @param {Element} el @param {string} text @param {boolean} [byKeys] @returns {Moves} */
export function* retype(el, text, byKeys = false) {
  yield focus(el, true);
  if (!text) yield press('Delete');
  else yield byKeys ? { keys: text } : { insert: text };
}
