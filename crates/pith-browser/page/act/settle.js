// Waiting until the page has answered an action, and no longer.

import { countElements } from '../dom/dom.js';
import { register } from '../registry.js';
import { activity } from '../track/activity.js';
import { runningAnimations } from '../track/animations.js';
import { askHook, pendingAnswer, timersLeft } from '../track/hook-client.js';
import { noteMutations, observer, observeTree } from '../track/records.js';
import { hasUntoldMessage, tellMessages, watchMessages } from './messages.js';
import { countSpinners, isBare, isBlank, saysItIsWorking, watchWords } from './progress.js';

/** A page that has not changed for this long has answered: it is two frames, in which a framework draws. */
const QUIET_MS = 30;
/** A hidden or throttled page draws no frames, so one is waited for only this long. */
const LONGEST_FRAME_MS = 50;
/** Menus and dialogs open within this time. A longer animation is decoration. */
const LONGEST_ANIMATION_MS = 600;
/** Asking for an animation's keyframes is slow, and a page with more than so many is decorated throughout. */
const MOST_ANIMATIONS = 100;
/** Timers and animations are waited for only this long in all, since one may start the next without end. */
const TIMERS_AWAITED_MS = 1500;
/** While a timer is pending, the page is looked at again this soon: the timer may be cleared. */
const TIMER_POLL_MS = 25;
/** The properties whose animation may bring something into sight or take it away. */
const REVEALING = /^(opacity|transform|translate|scale|visibility|(max)?(height|width)|left|right|top|bottom)$/i;

/** What the page showed when it was last waited for. It is not waited out twice. */
const leftShowing = { spinners: 0, blank: false };
/** The last action was the page's own loading. */
let isLoading = false;

/**
 * Starts to watch for an action's effects.
 * @param {boolean} loading The action is the page's own loading, which is under way.
 */
export function beginAction(loading) {
  observeTree(document);
  noteMutations(observer.takeRecords());
  if (!loading) {
    askHook('begin');
    watchMessages();
    leftShowing.spinners &&= countSpinners();
  }
  watchWords();
  isLoading = loading;
  activity.acting = true;
  activity.began = activity.fresh = performance.now();
  activity.changes[1] = new WeakMap();
  return loading ? countElements() : 0;
}

/** @param {number} ms @returns {Promise<void>} */
function pause(ms) {
  return new Promise((done) => setTimeout(done, ms));
}

/** The next frame. @returns {Promise<unknown>} */
export function nextFrame() {
  return Promise.race([new Promise(requestAnimationFrame), pause(LONGEST_FRAME_MS)]);
}

/** Whether it has text, or a slot that shows some. @param {Element} el @returns {boolean} */
function holdsText(el) {
  const slots = el instanceof HTMLSlotElement ? [el] : [...el.querySelectorAll('slot')];
  return [el, ...slots.flatMap((slot) => slot.assignedNodes({ flatten: true }))].some((node) =>
    node.textContent?.trim(),
  );
}

/** Milliseconds until the animations end that may bring something into sight or take it away. @returns {number} */
function animationsLeft() {
  let left = 0;
  for (const effect of runningAnimations().slice(0, MOST_ANIMATIONS)) {
    if (effect.pseudoElement) continue;
    const { endTime, localTime } = effect.getComputedTiming();
    const remaining = Number(endTime) - Number(localTime);
    const reveals = effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => REVEALING.test(name)));
    if (reveals && remaining <= LONGEST_ANIMATION_MS && effect.target && holdsText(effect.target)) {
      left = Math.max(left, remaining);
    }
  }
  return left;
}

/** What the page shows in place of its answer, if that is new. @returns {'start' | 'spinner' | null} */
function signOfWork() {
  if (window === top && !leftShowing.blank && isBlank()) return 'start';
  return countSpinners() > leftShowing.spinners || saysItIsWorking(isLoading) ? 'spinner' : null;
}

/**
 * Waits for the action's timers, animations and answers, and then for quiet. It is interrupted by a message, which
 * would be lost if the page went elsewhere.
 * @param {{limit: number, longestTimer: number, idleFor: number, sinceWrite: number | null}} how All in ms. `idleFor`
 *   is how long ago the action last did something that the page may answer, and `sinceWrite` how long ago its last
 *   write was answered.
 * @returns {Promise<{end: 'quiet' | 'changing' | 'interrupted', owed: string | null, messages: ReturnType<typeof tellMessages>}>}
 *   `owed` is what had not come when the wait ended.
 */
export async function settle({ limit, longestTimer, idleFor, sinceWrite }) {
  const began = performance.now();
  let since = began - idleFor;
  /** @type {string | null} */
  let owed = null;
  for (let now = began; now - began < limit; now = performance.now()) {
    noteMutations(observer.takeRecords());
    const timers = now - began < TIMERS_AWAITED_MS ? Math.max(timersLeft(longestTimer), animationsLeft()) : 0;
    const answer = pendingAnswer(sinceWrite === null ? null : sinceWrite + now - began, isBare());
    owed = answer.owed;
    if (timers > 0) since = now + Math.min(timers, TIMER_POLL_MS);
    if (answer.isAwaited) since = now + TIMER_POLL_MS;
    let left = Math.max(since, activity.fresh) + QUIET_MS - now;
    if (left <= 0) {
      const sign = signOfWork();
      if (!sign) {
        leftShowing.blank &&= isBlank();
        return { end: 'quiet', owed, messages: tellMessages() };
      }
      [owed, left] = [sign, QUIET_MS];
    }
    if (hasUntoldMessage()) return { end: 'interrupted', owed, messages: tellMessages() };
    await pause(Math.min(left, QUIET_MS));
  }
  owed = signOfWork() ?? owed;
  Object.assign(leftShowing, { spinners: countSpinners(), blank: isBlank() });
  return { end: 'changing', owed, messages: tellMessages() };
}

/**
 * For how many ms the page has stood still. It has not while it works or expects an answer.
 * @returns {{still: number, owed: string | null}}
 */
function stillness() {
  noteMutations(observer.takeRecords());
  const owed =
    pendingAnswer(null).owed ?? (isBlank() ? 'start' : countSpinners() || saysItIsWorking(true) ? 'spinner' : null);
  return { still: performance.now() - activity.unexplained, owed };
}

/** @returns {number} When the page last changed. */
export function lastChange() {
  noteMutations(observer.takeRecords());
  return activity.latest;
}

/** Whether anything has changed, or a timer has been set, since the action began. @returns {boolean} */
function isTouched() {
  noteMutations(observer.takeRecords());
  return activity.fresh > activity.began || timersLeft(TIMERS_AWAITED_MS) > 0;
}

register({ isBlank, isTouched, stillness });

export function endAction() {
  activity.acting = false;
  askHook('end');
}
