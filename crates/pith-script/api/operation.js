// One call of a method that waits or acts: where in the script it was made, and how it is tried again on resuming.

import { clock, sleep, timerErrors } from './clock.js';
import { ActionError, host, isWaiting } from './host.js';

/** In ms: the longest that anything is waited for unless the script says otherwise, as in Playwright. */
export const LONGEST_WAIT = 30000;
/** In ms. The pause between tries grows from the first to the second, so that a long wait does not keep the page busy. */
const SHORTEST_PAUSE = 10;
const LONGEST_PAUSE = 100;

/**
 * @typedef {object} Failure
 * @property {string} method
 * @property {string} stack Of the call.
 * @property {number} operation Its number.
 * @property {number} inputs As `host` had it when it failed.
 * @property {number} changes The same.
 */

/** @type {WeakMap<object, Failure>} */
export const failures = new WeakMap();
/** The errors of actions, until the script is seen to have handled them. @type {Set<{isUnhandled?: boolean}>} */
const actionErrors = new Set();
/** The actions under way. @type {Set<Promise<unknown>>} */
const actions = new Set();
/** The operations to try again, each with a target in place of its own. @type {[number, string | null][]} */
let retries = [];
let lastOperation = 0;
/** How many actions have been started, and how many operations other than waits are under way. */
export const progress = { actionsStarted: 0, underWay: 0 };

/** @param {typeof retries} given */
export function setRetries(given) {
  retries = given;
}

/** The line of the script in a stack. @param {unknown} stack @returns {number | undefined} */
export function lineIn(stack) {
  const line = /[( ]script:(\d+)/.exec(String(stack))?.[1];
  return line ? Number(line) : undefined;
}

/**
 * Does something that only waits or reads.
 * @template T
 * @param {string} method
 * @param {(target: string | null) => Promise<T>} work It is given a target if the client has corrected one.
 * @returns {Promise<T>}
 */
export async function operation(method, work) {
  const { stack = '' } = new Error();
  const number = ++lastOperation;
  const counts = Number(!method.startsWith('wait'));
  for (let target = /** @type {string | null} */ (null); ;) {
    try {
      progress.underWay += counts;
      return await work(target);
    } catch (error) {
      const retry = retries.findIndex(([operation]) => operation === number);
      if (retry < 0) {
        const failure = { method, stack, operation: number, inputs: host.inputs, changes: host.changes };
        if (error instanceof Error && !failures.has(error)) failures.set(error, failure);
        throw error;
      }
      target = retries.splice(retry, 1)[0][1] ?? target;
      if (error instanceof ActionError && error.fault.isDone) return /** @type {T} */ (undefined);
    } finally {
      progress.underWay -= counts;
    }
  }
}

/**
 * Does something to the page. The script does not end before it has, even if nothing awaits it.
 * @template T
 * @param {string} method
 * @param {(target: string | null) => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function action(method, work) {
  progress.actionsStarted++;
  const working = operation(method, work);
  actions.add(working);
  try {
    return await working;
  } catch (error) {
    for (const earlier of actionErrors) if (!earlier.isUnhandled) actionErrors.delete(earlier);
    if (error instanceof Error) actionErrors.add(/** @type {object} */ (error));
    throw error;
  } finally {
    actions.delete(working);
  }
}

/** @returns {boolean} */
export function isActing() {
  return actions.size > 0;
}

/** Waits for the actions that nothing awaited, and throws if one of them failed. */
export async function finishActions() {
  // What follows an action in a function that nothing awaits starts only in a later job.
  while (isWaiting() || actions.size > 0 || actionErrors.size > 0) {
    await Promise.allSettled(actions);
    await sleep(0);
    for (const error of actionErrors) if (error.isUnhandled) throw error;
    actionErrors.clear();
  }
  if (timerErrors.length) throw timerErrors[0];
}

/** The time that something has to come true. */
export class Patience {
  #began = clock.active;
  #lastBusy = clock.active;
  #timeout;

  /** @param {number | undefined} timeout In ms. Without one, a page at rest gets the user's timeout for actions. */
  constructor(timeout) {
    this.#timeout = timeout === 0 ? Infinity : timeout;
  }

  get elapsed() {
    return Math.round(clock.active - this.#began);
  }

  /** In ms. @returns {number} */
  get left() {
    if (host.state.isBusy) this.#lastBusy = clock.active;
    const atRest = this.#lastBusy - this.#began + host.state.timeout;
    const limit = this.#timeout ?? Math.min(atRest, Math.max(LONGEST_WAIT, host.state.timeout));
    return Math.max(limit - this.elapsed, 0);
  }

  /** Pauses before another try, or gives false if time is up. @returns {Promise<boolean>} */
  async pause() {
    if (this.left <= 0) return false;
    await sleep(Math.min(Math.max(this.elapsed / 4, SHORTEST_PAUSE), LONGEST_PAUSE));
    return true;
  }

  /** @param {string} what @returns {ActionError} */
  timedOut(what) {
    return new ActionError(`${what} after ${this.elapsed} ms`, { isTimeout: true });
  }

  /**
   * Tries until there is a result.
   * @template T
   * @param {() => string} missing What is wrong if there is none.
   * @param {() => Promise<T | undefined | null | false>} attempt
   * @returns {Promise<T>}
   */
  async until(missing, attempt) {
    do {
      const result = await attempt();
      if (result) return result;
    } while (await this.pause());
    throw this.timedOut(missing());
  }
}
