// Widgets that are made of several parts, and which routine of widgets/ gives a widget a value.

import { holdsPassword } from '../describe/describe.js';
import { ariaState, checkedOf, closestOf, matchesCss, roleOf, statesTrue } from '../dom/aria.js';
import { attr } from '../dom/dom.js';
import { fullNameOf, labelsOf } from '../dom/name.js';
import { boxOf, checkVisibility, isPlainlySeen } from '../dom/seen.js';
import { outwardsFrom, partsOf } from '../dom/widget-box.js';
import { numberIn } from './read-back.js';

/** The parts of one widget are wrapped in no more elements than this. */
const DEEPEST_PART = 4;
/** In pixels. A box for a few characters of a code is narrower. */
const WIDEST_CODE_BOX = 100;
/** A telephone number is split in three boxes, and a card's number in boxes of four digits. */
const FEWEST_CODE_BOXES = 3;
const LONGEST_CODE_PART = 5;
/** A date and a time with seconds and AM or PM have so many segments. */
const MOST_SEGMENTS = 7;

/** A date as ISO 8601 writes it, and a time if there is one. */
export const ISO_DATE = /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d))?)?$/;
const TYPED_INPUT =
  'input:is(:not([type]),[type=text i],[type=tel i],[type=number i],[type=password i],[type=search i])';

/** @typedef {'year' | 'month' | 'day' | 'hour' | 'minute' | 'second' | 'period'} Unit */

/** What a segment's type, name or placeholder calls its unit. @type {[Unit, RegExp][]} */
const UNIT_WORDS = [
  ['period', /period|meridiem|am\/pm/i],
  ['year', /year|yyyy|jahr|jjjj|année|aaaa|año/i],
  ['month', /month|monat|mois|\bmes\b/i],
  ['hour', /hour|\bhh\b/i],
  ['minute', /minute/i],
  ['second', /second/i],
  ['day', /(\b|_)day\b|\bdd\b|\btag\b|\bjour\b|día/i],
];

/** @param {Element} el @returns {boolean} */
export function isSlider(el) {
  return el instanceof HTMLInputElement ? el.type === 'range' : roleOf(el) === 'slider';
}

/** A spin button that is no input: a part of a date, or a counter. @param {Element} el @returns {boolean} */
export function isSegment(el) {
  return !(el instanceof HTMLInputElement) && roleOf(el) === 'spinbutton';
}

/** The radio buttons or else the tick boxes in an element. @param {Element} outer @returns {Element[]} */
export function togglesIn(outer) {
  const isToggle = (/** @type {Element} */ el) =>
    (checkedOf(el) !== undefined || ariaState(el, 'aria-pressed') !== undefined) &&
    !/option|treeitem|menuitem/.test(roleOf(el)) &&
    !statesTrue(el, 'aria-hidden') &&
    [el, ...labelsOf(el)].some((part) => checkVisibility.call(part));
  const toggles = partsOf(outer).filter(isToggle);
  const radios = toggles.filter((el) => roleOf(el) === 'radio');
  return radios.length ? radios : toggles;
}

/** @param {Element} el @param {Unit[]} earlier The units of the segments before it. @returns {Unit | undefined} */
function unitOf(el, earlier) {
  for (const name of ['data-type', 'autocomplete', 'aria-label', 'placeholder', 'name', '']) {
    // The widget's own label, which may have such a word too, follows the segment's.
    const words = (name ? (attr(el, name) ?? '') : fullNameOf(el, roleOf(el), true)).split(',')[0];
    const unit = UNIT_WORDS.find(([, pattern]) => pattern.test(words))?.[0];
    if (unit && !earlier.includes(unit)) return unit;
  }
  if (/^[ap]\.?m\.?$/i.test(el.textContent?.trim() ?? '')) return 'period';
  const most = /^mm$/i.test(attr(el, 'placeholder') ?? '') ? 12 : Number(attr(el, 'aria-valuemax') ?? attr(el, 'max'));
  if (most >= 1000) return 'year';
  if (most >= 28 && most <= 31) return 'day';
  if (most === 59) return earlier.includes('minute') ? 'second' : 'minute';
  if (most === 12 && !earlier.includes('month')) return 'month';
  return [11, 12, 23, 24].includes(most) ? 'hour' : undefined;
}

/** The segments of a date or a time in an element, by unit and in their order. @param {Element} outer */
export function segmentsIn(outer) {
  const fields = partsOf(outer).filter(
    // An empty widget may keep its segments transparent until it has the keyboard.
    (el) => (isSegment(el) ? boxOf(el).width > 0 : matchesCss(el, `${TYPED_INPUT},select`) && isPlainlySeen(el)),
  );
  /** @type {Map<Unit, Element>} */
  const segments = new Map();
  for (const el of fields.length <= MOST_SEGMENTS ? fields : []) {
    const unit = unitOf(el, [...segments.keys()]);
    if (unit) segments.set(unit, el);
  }
  if (segments.size < 2 || segments.size < fields.length) segments.clear();
  return segments;
}

