// What a capture says of one element: its role, name, value and states.

import { ariaState, checkedOf, isDisabled, matchesCss, nativeRole, roleOf, statesTrue, wordSet } from '../dom/aria.js';
import { attr, referredBy, shadowOf, squash, tagOf } from '../dom/dom.js';
import { areasOf } from '../dom/image-map.js';
import { ariaAttribute, internalAria } from '../dom/internals.js';
import { fieldsLabelledBy, labelsOf, nameOf } from '../dom/name.js';
import { scrollsDown } from '../dom/scrolling.js';
import { boxOf, isDrawn, isPlainlySeen, isRestyled, isTuckedAway, isWithin } from '../dom/seen.js';
import { levelByIndent } from '../dom/tree-level.js';
import { borrowedName, nameFromAround } from './beside.js';
import { Flag } from './flags.js';
import { shownText } from './hints.js';
import { attributesOf, FIELD_ROLES, getAttributeNames, Has, roleKind } from './kinds.js';
import { formattedValue } from './rich-text.js';
import { orderByArrow, withoutMarks } from './spelling.js';
import { styledWords } from './styled-words.js';
import { isOutOfSight } from './unseen.js';

/** @import { Entry } from '../track/records.js' */

/** Roles that only style their text. */
const PHRASING_ROLES = wordSet(
  'none presentation generic emphasis strong subscript superscript insertion mark time math document',
);
export const CODE_EDITORS = '.monaco-editor,.CodeMirror,.cm-editor,.ace_editor';
/** In characters. */
const LONGEST_VALUE = 200000;
const LONGEST_LABEL = 160;
const LONGEST_ADDRESS = 2000;

/**
 * The role that a view gives the element; '' for none.
 * @param {Element} el
 * @param {string} tag
 * @param {number} has
 * @returns {string}
 */
export function viewRole(el, tag, has) {
  if (tag === 'iframe' || tag === 'frame' || (tag === 'object' && /** @type {HTMLObjectElement} */ (el).contentWindow))
    return 'iframe';
  if (tag === 'summary') return 'button';
  if (tag === 'canvas' || tag === 'video' || tag === 'audio') return tag;
  if (
    (has & Has.CLASS && isCodeEditor(el)) ||
    (has & Has.EDITABLE && /** @type {HTMLElement} */ (el).isContentEditable)
  )
    return 'textbox';
  if (tag === 'details') return '';
  if (tag === 'img' && areasOf(el).length) return 'group';
  const role = withoutPhrasing(has & Has.ROLE ? roleOf(el) : nativeRole(el, tag));
  if (!(has & (Has.ROLE | Has.ARIA))) return role;
  if (role === 'group' && tag === 'footer') return 'contentinfo';
  // Some drop-downs give the role of their list to what opens it.
  if (
    (role === 'menu' || role === 'listbox') &&
    ariaState(el, 'aria-expanded') !== undefined &&
    attr(el, 'tabindex') !== null
  )
    return 'combobox';
  // A drop-down's chosen value is often marked as a text box that cannot be typed in.
  return role === 'textbox' && !isLeafField(el, role) && attr(el, 'tabindex') === null ? '' : role;
}

/** @param {string} role @returns {string} */
function withoutPhrasing(role) {
  return PHRASING_ROLES.has(role) ? '' : role;
}

/** @param {Element} el @returns {boolean} */
export function isCodeEditor(el) {
  const classes = attr(el, 'class');
  return (
    classes !== null && /editor|CodeMirror/.test(classes) && matchesCss(el, CODE_EDITORS) && editorInput(el) !== null
  );
}

/** The element of a code editor that takes the keyboard. @param {Element} editor @returns {HTMLElement | null} */
export function editorInput(editor) {
  return editor.querySelector('.native-edit-context,.cm-content') ?? editor.querySelector('textarea,[contenteditable]');
}

/**
 * Whether the element's content is its value, and is not to be walked.
 * @param {Element} el
 * @param {string} role
 * @returns {boolean}
 */
export function isLeafField(el, role) {
  if (role === 'cell' || role === 'row' || role === 'link') return false;
  if (el instanceof HTMLInputElement || el instanceof HTMLSelectElement || el instanceof HTMLTextAreaElement)
    return true;
  if (role !== 'textbox') return false;
  return /** @type {HTMLElement} */ (el).isContentEditable || isCodeEditor(el);
}

