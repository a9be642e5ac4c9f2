// What a tag, a `display` value and a role each mean to the walk. Each is worked out once, since most of a capture
// runs before the browser has optimised it, and then every pattern and comparison shows in its time.

import { wordSet } from '../dom/aria.js';
import { remembering } from '../dom/dom.js';

export const FIELD_ROLES = wordSet('textbox searchbox combobox spinbutton slider');
const ACTING_ROLES = new Set([
  ...FIELD_ROLES,
  ...wordSet(`link button tab menuitem option treeitem checkbox radio switch
  menuitemcheckbox menuitemradio`),
]);
/** Containers whose name is worth showing. */
const TITLED_ROLES =
  wordSet(`alertdialog application banner complementary contentinfo dialog feed form grid group list listbox log
  menu menubar navigation radiogroup region search table tablist toolbar tree treegrid iframe img progressbar meter canvas video audio`);

const UNWALKED = wordSet(
  'script style noscript template head title meta link datalist option optgroup embed area source track',
);

/** @typedef {ReturnType<typeof tagKind>} TagKind */
export const tagKind = remembering((tag) => ({
  /** As a property's key the text is interned, and compares by identity. */
  tag: Object.keys({ [tag]: true })[0],
  unwalked: UNWALKED.has(tag),
  page: tag === 'html' || tag === 'body',
  native: /^(input|select|textarea)$/.test(tag),
  /** What it holds is not drawn. */
  opaque: /^(canvas|video|audio|progress|meter)$/.test(tag),
  /** It adds nothing to a name but its text. */
  phrasing: /^(span|b|i|em|strong|sup|sub|small|cite|code|bdi|u|mark)$/.test(tag),
  custom: tag.includes('-'),
  /** Markup can give it a shadow root. */
  rootable: tag.includes('-') || /^(div|span|section|article|p)$/.test(tag),
}));

/** @typedef {ReturnType<typeof displayKind>} DisplayKind */
export const displayKind = remembering((display) => ({
  none: display === 'none',
  contents: display === 'contents',
  /** It has a box that can be positioned, or clip what it holds. */
  boxed: !/^(inline$|contents$|table-)/.test(display),
  flows: /^(inline|ruby|math$)/.test(display),
  /** It flows, but as a box that sets its words apart. */
  spaced: display.startsWith('inline-'),
}));

/** @typedef {ReturnType<typeof roleKind>} RoleKind */
export const roleKind = remembering((role) => ({
  role,
  acting: ACTING_ROLES.has(role),
  field: FIELD_ROLES.has(role),
  toggle: /checkbox$|radio$|^switch$/.test(role),
  cell: role === 'cell' || role === 'gridcell',
  titled: TITLED_ROLES.has(role),
  table: /^(table|grid|treegrid)$/.test(role),
  dialog: role.endsWith('dialog'),
  /** It holds many of a kind, and may listen for them all. */
  series: /^(list|table|rowgroup|grid)$/.test(role),
  /** When it drops from a control, it is not part of what that says. */
  drops: /^(listbox|menu|group|dialog)$/.test(role),
  keptEmpty:
    /^(cell|gridcell|columnheader|rowheader|iframe|progressbar|meter|canvas|video|audio|table|grid|treegrid)$/.test(
      role,
    ),
  neverClickable:
    /^(main|dialog|alertdialog|navigation|banner|form|listbox|menu|tablist|tabpanel|toolbar|tree|treegrid|iframe)$/.test(
      role,
    ),
}));

/** Which attributes an element has, so that the walk need not ask for each. */
export const Has = Object.freeze({
  ANY: 1,
  CLASS: 2,
  ID: 4,
  ROLE: 8,
  ARIA: 16,
  ONCLICK: 32,
  EDITABLE: 64,
  STYLE: 128,
  /** One by which stylesheets commonly choose a look. */
  STATE: 256,
  /** One that suggests that it is there to be pointed at, focused or dragged. */
  HANDLE: 512,
  INERT: 1024,
});
export const STATE_ATTRIBUTE = /^data-(?:is-)?(?:state|status|variant|selected|active|current|checked|read|unread|on)$/;
const ATTRIBUTE_BITS = new Map([
  ['class', Has.CLASS],
  ['id', Has.ID],
  ['role', Has.ROLE],
  ['onclick', Has.ONCLICK],
  ['ondblclick', Has.ONCLICK],
  ['onmousedown', Has.ONCLICK],
  ['onpointerdown', Has.ONCLICK],
  ['contenteditable', Has.EDITABLE],
  ['style', Has.STYLE],
  ['fill', Has.STYLE],
  ['title', Has.HANDLE],
  ['tabindex', Has.HANDLE],
  ['draggable', Has.HANDLE],
  ['data-action', Has.HANDLE],
  ['data-tooltip', Has.HANDLE],
  ['inert', Has.INERT],
]);
const bitOfAttribute = remembering((name) => {
  if (name.startsWith('aria-')) return Has.ARIA;
  return ATTRIBUTE_BITS.get(name) ?? (STATE_ATTRIBUTE.test(name) ? Has.STATE : 0);
});
export const getAttributeNames = Element.prototype.getAttributeNames;
const hasAttributes = Element.prototype.hasAttributes;

/** @param {Element} el @returns {number} */
export function attributesOf(el) {
  if (!hasAttributes.call(el)) return 0;
  const names = getAttributeNames.call(el);
  let has = Has.ANY;
  for (let at = 0; at < names.length; at++) has |= bitOfAttribute(names[at]);
  return has;
}
