// Where a person would let go for a goal: past the middle of a list's item, and in the list under a lane's title.

import { closestOf } from '../dom/aria.js';
import { parentOf, tagOf } from '../dom/dom.js';
import { boxOf, isWithin } from '../dom/seen.js';

/**
 * How far past an item's middle to let go, as a share of its size. Lists sort as the middle is passed, and trees take
 * the outer quarters for "beside" and the rest for "into".
 */
const PAST_THE_MIDDLE = 0.2;
/** A goal that takes less of a box's length than this is something inside it, and not its label. */
const LEAST_SHARE_OF_ITEM = 0.25;

/** @param {Element} el @returns {Element[]} From its parent outwards. */
export function ancestorsOf(el) {
  const ancestors = [];
  for (let at = parentOf(el); at; at = parentOf(at)) ancestors.push(at);
  return ancestors;
}

/** @param {Element} one @param {Element} other */
export const isSameMake = (one, other) => tagOf(one) === tagOf(other) && one.classList[0] === other.classList[0];

/**
 * The siblings of one make that hold the one element and the other: two items of a list, or two lanes of a board.
 * @param {Element} el
 * @param {Element} goal
 */
export function siblingsHolding(el, goal) {
  const around = [el, ...ancestorsOf(el)];
  const other = [goal, ...ancestorsOf(goal)].find((at) =>
    around.slice(1).includes(/** @type {Element} */ (parentOf(at))),
  );
  const own = other && around.find((at) => parentOf(at) === parentOf(other));
  return own && other && own !== other && isSameMake(own, other) ? { own, other } : null;
}

/**
 * The item of the dragged element's own list that a goal stands for, and the way there.
 * @typedef {{item: Element, isAcross: boolean, sign: number}} Sorting
 * @param {Element} el
 * @param {Element} goal
 * @returns {Sorting | null}
 */
export function sortingOf(el, goal) {
  const items = siblingsHolding(el, goal);
  if (!items) return null;
  const [from, to] = [boxOf(items.own), boxOf(items.other)];
  const isLevel = (/** @type {Element | null} */ other) => other !== null && Math.abs(boxOf(other).top - to.top) < 1;
  const isAcross = isLevel(items.other.previousElementSibling) || isLevel(items.other.nextElementSibling);
  const fills = (/** @type {Element} */ part, /** @type {DOMRect} */ box) =>
    boxOf(part).height >= box.height * LEAST_SHARE_OF_ITEM;
  // A lane is no item, however its cards fill it.
  const isOneOfSeveral = (/** @type {Element} */ part, /** @type {Element} */ item) =>
    part !== item && [...(parentOf(part)?.children ?? [])].some((other) => other !== part && isSameMake(other, part));
  if (
    !fills(goal, to) ||
    (isAcross && (!fills(el, from) || isOneOfSeveral(el, items.own) || (items.other === goal && items.own !== el)))
  )
    return null;
  const follows = Boolean(items.own.compareDocumentPosition(items.other) & Node.DOCUMENT_POSITION_FOLLOWING);
  const isMirrored = isAcross && getComputedStyle(items.other).direction === 'rtl';
  return { item: items.other, isAcross, sign: follows === isMirrored ? -1 : 1 };
}

/** A point of an item, moved into the half that is further from where the drag began. @param {Sorting} sorting @param {{x: number, y: number}} point */
export function inFarHalf({ item, isAcross, sign }, point) {
  const { x, y, width, height } = boxOf(item);
  const share = 0.5 + sign * PAST_THE_MIDDLE;
  const far = isAcross ? { ...point, x: x + width * share } : { ...point, y: y + height * share };
  const isOnScreen = far.x >= 0 && far.x < innerWidth && far.y >= 0 && far.y < innerHeight;
  return width > 0 && isOnScreen ? far : point;
}

/**
 * The list of the lane whose title a goal is, if the dragged element is in such a list of another lane.
 * @param {Element} el
 * @param {Element} goal
 */
export function listUnder(el, goal) {
  const lanes = siblingsHolding(el, goal);
  if (!lanes || goal === lanes.other) return null;
  const inOwnLane = ancestorsOf(el).filter((at) => at !== lanes.own && isWithin(at, lanes.own));
  const candidates = [...lanes.other.querySelectorAll('*')];
  for (const ownList of inOwnLane.reverse()) {
    const list = candidates.find((other) => isSameMake(other, ownList) && !isWithin(goal, other));
    const isTitle =
      closestOf(goal, 'h1,h2,h3,h4,h5,h6,header,[role=heading i]') !== null || goal.nextElementSibling === list;
    if (list && isTitle && boxOf(list).top >= boxOf(goal).bottom - 1) return list;
  }
  return null;
}
