// Whether a person can see an element, beyond what `display` and `visibility` say.

import { statesTrue } from './aria.js';
import { childrenOf, parentOf, shadowOf, trueProperty } from './dom.js';
import { labelsOf } from './name.js';

const DRAWN = { visibilityProperty: true, opacityProperty: true };
/** In pixels. An element positioned further than this before the page's edge was put there to hide it. */
const PARKED = 500;
/** A portal's dialog stands this near the top of its wrapper: so many levels down, among the first so many elements. */
const PORTAL_DEPTH = 3;
const PORTAL_WIDTH = 8;
/** The part of the window's width and height that a layer takes when it leaves only a margin. */
const NEARLY_ALL = 0.9;
/** In pixels. A painted tick box stands in a wrapper lower than this; a higher one is a section of the page. */
const HIGHEST_TOGGLE = 80;
/** In pixels. A transparent field that is larger than this each way is there to be pressed. */
const SMALLEST_FIELD = 4;
export const checkVisibility = Element.prototype.checkVisibility;

/** @param {Element} el @returns {boolean} */
export function isDrawn(el) {
  return checkVisibility.call(el, DRAWN);
}

/** @param {Element} el @returns {DOMRect} */
export function boxOf(el) {
  return Element.prototype.getBoundingClientRect.call(el);
}

/**
 * Whether a positioned or clipping element is shrunk to nothing or parked off the page.
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @returns {boolean}
 */
export function isTuckedAway(el, style) {
  const box = boxOf(el);
  const { position } = style;
  const clipsX = style.overflowX !== 'visible';
  const clipsY = style.overflowY !== 'visible';
  if ((clipsX && box.width <= 1) || (clipsY && box.height <= 1)) return !holdsEscaping(el, position);
  if (position !== 'absolute' && position !== 'fixed') return false;
  if (isEmptyClip(style.clip) || /^inset\((50|100)%\)/.test(style.clipPath)) return true;
  if (position === 'fixed') {
    const outside = box.right <= 0 || box.bottom <= 0 || box.left >= innerWidth || box.top >= innerHeight;
    return outside && box.width > 0 && box.height > 0;
  }
  return (
    (parseFloat(style.left) < -PARKED && box.right + scrollX <= 0) ||
    (parseFloat(style.top) < -PARKED && box.bottom + scrollY <= 0)
  );
}

/** Whether an element lies wholly outside a box that hides what overflows it, or beside the page. @param {Element} el */
export function isSlidAway(el) {
  const box = boxOf(el);
  if (!box.width || !box.height) return false;
  for (let at = parentOf(el); at && at !== document.body; at = parentOf(at)) {
    const { overflowX, overflowY } = getComputedStyle(at);
    const outer = boxOf(at);
    if (/hidden|clip/.test(overflowX) && (box.right <= outer.left + 1 || box.left >= outer.right - 1)) return true;
    if (/hidden|clip/.test(overflowY) && (box.bottom <= outer.top + 1 || box.top >= outer.bottom - 1)) return true;
    if (/auto|scroll/.test(overflowX + overflowY)) return false;
  }
  return box.right + scrollX <= 0 || box.left + scrollX >= document.documentElement.scrollWidth;
}

/** Whether a computed `clip` leaves no more than a pixel. @param {string} clip @returns {boolean} */
function isEmptyClip(clip) {
  if (!clip.startsWith('rect(')) return false;
  const [top, right, bottom, left] = clip.slice('rect('.length).split(',').map(parseFloat);
  return right - left <= 1 || bottom - top <= 1;
}

/**
 * Whether something inside an empty box is positioned out of its reach, as a dialog in a portal is.
 * @param {Element} el
 * @param {string} position
 * @returns {boolean}
 */
function holdsEscaping(el, position) {
  let level = childrenOf(el);
  for (let depth = 0; depth < PORTAL_DEPTH; depth++) {
    const elements = level.filter((node) => node instanceof Element).slice(0, PORTAL_WIDTH);
    const escapes = (/** @type {string} */ own) => own === 'fixed' || (own === 'absolute' && position === 'static');
    if (elements.some((child) => escapes(getComputedStyle(child).position) && boxOf(child).height > 1)) return true;
    level = elements.flatMap(childrenOf);
  }
  return false;
}

