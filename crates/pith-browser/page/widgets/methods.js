// The methods behind the widgets that take more than one piece of input.

import { fieldFor } from '../act/fields.js';
import { resetAria } from '../dom/aria.js';
import { register } from '../registry.js';
import { elementOf, idOf, nearestWritten, presentElement } from '../track/records.js';
import { fillCode } from './boxes.js';
import { pickInCalendar } from './calendar.js';
import { widgetCaptioned } from './caption.js';
import { typeDate } from './date.js';
import { chooseInGroup } from './group.js';
import { isListLoading, listOpener, optionTexts, removeTag, scrollList, searchBoxOf } from './list.js';
import { clearWay, closePopUp } from './pop-ups.js';
import { typeSegments } from './segments.js';
import { slide } from './slide.js';

/** @import { Ending, Moves } from './moves.js' */
/** @typedef {(el: Element, given: any) => Moves<Ending>} Routine */

/** One routine may need another to clear its way. Any that is older than so many has been given up by the engine. */
const MOST_UNDER_WAY = 8;

/** A routine for the field that an element is, labels or holds. @param {Routine} routine @returns {Routine} */
const inField = (routine) => (el, given) => routine(fieldFor(el), given);

/** By their names in tab/routine.rs. @type {Record<string, Routine>} */
const ROUTINES = {
  slide: inField(slide),
  segments: inField(typeSegments),
  boxes: inField(fillCode),
  date: inField(typeDate),
  calendar: inField(pickInCalendar),
  group: chooseInGroup,
  removeTag,
  closePopUp,
  clearWay,
};

/** By number. @type {Map<number, Moves<Ending>>} */
const underWay = new Map();
let started = 0;

register({
  /** @param {{routine: string, id: number, given: unknown}} what */
  startRoutine({ routine, id, given }) {
    underWay.set(++started, ROUTINES[routine](elementOf(id), given));
    underWay.delete(started - MOST_UNDER_WAY);
    return started;
  },
  /** @param {number} number */
  nextMove(number) {
    resetAria();
    return underWay.get(number)?.next().value;
  },
  /** The ids of the widget and of its node. @param {string} name */
  widgetCaptioned(name) {
    const widget = widgetCaptioned(name);
    return widget && [idOf(widget), nearestWritten(widget)];
  },
  /** @param {number} id */
  listOpener: (id) => idOf(listOpener(elementOf(id))),
  /** @param {number} id */
  searchBoxOf(id) {
    const box = searchBoxOf(elementOf(id));
    return box ? idOf(box) : 0;
  },
  /** @param {number} id */
  isListLoading: (id) => isListLoading(elementOf(id)),
  /** @param {{id: number, ids: number[]}} what */
  optionTexts: ({ id, ids }) => optionTexts(elementOf(id), ids.map(presentElement)),
  /** @param {{id: number, fromTop: boolean}} what */
  scrollList: ({ id, fromTop }) => scrollList(elementOf(id), fromTop),
});
