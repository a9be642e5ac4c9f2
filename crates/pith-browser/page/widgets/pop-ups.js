// Closing what our own input has opened: a list, a calendar, a menu or a tooltip.

import { idOf, presentElement } from '../track/records.js';
import { hasKeyboard, isCalendar, layerOf, leaveField, popUpsOf, visitedField } from '../act/leave.js';
import { pointOn } from '../act/pointer.js';
import { shownText } from '../describe/hints.js';
import { closestOf, matchesCss, statesTrue } from '../dom/aria.js';
import { selectAll } from '../dom/dom.js';
import { boxOf, elementAt, fillsScreen, focusedElement, isPlainlySeen, isWithin } from '../dom/seen.js';
import { floats, outwardsFrom, widgetBoxOf } from '../dom/widget-box.js';
import { done, press } from './moves.js';

/** @import { Ending, Moves, Point } from './moves.js' */

/** A list is still open if any of its first so many options is there. */
const OPTIONS_WATCHED = 20;
/** In pixels from the edge of the window or of a layer: near enough for nothing to be drawn there. */
const MARGIN = 3;
/** The part of a layer's height that its list takes at least, unless the layer is a dialog that has a list in it. */
const LIST_SHARE = 0.6;
/** No page is nested more deeply than this around a field. */
const DEEPEST = 200;

const DIALOG = 'dialog,[role$=dialog i]';
const LISTS = '[role=listbox i],[role=menu i]';

/** @param {{left: number, top: number, right: number, bottom: number}} box @returns {Point[]} */
function cornersOf({ left, top, right, bottom }) {
  return [top + MARGIN, bottom - MARGIN].flatMap((y) => [left + MARGIN, right - MARGIN].map((x) => ({ x, y })));
}

function windowCorners() {
  const { clientWidth, clientHeight } = document.documentElement;
  return cornersOf({ left: 0, top: 0, right: clientWidth, bottom: Math.min(clientHeight, innerHeight) });
}

/** A point of the backdrop that a pop-up has laid over an element, if it has. @param {Element} el @returns {Point | undefined} */
function backdropOver(el) {
  const cover = pointOn(widgetBoxOf(el));
  return windowCorners().find(({ x, y }) => {
    const top = elementAt(x, y);
    const isBackdrop = top !== null && floats(top) && fillsScreen(top) && !isWithin(el, top);
    // A dialog's own backdrop lies under the element.
    return isBackdrop && cover instanceof Element && (cover === top || layerOf(cover, el) !== null) && isOver(top, el);
  });
}

/** @param {Element} layer @param {Element} el @returns {boolean} */
function isOver(layer, el) {
  const { x, y, width, height } = boxOf(widgetBoxOf(el));
  const stack = document.elementsFromPoint(x + width / 2, y + height / 2);
  const under = stack.findIndex((other) => isWithin(el, other) || isWithin(other, el));
  return stack.includes(layer) && (under < 0 || stack.indexOf(layer) < under);
}

/**
 * Tells the page of a press on the empty ground around an element. A real press would need a point that works nothing,
 * and one outside a dialog would close that too.
 * @param {Element} el
 * @returns {Moves}
 */
function* pressBeside(el) {
  const around = outwardsFrom(widgetBoxOf(el), DEEPEST).slice(1);
  const layer = around.findIndex((outer) => matchesCss(outer, DIALOG) || floats(outer));
  const inLayer = layer < 0 ? around : around.slice(0, layer);
  const ground = inLayer.find((outer) => matchesCss(outer, 'form')) ?? (layer < 0 ? document.body : inLayer.at(-1));
  if (!ground) return;
  yield { notePress: idOf(ground) };
  const init = { bubbles: true, cancelable: true, composed: true, view: window, pointerType: 'mouse', detail: 1 };
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) {
    ground.dispatchEvent(new PointerEvent(type, init));
  }
}

/**
 * Tries each way of closing a pop-up, the gentlest first: Escape takes a choice back in many widgets.
 * @param {Element} el What it was opened by, or lies over.
 * @param {() => boolean} isOpen
 * @returns {Moves}
 */
function* close(el, isOpen) {
  if (isOpen() && focusedElement() !== document.body) {
    yield 'blur';
    yield 'pause';
  }
  if (!el.isConnected || !isOpen()) return;
  const backdrop = backdropOver(el);
  if (backdrop) yield { clickAt: backdrop };
  else yield* pressBeside(el);
  yield 'pause';
  // In a dialog, Escape may close that too, with all that was entered.
  if (isOpen() && !closestOf(el, DIALOG)) {
    yield press('Escape');
    yield 'pause';
  }
}

/** Leaves a field, closes what it has opened, and waits for the page. @param {Element} el @returns {Moves} */
export function* leaveAndClose(el) {
  const opened = popUpsOf(el);
  if (hasKeyboard(el)) yield 'blur';
  leaveField(el);
  yield 'pause';
  yield* close(el, () => opened.some(isPlainlySeen));
}

/**
 * @param {Element} el
 * @param {number[] | null} optionIds The options that its list has shown, if that is what it opened.
 * @returns {Moves<Ending>}
 */
export function* closePopUp(el, optionIds) {
  const options = (optionIds ?? []).slice(0, OPTIONS_WATCHED).flatMap((id) => presentElement(id) ?? []);
  yield 'pause';
  const isExpanded = () => optionIds !== null && statesTrue(el, 'aria-expanded');
  const opened = optionIds?.length ? options : popUpsOf(el);
  const isOpen = () => opened.some(isPlainlySeen) || (isExpanded() && popUpsOf(el).length > 0);
  yield* close(el, isOpen);
  const point = optionIds && el.isConnected && isOpen() ? pointOn(el) : null;
  if (point && !(point instanceof Element)) yield { clickAt: point };
  return done();
}

/** Whether what covers an element is a pop-up, or the backdrop of one. @param {Element} cover @param {Element} el */
function isPopUp(cover, el) {
  const layer = layerOf(cover, el);
  const field = visitedField();
  if (
    layer &&
    ((field && popUpsOf(field).includes(layer)) ||
      (isCalendar(layer) && !closestOf(cover, '[aria-modal=true i],:modal')))
  )
    return true;
  const isBackdrop = !layer && (isWithin(el, cover) || !shownText(cover, 1));
  return selectAll(document, LISTS).some((list) => {
    const own = isPlainlySeen(list) ? layerOf(list, el) : null;
    return own !== null && (own === layer || isBackdrop) && boxOf(list).height >= boxOf(own).height * LIST_SHARE;
  });
}

/** Uncovers an element, if what covers it is only there because of earlier input. @param {Element} el @returns {Moves<Ending>} */
export function* clearWay(el) {
  const coverNow = () => {
    const found = el.isConnected ? pointOn(el) : null;
    return found instanceof Element ? found : null;
  };
  const first = coverNow();
  const layer = first && layerOf(first, el);
  const home = layerOf(el, null);
  if (layer && document.querySelector(':hover')) {
    // The element may itself be in a menu that stays only under the pointer.
    const corners = home?.matches(':hover') ? cornersOf(boxOf(home)) : windowCorners();
    const away = corners.find(({ x, y }) => {
      const top = elementAt(x, y);
      return top !== null && !isWithin(top, layer) && getComputedStyle(top).cursor !== 'pointer';
    });
    if (away) {
      yield { pointAt: away };
      yield 'pause';
    }
  }
  const cover = coverNow();
  if (cover && !closestOf(el, LISTS) && isPopUp(cover, el)) yield* close(el, () => coverNow() !== null);
  return done();
}
