// Asking main/hook.js, in the page's own world, what it has seen. Without it, every answer is empty.

import { closedRoots } from '../dom/dom.js';
import { noteInternals } from '../dom/internals.js';
import { markRestyled, touch } from './records.js';

/** Elements that listen for a press. @type {WeakSet<Element>} */
export const listening = new WeakSet();
/** The drawings in which a shape does. @type {WeakSet<Element>} */
export const withListeningShapes = new WeakSet();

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
    const node = carriedBy(event);
    if (node instanceof ShadowRoot) return adoptRoot(node);
    if (!(node instanceof Element)) return;
    // A related target that is an element is the host of a root, to which the browser has retargeted it.
    if (!(event instanceof FocusEvent)) listening.add(node);
    if (node instanceof SVGElement && node.ownerSVGElement) withListeningShapes.add(node.ownerSVGElement);
    touch(node, true);
  });
  learnInternals();
}

/** Takes in the roles and states that custom elements have given themselves. Each follows its element. */
function learnInternals() {
  /** @type {EventTarget | null | undefined} */
  let host;
  askHook('internals', (event) => {
    if (!(event instanceof CustomEvent)) return void (host = carriedBy(event));
    if (!(host instanceof Element)) return;
    noteInternals(host, JSON.parse(event.detail));
    touch(host, true);
  });
}

/** @param {Event} event @returns {EventTarget | null | undefined} */
function carriedBy(event) {
  if (event instanceof SubmitEvent) return event.submitter;
  if (event instanceof FocusEvent) return event.relatedTarget;
  return event instanceof InputEvent ? event.getTargetRanges()[0]?.startContainer : null;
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

/** What the page may be waiting for, as main/hook-pending.js calls it. */
const SOURCES = ['socket', 'events', 'worker', 'body', 'work'];

/**
 * Whether the page still expects an answer that is worth waiting for, and what it has not had yet.
 * @param {number | null} sinceWrite How many ms ago the action's last write was answered, if it made one.
 * @param {boolean} [isBare] The page shows next to nothing.
 * @returns {{isAwaited: boolean, owed: string | null}}
 */
export function pendingAnswer(sinceWrite, isBare = false) {
  let answer = { left: 0, owed: '' };
  askHook(
    `pending ${JSON.stringify({ sinceWrite, isBare })}`,
    (event) => (answer = JSON.parse(/** @type {CustomEvent} */ (event).detail)),
  );
  return { isAwaited: answer.left > 0, owed: SOURCES.includes(answer.owed) ? answer.owed : null };
}
