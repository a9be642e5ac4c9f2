// Which elements with no such role are things to click.

import { shownText, standsForSelect } from '../describe/hints.js';
import { Has, roleKind } from '../describe/kinds.js';
import { isDelegatedRow, isEmptyTarget, listensLikeSiblings } from '../describe/operable.js';
import { isOutOfSight } from '../describe/unseen.js';
import { closestOf } from '../dom/aria.js';
import { shadowOf, treeOf } from '../dom/dom.js';
import { drawnSwitches, isSwitchedOn } from '../dom/drawn-switch.js';
import { fieldsLabelledBy } from '../dom/name.js';
import { In } from './walk.js';

/** @import { DisplayKind } from '../describe/kinds.js' */
/** @import { Entry } from '../track/records.js' */
/** @import { Facts } from './capture-node.js' */

/** In characters: enough to get past the white space before a button's words. */
const SOME_TEXT = 200;
/** In characters. With more text, an element with a hand for a pointer is a section and not a card. */
const LONGEST_CARD = 1000;
/** In characters. With more text, an element that only has a listener is listening for what is inside it. */
const LONGEST_LISTENER = 300;

/**
 * Whether an element with no such role has its own sign that it answers clicks.
 * @param {Entry} entry
 * @param {boolean} isListening
 * @param {boolean} pointer The pointer is a hand over it.
 * @param {number} context
 * @returns {boolean}
 */
export function answersClicks(entry, isListening, pointer, context) {
  const { el, has } = entry;
  if (context & In.CONTROL) {
    if (!isListening) return false;
    // What a component draws inside its button is that button.
    const control = controlAround(entry);
    if (control && shadowOf(control.el) && treeOf(el) === shadowOf(control.el)) return false;
    // So is the icon of a button that has no words.
    if (control?.role === 'button' && !shownText(control.el, SOME_TEXT)) return false;
    return pointer || (control?.role !== 'button' && !el.textContent?.trim());
  }
  if (isListening || !pointer) return isListening;
  // An icon with a tooltip, in a row that is clicked, is mostly served by the row's listener.
  return !(context & In.POINTER) || ((has & Has.HANDLE) !== 0 && !el.textContent?.trim() && !el.matches('img'));
}

/** @param {Entry} entry @returns {Entry | null} */
function controlAround(entry) {
  let outer = entry.parent;
  while (outer && !roleKind(outer.role).acting) outer = outer.parent;
  return outer;
}

/**
 * Whether an element is a member of a list that listens for them all.
 * @param {Entry} entry
 * @param {string} role
 * @param {CSSStyleDeclaration} style
 * @param {DisplayKind} display
 * @param {number} context
 * @returns {boolean}
 */
export function isHeardMember(entry, role, style, display, context) {
  if (context & In.CONTROL || !(context & In.HEARD)) return false;
  if (role === 'listitem' || role === 'row')
    return (context & In.DELEGATED) !== 0 || isDelegatedRow(entry, role, style);
  return role === '' && display.boxed && isDelegatedRow(entry, role, style);
}

/** The role of the control that something which answers clicks is drawn as; else ''. @param {Element} el @returns {string} */
export function drawnRole(el) {
  if (standsForSelect(el)) return 'combobox';
  return isDrawnAsSwitch(el) ? 'switch' : '';
}

/** Whether an element is a switch by its looks alone. It is remembered as one. @param {Element} el @returns {boolean} */
export function isDrawnAsSwitch(el) {
  // What is painted beside a real tick box is that box.
  const hasInput = () => el.querySelector('input') ?? el.parentElement?.querySelector(':scope > input[type=checkbox]');
  const isSwitch = !el.textContent?.trim() && isSwitchedOn(el) !== undefined && !closestOf(el, 'label') && !hasInput();
  if (isSwitch) drawnSwitches.add(el);
  else drawnSwitches.delete(el);
  return isSwitch;
}

/** Whether an element that may answer clicks is a thing to click. @param {Entry} entry @param {Facts} facts */
export function isClickTarget(entry, { part, pointed, listens, member }) {
  if (part.neverClickable || part.series) return false;
  // A label only passes a click on to its field or group.
  const isLabel = entry.has & Has.ID && (entry.kind.tag === 'label' || fieldsLabelledBy(entry.el).length > 0);
  if (isLabel && !entry.controls && (entry.kind.tag !== 'label' || !pointed)) return false;
  // The separators in a date listen, to move the caret.
  if (!pointed && entry.size === 1 && /[/.:,]/.test(entry.el.textContent ?? '')) return false;
  // Grids listen on every cell, to select it; a cell is clicked by its text.
  if (!pointed && part.role.endsWith('cell')) return false;
  if (!entry.controls) return entry.size < (pointed ? LONGEST_CARD : LONGEST_LISTENER);
  // A card with a link inside counts only if it has text of its own.
  const hasOwnText = entry.size > controlText(entry);
  if (!hasOwnText || entry.kind.tag === 'label') return false;
  if (pointed) return entry.size < LONGEST_CARD;
  // Table libraries listen on every row, whether or not the application does. A row with a tick box is chosen by that.
  const isLibraryRow = entry.kind.tag === 'tr' && !(entry.has & Has.ONCLICK);
  if (isLibraryRow && entry.el.querySelector(':scope > :first-child [type=checkbox]')) return false;
  const isRow = listens ? listensLikeSiblings(entry.el) : member && part.role === 'listitem';
  return isRow && !entry.fields && part.role !== 'columnheader' && entry.size < LONGEST_LISTENER;
}

/**
 * Makes what holds the text of a tree's item the place to press that item, and no control of its own.
 * @param {Entry} entry
 * @param {string} before The item's text before it.
 * @returns {boolean} Whether it is that.
 */
export function becomesFace(entry, before) {
  const item = entry.size && !before.trim() ? controlAround(entry) : null;
  if (item?.role !== 'treeitem') return false;
  item.face ??= entry.el;
  return true;
}

/** How much of an element's text is in its controls. @param {Entry} entry @returns {number} */
function controlText(entry) {
  return entry.kids.reduce((sum, kid) => sum + (kid.control ? kid.size : kid.controls ? controlText(kid) : 0), 0);
}

/** Whether something that answers clicks, and has no text, is worth a ref. @param {Entry} entry @param {Facts} facts @param {string} name */
export function isTargetWithoutText(entry, { style, pointed }, name) {
  if (entry.controls && !name) return false;
  return isEmptyTarget(entry.el, style, pointed || name !== '') && !isOutOfSight(entry);
}
