// Naming a control once its content has been walked, and taking back the content that the name says.

import { nameOfPaintedBox } from '../describe/beside.js';
import { extra, markedName } from '../describe/describe.js';
import { handleName, iconName, isGlyph, tooltipIn } from '../describe/icons.js';
import { FIELD_ROLES, Has, roleKind } from '../describe/kinds.js';
import { isUnseenControl } from '../describe/unseen.js';
import { closestOf, matchesCss, NAMED } from '../dom/aria.js';
import { attr, squash } from '../dom/dom.js';
import { labelsOf } from '../dom/name.js';
import { NO_KIDS } from '../track/records.js';
import { isTargetWithoutText } from './clicks.js';
import { UNTIDY } from './text.js';
import { In, LONGEST_SAID, walk } from './walk.js';

/** @import { Entry } from '../track/records.js' */
/** @import { Facts } from './capture-node.js' */

/** In characters. Unseen text names an icon only if it is as short as a name. */
const LONGEST_UNSEEN_NAME = 60;
/** In characters: a symbol with the white space around it. */
const LONGEST_GLYPH = 40;

/**
 * Whether a link or button that holds nothing but text is named by that text: most are.
 * @param {Entry} entry
 * @param {Facts} facts
 * @returns {boolean}
 */
export function isNamedByItsText({ el, kind: { tag } }, { has, part }) {
  if (
    part.field ||
    has & (Has.ROLE | Has.ARIA | Has.EDITABLE) ||
    (tag !== 'a' && (tag !== 'button' || labelsOf(el).length))
  )
    return false;
  const text = walk.said.trim();
  return walk.said === el.textContent && !UNTIDY.test(text) && !isGlyph(text);
}

/** The text that an icon hides for screen readers, as its name. @param {Entry} entry @returns {string} */
function unseenName(entry) {
  const text = squash(entry.el.textContent ?? '');
  return text.length <= LONGEST_UNSEEN_NAME && !isUnseenControl(entry) ? text : '';
}

/** Takes back the records of an element's content. @param {Entry} entry @param {number} slot Of its own record. */
export function forgetContent(entry, slot) {
  walk.out.length = slot + 1;
  if (entry.kids === NO_KIDS) return;
  const pending = [...entry.kids];
  for (let kid; (kid = pending.pop());) {
    kid.written = kid.control = false;
    for (const inner of kid.kids) pending.push(inner);
  }
}

/**
 * Names a control, and takes back its content if the name or value says it all.
 * @param {Entry} entry
 * @param {string} role
 * @param {number} slot
 * @param {string} extras
 * @param {{isRespelt: boolean, hasMarks: boolean}} content What the walk has counted in it.
 */
export function settleControl(entry, role, slot, extras, { isRespelt, hasMarks }) {
  const { el } = entry;
  const said = squash(walk.said);
  // A link in a tab, or a button in a link, is one control.
  const doubled =
    entry.controls === 1 && !entry.fields && walk.lead === ' ' && !FIELD_ROLES.has(role) && !el.querySelector('input');
  if (doubled) entry.controls = 0;
  const own = entry.controls ? walk.lead.trim() || (walk.lead ? '' : said) : said;
  if (FIELD_ROLES.has(role)) {
    if (!entry.controls) forgetContent(entry, slot);
    return { name: markedName(el, role), extras: extras.startsWith('\tv') ? extras : extra('v', own) + extras };
  }
  if (entry.controls) return { name: squash(attr(el, 'aria-label') ?? '') || own, extras };
  let name =
    (isRespelt && !matchesCss(el, NAMED) && !isGlyph(said) && said) || markedName(el, role) || said || iconName(el);
  const tooltip = isGlyph(name) ? tooltipIn(el) : '';
  // The symbol stays as its content, by which it can still be named.
  if (tooltip && tooltip !== name) return { name: tooltip, extras };
  if (hasMarks && !doubled && !roleKind(role).toggle) return { name, extras };
  // A picture beside a word often has that word as its own name.
  if (name === `${said} ${said}`) name = said;
  const tight = (/** @type {string} */ text) => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
  if (name === said || doubled || (said.length < LONGEST_SAID && tight(name).includes(tight(said))))
    forgetContent(entry, slot);
  return { name, extras };
}

/**
 * The name of something with no role that answers clicks: '' if its text names it, and null if it is worth no ref.
 * @param {Entry} entry
 * @param {Facts} facts
 * @param {number} context
 * @param {boolean} hasOnlyUnseenText
 * @returns {string | null}
 */
export function nameOfClickable(entry, facts, context, hasOnlyUnseenText) {
  const { el } = entry;
  if (entry.size) return entry.size <= LONGEST_GLYPH && isGlyph(squash(el.textContent ?? '')) ? tooltipIn(el) : '';
  let name = (hasOnlyUnseenText && unseenName(entry)) || iconName(el);
  if (!name && !entry.controls) {
    // A column's edge can be dragged, but that changes nothing that a view shows.
    if (context & In.TABLE && closestOf(el, 'th,[role=columnheader i]')) return null;
    if (!(context & (In.POINTER | In.CONTROL))) name = nameOfPaintedBox(el, facts.style);
    name ||= handleName(facts.style.cursor);
  }
  return isTargetWithoutText(entry, facts, name) ? name : null;
}
