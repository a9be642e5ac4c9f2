// `page`, and the context that it gives.

import { clock, sleep } from './clock.js';
import { eventWait } from './event-wait.js';
import { Response } from './events.js';
import { host } from './host.js';
import { Keyboard, Mouse } from './input.js';
import { Locator, queryOf, screenshotAction } from './locator.js';
import { explainMissing } from './missing.js';
import { LONGEST_WAIT, Patience, action, operation } from './operation.js';
import { Query, callOf } from './query.js';
import { Finder } from './selectors.js';
import { Tab, tabWithId } from './tab.js';
import { matchesUrl } from './url.js';
import { SHOWN_AS, needText, withNumbers } from './values.js';

/** @import { Filters } from './locator.js' */
/** @import { Timed } from './query.js' */
/** @import { UrlPattern } from './url.js' */

/** @typedef {((value: any) => unknown) | (Timed & {predicate?: (value: any) => unknown})} EventOptions */

/** @typedef {Timed & {waitUntil?: string}} LoadOptions */

/** In ms: how often a sleeping script looks for dialogs and other events, if it listens for any. */
const LISTENING_INTERVAL = 100;
/** In ms. The network is idle after this long without a request, as in Playwright. */
const IDLE = 500;

/** The methods of a locator that a page has too, with a selector before their arguments. They take its first match. */
const BY_SELECTOR = `click dblclick tap hover fill type press check uncheck setChecked selectOption setInputFiles focus
  dispatchEvent innerText innerHTML textContent inputValue getAttribute isVisible isHidden isEnabled isDisabled isChecked
  isEditable`.split(/\s+/);

/** @type {WeakMap<Tab, Page>} */
const pages = new WeakMap();

/** @param {Tab} tab @returns {Page} */
export function pageOf(tab) {
  return pages.get(tab) ?? new Page(tab);
}

/** An event's value as a script sees it. @param {unknown} value */
const shown = (value) => (value instanceof Tab ? pageOf(value) : value);

/** @type {(page: Page) => Tab} */
export let tabOf;

/** @extends {Finder<Locator>} */
export class Page extends Finder {
  #tab;
  #whole;
  /** The listeners as the script gave them, each with the one that the tab has. @type {Map<Function, (value: any) => unknown>} */
  #listeners = new Map();

  static {
    tabOf = (page) => page.#tab;
    for (const method of BY_SELECTOR) {
      /** @this {Page} @param {string} selector @param {unknown[]} rest */
      const onFirst = function (selector, ...rest) {
        return Reflect.get(Locator.prototype, method).apply(this.locator(selector).first(), rest);
      };
      Reflect.set(this.prototype, method, onFirst);
    }
  }

  /** @param {Tab} tab */
  constructor(tab) {
    super();
    pages.set(tab, this);
    this.#tab = tab;
    this.#whole = new Locator(new Query(tab, null, ''));
    this.keyboard = new Keyboard(tab);
    this.mouse = new Mouse(tab);
  }

  /** @param {string} selector @param {Filters} [filters] */
  locator(selector, filters) {
    return this.#whole.locator(selector, filters);
  }

  /** @param {string} selector */
  frameLocator(selector) {
    return this.#whole.frameLocator(selector);
  }

  /** @param {string} selector */
  $(selector) {
    return this.#whole.$(selector);
  }

  /** @param {string} selector */
  $$(selector) {
    return this.#whole.$$(selector);
  }

  /** @param {string} selector @param {unknown} source @param {unknown} [argument] */
  $eval(selector, source, argument) {
    return this.#whole.$eval(selector, source, argument);
  }

  /** @param {string} selector @param {unknown} source @param {unknown} [argument] */
  $$eval(selector, source, argument) {
    return this.#whole.$$eval(selector, source, argument);
  }

  /** @param {string} from @param {string} to @param {Parameters<Locator['dragTo']>[1]} [options] */
  dragAndDrop(from, to, options) {
    return this.locator(from).first().dragTo(this.locator(to).first(), options);
  }

