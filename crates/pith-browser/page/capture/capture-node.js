// Writing one element as a node. Its record is filled in after its content, on which its name and flags depend.

import { nameOfPaintedBox } from '../describe/beside.js';
import {
  ariaStates,
  containerName,
  controlStates,
  extra,
  extrasOf,
  field,
  isLeafField,
  markedName,
  onlyLabels,
  optionNamer,
  takesLabel,
} from '../describe/describe.js';
import { Flag } from '../describe/flags.js';
import { asksConsent } from '../describe/hints.js';
import { iconName, isGlyph, tooltipIn } from '../describe/icons.js';
import { FIELD_ROLES, Has, roleKind } from '../describe/kinds.js';
import { lookOf } from '../describe/looks.js';
import { hasParts, isEmptyTarget, listensLikeSiblings } from '../describe/operable.js';
import { pagerFlags } from '../describe/pager-flags.js';
import { CHOSEN } from '../describe/siblings.js';
import { colourOfCell, signIn } from '../describe/signs.js';
import { hasRequiredMark, SORT_ARROWS, sortsColumn, withoutMarks } from '../describe/spelling.js';
import { isOutOfSight, isUnseenControl } from '../describe/unseen.js';
import { matchesCss, NAMED } from '../dom/aria.js';
import { attr, squash } from '../dom/dom.js';
import { notesRowsOf } from '../dom/drawn-rows.js';
import { rowsInScrollingBox, rowsScrolledFromOutside } from '../dom/long-lists.js';
import { labelsOf } from '../dom/name.js';
import { isVirtualTable, scrollsDown } from '../dom/scrolling.js';
import { boxOf, fillsScreen } from '../dom/seen.js';
import { NO_KIDS, numberEntry } from '../track/records.js';
import {
  addBreak,
  addSign,
  In,
  LONGEST_SAID,
  MOST_ELEMENTS,
  MOST_TEXT,
  startNode,
  UNTIDY,
  walk,
  walkChildren,
} from './capture.js';

/** @import { RoleKind } from '../describe/kinds.js' */
/** @import { Entry } from '../track/records.js' */

/** In characters. With more text, an element with a hand for a pointer is a section and not a card. */
const LONGEST_CARD = 1000;
/** In characters. With more text, an element that only has a listener is listening for what is inside it. */
const LONGEST_LISTENER = 300;
/** In characters. With more text, an element whose class says "alert" or "error" is a page about one. */
const LONGEST_MESSAGE = 600;
/** In characters. Unseen text names an icon only if it is as short as a name. */
const LONGEST_UNSEEN_NAME = 60;
/** In characters: a symbol with the white space around it. */
const LONGEST_GLYPH = 40;
/** A positioned box with a shadow is a popup from this `z-index` up. Lower ones only order the parts of a layout. */
const LOWEST_POPUP_LAYER = 10;
/** In pixels. A smaller canvas is an icon or a sparkline, and a smaller frame is a tracker. */
const SMALLEST_CANVAS = 40;
const SMALLEST_FRAME = 5;

/**
 * What the walk has found out about an element.
 * @typedef {object} Facts
 * @property {RoleKind} part Its role.
 * @property {CSSStyleDeclaration} style
 * @property {boolean} flows It is laid out inline.
 * @property {number} hints
 * @property {boolean} mayClick It may answer clicks, depending on what it holds.
 * @property {boolean} pointed It is where the pointer turns into a hand.
 * @property {boolean} listens
 * @property {boolean} member It is a row of a list that listens for them all.
 * @property {number} has Its attributes.
 */

