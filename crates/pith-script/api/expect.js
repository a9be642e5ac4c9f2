// `expect`: Playwright's assertions that wait, and the plainest ones for values.

import { Locator, queryOf } from './locator.js';
import { explainMissing } from './missing.js';
import { Patience, operation } from './operation.js';
import { Page, tabOf } from './page.js';
import { Address, matchesUrl } from './url.js';
import { toJson } from './values.js';

/** @import { Found, Timed } from './query.js' */
/** @import { TextPattern } from './selectors.js' */
/** @import { UrlPattern } from './url.js' */

/** @typedef {Timed & {ignoreCase?: boolean, useInnerText?: boolean}} TextOptions */

/** In characters: enough of a value to see how it differs. */
const LONGEST_SHOWN = 200;

/** @param {unknown} value @returns {string} */
function show(value) {
  const text = toJson(value) ?? 'undefined';
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text;
}

/**
 * @param {string} text
 * @param {TextPattern} wanted
 * @param {{isPart?: boolean, ignoreCase?: boolean, keepsSpaces?: boolean}} how
 */
function matchesText(text, wanted, { isPart, ignoreCase, keepsSpaces }) {
  if (wanted instanceof RegExp) return text.search(ignoreCase ? new RegExp(wanted.source, 'i') : wanted) >= 0;
  const plain = (/** @type {string} */ each) => {
    const spaced = keepsSpaces ? each : each.replace(/\s+/g, ' ').trim();
    return ignoreCase ? spaced.toLowerCase() : spaced;
  };
  return isPart ? plain(text).includes(plain(wanted)) : plain(text) === plain(wanted);
}

/** JSON in which the order of an object's keys does not show. @param {unknown} value @returns {string | undefined} */
function canonical(value) {
  const isRecord = (/** @type {unknown} */ item) => item?.constructor === Object;
  const sorted = (/** @type {object} */ item) =>
    Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1)));
  return JSON.stringify(JSON.parse(toJson([value]) ?? ''), (_, item) => (isRecord(item) ? sorted(item) : item));
}

class Expect {
  #subject;
  #isNegated;

  /** @param {any} subject @param {boolean} isNegated */
  constructor(subject, isNegated) {
    this.#subject = subject;
    this.#isNegated = isNegated;
  }

  get not() {
    return new Expect(this.#subject, !this.#isNegated);
  }

  /** @param {string} method @param {unknown[]} wanted */
  #name(method, wanted) {
    return `${this.#isNegated ? 'not.' : ''}${method}(${wanted.map(show).join(', ')})`;
  }

