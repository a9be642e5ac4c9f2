// Finding a point where a click reaches an element.

import { shownText } from '../describe/hints.js';
import { FIELD_ROLES } from '../describe/kinds.js';
import { closestOf, controlOf, isDisabled, matchesCss, resetAria, roleOf } from '../dom/aria.js';
import { parentOf, shadowOf } from '../dom/dom.js';
import { cornerOf, overlap } from '../dom/geometry.js';
import { surfaceOfArea } from '../dom/image-map.js';
import { labelsOf } from '../dom/name.js';
import { reaches } from '../dom/reach.js';
import {
  boxOf,
  checkVisibility,
  clippingWrapperOf,
  drawingOf,
  elementAt,
  isPlainlySeen,
  isRestyled,
  isWithin,
} from '../dom/seen.js';
import { runningAnimations } from '../track/animations.js';
import { elementOf, entries, entryOf, nearestWritten } from '../track/records.js';
import { screenPoint, scrollToPoint } from './position.js';
import { checkRecord, noteRecord } from './record.js';
import { nextFrame } from './settle.js';

/** @import { Entry } from '../track/records.js' */
/** @import { Point } from './position.js' */

/** @typedef {{x: number, y: number, hasWaited?: boolean} | {cover: number, text: string} | {problem: string}} Aim */

/** Pixels left of the page, past which an input is parked there so that something else can be drawn for it. */
const PARKED_PX = 100;
/** Pixels. A restyled input no wider than this is only there for the keyboard. */
const SLIVER_PX = 4;
/** Descendants that are tried for an element with no box of its own: its first icon or text is among them. */
const MOST_INNER_PARTS = 30;
/** Lines of a wrapped link that are tried. */
const MOST_BOXES = 4;
/** Frames that an element's animation is waited for: two thirds of a second, longer than a dialog takes to open. */
const MOST_MOVING_FRAMES = 40;

/**
 * The boxes in which to press for an element: its own, or those of what stands in for it.
 * @param {Element} el
 * @returns {{part: Element, boxes: DOMRect[]}}
 */
export function surfaceOf(el) {
  if (el instanceof HTMLAreaElement) return surfaceOfArea(el);
  const face = entries.get(el)?.face;
  if (face?.isConnected) return surfaceOf(face);
  const boxesOf = (/** @type {Element} */ part) =>
    [...Element.prototype.getClientRects.call(part)].filter((box) => box.width > 1 && box.height > 1);
  const parked = boxOf(el).right + scrollX < -PARKED_PX && matchesCss(el, 'input');
  if (parked && parentOf(el)) return surfaceOf(labelsOf(el).find(isPlainlySeen) ?? parentOf(el) ?? el);
  const isOutOfReach = boxOf(el).width <= SLIVER_PX || boxOf(el).right <= 0 || clippingWrapperOf(el) !== null;
  const own = isOutOfReach && isRestyled(el) && !isPlainlySeen(el) ? [] : boxesOf(el);
  if (own.length) return { part: el, boxes: own };
  const inner = Array.from(Element.prototype.querySelectorAll.call(el, '*')).slice(0, MOST_INNER_PARTS);
  const parent = isRestyled(el) ? drawingOf(el) : null;
  const part = [...labelsOf(el), ...inner, ...(parent ? [parent] : [])].find((other) => boxesOf(other).length);
  if (part) return { part, boxes: boxesOf(part) };
  const range = new Range();
  range.selectNodeContents(el);
  return { part: el, boxes: [...range.getClientRects()].filter((box) => box.width > 1) };
}

/**
 * Where to scroll an element to, down and across, until nothing is over it: rows and columns may be pinned at any edge.
 * @type {[ScrollLogicalPosition, ScrollLogicalPosition][]}
 */
const ALIGNMENTS = [
  ['center', 'nearest'],
  ['center', 'center'],
  ['end', 'end'],
  ['start', 'start'],
  ['end', 'start'],
  ['start', 'end'],
];