/** @param {Element} el @returns {boolean} */
export function fillsScreen(el) {
  const box = boxOf(el);
  return box.width >= innerWidth * NEARLY_ALL && box.height >= innerHeight * NEARLY_ALL;
}

/** Whether the element is there for a person to see. @param {Element} el @returns {boolean} */
export function isPlainlySeen(el) {
  if (!isDrawn(el)) return false;
  const box = boxOf(el);
  return box.width > 1 && box.height > 1 && !isTuckedAway(el, getComputedStyle(el)) && !clippingWrapperOf(el);
}

/** The element that holds nothing but this input, and hides it. @param {Element} el @returns {Element | null} */
export function clippingWrapperOf(el) {
  const wrapper = el instanceof HTMLInputElement ? el.parentElement : null;
  if (wrapper?.childElementCount !== 1 || wrapper.textContent?.trim()) return null;
  return isTuckedAway(wrapper, getComputedStyle(wrapper)) ? wrapper : null;
}

/** What an invisible input is painted in: a tick box, a slider's thumb. @param {Element} el @returns {Element | null} */
export function drawingOf(el) {
  return parentOf(clippingWrapperOf(el) ?? el);
}

/**
 * A native control that is itself invisible, but is worked through its label or through what is painted under it.
 * @param {Element} el
 * @returns {boolean}
 */
export function isRestyled(el) {
  const input = el instanceof HTMLInputElement;
  if (!input && !(el instanceof HTMLSelectElement)) return false;
  // One that is kept from screen readers too only carries the value of a scripted widget into its form.
  if (statesTrue(el, 'aria-hidden')) return false;
  const type = input ? el.type : '';
  const toggle = type === 'checkbox' || type === 'radio';
  if ((toggle || type === 'file') && labelsOf(el).some(isPlainlySeen)) return true;
  const drawing = drawingOf(el);
  if (!drawing || !isDrawn(drawing) || !checkVisibility.call(el, { visibilityProperty: true })) return false;
  // Padding keeps a select large even when it is clipped away for a scripted drop-down to stand in.
  if (!input && isTuckedAway(el, getComputedStyle(el))) return false;
  if (toggle || type === 'range') {
    if (isPlainlySeen(drawing) && boxOf(drawing).height < HIGHEST_TOGGLE) return true;
    if (toggle) return false;
  }
  const box = boxOf(el);
  return box.width > SMALLEST_FIELD && box.height > SMALLEST_FIELD && box.right > 0 && !clippingWrapperOf(el);
}

/** Whether all that a hidden element holds is an input that is painted outside it. @param {Element} el */
export function wrapsRestyled(el) {
  const input = trueProperty(el, 'firstElementChild');
  return input !== null && clippingWrapperOf(input) === el && !statesTrue(el, 'aria-hidden') && isRestyled(input);
}

/** The focused element, inside any shadow roots. @returns {Element | null} */
export function focusedElement() {
  let el = trueProperty(document, 'activeElement');
  for (let inner; el && (inner = shadowOf(el)?.activeElement);) el = inner;
  return el;
}

/**
 * What is drawn on top at a point, inside any shadow roots.
 * @param {number} x
 * @param {number} y
 * @returns {Element | null}
 */
export function elementAt(x, y) {
  let el = Document.prototype.elementFromPoint.call(document, x, y);
  for (let inner; el && (inner = shadowOf(el)?.elementFromPoint(x, y)) && inner !== el && isWithin(inner, el);)
    el = inner;
  return el;
}

/**
 * Whether a node is drawn inside an element, or is that element.
 * @param {Node | null} node
 * @param {Element} outer
 * @returns {boolean}
 */
export function isWithin(node, outer) {
  for (let at = node; at; at = parentOf(at)) if (at === outer) return true;
  return false;
}
