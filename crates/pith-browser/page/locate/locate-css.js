// CSS as Playwright extends it: combinators cross into open shadow roots, and a few pseudo-classes match text and
// visibility. The browser matches each compound selector; this file joins them.

import { matchesCss } from '../dom/aria.js';
import { containerOf, isVisible, trueProperty } from '../dom/dom.js';
import { unescapeCss } from '../dom/name.js';
import { isSmallestWith, isUnread, locatorTextOf, ownTextTest, textTest } from './locate-text.js';
import { inDocumentOrder, selectDeep } from './query.js';

/** @import { Query, Scope } from './query.js' */

/**
 * @typedef {(el: Element, scope: Scope, query: Query) => boolean} CssTest
 * @typedef {{combinator: string, css: string, isScope: boolean, tests: CssTest[]}} CssCompound
 *   `combinator` joins it to the compound before it; `css` is the part that the browser can match.
 * @typedef {CssCompound[]} CssChain
 */

const CSS_TOKEN = /\\[\da-f]{1,6}\s?|\\.|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\/\*.*?\*\/|::?[\w-]+|\s+|./gis;

/** @param {string} css @param {Query} query @returns {CssChain[]} */
export function parsedCss(css, query) {
  let chains = query.parsed.get(css);
  if (!chains) {
    try {
      chains = cssChains((css.match(CSS_TOKEN) ?? []).filter((token) => !token.startsWith('/*')));
    } catch (cause) {
      const why = cause instanceof Error && cause.name === 'Error' ? `: ${cause.message}` : '';
      throw new Error(`${JSON.stringify(css)} is not a valid CSS selector${why}`, { cause });
    }
    query.parsed.set(css, chains);
  }
  return chains;
}

/** Splits tokens at the commas outside brackets. @param {string[]} tokens @returns {string[][]} */
function cssArguments(tokens) {
  /** @type {string[][]} */
  const parts = [[]];
  for (let at = 0; at < tokens.length; at++) {
    const end = cssGroupEnd(tokens, at);
    if (tokens[at] === ',') parts.push([]);
    else parts[parts.length - 1].push(...tokens.slice(at, end + 1));
    at = end;
  }
  return parts;
}

/**
 * The index of the bracket that closes the one at `start`; `start` itself if there is none there.
 * @param {string[]} tokens
 * @param {number} start
 * @returns {number}
 */
function cssGroupEnd(tokens, start) {
  for (let at = start, depth = 0; at < tokens.length; at++) {
    if (tokens[at] === '(' || tokens[at] === '[') depth++;
    else if (tokens[at] === ')' || tokens[at] === ']') depth--;
    if (depth <= 0) return at;
  }
  throw new Error('a bracket is not closed');
}

/** @param {string[]} tokens @returns {CssChain[]} */
function cssChains(tokens) {
  return cssArguments(tokens).map(cssChain);
}

/** @param {string[]} tokens @returns {CssChain} */
function cssChain(tokens) {
  /** @type {CssChain} */
  const chain = [];
  let combinator = ' ';
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at];
    if (!token.trim()) {
      combinator ||= ' ';
      continue;
    }
    if (token === '>' || token === '+' || token === '~') {
      if (combinator.trim()) throw new Error('two combinators follow each other');
      if (!chain.length) chain.push({ combinator: ' ', css: '', isScope: true, tests: [] });
      combinator = token;
      continue;
    }
    if (combinator) chain.push({ combinator, css: '', isScope: false, tests: [] });
    combinator = '';
    const compound = chain[chain.length - 1];
    const end = cssGroupEnd(tokens, token[0] === ':' && tokens[at + 1] === '(' ? at + 1 : at);
    const test = token[0] === ':' && cssExtension(token.toLowerCase(), tokens.slice(at + 2, end));
    if (test) compound.tests.push(test);
    else if (token === ':scope') compound.isScope = true;
    else compound.css += tokens.slice(at, end + 1).join('');
    at = end;
  }
  if (!chain.length || combinator.trim()) throw new Error('it is incomplete');
  for (const compound of chain) new DocumentFragment().querySelector((compound.css ||= '*'));
  return chain;
}

/**
 * The test for a pseudo-class that the browser cannot be left to match, else null.
 * @param {string} name
 * @param {string[]} inside
 * @returns {CssTest | null}
 */
