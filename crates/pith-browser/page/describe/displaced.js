// Whether something has been moved to where no person can bring it into view.
// Being outside a box that clips is not enough: so are a carousel's other slides and the text under "Read more".

import { parentOf, trueProperty } from '../dom/dom.js';
import { comesIn } from '../dom/motion.js';
import { boxOf } from '../dom/seen.js';

/** @import { Edges } from '../dom/geometry.js' */

/**
 * All that scrolling can show of a box that clips, or of the page.
 * @typedef {Edges & {holder: Element | null, outer: Area | null}} Area
 */

/** In pixels. Nobody scrolls a page this far sideways across nothing; text is parked at 5,000 or 9,999. */
const FARTHEST_SIDEWAYS = 4000;
/** In pixels. A shift of this much, or of the area's whole size, is no part of an ordinary layout. */
const LONG_SHIFT = 500;
/** In pixels: the widest gap between two slides or rows of one series. */
const WIDEST_GAP = 100;
/** So many siblings on each side are asked whether they are of the same series. */
const MOST_SIBLINGS = 20;

/** @typedef {{start: 'left' | 'top', end: 'right' | 'bottom'}} Axis */
/** @type {Axis} */
const ACROSS = { start: 'left', end: 'right' };
/** @type {Axis} */
const DOWN = { start: 'top', end: 'bottom' };

/** @returns {Area} */
export function pageArea() {
  const styles = [document.documentElement, trueProperty(document, 'body') ?? document.documentElement].map((el) =>
    getComputedStyle(el),
  );
  const reach = styles.some((style) => /hidden|clip/.test(style.overflowX)) ? 0 : FARTHEST_SIDEWAYS;
  const isBackwards = styles.some(startsAtRight);
  return {
    left: isBackwards ? -reach : -scrollX,
    right: isBackwards ? innerWidth - scrollX : innerWidth + reach,
    top: -scrollY,
    bottom: Infinity,
    holder: null,
    outer: null,
  };
}

/** @param {CSSStyleDeclaration} style @returns {boolean} */
function startsAtRight(style) {
  return style.direction === 'rtl' || style.writingMode.endsWith('-rl');
}

/**
 * The area of an element that clips what overflows it.
 * @param {Element} holder
 * @param {CSSStyleDeclaration} style
 * @param {DOMRect} box
 * @param {Area} outer
 * @returns {Area}
 */
export function areaOf(holder, style, box, outer) {
  // Which way it scrolls depends on its direction and its flex order, so both ways are allowed for.
  const across = reachOf(style.overflowX, () => holder.scrollWidth - holder.clientWidth);
  const down = reachOf(style.overflowY, () => holder.scrollHeight - holder.clientHeight);
  return {
    left: box.left - across,
    right: box.right + across,
    top: box.top - down,
    bottom: box.bottom + down,
    holder,
    outer,
  };
}

/** How far past its edge a box can show things. @param {string} overflow @param {() => number} scrollRange */
function reachOf(overflow, scrollRange) {
  if (overflow === 'visible') return Infinity;
  return overflow === 'hidden' || overflow === 'clip' ? 0 : scrollRange();
}

/**
 * Whether an element, or its text, lies outside the area because it was shifted there.
 * @param {Element} el
 * @param {Edges} box Of the element or of its text.
 * @param {Area} area
 * @returns {boolean}
 */
export function isDisplaced(el, box, area) {
  if (isOutside(box, area, ACROSS)) return isShiftedOut(el, box, area, ACROSS);
  return isOutside(box, area, DOWN) && isShiftedOut(el, box, area, DOWN);
}

/** @param {Edges} box @param {Edges} area @param {Axis} axis @returns {boolean} */
function isOutside(box, area, { start, end }) {
  return box[end] <= area[start] || box[start] >= area[end];
}

