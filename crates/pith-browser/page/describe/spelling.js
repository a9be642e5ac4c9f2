// Where the characters of a page are not what a person reads: raised digits, sort arrows and the marks of a label.

import { matchesCss } from '../dom/aria.js';
import { attr } from '../dom/dom.js';

/** Digits in a font of at most this share of the one before them are set apart from those. */
const SMALLER = 0.85;
const RISING_ARROW = /[▲△▴↑⬆]/;
const FALLING_ARROW = /[▼▽▾↓⬇]/;
export const SORT_ARROWS = /[▲△▴↑⬆▼▽▾↓⬇↕⇅⇵⬍]\ufe0f?/g;

/**
 * What stands between a number and the digits that follow it in an element of their own: a decimal mark before cents,
 * `^` before an exponent, or nothing.
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @param {string} before The end of the text so far, which is a digit.
 * @returns {string}
 */
export function markBeforeDigits(el, style, before) {
  const digits = el.textContent?.trim() ?? '';
  if (!/^[-−]?\d+\s?\p{Sc}?$/u.test(digits) || !el.parentElement) return '';
  const isRaised = el.localName === 'sup' || style.verticalAlign === 'super';
  const outerSize = parseFloat(getComputedStyle(el.previousElementSibling ?? el.parentElement).fontSize);
  const isSmaller = el.localName !== 'sub' && parseFloat(style.fontSize) <= outerSize * SMALLER;
  if (!isRaised && !isSmaller && !/top/.test(style.verticalAlign)) return '';
  const after = digits + (el.nextSibling?.textContent ?? '');
  const isPrice = /(\p{Sc}|\b[A-Z]{3})\s?[\d.,' ]+$/u.test(before) || /^\d+\s*(\p{Sc}|[A-Z]{3}\b|kr|zł)/u.test(after);
  if (/^\d\d(?!\d)/.test(digits) && (isPrice || !isRaised)) return /\.\d{3}$/.test(before) ? ',' : '.';
  return isRaised ? '^' : ' ';
}

/** Whether a column's header can be pressed, so that an arrow in it is about sorting. @param {Element} header */
export function sortsColumn(header) {
  const controls = '[aria-sort],[onclick],[tabindex],a[href],button,[role=button i]';
  return (
    matchesCss(header, controls) ||
    /sort/i.test(attr(header, 'class') ?? '') ||
    header.querySelector(controls) !== null ||
    getComputedStyle(header).cursor === 'pointer'
  );
}

/** `asc` or `desc` if this header alone shows an arrow that way; else ''. @param {Element} header @returns {string} */
export function orderByArrow(header) {
  const orderIn = (/** @type {Element} */ cell) => {
    const [rises, falls] = [RISING_ARROW, FALLING_ARROW].map((arrow) => arrow.test(cell.textContent ?? ''));
    if (rises === falls) return '';
    return rises ? 'asc' : 'desc';
  };
  const order = orderIn(header);
  if (!order || !sortsColumn(header)) return '';
  return [...(header.parentElement?.children ?? [])].some((cell) => cell !== header && orderIn(cell) === order)
    ? ''
    : order;
}

/** Whether a label has the star that marks its field as required. @param {string} name @returns {boolean} */
export function hasRequiredMark(name) {
  return /^[*＊]\s*[^*＊\s]|[^*＊\s]\s*[*＊][\s:：]*$/.test(name);
}

/** A field's name without that star, or a colon at its end. @param {string} name @returns {string} */
export function withoutMarks(name) {
  return name.replace(/^[*＊]\s*(?![*＊])|\s?[:：]?\s?[*＊]?\s?[:：]?$/g, '') || name;
}
