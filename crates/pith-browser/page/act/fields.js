// Getting a field ready for text, setting those that take no keys, and reading back what they hold.

import {
  CODE_EDITORS,
  editorInput,
  fieldValue,
  holdsPassword,
  isCodeEditor,
  optionNamer,
} from '../describe/describe.js';
import { ariaState, checkedOf, closestOf, isDisabled, matchesCss, resetAria, roleOf } from '../dom/aria.js';
import { attr, parentOf, shadowOf, squash } from '../dom/dom.js';
import { fullNameOf } from '../dom/name.js';
import { checkVisibility, focusedElement, isPlainlySeen, isWithin } from '../dom/seen.js';
import { elementOf, idOf } from '../track/records.js';
import { isSegment, opensList, segmentsIn, togglesIn } from './field-parts.js';
import { isOnlySearchField } from './leave.js';
import { placeOf, spreadOut } from './option-names.js';
import { numberIn, numbersOf, verdictOn } from './read-back.js';
import { valuesShownBy } from './shown-choice.js';

/** @import { Choice } from './option-names.js' */
/** @import { Takes } from './read-back.js' */

/** Characters of a field that are read back, which is more than any reply quotes. tab/fill.rs knows it. */
const LONGEST_READ_BACK = 2000;
/** Options that are searched for those most like a missing one. The longest common list, of towns, has about as many. */
const MOST_OPTIONS_OFFERED = 5000;
const COLLAPSED = '[aria-expanded=false i]';

/**
 * The element that takes text for a target: itself, a label's control, or the one field inside it.
 * @param {Element} el
 * @returns {Element}
 */
export function fieldFor(el) {
  const editor = closestOf(el, CODE_EDITORS);
  if (editor) return editor;
  if (matchesCss(el, 'input,textarea,select') || /** @type {HTMLElement} */ (el).isContentEditable) return el;
  if (el instanceof HTMLLabelElement && el.control) return el.control;
  const all = [el, shadowOf(el) ?? []]
    .flat()
    .flatMap((scope) => [...scope.querySelectorAll('input:not([type=hidden]),textarea,select,[contenteditable]')]);
  const inner = all.filter(
    (other) => checkVisibility.call(other) && attr(other, 'aria-hidden')?.toLowerCase() !== 'true',
  );
  return inner.length === 1 && togglesIn(el).length < 2 && !segmentsIn(el).size ? fieldFor(inner[0]) : el;
}

/** Whether typing in a field brings options, of which one is to be picked. @param {Element} el */
function suggestsOptions(el) {
  if (!(el instanceof HTMLInputElement) || attr(el, 'list') !== null || holdsPassword(el)) return false;
  // Picking a suggestion of a search box would run the search.
  if (isOnlySearchField(el) || el.inputMode === 'none') return false;
  const isCombobox = opensList(el) || opensList(closestOf(el, '[role=combobox i]') ?? el);
  return isCombobox || /list|both/i.test(attr(el, 'aria-autocomplete') ?? '');
}

/** What each tick box first stated in ARIA, or `live` once that has changed. @type {WeakMap<Element, unknown>} */
const statedTicks = new WeakMap();

/**
 * Whether an element is ticked. Some switches cancel their input's click and keep only its ARIA state true; others
 * state that once and never again.
 * @param {Element} el
 */
function liveCheckedOf(el) {
  const stated = el instanceof HTMLInputElement ? ariaState(el, 'aria-checked') : undefined;
  if (stated === undefined) return checkedOf(el);
  statedTicks.set(el, (statedTicks.get(el) ?? stated) === stated ? stated : 'live');
  return statedTicks.get(el) === 'live' ? stated : checkedOf(el);
}

