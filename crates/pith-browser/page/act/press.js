// Following a press from the pointer's arrival to the click, so that the element gets all of it or nothing else does.

import { isDisabled, matchesCss, resetAria } from '../dom/aria.js';
import { reaches } from '../dom/reach.js';
import { checkVisibility, elementAt, isWithin } from '../dom/seen.js';
import { elementOf } from '../track/records.js';
import { surfaceOf } from './pointer.js';
import { isSameRecord, keepsTexts, recordAround, successorOf, textsOf } from './record.js';
import { nextFrame } from './settle.js';

/** A guard that nobody ends, as when its call is cancelled, lets presses through again after this long. */
const GUARD_MS = 5000;

const MOVE_EVENTS = ['pointerover', 'pointermove', 'mousemove'];
/** A field that is left gets `change` before `blur`. */
const LEAVE_EVENTS = ['change', 'blur'];
const DOWN_AND_UP_EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup'];
const CLICK_EVENTS = ['click', 'dblclick', 'auxclick', 'contextmenu'];

/** Controls that work by their click alone. One that opens something often does so as soon as it is pressed. */
const PLAIN_BUTTON =
  ':is(button,a[href],input,[role=button i],[role=link i],[role=checkbox i],[role=switch i])' +
  ':not([aria-haspopup],[aria-expanded],[role=option i],[role=combobox i],input:read-write)';

/**
 * - `none`: no press was heard.
 * - `hit`: the element got it.
 * - `missed`: it got no click, and can be pressed again.
 * - `gone`: it got no click, and has left or stands for another record.
 * - `disabled`: the press itself disabled it.
 * - `moved`: it was pressed, and was elsewhere or drawn anew by the release.
 * @typedef {'none' | 'hit' | 'missed' | 'gone' | 'disabled' | 'moved'} Outcome
 */

/**
 * @typedef {object} Press
 * @property {number} id
 * @property {Element} el
 * @property {number} until
 * @property {boolean} checksRecord The record is still to be compared with its note.
 * @property {Outcome} outcome
 * @property {string[]} swallows The events that the page must not get.
 * @property {{event: MouseEvent, target: Element} | null} down
 * @property {boolean} hasLeftField The element was still usable when the press took the focus from something else.
 * @property {string[]} textsOnLeaving The texts of its record then, unless that holds the field too.
 * @property {number} releases
 * @property {boolean} isBarred The pointer had the shape for "not allowed" when it pressed.
 */

/** @type {Press | null} */
let press = null;

/** @param {Element} el @param {MouseEvent} event */
function isUnderPointer(el, event) {
  const top = elementAt(event.clientX, event.clientY);
  return top !== null && reaches(top, el);
}

/** Widgets that are disabled only by a class show it in this way. @param {MouseEvent} event @returns {boolean} */
function showsBarred(event) {
  const top = elementAt(event.clientX, event.clientY);
  return top !== null && getComputedStyle(top).cursor === 'not-allowed';
}

/** Done as the pointer arrives, since a row may change its texts in answer to that. @param {Press} press */
function compareRecord(press) {
  if (press.checksRecord && !isSameRecord(press.id)) {
    press.outcome = 'gone';
    press.swallows = [...DOWN_AND_UP_EVENTS, ...CLICK_EVENTS];
  }
  press.checksRecord = false;
}

/** @param {Press} press @param {Event} event */
function noteLeaving(press, event) {
  const { el, down } = press;
  const left = event.composedPath()[0];
  // While the press is still being dispatched, it is the element's own handler that moves the focus.
  if (!down || down.event.eventPhase !== Event.NONE || press.hasLeftField || press.releases) return;
  if (!(left instanceof Element) || !isUnderPointer(el, down.event) || matchesCss(el, ':disabled')) return;
  press.hasLeftField = true;
  const record = recordAround(el);
  if (!isWithin(left, record)) press.textsOnLeaving = textsOf(record, el);
}

/**
 * What has become of the element between the press and its release. One that has left or is covered has mostly
 * answered the press itself, as an option or a drop-down does, unless leaving a field did that to it.
 * @param {Press} press
 * @param {MouseEvent} release
 * @returns {Outcome}
 */