  /** @param {unknown} source @param {unknown} [argument] */
  evaluate(source, argument) {
    if (argument instanceof Locator) return argument.evaluate(source);
    return action('evaluate', () => this.#tab.act({ call: callOf(source, argument) }).then(withNumbers));
  }

  url() {
    return this.#tab.url;
  }

  /** @param {string} method @param {string} property */
  #readRoot(method, property) {
    return operation(method, () => new Query(this.#tab, null, ':root').read(property, undefined));
  }

  /** @returns {Promise<string>} */
  title() {
    return this.#readRoot('title', 'title');
  }

  /** @returns {Promise<string>} */
  content() {
    return this.#readRoot('content', 'outerHtml');
  }

  /** @param {Timed} [options] */
  ariaSnapshot(options) {
    return this.locator('body').ariaSnapshot(options);
  }

  /** @param {{path?: string, fullPage?: boolean}} [options] */
  async screenshot(options) {
    await action('screenshot', () => this.#tab.act(screenshotAction(null, options)));
  }

  /** @param {{path?: string}} [options] */
  async pdf(options) {
    await action('pdf', () => this.#tab.act({ save_pdf: { filename: options?.path } }));
  }

  /**
   * @param {string} method
   * @param {LoadOptions | undefined} options
   * @param {(target: string | null) => object | string} move
   */
  async #go(method, options, move) {
    const exchange = await action(method, async (target) => {
      const { timesKept } = this.#tab;
      const exchange = await this.#tab.act(move(target));
      if (this.#tab.timesKept > timesKept)
        throw new Error('the page asked whether to leave it, and that was dismissed');
      return exchange;
    });
    await this.#waitUntil(options);
    return exchange ? new Response(this.#tab, exchange) : null;
  }

  /** Unless the script has asked for a stage, a page whose pictures never end is no failure. @param {LoadOptions} [options] */
  async #waitUntil({ waitUntil, timeout } = {}) {
    if (host.state.dialog || host.state.current !== this.#tab.id || waitUntil === 'commit') return;
    if (waitUntil) await this.waitForLoadState(waitUntil, { timeout });
    else if (host.state.stage === 'domcontentloaded') {
      await this.waitForLoadState('load', { timeout: host.state.timeout }).catch(() => {});
    }
  }

  /** @param {unknown} url @param {LoadOptions} [options] */
  goto(url, options) {
    const text = () => (typeof url === 'object' && url ? String(url) : needText(url, 'address'));
    return this.#go('goto', options, (target) => ({ navigate: { url: target ?? text(), trackers: false } }));
  }

  /** @param {LoadOptions} [options] */
  reload(options) {
    return this.#go('reload', options, () => 'reload');
  }

  /** @param {LoadOptions} [options] */
  goBack(options) {
    return this.#go('goBack', options, () => ({ history: 'back' }));
  }

  /** @param {LoadOptions} [options] */
  goForward(options) {
    return this.#go('goForward', options, () => ({ history: 'forward' }));
  }

  /** @param {number} ms */
  setDefaultTimeout(ms) {
    this.#tab.timeout = ms;
  }

  /** The user's `--timeout-navigation` holds for every navigation. */
  setDefaultNavigationTimeout() {}

  /** @param {Timed} [options] */
  #patience(options) {
    return new Patience(options?.timeout ?? this.#tab.timeout ?? LONGEST_WAIT);
  }

  /** The time that the last action spent waiting for the page counts, as it would in Playwright. @param {number} ms */
  async waitForTimeout(ms) {
    const until = clock.now + ms - Math.min(this.#tab.takeTimeSettled(), ms);
    while (clock.now < until) {
      const isListening = this.#tab.listeners.length > 0;
      await sleep(Math.min(until - clock.now, isListening ? LISTENING_INTERVAL : Infinity));
      if (isListening) await this.#tab.watch();
    }
    await this.#tab.watch();
  }

  /** @param {string} [state] @param {Timed} [options] */
  waitForLoadState(state = 'load', options) {
    return operation('waitForLoadState', async () => {
      let busyAt = clock.now - this.#tab.takeTimeSettled();
      const isReached = async () => {
        await this.#tab.watch();
        if (state !== 'networkidle') return host.state.stage === 'load' || host.state.stage === state;
        if (host.state.isBusy) busyAt = clock.now;
        return clock.now - busyAt >= IDLE;
      };
      await this.#patience(options).until(() => `the page has not reached ${state}`, isReached);
    });
  }

  /** @param {UrlPattern} pattern @param {LoadOptions} [options] */
  waitForURL(pattern, options) {
    return operation('waitForURL', async () => {
      const isThere = async () => (await this.#tab.watch(), matchesUrl(this.url(), pattern));
      const patience = new Patience(options?.timeout ?? this.#tab.timeout);
      await patience.until(() => `the address is ${this.url()}, not ${pattern},`, isThere);
      if (options?.waitUntil) await this.#waitUntil(options);
    });
  }

  /** The navigation may be one that the last action has already waited for. @param {LoadOptions & {url?: UrlPattern}} [options] */
  waitForNavigation(options) {
    const { now, before } = this.#tab;
    return eventWait('waitForNavigation', async (isLate) => {
      const hasMoved = async () => {
        await this.#tab.watch();
        return this.#tab.now.moves > (isLate() ? before : now).moves && matchesUrl(this.url(), options?.url ?? '**');
      };
      await new Patience(options?.timeout ?? this.#tab.timeout).until(() => 'the page has not navigated', hasMoved);
      if (options?.waitUntil) await this.#waitUntil(options);
      return null;
    });
  }

  /** @param {string} selector @param {Timed & {state?: string}} [options] */
  async waitForSelector(selector, options) {
    const first = queryOf(this.locator(selector).first());
    const handle = await operation('waitForSelector', (target) => first.or(target).waitFor(options ?? {}));
    return handle && new Locator(handle);
  }

  /** @param {unknown} source @param {unknown} [argument] @param {Timed} [options] */
  waitForFunction(source, argument, options) {
    return operation('waitForFunction', async () => {
      const element = argument instanceof Locator ? queryOf(argument) : null;
      const attempt = () =>
        this.#tab
          .ask({ call: element?.callOn(source, undefined, 'one') ?? callOf(source, argument) }, element?.root)
          .then(withNumbers);
      const value = await this.#patience(options).until(() => 'the function has not returned true', attempt);
      return { jsonValue: async () => value };
    });
  }

  /** @param {string} name @param {EventOptions} [options] @returns {Promise<any>} */
  waitForEvent(name, options = {}) {
    const { predicate = () => true, timeout } = typeof options === 'function' ? { predicate: options } : options;
    return eventWait('waitForEvent', async (isLate) => {
      const tab = this.#tab;
      const own = name === 'page' ? 'popup' : name;
      /** @type {unknown[]} */
      const values = [];
      const listener = (/** @type {unknown} */ value) => void values.push(value);
      tab.listen(name, listener, false);
      const claimEarlier = async () => {
        for (const event of tab.unclaimed.filter((each) => each.name === own)) {
          if (!(await predicate(shown(event.value))) || !tab.unclaimed.includes(event)) continue;
          tab.unclaimed = tab.unclaimed.filter((each) => each !== event);
          return shown(event.value);
        }
        return null;
      };
      const next = async () => {
        if (!values.length) await tab.watch();
        const earlier = isLate() && (await claimEarlier());
        if (earlier) return earlier;
        for (let value; (value = shown(values.shift()));) if (await predicate(value)) return value;
        return null;
      };
      try {
        // An action that is started beside this wait gets its turn first.
        await sleep(0);
        return await this.#patience({ timeout }).until(() => `there was no ${name}`, next);
      } finally {
        tab.stopListening(name, listener);
      }
    });
  }

  /** @param {string} name @param {UrlPattern} wanted @param {Timed} [options] */
  #waitForNetwork(name, wanted, options) {
    const predicate =
      typeof wanted === 'function' ? wanted : (/** @type {Response} */ it) => matchesUrl(it.url(), wanted);
    return this.waitForEvent(name, { ...options, predicate });
  }

  /** @param {UrlPattern} wanted @param {Timed} [options] */
  waitForResponse(wanted, options) {
    return this.#waitForNetwork('response', wanted, options);
  }

  /** @param {UrlPattern} wanted @param {Timed} [options] */
  waitForRequest(wanted, options) {
    return this.#waitForNetwork('request', wanted, options);
  }

  /** @param {string} name @param {Function} listener @param {boolean} once */
  #listen(name, listener, once) {
    const own = this.#listeners.get(listener) ?? ((/** @type {unknown} */ value) => listener(shown(value)));
    this.#listeners.set(listener, own);
    this.#tab.listen(name, own, once);
    return this;
  }

  /** @param {string} name @param {Function} listener */
  on(name, listener) {
    return this.#listen(name, listener, false);
  }

  /** @param {string} name @param {Function} listener */
  once(name, listener) {
    return this.#listen(name, listener, true);
  }

  /** @param {string} name @param {Function} listener */
  off(name, listener) {
    this.#tab.stopListening(name, this.#listeners.get(listener));
    return this;
  }

  /** @param {string} name @param {Function} listener */
  removeListener(name, listener) {
    return this.off(name, listener);
  }

  /** @param {string} name */
  removeAllListeners(name) {
    this.#tab.listeners = this.#tab.listeners.filter((each) => name !== undefined && each.name !== name);
    return this;
  }

  viewportSize() {
    return host.state.viewport;
  }

  /** @param {{width: number, height: number}} size */
  setViewportSize({ width, height }) {
    return action('setViewportSize', () => this.#tab.act({ resize: { width, height } }));
  }

  /** Every request makes its tab the current one. */
  bringToFront() {
    return operation('bringToFront', () => this.#tab.watch());
  }

  close() {
    return action('close', async () => void (await this.#tab.act({ tabs: { close: null } })));
  }

  isClosed() {
    return this.#tab.isClosed;
  }

  mainFrame() {
    return this;
  }

  context() {
    return new Context(this);
  }

  [SHOWN_AS]() {
    return undefined;
  }
}

class Context {
  #page;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
  }

  pages() {
    const open = host.state.tabs.map(({ id }) => pageOf(tabWithId(id)));
    return open.length ? open : [this.#page];
  }

  newPage() {
    return action('newPage', async () => {
      await tabOf(this.#page).act({ tabs: { new: {} } });
      return pageOf(tabWithId(host.state.current ?? ''));
    });
  }

  cookies() {
    return operation('cookies', () => tabOf(this.#page).ask({ storage: { list_cookies: {} } }));
  }

  /** @param {string} name @param {EventOptions} [options] */
  waitForEvent(name, options) {
    return this.#page.waitForEvent(name, options);
  }

  /** @param {string} name @param {Function} listener */
  on(name, listener) {
    this.#page.on(name, listener);
    return this;
  }

  /** @param {string} name @param {Function} listener */
  once(name, listener) {
    this.#page.once(name, listener);
    return this;
  }

  /** @param {number} ms */
  setDefaultTimeout(ms) {
    this.#page.setDefaultTimeout(ms);
  }
}

explainMissing(Context.prototype);