/** What kind of field a target is, and its id. @param {number} id */
export function inspectField(id) {
  const el = fieldFor(elementOf(id));
  resetAria();
  const checked = liveCheckedOf(el) ?? (opensList(el) ? undefined : ariaState(el, 'aria-pressed'));
  let kind = 'other';
  if (isCodeEditor(el)) kind = 'editor';
  else if (el instanceof HTMLSelectElement) kind = 'select';
  else if (checked !== undefined) kind = 'toggle';
  else if (el instanceof HTMLTextAreaElement) kind = 'text';
  else if (el instanceof HTMLInputElement) {
    if (/^(date|time|month|week|datetime-local|color|range)$/.test(el.type)) kind = 'picker';
    else if (el.type === 'file') kind = 'file';
    else if (!/^(button|submit|reset|image)$/.test(el.type)) kind = 'text';
  } else if (/** @type {HTMLElement} */ (el).isContentEditable) kind = 'rich';
  else if (roleOf(el) === 'slider' || isSegment(el)) kind = 'slider';
  else if (!opensList(el) && roleOf(el) !== 'listbox' && attr(el, 'aria-expanded') === null && togglesIn(el).length > 1)
    kind = 'group';
  const suggests = kind === 'text' && suggestsOptions(el);
  const readonly = (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) && el.readOnly;
  return {
    id: idOf(el),
    kind,
    readonly,
    suggests,
    onlyChooses:
      opensList(el) &&
      (kind === 'other' ||
        readonly ||
        attr(el, 'inputmode') === 'none' ||
        attr(el, 'aria-readonly')?.toLowerCase() === 'true'),
    hasTags: suggests && valuesShownBy(el).some(({ tag }) => tag),
    isRestyled: el instanceof HTMLInputElement && !isPlainlySeen(el),
    hasChoice: el instanceof HTMLSelectElement && el.selectedIndex > 0,
    disabled: isDisabled(el),
    checked: checked === 'mixed' ? null : checked === true,
    secret: holdsPassword(el),
    value: fieldValue(el),
  };
}

/**
 * Gives a field the keyboard, and says whether it took it.
 * @param {{id: number, select: boolean}} how
 * @returns {boolean}
 */
export function focusField({ id, select }) {
  const el = /** @type {HTMLElement} */ (elementOf(id));
  const input = (isCodeEditor(el) && editorInput(el)) || el;
  const had = focusedElement() === input;
  input.focus();
  const focused = focusedElement();
  if (input === el && (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement)) {
    if (select) el.select();
    else if (!had && el.selectionStart !== null) el.setSelectionRange(el.value.length, el.value.length);
  } else if (select && input.isContentEditable) {
    getSelection()?.selectAllChildren(input);
  }
  return focused !== null && (isWithin(focused, el) || (el.isContentEditable && isWithin(el, focused)));
}

/**
 * What a field holds, and how that compares with a text.
 * @param {{id: number, text: string, copy: boolean}} what
 */
export function readBack({ id, text, copy }) {
  const el = elementOf(id);
  const native = el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement;
  const held = (copy ? clipboardEvent('copy', '').text : null) ?? (native ? el.value : fieldValue(el));
  const verdict = verdictOn(el, held, text);
  return { verdict, value: holdsPassword(el) ? held.length : held.slice(0, LONGEST_READ_BACK) };
}

/**
 * Editors indent, pair and complete what is typed, but take what is pasted as it is.
 * @param {'copy' | 'paste'} type
 * @param {string} text
 */
export function clipboardEvent(type, text) {
  const event = new ClipboardEvent(type, {
    clipboardData: new DataTransfer(),
    bubbles: true,
    cancelable: true,
    composed: true,
  });
  // Firefox gives the event data of its own.
  const data = /** @type {DataTransfer} */ (event.clipboardData);
  if (text) data.setData('text/plain', text);
  focusedElement()?.dispatchEvent(event);
  return { handled: event.defaultPrevented, text: event.defaultPrevented ? data.getData('text/plain') : null };
}

/** @param {Element} el */
export function announceChange(el) {
  el.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  el.dispatchEvent(new Event('change', { bubbles: true }));
}

