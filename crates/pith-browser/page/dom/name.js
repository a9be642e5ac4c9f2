// Accessible names, after accname 1.2 and HTML-AAM. A password's value is never part of one.

import {
  ariaCache,
  isCodeTag,
  isHiddenFromAria,
  isPresentational,
  isStyledAway,
  roleOf,
  statesTrue,
  wordSet,
} from './aria.js';
import {
  attr,
  childrenOf,
  ownChildren,
  referredBy,
  selectAll,
  shadowOf,
  squash,
  tagOf,
  treeOf,
  trueProperty,
} from './dom.js';
import { ariaAttribute } from './internals.js';
import { hasIconFont, ligatureOf } from './ligature.js';

const NAMED_BY_CONTENT = wordSet(`button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox
  menuitemradio option radio row rowheader switch tab tooltip treeitem`);
const NEVER_NAMED =
  wordSet(`caption code definition deletion emphasis generic insertion mark paragraph presentation strong
  subscript superscript term time`);
/** Roles whose content joins the name of an element around them, though it does not name them. */
const LENDS_CONTENT = wordSet('contentinfo list listitem none region rowgroup table');
/** The child that names an element, by the element's tag. @type {Map<string, string>} */
const CAPTION_TAGS = new Map([
  ['fieldset', 'legend'],
  ['figure', 'figcaption'],
  ['table', 'caption'],
]);
/** What takes a value. A tick box is left out: that of a row is often labelled by the row's own title. */
const FIELDS = `input:not([type=checkbox],[type=radio]),select,textarea,[aria-haspopup=listbox i],[role=combobox i],
  [role=slider i],[role=spinbutton i]`;
/** Below this many levels a name takes no more text, so that no page can overflow the stack. */
const MAX_NAME_DEPTH = 200;

/**
 * How a name's computation reached an element.
 * @typedef {object} Naming
 * @property {Element} target The element being named.
 * @property {Set<Element>} seen Elements that have had their turn.
 * @property {boolean} hidden Whether hidden content counts.
 * @property {boolean} [valueless] Whether the values of fields inside it are left out.
 * @property {boolean} [iconless] Whether words that an icon font draws as pictures are left out.
 * @property {'' | 'label' | 'labelledby'} via The kind of reference being followed, if any.
 * @property {number} depth
 */

/**
 * The element's name, as a view shows it. A control that holds only text is named by that text alone, without asking
 * for styles, so what a stylesheet adds around it (nearly always an icon) is left out.
 * @param {Element} el
 * @param {string} role
 * @returns {string}
 */
export function nameOf(el, role) {
  const label = (el instanceof HTMLOptGroupElement || el instanceof HTMLOptionElement) && attr(el, 'label');
  if (label && attr(el, 'aria-label') === null) return squash(label);
  const only = NAMED_BY_CONTENT.has(role) && el.firstChild;
  if (
    only instanceof Text &&
    !only.nextSibling &&
    ariaAttribute(el, 'aria-label') === null &&
    attr(el, 'aria-labelledby') === null
  ) {
    const text = squash(only.data);
    if (text && !shadowOf(el) && !labelsOf(el).length) return ligatureOf(el) ? (attr(el, 'title') ?? '') : text;
  }
  if (NEVER_NAMED.has(role)) return '';
  return squash(
    textAlternative(el, role, { target: el, seen: new Set(), hidden: false, iconless: true, via: '', depth: 0 }),
  );
}

/**
 * The element's name in full, as role locators match it. An element that is itself hidden is named as if it were shown.
 * @param {Element} el
 * @param {string} role
 * @param {boolean} hidden Whether hidden content counts.
 * @returns {string}
 */
export function fullNameOf(el, role, hidden) {
  if (NEVER_NAMED.has(role)) return '';
  return squash(textAlternative(el, role, { target: el, seen: new Set(), hidden, via: '', depth: 0 }));
}

/**
 * The name for a list that must not repeat what was typed. A hidden element is named as if shown.
 * @param {Element} el
 * @param {string} role
 * @returns {string}
 */
export function nameWithoutValues(el, role) {
  if (NEVER_NAMED.has(role)) return '';
  return squash(
    textAlternative(el, role, {
      target: el,
      seen: new Set(),
      hidden: isHiddenFromAria(el),
      valueless: true,
      via: '',
      depth: 0,
    }),
  );
}