/** The segments that an element holds, is one of, or carries the value of. @param {Element} el */
export function segmentsAt(el) {
  const isPart = isSegment(el) || (matchesCss(el, 'input') && (!isPlainlySeen(el) || unitOf(el, []) !== undefined));
  const scopes = outwardsFrom(el, isPart ? DEEPEST_PART : 0);
  return scopes.map(segmentsIn).find((segments) => segments.size) ?? new Map();
}

/** How many characters a box of a code takes; 0 if the element is none. @param {Element} el @returns {number} */
export function roomOf(el) {
  if (!(el instanceof HTMLInputElement) || !matchesCss(el, TYPED_INPUT)) return 0;
  if (el.maxLength > 0 && el.maxLength <= LONGEST_CODE_PART) return el.maxLength;
  const isForCode =
    el.size === 1 ||
    el.autocomplete === 'one-time-code' ||
    /\b(otp|pin|digit|character)|code\b/i.test(attr(el, 'aria-label') ?? '');
  return isForCode && boxOf(el).width <= WIDEST_CODE_BOX ? 1 : 0;
}

/** The boxes of a code that an element holds or is the first of. @param {Element} el @returns {HTMLInputElement[]} */
export function codeBoxesAt(el) {
  if (el instanceof HTMLInputElement && !roomOf(el)) return [];
  for (const scope of outwardsFrom(el, el instanceof HTMLInputElement ? DEEPEST_PART : 0)) {
    const boxes = partsOf(scope)
      .filter((part) => part instanceof HTMLInputElement)
      .filter(isPlainlySeen);
    if (boxes.length < 2) continue;
    const isOfCode = (/** @type {HTMLInputElement} */ box) =>
      Math.abs(boxOf(box).top - boxOf(boxes[0]).top) < boxOf(box).height &&
      // Short fields that each have a label are separate things.
      (roomOf(box) === 1 || (roomOf(box) > 1 && (box === boxes[0] || !labelsOf(box).some(isPlainlySeen))));
    const isFirst = boxes[0] === el || !(el instanceof HTMLInputElement);
    const isInTable = closestOf(boxes[0], 'td') !== closestOf(boxes[1], 'td');
    return isFirst && !isInTable && boxes.length >= FEWEST_CODE_BOXES && boxes.every(isOfCode) ? boxes : [];
  }
  return [];
}

/** Whether the number in a slider's worded value is not the one that it counts in. @param {Element} el */
export function hasOwnScale(el) {
  const worded = attr(el, 'aria-valuetext') ?? '';
  const counted = el instanceof HTMLInputElement ? el.value : (attr(el, 'aria-valuenow') ?? '');
  const digits = (/** @type {string} */ text) => text.replace(/\D/g, '');
  return (
    !Number.isNaN(numberIn(worded)) && numberIn(worded) !== numberIn(counted) && digits(worded) !== digits(counted)
  );
}

/** Whether an element opens a list of options, as ARIA says it. @param {Element} el @returns {boolean} */
export function opensList(el) {
  const opens = attr(el, 'aria-haspopup')?.toLowerCase();
  return opens === 'listbox' || (roleOf(el) === 'combobox' && opens !== 'dialog' && opens !== 'grid');
}

/**
 * The routine by which a field takes a text, as tab/routine.rs calls it.
 * @param {Element} el
 * @param {string} given
 * @returns {string | null}
 */
export function routineOf(el, given) {
  const text = given.trim();
  const isDate = ISO_DATE.test(text);
  const isInput = el instanceof HTMLInputElement;
  if (isSlider(el)) {
    // A script that words an input's value may pass it on only when a key or the pointer is let go.
    return !isInput || attr(el, 'aria-valuetext') !== null ? 'slide' : null;
  }
  if (matchesCss(el, 'select,textarea') || (isInput && !matchesCss(el, TYPED_INPUT))) return null;
  const isEditable = /** @type {HTMLElement} */ (el).isContentEditable;
  if (isSegment(el) && !isDate) return isEditable ? 'segments' : 'slide';
  if ((isDate || !isInput || statesTrue(el, 'aria-hidden')) && segmentsAt(el).size) return 'segments';
  if (isEditable || opensList(el)) return null;
  const boxes = codeBoxesAt(el);
  if (boxes.length && (!isInput || text.length > roomOf(el))) return 'boxes';
  if (isInput) {
    if (!isDate || holdsPassword(el) || /number|search/.test(el.type)) return null;
    return el.readOnly ? 'calendar' : 'date';
  }
  if (partsOf(el).some(isSlider)) return 'slide';
  return isDate &&
    roleOf(el) !== 'listbox' &&
    !togglesIn(el).length &&
    !/menu|true/i.test(attr(el, 'aria-haspopup') ?? '')
    ? 'calendar'
    : null;
}
