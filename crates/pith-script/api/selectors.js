// Playwright's selectors for its `getBy…` methods. pith-browser reads them.

import { needText } from './values.js';

/**
 * @typedef {string | RegExp} TextPattern
 * @typedef {{exact?: boolean}} Exactness
 * @typedef {Exactness & {name?: TextPattern} & Record<string, unknown>} RoleOptions
 */

/** The states that `getByRole` takes, with their names in a selector. */
const ROLE_STATES = {
  checked: 'checked',
  disabled: 'disabled',
  expanded: 'expanded',
  includeHidden: 'include-hidden',
  level: 'level',
  pressed: 'pressed',
  selected: 'selected',
};

/** A pattern with no quote and no `>>`, at which a selector would be split. @param {RegExp} pattern @returns {string} */
function regex(pattern) {
  const source = pattern.source.replace(/\\?(["'`])|\\[^]|>(?=>)/g, (found, quote) => {
    const sign = quote ?? found;
    return sign.length === 1 ? `\\x${sign.charCodeAt(0).toString(16)}` : found;
  });
  return `/${source}/${pattern.flags.replace(/[gy]/g, '')}`;
}

/** For `internal:text` and its like. @param {TextPattern} text @param {boolean} [exact] @returns {string} */
export function textPattern(text, exact) {
  return text instanceof RegExp ? regex(text) : JSON.stringify(needText(text, 'text')) + (exact ? 's' : 'i');
}

/** For a value in square brackets. @param {TextPattern} text @param {boolean} [exact] @returns {string} */
function attributePattern(text, exact) {
  if (text instanceof RegExp) return regex(text);
  return `"${needText(text, 'text').replace(/["\\]/g, '\\$&')}"${exact ? 's' : 'i'}`;
}

/**
 * What pages, frames and locators have in common: they find things inside themselves.
 * @template Found
 */
export class Finder {
  /** @abstract @param {string} selector @returns {Found} */
  locator(selector) {
    throw new TypeError(`nothing to search for ${selector} in`);
  }

  /** @param {string} role @param {RoleOptions} [options] */
  getByRole(role, options = {}) {
    let selector = `internal:role=${needText(role, 'role')}`;
    for (const [option, state] of Object.entries(ROLE_STATES)) {
      if (options[option] !== undefined) selector += `[${state}=${options[option]}]`;
    }
    if (options.name !== undefined) selector += `[name=${attributePattern(options.name, options.exact)}]`;
    return this.locator(selector);
  }

  /** @param {TextPattern} text @param {Exactness} [options] */
  getByText(text, options) {
    return this.locator(`internal:text=${textPattern(text, options?.exact)}`);
  }

  /** @param {TextPattern} text @param {Exactness} [options] */
  getByLabel(text, options) {
    return this.locator(`internal:label=${textPattern(text, options?.exact)}`);
  }

  /** @param {TextPattern} text @param {Exactness} [options] */
  getByPlaceholder(text, options) {
    return this.locator(`internal:attr=[placeholder=${attributePattern(text, options?.exact)}]`);
  }

  /** @param {TextPattern} text @param {Exactness} [options] */
  getByAltText(text, options) {
    return this.locator(`internal:attr=[alt=${attributePattern(text, options?.exact)}]`);
  }

  /** @param {TextPattern} text @param {Exactness} [options] */
  getByTitle(text, options) {
    return this.locator(`internal:attr=[title=${attributePattern(text, options?.exact)}]`);
  }

  /** @param {TextPattern} id */
  getByTestId(id) {
    return this.locator(`internal:testid=[data-testid=${attributePattern(id, true)}]`);
  }
}