function judgeRelease({ id, el, down, hasLeftField, textsOnLeaving }, release) {
  const needsClick = hasLeftField && matchesCss(el, PLAIN_BUTTON);
  const now = successorOf(id);
  if (!now) return needsClick ? 'gone' : 'hit';
  if (needsClick && now === el && !keepsTexts(textsOnLeaving, textsOf(recordAround(el), el))) return 'gone';
  resetAria();
  if (needsClick && isDisabled(now)) return 'missed';
  if (matchesCss(now, ':disabled')) return 'disabled';
  const isCaptured = isWithin(/** @type {Node} */ (release.composedPath()[0]), now);
  if (isCaptured || isUnderPointer(now, release)) return down?.target.isConnected ? 'hit' : 'moved';
  const { part, boxes } = surfaceOf(now);
  const isShown = boxes.length > 0 && checkVisibility.call(part, { visibilityProperty: true });
  const { clientX: x, clientY: y } = release;
  const isCovered = boxes.some((box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom);
  if (isShown && !isCovered) return 'moved';
  return needsClick ? 'missed' : 'hit';
}

/** @param {Event} event */
function follow(event) {
  if (!press || !event.isTrusted || performance.now() > press.until) return;
  if (LEAVE_EVENTS.includes(event.type)) return noteLeaving(press, event);
  compareRecord(press);
  if (MOVE_EVENTS.includes(event.type) || !(event instanceof MouseEvent)) return;

  if (press.outcome === 'none') {
    press.outcome = isUnderPointer(press.el, event) ? 'hit' : 'missed';
    press.isBarred = showsBarred(event);
    if (press.outcome === 'missed') press.swallows = [...DOWN_AND_UP_EVENTS, ...CLICK_EVENTS];
  }
  const isPressing = event.type === 'pointerdown' || event.type === 'mousedown';
  if (isPressing && press.outcome === 'hit' && !press.releases) {
    press.down = { event, target: press.down?.target ?? /** @type {Element} */ (event.composedPath()[0]) };
  }
  if (event.type === 'pointerup' && event.button === 0 && ++press.releases === 1 && press.outcome === 'hit') {
    press.outcome = judgeRelease(press, event);
    // What has heard the press must hear its end too, or it would stay held.
    if (press.outcome === 'moved') press.swallows = [...DOWN_AND_UP_EVENTS, ...CLICK_EVENTS];
    else if (press.outcome !== 'hit') press.swallows = CLICK_EVENTS;
  }
  if (press.swallows.includes(event.type)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

const FOLLOWED_EVENTS = [...MOVE_EVENTS, ...LEAVE_EVENTS, ...DOWN_AND_UP_EVENTS, ...CLICK_EVENTS];

/**
 * Follows the next press, which is meant for an element that was aimed at.
 * @param {{id: number, checksRecord: boolean}} how
 */
export function guard({ id, checksRecord }) {
  press = {
    id,
    el: elementOf(id),
    until: performance.now() + GUARD_MS,
    checksRecord,
    outcome: 'none',
    swallows: [],
    down: null,
    hasLeftField: false,
    textsOnLeaving: [],
    releases: 0,
    isBarred: false,
  };
  for (const type of FOLLOWED_EVENTS) window.addEventListener(type, follow, true);
}

/** @returns {Press | null} */
function endGuard() {
  const ended = press;
  press = null;
  for (const type of FOLLOWED_EVENTS) window.removeEventListener(type, follow, true);
  return ended;
}

/**
 * Sends an event of the left button at the middle of an element, and says whether the page let it take its course.
 * @param {Element} target
 * @param {string} type
 * @param {number} detail Which press in a row it is.
 * @param {MouseEvent} [like] The real event whose modifier keys it has.
 */
function sendMouse(target, type, detail, like) {
  const [box] = surfaceOf(target).boxes;
  const init = {
    bubbles: true,
    cancelable: true,
    composed: true,
    view: window,
    detail,
    buttons: type.endsWith('down') ? 1 : 0,
    clientX: box ? box.x + box.width / 2 : 0,
    clientY: box ? box.y + box.height / 2 : 0,
    altKey: like?.altKey,
    ctrlKey: like?.ctrlKey,
    metaKey: like?.metaKey,
    shiftKey: like?.shiftKey,
    pointerId: like instanceof PointerEvent ? like.pointerId : 1,
    pointerType: 'mouse',
    isPrimary: true,
  };
  return target.dispatchEvent(type.startsWith('pointer') ? new PointerEvent(type, init) : new MouseEvent(type, init));
}

/**
 * Ends the guard, and says what became of the press. An element that has moved is given the rest of its click here:
 * a second press would work twice one that answers to being pressed.
 * @returns {Outcome | 'barred'}
 */
export function landed() {
  const ended = endGuard();
  if (!ended) return 'hit';
  const { id, outcome, down, releases } = ended;
  if (outcome === 'hit' && down && !releases && down.event.button === 0 && matchesCss(ended.el, ':disabled')) {
    // Firefox sends no release to a disabled control.
    return ended.hasLeftField ? 'missed' : 'disabled';
  }
  if (outcome === 'hit' && ended.isBarred) return 'barred';
  if (outcome !== 'moved' || !down) return outcome;
  const target = down.target.isConnected ? down.target : successorOf(id);
  if (!target) return 'gone';
  for (const type of ['pointerup', 'mouseup', 'click']) sendMouse(target, type, 1, down.event);
  if (releases > 1) {
    for (const type of [...DOWN_AND_UP_EVENTS, 'click', 'dblclick']) sendMouse(target, type, 2, down.event);
  }
  return 'hit';
}

/** Clicks an element without the browser, while a prompt keeps real input from the page. @param {number} id */
export function clickByScript(id) {
  endGuard();
  const el = elementOf(id);
  sendMouse(el, 'pointerdown', 1);
  if (sendMouse(el, 'mousedown', 1) && el instanceof HTMLElement) el.focus();
  for (const type of ['pointerup', 'mouseup', 'click']) sendMouse(el, type, 1);
}

let hasHeardMove = false;

/** @param {Event} event */
function hearMove(event) {
  hasHeardMove ||= event.isTrusted;
}

export function listenForMove() {
  hasHeardMove = false;
  for (const type of MOVE_EVENTS) window.addEventListener(type, hearMove, true);
}

/** Whether the pointer has moved since `listenForMove`. Moves are dispatched with the next frame. */
export async function heardMove() {
  if (!hasHeardMove) await nextFrame().then(nextFrame);
  for (const type of MOVE_EVENTS) window.removeEventListener(type, hearMove, true);
  return hasHeardMove;
}
