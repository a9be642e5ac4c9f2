// Following a drag or a drop: where its goal is by now, whether the page takes it, and where the element ended up.

import { closestOf, matchesCss } from '../dom/aria.js';
import { attr, childrenOf, countElements, parentOf, treeOf } from '../dom/dom.js';
import { overlap } from '../dom/geometry.js';
import { boxOf, isPlainlySeen, isWithin } from '../dom/seen.js';
import { timersLeft } from '../track/hook-client.js';
import { GONE, elementOf, idOf } from '../track/records.js';
import { ancestorsOf, inFarHalf, isSameMake, listUnder, siblingsHolding, sortingOf } from './drag-goal.js';
import { pointOn, surfaceOf } from './pointer.js';
import { checkRecord, noteRecord, successorOf } from './record.js';
import { lastChange, nextFrame } from './settle.js';

/** The longest that a page is taken to want an element held before it is moved. */
const LONGEST_HOLD_MS = 1000;

/** An element's place and size, however the page is scrolled. @param {Element} el */
function placeOf(el) {
  let { x, y } = boxOf(el);
  for (const area of ancestorsOf(el)) {
    x += area.scrollLeft;
    y += area.scrollTop;
  }
  return [x, y, boxOf(el).width, boxOf(el).height].map(Math.round).join();
}

/** What a drop may change of its goal without changing the page's text. @param {Element | null} goal */
const looksOf = (goal) => goal && [attr(goal, 'class'), attr(goal, 'style'), goal.textContent].join();

/** @param {Element} el */
const isCanvas = (el) => matchesCss(el, 'canvas,:has(> canvas)');

/**
 * How things stood before the drag. `goal` is 0 if that is in another document.
 * @typedef {object} Drag
 * @property {number} id
 * @property {number} goal
 * @property {Element} el
 * @property {{area: Element, top: number, left: number}[]} ancestors
 * @property {string} place
 * @property {string | null} goalLooks
 * @property {number} elements
 * @property {import('./drag-goal.js').Sorting | null} sorting
 * @property {boolean} isLikeGoal Asked beforehand, since pages give what is dragged classes of its own.
 * @property {number} pressed When the page had last changed once the element was pressed.
 * @property {boolean} hasArrived It was in its goal when it was let go.
 */

/** @type {Drag | null} */
let drag = null;
/** The goal's siblings before the drag, so without the placeholders that it brings. @type {Node[]} */
let goalSiblings = [];

/** @param {number} id */
function currentElement(id) {
  const el = successorOf(id);
  if (!el) throw new Error(GONE);
  return el;
}

/** Whether an element is at a point, though what is dragged may be over it. @param {Element} el @param {{x: number, y: number}} at */
function isAt(el, { x, y }) {
  return treeOf(el)
    .elementsFromPoint(x, y)
    .some((found) => isWithin(found, el));
}

/**
 * Whether an element lies in something like its goal, that is not its goal: another lane, day or folder.
 * @param {Element} el
 * @param {Element} goal
 * @param {Element} oldParent
 */