/** @param {Element} el @returns {boolean} */
export function holdsPassword(el) {
  return (
    el instanceof HTMLInputElement &&
    (el.type === 'password' ||
      /-password$/.test(el.autocomplete) ||
      wasPassword.has(el) ||
      (passwordNames.size > 0 && el.type === 'text' && passwordNames.has(fieldName(el))))
  );
}

/** What a field is known by when a page makes it anew. @param {HTMLInputElement} input @returns {string} */
function fieldName(input) {
  return input.name || controlName(input, 'textbox') || input.id;
}

/** @param {HTMLInputElement} input */
function notePassword(input) {
  if (wasPassword.has(input)) return;
  wasPassword.add(input);
  const name = fieldName(input);
  if (name) passwordNames.add(name);
}

/** The names of password fields. Some pages reveal a password by putting a text field in its place. @type {Set<string>} */
const passwordNames = new Set();

/** Fields once seen to hold a password, which stay hidden when a page reveals them. @type {WeakSet<Element>} */
const wasPassword = new WeakSet();

/**
 * The moment that a `<time>` states, or a component such as `<relative-time>`.
 * @param {Element} el
 * @param {string} tag
 * @returns {string | null}
 */
export function datetimeOf(el, tag) {
  return tag === 'time' || tag.includes('-') ? attr(el, 'datetime') : null;
}

/**
 * Gives each option's text. One that another group has too is told apart by its group.
 * @param {HTMLSelectElement} select
 * @returns {(option: HTMLOptionElement) => string}
 */
export function optionNamer(select) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  if (select.querySelector('optgroup'))
    for (const { label } of select.options) counts.set(label, (counts.get(label) ?? 0) + 1);
  return ({ label, parentElement: group }) =>
    squash((counts.get(label) ?? 0) > 1 && group instanceof HTMLOptGroupElement ? `${label} (${group.label})` : label);
}

/** What a field holds. A password never leaves the page. @param {Element} el @returns {string} */
export function fieldValue(el) {
  if (el instanceof HTMLSelectElement) return Array.from(el.selectedOptions, optionNamer(el)).join(', ');
  if (el instanceof HTMLInputElement) {
    if (holdsPassword(el)) {
      notePassword(el);
      return el.value && '•••';
    }
    if (el.type === 'file') return Array.from(el.files ?? [], (file) => file.name).join(', ');
    return /^(checkbox|radio|button|submit|reset|image)$/.test(el.type) ? '' : el.value;
  }
  if (el instanceof HTMLTextAreaElement) return el.value;
  if (el instanceof HTMLProgressElement || el instanceof HTMLMeterElement) return `${el.value} of ${el.max}`;
  if (isCodeEditor(el)) {
    const lines = Array.from(el.querySelectorAll('.view-line,.CodeMirror-line,.cm-line,.ace_line'), (line) => ({
      line,
      top: boxOf(line).top,
    }));
    return lines
      .sort((a, b) => a.top - b.top)
      .map(({ line }) => line.textContent)
      .join('\n')
      .replaceAll('\u00a0', ' ')
      .replaceAll('\u200b', '');
  }
  const stated = ariaAttribute(el, 'aria-valuetext') ?? ariaAttribute(el, 'aria-valuenow');
  return (
    stated ??
    (el instanceof HTMLElement && isLeafField(el, viewRole(el, tagOf(el), attributesOf(el)))
      ? el.innerText.replace(/\n+$/, '')
      : '')
  );
}

/** The name of a control. @param {Element} el @param {string} role @returns {string} */
export function controlName(el, role) {
  const name = markedName(el, role);
  return takesLabel(el, role) ? withoutMarks(name) : name;
}

/** @param {Element} el @param {string} role @returns {boolean} */
export function takesLabel(el, role) {
  const { field, toggle } = roleKind(role);
  return field || toggle || el instanceof HTMLInputElement || el instanceof HTMLSelectElement;
}

/** @param {Element} el @param {string} role @returns {boolean} */
function opensList(el, role) {
  return role === 'combobox' || (role === 'button' && attr(el, 'aria-haspopup')?.toLowerCase() === 'listbox');
}

