// Comparing what a field holds with the text that it was given, and saying what it takes instead.

import { fieldValue, holdsPassword, isCodeEditor } from '../describe/describe.js';
import { shownText } from '../describe/hints.js';
import { attr, squash } from '../dom/dom.js';
import { outwardsFrom } from '../dom/widget-box.js';

/** Characters around a field that are searched for the tags that it has made. */
const TAGS_SEARCHED = 2000;
/** A field's tags are no further out than so many wrappers. */
const TAGS_DEPTH = 3;
/** A country's calling code has no more digits than this. */
const LONGEST_CALLING_CODE = 3;
/** A telephone number has at least so many digits. */
const SHORTEST_TELEPHONE = 6;

/**
 * As `Takes` in error.rs.
 * @typedef {{number: {min: string | null, max: string | null, step: string | null}} | {example: string}
 *   | {length: number} | {atMost: number} | {oneOf: string[]} | 'offeredDate'} Takes
 */

/** @param {string} text @returns {boolean} */
export function isPlainNumber(text) {
  return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text.trim());
}

/** The one number in a text such as `$1,250` or `−2,5 °C`; else NaN. @param {string} text @returns {number} */
export function numberIn(text) {
  if (isPlainNumber(text)) return Number(text);
  const numbers = text.replace(/(\d)[\s'’](?=\d{3}\b)/g, '$1').match(/\d[\d.,]*/g) ?? [];
  if (numbers.length !== 1) return NaN;
  const digits = numbers[0].replace(/[.,]$/, '');
  const isGrouped = /^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(digits);
  const hasDecimalComma = !isGrouped && /,|\..*\./.test(digits);
  const size = Number(hasDecimalComma ? digits.replaceAll('.', '').replace(',', '.') : digits.replaceAll(',', ''));
  return /^\s*\p{Sc}?[-−]/u.test(text) ? -size : size;
}

/** @param {string} text @returns {string} */
function lettersOf(text) {
  return text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
}

/** Whether a mask has only added or dropped a country's code. @param {string} held @param {string} text */
function isSameTelephone(held, text) {
  const [whole, national] = held.trim().startsWith('+') ? [held, text] : [text, held];
  const digits = lettersOf(national).replace(/^0/, '');
  const code = lettersOf(whole).length - digits.length;
  return (
    /^\s*\+[^\p{L}]*$/u.test(whole) &&
    !national.includes('+') &&
    digits.length >= SHORTEST_TELEPHONE &&
    code <= LONGEST_CALLING_CODE &&
    lettersOf(whole).endsWith(digits)
  );
}

/** Whether a field has made tags of the text up to its last separator. @param {Element} el @param {string} held @param {string} text */
function hasMadeTags(el, held, text) {
  const consumed = text.endsWith(held) ? text.slice(0, text.length - held.length) : '';
  if (!/[,; ]$/.test(consumed)) return false;
  const scopes = outwardsFrom(el, TAGS_DEPTH);
  const around = shownText(scopes.length > TAGS_DEPTH ? scopes[TAGS_DEPTH] : document.body, TAGS_SEARCHED);
  return consumed.split(/[,; ]+/).every((tag) => around.includes(tag));
}

/**
 * Whether what a field holds is the text: `same`, `formatted` (laid out in another way) or `different`.
 * @param {Element} el
 * @param {string} held
 * @param {string} text
 */
export function verdictOn(el, held, text) {
  const keepsLines = el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement || isCodeEditor(el);
  const lines = (/** @type {string} */ value) => (keepsLines ? value.replace(/\r\n?/g, '\n') : squash(value));
  if (lines(held) === lines(text)) return 'same';
  if (holdsPassword(el) || isCodeEditor(el)) return 'different';
  const number = (/** @type {string} */ value) => (/\d/.test(value) ? Number(value.replace(/[^\d.-]/g, '')) : NaN);
  // A sign or a decimal point is part of a number, however the number is laid out.
  const isSameNumber =
    /^-?[\d.]+$/.test(text) &&
    [held, held.replace(/\./g, '').replace(',', '.')].some((value) => number(value) === number(text));
  const isPicked =
    el instanceof HTMLInputElement && el.type.startsWith('datetime') && held.startsWith(text.slice(0, 10));
  const isFormatted =
    isSameNumber ||
    isPicked ||
    (/^(range|number)$/.test(attr(el, 'type') ?? '') && numberIn(text) === number(held)) ||
    (!/^(-\d[\d.]*|\d*\.\d+)$/.test(text) && lettersOf(held) === lettersOf(text)) ||
    isSameTelephone(held, text) ||
    (el instanceof HTMLInputElement && hasMadeTags(el, held, text));
  return isFormatted ? 'formatted' : 'different';
}

/** The numbers that a field says it takes. @param {Element} el @param {string | null} [step] @returns {Takes} */
export function numbersOf(el, step = attr(el, 'step')) {
  const isRange = attr(el, 'type') === 'range';
  /** @param {string} name @param {string} usual That of a range. */
  const bound = (name, usual) => {
    const stated = attr(el, name) || attr(el, `aria-value${name}`) || (isRange ? usual : null);
    // Some libraries state the largest number that there is.
    return stated !== null && Math.abs(Number(stated)) < Number.MAX_SAFE_INTEGER ? stated : null;
  };
  return { number: { min: bound('min', '0'), max: bound('max', '100'), step: Number(step) > 0 ? step : null } };
}

/** Whether a number is past the bounds that ARIA states. @param {Element} el @param {number} number */
export function isOutOfBounds(el, number) {
  return number < parseFloat(attr(el, 'aria-valuemin') ?? '') || number > parseFloat(attr(el, 'aria-valuemax') ?? '');
}

/** What a field is known to refuse a text for, before it is typed. @param {Element} el @param {string} text @returns {Takes | null} */
export function refusalOf(el, text) {
  if (!(el instanceof HTMLInputElement) || !text.trim()) return null;
  // The browser's own field holds a number past its bounds, and the page says what is wrong with it.
  if (el.type === 'number') return /^[^\d]*$|\d.*[a-df-z]/i.test(text) ? numbersOf(el) : null;
  if (attr(el, 'role') !== 'spinbutton' || (fieldValue(el) !== '' && Number.isNaN(numberIn(el.value)))) return null;
  return !/\d/.test(text) || (isPlainNumber(text) && isOutOfBounds(el, Number(text))) ? numbersOf(el, null) : null;
}

/** What a field that has refused a text says that it takes. @param {Element} el @param {string} text @returns {Takes | null} */
export function takesInstead(el, text) {
  const room = Number(attr(el, 'maxlength'));
  if (room > 0 && text.length > room) return { atMost: room };
  const isNumeric =
    attr(el, 'type') === 'number' ||
    attr(el, 'role') === 'spinbutton' ||
    /numeric|decimal/.test(attr(el, 'inputmode') ?? '');
  const example = attr(el, 'placeholder') ?? '';
  if (/\d\d|__|(\p{L})\1[-./]/u.test(example)) return { example };
  return isNumeric ? numbersOf(el) : null;
}
