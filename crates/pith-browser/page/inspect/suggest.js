// Choosing a locator for an element: the one most likely to work tomorrow, among those that find it alone today.

import { closestOf, isHiddenFromAria, isPresentational, matchesCss, roleOf } from '../dom/aria.js';
import { attr, containerOf, ownChildren, selectAll, squash, tagOf, trueProperty } from '../dom/dom.js';
import { fullNameOf } from '../dom/name.js';
import { labelTexts, locatorTextOf, ownTexts } from '../locate/locate-text.js';
import { searchStep } from '../locate/locate.js';
import { newQuery } from '../locate/query.js';

/** @import { LocatorStep, TextPattern } from '../locate/locate.js' */
/** @import { LocateOptions, Query } from '../locate/query.js' */

/** Ids that a framework makes up, and so may differ at the next load or release. */
const GENERATED_ID = new RegExp(
  [
    /^[\d:«]|[»:]$|^_+(r_|.*\d)|(?<!sha|iso|rfc|error-?)\d{3}/, // React's useId, bare numbers, long counters and timestamps
    /^(radix|headlessui|react-aria|react-select|downshift|base-ui|reka|select2|gwt-uid)\b/,
    /^(mat|mdc|cdk|ng|ngb|mui|rc|el|ag|ui|pn|pv|pr|dx|sl|ion|ext|yui|ember|dijit|tippy|chakra|mantine|ctl|j_?idt?)([-_].*)?\d|^[vk]-(.*-)?\d/,
    /(^|[-_:])(u?id|gen|auto|input|field|select|textfield|checkbox|radio|switch|button|menu|dropdown|label|list|tooltip|popover)[-_]?\d+($|[-_])/,
    /\d[a-z]+\d|[a-z]\d+[a-z]+\d*$|(^|[-_])(?=[a-f]*\d)[\da-f]{6,}($|[-_])/, // hashes
  ]
    .map((part) => part.source)
    .join('|'),
  'i',
);
/** A longer text is likely to be edited, and is tiresome in a test. */
const MAX_SUGGESTED_TEXT = 80;
const RECORDS = 'tr,li,article,fieldset,[role=row i],[role=listitem i]';

/**
 * The most stable locator that finds the element and nothing else in its document: an id or test id that the application
 * chose, then what a user would call it, then CSS. It is one step, so it also fits the locator tools' flat object.
 * Empty if no locator reaches the element, as in a closed shadow root.
 * @param {Element} el
 * @param {LocateOptions} [options]
 * @returns {LocatorStep[]}
 */
export function suggestLocator(el, options = {}) {
  return suggestWith(el, newQuery(options));
}

/**
 * As `suggestLocator`, sharing caches between the elements of one look at the page.
 * @param {Element} el
 * @param {Query} query
 * @returns {LocatorStep[]}
 */
export function suggestWith(el, query) {
  for (const step of candidateSteps(el, query)) {
    const found = searchStep(step, document, query);
    if (found.length === 1 && found[0] === el) return [step];
  }
  return [];
}

/** The element's id, if the application chose it. @param {Element} el @returns {string} */
function chosenId(el) {
  const id = attr(el, 'id') ?? '';
  return GENERATED_ID.test(id) ? '' : id;
}

/**
 * Ways to match a text: loosely, then exactly. Icon-font glyphs are left out of the loose one.
 * @param {string | null | undefined} raw
 * @returns {TextPattern[]}
 */
function patternsFor(raw) {
  const text = squash(raw ?? '');
  if (!text || text.length > MAX_SUGGESTED_TEXT) return [];
  const words = squash(text.replace(/^\p{Co}+|\p{Co}+$/gu, ''));
  return words ? [{ text: words }, { text, exact: true }] : [];
}

/** @param {Element} el @param {Query} query @returns {Generator<LocatorStep>} */
function* candidateSteps(el, query) {
  const id = chosenId(el);
  if (id) yield { kind: 'id', value: id };
  const testId = attr(el, query.testIdAttribute);
  if (testId) yield { kind: 'testId', value: { text: testId, exact: true } };

  const role = roleOf(el);
  const exposed = role && !isPresentational(role) && !isHiddenFromAria(el);
  // The name of a row or cell would hold whatever is typed into its fields.
  const named = exposed && !selectAll(el, 'input,textarea,select').length;
  if (named) for (const name of patternsFor(fullNameOf(el, role, false))) yield { kind: 'role', role, name };
  for (const value of labelTexts(el, query).flatMap(patternsFor)) yield { kind: 'label', value };
  for (const value of patternsFor(attr(el, 'placeholder'))) yield { kind: 'placeholder', value };
  for (const value of patternsFor(attr(el, 'alt'))) yield { kind: 'altText', value };
  for (const value of patternsFor(attr(el, 'title'))) yield { kind: 'title', value };
  for (const value of patternsFor(lastingText(el, query))) yield { kind: 'text', value };
  for (const value of candidateCss(el, query)) yield { kind: 'css', value };
}

