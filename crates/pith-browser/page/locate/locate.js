// The locator engine: a chain of steps in, elements out. Matching follows Playwright's documented rules.
// The steps are written by src/locator/, which also splits a chain where it enters a frame.

import { checkedOf, isDisabled, isHiddenFromAria, roleOf, ariaState } from '../dom/aria.js';
import { attr, isVisible, squash, tagOf } from '../dom/dom.js';
import { fullNameOf } from '../dom/name.js';
import { documentNumber } from '../track/document.js';
import { presentElement } from '../track/records.js';
import { byCss, parsedCss } from './locate-css.js';
import { byLabel, byText, locatorTextOf, ownTextTest, patternTest, scopeAndBelow, textTest } from './locate-text.js';
import { inDocumentOrder, newQuery, selectDeep } from './query.js';

/** @import { LocateOptions, Query, Scope } from './query.js' */

/**
 * @typedef {{text: string, exact?: boolean} | {regex: string, flags?: string}} TextPattern
 * @typedef {{kind: 'role', role: string, name?: TextPattern, checked?: boolean | 'mixed', pressed?: boolean | 'mixed',
 *   disabled?: boolean, expanded?: boolean, selected?: boolean, level?: number, includeHidden?: boolean}} RoleStep
 * @typedef {RoleStep
 *   | {kind: 'text' | 'label' | 'placeholder' | 'altText' | 'title' | 'testId' | 'hasText' | 'hasNotText', value: TextPattern}
 *   | {kind: 'id' | 'css' | 'xpath' | 'ownText', value: string}
 *   | {kind: 'has' | 'hasNot' | 'and' | 'or' | 'chain', value: LocatorStep[]}
 *   | {kind: 'visible', value: boolean}
 *   | {kind: 'element', doc: number, id: number}
 *   | {kind: 'nth', value: number}} LocatorStep
 */

/**
 * The elements that a chain of steps finds under a root, in document order. As in Playwright, a tree's own elements
 * come before those in its shadow roots. Throws an Error in plain words for a step that cannot be read.
 * @param {LocatorStep[]} steps
 * @param {Scope} [root]
 * @param {LocateOptions} [options]
 * @returns {Element[]}
 */
export function locateAll(steps, root = document, options = {}) {
  return locateWith(steps, root, newQuery(options));
}

/**
 * As `locateAll`, leaving its caches for what is asked of the matches.
 * @param {LocatorStep[]} steps
 * @param {Scope} root
 * @param {Query} query
 * @returns {Element[]}
 */
export function locateWith(steps, root, query) {
  checkSteps(steps, query);
  return runSteps(steps, root, query);
}

/**
 * Finds broken CSS, XPath and patterns even in a step that no element reaches.
 * @param {LocatorStep[]} steps
 * @param {Query} query
 */
function checkSteps(steps, query) {
  for (const step of steps) {
    if (step.kind === 'css') parsedCss(step.value, query);
    else if (step.kind === 'xpath') byXPath(step.value, new Document());
    else if (step.kind === 'role') textTest(step.name ?? { text: '' });
    else if (step.kind === 'element') continue;
    else if (Array.isArray(step.value)) checkSteps(step.value, query);
    else if (typeof step.value === 'object') textTest(step.value);
  }
}

/** @param {LocatorStep[]} steps @param {Scope} root @param {Query} query @returns {Element[]} */
function runSteps(steps, root, query) {
  /** @type {Scope[]} */
  let scopes = [root];
  for (const step of steps) {
    const found = scopes.filter((scope) => scope instanceof Element);
    switch (step.kind) {
      case 'nth':
        scopes = found.slice(step.value, step.value + 1 || undefined);
        break;
      case 'visible':
        scopes = found.filter((el) => isVisible(el) === step.value);
        break;
      case 'hasText':
      case 'hasNotText': {
        const accepts = textTest(step.value);
        scopes = found.filter((el) => accepts(locatorTextOf(el, query)) === (step.kind === 'hasText'));
        break;
      }
      case 'has':
      case 'hasNot':
        scopes = found.filter((el) => runSteps(step.value, el, query).length > 0 === (step.kind === 'has'));
        break;
      case 'and': {
        const others = new Set(runSteps(step.value, root, query));
        scopes = found.filter((el) => others.has(el));
        break;
      }
      case 'or':
        scopes = inDocumentOrder([...found, ...runSteps(step.value, root, query)], query);
        break;
      default:
        scopes = [...new Set(scopes.flatMap((scope) => searchStep(step, scope, query)))];
    }
  }
  return scopes.filter((scope) => scope instanceof Element);
}