/** @param {Entry} entry @param {Facts} facts @param {number} context @param {number} inner @param {boolean} afresh */
export function writeNode(entry, facts, context, inner, afresh) {
  const { el, kind } = entry;
  const { part, style, flows, has } = facts;
  const { tag } = kind;
  const { role } = part;
  const control = part.acting || tag === 'select';
  if ((role === 'iframe' || role === 'canvas') && isTooSmall(el, role)) return;
  startNode(flows, context);
  const { size, controls, fields, blocks, children, inline, said, lead, out, unseen, respelt, marks, namers } = walk;
  const slot = out.push('') - 1;
  walk.children = 0;
  walk.inline = flows;
  if (control) walk.said = walk.lead = '';

  inner += In.LEVEL;
  if (control) inner |= In.CONTROL;
  if (part.drops || (entry.floats && facts.hints & Flag.FLOATING)) inner &= ~In.CONTROL;
  if (tag === 'pre') inner |= In.PRE;
  if (part.table) inner |= In.TABLE;
  if (role === 'columnheader' && /[\p{L}\p{N}]/u.test(el.textContent ?? '') && (facts.listens || sortsColumn(el)))
    inner |= In.SORTER;
  if (tag === 'canvas' && el.querySelector('table,[role=grid],[role=table]')) inner |= In.CANVAS;
  inner = part.series && (facts.listens || context & In.DELEGATED) ? inner | In.DELEGATED : inner & ~In.DELEGATED;
  const leaf = (kind.native || role === 'textbox') && isLeafField(el, role);
  if (kind.native && el instanceof HTMLSelectElement) writeOptions(el);
  else if (!leaf && role !== 'iframe' && (!kind.opaque || inner & In.CANVAS) && (tag !== 'svg' || hasParts(el)))
    walkChildren(entry, inner, style, afresh);
  startNode(flows, inner);

  entry.size = walk.size - size;
  entry.controls = walk.controls - controls;
  entry.fields = walk.fields - fields;
  const hasOnlyUnseenText = walk.unseen > unseen && !entry.size;
  if (control && hasOnlyUnseenText && !entry.controls && !part.field && isUnseenControl(entry)) {
    forgetContent(entry, slot);
    out.pop();
    Object.assign(walk, { children, inline, said, lead, blocks });
    return;
  }
  let flags = flagsOf(entry, facts, context);
  if (flows && walk.blocks === blocks) flags |= Flag.INLINE;
  let name = '';
  let extras = extrasOf(el, role, tag, has);
  if (control) {
    flags |= controlStates(el, role, has);
    const content = { isRespelt: walk.respelt > respelt, hasMarks: walk.marks > marks };
    const isPlain = !leaf && walk.namers === namers && !content.hasMarks && isNamedByItsText(entry, facts);
    if (leaf) name = markedName(el, role);
    else if (isPlain && (name = squash(walk.said))) forgetContent(entry, slot);
    else ({ name, extras } = settleControl(entry, role, slot, extras, content));
    if (role !== 'link' && role !== 'button' && takesLabel(el, role)) {
      if (hasRequiredMark(name)) flags |= Flag.REQUIRED;
      name = withoutMarks(name);
    }
    if (context & In.SORTER) name = squash(name.replace(SORT_ARROWS, '')) || name;
    flags |= pagerFlags(el, name);
    walk.controls = controls + entry.controls;
    walk.lead = lead || squash(said) || ' ';
    walk.said = context & In.CONTROL ? `${said} ${walk.said}` : '';
  } else if (part.titled && (has || role === 'group' || role === 'table' || tag === 'svg')) {
    name = containerName(el, role);
  }
  if (flags & Flag.CLICKABLE && !entry.size && !name) {
    name = (hasOnlyUnseenText && unseenName(entry)) || iconName(el);
    if (!name && !entry.controls && !(context & (In.POINTER | In.CONTROL))) name = nameOfPaintedBox(el, style);
    if (!isTargetWithoutText(entry, facts, name)) {
      flags &= ~Flag.CLICKABLE;
      name = '';
    }
  } else if (flags & Flag.CLICKABLE && !name && entry.size <= LONGEST_GLYPH && isGlyph(squash(el.textContent ?? ''))) {
    name = tooltipIn(el);
  }
  const showsNothing = out.length === slot + 1 && !control && !name && !(flags & Flag.CLICKABLE);
  if (showsNothing && !(context & In.CONTROL) && (part.cell ? has || entry.kids.length : hasOnlyUnseenText)) {
    const sign = signIn(el, part.cell);
    if (sign) {
      addSign(`img\t${Flag.INLINE}\t${field(sign)}`, inner);
      walk.unseen = unseen;
    }
  }
  if (tag === 'pre') extras += extra('d', languageOf(el));
  if (flags & Flag.VIRTUAL && !part.table)
    extras += extra('r', rowsScrolledFromOutside(entry) || rowsInScrollingBox(entry));

  entry.control = control || (flags & Flag.CLICKABLE) !== 0;
  if (entry.control && !entry.size && name && !leaf) flags |= Flag.ICON;
  if (out.length === slot + 1 && !name && !entry.control && !part.keptEmpty && tag !== 'html') {
    out.pop();
    walk.children = children;
    walk.inline = inline;
    if (!flows) addBreak(context);
    return;
  }
  if (!(context & In.CONTROL)) entry.look = lookOf(entry, part, flags);
  if (part.cell && !entry.look && entry.size && !entry.controls) entry.look = colourOfCell(entry);
  if (entry.look === CHOSEN) flags |= Flag.SELECTED;
  else if (entry.look) extras += extra('s', entry.look);
  const wrapper =
    !role && !entry.look && !(flags & ~Flag.INLINE) && walk.children === 1 && !walk.inline && tag !== 'html';
  walk.children = children + 1;
  walk.inline = (flags & Flag.INLINE) !== 0;
  if (wrapper) return;
  // What a control hides is not lost: it is in its name.
  if (!(entry.control && name)) extras += extra('u', walk.unseen - unseen);
  walk.unseen = unseen;
  numberEntry(entry);
  entry.written = true;
  entry.flags = flags;
  out[slot] = `<${entry.id}\t${role || 'generic'}\t${flags}\t${name && field(name)}${extras}`;
  out.push('>');
  if (!walk.inline) walk.blocks++;
  if (entry.control) walk.controls++;
  if (part.field) walk.fields++;
  if (control && !entry.size) walk.size += name.length;
}

