// One tab as a script knows it: its requests to the host, and the events that their answers bring.

import { Dialog, Download, FileChooser, Request, Response } from './events.js';
import { host, send, valueOf } from './host.js';
import { Moment } from './moment.js';

/** @import { TabEvent } from './moment.js' */
/** @import { Exchange } from './events.js' */
/** @import { Answer } from './host.js' */

/** The events that a tab has. `page` is the context's word for `popup`. */
export const EVENTS = ['dialog', 'popup', 'page', 'download', 'filechooser', 'request', 'response'];

/** Every tab that the script has met, by id. @type {Map<string, Tab>} */
const tabs = new Map();
/** The ids of the tabs that were open at the last answer. @type {Set<string>} */
let openBefore = new Set();

/** @param {string} id @returns {Tab} */
export function tabWithId(id) {
  return tabs.get(id) ?? new Tab(id);
}

/** The tab that the script starts on. It may have to be opened yet. @returns {Tab} */
export function firstTab() {
  openBefore = new Set(host.state.tabs.map(({ id }) => id));
  return new Tab(host.state.current);
}

export class Tab {
  /** The timeout that the script has set, in ms. @type {number | undefined} */
  timeout;
  /** In ms: how long the last action waited for the page after its input, unless a sleep has counted that. */
  #timeSettled = 0;
  /**
   * The events since the last action began that no wait has claimed. An action returns only when the page has answered,
   * so a wait that follows it would come too late for them.
   * @type {TabEvent[]}
   */
  unclaimed = [];
  /** @type {{name: string, listener: (value: any) => unknown, once: boolean, since: Moment}[]} */
  listeners = [];
  /** How often a "leave this page?" has been dismissed. */
  timesKept = 0;
  /** Its address, if it closed before any answer had it among the open tabs. */
  lastUrl = 'about:blank';
  #isDialogKnown = false;
  #isChooserKnown = false;
  /** The first request that listeners have not heard the end of, and those after it that they have heard of. */
  #heard = { from: 0, requests: new Set(), responses: new Set() };

  /** @param {string | null} id */
  constructor(id) {
    this.id = id;
    /** When the last action began. */
    this.before = this.now;
    if (id) tabs.set(id, this);
  }

  get url() {
    return host.state.tabs.find(({ id }) => id === this.id)?.url ?? this.lastUrl;
  }

  get isClosed() {
    return this.id !== null && !host.state.tabs.some(({ id }) => id === this.id);
  }

  /** @returns {Moment} */
  get now() {
    return new Moment(
      host.state.tabs.find(({ id }) => id === this.id),
      host.state.pendingDownloads,
    );
  }

  /** Takes on the tab that is current, as after one that had crashed was replaced. */
  followCurrent() {
    this.id = host.state.current;
    if (this.id) tabs.set(this.id, this);
  }