/** Where in a box to try, as shares of its width and height: the middle first. */
const SPOTS = [
  [0.5, 0.5],
  [0.2, 0.5],
  [0.8, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
  [0.04, 0.5],
  [0.1, 0.1],
  [0.9, 0.9],
];

/**
 * Whether a press would work a control inside the element, such as a button in a row, and not the element.
 * @param {Element} hit
 * @param {Element} el
 * @returns {boolean}
 */
function hitsInnerControl(hit, el) {
  if (!isWithin(hit, el))
    return closestOf(hit, 'a[href],button') !== null && !isWithin(el, hit) && !closestOf(el, 'a[href],button');
  for (let at = /** @type {Element | null} */ (hit); at && at !== el; at = parentOf(at)) {
    const entry = entries.get(at);
    if (isBodyOf(at, el)) return false;
    if (entry?.written && entry.control && !FIELD_ROLES.has(roleOf(at)) && entry.size < entryOf(el).size) return true;
  }
  return false;
}

/**
 * Whether a part with no role is most of a panel that is no control. Pressing beside it would press the panel's toolbar.
 * @param {Element} part
 * @param {Element} panel
 * @returns {boolean}
 */
function isBodyOf(part, panel) {
  const area = (/** @type {Element} */ el) => boxOf(el).width * boxOf(el).height;
  return !entryOf(panel).control && !matchesCss(part, 'a,button,[role]') && area(part) * 2 > area(panel);
}

/**
 * A point on the screen that reaches the element, else what is in the way.
 * @param {Element} el
 * @returns {{x: number, y: number} | Element | null}
 */
export function pointOn(el) {
  let cover = null;
  let shared = null;
  for (const box of surfaceOf(el).boxes.slice(0, MOST_BOXES)) {
    const { left, top, right, bottom } = overlap(box, { left: 0, top: 0, right: innerWidth, bottom: innerHeight });
    if (right - left < 1 || bottom - top < 1) continue;
    for (const [across, down] of SPOTS) {
      const point = { x: left + (right - left) * across, y: top + (bottom - top) * down };
      const hit = elementAt(point.x, point.y);
      if (!hit || !reaches(hit, el)) {
        cover ??= hit;
        continue;
      }
      if (!hitsInnerControl(hit, el)) return point;
      // What a locator found may only wrap the control that is meant.
      if (!entryOf(el).control) shared ??= point;
    }
  }
  return shared ?? cover;
}

/**
 * Whether an element is disabled, or is only a part of a control that is, as its words are.
 * @param {Element} el
 * @returns {boolean}
 */
function belongsToDisabled(el) {
  if (entryOf(el).control) return isDisabled(el);
  let outer = entryOf(el).parent;
  while (outer && !outer.control) outer = outer.parent;
  return isDisabled(controlOf(el)) || (outer !== null && isDisabled(outer.el));
}

/**
 * Whether a press at a point would go to a disabled control that an element only wraps.
 * @param {Element} el
 * @param {Point} point
 * @returns {boolean}
 */
function wrapsDisabled(el, { x, y }) {
  const own = entryOf(el);
  /** @type {Entry | undefined} */
  let inner = own.controls === 1 && own.size > 0 ? own : undefined;
  while (inner && !inner.control) inner = inner.kids.find((kid) => kid.size === own.size);
  // Over text that a slot shows, the element at a point is the host.
  return inner !== undefined && isDisabled(inner.el) && (shadowOf(el) !== null || isWithin(elementAt(x, y), inner.el));
}

/** @param {Element} el @param {Point} position @param {boolean} force @returns {Promise<Aim>} */
async function aimAtPosition(el, position, force) {
  const look = () => {
    const point = screenPoint(el, position);
    const hit = elementAt(point.x, point.y);
    return { point, hit, isReached: hit !== null && reaches(hit, el) };
  };
  if (!look().isReached) {
    scrollToPoint(el, position);
    await nextFrame();
  }
  const { point, hit, isReached } = look();
  if (!hit) return { problem: 'outsideViewport' };
  return isReached || force ? point : coverBy(hit, el);
}

/**
 * Scrolls the element into view if need be, and finds where to press. Fails if it then stands for another record.
 * @param {{id: number, enabled: boolean, force: boolean, isNoted: boolean, position?: Point | null}} how `enabled` refuses
 *   a disabled one; `force` ignores a cover; with `isNoted`, the record must be the one that was noted earlier; with a
 *   `position`, only that point of the element will do.
 * @returns {Promise<Aim>}
 */
export async function aim({ id, enabled, force, isNoted, position }) {
  const el = elementOf(id);
  if (isNoted) checkRecord(id);
  else noteRecord(id);
  let hasWaited = false;
  resetAria();
  if (enabled && !force && belongsToDisabled(el)) return { problem: 'disabled' };
  const { part, boxes } = surfaceOf(el);
  if (
    !boxes.length ||
    (!checkVisibility.call(part, { visibilityProperty: true }) && getComputedStyle(part).display !== 'contents')
  )
    return { problem: 'notVisible' };
  for (let frames = 0; frames < MOST_MOVING_FRAMES; frames++) {
    if (!runningAnimations().some((effect) => effect.target && isWithin(part, effect.target))) break;
    const before = JSON.stringify(boxOf(part));
    await nextFrame();
    hasWaited = true;
    if (before === JSON.stringify(boxOf(part))) break;
  }
  if (position) return aimAtPosition(el, position, force);
  let found = pointOn(el);
  for (const [block, inline] of ALIGNMENTS) {
    if (found && !(found instanceof Element)) break;
    part.scrollIntoView({ block, inline, behavior: 'instant' });
    await nextFrame();
    hasWaited = true;
    // A node that has been recycled is somewhere else again, and following it would scroll past the record.
    checkRecord(id);
    found = pointOn(elementOf(id));
  }
  if (hasWaited) checkRecord(id);
  if (force && (!found || found instanceof Element)) {
    const box = surfaceOf(el).boxes[0] ?? boxOf(part);
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }
  if (!found)
    return {
      problem: entryOf(el).controls ? 'filledByControls' : 'outsideViewport',
    };
  if (found instanceof Element) return coverBy(found, el);
  if (enabled && !force && wrapsDisabled(el, found)) return { problem: 'disabled' };
  return { ...found, hasWaited: hasWaited || isNoted };
}

/**
 * Names the whole layer that an element in the way belongs to.
 * @param {Element} top
 * @param {Element} el
 * @returns {Aim}
 */
function coverBy(top, el) {
  if (isWithin(el, top) && !matchesCss(top, 'dialog')) return { problem: 'takesNoClicks' };
  let layer = top;
  for (let at = parentOf(top); at && !isWithin(el, at); at = parentOf(at)) layer = at;
  const dialog = [...document.querySelectorAll('dialog[open],[role$=dialog i]')].findLast(isPlainlySeen);
  if (dialog && !isWithin(el, dialog) && !shownText(layer, 20)) layer = dialog;
  const written = entryOf(layer).written ? layer : top;
  return { cover: nearestWritten(written), text: shownText(layer, 200).slice(0, 80) };
}

/**
 * Where a point of a frame's document is in this one.
 * @param {{id: number, x: number, y: number, test: boolean}} at
 * @returns {Promise<Aim>}
 */
export async function throughFrame({ id, x, y, test }) {
  const frame = /** @type {HTMLElement} */ (elementOf(id));
  const place = () => {
    const corner = cornerOf(frame);
    return { x: corner.x + x * corner.scale, y: corner.y + y * corner.scale };
  };
  let point = place();
  if (test && elementAt(point.x, point.y) !== frame) {
    noteRecord(id);
    frame.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
    point = place();
    if (point.y < 0 || point.y >= innerHeight) scrollBy({ top: point.y - innerHeight / 2, behavior: 'instant' });
    // Input is routed to a frame by where it was last painted.
    await nextFrame().then(nextFrame).then(nextFrame);
    checkRecord(id);
    point = place();
  }
  const top = test ? elementAt(point.x, point.y) : frame;
  return top === frame ? point : top ? coverBy(top, frame) : { problem: 'outsideViewport' };
}