/**
 * Whether a link or button that holds nothing but text is named by that text: most are.
 * @param {Entry} entry
 * @param {Facts} facts
 * @returns {boolean}
 */
function isNamedByItsText({ el, kind: { tag } }, { has, part }) {
  if (
    part.field ||
    has & (Has.ROLE | Has.ARIA | Has.EDITABLE) ||
    (tag !== 'a' && (tag !== 'button' || labelsOf(el).length))
  )
    return false;
  const text = walk.said.trim();
  return walk.said === el.textContent && !UNTIDY.test(text) && !isGlyph(text);
}

/** Whether something that answers clicks, and has no text, is worth a ref. @param {Entry} entry @param {Facts} facts @param {string} name */
function isTargetWithoutText(entry, { style, pointed }, name) {
  if (entry.controls && !name) return false;
  return isEmptyTarget(entry.el, style, pointed || name !== '') && !isOutOfSight(entry);
}

/** Frames and pictures too small to hold anything. @param {Element} el @param {string} role @returns {boolean} */
function isTooSmall(el, role) {
  const box = boxOf(el);
  return Math.min(box.width, box.height) < (role === 'canvas' ? SMALLEST_CANVAS : SMALLEST_FRAME);
}

/** @param {HTMLSelectElement} select */
function writeOptions(select) {
  const optionText = optionNamer(select);
  for (const option of select.options) {
    const flags = (option.selected ? Flag.SELECTED : 0) | (option.disabled ? Flag.DISABLED : 0);
    if (!option.hidden) walk.out.push(`<0\toption\t${flags}\t${field(optionText(option))}\n>`);
  }
}

/** The text that an icon hides for screen readers, as its name. @param {Entry} entry @returns {string} */
function unseenName(entry) {
  const text = squash(entry.el.textContent ?? '');
  return text.length <= LONGEST_UNSEEN_NAME && !isUnseenControl(entry) ? text : '';
}