/** The name of a control, with any marks that its label has. @param {Element} el @param {string} role @returns {string} */
export function markedName(el, role) {
  if (role === 'textbox' && isCodeEditor(el))
    return (
      squash(attr(editorInput(el) ?? el, 'aria-label') ?? '').split(/[;.]/)[0] || borrowedName(el, false) || 'Editor'
    );
  const labels = opensList(el, role) ? referredBy(el, 'aria-labelledby') : [];
  // A drop-down is often labelled by its own value as well.
  const outer = labels.filter(
    (label) => !el.contains(label) || (label === el && role === 'button' && attr(el, 'aria-label') !== null),
  );
  let name;
  if (outer.length === labels.length) name = nameOf(el, role);
  else
    name =
      outer.map((label) => shownText(label, LONGEST_LABEL)).join(' ') || (role === 'combobox' ? '' : nameOf(el, role));
  if (/[\ue000-\uf8ff]/.test(name)) name = squash(name.replace(/[\ue000-\uf8ff]/g, ''));
  if (!takesLabel(el, role)) return name;
  const placeholder = attr(el, 'placeholder') ?? attr(el, 'aria-placeholder') ?? attr(el, 'data-placeholder') ?? '';
  const isOnlyHint = name === squash(placeholder) && attr(el, 'aria-label') === null && labelsOf(el).length === 0;
  if (name && !isOnlyHint) return name;
  return borrowedName(el, roleKind(role).toggle) || name || placeholder || nameFromAround(el);
}

/**
 * The name of a container, unless it only repeats something inside.
 * @param {Element} el
 * @param {string} role
 * @returns {string}
 */
export function containerName(el, role) {
  if (role === 'iframe' || role === 'canvas' || role === 'video' || role === 'audio')
    return squash(attr(el, 'aria-label') ?? attr(el, 'title') ?? '');
  const repeats =
    !role.endsWith('dialog') &&
    attr(el, 'aria-labelledby') !== null &&
    referredBy(el, 'aria-labelledby').some((label) => isWithin(label, el));
  return repeats || (el instanceof HTMLTableElement && el.caption && attr(el, 'aria-label') === null)
    ? ''
    : nameOf(el, role);
}

/**
 * The flags for the states of a control.
 * @param {Element} el
 * @param {string} role
 * @param {number} has
 * @returns {number}
 */
export function controlStates(el, role, has) {
  if (role === 'link' && !(has & Has.ARIA) && tagOf(el) === 'a') return 0;
  let flags = 0;
  const native = el instanceof HTMLInputElement || el instanceof HTMLSelectElement || el instanceof HTMLTextAreaElement;
  if (role === 'link' ? statesTrue(el, 'aria-disabled') : isDisabled(el)) flags |= Flag.DISABLED;
  if (role !== 'link' && role !== 'button') {
    const checked = checkedOf(el);
    if (checked) flags |= checked === 'mixed' ? Flag.MIXED : Flag.CHECKED;
  }
  if (native) {
    if (el.required) flags |= Flag.REQUIRED;
    if (!(el instanceof HTMLSelectElement) && el.readOnly) flags |= Flag.READONLY;
    if (matchesCss(el, ':user-invalid')) flags |= Flag.INVALID;
    if (el instanceof HTMLSelectElement) flags |= Flag.NATIVE;
  }
  if (tagOf(el) === 'summary') flags |= el.parentElement?.hasAttribute('open') ? Flag.EXPANDED : Flag.COLLAPSED;
  return flags;
}

/** The flags that ARIA attributes state. @param {Element} el @returns {number} */
export function ariaStates(el) {
  let flags = 0;
  for (const name of [...getAttributeNames.call(el), ...(internalAria.get(el)?.keys() ?? [])]) {
    if (!name.startsWith('aria-')) continue;
    const state = ariaState(el, name);
    if (state === true) flags |= ARIA_FLAGS.get(name) ?? 0;
    else if (state === false && name === 'aria-expanded') flags |= Flag.COLLAPSED;
    else if (state === 'mixed' && name === 'aria-pressed') flags |= Flag.MIXED;
  }
  return flags;
}

