// Names for fields that no markup labels: the words that a person would read beside them.

import { ariaCache, matchesCss } from '../dom/aria.js';
import { colourOf } from '../dom/colour.js';
import { attr, parentOf, selectAll, squash, tagOf, trueProperty } from '../dom/dom.js';
import { labelsOf, nameOf } from '../dom/name.js';
import { boxOf, isDrawn, isPlainlySeen } from '../dom/seen.js';
import { shownText } from './hints.js';
import { iconName } from './icons.js';
import { noteLender } from './lenders.js';
import { areKin } from './markup.js';

/** In levels: how far out from a field its `<label>` is sought, and how far other words are. */
const FARTHEST_LABEL = 5;
const FARTHEST_WORDS = 3;
/** In characters: the most that is taken of a `<label>` and of a header. Other words are no label if they are longer. */
const LONGEST_LABEL = 160;
const LONGEST_WORDS = 80;
/** In pixels: the widest gap between a field and the words above it. */
const WIDEST_GAP = 24;
/** In pixels. A higher box is a tile, and no switch or tick box. */
const HIGHEST_BOX = 36;
/** In elements: a section with one editor and its toolbar has no more. */
const LARGEST_SECTION = 300;
const FIELDS = 'input:not([type=hidden]),select,textarea';
const CONTROLS = `${FIELDS},button,a[href],[role=button i],[role=switch i],[role=checkbox i],[role=combobox i],
  [role=menu i],[contenteditable]`;

/**
 * A name for a field that has no label: that of the hidden field it stands in for, of its column or row, or the words
 * beside it.
 * @param {Element} el
 * @param {boolean} isToggle Its words may follow it.
 * @returns {string}
 */
export function borrowedName(el, isToggle) {
  return (
    (isToggle && wordsBeside(el, 'nextSibling', true)) ||
    labelBefore(el) ||
    wordsBeside(el, 'previousSibling', isToggle)
  );
}

/**
 * The words beside a plain painted box that answers clicks, as a switch or a tick box with no role does. An icon does
 * something to what stands beside it, and so is not named by that.
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @returns {string}
 */
export function nameOfPaintedBox(el, style) {
  const hasPicture = style.backgroundImage !== 'none' || style.content.includes('url') || style.maskImage !== 'none';
  if (hasPicture || !(el instanceof HTMLElement) || el.querySelector('svg,img,i') || matchesCss(el, 'img,i')) return '';
  const isPainted = colourOf(style.backgroundColor)[3] > 0 || parseFloat(style.borderTopWidth) > 0;
  const isOneOfSeveral = [el.previousElementSibling, el.nextElementSibling].some((other) => other && isBlank(other));
  if (!isPainted || isOneOfSeveral || boxOf(el).height > HIGHEST_BOX) return '';
  return wordsBeside(el, 'nextSibling', true) || wordsBeside(el, 'previousSibling', true);
}

/**
 * A last resort for a field's name: the icon in its label, or the name of a section in which it is the only field.
 * @param {Element} el
 * @returns {string}
 */
export function nameFromAround(el) {
  const [label] = labelsOf(el);
  const icon = label?.querySelector('svg,i,img')?.parentElement;
  if (icon && !icon.contains(el)) return iconName(icon);
  const section = parentOf(el)?.closest('fieldset,section[aria-labelledby],[role=group i],[role=region i]');
  if (!section || section.getElementsByTagName('*').length > LARGEST_SECTION) return '';
  const fields = selectAll(section, `${FIELDS},[contenteditable=true]`);
  if (fields.some((other) => other !== el && isDrawn(other))) return '';
  return nameOf(section, 'group');
}

/** The text of a `<label>` or a header that stands before a field. @param {Element} el @returns {string} */
function labelBefore(el) {
  /** @type {Element | null} */
  let at = el;
  for (let depth = 0; at && depth < FARTHEST_LABEL; depth++, at = parentOf(at)) {
    if (at instanceof HTMLTableCellElement) return headerOf(at, el);
    let before = trueProperty(at, 'previousElementSibling');
    if (before && matchesCss(before, 'select,textarea,input') && !isPlainlySeen(before)) {
      noteLender(labelsOf(before)[0] ?? before, el);
      const lent = squash(labelsOf(before)[0]?.textContent ?? attr(before, 'aria-label') ?? '');
      if (lent) return lent;
      before = before.previousElementSibling;
    }
    if (!before) continue;
    // A grid gives the label a column of its own.
    const label =
      trueProperty(before, 'childElementCount') === 1 && tagOf(before) === 'div' ? before.children[0] : before;
    if (
      label instanceof HTMLLabelElement &&
      !label.control?.matches('[type=checkbox],[type=radio]') &&
      (!label.control || !isPlainlySeen(label.control) || el.contains(label.control))
    ) {
      noteLender(label, el);
      return shownText(label, LONGEST_LABEL);
    }
    if (isDrawn(before) && holds(before, FIELDS)) return '';
  }
  return '';
}