/** @param {Element} el @param {Edges} box @param {Area} area @param {Axis} axis @returns {boolean} */
function isShiftedOut(el, box, area, axis) {
  let shift = axis === ACROSS ? indentOf(el) : 0;
  /** The outermost element that is outside as a whole. @type {Element | null} */
  let outermost = null;
  for (let at = /** @type {Element | null} */ (el); at && at !== area.holder; at = parentOf(at)) {
    const style = getComputedStyle(at);
    if (style.display === 'contents') continue;
    const own = boxOf(at);
    const isOut = isOutside(withOverflow(at, own), area, axis);
    // What is shifted and still partly in view is a track that scripts scroll.
    const step = marginOf(style, axis) + (isOut ? offsetOf(style, own, axis) : 0);
    if (step !== 0 && comesIn(at, style, /transform|translate|left|right|top|margin/)) continue;
    shift += step;
    if (isOut) outermost = at;
  }
  const size = area[axis.end] - area[axis.start];
  if (Math.abs(shift) < Math.min(size, LONG_SHIFT)) return false;
  const unshifted = {
    left: box.left - shift,
    right: box.right - shift,
    top: box.top - shift,
    bottom: box.bottom - shift,
  };
  if (isOutside(unshifted, area, axis)) return false;
  return !outermost || !isOneOfSeries(outermost, area, axis);
}

/** An element's box with room for what overflows it, on whichever side. @param {Element} el @param {DOMRect} box */
function withOverflow(el, box) {
  if (getComputedStyle(el).overflow !== 'visible') return box;
  const [across, down] = [el.scrollWidth - el.clientWidth, el.scrollHeight - el.clientHeight];
  return { left: box.left - across, right: box.right + across, top: box.top - down, bottom: box.bottom + down };
}

/** How far to the right `text-indent` moves the element's text, in pixels. @param {Element} el @returns {number} */
function indentOf(el) {
  const style = getComputedStyle(el);
  const indent = pixels(style.textIndent, boxOf(el).width);
  return style.direction === 'rtl' ? -indent : indent;
}

/** @param {CSSStyleDeclaration} style @param {Axis} axis @returns {number} */
function marginOf(style, axis) {
  if (axis === DOWN) return pixels(style.marginTop, 0);
  const [left, right] = [pixels(style.marginLeft, 0), pixels(style.marginRight, 0)];
  return style.direction === 'rtl' && left >= 0 ? -right : left;
}

/** How far position and transform move an element. @param {CSSStyleDeclaration} style @param {Edges} box @param {Axis} axis */
function offsetOf(style, box, axis) {
  const positioned = style.position === 'static' ? 0 : pixels(style[axis.start], 0);
  const matrix = new DOMMatrixReadOnly(style.transform);
  const translated = pixels(style.translate.split(' ')[axis === ACROSS ? 0 : 1] ?? '', box[axis.end] - box[axis.start]);
  return positioned + (axis === ACROSS ? matrix.m41 : matrix.m42) + translated;
}

/** A computed length; 0 for `auto` and `none`. @param {string} length @param {number} whole What 100% is. */
export function pixels(length, whole) {
  const number = parseFloat(length) || 0;
  return length.endsWith('%') ? (number * whole) / 100 : number;
}

/**
 * Whether the element is one of several that take turns in view: a slide, a row of a list, a node of a diagram.
 * @param {Element} el
 * @param {Area} area
 * @param {Axis} axis
 * @returns {boolean}
 */
function isOneOfSeries(el, area, axis) {
  const own = boxOf(el);
  for (const side of /** @type {const} */ (['previousElementSibling', 'nextElementSibling'])) {
    let sibling = trueProperty(el, side);
    for (let count = 0; sibling && count < MOST_SIBLINGS; count++, sibling = trueProperty(sibling, side)) {
      if (sibling.localName !== el.localName) continue;
      const box = boxOf(sibling);
      if (!box.width && !box.height) continue;
      const gap = Math.max(box[axis.start] - own[axis.end], own[axis.start] - box[axis.end]);
      if (gap >= -1 && gap <= WIDEST_GAP && getComputedStyle(sibling).position === getComputedStyle(el).position)
        return true;
      if (area.holder && !isOutside(box, area, axis) && sharesClass(el, sibling)) return true;
    }
  }
  return false;
}

/** @param {Element} one @param {Element} other @returns {boolean} */
function sharesClass(one, other) {
  return [...one.classList].some((name) => other.classList.contains(name));
}
