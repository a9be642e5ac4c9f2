// Locators, and element handles, which are locators that stay with one element.

import { pathsOf } from './events.js';
import { explainMissing } from './missing.js';
import { action, operation } from './operation.js';
import { ENTER_FRAME, MOST_COVERED, Query, chain } from './query.js';
import { Finder, textPattern } from './selectors.js';
import { SHOWN_AS, listOf, needText } from './values.js';

/** @import { TextPattern } from './selectors.js' */
/** @import { Found, Timed } from './query.js' */

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {Timed & {force?: boolean, trial?: boolean}} ActionOptions
 * @typedef {{hasText?: TextPattern, hasNotText?: TextPattern, has?: Locator, hasNot?: Locator, visible?: boolean}} Filters
 * @typedef {ActionOptions & {button?: string, modifiers?: string[], clickCount?: number, delay?: number,
 *   position?: Point}} ClickOptions
 * @typedef {string | {value?: string, label?: string, index?: number}} Option
 */

/** @type {(locator: Locator) => Query} */
export let queryOf;

/** @param {Locator} inner @returns {string} */
function nested(inner) {
  if (!(inner instanceof Locator)) throw new TypeError('a locator is needed here');
  if (queryOf(inner).root) throw new TypeError('a ref can only start a locator');
  return JSON.stringify(queryOf(inner).selector);
}

/** @param {Option} option */
function choiceOf(option) {
  if (typeof option !== 'object') return { text: String(option) };
  if (option.value !== undefined) return { value: option.value };
  return option.label !== undefined ? { label: option.label } : { index: option.index };
}

const isPresent = (/** @type {Found} */ found) => found.count > 0;
const isSeen = (/** @type {Found} */ found) => found.isVisible || found.isUsable;
const isUsable = (/** @type {Found} */ found) => found.isUsable;

/** In ms. No page takes a press that lasts no longer for a long one, so it is an ordinary click. */
const SHORT_PRESS = 150;

/**
 * The session's operation that aims at an element and sends no input.
 * @param {Point | null} position
 * @param {ActionOptions | undefined} options
 * @param {(found: Found) => boolean} isReady
 */
function reaching(position, options, isReady) {
  return { reach: { position, enabled: isReady === isUsable, force: options?.force ?? false } };
}

/** @extends {Finder<Locator>} */
export class FrameLocator extends Finder {
  #frame;

  /** @param {Query} frame */
  constructor(frame) {
    super();
    this.#frame = frame;
  }

