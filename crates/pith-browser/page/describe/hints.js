// What class names, icons and wording say about an element when its markup does not.

import { ariaCache, isCodeTag, matchesCss } from '../dom/aria.js';
import { attr, childrenOf, parentOf, referredBy, squash, tagOf, trueProperty } from '../dom/dom.js';
import { labelsOf } from '../dom/name.js';
import { isDrawn, isPlainlySeen } from '../dom/seen.js';
import { Flag } from './flags.js';
import { Has } from './kinds.js';
import { noteLender } from './lenders.js';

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
/** @type {Map<string, number>} */
const hintCache = new Map();

/** The flags that the element's classes and id suggest. @param {Element} el @param {number} has @returns {number} */
export function hintsOf(el, has) {
  const classes = has & Has.CLASS ? attr(el, 'class') : null;
  const id = has & Has.ID ? attr(el, 'id') : null;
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
    if (/^(has|with|no|is|tag|category)[-_]/.test(name)) continue;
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
  const answers =
    /accept|agree|allow|reject|declin|got it|\bok(ay)?\b|understand|akzept|zustimm|ablehn|acept|accett|aceit|refus|akkoord/i;
  return /cookie|\bgdpr\b|tracking technolog/i.test(text) && answers.test(text);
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

const TIP_ATTRIBUTES = [
  'title',
  'data-tooltip',
  'data-tooltip-content',
  'data-bs-title',
  'data-bs-original-title',
  'data-original-title',
  'data-tippy-content',
  'data-tip',
  'data-title',
  'mattooltip',
  'aria-description',
  'aria-label',
  'alt',
];
const ICON_CLASS =
  /(?:^|[\s#/])(?:fa|bi|mdi|octicon|glyphicon|lucide|feather|pi|ti|ri|ion|anticon|codicon|[a-z]*-?icon)[-_]+([a-z][a-z-]+)/g;
const COMMON_ICONS =
  /(?:\b|_)(close|delete|remove|edit|add|search|filter|next|prev|back|play|pause|copy|share|settings|expand|collapse|refresh|download|menu)(?:\b|_)/i;
const ICON_STYLES =
  /^(solid|regular|light|brands|fw|lg|sm|xs|small|large|only|button|btn|wrapper|container|inline|spin)$/;

/**
 * A name for a control that shows only an icon: its tooltip, or what the icon is called.
 * @param {Element} el
 * @returns {string}
 */
export function iconName(el) {
  const parts = [el, ...Array.from(Element.prototype.querySelectorAll.call(el, '*')).slice(0, 8)];
  for (const part of parts) {
    const tip =
      TIP_ATTRIBUTES.map((name) => attr(part, name)?.trim()).find(Boolean) ??
      (tagOf(part) === 'title' ? part.textContent : '');
    if (tip) return squash(tip);
  }
  const descriptions = referredBy(el, 'aria-describedby');
  for (const description of descriptions) noteLender(description, el);
  const described = descriptions.map((tip) => squash(tip.textContent ?? '')).find(Boolean);
  if (described) return described;
  const classesOf = (/** @type {Element} */ part) =>
    `${attr(part, 'class') ?? ''} ${tagOf(part) === 'use' ? (attr(part, 'href') ?? attr(part, 'xlink:href')) : ''}`;
  /** Surest first. @type {((part: Element) => string | null | undefined)[]} */
  const guesses = [
    (part) => attr(part, 'data-icon') ?? attr(part, 'icon') ?? attr(part, 'data-testid')?.match(/^(\w+)Icon$/)?.[1],
    (part) =>
      [...classesOf(part).matchAll(ICON_CLASS)].map((match) => match[1]).find((name) => !ICON_STYLES.test(name)),
    (part) => `${classesOf(part)} ${attr(part, 'id')}`.match(COMMON_ICONS)?.[1],
    (part) => classesOf(part).match(/([a-z]+)[ -]icon\b/)?.[1],
    (part) => (tagOf(el) === 'a' ? null : attr(part, 'src')?.match(/\/([a-z_-]{3,24})\.(svg|png|gif)/i)?.[1]),
  ];
  const icon = guesses.flatMap((guess) => parts.map(guess)).find(Boolean);
  return icon
    ? `${icon
        .replace(/([a-z])([A-Z])/g, '$1 $2')
        .replace(/[-_]+/g, ' ')
        .toLowerCase()} icon`
    : '';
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

/**
 * A name for a field that has no label: that of the hidden field it stands in for, of text before it, or of its column.
 * @param {Element} el
 * @returns {string}
 */
export function borrowedName(el) {
  /** @type {Element | null} */
  let at = el;
  for (let depth = 0; at && depth < 5; depth++, at = parentOf(at)) {
    if (at instanceof HTMLTableCellElement) {
      const head = at.closest('table')?.rows[0]?.cells[at.cellIndex];
      if (!head || head === at || tagOf(head) !== 'th') return '';
      noteLender(head.closest('thead') ?? head.parentElement ?? head, el);
      return shownText(head, 80);
    }
    let before = at.previousElementSibling;
    if (before && matchesCss(before, 'select,textarea,input') && !isPlainlySeen(before)) {
      noteLender(labelsOf(before)[0] ?? before, el);
      const lent = squash(labelsOf(before)[0]?.textContent ?? attr(before, 'aria-label') ?? '');
      if (lent) return lent;
      before = before.previousElementSibling;
    }
    if (!before) continue;
    if (
      before instanceof HTMLLabelElement &&
      (!before.control || !isPlainlySeen(before.control) || el.contains(before.control))
    ) {
      noteLender(before, el);
      return shownText(before, 160);
    } else if (isDrawn(before) && holdsField(before)) {
      return '';
    }
  }
  return '';
}

/** @param {Element} el @returns {boolean} */
function holdsField(el) {
  const { withFields } = ariaCache;
  if (!withFields.has(el))
    withFields.set(
      el,
      matchesCss(el, 'input,select,textarea') ||
        trueProperty(el, 'querySelector').call(el, 'input,select,textarea') !== null,
    );
  return withFields.get(el) === true;
}