/**
 * The `<label>` elements of a control. Asking each control for `.labels` is quadratic.
 * @param {Element} el
 * @returns {Element[]}
 */
export function labelsOf(el) {
  if (!('labels' in el) && !tagOf(el).includes('-')) return [];
  const tree = treeOf(el);
  let byControl = ariaCache.labels.get(tree);
  if (!byControl) {
    ariaCache.labels.set(tree, (byControl = new Map()));
    for (const label of selectAll(tree, 'label')) {
      const control = /** @type {HTMLLabelElement} */ (label).control;
      if (control && !byControl.get(control)?.push(label)) byControl.set(control, [label]);
    }
  }
  return byControl.get(el) ?? [];
}

/** The fields outside an element that name it in their `aria-labelledby`. @param {Element} label @returns {Element[]} */
export function fieldsLabelledBy(label) {
  if (attr(label, 'id') === null) return [];
  const tree = treeOf(label);
  let byLabel = ariaCache.labelledBy.get(tree);
  if (!byLabel) {
    ariaCache.labelledBy.set(tree, (byLabel = new Map()));
    for (const field of selectAll(tree, `[aria-labelledby]:is(${FIELDS})`)) {
      for (const own of referredBy(field, 'aria-labelledby')) {
        const isApart = !own.contains(field) && !field.contains(own);
        if (isApart && !byLabel.get(own)?.push(field)) byLabel.set(own, [field]);
      }
    }
  }
  return byLabel.get(label) ?? [];
}

/** @param {Element} el @param {string} role @param {Naming} how @returns {string} */
function textAlternative(el, role, how) {
  const references = how.via === 'labelledby' ? [] : referredBy(el, 'aria-labelledby');
  const referred = textOfReferences(references, 'labelledby', how);
  if (referred.trim()) return referred;

  how.seen.add(el);
  const inner = el !== how.target;
  const value = inner ? embeddedValue(el, role, how) : null;
  if (value !== null) return how.valueless ? '' : value;

  const stated = ariaAttribute(el, 'aria-label');
  if (stated?.trim()) return stated;

  const native = isPresentational(role) ? null : nativeName(el, how);
  if (native !== null) return native;

  const lends = inner && (!role || NEVER_NAMED.has(role) || LENDS_CONTENT.has(role));
  if (how.via || lends || NAMED_BY_CONTENT.has(role) || (tagOf(el) === 'summary' && !isPresentational(role))) {
    const content = contentText(el, how);
    if (inner ? content : content.trim()) return content;
  }
  return isPresentational(role) ? '' : (attr(el, 'title') ?? '');
}

/**
 * The text of elements that label another. One that is hidden speaks with all it holds.
 * @param {Element[]} references
 * @param {'label' | 'labelledby'} via
 * @param {Naming} how
 * @returns {string}
 */
function textOfReferences(references, via, how) {
  const texts = references.map((el) => {
    if (how.seen.has(el) || how.depth > MAX_NAME_DEPTH) return '';
    return textAlternative(el, roleOf(el), {
      ...how,
      via,
      hidden: how.hidden || isHiddenFromAria(el),
      depth: how.depth + 1,
    });
  });
  return texts.join(' ');
}

/**
 * What a field adds to a name that it stands inside: its value. Null if it is no field.
 * @param {Element} el
 * @param {string} role
 * @param {Naming} how
 * @returns {string | null}
 */
function embeddedValue(el, role, how) {
  const typed = el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement ? el : null;
  if (typed?.type === 'password') return '';
  switch (role) {
    case 'textbox':
    case 'searchbox':
      return typed ? typed.value : trueProperty(el, 'textContent');
    case 'combobox':
    case 'listbox': {
      if (typed) return typed.value;
      const chosen =
        el instanceof HTMLSelectElement
          ? [...(el.selectedOptions.length ? el.selectedOptions : el.querySelectorAll('option:first-of-type'))]
          : selectAll(el, '[role=option i][aria-selected=true i]');
      return chosen.map((option) => textOfChild(option, how)).join(' ');
    }
    case 'meter':
    case 'progressbar':
    case 'scrollbar':
    case 'slider':
    case 'spinbutton':
      return attr(el, 'aria-valuetext') ?? attr(el, 'aria-valuenow') ?? attr(el, 'value') ?? '';
    case 'menu':
      return '';
    default:
      return null;
  }
}

