// Requests to the host, one at a time, and what its last answer said of the browser.

import { toJson } from './values.js';

/**
 * @typedef {{kind: string, message: string, default: string}} DialogState
 * @typedef {object} TabState
 * @property {string} id
 * @property {string} url
 * @property {number} moves How often its address has changed.
 * @property {number} requests How many requests it has made.
 * @property {number[]} unanswered The numbers of those that still wait for their response.
 * @typedef {object} State
 * @property {TabState[]} tabs
 * @property {string | null} current The tab that the rest is about.
 * @property {DialogState | null} dialog
 * @property {boolean} isDialogAnswered The request answered a dialog, so one that is open is another.
 * @property {boolean} hasChooser
 * @property {boolean} isBusy It is loading, or waits for a server.
 * @property {string} stage How far it has loaded, by Playwright's names.
 * @property {string[]} pendingDownloads The names of those that have begun, and have not been told of.
 * @property {{width: number, height: number} | null} viewport
 * @property {{name: string, path: string | null}[]} downloads Those that ended since the last answer.
 * @property {{id: string, url: string}[]} closedPopups Those that opened and closed again since the last answer.
 * @property {number} timeout The user's timeout for actions, in ms.
 * @typedef {{message: string, id: number, isTimeout: boolean, isDone: boolean, isHeld: boolean}} Fault
 *   `isDone`: its input was delivered all the same. `isHeld`: a dialog kept it from starting.
 * @typedef {{value?: any, error?: Fault, state: State, settledFor?: number, isReplaced?: boolean, isNewTab?: boolean,
 *   isUnfinished?: boolean}} Answer `isUnfinished`: a function has opened a dialog, and goes on when that is answered.
 */

export const host = {
  state: /** @type {State} */ ({}),
  /** How many inputs the script has had. */
  inputs: 0,
  /** It grows when a request that may change something is made, and when that is answered. */
  changes: 0,
};

/** @type {{request: string, resolve: (answer: Answer) => void}[]} */
const queue = [];
let isFirstSent = false;

/** @param {object} request @returns {Promise<Answer>} */
export function send(request) {
  return new Promise((resolve) => queue.push({ request: toJson(request) ?? '', resolve }));
}

/** The request that the host is to work on, as JSON, unless it has it already. @returns {string | null} */
export function takeRequest() {
  if (isFirstSent || !queue.length) return null;
  isFirstSent = true;
  return queue[0].request;
}

/** @returns {boolean} */
export function isWaiting() {
  return queue.length > 0;
}

/** @param {Answer} answer */
export function receive(answer) {
  host.state = answer.state;
  isFirstSent = false;
  queue.shift()?.resolve(answer);
}

/** An action that failed, or a wait that ran out. */
export class ActionError extends Error {
  /** @param {string} message @param {Partial<Fault>} fault */
  constructor(message, fault) {
    super(message);
    this.name = fault.isTimeout ? 'TimeoutError' : 'Error';
    this.fault = fault;
  }
}

/** @param {Answer} answer @returns {any} */
export function valueOf({ value, error }) {
  if (error) throw new ActionError(error.message, error);
  return value;
}
