// The methods for entering a value into a field and leaving it. Those for larger widgets are in widgets/.

import { resetAria } from '../dom/aria.js';
import { register } from '../registry.js';
import { elementOf } from '../track/records.js';
import { opensList, routineOf } from './field-parts.js';
import { fieldFor } from './fields.js';
import {
  approach,
  beginVisit,
  reaction,
  isPartOfWidget,
  leaveField,
  placeForPointer,
  returnToField,
  standingOf,
} from './leave.js';
import { refusalOf, takesInstead } from './read-back.js';
import { shownChoice } from './shown-choice.js';

/** @typedef {{id: number, text: string}} Entry */

/** The field that was last found to need a routine, and so may open something. @type {Element | null} */
let withRoutine = null;

register({
  /** @param {Entry} entry */
  routineFor({ id, text }) {
    resetAria();
    const el = fieldFor(elementOf(id));
    const routine = routineOf(el, text);
    if (routine) approach((withRoutine = el));
    return routine;
  },
  /** Before a field is aimed at. Gives what it takes, if it is known to refuse the text. @param {Entry} entry */
  approachField({ id, text }) {
    approach(elementOf(id));
    return refusalOf(elementOf(id), text);
  },
  /** Once a field is in view. @param {number} id */
  placeForPointer(id) {
    const el = elementOf(id);
    beginVisit(el);
    return placeForPointer(el, el === withRoutine || opensList(el));
  },
  /** @param {Entry} entry */
  takesInstead: ({ id, text }) => takesInstead(elementOf(id), text),
  /** @param {number} id */
  shownChoice: (id) => shownChoice(elementOf(id), fieldFor(elementOf(id))),
  /** @param {number} id */
  fieldStanding: (id) => standingOf(elementOf(id)),
  /** @param {{id: number, part: number}} both */
  isPartOfWidget: ({ id, part }) => isPartOfWidget(elementOf(part), elementOf(id)),
  /** @param {number} id */
  leaveField: (id) => leaveField(elementOf(id)),
  /** @param {number} id */
  returnToField: (id) => returnToField(elementOf(id)),
  reaction,
});
