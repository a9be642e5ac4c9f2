// A moment in a tab's life. Events are told to a script after they happen, so each must be placed before or after one.

/** @import { TabState } from './host.js' */

/** An event, with the number of its request or the name of its download. @typedef {{name: string, value: unknown, cause?: number | string}} TabEvent */

export class Moment {
  #unanswered;
  #downloads;

  /**
   * Without arguments, it is the moment before a new tab has done anything.
   * @param {TabState} [tab]
   * @param {string[]} [pendingDownloads]
   */
  constructor(tab, pendingDownloads = []) {
    this.moves = tab?.moves ?? 0;
    this.requests = tab?.requests ?? 0;
    this.#unanswered = tab?.unanswered ?? [];
    this.#downloads = [...pendingDownloads];
  }

  /** Up to this number, every request had its response. */
  get answered() {
    return Math.min(this.requests, ...this.#unanswered.map((number) => number - 1));
  }

  /** Whether an event came after this moment. Ask once for each. @param {TabEvent} event @returns {boolean} */
  precedes({ name, cause }) {
    if (typeof cause === 'number') {
      return cause > this.requests || (name === 'response' && this.#unanswered.includes(cause));
    }
    const place = cause === undefined ? -1 : this.#downloads.indexOf(cause);
    if (place >= 0) this.#downloads.splice(place, 1);
    return place < 0;
  }
}