const PICKER_EXAMPLES = new Map([
  ['date', '2031-03-09'],
  ['time', '17:45'],
  ['month', '2031-03'],
  ['week', '2031-W10'],
  ['datetime-local', '2031-03-09T17:45'],
  ['color', '#3366ff'],
]);

/**
 * Sets a date, colour or range, which no keys set the same way in every locale. Returns what it takes, if not this.
 * @param {{id: number, text: string}} what
 * @returns {Takes | null}
 */
export function setPicker({ id, text }) {
  const input = /** @type {HTMLInputElement} */ (elementOf(id));
  const before = input.value;
  const wanted = input.type === 'range' ? String(numberIn(text)) : text.trim();
  input.focus();
  input.value = wanted;
  const loosely =
    input.type === 'range' ? Number(input.value) === Number(wanted) : input.type !== 'color' && input.value !== '';
  if (input.value.toLowerCase() === wanted.toLowerCase() || loosely) return (announceChange(input), null);
  input.value = before;
  const example = PICKER_EXAMPLES.get(input.type);
  return example ? { example } : numbersOf(input, input.step || '1');
}

/**
 * Chooses in a `<select>`. Nothing changes unless every option is found.
 * @param {{id: number, choices: Choice[]}} what
 * @returns {{chosen: string[]} | {missing: Choice, options: string[]} | {problem: string}}
 */
export function selectOptions({ id, choices: given }) {
  const select = /** @type {HTMLSelectElement} */ (elementOf(id));
  const options = [...select.options];
  const optionText = optionNamer(select);
  const named = options.map((option) => ({ label: optionText(option), value: option.value }));
  const choices = select.multiple ? spreadOut(named, given) : given;
  const places = choices.map((choice) => placeOf(named, choice));
  if (places.includes(-1)) {
    const offered = named.slice(0, MOST_OPTIONS_OFFERED).map(({ label }) => label);
    return { missing: choices[places.indexOf(-1)], options: offered };
  }
  const picked = places.map((place) => options[place]);
  if (picked.some((option) => option.matches(':disabled'))) return { problem: 'optionDisabled' };
  if (picked.length > 1 && !select.multiple) return { problem: 'takesOneOption' };
  select.focus();
  for (const option of options) option.selected = picked.includes(option);
  announceChange(select);
  return { chosen: picked.map(optionText) };
}

/**
 * The control that opens the collapsed section or tab in which a field of this name is, or 0.
 * @param {string} name As names are compared.
 * @returns {number}
 */
export function openerOf(name) {
  resetAria();
  const loose = (/** @type {string} */ text) =>
    squash(text)
      .replace(/[:*\s]+$/, '')
      .toLowerCase();
  const hidden = [
    ...document.querySelectorAll('input:not([type=hidden]),select,textarea,[contenteditable],[role=combobox i]'),
  ].filter((el) => !isPlainlySeen(el) && loose(fullNameOf(el, roleOf(el), true)) === name);
  /** @type {Element | null | undefined} */
  let opener = null;
  for (let at = hidden.length === 1 ? parentOf(hidden[0]) : null; at && !opener; at = parentOf(at)) {
    const id = attr(at, 'id') && CSS.escape(attr(at, 'id') ?? '');
    const pointing = id
      ? [
          ...document.querySelectorAll(
            `[aria-controls~="${id}"],[data-bs-target="#${id}"],[data-target="#${id}"],[href="#${id}"]`,
          ),
        ]
      : [];
    const before = at.previousElementSibling;
    const beside = before && (matchesCss(before, COLLAPSED) ? before : before.querySelector(COLLAPSED));
    const summary = at instanceof HTMLDetailsElement && !at.open ? at.querySelector('summary') : null;
    opener = [summary, ...(isPlainlySeen(at) ? [] : [...pointing, beside])].find((el) => el && isPlainlySeen(el));
  }
  return opener ? idOf(opener) : 0;
}
