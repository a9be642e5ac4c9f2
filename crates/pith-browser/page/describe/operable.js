// Whether something with no role can be operated, where no hand for a pointer or listener of its own says so plainly.

import { closestOf, matchesCss } from '../dom/aria.js';
import { attr, trueProperty } from '../dom/dom.js';
import { boxOf, fillsScreen } from '../dom/seen.js';
import { listening, withListeningShapes } from '../track/hook-client.js';
import { showsShape } from './backdrop.js';
import { getAttributeNames, Has } from './kinds.js';
import { areKin } from './markup.js';

/** @import { Entry } from '../track/records.js' */

/** In levels: how far above its rows a list's listener may be. */
const FARTHEST_LISTENER = 4;
/** Fewer alike elements with no role are the parts of one thing. */
const FEWEST_ROWS = 3;
/** In pixels. An empty element is no target if it is thinner than this, as a rule or a bar of an icon is. */
const THINNEST_TARGET = 6;
/** In pixels. A smaller drawing is an icon, which is pressed as a whole. */
const LARGEST_ICON = 64;
/** A drawing with more elements is a chart, whose shapes are not searched for a hand. */
const MOST_SHAPES = 1000;

/** @param {Entry} entry @returns {boolean} */
export function listens({ el, has }) {
  return (has & Has.ONCLICK) !== 0 || listening.has(el);
}

/** Whether an element is one of several that each listen, as rows do. @param {Element} el @returns {boolean} */
export function listensLikeSiblings(el) {
  // Any two boxes of a layout are alike in being a bare `<div>`.
  if (el.localName === 'div' && attr(el, 'class') === null) return false;
  return [trueProperty(el, 'previousElementSibling'), trueProperty(el, 'nextElementSibling')].some(
    (other) => other && areKin(el, other) && (listening.has(other) || attr(other, 'onclick') !== null),
  );
}

/**
 * Whether an element is one of the rows for which an element around them listens.
 * @param {Entry} entry
 * @param {string} role `listitem`, `row` or none.
 * @param {CSSStyleDeclaration} style
 * @returns {boolean}
 */
export function isDelegatedRow(entry, role, style) {
  const { el, parent } = entry;
  let listener = parent;
  for (let level = 1; listener && !listens(listener); level++) {
    listener = level < FARTHEST_LISTENER ? listener.parent : null;
  }
  const takesFocus = (entry.has & Has.HANDLE) !== 0 && matchesCss(el, '[tabindex],[draggable=true]');
  if (!parent || (!listener && !takesFocus) || (!role && !isOneOfSeries(el))) return false;
  if (takesFocus) return true;
  // A card that is pressed as a whole has alike parts too, and a framework listens at its root for everything.
  if (!listener || listensLikeSiblings(listener.el) || getComputedStyle(listener.el).cursor === 'pointer') return false;
  const isKeyed = getAttributeNames.call(el).some((name) => name.startsWith('data-') && !name.startsWith('data-v-'));
  if (listener === parent && (isKeyed || !isRoot(listener))) return true;
  return !isRoot(listener) && (style.userSelect === 'none' || (role !== '' && isKeyed));
}

/** @param {Entry} entry @returns {boolean} */
function isRoot({ el, has, parent, kind }) {
  if (kind.page) return true;
  if (has & Has.ONCLICK) return false;
  return fillsScreen(el) || (parent?.kind.page === true && /root|app|next|main|^$/i.test(attr(el, 'id') ?? ''));
}

/** @param {Element} el @returns {boolean} */
function isOneOfSeries(el) {
  let count = 1;
  for (const side of /** @type {const} */ (['previousElementSibling', 'nextElementSibling'])) {
    let other = trueProperty(el, side);
    for (; other && count < FEWEST_ROWS && areKin(el, other); other = trueProperty(other, side)) count++;
  }
  return count >= FEWEST_ROWS;
}

/**
 * Whether a person can find something that answers clicks and has no text.
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @param {boolean} isKnown It has a name, or a hand for a pointer.
 * @returns {boolean}
 */
export function isEmptyTarget(el, style, isKnown) {
  // The painted box of a label's input is pressed as that input.
  if (/** @type {HTMLLabelElement | null} */ (closestOf(el, 'label'))?.control) return false;
  const { width, height } = boxOf(el);
  if (style.pointerEvents === 'none' && !trueProperty(el, 'firstElementChild')) return false;
  if (isKnown) return (width > 1 && height > 1) || showsShape(el);
  if (Math.min(width, height) < THINNEST_TARGET || width * height > (innerWidth * innerHeight) / 4) return false;
  if (el instanceof SVGElement) return true;
  // What is painted beside or around a field is its decoration.
  return showsShape(el) && !standsByInput(el) && !el.querySelector('input,canvas,video');
}

/** @param {Element} el @returns {boolean} */
export function standsByInput(el) {
  return [el.previousElementSibling, el.nextElementSibling].some((other) => other?.localName === 'input');
}

/** Whether a drawing holds text or things to press, and so has to be walked. @param {Element} svg @returns {boolean} */
export function hasParts(svg) {
  if (withListeningShapes.has(svg) || svg.querySelector('text,a,foreignObject,[tabindex],[onclick]')) return true;
  if (svg.childElementCount === 0 || boxOf(svg).width <= LARGEST_ICON) return false;
  return svg.getElementsByTagName('*').length <= MOST_SHAPES || svg.querySelector('[role=button i]') !== null;
}