/** The header of a field's column, or else of its row. @param {HTMLTableCellElement} cell @param {Element} el */
function headerOf(cell, el) {
  const top = cell.closest('table')?.rows[0];
  const head = top?.cells[cell.cellIndex];
  if (head === cell && tagOf(cell) === 'th') return '';
  if (top && head && tagOf(head) === 'th' && head.colSpan === 1) {
    noteLender(head.closest('thead') ?? top, el);
    return shownText(head, LONGEST_WORDS);
  }
  const before = cell.previousElementSibling;
  // In a form that is laid out as a table, labels and fields take turns.
  const isLabel = before && (tagOf(before) === 'th' || cell.cellIndex % 2 === 1) && !holds(before, FIELDS);
  if (!isLabel || cell.querySelector(FIELDS) !== (matchesCss(el, FIELDS) ? el : null)) return '';
  noteLender(before, el);
  return shownText(before, LONGEST_WORDS);
}

/**
 * The few words that stand next to a field, on its line or just above it, with no other control between.
 * @param {Element} el
 * @param {'previousSibling' | 'nextSibling'} side
 * @param {boolean} isToggle
 * @returns {string}
 */
function wordsBeside(el, side, isToggle) {
  /** @type {Element | null} */
  let at = el;
  for (
    let depth = 0;
    at && depth < FARTHEST_WORDS && !matchesCss(at, 'td,th,li,form,body');
    depth++, at = parentOf(at)
  ) {
    let node = trueProperty(at, side);
    while (node && isBlank(node)) node = trueProperty(node, side);
    if (!node) continue;
    if (node instanceof Element && holds(node, CONTROLS)) return '';
    const holder = node instanceof Element && isToggle ? titleIn(node) : node;
    const words = holder instanceof Element ? shownText(holder, LONGEST_WORDS + 1) : squash(holder.nodeValue ?? '');
    if (words.length > LONGEST_WORDS || !/\p{L}/u.test(words) || !isNextTo(node, at, isToggle)) return '';
    if (attr(el, 'placeholder') && !isSurelyLabel(node, words)) return '';
    noteLender(node, el);
    return words;
  }
  return '';
}

/** @param {Node} node @returns {boolean} */
function isBlank(node) {
  if (!(node instanceof Element)) return !(node instanceof Text) || !/[^\s*:]/.test(node.data);
  return !isDrawn(node) || (!/[^\s*:]/.test(trueProperty(node, 'textContent') ?? '') && !holds(node, CONTROLS));
}

/** Of a setting's title and its explanation, the title. @param {Element} el @returns {Element} */
function titleIn(el) {
  const first = trueProperty(el, 'firstElementChild');
  const leads = first?.textContent?.trim() && el.textContent?.trim().startsWith(first.textContent.trim());
  return first && leads && getComputedStyle(first).display !== 'inline' ? titleIn(first) : el;
}

/** @param {Node} node @param {Element} field @param {boolean} isToggle Its words are on its line. @returns {boolean} */
function isNextTo(node, field, isToggle) {
  const range = new Range();
  range.selectNodeContents(node);
  const [words, box] = [range.getBoundingClientRect(), boxOf(field)];
  if (words.height < 2 || (node instanceof Element && !isPlainlySeen(node))) return false;
  if (words.top < box.bottom && words.bottom > box.top) return true;
  const isHeading = node instanceof Element && matchesCss(node, 'h1,h2,h3');
  const isAbove = words.bottom <= box.top && box.top - words.bottom <= WIDEST_GAP && words.left < box.right;
  return isAbove && !isToggle && !isHeading && words.right > box.left;
}

/** Whether words are meant as a label, and so count for more than a placeholder. @param {Node} node @param {string} words */
function isSurelyLabel(node, words) {
  if (/[:：*]$/.test(words) || (node instanceof Element && /label/i.test(attr(node, 'class') ?? ''))) return true;
  const row = parentOf(node);
  if (!row) return false;
  const others = [trueProperty(row, 'previousElementSibling'), trueProperty(row, 'nextElementSibling')];
  return others.some((other) => other && areKin(row, other) && holds(other, FIELDS));
}

/** Whether the element is or holds one of some kind. @param {Element} el @param {string} selector @returns {boolean} */
function holds(el, selector) {
  const search = () => matchesCss(el, selector) || trueProperty(el, 'querySelector').call(el, selector) !== null;
  if (selector !== FIELDS) return search();
  const { withFields } = ariaCache;
  if (!withFields.has(el)) withFields.set(el, search());
  return withFields.get(el) === true;
}
