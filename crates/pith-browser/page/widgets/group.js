// Choosing among radio buttons, tick boxes or toggle buttons that belong together.

import { togglesIn } from '../act/field-parts.js';
import { placeOf, spreadOut } from '../act/option-names.js';
import { controlName } from '../describe/describe.js';
import { shownText } from '../describe/hints.js';
import { ariaState, checkedOf, isDisabled, resetAria, roleOf } from '../dom/aria.js';
import { attr, parentOf } from '../dom/dom.js';
import { click, done } from './moves.js';

/** @import { Choice } from '../act/option-names.js' */
/** @import { Ending, Moves } from './moves.js' */

/** In characters: more than any option's text. */
const LONGEST_LABEL = 200;

/** @param {Element} group */
function optionsOf(group) {
  resetAria();
  return togglesIn(group).map((el) => {
    const beside = el.nextSibling instanceof Text ? el.nextSibling.data.trim() : '';
    return {
      el,
      label: controlName(el, roleOf(el)) || beside || shownText(parentOf(el) ?? el, LONGEST_LABEL),
      value: attr(el, 'value'),
      isOn: (checkedOf(el) ?? ariaState(el, 'aria-pressed')) === true,
    };
  });
}

/** @param {Element} group @param {Choice[]} given @returns {Moves<Ending>} */
export function* chooseInGroup(group, given) {
  const options = optionsOf(group);
  const takesOne = options.some(({ el }) => roleOf(el) === 'radio');
  const choices = takesOne ? given : spreadOut(options, given);
  const places = choices.map((choice) => placeOf(options, choice));
  if (places.includes(-1)) {
    const wanted = String(Object.values(choices[places.indexOf(-1)])[0]);
    return { missing: { wanted, offered: options.map(({ label }) => label) } };
  }
  if (takesOne && places.length !== 1) return { fail: 'takesOneOption' };
  const isWrong = (/** @type {{isOn: boolean}} */ option, /** @type {number} */ at) =>
    option.isOn !== places.includes(at);
  if (places.some((at) => !options[at].isOn && isDisabled(options[at].el))) {
    return { fail: options.every(({ el }) => isDisabled(el)) ? 'disabled' : 'optionDisabled' };
  }
  // The wanted ones come first: in a group that takes one, that puts the others out.
  const others = takesOne ? [] : [...options.keys()].filter((at) => !places.includes(at));
  for (const at of [...places, ...others]) {
    const option = optionsOf(group)[at];
    if (!option || !isWrong(option, at) || isDisabled(option.el)) continue;
    yield click(option.el);
    yield 'pause';
  }
  // A group that has left the page has had its clicks.
  const now = group.isConnected ? optionsOf(group) : [];
  const wrong =
    now.length === options.length
      ? now.find((option, at) => option.label === options[at].label && isWrong(option, at))
      : null;
  if (wrong) return { fail: { optionNotTaken: { option: wrong.label, wanted: !wrong.isOn } } };
  return done(...places.map((at) => options[at].label));
}