  /**
   * Waits until a test of what is read holds.
   * @template T
   * @param {string} method
   * @param {unknown[]} wanted
   * @param {Timed | undefined} options
   * @param {(target: string | null) => Promise<T | undefined>} read Gives nothing while there is no element.
   * @param {(actual: T) => boolean} test
   */
  #eventually(method, wanted, options, read, test) {
    return operation(method, async (target) => {
      /** @type {T | undefined} */
      let actual;
      const holds = async () => (actual = await read(target)) !== undefined && test(actual) !== this.#isNegated;
      const subject = this.#subject instanceof Locator ? queryOf(this.#subject).or(target) : 'the page';
      const gives = () => (actual === undefined ? 'matches nothing' : `gives ${show(actual)}`);
      await new Patience(options?.timeout).until(
        () => `${this.#name(method, wanted)} fails: ${subject} ${gives()}`,
        holds,
      );
    });
  }

  /**
   * @param {string | object} property
   * @param {'any' | 'all' | 'at_most_one'} matches
   * @param {(found: Found) => any} pick
   */
  #reader(property, matches, pick) {
    if (!(this.#subject instanceof Locator)) throw new TypeError('this assertion needs a locator');
    return async (/** @type {string | null} */ target) =>
      pick(await queryOf(this.#subject).or(target).look(property, matches));
  }

  /** @param {string | object} property */
  #property(property) {
    return this.#reader(property, 'at_most_one', ({ values }) => values[0]);
  }

  /** @param {string} method @param {(found: Found) => boolean} pick @param {boolean} wanted @param {Timed} [options] */
  #state(method, pick, wanted, options) {
    return this.#eventually(method, [], options, this.#reader('nothing', 'at_most_one', pick), (is) => is === wanted);
  }

  /** @param {string} method @param {string} property @param {boolean} wanted @param {Timed} [options] */
  #flag(method, property, wanted, options) {
    return this.#eventually(method, [], options, this.#property(property), (is) => is === wanted);
  }

  /** @param {Timed & {visible?: boolean}} [options] */
  toBeVisible(options) {
    return this.#state('toBeVisible', (found) => found.isVisible, options?.visible ?? true, options);
  }

  /** @param {Timed} [options] */
  toBeHidden(options) {
    return this.#state('toBeHidden', (found) => !found.isVisible, true, options);
  }

  /** @param {Timed & {attached?: boolean}} [options] */
  toBeAttached(options) {
    return this.#state('toBeAttached', (found) => found.count > 0, options?.attached ?? true, options);
  }

  /** @param {Timed & {checked?: boolean}} [options] */
  toBeChecked(options) {
    return this.#flag('toBeChecked', 'checked', options?.checked ?? true, options);
  }

  /** @param {Timed & {enabled?: boolean}} [options] */
  toBeEnabled(options) {
    return this.#flag('toBeEnabled', 'enabled', options?.enabled ?? true, options);
  }

  /** @param {Timed} [options] */
  toBeDisabled(options) {
    return this.#flag('toBeDisabled', 'enabled', false, options);
  }

  /** @param {Timed & {editable?: boolean}} [options] */
  toBeEditable(options) {
    return this.#flag('toBeEditable', 'editable', options?.editable ?? true, options);
  }

  /** @param {Timed} [options] */
  toBeFocused(options) {
    return this.#flag('toBeFocused', 'focused', true, options);
  }

  /** @param {string} method @param {TextPattern | TextPattern[]} wanted @param {boolean} isPart @param {TextOptions} [options] */
  #text(method, wanted, isPart, options) {
    const property = options?.useInnerText ? 'innerText' : 'matchedText';
    const how = { isPart, ignoreCase: options?.ignoreCase };
    if (!Array.isArray(wanted)) {
      return this.#eventually(method, [wanted], options, this.#property(property), (text) =>
        matchesText(text, wanted, how),
      );
    }
    /** They must come in this order; for a part, with any others between. @param {string[]} texts */
    const matchesAll = (texts) => {
      let matched = 0;
      for (const text of texts) if (matched < wanted.length && matchesText(text, wanted[matched], how)) matched++;
      return matched === wanted.length && (isPart || texts.length === wanted.length);
    };
    return this.#eventually(
      method,
      [wanted],
      options,
      this.#reader(property, 'all', ({ values }) => values),
      matchesAll,
    );
  }

  /** @param {TextPattern | TextPattern[]} wanted @param {TextOptions} [options] */
  toHaveText(wanted, options) {
    return this.#text('toHaveText', wanted, false, options);
  }

  /** @param {TextPattern | TextPattern[]} wanted @param {TextOptions} [options] */
  toContainText(wanted, options) {
    return this.#text('toContainText', wanted, true, options);
  }

  /** @param {TextPattern} wanted @param {Timed} [options] */
  toHaveValue(wanted, options) {
    const test = (/** @type {string} */ value) => matchesText(value, wanted, { keepsSpaces: true });
    return this.#eventually('toHaveValue', [wanted], options, this.#property('inputValue'), test);
  }

  /** @param {string} name @param {TextPattern | Timed} [wanted] @param {Timed} [options] */
  toHaveAttribute(name, wanted, options) {
    const isGiven = typeof wanted === 'string' || wanted instanceof RegExp;
    if (!isGiven && wanted !== undefined && wanted?.constructor !== Object) {
      throw new TypeError(`the value must be a string or a pattern, not ${show(wanted)}`);
    }
    /** @param {string | null} value */
    const test = (value) => value !== null && (!isGiven || matchesText(value, wanted, { keepsSpaces: true }));
    return this.#eventually(
      'toHaveAttribute',
      [name, wanted],
      isGiven ? options : wanted,
      this.#property({ attribute: name }),
      test,
    );
  }

  /** @param {TextPattern | TextPattern[]} wanted @param {Timed} [options] */
  toHaveClass(wanted, options) {
    if (!Array.isArray(wanted)) return this.toHaveAttribute('class', wanted, options);
    /** @param {(string | null)[]} classes */
    const test = (classes) =>
      classes.length === wanted.length && classes.every((each, at) => matchesText(each ?? '', wanted[at], {}));
    const read = this.#reader({ attribute: 'class' }, 'all', ({ values }) => values);
    return this.#eventually('toHaveClass', [wanted], options, read, test);
  }

  /** @param {number} wanted @param {Timed} [options] */
  toHaveCount(wanted, options) {
    const read = this.#reader('nothing', 'any', ({ count }) => count);
    return this.#eventually('toHaveCount', [wanted], options, read, (count) => count === wanted);
  }

  /** @returns {Page} */
  #page() {
    if (!(this.#subject instanceof Page)) throw new TypeError('this assertion needs a page');
    return this.#subject;
  }

  /** @param {UrlPattern} wanted @param {Timed} [options] */
  toHaveURL(wanted, options) {
    const read = async () => (await tabOf(this.#page()).watch(), this.#page().url());
    /** @param {string} url */
    const test = (url) =>
      typeof wanted === 'string' ? url === new Address(wanted, url).href : matchesUrl(url, wanted);
    return this.#eventually('toHaveURL', [wanted], options, read, test);
  }

  /** @param {TextPattern} wanted @param {Timed} [options] */
  toHaveTitle(wanted, options) {
    const test = (/** @type {string} */ title) => matchesText(title, wanted, {});
    return this.#eventually('toHaveTitle', [wanted], options, () => this.#page().title(), test);
  }

  /** @param {string} method @param {unknown[]} wanted @param {unknown} holds */
  #now(method, wanted, holds) {
    if (Boolean(holds) === this.#isNegated)
      throw new Error(`${this.#name(method, wanted)} fails for ${show(this.#subject)}`);
  }

  /** @param {unknown} wanted */
  toBe(wanted) {
    this.#now('toBe', [wanted], Object.is(this.#subject, wanted));
  }

  /** @param {unknown} wanted */
  toEqual(wanted) {
    this.#now('toEqual', [wanted], canonical(this.#subject) === canonical(wanted));
  }

  toBeTruthy() {
    this.#now('toBeTruthy', [], this.#subject);
  }

  toBeFalsy() {
    this.#now('toBeFalsy', [], !this.#subject);
  }

  /** @param {unknown} wanted */
  toContain(wanted) {
    this.#now('toContain', [wanted], this.#subject.includes(wanted));
  }

  /** @param {TextPattern} wanted */
  toMatch(wanted) {
    this.#now('toMatch', [wanted], matchesText(this.#subject, wanted, { isPart: true, keepsSpaces: true }));
  }

  /** @param {number} wanted */
  toHaveLength(wanted) {
    this.#now('toHaveLength', [wanted], this.#subject.length === wanted);
  }

  /** @returns {number} */
  #number() {
    if (typeof this.#subject !== 'number')
      throw new TypeError(`this assertion needs a number, not ${show(this.#subject)}`);
    return this.#subject;
  }

  /** @param {number} wanted */
  toBeGreaterThan(wanted) {
    this.#now('toBeGreaterThan', [wanted], this.#number() > wanted);
  }

  /** @param {number} wanted */
  toBeLessThan(wanted) {
    this.#now('toBeLessThan', [wanted], this.#number() < wanted);
  }
}

explainMissing(Expect.prototype);

/** @param {unknown} subject */
export function expect(subject) {
  return new Expect(subject, false);
}
