// Which of some options a text names, and the options that a text lists. tab/options.rs does the same for a tree.

import { squash } from '../dom/dom.js';

/** An option's own text has no more commas than this, as in `Portland, Oregon, USA`. */
const MOST_COMMAS = 3;

/** @typedef {{text: string} | {value: string} | {label: string} | {index: number}} Choice */
/** @typedef {{label: string, value: string | null}} Option */

/** The place of the option that a choice names, or -1. @param {Option[]} options @param {Choice} choice @returns {number} */
export function placeOf(options, choice) {
  const labelled = (/** @type {string} */ text) => options.findIndex(({ label }) => label === squash(text));
  const valued = (/** @type {string} */ text) => options.findIndex(({ value }) => value === text);
  if ('index' in choice) return choice.index < options.length ? choice.index : -1;
  if ('value' in choice) return valued(choice.value);
  if ('label' in choice) return labelled(choice.label);
  const wanted = squash(choice.text).toLowerCase();
  const rests = options
    .map(({ label }) => label.toLowerCase())
    .map((label) => (label.startsWith(wanted) ? label.slice(wanted.length) : null));
  // An option may be named without the remark that follows it.
  const remarked = rests.flatMap((rest, at) => (wanted && /^( [([—–|-]|[:,] )/.test(rest ?? '') ? at : []));
  // A phrase may lack its last word. A capital or a digit there names another thing: `New York Mills`.
  const longer = rests.flatMap((rest, at) => (rest === null ? [] : at));
  const isCompleted =
    wanted.includes(' ') && longer.length === 1 && /^ \p{Ll}+$/u.test(options[longer[0]].label.slice(wanted.length));
  const places = [
    labelled(choice.text),
    valued(choice.text),
    rests.indexOf(''),
    remarked.length === 1 ? remarked[0] : -1,
    isCompleted ? longer[0] : -1,
  ];
  return places.find((place) => place >= 0) ?? -1;
}

/**
 * For a widget that takes several options: one text that is no option, as the options that it lists with commas.
 * @param {Option[]} options
 * @param {Choice[]} choices
 * @returns {Choice[]}
 */
export function spreadOut(options, choices) {
  const [only] = choices;
  if (choices.length !== 1 || !('text' in only) || placeOf(options, only) >= 0) return choices;
  const labels = new Set(options.map(({ label }) => label.toLowerCase()));
  const parts = only.text.split(',');
  const listed = [];
  while (parts.length) {
    let length = Math.min(parts.length, MOST_COMMAS + 1);
    while (length > 1 && !labels.has(squash(parts.slice(0, length).join(',')).toLowerCase())) length--;
    listed.push({ text: parts.splice(0, length).join(',').trim() });
  }
  return listed.filter(({ text }) => text);
}