/**
 * The name that HTML or SVG gives the element. Null if the search goes on to its content.
 * @param {Element} el
 * @param {Naming} how
 * @returns {string | null}
 */
function nativeName(el, how) {
  const tag = tagOf(el);
  /** The first of some attributes that says something. @param {string[]} names */
  const first = (...names) => names.map((name) => attr(el, name)).find((value) => value?.trim());
  const type = el instanceof HTMLInputElement ? el.type : '';
  if (type === 'button' || type === 'submit' || type === 'reset') {
    return first('value') ?? (type === 'button' ? (first('title') ?? '') : type === 'submit' ? 'Submit' : 'Reset');
  }
  const labels = labelsOf(el);
  if (labels.length && how.via !== 'labelledby') return textOfReferences(labels, 'label', how);
  if (type === 'file') return 'Choose File';
  if (type === 'image') return first('alt', 'title') ?? 'Submit';
  if (type || tag === 'textarea' || tag === 'select') return first('title', 'placeholder') ?? '';
  if (tag === 'img' || tag === 'area') return first('alt', 'title') ?? '';
  if (tag === 'output') return first('title') ?? '';

  const drawing = el instanceof SVGElement;
  const captionTag = drawing ? 'title' : CAPTION_TAGS.get(tag);
  if (!captionTag) return null;
  const caption = ownChildren(el).find((child) => child instanceof Element && tagOf(child) === captionTag);
  if (caption instanceof Element) return textOfReferences([caption], 'label', how);
  if (drawing) return (tag === 'a' && first('xlink:title')) || null;
  return tag === 'table' ? (first('summary') ?? null) : (first('title') ?? '');
}

/** @param {Element} el @param {Naming} how @returns {string} */
function contentText(el, how) {
  if (how.iconless && ligatureOf(el)) return '';
  let text = generatedText(el, '::before', how.iconless);
  for (const child of childrenOf(el).concat(referredBy(el, 'aria-owns'))) {
    if (child instanceof Element) text += textOfChild(child, how);
    else if (child instanceof Text) text += child.data;
  }
  return text + generatedText(el, '::after', how.iconless);
}

/**
 * What an element adds to the name of one around it, set apart by spaces unless it flows inline.
 * @param {Element} el
 * @param {Naming} how
 * @returns {string}
 */
function textOfChild(el, how) {
  const style = getComputedStyle(el);
  const tag = tagOf(el);
  const silent =
    how.seen.has(el) ||
    how.depth > MAX_NAME_DEPTH ||
    isCodeTag(tag) ||
    (!how.hidden && (statesTrue(el, 'aria-hidden') || isStyledAway(el, style)));
  const text = silent ? '' : textAlternative(el, roleOf(el), { ...how, depth: how.depth + 1 });
  return style.display === 'inline' && tag !== 'br' ? text : ` ${text} `;
}

/**
 * The text that a stylesheet puts before or after the element, or the alternative it gives for that.
 * @param {Element} el
 * @param {string} pseudo
 * @param {boolean} [iconless] Whether what an icon font draws is left out.
 * @returns {string}
 */
export function generatedText(el, pseudo, iconless) {
  const style = getComputedStyle(el, pseudo);
  const content = style.content;
  if (content === 'none' || content === 'normal' || style.display === 'none' || style.visibility === 'hidden')
    return '';
  if (iconless && hasIconFont(style) && !content.includes('/')) return '';
  let text = '';
  for (const [part, quoted, name] of content.matchAll(
    /"((?:[^"\\]|\\.)*)"|attr\(([^\s),]+)[^)]*\)|[\w-]+\((?:"(?:[^"\\]|\\.)*"|[^")])*\)|\//gs,
  )) {
    if (part === '/') text = '';
    else if (name) text += attr(el, name) ?? '';
    else if (quoted) text += unescapeCss(quoted);
  }
  return style.display === 'inline' ? text : ` ${text} `;
}

/** The text that the inside of a CSS string stands for. @param {string} text @returns {string} */
export function unescapeCss(text) {
  return text.replace(
    /\\(?:([\da-f]{1,6})\s?|(.))/gis,
    (_, hex, literal) => literal ?? String.fromCodePoint(Math.min(parseInt(hex, 16), 0x10ffff)),
  );
}
