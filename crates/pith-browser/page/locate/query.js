// One search of the page: what it remembers, and how it lists elements through open shadow roots.

import { resetAria } from '../dom/aria.js';
import { containerOf, ownChildren, selectAll } from '../dom/dom.js';

/** @import { CssChain } from './locate-css.js' */

/**
 * @typedef {{testIdAttribute?: string}} LocateOptions
 * @typedef {Document | Element} Scope
 * @typedef {ReturnType<typeof newQuery>} Query
 */

/** The settings and caches of one look at the page. @param {LocateOptions} options */
export function newQuery(options) {
  resetAria();
  return {
    testIdAttribute: options.testIdAttribute || 'data-testid',
    /** @type {Map<Node, string>} */ texts: new Map(),
    /** @type {Set<Node> | null} */ irregular: null,
    /** @type {Map<Node, Element[]>} */ descendants: new Map(),
    /** @type {Map<Node, ShadowRoot[]>} */ shadows: new Map(),
    /** @type {Map<string, CssChain[]>} */ parsed: new Map(),
  };
}

/**
 * The element's shadow root if it is open. Locators, like Playwright's, do not enter closed ones.
 * @param {Element} el
 * @returns {ShadowRoot | null}
 */
export function openShadowOf(el) {
  const root = el.shadowRoot;
  return root && root instanceof ShadowRoot ? root : null;
}

/** @param {Scope | ShadowRoot} scope @param {Query} query @returns {Element[]} */
function descendantsOf(scope, query) {
  if (scope instanceof Element) return selectAll(scope, '*');
  let all = query.descendants.get(scope);
  if (!all) query.descendants.set(scope, (all = selectAll(scope, '*')));
  return all;
}

/**
 * Every open shadow root in a scope, outer before inner.
 * @param {Scope | ShadowRoot} scope
 * @param {Query} query
 * @returns {ShadowRoot[]}
 */
export function shadowsIn(scope, query) {
  if (scope !== document && !shadowsIn(document, query).length) return [];
  let roots = query.shadows.get(scope);
  if (!roots) {
    query.shadows.set(scope, (roots = []));
    for (const host of scope instanceof Element
      ? [scope, ...descendantsOf(scope, query)]
      : descendantsOf(scope, query)) {
      const root = openShadowOf(host);
      if (!root) continue;
      roots.push(root);
      for (const inner of shadowsIn(root, query)) roots.push(inner);
    }
  }
  return roots;
}

/**
 * What standard CSS matches in a scope and in each of its open shadow roots.
 * @param {Scope} scope
 * @param {string} selector
 * @param {Query} query
 * @returns {Element[]}
 */
export function selectDeep(scope, selector, query) {
  const own = selector === '*' ? descendantsOf(scope, query) : selectAll(scope, selector);
  const shadows = shadowsIn(scope, query);
  return shadows.length ? own.concat(shadows.flatMap((root) => selectAll(root, selector))) : own;
}

/**
 * The elements, each once, with a host's shadow root after its own children.
 * @param {Element[]} elements
 * @param {Query} query
 * @returns {Element[]}
 */
export function inDocumentOrder(elements, query) {
  const wanted = new Set(elements);
  if (wanted.size < 2) return [...wanted];
  if (!shadowsIn(document, query).length && wanted.size < 64) {
    return [...wanted].sort((a, b) =>
      Node.prototype.compareDocumentPosition.call(a, b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1,
    );
  }
  // Only the branches that lead to a wanted element are walked.
  const onTheWay = new Set();
  /** @type {Element[]} */
  const pending = [];
  for (const el of wanted) {
    for (let at = /** @type {Element | null} */ (el); at && !onTheWay.has(at); at = containerOf(at)) {
      onTheWay.add(at);
      if (!containerOf(at)) pending.push(at);
    }
  }
  const ordered = [];
  for (let el; (el = pending.pop());) {
    if (wanted.has(el)) ordered.push(el);
    for (const child of elementsBelow(el).reverse()) if (onTheWay.has(child)) pending.push(child);
  }
  return ordered;
}

/** The child elements as written, then those of an open shadow root. @param {Element} el @returns {Element[]} */
export function elementsBelow(el) {
  const shadow = openShadowOf(el);
  return ownChildren(el)
    .concat(shadow ? ownChildren(shadow) : [])
    .filter((child) => child instanceof Element);
}
