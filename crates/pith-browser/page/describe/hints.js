// What class names and wording say about an element when its markup does not.

import { isCodeTag } from '../dom/aria.js';
import { attr, childrenOf, squash, tagOf } from '../dom/dom.js';
import { isPlainlySeen } from '../dom/seen.js';
import { CONSENT_ANSWER, CONSENT_SUBJECT } from './consent-words.js';
import { Flag } from './flags.js';
import { Has } from './kinds.js';

/** @import { Entry } from '../track/records.js' */

/** Patterns for one class name or id. @type {[RegExp, number][]} */
const CLASS_HINTS = [
  [
    /^((site|page|main|global|app|top|primary|secondary|left|right|side|sub)[-_]*)?(nav|navbar|navigation|menu|sidebar|masthead|breadcrumbs?|footer)$/,
    Flag.CHROME,
  ],
  [
    /^((site|global|app)[-_]*header|top[-_]?bar|navbar.*|navbox|#header)$|[-_](navigation|breadcrumbs?|sidebar|rail)$/,
    Flag.CHROME,
  ],
  [
    /(^|[-_])(comments?|share|sharing|social|related|promo|newsletter|advert\w*|ads?|sponsor\w*|recommend\w*|subscribe|trending|popular|disqus|outbrain|taboola|editsection)([-_]|$)/,
    Flag.ASIDE,
  ],
  [/(article|post|entry|story|blog)[-_]*(body|content|text)|^(markdown|prose|rich-?text)/, Flag.BODY],
  [
    /^(alert|flash|toast|snackbar|errors?|errorlist|errornote|messagelist|invalid-feedback)$|(error|flash|success|toast|alert)[-_]*(message|msg|text)|(field|form|input)[-_]+error$/,
    Flag.MESSAGE,
  ],
  [/cookie|consent|gdpr/, Flag.CONSENT],
  [/dropdown|drop-down|popover|popup|popper|autocomplete|suggest|tooltip|^menu$/, Flag.FLOATING],
];
/** Most names match no pattern, and one search says so sooner than one for each. */
const ANY_HINT = new RegExp(CLASS_HINTS.map(([pattern]) => pattern.source).join('|'));
/** @type {Map<string, number>} */
const hintCache = new Map();

/** The flags that the element's classes and id suggest. @param {Element} el @param {number} has @returns {number} */
export function hintsOf(el, has) {
  const classes = has & Has.CLASS ? attr(el, 'class') : null;
  // The ids of an article's notes, references and items are all different, and name no part of a site.
  const id = has & Has.ID && !/^(sup|li|a)$/.test(tagOf(el)) ? attr(el, 'id') : null;
  return (classes ? hintsIn(classes) : 0) | (id ? hintsIn(id === 'header' ? '#header' : id) : 0);
}

/** @param {string} names @returns {number} */
function hintsIn(names) {
  let flags = hintCache.get(names);
  if (flags !== undefined) return flags;
  flags = 0;
  for (const name of names
    .slice(0, 400)
    .replace(/([a-z])([A-Z])/g, '$1-$2')
    .toLowerCase()
    .split(/\s+/)) {
    if (!ANY_HINT.test(name) || /^(has|with|no|is|tag|category)[-_]/.test(name)) continue;
    for (const [pattern, flag] of CLASS_HINTS) if (pattern.test(name)) flags |= flag;
  }
  if (hintCache.size > 5000) hintCache.clear();
  hintCache.set(names, flags);
  return flags;
}

/** Whether a box with buttons asks for consent to cookies. @param {Entry} entry @returns {boolean} */
export function asksConsent(entry) {
  if (!entry.controls || entry.size > 4000 || entry.fields) return false;
  const text = shownText(entry.el, 4000);
  return CONSENT_SUBJECT.test(text) && CONSENT_ANSWER.test(text);
}

/**
 * The start of the text that is drawn in an element, through shadow roots.
 * @param {Element} el
 * @param {number} limit
 * @returns {string}
 */
export function shownText(el, limit) {
  let text = '';
  for (const stack = /** @type {Node[]} */ ([el]); stack.length && text.length < limit;) {
    const node = /** @type {Node} */ (stack.pop());
    if (node instanceof Text) text += node.data;
    if (!(node instanceof Element)) continue;
    const { display } = getComputedStyle(node);
    if (display === 'none' || isCodeTag(tagOf(node))) continue;
    if (display !== 'inline') text += ' ';
    for (const child of childrenOf(node).reverse()) stack.push(child);
  }
  return squash(text);
}

/**
 * Whether something that answers clicks is drawn in place of the hidden `<select>` before it.
 * @param {Element} el
 * @returns {boolean}
 */
export function standsForSelect(el) {
  const before = el.previousElementSibling ?? el.parentElement?.previousElementSibling;
  return (
    before instanceof HTMLSelectElement && !isPlainlySeen(before) && !el.querySelector('[role=combobox i]:not(input)')
  );
}