/**
 * The element's text, unless that is a value, which changes.
 * @param {Element} el
 * @param {Query} query
 * @returns {string}
 */
function lastingText(el, query) {
  return /^(combobox|listbox|textbox)$/.test(roleOf(el)) || matchesCss(el, '[contenteditable]')
    ? ''
    : squash(locatorTextOf(el, query));
}

/** @param {string} text @returns {string} */
function cssString(text) {
  return `"${text.replace(/["\\]/g, '\\$&').replace(/[\n\r\f]/g, (end) => `\\${end.charCodeAt(0).toString(16)} `)}"`;
}

/**
 * A selector by the element's chosen id or test id, or ''.
 * @param {Element} el
 * @param {Query} query
 * @returns {string}
 */
function anchorCss(el, query) {
  const id = chosenId(el);
  const testId = attr(el, query.testIdAttribute);
  return id ? `#${CSS.escape(id)}` : testId ? `[${CSS.escape(query.testIdAttribute)}=${cssString(testId)}]` : '';
}

/**
 * Selectors by what the element is, alone, then inside a named ancestor, a labelled group or its record, and last by
 * position.
 * @param {Element} el
 * @param {Query} query
 * @returns {Generator<string>}
 */
function* candidateCss(el, query) {
  const tag = CSS.escape(tagOf(el));
  /** @param {string} name */
  const withAttribute = (name) => {
    const value = attr(el, name);
    return value && value.length <= MAX_SUGGESTED_TEXT ? `[${name}=${cssString(value)}]` : '';
  };
  const choice =
    matchesCss(el, 'button,option,[type=radio],[type=checkbox],[type=submit]') &&
    withAttribute('name') + withAttribute('value');
  const traits = [
    withAttribute('name'),
    choice,
    ...['href', 'action', 'aria-label', 'role', 'type'].map(withAttribute),
  ];
  const classes = (attr(el, 'class') ?? '')
    .split(/\s+/)
    .filter(
      (name) =>
        /^[a-z]+([-_]+[a-z]+)*$/.test(name) && !/^(css|sc|ng|is|has)-|active|focus|hover|selected|open/.test(name),
    );
  const own = [...traits.filter(Boolean), '', ...classes.slice(0, 3).map((name) => `.${name}`)].map(
    (trait) => tag + trait,
  );
  const text = lastingText(el, query);
  if (text && text.length <= MAX_SUGGESTED_TEXT)
    own.splice(traits.filter(Boolean).length, 0, `${tag}:has-text(${cssString(text)})`);
  yield* own;

  const parent = containerOf(el);
  let anchor = parent;
  while (anchor && !anchorCss(anchor, query)) anchor = containerOf(anchor);
  const around = anchor ? `${anchorCss(anchor, query)} ` : '';
  if (around) yield* own.map((css) => around + css);

  // A label that stands beside a field without being tied to it.
  for (let group = parent, up = 0; group && up < 3; group = containerOf(group), up++) {
    const label = selectAll(group, ':scope > label')
      .flatMap(ownTexts)
      .map(squash)
      .find((key) => key && key.length <= MAX_SUGGESTED_TEXT);
    const holder = label && `${CSS.escape(tagOf(group))}:has(> label:text-is(${cssString(label)}))`;
    if (holder) yield* own.map((css) => `${holder} ${css}`);
  }

  const record = parent && closestOf(parent, RECORDS);
  if (record) {
    const keys = selectAll(record, ':not(textarea,option)')
      .concat(record)
      .flatMap(ownTexts)
      .map(squash)
      .filter((key) => key && key !== text && key.length <= MAX_SUGGESTED_TEXT);
    for (const key of keys.slice(0, 2)) {
      for (const holds of [`:has-text(${cssString(key)})`, `:has(:text-is(${cssString(key)}))`]) {
        yield* own.map((css) => `${CSS.escape(tagOf(record))}${holds} ${css}`);
      }
    }
  }

  let path = '';
  for (let at = /** @type {Element | null} */ (el); at; at = containerOf(at)) {
    const name = anchorCss(at, query);
    if (name && path) yield `${name} > ${path}`;
    path = positionCss(at) + (path && ` > ${path}`);
    if (tagOf(at) === 'body' || !containerOf(at)) yield path;
  }
}

/** The element's tag, with its position if a sibling has the same. @param {Element} el @returns {string} */
function positionCss(el) {
  const tag = tagOf(el);
  const alike = ownChildren(trueProperty(el, 'parentNode') ?? el).filter(
    (sibling) => sibling instanceof Element && tagOf(sibling) === tag,
  );
  return CSS.escape(tag) + (alike.length > 1 ? `:nth-of-type(${alike.indexOf(el) + 1})` : '');
}
