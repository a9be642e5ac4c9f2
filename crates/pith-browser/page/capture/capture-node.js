// Writing one element as a node. Its record is filled in after its content, on which its name and flags depend.

import {
  ariaStates,
  containerName,
  controlName,
  controlStates,
  extra,
  extrasOf,
  field,
  isLeafField,
  onlyLabels,
  optionNamer,
} from '../describe/describe.js';
import { Flag } from '../describe/flags.js';
import { asksConsent, iconName } from '../describe/hints.js';
import { FIELD_ROLES, Has } from '../describe/kinds.js';
import { matchesCss } from '../dom/aria.js';
import { attr, squash } from '../dom/dom.js';
import { labelsOf } from '../dom/name.js';
import { isVirtualTable, scrollsDown, virtualSize } from '../dom/scrolling.js';
import { boxOf, fillsScreen } from '../dom/seen.js';
import { NO_KIDS, numberEntry } from '../track/records.js';
import { addBreak, In, MOST_ELEMENTS, MOST_TEXT, startNode, UNTIDY, walk, walkChildren } from './capture.js';

/** @import { RoleKind } from '../describe/kinds.js' */
/** @import { Entry } from '../track/records.js' */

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
  const { size, controls, fields, blocks, children, inline, said, lead, out } = walk;
  const slot = out.push('') - 1;
  walk.children = 0;
  walk.inline = flows;
  if (control) walk.said = walk.lead = '';

  inner += In.LEVEL;
  if (control) inner |= In.CONTROL;
  if (part.drops || (entry.floats && facts.hints & Flag.FLOATING)) inner &= ~In.CONTROL;
  if (tag === 'pre') inner |= In.PRE;
  if (part.table) inner |= In.TABLE;
  inner = part.series && (facts.listens || context & In.DELEGATED) ? inner | In.DELEGATED : inner & ~In.DELEGATED;
  const leaf = (kind.native || role === 'textbox') && isLeafField(el, role);
  if (kind.native && el instanceof HTMLSelectElement) writeOptions(el);
  else if (!leaf && role !== 'iframe' && !kind.opaque && (tag !== 'svg' || el.querySelector('text,a')))
    walkChildren(entry, inner, style, afresh);
  startNode(flows, inner);

  entry.size = walk.size - size;
  entry.controls = walk.controls - controls;
  entry.fields = walk.fields - fields;
  let flags = flagsOf(entry, facts, context);
  if (flows && walk.blocks === blocks) flags |= Flag.INLINE;
  let name = '';
  let extras = extrasOf(el, role, tag, has);
  if (control) {
    flags |= controlStates(el, role, has);
    if (leaf) name = controlName(el, role);
    else if (isNamedByItsText(entry, facts) && (name = squash(walk.said))) out.length = slot + 1;
    else ({ name, extras } = settleControl(entry, role, slot, extras));
    walk.controls = controls + entry.controls;
    walk.lead = lead || squash(said) || ' ';
    walk.said = context & In.CONTROL ? `${said} ${walk.said}` : '';
  } else if (part.titled && (has || role === 'group' || role === 'table' || tag === 'svg')) {
    name = containerName(el, role);
  }
  if (flags & Flag.CLICKABLE && !entry.size && !name) name = iconName(el);
  if (flags & Flag.CLICKABLE && !entry.size && !name && (entry.controls || !facts.pointed)) flags &= ~Flag.CLICKABLE;
  if (tag === 'pre')
    extras += extra(
      'd',
      `${attr(el, 'class')} ${el.firstElementChild?.className}`.match(/lang(?:uage)?-([\w+#]{1,16})/)?.[1],
    );
  if (flags & Flag.VIRTUAL && !part.table) extras += extra('r', virtualSize(entry));

  entry.control = control || (flags & Flag.CLICKABLE) !== 0;
  if (entry.control && !entry.size && name && !leaf) flags |= Flag.ICON;
  if (out.length === slot + 1 && !name && !entry.control && !part.keptEmpty && tag !== 'html') {
    out.pop();
    walk.children = children;
    walk.inline = inline;
    if (!flows) addBreak(context);
    return;
  }
  const wrapper = !role && !(flags & ~Flag.INLINE) && walk.children === 1 && !walk.inline && tag !== 'html';
  walk.children = children + 1;
  walk.inline = (flags & Flag.INLINE) !== 0;
  if (wrapper) return;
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
 * Whether a link or button holds one short text, and nothing else can name it: most do.
 * @param {Entry} entry
 * @param {Facts} facts
 * @returns {boolean}
 */
function isNamedByItsText({ el, kind: { tag }, kids }, { has, part }) {
  if (
    kids !== NO_KIDS ||
    part.field ||
    has & (Has.ROLE | Has.ARIA | Has.EDITABLE) ||
    (tag !== 'a' && (tag !== 'button' || labelsOf(el).length))
  )
    return false;
  return walk.said === el.textContent && !UNTIDY.test(walk.said.trim());
}

/** Frames and pictures too small to hold anything. @param {Element} el @param {string} role @returns {boolean} */
function isTooSmall(el, role) {
  const box = boxOf(el);
  return Math.min(box.width, box.height) < (role === 'canvas' ? 40 : 5);
}

/** @param {HTMLSelectElement} select */
function writeOptions(select) {
  const optionText = optionNamer(select);
  for (const option of select.options) {
    const flags = (option.selected ? Flag.SELECTED : 0) | (option.disabled ? Flag.DISABLED : 0);
    if (!option.hidden) walk.out.push(`<0\toption\t${flags}\t${field(optionText(option))}\n>`);
  }
}

/**
 * Names a control, and takes back its content if the name or value says it all.
 * @param {Entry} entry
 * @param {string} role
 * @param {number} slot
 * @param {string} extras
 */
function settleControl(entry, role, slot, extras) {
  const { el } = entry;
  const said = squash(walk.said);
  const forget = () => {
    walk.out.length = slot + 1;
    for (const stack = [...entry.kids]; stack.length;) {
      const kid = /** @type {Entry} */ (stack.pop());
      kid.written = kid.control = false;
      for (const inner of kid.kids) stack.push(inner);
    }
  };
  // A link in a tab, or a button in a link, is one control.
  const doubled =
    entry.controls === 1 && !entry.fields && walk.lead === ' ' && !FIELD_ROLES.has(role) && !el.querySelector('input');
  if (doubled) entry.controls = 0;
  const own = entry.controls ? walk.lead.trim() || (walk.lead ? '' : said) : said;
  if (FIELD_ROLES.has(role)) {
    if (!entry.controls) forget();
    return { name: controlName(el, role), extras: extras.startsWith('\tv') ? extras : extra('v', own) + extras };
  }
  if (entry.controls) return { name: squash(attr(el, 'aria-label') ?? '') || own, extras };
  let name = controlName(el, role) || said || iconName(el);
  // A picture beside a word often has that word as its own name.
  if (name === `${said} ${said}`) name = said;
  const tight = (/** @type {string} */ text) => text.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
  if (name === said || doubled || (said.length < 2000 && tight(name).includes(tight(said)))) forget();
  return { name, extras };
}

/**
 * The flags that follow from an element's attributes, style and content.
 * @param {Entry} entry
 * @param {Facts} facts
 * @param {number} context
 * @returns {number}
 */
function flagsOf(entry, { part, style, hints, mayClick, pointed, has }, context) {
  const {
    el,
    kind: { tag, page },
  } = entry;
  const { role } = part;
  let flags = hints & (Flag.CHROME | Flag.ASIDE | Flag.BODY);
  if (has & Has.ARIA && (role || mayClick)) flags |= ariaStates(el);
  if (hints & Flag.MESSAGE && entry.size < 600 && !entry.fields) flags |= Flag.MESSAGE;
  if (tag === 'pre') flags |= Flag.PRE;
  else if (tag === 'ol') flags |= Flag.ORDERED;
  else if (tag === 'tr' && el.parentElement?.localName === 'thead') flags |= Flag.HEADER;
  else if (tag === 'dialog' && matchesCss(el, ':modal')) flags |= Flag.MODAL;
  else if ((tag === 'label' || tag === 'legend') && onlyLabels(el, tag)) flags |= Flag.LABEL;
  else if (tag === 'html' && (walk.count >= MOST_ELEMENTS || walk.size > MOST_TEXT)) flags |= Flag.PARTIAL;

  // Grids listen on every cell, to select it; a cell is clicked by its text.
  if (
    mayClick &&
    !(flags & Flag.LABEL) &&
    (pointed || !role.endsWith('cell')) &&
    !part.neverClickable &&
    !part.series
  ) {
    const linked = entry.controls ? controlText(entry) : 0;
    if (
      entry.controls
        ? pointed && entry.size > linked && entry.size < 1000 && tag !== 'label'
        : entry.size < (pointed ? 1000 : 300)
    )
      flags |= Flag.CLICKABLE;
  }
  if (entry.floats && (entry.size || entry.controls) && !(context & In.TABLE && !(hints & Flag.FLOATING))) {
    const popup =
      hints & Flag.FLOATING ||
      /^(menu|listbox|tooltip|dialog)$/.test(role) ||
      (Number(style.zIndex) >= 10 && style.boxShadow !== 'none');
    if (style.position === 'fixed' ? !part.acting : popup)
      flags = (flags | Flag.FLOATING) & (style.position === 'fixed' ? ~0 : ~Flag.CHROME);
  }
  if (flags & Flag.FLOATING && entry.controls && style.position === 'fixed' && fillsScreen(el)) flags |= Flag.MODAL;
  if ((flags & Flag.FLOATING || hints & Flag.CONSENT || part.dialog) && !page && asksConsent(entry))
    flags |= Flag.CONSENT;
  if (part.table) {
    if (isVirtualTable(entry)) flags |= Flag.VIRTUAL;
  } else if (entry.clips && !(context & (In.TABLE | In.CONTROL)) && !part.acting && scrollsDown(el)) {
    flags |= Flag.SCROLLS | (virtualSize(entry) ? Flag.VIRTUAL : 0);
  }
  return flags;
}

/** How much of an element's text is in its controls. @param {Entry} entry @returns {number} */
function controlText(entry) {
  return entry.kids.reduce((sum, kid) => sum + (kid.control ? kid.size : kid.controls ? controlText(kid) : 0), 0);
}