/**
 * The elements that a searching step finds in one scope.
 * @param {LocatorStep} step
 * @param {Scope} scope
 * @param {Query} query
 * @returns {Element[]}
 */
export function searchStep(step, scope, query) {
  /** @param {string} name @param {TextPattern} pattern */
  const byAttribute = (name, pattern) => {
    const accepts = patternTest(pattern, (text) => text);
    return selectDeep(scope, `[${CSS.escape(name)}]`, query).filter((el) => accepts(attr(el, name) ?? ''));
  };
  switch (step.kind) {
    case 'role':
      return byRole(step, scope, query);
    case 'text':
      return byText(step.value, scope, query);
    case 'ownText':
      return scopeAndBelow(scope, query).filter(ownTextTest(step.value));
    case 'chain':
      return runSteps(step.value, scope, query);
    case 'label':
      return byLabel(step.value, scope, query);
    case 'placeholder':
    case 'title':
      return byAttribute(step.kind, step.value);
    case 'altText':
      return byAttribute('alt', step.value);
    case 'testId':
      return byAttribute(query.testIdAttribute, step.value);
    case 'id':
      return selectDeep(scope, `[id="${CSS.escape(step.value)}"]`, query);
    case 'element': {
      const el = step.doc === documentNumber && presentElement(step.id);
      return el ? [el] : [];
    }
    case 'css':
      return byCss(parsedCss(step.value, query), scope, query);
    case 'xpath':
      return byXPath(step.value, scope);
    default:
      throw new Error(`"${step.kind}" is not a kind of locator`);
  }
}

/** @param {RoleStep} step @param {Scope} scope @param {Query} query @returns {Element[]} */
function byRole(step, scope, query) {
  const role = step.role.toLowerCase();
  // Names alone are compared in upper case, so that "STRASSE" finds "Straße".
  const accepts = step.name && patternTest(step.name, squash, (text) => text.toUpperCase());
  /** @param {unknown} wanted @param {() => unknown} actual */
  const is = (wanted, actual) => wanted == null || wanted === actual();
  return selectDeep(scope, '*', query).filter(
    (el) =>
      roleOf(el) === role &&
      is(step.checked, () => checkedOf(el) ?? false) &&
      is(step.pressed, () => ariaState(el, 'aria-pressed') ?? false) &&
      is(step.selected, () =>
        el instanceof HTMLOptionElement ? el.selected : ariaState(el, 'aria-selected') === true,
      ) &&
      is(step.expanded, () => (el instanceof HTMLDetailsElement ? el.open : ariaState(el, 'aria-expanded'))) &&
      is(step.level, () => Number(/^h([1-6])$/.exec(tagOf(el))?.[1] ?? attr(el, 'aria-level'))) &&
      is(step.disabled, () => isDisabled(el)) &&
      (step.includeHidden || !isHiddenFromAria(el)) &&
      (!accepts || accepts(fullNameOf(el, role, !!step.includeHidden))),
  );
}

/** @param {string} xpath @param {Scope} scope @returns {Element[]} */
function byXPath(xpath, scope) {
  const path = scope instanceof Element && xpath.startsWith('/') ? `.${xpath}` : xpath;
  let result;
  try {
    result = new XPathEvaluator().evaluate(path, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  } catch {
    throw new Error(`${JSON.stringify(xpath)} is not an XPath that selects elements`);
  }
  return Array.from({ length: result.snapshotLength }, (_, i) => result.snapshotItem(i)).filter(
    (node) => node instanceof Element,
  );
}
