// Writing one element as a node. Its record is filled in after its content, on which its name and flags depend.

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
import { Has } from '../describe/kinds.js';
import { lookOf } from '../describe/looks.js';
import { hasParts } from '../describe/operable.js';
import { pagerFlags } from '../describe/pager-flags.js';
import { CHOSEN } from '../describe/siblings.js';
import { colourOfCell, signIn } from '../describe/signs.js';
import { hasRequiredMark, SORT_ARROWS, sortsColumn, withoutMarks } from '../describe/spelling.js';
import { isUnseenControl } from '../describe/unseen.js';
import { matchesCss, statesTrue } from '../dom/aria.js';
import { attr, squash } from '../dom/dom.js';
import { notesRowsOf } from '../dom/drawn-rows.js';
import { rowsInScrollingBox, rowsScrolledFromOutside } from '../dom/long-lists.js';
import { isVirtualTable, scrollsDown } from '../dom/scrolling.js';
import { boxOf, fillsScreen } from '../dom/seen.js';
import { numberEntry } from '../track/records.js';
import { walkChildren } from './capture.js';
import { becomesFace, isClickTarget } from './clicks.js';
import { forgetContent, isNamedByItsText, nameOfClickable, settleControl } from './naming.js';
import { leavesSight } from './presence.js';
import { addBreak, addSign, startNode } from './text.js';
import { In, MOST_ELEMENTS, MOST_TEXT, walk } from './walk.js';

/** @import { RoleKind } from '../describe/kinds.js' */
/** @import { Entry } from '../track/records.js' */

/** In characters. With more text, an element whose class says "alert" or "error" is a page about one. */
const LONGEST_MESSAGE = 600;
/** In pixels. A positioned box no wider than this is the button that opens a popup, whatever its class. */
const WIDEST_BUTTON = 60;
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
 * @property {boolean} isText It is laid out as a word is, with no box of its own.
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
  entry.role = role;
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
  if (tag === 'canvas' && el.querySelector('table,[role=grid i],[role=table i]')) inner |= In.CANVAS;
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
  const isBare = control && !entry.size && !entry.controls && !(context & In.CANVAS);
  if (isBare && (hasOnlyUnseenText && !part.field ? isUnseenControl(entry) : leavesSight(entry))) {
    forgetContent(entry, slot);
    out.pop();
    Object.assign(walk, { children, inline, said, lead, blocks });
    return;
  }
  let flags = flagsOf(entry, facts, context);
  if (flags & Flag.CLICKABLE && context & In.CONTROL && becomesFace(entry, said)) flags &= ~Flag.CLICKABLE;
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
    name = (role === 'group' || role === 'toolbar') && out.length === slot + 1 ? '' : containerName(el, role);
  }
  if (flags & Flag.CLICKABLE && !name) {
    const given = nameOfClickable(entry, facts, context, hasOnlyUnseenText);
    if (given === null) flags &= ~Flag.CLICKABLE;
    else name = given;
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
  if (!(context & In.CONTROL)) entry.look = lookOf(entry, part, flags, facts.isText);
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

/** @param {Element} block A `<pre>`. @returns {string | undefined} The language that its classes name. */
function languageOf(block) {
  const classes = `${attr(block, 'class')} ${block.firstElementChild?.className}`;
  return classes.match(/lang(?:uage)?-([\w+#]{1,16})/)?.[1];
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
  if (flags & Flag.CLICKABLE && has & Has.ARIA && statesTrue(el, 'aria-disabled')) flags |= Flag.DISABLED;
  // Grids position their own rows and cells.
  const isPartOfGrid = context & In.TABLE && !(hints & Flag.FLOATING);
  if (entry.floats && (entry.size || entry.controls) && !isPartOfGrid) {
    if (style.position === 'fixed') {
      if (!part.acting) flags |= Flag.FLOATING;
    } else if (isPopup(facts) && boxOf(el).width > WIDEST_BUTTON) {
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

/** Whether an element with `position: absolute` is a popup, and not a part of the layout. @param {Facts} facts */
function isPopup({ part, style, hints }) {
  if (hints & Flag.FLOATING || /^(menu|listbox|tooltip|dialog)$/.test(part.role)) return true;
  return Number(style.zIndex) >= LOWEST_POPUP_LAYER && style.boxShadow !== 'none';
}
