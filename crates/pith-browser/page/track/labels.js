// Finding the fields whose `<label>` came, went or points elsewhere since the last capture.

import { parentOf } from '../dom/dom.js';
import { touch } from './records.js';

const labels = Document.prototype.getElementsByTagName.call(document, 'label');
/** What each label stood for at the last capture. @type {Map<Element, Element | null>} */
let labelled = new Map();

/** Marks those fields as changed. */
export function touchRelabelled() {
  const before = labelled;
  labelled = new Map();
  for (let index = 0; index < labels.length; index++) {
    const label = /** @type {HTMLLabelElement} */ (labels[index]);
    // A label with no control may lend its words to any field beside it.
    const named = label.control ?? parentOf(label);
    labelled.set(label, named);
    if (before.get(label) === named) before.delete(label);
    else if (named) touch(named, true);
  }
  for (const named of before.values()) if (named) touch(named, true);
}
