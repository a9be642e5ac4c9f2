// Matching by text: what an element says, as locators read it. Hidden text counts, as it does in Playwright.

import { matchesCss, NAMED } from '../dom/aria.js';
import { attr, containerOf, ownChildren, referredBy, remembering, squash, tagOf, trueProperty } from '../dom/dom.js';
import { labelsOf } from '../dom/name.js';
import { elementsBelow, openShadowOf, selectDeep, shadowsIn } from './query.js';

/** @import { TextPattern } from './locate.js' */
/** @import { Query, Scope } from './query.js' */

/**
 * A test for a pattern: a regular expression, the whole text, or a part of it in any case.
 * @param {TextPattern} pattern
 * @param {(text: string) => string} tidy Applied to both sides, unless the pattern is a regular expression.
 * @param {(text: string) => string} [fold] How case is ignored.
 * @returns {(text: string) => boolean}
 */
export function patternTest(pattern, tidy, fold = (text) => text.toLowerCase()) {
  if ('regex' in pattern) {
    const regex = compiledRegex(pattern.regex, pattern.flags ?? '');
    return (text) => regex.test(text);
  }
  const wanted = tidy(pattern.text);
  if (pattern.exact) return (text) => tidy(text) === wanted;
  const folded = fold(wanted);
  return (text) => fold(tidy(text)).includes(folded);
}

/** @param {TextPattern} pattern @returns {(text: string) => boolean} */
export function textTest(pattern) {
  return patternTest(pattern, squash);
}

/** @param {string} source @param {string} flags @returns {RegExp} */
function compiledRegex(source, flags) {
  try {
    // With these two flags a test would depend on the one before it.
    return new RegExp(source, flags.replace(/[gy]/g, ''));
  } catch {
    throw new Error(`/${source}/${flags} is not a valid regular expression`);
  }
}

/**
 * The text that an element has in place of its children's, or null if it has theirs.
 * @param {Element} el
 * @returns {string | null}
 */
function textInstead(el) {
  const tag = tagOf(el);
  if (tag === 'script' || tag === 'style' || tag === 'noscript' || tag === 'head') return '';
  return el instanceof HTMLInputElement && /^(submit|button|reset)$/.test(el.type) ? el.value : null;
}

/**
 * The elements whose text is not simply their `textContent`, which is far quicker to get.
 * @param {Query} query
 * @returns {Set<Node>}
 */
function irregularText(query) {
  if (!query.irregular) {
    const irregular = (query.irregular = new Set());
    const causes = selectDeep(document, 'script,style,noscript,head,input', query).filter(
      (el) => textInstead(el) !== null,
    );
    for (const cause of causes.concat(shadowsIn(document, query).map((root) => root.host))) {
      for (let at = /** @type {Element | null} */ (cause); at && !irregular.has(at); at = containerOf(at))
        irregular.add(at);
    }
  }
  return query.irregular;
}

/**
 * All the text in an element or shadow root, as written, with that of open shadow roots.
 * @param {Element | ShadowRoot} top
 * @param {Query} query
 * @returns {string}
 */
export function locatorTextOf(top, query) {
  const texts = query.texts;
  const known = texts.get(top);
  if (known !== undefined) return known;
  // Parents are listed before their children and filled in after them, so depth costs no stack.
  /** @type {[Node, Node[]][]} */
  const order = [];
  const pending = [top];
  for (let node; (node = pending.pop());) {
    const instead = !(node instanceof Element)
      ? null
      : irregularText(query).has(node)
        ? textInstead(node)
        : trueProperty(node, 'textContent');
    if (instead !== null) {
      texts.set(node, instead);
      continue;
    }
    const children = ownChildren(node);
    const shadow = node instanceof Element && openShadowOf(node);
    if (shadow) children.push(shadow);
    order.push([node, children]);
    for (const child of children)
      if ((child instanceof Element || child === shadow) && !texts.has(child))
        pending.push(/** @type {Element} */ (child));
  }
  for (const [node, children] of order.reverse()) {
    let text = '';
    for (const child of children) text += child instanceof Text ? child.data : (texts.get(child) ?? '');
    texts.set(node, text);
  }
  return texts.get(top) ?? '';
}

/** Whether the element is one whose text no locator reads. @param {Element} el @returns {boolean} */
export function isUnread(el) {
  return matchesCss(el, 'script,style,noscript,head,head *');
}

/**
 * Whether the element's text passes a test and that of none of its children does.
 * @param {Element} el
 * @param {(text: string) => boolean} accepts
 * @param {Query} query
 * @returns {boolean}
 */
export function isSmallestWith(el, accepts, query) {
  if (!accepts(locatorTextOf(el, query)) || isUnread(el)) return false;
  const shadow = openShadowOf(el);
  if (shadow && accepts(locatorTextOf(shadow, query))) return false;
  return !ownChildren(el).some((child) => child instanceof Element && accepts(locatorTextOf(child, query)));
}

/** The runs of text directly in an element, between its child elements. @param {Element} el @returns {string[]} */
export function ownTexts(el) {
  const runs = [textInstead(el) ?? ''];
  for (const child of ownChildren(el)) {
    if (child instanceof Text) runs[runs.length - 1] += child.data;
    else if (child instanceof Element) runs.push('');
  }
  return runs;
}

/** @param {TextPattern} pattern @param {Scope} scope @param {Query} query @returns {Element[]} */
export function byText(pattern, scope, query) {
  const accepts = remembering(textTest(pattern));
  // Plain text cannot be in a branch whose whole text lacks it, which rules out nearly all of a page at once.
  const mayHold = !('text' in pattern)
    ? () => true
    : pattern.exact
      ? remembering(textTest({ text: pattern.text }))
      : accepts;
  const found = [];
  const pending = scope instanceof Element ? [scope] : ownChildren(scope).filter((child) => child instanceof Element);
  for (let el; (el = pending.pop());) {
    if (!mayHold(locatorTextOf(el, query))) continue;
    if (isSmallestWith(el, accepts, query)) found.push(el);
    for (const child of elementsBelow(el).reverse()) pending.push(child);
  }
  if (found.length < 2 || !shadowsIn(scope, query).length) return found;
  const wanted = new Set(found);
  return scopeAndBelow(scope, query).filter((el) => wanted.has(el));
}

/** @param {Scope} scope @param {Query} query @returns {Element[]} */
export function scopeAndBelow(scope, query) {
  return [...(scope instanceof Element ? [scope] : []), ...selectDeep(scope, '*', query)];
}

/**
 * A test of whether one run of an element's own text is exactly this.
 * @param {string} text
 * @returns {(el: Element) => boolean}
 */
export function ownTextTest(text) {
  const accepts = textTest({ text, exact: true });
  return (el) => ownTexts(el).some(accepts) && !isUnread(el);
}

/**
 * The texts that label an element: those of `aria-labelledby`, else `aria-label`, else its `<label>` elements.
 * @param {Element} el
 * @param {Query} query
 * @returns {string[]}
 */
export function labelTexts(el, query) {
  const references = referredBy(el, 'aria-labelledby');
  const stated = attr(el, 'aria-label');
  if (!references.length && stated?.trim()) return [stated];
  return (references.length ? references : labelsOf(el)).map((label) => locatorTextOf(label, query));
}

/** @param {TextPattern} pattern @param {Scope} scope @param {Query} query @returns {Element[]} */
export function byLabel(pattern, scope, query) {
  const accepts = textTest(pattern);
  const candidates = selectDeep(scope, `${NAMED},button,input,meter,output,progress,select,textarea`, query);
  return candidates.filter((el) => labelTexts(el, query).some(accepts));
}