/** @param {Element} block A `<pre>`. @returns {string | undefined} The language that its classes name. */
function languageOf(block) {
  const classes = `${attr(block, 'class')} ${block.firstElementChild?.className}`;
  return classes.match(/lang(?:uage)?-([\w+#]{1,16})/)?.[1];
}

/** Takes back the records of an element's content. @param {Entry} entry @param {number} slot Of its own record. */
function forgetContent(entry, slot) {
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
function settleControl(entry, role, slot, extras, { isRespelt, hasMarks }) {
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
  let name = (isRespelt && !matchesCss(el, NAMED) && said) || markedName(el, role) || said || iconName(el);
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
 * The flags that follow from an element's attributes, style and content.
 * @param {Entry} entry
 * @param {Facts} facts
 * @param {number} context
 * @returns {number}
 */
function flagsOf(entry, facts, context) {
  const { part, style, hints, mayClick, has } = facts;
  const {
    el,
    kind: { tag, page },
  } = entry;
  const { role } = part;
  let flags = hints & (Flag.CHROME | Flag.ASIDE | Flag.BODY);
  if (has & Has.ARIA && (role || mayClick)) flags |= ariaStates(el);
  if (hints & Flag.MESSAGE && entry.size < LONGEST_MESSAGE && !entry.fields) flags |= Flag.MESSAGE;
  if (tag === 'pre') flags |= Flag.PRE;
  else if (tag === 'ol') flags |= Flag.ORDERED;
  else if (tag === 'tr' && el.parentElement?.localName === 'thead') flags |= Flag.HEADER;
  else if (tag === 'dialog' && matchesCss(el, ':modal')) flags |= Flag.MODAL;
  else if ((tag === 'label' || tag === 'legend') && onlyLabels(el, tag)) flags |= Flag.LABEL;
  else if (tag === 'html' && (walk.count >= MOST_ELEMENTS || walk.size > MOST_TEXT)) flags |= Flag.PARTIAL;

  if (mayClick && !(flags & Flag.LABEL) && isClickTarget(entry, facts)) flags |= Flag.CLICKABLE;
  // Grids position their own rows and cells.
  const isPartOfGrid = context & In.TABLE && !(hints & Flag.FLOATING);
  if (entry.floats && (entry.size || entry.controls) && !isPartOfGrid) {
    if (style.position === 'fixed') {
      if (!part.acting) flags |= Flag.FLOATING;
    } else if (isPopup(facts)) {
      // A popup with the class "menu" is not the site's navigation.
      flags = (flags | Flag.FLOATING) & ~Flag.CHROME;
    }
  }
  if (flags & Flag.FLOATING && entry.controls && style.position === 'fixed' && fillsScreen(el)) flags |= Flag.MODAL;
  if ((flags & Flag.FLOATING || hints & Flag.CONSENT || part.dialog) && !page && asksConsent(entry))
    flags |= Flag.CONSENT;
  if (part.table) {
    if (isVirtualTable(entry) || rowsScrolledFromOutside(entry)) flags |= Flag.VIRTUAL;
  } else if (entry.clips && !(context & (In.TABLE | In.CONTROL)) && !part.acting && scrollsDown(el)) {
    flags |= Flag.SCROLLS | (rowsInScrollingBox(entry) ? Flag.VIRTUAL : 0);
  } else if (!(context & (In.TABLE | In.CONTROL)) && !part.acting && tag !== 'html' && rowsScrolledFromOutside(entry)) {
    flags |= Flag.SCROLLS | Flag.VIRTUAL;
  }
  if (notesRowsOf(entry)) flags |= Flag.VIRTUAL;
  return flags;
}

/** Whether an element that may answer clicks is a thing to click. @param {Entry} entry @param {Facts} facts */
function isClickTarget(entry, { part, pointed, listens, member }) {
  if (part.neverClickable || part.series) return false;
  // Grids listen on every cell, to select it; a cell is clicked by its text.
  if (!pointed && part.role.endsWith('cell')) return false;
  if (!entry.controls) return entry.size < (pointed ? LONGEST_CARD : LONGEST_LISTENER);
  // A card with a link inside counts only if it has text of its own.
  const hasOwnText = entry.size > controlText(entry);
  if (!hasOwnText || entry.kind.tag === 'label') return false;
  if (pointed) return entry.size < LONGEST_CARD;
  const isRow = listens ? listensLikeSiblings(entry.el) : member && part.role === 'listitem';
  return isRow && entry.size < LONGEST_LISTENER;
}

/** Whether an element with `position: absolute` is a popup, and not a part of the layout. @param {Facts} facts */
function isPopup({ part, style, hints }) {
  if (hints & Flag.FLOATING || /^(menu|listbox|tooltip|dialog)$/.test(part.role)) return true;
  return Number(style.zIndex) >= LOWEST_POPUP_LAYER && style.boxShadow !== 'none';
}

/** How much of an element's text is in its controls. @param {Entry} entry @returns {number} */
function controlText(entry) {
  return entry.kids.reduce((sum, kid) => sum + (kid.control ? kid.size : kid.controls ? controlText(kid) : 0), 0);
}