  /** @param {string} name @param {(value: any) => unknown} listener @param {boolean} once */
  listen(name, listener, once) {
    if (!EVENTS.includes(name)) throw new TypeError(`there is no event ${name} here; there are ${EVENTS.join(', ')}`);
    if (!this.#hearsNetwork()) this.#heard.from = this.before.answered;
    this.listeners.push({ name, listener, once, since: this.now });
    // The last call may have left a dialog open.
    if (name === 'dialog') this.#isDialogKnown = false;
  }

  /** @param {string} name @param {unknown} listener */
  stopListening(name, listener) {
    this.listeners = this.listeners.filter((each) => each.name !== name || each.listener !== listener);
  }

  takeTimeSettled() {
    const time = this.#timeSettled;
    this.#timeSettled = 0;
    return time;
  }

  /** Sends an action that may change something. @param {object | string} action @param {string | null} [root] */
  act(action, root) {
    return this.change({ act: { action, root } });
  }

  /** Sends an action that only reads. @param {object | string} action @param {string | null} [root] */
  ask(action, root) {
    return this.request({ act: { action, root } });
  }

  /** Sends a request that may change something. @param {object} request @returns {Promise<any>} */
  change(request) {
    host.changes++;
    this.before = this.now;
    this.unclaimed = [];
    this.#timeSettled = 0;
    // Counting again tells whether it was still under way when another failed.
    return this.request(request).finally(() => host.changes++);
  }

  /** @param {object} request @returns {Promise<any>} */
  async request(request) {
    const wantsDownloads = this.listeners.some(({ name }) => name === 'download');
    const answer = await send({ tab: this.id, wantsDownloads, ask: request });
    this.#timeSettled += answer.settledFor ?? 0;
    if (this.id === null || answer.isReplaced) this.followCurrent();
    const hasAnsweredDialog = await this.#notice(answer);
    if (hasAnsweredDialog && answer.error?.isHeld) return this.request(request);
    if (answer.isUnfinished && hasAnsweredDialog && !host.state.dialog) return this.ask('finish_call');
    return valueOf(answer);
  }

  /** Asks only how things stand. */
  async watch() {
    await this.request({ watch: {} });
  }

  /** The requests from this number on. @param {number} after @returns {Promise<Exchange[]>} */
  async exchanges(after) {
    return valueOf(await send({ tab: this.id, ask: { exchanges: { after } } }));
  }

  /**
   * Tells the listeners, and waits for them. Says whether there were any.
   * @param {string} name
   * @param {unknown} value
   * @param {TabEvent['cause']} [cause]
   */
  async #emit(name, value, cause) {
    const event = { name, value, cause };
    const hearing = this.listeners
      .filter((each) => each.name === name || (each.name === 'page' && name === 'popup'))
      .filter(({ since }) => since.precedes(event));
    this.listeners = this.listeners.filter((each) => !each.once || !hearing.includes(each));
    if (this.before.precedes(event) && !hearing.length) this.unclaimed.push(event);
    for (const { listener } of hearing) await listener(value);
    return hearing.length > 0;
  }

  /** Emits the events that an answer shows. Says whether a dialog was given to someone. @param {Answer} answer */
  async #notice({ state, isNewTab }) {
    const opened = state.tabs.filter(({ id }) => !openBefore.has(id) && id !== this.id && !isNewTab);
    openBefore = new Set(state.tabs.map(({ id }) => id));
    for (const popup of opened.map(({ id }) => tabWithId(id))) {
      popup.before = new Moment();
      await this.#emit('popup', popup);
    }
    for (const { id, url } of state.closedPopups) {
      await this.#emit('popup', Object.assign(tabWithId(id), { lastUrl: url }));
    }
    for (const download of state.downloads) await this.#emit('download', new Download(download), download.name);
    if (state.current !== this.id) return false;

    const isChooserNew = state.hasChooser && !this.#isChooserKnown;
    this.#isChooserKnown = state.hasChooser;
    if (isChooserNew) await this.#emit('filechooser', new FileChooser(this));
    if (this.#hearsNetwork()) await this.#noticeNetwork();

    const isDialogNew = state.dialog && (!this.#isDialogKnown || state.isDialogAnswered);
    this.#isDialogKnown = state.dialog !== null;
    if (!state.dialog || !isDialogNew) return false;
    const dialog = new Dialog(this, state.dialog);
    if (await this.#emit('dialog', dialog)) return true;
    // An alert leaves no choice to make. The reply tells of it.
    if (state.dialog.kind !== 'alert') return false;
    await this.request({ passAlert: {} });
    return true;
  }

  #hearsNetwork() {
    return this.listeners.some(({ name }) => name === 'request' || name === 'response');
  }

  async #noticeNetwork() {
    const heard = this.#heard;
    const exchanges = await this.exchanges(heard.from);
    for (const exchange of exchanges) {
      if (!heard.requests.has(exchange.number)) {
        heard.requests.add(exchange.number);
        await this.#emit('request', new Request(exchange), exchange.number);
      }
      if (exchange.status && !heard.responses.has(exchange.number)) {
        heard.responses.add(exchange.number);
        await this.#emit('response', new Response(this, exchange), exchange.number);
      }
    }
    const firstOpen = exchanges.find(({ isEnded, status }) => !isEnded && !status);
    heard.from = firstOpen ? firstOpen.number - 1 : (exchanges.at(-1)?.number ?? heard.from);
  }
}