function isInOtherGoal(el, goal, oldParent) {
  const shared = overlap(boxOf(el), boxOf(goal));
  if (shared.right > shared.left && shared.bottom > shared.top) return false;
  const lanes = siblingsHolding(el, goal);
  return lanes !== null && !isWithin(oldParent, lanes.own);
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/**
 * The drop that is being offered to this document.
 * @type {{hasFiles: boolean, isFromOutside: boolean, over: Event | null, isEditable: boolean, isTaken: boolean} | null}
 */
let offer = null;

/** @param {Event} event */
function followOffer(event) {
  if (!offer || !event.isTrusted) return;
  const current = offer;
  const path = event.composedPath();
  const target = path.find((node) => node instanceof Element);
  const isFileInput = !!target && matchesCss(target, 'input[type=file]:enabled') && current.hasFiles;
  current.isEditable = isFileInput || (!!target && matchesCss(target, ':read-write'));
  if (event.type === 'dragover') {
    current.over = event;
    return;
  }
  current.isTaken = true;
  if (!current.isFromOutside || isFileInput) return;
  // The browser opens a file or an address whose drop nobody cancels.
  if (!current.isEditable) return event.preventDefault();
  if (!current.hasFiles) return;
  // Editors leave a drop alone that is cancelled already, so there it is done after the last of their listeners.
  const cancelLast = (/** @type {Event} */ heard) => {
    if (heard !== event || (!event.cancelBubble && event.currentTarget !== window)) return;
    current.isTaken = event.defaultPrevented;
    event.preventDefault();
  };
  for (const node of path) node.addEventListener('drop', cancelLast, { once: true });
}

export const dragMethods = {
  /**
   * What to drag to for a goal, and whether that takes the pointer only once a drag has begun.
   * @param {{id: number, dragged: number}} what `dragged` is 0 if that is in another document.
   */
  chooseGoal({ id, dragged }) {
    const given = elementOf(id);
    const goal = (dragged && listUnder(elementOf(dragged), given)) || given;
    noteRecord(idOf(goal));
    return { id: idOf(goal), isDormant: getComputedStyle(goal).pointerEvents === 'none' || !isPlainlySeen(goal) };
  },
  /** @param {number} id */
  watchGoal(id) {
    const goal = elementOf(id);
    const parent = parentOf(goal);
    goalSiblings = parent ? childrenOf(parent).filter((node) => node !== goal) : [];
  },
  /**
   * Notes how things stand, and says whether the browser itself drags the element.
   * @param {{id: number, goal: number}} what
   */
  watchDrag({ id, goal }) {
    const el = elementOf(id);
    const ancestors = ancestorsOf(el).map((area) => ({ area, top: area.scrollTop, left: area.scrollLeft }));
    const goalElement = successorOf(goal);
    const before = { ancestors, place: placeOf(el), goalLooks: looksOf(goalElement), elements: countElements() };
    const sorting = goalElement && sortingOf(el, goalElement);
    const isLikeGoal = goalElement !== null && (sorting !== null || isSameMake(el, goalElement));
    drag = { id, goal, el, ...before, sorting, isLikeGoal, pressed: 0, hasArrived: false };
    return closestOf(el, '[draggable=true]') !== null;
  },
  /** Milliseconds until the timers have run that the press has set. */
  holdLeft() {
    if (drag) drag.pressed = lastChange();
    return timersLeft(LONGEST_HOLD_MS);
  },
  /** Whether the page has shown that it follows the pointer. What is drawn on a canvas cannot be seen. */
  async hasDragBegun() {
    await nextFrame();
    return !drag || lastChange() !== drag.pressed || isCanvas(drag.el);
  },
  /** Where the first moves for a goal lead, which may be outside the viewport. @param {number} id */
  headingFor(id) {
    // Along a list they could already sort it, and the way to the goal would then sort it back.
    if (drag?.goal === id && drag.sorting) {
      const { x, y, width, height } = boxOf(drag.el);
      const middle = { x: x + width / 2, y: y + height / 2 };
      const farEdge = (/** @type {number} */ at, /** @type {number} */ size) => (at < size / 2 ? size : 0);
      if (drag.sorting.isAcross) return { ...middle, y: farEdge(middle.y, innerHeight) };
      return { ...middle, x: farEdge(middle.x, innerWidth) };
    }
    const { x, y, width, height } = boxOf(currentElement(id));
    return { x: x + width / 2, y: y + height / 2 };
  },
  /**
   * Where to let go, with the goal scrolled into view. Pages lay things over it during a drag, so no cover counts.
   * @param {number} id
   */
  async aimAtGoal(id) {
    const goal = currentElement(id);
    let point = pointOn(goal);
    if (!point || point instanceof Element) {
      noteRecord(idOf(goal));
      surfaceOf(goal).part.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
      await nextFrame();
      checkRecord(idOf(goal));
      point = pointOn(goal);
    }
    const sorting = drag?.goal === id ? drag.sorting : null;
    const placed = (/** @type {{x: number, y: number}} */ at) => (sorting ? inFarHalf(sorting, at) : at);
    if (point && !(point instanceof Element)) return placed(point);
    const box = surfaceOf(goal).boxes[0] ?? boxOf(goal);
    const { left, top, right, bottom } = overlap(box, { left: 0, top: 0, right: innerWidth, bottom: innerHeight });
    if (right <= left || bottom <= top) return { problem: 'goalMoved' };
    return placed({ x: (left + right) / 2, y: (top + bottom) / 2 });
  },
  /**
   * Whether letting go at a point puts the element at its goal.
   * @param {{id: number, x: number, y: number}} at
   */
  async isOverGoal({ id, x, y }) {
    await nextFrame();
    const goal = successorOf(id);
    // A page may put its placeholder where the goal was.
    if (!goal || isAt((drag?.goal === id && drag.sorting?.item) || goal, { x, y })) return true;
    const box = boxOf(goal);
    if (x >= box.left && x <= box.right && y >= box.top && y <= box.bottom) return true;
    // The items of a sortable list make room, each sliding into the place of the next.
    const dragged = drag?.goal === id ? drag.el : null;
    if (!dragged || !drag?.isLikeGoal) return box.width === 0;
    const isSliding = (/** @type {Element} */ el) => el.getAnimations().length > 0;
    const others = goalSiblings.filter((node) => node instanceof Element).filter((el) => el !== dragged);
    return !others.some((el) => !isSliding(el) && isAt(el, { x, y }));
  },
  /** Prepares to let go where the drag began: scrolls back, and keeps that from being a click. */
  async returnToStart() {
    for (const { area, top, left } of drag?.ancestors ?? []) area.scrollTo({ top, left, behavior: 'instant' });
    window.addEventListener('click', swallow, true);
    setTimeout(() => window.removeEventListener('click', swallow, true), LONGEST_HOLD_MS);
    await nextFrame();
  },
  dragReleased() {
    window.removeEventListener('click', swallow, true);
    const goal = drag && successorOf(drag.goal);
    if (drag && goal) drag.hasArrived = drag.el.isConnected && isWithin(drag.el, goal);
  },
  /** @returns {'changed' | 'unchanged' | 'returned' | 'elsewhere'} */
  dragOutcome() {
    const ended = drag;
    drag = null;
    goalSiblings = [];
    const el = ended && successorOf(ended.id);
    if (!ended || !el) return 'changed';
    const goal = successorOf(ended.goal);
    const oldParent = ended.ancestors[0]?.area;
    const hasNewParent = !!oldParent?.isConnected && parentOf(el) !== oldParent;
    if (goal && hasNewParent) return isInOtherGoal(el, goal, oldParent) ? 'elsewhere' : 'changed';
    if (placeOf(el) !== ended.place || looksOf(goal) !== ended.goalLooks) return 'changed';
    if (ended.hasArrived && goal && !isWithin(el, goal)) return 'returned';
    // What is drawn on a canvas cannot be compared.
    const isDrawnOn = isCanvas(el) || (goal !== null && isCanvas(goal));
    return isDrawnOn || countElements() > ended.elements ? 'changed' : 'unchanged';
  },

  /** @param {{hasFiles: boolean, isFromOutside: boolean}} what */
  watchOffer(what) {
    offer = { ...what, over: null, isEditable: false, isTaken: false };
    for (const type of ['dragover', 'drop']) window.addEventListener(type, followOffer, true);
  },
  /** Whether the page would take the drop where it was last moved over. If not, it is given a frame to get ready. */
  async isOfferAccepted() {
    if (offer?.over?.defaultPrevented || offer?.isEditable) return true;
    await nextFrame();
    return false;
  },
  /** Says whether the drop was taken. */
  endOffer() {
    const isTaken = offer?.isTaken ?? false;
    offer = null;
    for (const type of ['dragover', 'drop']) window.removeEventListener(type, followOffer, true);
    return isTaken;
  },
};
