// The methods that prepare an action, carry out a part of it, or check what it did.

import { fieldValue, holdsPassword } from '../describe/describe.js';
import { closestOf, matchesCss } from '../dom/aria.js';
import { boxOf, focusedElement } from '../dom/seen.js';
import { register } from '../registry.js';
import { elementOf, idOf } from '../track/records.js';
import { beginCourse, nextStep } from './course.js';
import { formDestination } from './destination.js';
import { dragMethods } from './drag.js';
import { clipboardEvent, focusField, inspectField, openerOf, readBack, selectOptions, setPicker } from './fields.js';
import { aim, pointOn, surfaceOf, throughFrame } from './pointer.js';
import { clickByScript, guard, heardMove, landed, listenForMove } from './press.js';
import { isVeil } from './progress.js';
import { checkRecord, noteRecord, successorOf } from './record.js';
import { distanceToRow, scrollArea, stretchGrid } from './scroll.js';
import { beginAction, endAction, settle } from './settle.js';
import { standInMethods } from './stand-in.js';
import { scrollByWheel } from './wheel.js';

/** Outlines drawn by `highlight`, by element id. @type {Map<number, Animation>} */
const highlights = new Map();

/** @param {'local' | 'session'} area */
const storageOf = (area) => (area === 'local' ? localStorage : sessionStorage);

register({
  ping: () => true,
  begin: beginAction,
  settle,
  end: endAction,
  aim,
  throughFrame,
  guard,
  /** @param {Parameters<typeof aim>[0]} how */
  async aimAndGuard(how) {
    const found = await aim(how);
    if ('x' in found) guard({ id: how.id, checksRecord: found.hasWaited === true });
    return found;
  },
  /** Whether an element is covered by nothing that waits for a person. @param {number} id */
  mayBeUncovered(id) {
    const found = pointOn(elementOf(id));
    return !(found instanceof Element) || isVeil(found, elementOf(id));
  },
  landed,
  clickByScript,
  listenForMove,
  heardMove,
  noteRecord,
  checkRecord,
  /** The id of the element that the page has drawn in place of one that was aimed at, or 0. @param {number} id */
  successor(id) {
    const el = successorOf(id);
    // A new radio button of the same name is as likely to answer the next question.
    return el && !matchesCss(el, '[type=radio],[role=radio i]') ? idOf(el) : 0;
  },
  inspectField,
  focusField,
  readBack,
  setPicker,
  selectOptions,
  /** Whether an option is in a list that takes several, where a second click takes it back. @param {number} id */
  isOneOfMany: (id) => closestOf(elementOf(id), '[aria-multiselectable=true i]') !== null,
  openerOf,
  nextStep,
  /** @param {Parameters<typeof scrollByWheel>[0]} what */
  beginScroll: (what) => beginCourse(scrollByWheel(what)),
  /** @param {number} id */
  formDestination: (id) => formDestination(elementOf(id)),
  scrollArea,
  distanceToRow,
  stretchGrid,
  /** @param {string} text */
  paste: (text) => clipboardEvent('paste', text).handled,
  blur: () => /** @type {HTMLElement | null} */ (focusedElement())?.blur(),
  /** @param {number} id */
  editorText: (id) => clipboardEvent('copy', '').text ?? fieldValue(elementOf(id)),
  /** What the password fields hold, so that the engine can keep it out of other results. */
  passwords: () =>
    // The focused field may be in a shadow root, where the query does not reach.
    [focusedElement(), ...document.querySelectorAll('input')]
      .filter((el) => el instanceof HTMLInputElement)
      .filter(holdsPassword)
      .slice(0, 20)
      .map((input) => input.value.slice(0, 500)),
  /** The focused text field, or 0. */
  focusedField() {
    const el = focusedElement();
    return el && matchesCss(el, 'input:read-write,textarea:read-write') ? idOf(el) : 0;
  },
  /** The element's box after it is scrolled into view, and how far the page is scrolled. @param {number} id */
  box(id) {
    const { part } = surfaceOf(elementOf(id));
    part.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    const { x, y, width, height } = boxOf(part);
    return { x, y, width, height };
  },
  /**
   * Draws or removes outlines with an animation, which leaves the DOM alone.
   * @param {{id: number, style: string | null}} what An id of 0 is all.
   */
  highlight({ id, style }) {
    for (const [shown, outline] of highlights) if (!id || shown === id) highlights.delete((outline.cancel(), shown));
    if (style === null) return;
    const parsed = document.createElement('div').style;
    parsed.cssText = `outline: 3px solid #e6007e; ${style}`;
    const frame = Object.fromEntries(
      Array.from(parsed, (name) => [name.replace(/-(.)/g, (_, c) => c.toUpperCase()), parsed.getPropertyValue(name)]),
    );
    highlights.set(id, elementOf(id).animate([frame, frame], { fill: 'forwards' }));
  },
  /**
   * Changes web storage, and returns all of it.
   * @param {{area: 'local' | 'session', clear: boolean, changes: [string, string | null][]}} what
   */
  storage({ area, clear, changes }) {
    const store = storageOf(area);
    if (clear) store.clear();
    for (const [key, value] of changes) {
      if (value === null) store.removeItem(key);
      else store.setItem(key, value);
    }
    return Array.from({ length: store.length }, (_, at) => store.key(at) ?? '')
      .sort()
      .map((name) => ({ name, value: store.getItem(name) }));
  },
});

register(dragMethods);
register(standInMethods);