const ARIA_FLAGS = new Map([
  ['aria-expanded', Flag.EXPANDED],
  ['aria-selected', Flag.SELECTED],
  ['aria-pressed', Flag.PRESSED],
  ['aria-current', Flag.CURRENT],
  ['aria-required', Flag.REQUIRED],
  ['aria-invalid', Flag.INVALID],
  ['aria-readonly', Flag.READONLY],
  ['aria-modal', Flag.MODAL],
  ['aria-busy', Flag.BUSY],
]);

/** Text as a field of a record. @param {string} text @returns {string} */
export function field(text) {
  /* eslint-disable no-control-regex -- these characters are the format's own */
  if (!/[\0-\x1f]/.test(text)) return text;
  return text
    .replace(/[\0-\x08\x0b-\x1f]/g, '')
    .replaceAll('\n', '\x01')
    .replaceAll('\t', '\x02');
  /* eslint-enable no-control-regex */
}

/** @param {string} letter @param {string | number | null | undefined} value @returns {string} */
export function extra(letter, value) {
  return value ? `\t${letter}${field(String(value).slice(0, LONGEST_VALUE))}` : '';
}

/** @param {HTMLOListElement} list @returns {string} */
function numberingOf(list) {
  const start = list.reversed && attr(list, 'start') === null ? list.childElementCount : list.start;
  return extra('l', start + 1) + extra('d', list.reversed ? 'reversed' : '');
}

/**
 * The fields of a record that follow the name.
 * @param {Element} el
 * @param {string} role
 * @param {string} tag
 * @param {number} has
 * @returns {string}
 */
export function extrasOf(el, role, tag, has) {
  switch (role) {
    case 'link':
      return extra('h', addressOf(el));
    case 'heading':
      return extra('l', Number(attr(el, 'aria-level')) || Number(tag[1]) || 2);
    case 'row':
      return has & Has.ARIA ? extra('i', attr(el, 'aria-rowindex')) + extra('l', attr(el, 'aria-level')) : '';
    case 'treeitem':
      return extra('i', attr(el, 'aria-posinset')) + extra('l', attr(el, 'aria-level') ?? levelByIndent(el));
    case 'option':
    case 'article':
      return has & Has.ARIA ? extra('i', attr(el, 'aria-posinset')) : '';
    case 'listitem':
      return has ? extra('i', attr(el, 'aria-posinset')) + extra('l', parseInt(attr(el, 'value') ?? '') + 1) : '';
    case 'list':
      return has && el instanceof HTMLOListElement ? numberingOf(el) : '';
    case 'table':
    case 'grid':
    case 'treegrid':
      return extra('r', attr(el, 'aria-rowcount')) + extra('c', attr(el, 'aria-colcount'));
    case 'columnheader':
      return cellExtras(el, role);
    case 'cell':
    case 'gridcell':
    case 'rowheader':
      return has ? cellExtras(el, role) : '';
    case 'progressbar':
    case 'meter':
      return extra('v', fieldValue(el));
    default:
      if (FIELD_ROLES.has(role) || tag === 'input' || tag === 'select') return fieldExtras(el, role);
      return has ? extra('t', datetimeOf(el, tag)) : '';
  }
}

