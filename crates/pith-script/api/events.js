// What a page's events carry: dialogs, file choosers, downloads, requests and responses.

import { host, send, valueOf } from './host.js';
import { explainMissing } from './missing.js';
import { action, operation } from './operation.js';
import { SHOWN_AS, listOf, needText } from './values.js';

/** @import { DialogState } from './host.js' */
/** @import { Tab } from './tab.js' */

export class Dialog {
  #tab;
  #state;

  /** @param {Tab} tab @param {DialogState} state */
  constructor(tab, state) {
    this.#tab = tab;
    this.#state = state;
  }

  type() {
    return this.#state.kind;
  }

  message() {
    return this.#state.message;
  }

  defaultValue() {
    return this.#state.default;
  }

  /** @param {string} [text] */
  accept(text) {
    return action('accept', () => this.#tab.act({ answer_dialog: { accept: true, text } }));
  }

  dismiss() {
    if (this.#state.kind === 'beforeunload') this.#tab.timesKept++;
    return action('dismiss', () => this.#tab.act({ answer_dialog: { accept: false } }));
  }
}

/** @param {unknown} files @returns {string[]} */
export function pathsOf(files) {
  return listOf(files).map((path) => needText(path, 'path of a file (pith.save writes one)'));
}

export class FileChooser {
  #tab;

  /** @param {Tab} tab */
  constructor(tab) {
    this.#tab = tab;
  }

  /** @param {string | string[]} files */
  setFiles(files) {
    return action('setFiles', () => this.#tab.act({ upload: { paths: pathsOf(files) } }));
  }
}

export class Download {
  #name;
  #path;

  /** @param {{name: string, path: string | null}} download */
  constructor({ name, path }) {
    this.#name = name;
    this.#path = path;
  }

  suggestedFilename() {
    return this.#name;
  }

  async path() {
    if (this.#path === null) throw new Error(`the download ${this.#name} was not kept`);
    return this.#path;
  }

  async failure() {
    return this.#path === null ? 'not kept' : null;
  }

  /** @param {string} path */
  saveAs(path) {
    return action('saveAs', async () => {
      host.changes++;
      valueOf(await send({ ask: { copy: { from: await this.path(), to: needText(path, 'path') } } }));
    });
  }
}

/**
 * @typedef {object} Exchange A request, and its response if that has come.
 * @property {number} number
 * @property {string} method
 * @property {string} url
 * @property {string} kind
 * @property {string | null} body
 * @property {[number, string] | null} status
 * @property {[string, string][]} headers Of the response.
 * @property {boolean} isEnded
 * @property {boolean} isPage
 */

export class Request {
  #exchange;

  /** @param {Exchange} exchange */
  constructor(exchange) {
    this.#exchange = exchange;
  }

  url() {
    return this.#exchange.url;
  }

  method() {
    return this.#exchange.method;
  }

  resourceType() {
    return this.#exchange.kind;
  }

  postData() {
    return this.#exchange.body;
  }

  postDataJSON() {
    return JSON.parse(this.#exchange.body ?? 'null');
  }
}

export class Response {
  #tab;
  #exchange;

  /** @param {Tab} tab @param {Exchange} exchange */
  constructor(tab, exchange) {
    this.#tab = tab;
    this.#exchange = exchange;
  }

  url() {
    return this.#exchange.url;
  }

  status() {
    return this.#exchange.status?.[0] ?? 0;
  }

  statusText() {
    return this.#exchange.status?.[1] ?? '';
  }

  ok() {
    return this.status() >= 200 && this.status() < 300;
  }

  headers() {
    return Object.fromEntries(this.#exchange.headers.map(([name, value]) => [name.toLowerCase(), value]));
  }

  request() {
    return new Request(this.#exchange);
  }

  /** @returns {Promise<string>} */
  text() {
    return operation('text', () => this.#tab.ask({ request: { number: this.#exchange.number, response_body: true } }));
  }

  async json() {
    return JSON.parse(await this.text());
  }

  /** A script that ends in `page.goto(…)` has returned nothing worth giving. */
  [SHOWN_AS]() {
    return undefined;
  }
}

explainMissing(Dialog.prototype);
explainMissing(FileChooser.prototype);
explainMissing(Download.prototype);
explainMissing(Request.prototype);
explainMissing(Response.prototype);
