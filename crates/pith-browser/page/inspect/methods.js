// The methods behind the locator tools, the assertions and `pith explore`. This is the entry of the inspection bundle.

import { isUnseenText } from '../describe/unseen.js';
import { fieldFor } from '../act/fields.js';
import { fieldValue, holdsPassword, isCodeEditor } from '../describe/describe.js';
import { checkedOf, closestOf, isCodeTag, isDisabled, resetAria } from '../dom/aria.js';
import { attr, childrenOf, isVisible, squash, tagOf, trueProperty, parentOf } from '../dom/dom.js';
import { isDrawn, isRestyled, isTuckedAway } from '../dom/seen.js';
import { locateWith } from '../locate/locate.js';
import { newQuery, selectDeep } from '../locate/query.js';
import { register } from '../registry.js';
import { elementOf, entries, idOf } from '../track/records.js';
import { addressOf, formsWithFields, holdStill, menuEntries, pageGist, signInForm, signInLink } from './explore.js';
import {
  factsOf,
  isEntry,
  isIconButton,
  listControls,
  listed,
  readableText,
  renderedText,
  shownTooltips,
} from './inspect.js';
import './live.js';
import './parts.js';
import './pdf.js';
import './audit/methods.js';
import './properties.js';
import { suggestLocator, suggestWith } from './suggest.js';
import './text-part.js';
import { textSight } from './text-sight.js';
import '../widgets/methods.js';

/** @import { LocatorStep } from '../locate/locate.js' */
/** @import { LocateOptions } from '../locate/query.js' */

/** @typedef {{options: LocateOptions}} Asked */

/**
 * The nodes of the last capture, by id, and the loose text, that make up an element.
 * @param {Element} root
 * @returns {(number | string)[]}
 */
function partsOf(root) {
  const parts = [];
  /** @type {(Node | string)[]} */
  const pending = [root];
  for (let node; (node = pending.pop());) {
    if (typeof node === 'string') parts.push(node);
    else if (node instanceof Text) parts.push(isLeftOut(node) ? ' ' : node.data.replace(/\s+/g, ' '));
    else if (!(node instanceof Element) || isCodeTag(tagOf(node))) continue;
    else if (entries.get(node)?.written) parts.push(idOf(node));
    else {
      const style = getComputedStyle(node);
      if (style.display !== 'contents' && (!isDrawn(node) || isTuckedAway(node, style))) continue;
      const gap = style.display === 'inline' ? [] : [' '];
      for (const next of [...gap, ...childrenOf(node), ...gap].reverse()) pending.push(next);
    }
  }
  return parts;
}

/** Whether the last capture left a text out as unseen. @param {Text} text @returns {boolean} */
function isLeftOut(text) {
  const entry = entries.get(parentOf(text) ?? text);
  return entry !== undefined && entry.unseen > 0 && isUnseenText(entry, text);
}

/**
 * Compares a field with a text, or a thing to tick with true or false. Null if it is no such thing.
 * @param {Element} el
 * @param {string | boolean} wanted
 */
function compareValue(el, wanted) {
  const checked = checkedOf(el);
  if (typeof wanted === 'boolean')
    return checked === undefined ? null : { same: checked === wanted, shown: String(checked) };
  const native =
    el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement || el instanceof HTMLSelectElement
      ? el.value
      : undefined;
  if (checked !== undefined || (native === undefined && !isEntry(el) && !isCodeEditor(el))) return null;
  if (holdsPassword(el)) return { same: native === wanted };
  const shown = fieldValue(el) || (native ?? squash(renderedText(el, newQuery({}))));
  return { same: shown === wanted || native === wanted || attr(el, 'aria-valuenow') === wanted, shown, native };
}

/** The document's address and title. */
function placeOfPage() {
  return [location.href, trueProperty(document, 'title')];
}

register({
  /** @param {{id: number, options: LocateOptions}} what */
  suggest: ({ id, options }) => (resetAria(), suggestLocator(elementOf(id), options)),
  place: placeOfPage,
  /**
   * How many elements a locator matches, the state of the first, and its text or its facts if they are wanted.
   * @param {Asked & {steps: LocatorStep[], want: {text?: number, facts?: boolean} | null}} what
   */
  probe({ steps, options, want }) {
    const query = newQuery(options);
    const all = locateWith(steps, document, query);
    const el = all[0];
    if (!el) return {};
    const found = want?.text
      ? readableText(el, query).slice(0, want.text)
      : want?.facts
        ? { ...factsOf(el), suggested: suggestWith(el, query) }
        : null;
    return {
      count: all.length,
      visible: isVisible(el),
      usable: (isVisible(el) || isRestyled(el)) && !isDisabled(el),
      found,
      place: window === top ? placeOfPage() : null,
    };
  },
  /** @param {number} id */
  partsOf: (id) => partsOf(elementOf(id)),
  /** @param {{id: number, max: number, tooltips: boolean}} what */
  controls({ id, max, tooltips }) {
    const { report, elements } = listControls(elementOf(id), max, newQuery({}));
    return {
      report,
      icons: elements.flatMap((el, place) => (tooltips && isIconButton(el) ? [[place, idOf(el)]] : [])),
    };
  },
  /** @param {number} id */
  tooltips: (id) => shownTooltips(elementOf(id), newQuery({})),
  /** The tooltip that the browser itself draws. @param {number} id */
  titleOf: (id) => listed(attr(closestOf(elementOf(id), '[title]') ?? elementOf(id), 'title')) ?? null,
  /** @param {{id: number, words: string}} what `id` is 0 for the whole document. */
  textSight: ({ id, words }) => textSight(id ? elementOf(id) : document.documentElement, words),
  /** @param {{id: number, wanted: string | boolean}} what */
  compareValue: ({ id, wanted }) => compareValue(fieldFor(elementOf(id)), wanted),
  /** @param {Asked} what */
  menuEntries: ({ options }) => menuEntries(newQuery(options)),
  /** @param {Asked} what */
  signInForm: ({ options }) => signInForm(newQuery(options)),
  /** @param {Asked} what */
  signInLink: ({ options }) => signInLink(newQuery(options)),
  /** @param {Asked} what */
  forms: ({ options }) => formsWithFields(newQuery(options)),
  gist: () => pageGist(newQuery({})),
  holdStill: () => (holdStill(), null),
  /** Follows the page's own link to an address, as a router needs. @param {string} address */
  follow(address) {
    const link = selectDeep(document, 'a[href]', newQuery({})).find((el) => addressOf(el) === address);
    return link instanceof HTMLElement && (link.click(), true);
  },
});