  /** @param {string} selector @param {Filters} [filters] */
  locator(selector, filters) {
    return new Locator(this.#frame.extended(ENTER_FRAME)).locator(selector, filters);
  }

  /** @param {string} selector */
  frameLocator(selector) {
    return this.locator(selector).contentFrame();
  }

  owner() {
    return new Locator(this.#frame);
  }

  first() {
    return this.nth(0);
  }

  last() {
    return this.nth(-1);
  }

  /** @param {number} index */
  nth(index) {
    return this.owner().nth(index).contentFrame();
  }
}

/** @extends {Finder<Locator>} */
export class Locator extends Finder {
  #query;

  static {
    queryOf = (locator) => locator.#query;
  }

  /** @param {Query} query */
  constructor(query) {
    super();
    this.#query = query;
  }

  /** @param {string} selector @returns {Locator} */
  #extended(selector) {
    return new Locator(this.#query.extended(selector));
  }

  /** @param {string | Locator} selector @param {Filters} [filters] @returns {Locator} */
  locator(selector, filters) {
    const inner = selector instanceof Locator ? `internal:chain=${nested(selector)}` : needText(selector, 'selector');
    return this.#extended(inner).filter(filters);
  }

  /** @param {Filters} [filters] @returns {Locator} */
  filter({ hasText, hasNotText, has, hasNot, visible } = {}) {
    const parts = [];
    if (hasText) parts.push(`internal:has-text=${textPattern(hasText)}`);
    if (hasNotText) parts.push(`internal:has-not-text=${textPattern(hasNotText)}`);
    if (has) parts.push(`internal:has=${nested(has)}`);
    if (hasNot) parts.push(`internal:has-not=${nested(hasNot)}`);
    if (visible !== undefined) parts.push(`visible=${visible}`);
    return parts.length ? this.#extended(chain(...parts)) : this;
  }

  /** @param {Locator} other */
  and(other) {
    return this.#extended(`internal:and=${nested(other)}`);
  }

  /** @param {Locator} other */
  or(other) {
    return this.#extended(`internal:or=${nested(other)}`);
  }

  first() {
    return this.nth(0);
  }

  last() {
    return this.nth(-1);
  }

  /** @param {number} index */
  nth(index) {
    return this.#extended(`nth=${index}`);
  }

  contentFrame() {
    return new FrameLocator(this.#query);
  }

  /** @param {string} selector */
  frameLocator(selector) {
    return this.locator(selector).contentFrame();
  }

  describe() {
    return this;
  }

  /** @param {string} method @param {string | object} property @param {Timed} [options] */
  #read(method, property, options) {
    return operation(method, (target) => this.#query.or(target).read(property, options));
  }

  /** @param {string} method @param {string} property @param {Parameters<Query['look']>[1]} matches */
  #look(method, property, matches) {
    return operation(method, (target) => this.#query.or(target).look(property, matches));
  }

  async count() {
    return (await this.#look('count', 'nothing', 'any')).count;
  }

  async all() {
    return Array.from({ length: await this.count() }, (_, index) => this.nth(index));
  }

  /** @returns {Promise<string[]>} */
  async allInnerTexts() {
    return (await this.#look('allInnerTexts', 'innerText', 'all')).values;
  }

  /** @returns {Promise<string[]>} */
  async allTextContents() {
    return (await this.#look('allTextContents', 'textContent', 'all')).values;
  }

  async isVisible() {
    return (await this.#look('isVisible', 'nothing', 'at_most_one')).isVisible;
  }

  async isHidden() {
    return !(await this.isVisible());
  }

  /** @param {Timed} [options] */
  innerText(options) {
    return this.#read('innerText', 'innerText', options);
  }

  /** @param {Timed} [options] */
  textContent(options) {
    return this.#read('textContent', 'textContent', options);
  }

  /** @param {Timed} [options] */
  innerHTML(options) {
    return this.#read('innerHTML', 'innerHtml', options);
  }

  /** @param {Timed} [options] */
  inputValue(options) {
    return this.#read('inputValue', 'inputValue', options);
  }

  /** @param {string} name @param {Timed} [options] */
  getAttribute(name, options) {
    return this.#read('getAttribute', { attribute: needText(name, 'name') }, options);
  }

  /** @param {Timed} [options] */
  isChecked(options) {
    return this.#read('isChecked', 'checked', options);
  }

  /** @param {Timed} [options] */
  isEnabled(options) {
    return this.#read('isEnabled', 'enabled', options);
  }

  /** @param {Timed} [options] */
  async isDisabled(options) {
    return !(await this.#read('isDisabled', 'enabled', options));
  }

  /** @param {Timed} [options] */
  isEditable(options) {
    return this.#read('isEditable', 'editable', options);
  }

  /** @param {Timed} [options] */
  boundingBox(options) {
    return this.#read('boundingBox', 'box', options);
  }

  /** @param {Timed} [options] */
  ariaSnapshot(options) {
    return this.#read('ariaSnapshot', 'ariaSnapshot', options);
  }

  /** @param {Timed & {state?: string}} [options] */
  async waitFor(options = {}) {
    await operation('waitFor', (target) => this.#query.or(target).waitFor(options));
  }

  /**
   * @param {string} method
   * @param {object | string} what The session's operation.
   * @param {ActionOptions | undefined} options
   * @param {(found: Found) => boolean} [isReady]
   */
  #operate(method, what, options, isReady = isUsable) {
    return action(method, async (target) => {
      const query = this.#query.or(target);
      const left = await query.wait(options, options?.force ? isPresent : isReady);
      return query.operate(options?.trial ? reaching(null, options, isReady) : what, left);
    });
  }

  /**
   * Scrolls a point of the element into view, makes sure that the pointer gets there, and gives it on the screen.
   * @param {string} method
   * @param {Point | undefined} position From the element's corner. Without one, its middle.
   * @param {ActionOptions | undefined} options
   * @param {(found: Found) => boolean} isReady
   */
  #reach(method, position, options, isReady) {
    return action(method, async (target) => {
      const query = this.#query.or(target);
      const left = await query.wait(options, options?.force ? isPresent : isReady);
      const { width, height } = await query.read('paddingBox', options);
      const inner = position ?? { x: width / 2, y: height / 2 };
      await query.operate(reaching(inner, options, isReady), left);
      const { x, y } = await query.read('paddingBox', options);
      return { x: x + inner.x, y: y + inner.y };
    });
  }

  /** @param {string} method @param {object} mouse @param {ActionOptions} options @returns {Promise<void>} */
  async #useMouse(method, mouse, options) {
    if (!options.trial) await action(method, () => this.#query.tab.act({ mouse }));
  }

  /** @param {string} method @param {ClickOptions} options @returns {Promise<void>} */
  async #click(method, options) {
    const { button = 'left', modifiers = [], clickCount = 1, force = false, delay = 0, position } = options;
    if (!position && clickCount <= 2) {
      const hold_ms = delay > SHORT_PRESS ? Math.round(delay) : 0;
      return this.#operate(method, { click: { button, modifiers, force, hold_ms, double: clickCount === 2 } }, options);
    }
    if (modifiers.length)
      throw new TypeError('modifiers cannot be given with a position; hold them with keyboard.down');
    const at = await this.#reach(method, position, options, isUsable);
    return this.#useMouse(method, { click: { at, button, count: clickCount, hold_ms: delay } }, options);
  }

  /** @param {ClickOptions} [options] */
  click(options = {}) {
    return this.#click('click', options);
  }

  /** @param {ClickOptions} [options] */
  dblclick(options) {
    return this.#click('dblclick', { ...options, clickCount: 2 });
  }

  /** @param {ClickOptions} [options] */
  tap(options = {}) {
    return this.#click('tap', options);
  }

  /** @param {ActionOptions & {position?: Point}} [options] */
  async hover(options) {
    if (!options?.position) return this.#operate('hover', 'hover', options, isSeen);
    return this.#useMouse('hover', { move: await this.#reach('hover', options.position, options, isSeen) }, options);
  }

  /** @param {string} value @param {Timed} [options] */
  async fill(value, options) {
    return this.#operate('fill', { fill: needText(value, 'value') }, options);
  }

  /** @param {Timed} [options] */
  clear(options) {
    return this.fill('', options);
  }

  /** @param {string} text @param {Timed & {delay?: number}} [options] */
  async pressSequentially(text, options) {
    const keys = { text: needText(text, 'text'), delay_ms: Math.round(options?.delay ?? 0) };
    return this.#operate('pressSequentially', { type_keys: keys }, options);
  }

  /** @param {string} text @param {Timed & {delay?: number}} [options] */
  type(text, options) {
    return this.pressSequentially(text, options);
  }

  /** @param {string} key @param {Timed} [options] */
  async press(key, options) {
    return this.#operate('press', { press: needText(key, 'key') }, options, isPresent);
  }

  /** @param {boolean} checked @param {Timed} [options] */
  setChecked(checked, options) {
    return this.#operate(checked ? 'check' : 'uncheck', { tick: Boolean(checked) }, options);
  }

  /** @param {Timed} [options] */
  check(options) {
    return this.setChecked(true, options);
  }

  /** @param {Timed} [options] */
  uncheck(options) {
    return this.setChecked(false, options);
  }

  /** @param {Option | Option[] | null} options @param {ActionOptions} [how] @returns {Promise<string[]>} */
  async selectOption(options, how) {
    const choose = listOf(options).map(choiceOf);
    return action('selectOption', async (target) => {
      const query = this.#query.or(target);
      const left = await query.wait(how, how?.force ? isPresent : isUsable);
      // After the choice, the locator may match another list.
      const [list] = await query.handles();
      const texts = await query.operate({ choose }, left);
      // A scripted list has no values, and a choice may have taken the list off the page.
      const found = await list?.look('selectedValues', 'all').catch(() => null);
      return found?.values[0] ?? texts;
    });
  }

  /** @param {string | string[]} files @param {Timed} [options] */
  async setInputFiles(files, options) {
    return this.#operate('setInputFiles', { upload: { paths: pathsOf(files) } }, options, isPresent);
  }

  /** @param {Locator} goal @param {ActionOptions & {sourcePosition?: Point, targetPosition?: Point}} [options] */
  async dragTo(goal, options) {
    if (options?.sourcePosition || options?.targetPosition) {
      const reachGoal = () => goal.#reach('dragTo', options.targetPosition, options, isSeen);
      await reachGoal();
      const from = await this.#reach('dragTo', options.sourcePosition, options, isUsable);
      const corner = await this.boundingBox(options);
      const to = await reachGoal();
      if (JSON.stringify(await this.boundingBox(options)) !== JSON.stringify(corner)) {
        throw new Error('the two positions are not in view together; drag without them, which scrolls on the way');
      }
      return this.#useMouse('dragTo', { drag: { from, to } }, options);
    }
    const to = queryOf(goal);
    if (to.root && to.selector) throw new TypeError('the goal of a drag is a ref or a locator, not both');
    await goal.waitFor(options);
    return this.#operate('dragTo', { drag_to: to.target(MOST_COVERED) }, options);
  }

  /** @param {{path?: string, timeout?: number}} [options] */
  screenshot(options) {
    return action('screenshot', async (target) => {
      const query = this.#query.or(target);
      const left = await query.wait(options, isSeen);
      await query.tab.act(screenshotAction(query.target(left), options), query.root);
    });
  }

  /** @param {string} method @param {unknown} source @param {unknown} [argument] @param {Timed} [options] */
  #call(method, source, argument, options) {
    return action(method, async (target) => {
      const query = this.#query.or(target);
      await query.wait(options, isPresent);
      return query.call(source, argument, 'one');
    });
  }

  /** @param {unknown} source @param {unknown} [argument] @param {Timed} [options] */
  evaluate(source, argument, options) {
    return this.#call('evaluate', source, argument, options);
  }

  /** @param {unknown} source @param {unknown} [argument] */
  evaluateAll(source, argument) {
    return action('evaluateAll', (target) => this.#query.or(target).call(source, argument, 'all'));
  }

  /** @param {Timed} [options] */
  focus(options) {
    return this.#call('focus', '(el) => el.focus()', undefined, options);
  }

  /** @param {Timed} [options] */
  blur(options) {
    return this.#call('blur', '(el) => el.blur()', undefined, options);
  }

  /** @param {Timed} [options] */
  selectText(options) {
    const select = '(el) => { el.focus(); el.select ? el.select() : getSelection().selectAllChildren(el); }';
    return this.#call('selectText', select, undefined, options);
  }

  /** @param {Timed} [options] */
  scrollIntoViewIfNeeded(options) {
    const scroll = `(el) => el.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' })`;
    return this.#call('scrollIntoViewIfNeeded', scroll, undefined, options);
  }

  /** @param {string} type @param {object} [init] @param {Timed} [options] */
  dispatchEvent(type, init, options) {
    const dispatch = `(el, [type, init]) => {
      const Kind = /^pointer/.test(type) ? PointerEvent : /click$|^mouse|^contextmenu$/.test(type) ? MouseEvent
        : /^key/.test(type) ? KeyboardEvent : Event;
      el.dispatchEvent(new Kind(type, { bubbles: true, cancelable: true, composed: true, ...init }));
    }`;
    return this.#call('dispatchEvent', dispatch, [type, init], options);
  }

  /** @param {Timed} [options] */
  async elementHandle(options) {
    const selector = await this.#read('elementHandle', 'handle', options);
    return new Locator(new Query(this.#query.tab, null, selector));
  }

  async elementHandles() {
    const handles = await operation('elementHandles', (target) => this.#query.or(target).handles());
    return handles.map((handle) => new Locator(handle));
  }

  /** @param {string} selector */
  async $(selector) {
    const [first] = await this.locator(selector).first().elementHandles();
    return first ?? null;
  }

  /** @param {string} selector */
  $$(selector) {
    return this.locator(selector).elementHandles();
  }

  /** @param {string} selector @param {unknown} source @param {unknown} [argument] */
  $eval(selector, source, argument) {
    return this.locator(selector).first().evaluate(source, argument);
  }

  /** @param {string} selector @param {unknown} source @param {unknown} [argument] */
  $$eval(selector, source, argument) {
    return this.locator(selector).evaluateAll(source, argument);
  }

  toString() {
    return `locator(${this.#query})`;
  }

  [SHOWN_AS]() {
    return this.toString();
  }
}

/**
 * Without a path, the picture is given with the reply.
 * @param {unknown} target
 * @param {{path?: string, fullPage?: boolean}} [options]
 */
export function screenshotAction(target, { path, fullPage = false } = {}) {
  const format = /\.jpe?g$/i.test(path ?? '') ? 'jpeg' : 'png';
  const destination = path ? { file: path } : 'model';
  return { screenshot: { target, full_page: fullPage, format, device_pixels: false, destination } };
}

explainMissing(Finder.prototype);