function cssExtension(name, inside) {
  const strings = () =>
    cssArguments(inside).map((tokens) => {
      const text = tokens.join('').trim();
      if (!/^(["']).*\1$/s.test(text)) throw new Error(`${name}() takes text in quotes`);
      return unescapeCss(text.slice(1, -1));
    });
  switch (name) {
    case ':visible':
      return isVisible;
    case ':has-text': {
      const accepts = textTest({ text: strings()[0] });
      return (el, _, query) => accepts(locatorTextOf(el, query)) && !isUnread(el);
    }
    case ':text':
    case ':text-matches': {
      const [text, flags] = strings();
      const accepts = textTest(name === ':text' ? { text } : { regex: text, flags });
      return (el, _, query) => isSmallestWith(el, accepts, query);
    }
    case ':text-is':
      return ownTextTest(strings()[0]);
    case ':has': {
      const chains = cssChains(inside);
      return (el, _, query) => chains.some((chain) => byCss([chain], el, query).length > 0);
    }
    case ':is':
    case ':where':
    case ':not': {
      const chains = cssChains(inside);
      return (el, scope, query) => chains.some((chain) => chainTest(chain, scope, query)(el)) === (name !== ':not');
    }
    case ':nth-match': {
      const parts = cssArguments(inside);
      const position = Number(parts.pop()?.join(''));
      if (!parts.length || !(position >= 1)) throw new Error(':nth-match() takes a selector and a position from 1');
      const chains = parts.map(cssChain);
      /** @type {Map<Scope, Element | undefined>} */
      const chosen = new Map();
      return (el, scope, query) => {
        if (!chosen.has(scope)) chosen.set(scope, byCss(chains, scope, query)[position - 1]);
        return chosen.get(scope) === el;
      };
    }
    case ':above':
    case ':below':
    case ':left-of':
    case ':right-of':
    case ':near':
      throw new Error(`matching by layout, as ${name}() does, is not supported`);
    default:
      return null;
  }
}

/** @param {CssChain[]} chains @param {Scope} scope @param {Query} query @returns {Element[]} */
export function byCss(chains, scope, query) {
  const found = chains.flatMap((chain) => {
    const last = chain[chain.length - 1];
    const own = scopeElement(scope);
    if (last.isScope) return own && chainTest(chain, scope, query)(own) ? [own] : [];
    const sideways = own && chain.some((compound, i) => compound.isScope && /[+~]/.test(chain[i + 1].combinator));
    const candidates = selectDeep((sideways && containerOf(own)) || scope, last.css, query);
    return chain.length === 1 && !last.tests.length ? candidates : candidates.filter(chainTest(chain, scope, query));
  });
  return chains.length > 1 ? inDocumentOrder(found, query) : found;
}

/** What `:scope` stands for. @param {Scope} scope @returns {Element | null} */
function scopeElement(scope) {
  return scope instanceof Element ? scope : trueProperty(scope, 'documentElement');
}

/**
 * A test of whether an element ends a chain whose every compound matches inside the scope.
 * @param {CssChain} chain
 * @param {Scope} scope
 * @param {Query} query
 * @returns {(el: Element) => boolean}
 */
function chainTest(chain, scope, query) {
  const own = scopeElement(scope);
  // A chain that names its scope may also speak of what lies around it.
  const limit = chain.some((compound) => compound.isScope) ? null : scope;
  /**
   * Whether an element, or one beyond it, matches a compound. Remembering it keeps long chains linear.
   * @type {Map<Element, boolean>[]}
   */
  const reached = [];

  /** @param {Element} el @param {number} index @returns {boolean} */
  const matchesAt = (el, index) => {
    const { combinator, css, isScope, tests } = chain[index];
    if (
      el === limit ||
      (isScope && el !== own) ||
      !matchesCss(el, css) ||
      !tests.every((test) => test(el, scope, query))
    )
      return false;
    if (index === 0) return true;
    const upwards = combinator === ' ' || combinator === '>';
    /** @param {Element} from */
    const next = (from) =>
      from === limit ? null : upwards ? containerOf(from) : trueProperty(from, 'previousElementSibling');
    let at = next(el);
    if (combinator === '>' || combinator === '+') return !!at && matchesAt(at, index - 1);
    const known = (reached[index] ??= new Map());
    const path = [];
    let found = false;
    for (; at && !found; at = next(at)) {
      if (known.has(at)) {
        found = !!known.get(at);
        break;
      }
      path.push(at);
      found = matchesAt(at, index - 1);
    }
    for (const passed of path) known.set(passed, found);
    return found;
  };
  return (el) => matchesAt(el, chain.length - 1);
}
