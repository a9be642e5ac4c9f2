// Waiting until the page has answered an action, and no longer.

import { countElements } from '../dom/dom.js';
import { activity } from '../track/activity.js';
import { askHook, timersLeft } from '../track/hook-client.js';
import { noteMutations, observer, observeTree } from '../track/records.js';

/** A page that has not changed for this long has answered. */
const QUIET_MS = 30;

/**
 * Starts to watch for an action's effects.
 * @param {boolean} loading The action is the page's own loading, which is under way.
 */
export function beginAction(loading) {
  observeTree(document);
  noteMutations(observer.takeRecords());
  if (!loading) askHook('begin');
  activity.acting = true;
  activity.began = activity.fresh = performance.now();
  activity.changes[1] = new WeakMap();
  return loading ? countElements() : 0;
}

/** @param {number} ms @returns {Promise<void>} */
function pause(ms) {
  return new Promise((done) => setTimeout(done, ms));
}

/** The next frame; a hidden or throttled page has none, so not for long. @returns {Promise<unknown>} */
export function nextFrame() {
  return Promise.race([new Promise(requestAnimationFrame), pause(50)]);
}

/** Milliseconds until the animations end that may bring something into sight or take it away. @returns {number} */
function animationsLeft() {
  let left = 0;
  for (const animation of document.getAnimations().slice(0, 100)) {
    const { effect } = animation;
    if (animation.playState !== 'running' || !(effect instanceof KeyframeEffect) || effect.pseudoElement) continue;
    const rest = Number(effect.getComputedTiming().endTime) - Number(animation.currentTime);
    const moves = effect
      .getKeyframes()
      .some((frame) =>
        Object.keys(frame).some((name) =>
          /^(opacity|transform|translate|scale|visibility|(max)?(height|width)|left|right|top|bottom)$/i.test(name),
        ),
      );
    if (moves && rest <= 600 && effect.target?.textContent?.trim()) left = Math.max(left, rest);
  }
  return left;
}

/**
 * Waits for the action's timers and animations, and then for quiet.
 * @param {{limit: number, longest: number, rest: number}} how `longest` is the longest timer worth waiting for, and
 *   `rest` how long ago the action last did something that the page may answer.
 * @returns {Promise<boolean>} Whether the page came to rest within the limit.
 */
export async function settle({ limit, longest, rest }) {
  const began = performance.now();
  let since = began - rest;
  for (let now = began; now - began < limit; now = performance.now()) {
    noteMutations(observer.takeRecords());
    const timers = now - began < 1500 ? Math.max(timersLeft(longest), animationsLeft()) : 0;
    if (timers > 0) since = now + Math.min(timers, 25);
    const left = Math.max(since, activity.fresh) + QUIET_MS - now;
    if (left <= 0) return true;
    await pause(Math.min(left, QUIET_MS));
  }
  return false;
}

export function endAction() {
  activity.acting = false;
  askHook('end');
}
