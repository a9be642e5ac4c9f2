// Where a locator looks. It waits here, by asking the page again and again, so that several can wait at once and a script
// can be paused between any two requests. Only then is the action sent.

import { ActionError } from './host.js';
import { Patience } from './operation.js';
import { Finder } from './selectors.js';
import { withNumbers } from './values.js';

/** @import { Tab } from './tab.js' */

/**
 * @typedef {{timeout?: number}} Timed
 * @typedef {{count: number, isVisible: boolean, isUsable: boolean, values: any[]}} Found
 */

/** One of our refs at the start of a selector, and what follows it. */
const REF = /^\s*(?:aria-ref=|ref=)?\[?((?:f\d+)?e\d+)\]?\s*(?:>>(.*))?$/s;
export const ENTER_FRAME = 'internal:control=enter-frame';
/** The start of a selector that stands for one element, wherever that goes. */
const HANDLE = /^internal:element=\d+:\d+( >> internal:control=enter-frame >> internal:element=\d+:\d+)*/;
/** In ms: how long a cover is waited for to go. A spinner goes by then, and a dialog never goes by itself. */
export const MOST_COVERED = 5000;

/** @type {Record<string, (found: Found) => boolean>} */
const STATES = {
  attached: (found) => found.count > 0,
  detached: (found) => found.count === 0,
  visible: (found) => found.isVisible,
  hidden: (found) => !found.isVisible,
};

/** @param {string[]} parts @returns {string} */
export function chain(...parts) {
  return parts.filter(Boolean).join(' >> ');
}

/**
 * The session's call of a function in the page.
 * @param {unknown} source
 * @param {unknown} argument
 */
export function callOf(source, argument) {
  const seen = new Set([argument]);
  for (const value of seen) {
    if (value instanceof Finder) {
      throw new TypeError(
        'an element cannot stand in an argument; use element.evaluate((el, argument) => …, argument)',
      );
    }
    if (typeof value === 'object' && value) for (const inner of Object.values(value)) seen.add(inner);
  }
  return { source: String(source), argument };
}

/** Where a locator looks. */
export class Query {
  /**
   * @param {Tab} tab
   * @param {string | null} root A ref, or another of our own targets, inside which the selector looks.
   * @param {string} selector
   */
  constructor(tab, root, selector) {
    this.tab = tab;
    this.root = root;
    this.selector = selector;
  }

  /** @param {string} selector @returns {Query} */
  extended(selector) {
    const ref = !this.root && !this.selector && REF.exec(selector);
    if (ref) return new Query(this.tab, ref[1], ref[2]?.trim() ?? '');
    return new Query(this.tab, this.root, chain(this.selector, selector));
  }

  /** This, unless the client has given another target on resuming. @param {string | null} target */
  or(target) {
    return target === null ? this : new Query(this.tab, target, '');
  }

  /** The session's target. @param {number} timeout */
  target(timeout) {
    if (this.root && !this.selector) return this.root;
    return { locator: { kind: 'css', value: this.selector }, timeout_ms: Math.max(Math.round(timeout), 1) };
  }

  /**
   * Asks once.
   * @param {string | object} property
   * @param {'any' | 'all' | 'at_most_one' | 'one'} matches How many must match, and whose property is read.
   * @returns {Promise<Found>}
   */
  look(property, matches) {
    return this.tab.ask({ query: { target: this.target(0), property, matches } }, this.root);
  }

  /** Fails if it starts from a handle whose element has left. That nothing is in it would not be true. */
  async #checkHandle() {
    const handle = HANDLE.exec(this.selector)?.[0];
    if (handle && !(await new Query(this.tab, null, handle).look('nothing', 'any')).count) {
      throw new ActionError('the element of this handle has left the page; a locator finds what is there now', {});
    }
  }

  /** As `look`, where a match is needed. @param {Parameters<Query['look']>} what @returns {Promise<Found>} */
  async #seek(...what) {
    const found = await this.look(...what);
    if (!found.count) await this.#checkHandle();
    return found;
  }

  /** A query for each match, which stays with that element as a handle does. @returns {Promise<Query[]>} */
  async handles() {
    const { values } = await this.#seek('handle', 'all');
    return values.map((selector) => new Query(this.tab, null, selector));
  }

  /**
   * Waits until the one match is in a state, and gives it as a handle if it is there.
   * @param {Timed & {state?: string}} options
   * @returns {Promise<Query | null>}
   */
  async waitFor({ state = 'visible', timeout }) {
    const holds = STATES[state];
    if (!holds) throw new TypeError(`the state is one of ${Object.keys(STATES).join(', ')}`);
    const isToCome = state === 'visible' || state === 'attached';
    const patience = new Patience(timeout ?? this.tab.timeout);
    do {
      const found = await this.look('handle', 'at_most_one');
      if (holds(found)) return isToCome ? new Query(this.tab, null, found.values[0]) : null;
    } while (await patience.pause());
    // If nothing matches, this says what comes near.
    if (isToCome) await this.look('nothing', 'one');
    throw patience.timedOut(`${this} is not ${state}`);
  }

  /**
   * Waits for the one match, and reads a property of it.
   * @param {string | object} property
   * @param {Timed | undefined} options
   */
  async read(property, options) {
    const patience = new Patience(options?.timeout ?? this.tab.timeout);
    do {
      const { count, values } = await this.#seek(property, 'at_most_one');
      if (count > 0) return values[0];
    } while (await patience.pause());
    return (await this.look(property, 'one')).values[0];
  }

  /**
   * Waits until the one match can be used. Gives the time that is left; if none is, the action says what is wrong.
   * @param {Timed | undefined} options
   * @param {(found: Found) => boolean} isReady
   */
  async wait(options, isReady) {
    const patience = new Patience(options?.timeout ?? this.tab.timeout);
    // The session waits for a target of its own kind.
    if (!this.selector) return patience.left;
    while (!isReady(await this.#seek('nothing', 'at_most_one')) && (await patience.pause()));
    return Math.min(patience.left, MOST_COVERED);
  }

  /** Has the session work the one match. @param {object | string} operation @param {number} timeout */
  operate(operation, timeout) {
    return this.tab.act({ on: { target: this.target(timeout), operation } }, this.root);
  }

  /**
   * The session's call of a function on the matches.
   * @param {unknown} source
   * @param {unknown} argument
   * @param {'one' | 'all'} matches
   */
  callOn(source, argument, matches) {
    return { ...callOf(source, argument), elements: [this.target(0), matches] };
  }

  /** Runs a function in the page's own world. @param {Parameters<Query['callOn']>} given */
  async call(...given) {
    await this.#checkHandle();
    return withNumbers(await this.tab.act({ call: this.callOn(...given) }, this.root));
  }

  toString() {
    return chain(this.root ?? '', this.selector.replaceAll('internal:', ''));
  }
}
