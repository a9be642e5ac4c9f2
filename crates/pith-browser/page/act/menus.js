// Finding the control that opens the closed menu in which an entry is.

import { matchesCss, resetAria } from '../dom/aria.js';
import { attr, parentOf, squash } from '../dom/dom.js';
import { isPlainlySeen } from '../dom/seen.js';
import { register } from '../registry.js';
import { entries, idOf } from '../track/records.js';

const ENTRIES = 'a[href],button,[role^=menuitem i]';
const OPENER = '[aria-expanded=false i],[aria-haspopup]:not([aria-haspopup=false i],[aria-expanded=true i])';
/** A menu's opener stands at most so many elements before it: there may be a label or an arrow in between. */
const MOST_BETWEEN = 3;

/** Whether the last capture offered an element. @param {Element | null} el @returns {el is Element} */
function isOffered(el) {
  const entry = el && entries.get(el);
  return Boolean(entry?.written && entry.control);
}

/** What says that it opens a hidden part. @param {Element} part @returns {Element[]} */
function openersOf(part) {
  const id = attr(part, 'id');
  const openers = id ? [...document.querySelectorAll(`[aria-controls~="${CSS.escape(id)}"]`)] : [];
  if (part instanceof HTMLDetailsElement && !part.open) openers.push(...part.querySelectorAll(':scope > summary'));
  let before = part.previousElementSibling;
  for (let steps = 0; before && steps < MOST_BETWEEN; steps++, before = before.previousElementSibling) {
    if (matchesCss(before, OPENER)) return [...openers, before];
  }
  return openers;
}

/**
 * The control that opens the one closed menu that has an entry of this name, or 0.
 * @param {{name: string, pattern: [source: string, flags: string] | null}} sought The name is in lower case.
 * @returns {number}
 */
function menuOpenerOf({ name, pattern }) {
  resetAria();
  const expression = pattern && new RegExp(...pattern);
  const isNamed = (/** @type {Element} */ el) => {
    const text = squash(el.textContent ?? '');
    return expression ? expression.test(text) : text.toLowerCase() === name;
  };
  /** @type {Set<Element>} */
  const openers = new Set();
  for (const entry of [...document.querySelectorAll(ENTRIES)].filter(isNamed)) {
    for (let at = parentOf(entry); at && (!isPlainlySeen(at) || matchesCss(at, 'details')); at = parentOf(at)) {
      const opener = openersOf(at).find(isOffered);
      if (!opener) continue;
      openers.add(opener);
      break;
    }
  }
  // Where each row has a menu with this entry, opening any would choose a record.
  return openers.size === 1 ? idOf([...openers][0]) : 0;
}

register({ menuOpenerOf });
