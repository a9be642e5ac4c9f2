// Asking main/hook.js, in the page's own world, what it has seen. Without it, every answer is empty.

import { closedRoots } from '../dom/dom.js';
import { markRestyled, touch } from './records.js';

/** Elements that listen for a press. @type {WeakSet<Element>} */
export const listening = new WeakSet();

/**
 * Sends the hook a question, and hands over each event of its answer.
 * @param {string | number} detail
 * @param {(event: Event) => void} [take]
 */
export function askHook(detail, take = () => {}) {
  window.addEventListener(`${hookChannel}!`, take);
  window.dispatchEvent(new CustomEvent(hookChannel, { detail }));
  window.removeEventListener(`${hookChannel}!`, take);
}

/** Takes in the listeners, shadow roots and styles that are new since the last time. */
export function learnFromHook() {
  askHook('nodes', (event) => {
    if (event instanceof CustomEvent) return markRestyled();
    const node =
      event instanceof SubmitEvent
        ? event.submitter
        : event instanceof InputEvent && event.getTargetRanges()[0]?.startContainer;
    if (node instanceof ShadowRoot) adoptRoot(node);
    else if (node instanceof Element) touch((listening.add(node), node), true);
  });
}

/** @param {ShadowRoot} root */
export function adoptRoot(root) {
  closedRoots.set(root.host, root);
  touch(root.host, true);
}

/**
 * Milliseconds until the timers that the action set, of at most `longest`, have run.
 * @param {number} longest
 * @returns {number}
 */
export function timersLeft(longest) {
  let left = 0;
  askHook(longest, (event) => (left = Number(/** @type {CustomEvent} */ (event).detail) || 0));
  return Math.min(left, longest);
}