/** An address that resolving would leave as it is: a path with no dot segment, on a host in lower case or on none. */
const PLAIN_ADDRESS =
  /^(https?:\/\/(?:[a-z\d-]+\.)+[a-z]+)?(?:\/[\w(][\w(),:.%-]*)+\/?(?:\?[\w=&%:.+-]+)?(?:#[\w.:-]+)?$/;
/** What a path is relative to in this walk; '' if it is no origin on the web. */
let baseOrigin = '';

/** Call it at the start of each walk. @param {string} base The document's base address. */
export function noteBase(base) {
  baseOrigin = /^https?:\/\/[^/]+/.exec(base)?.[0] ?? '';
}

/** @param {Element} link @returns {string | null} */
function addressOf(link) {
  const written = attr(link, 'href');
  if (!(link instanceof HTMLAnchorElement || link instanceof HTMLAreaElement)) return written;
  // The browser is slow to resolve an address, and a plain one needs at most the origin before it.
  const plain = baseOrigin !== '' && written !== null ? PLAIN_ADDRESS.exec(written) : null;
  if (!plain) return link.href.slice(0, LONGEST_ADDRESS);
  return ((plain[1] ? '' : baseOrigin) + written).slice(0, LONGEST_ADDRESS);
}

/** @param {Element} el @param {string} role @returns {string} */
function cellExtras(el, role) {
  const spans =
    extra('r', attr(el, 'rowspan') ?? attr(el, 'aria-rowspan')) +
    extra('c', attr(el, 'colspan') ?? attr(el, 'aria-colspan'));
  const place = extra('i', attr(el, 'aria-colindex')) + spans;
  if (role !== 'columnheader') return place;
  const classes = attr(el, 'class') ?? '';
  const stated =
    attr(el, 'aria-sort')
      ?.toLowerCase()
      .match(/^(asc|desc)/) ?? (/sort/.test(classes) ? classes.match(/(?:\b|_)(asc|desc)(ending)?\b/) : null);
  const order = stated?.[1] ?? orderByArrow(el);
  return (
    place +
    extra(
      'd',
      [order && `sorted ${order}`, /filtered|filter-active/.test(classes) && 'filtered'].filter(Boolean).join(', '),
    )
  );
}

/** @param {Element} el @param {string} role @returns {string} */
function fieldExtras(el, role) {
  let detail = '';
  if (el instanceof HTMLInputElement && /^(password|file|date|time|month|week|datetime-local|color)$/.test(el.type))
    detail = el.type;
  else if (el instanceof HTMLSelectElement && el.multiple) detail = 'multiple';
  else if (role === 'textbox' && isCodeEditor(el)) detail = 'editor';
  if (matchesCss(el, ':user-invalid')) detail += ` (${/** @type {HTMLInputElement} */ (el).validationMessage})`;
  const isRich = role === 'textbox' && detail === '' && el instanceof HTMLElement && el.isContentEditable;
  return (
    extra('v', fieldValue(el)) +
    extra('f', isRich ? formattedValue(el) : '') +
    extra('p', attr(el, 'placeholder')) +
    extra('d', detail.trim())
  );
}

/**
 * Whether a label's text is already the name of a control that is shown.
 * @param {Element} el
 * @param {string} tag
 * @returns {boolean}
 */
export function onlyLabels(el, tag) {
  if (tag === 'legend')
    return Boolean(el.parentElement && containerName(el.parentElement, 'group') === squash(el.textContent ?? ''));
  if (fieldsLabelledBy(el).some(isPlainlySeen)) return true;
  const control = /** @type {HTMLLabelElement} */ (el).control;
  return Boolean(
    control &&
    attr(control, 'aria-label') === null &&
    attr(control, 'aria-labelledby') === null &&
    (isPlainlySeen(control) || isRestyled(control)),
  );
}

/**
 * What can change about an element with no mutation to it, as one text to compare.
 * @param {Entry} entry
 * @returns {string}
 */
export function stateOf(entry) {
  const {
    el,
    kind: { tag, custom },
    clips,
    floats,
    worded,
  } = entry;
  let state = '.';
  if (entry.isOutOfSight) state += isOutOfSight(entry);
  if (custom) state += `${matchesCss(el, ':defined')} ${shadowOf(el) !== null}`;
  if (worded) state += styledWords(el, '::before') + styledWords(el, '::after');
  if (clips || floats) state += `${isTuckedAway(el, getComputedStyle(el))} ${clips && scrollsDown(el)}`;
  if (tag === 'label') return state + onlyLabels(el, tag);
  if (tag === 'img')
    state += areasOf(el)
      .map((area) => area.outerHTML)
      .join('');
  if (tag === 'input' || tag === 'select' || tag === 'textarea') {
    const input = /** @type {HTMLInputElement} */ (el);
    state += `${input.checked}${input.indeterminate}${matchesCss(el, ':user-invalid') && input.validationMessage}${!isDrawn(el) && isRestyled(el)}`;
    state += tag === 'select' || input.type === 'file' ? fieldValue(el) : input.value;
  }
  if (tag === 'dialog') return state + matchesCss(el, ':modal');
  return attr(el, 'aria-labelledby') === null ? state : state + nameOf(el, roleOf(el));
}
