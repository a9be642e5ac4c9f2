// Writing one element as a node. Its record is filled in after its content, on which its name and flags depend.

/**
 * What the walk has found out about an element.
 * @typedef {object} Facts
 * @property {string} tag
 * @property {string} role
 * @property {CSSStyleDeclaration} style
 * @property {boolean} flows It is laid out inline.
 * @property {number} hints
 * @property {boolean} mayClick It may answer clicks, depending on what it holds.
 * @property {boolean} pointed It is where the pointer turns into a hand.
 * @property {boolean} listens
 * @property {boolean} attributed
 */

const SERIES_ROLES = wordSet('list table rowgroup grid');
const KEPT_EMPTY = wordSet('cell gridcell columnheader rowheader iframe progressbar meter canvas video audio table grid treegrid');
const NEVER_CLICKABLE = wordSet('main dialog alertdialog navigation banner form listbox menu tablist tabpanel tree treegrid iframe');

/** @param {Entry} entry @param {Facts} facts @param {number} context @param {number} inner @param {boolean} afresh */
function writeNode(entry, facts, context, inner, afresh) {
  const { el } = entry;
  const { tag, role, style, flows } = facts;
  const control = ACTING_ROLES.has(role) || tag === 'select';
  if (isTooSmall(el, role)) return;
  startNode(flows, context);
  const { size, controls, fields, blocks, children, inline, said, lead } = walk;
  const slot = walk.out.push('') - 1;
  walk.children = 0;
  walk.inline = flows;
  if (control) walk.said = walk.lead = '';

  inner += In.LEVEL;
  if (control) inner |= In.CONTROL;
  // A menu or list that drops from a control is not part of what the control says.
  if (/^(listbox|menu|group|dialog)$/.test(role) || (entry.floats && facts.hints & Flag.FLOATING)) inner &= ~In.CONTROL;
  if (tag === 'pre') inner |= In.PRE;
  if (role === 'table' || role.endsWith('grid')) inner |= In.TABLE;
  inner = SERIES_ROLES.has(role) && (facts.listens || context & In.DELEGATED) ? inner | In.DELEGATED : inner & ~In.DELEGATED;
  if (el instanceof HTMLSelectElement) writeOptions(el);
  else if (!isLeafField(el, role) && role !== 'iframe' && !/^(canvas|video|audio|progress|meter)$/.test(tag) && (tag !== 'svg' || el.querySelector('text,a'))) {
    walkChildren(entry, inner, style, afresh);
  }
  startNode(flows, inner);

  entry.size = walk.size - size;
  entry.controls = walk.controls - controls;
  entry.fields = walk.fields - fields;
  let flags = flagsOf(entry, facts, context);
  if (flows && walk.blocks === blocks) flags |= Flag.INLINE;
  let [name, extras] = ['', extrasOf(el, role, tag)];
  if (control) {
    flags |= controlStates(el, role);
    ({ name, extras } = settleControl(entry, role, slot, extras));
    walk.controls = controls + entry.controls;
    walk.lead = lead || squash(said) || ' ';
    walk.said = context & In.CONTROL ? `${said} ${walk.said}` : '';
  } else if (TITLED_ROLES.has(role) && (facts.attributed || role === 'group' || role === 'table' || tag === 'svg')) {
    name = containerName(el, role);
  }
  if (flags & Flag.CLICKABLE && !entry.size && !name) name = iconName(el);
  if (flags & Flag.CLICKABLE && !entry.size && !name && (entry.controls || !facts.pointed)) flags &= ~Flag.CLICKABLE;
  if (tag === 'pre') extras += extra('d', `${attr(el, 'class')} ${el.firstElementChild?.className}`.match(/lang(?:uage)?-([\w+#]{1,16})/)?.[1]);
  if (flags & Flag.VIRTUAL && !/^(table|grid|treegrid)$/.test(role)) extras += extra('r', virtualSize(entry));

  entry.control = control || Boolean(flags & Flag.CLICKABLE);
  if (entry.control && !entry.size && name && !isLeafField(el, role)) flags |= Flag.ICON;
  const empty = walk.out.length === slot + 1 && !name && !entry.control && !KEPT_EMPTY.has(role) && tag !== 'html';
  const wrapper = !role && !(flags & ~Flag.INLINE) && walk.children === 1 && !walk.inline && tag !== 'html';
  if (empty) {
    walk.out.pop();
    [walk.children, walk.inline] = [children, inline];
    if (!flows) addBreak(context);
    return;
  }
  walk.children = children + 1;
  walk.inline = Boolean(flags & Flag.INLINE);
  if (wrapper) return;
  numberEntry(entry);
  entry.written = true;
  entry.flags = flags;
  walk.out[slot] = `<${entry.id}\t${role || 'generic'}\t${flags}\t${field(name)}${extras}`;
  walk.out.push('>');
  walk.blocks += Number(!walk.inline);
  walk.controls += Number(entry.control);
  walk.fields += Number(FIELD_ROLES.has(role));
  if (control && !entry.size) walk.size += name.length;
}

/** Frames and pictures too small to hold anything. @param {Element} el @param {string} role @returns {boolean} */
function isTooSmall(el, role) {
  if (role !== 'iframe' && role !== 'canvas') return false;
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

/** Names a control, and takes back its content if the name or value says it all. @param {Entry} entry @param {string} role @param {number} slot @param {string} extras */
function settleControl(entry, role, slot, extras) {
  const { el } = entry;
  if (isLeafField(el, role)) return { name: controlName(el, role), extras };
  const said = squash(walk.said);
  const forget = () => {
    walk.out.length = slot + 1;
    for (const stack = [...entry.kids]; stack.length; ) {
      const kid = /** @type {Entry} */ (stack.pop());
      kid.written = kid.control = false;
      for (const inner of kid.kids) stack.push(inner);
    }
  };
  // A link in a tab, or a button in a link, is one control.
  const doubled = entry.controls === 1 && !entry.fields && walk.lead === ' ' && !FIELD_ROLES.has(role) && !el.querySelector('input');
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

/** The flags that follow from an element's attributes, style and content. @param {Entry} entry @param {Facts} facts @param {number} context @returns {number} */
function flagsOf(entry, { tag, role, style, hints, mayClick, pointed, attributed }, context) {
  const { el } = entry;
  let flags = hints & (Flag.CHROME | Flag.ASIDE | Flag.BODY);
  if (attributed && (role || mayClick)) flags |= ariaStates(el);
  if (hints & Flag.MESSAGE && entry.size < 600 && !entry.fields) flags |= Flag.MESSAGE;
  if (tag === 'pre') flags |= Flag.PRE;
  else if (tag === 'ol') flags |= Flag.ORDERED;
  else if (tag === 'tr' && el.parentElement?.localName === 'thead') flags |= Flag.HEADER;
  else if (tag === 'dialog' && matchesCss(el, ':modal')) flags |= Flag.MODAL;
  else if ((tag === 'label' || tag === 'legend') && onlyLabels(el, tag)) flags |= Flag.LABEL;
  else if (tag === 'html' && (walk.count >= MOST_ELEMENTS || walk.size > MOST_TEXT)) flags |= Flag.PARTIAL;

  // Grids listen on every cell, to select it; a cell is clicked by its text.
  if (mayClick && !(flags & Flag.LABEL) && (pointed || !role.endsWith('cell')) && !NEVER_CLICKABLE.has(role) && !SERIES_ROLES.has(role)) {
    const linked = entry.controls ? controlText(entry) : 0;
    if (entry.controls ? pointed && entry.size > linked && entry.size < 1000 && tag !== 'label' : entry.size < (pointed ? 1000 : 300)) flags |= Flag.CLICKABLE;
  }
  if (entry.floats && (entry.size || entry.controls) && !(context & In.TABLE && !(hints & Flag.FLOATING))) {
    const popup = hints & Flag.FLOATING || /^(menu|listbox|tooltip|dialog)$/.test(role) || (Number(style.zIndex) >= 10 && style.boxShadow !== 'none');
    if (style.position === 'fixed' ? !ACTING_ROLES.has(role) : popup) flags = (flags | Flag.FLOATING) & (style.position === 'fixed' ? ~0 : ~Flag.CHROME);
  }
  if (flags & Flag.FLOATING && entry.controls && style.position === 'fixed' && fillsScreen(el)) flags |= Flag.MODAL;
  if ((flags & Flag.FLOATING || hints & Flag.CONSENT || role.endsWith('dialog')) && tag !== 'body' && tag !== 'html' && asksConsent(entry)) flags |= Flag.CONSENT;
  if (role === 'table' || role.endsWith('grid')) {
    if (isVirtualTable(entry)) flags |= Flag.VIRTUAL;
  } else if (entry.clips && !(context & (In.TABLE | In.CONTROL)) && !ACTING_ROLES.has(role) && scrollsDown(el)) {
    flags |= Flag.SCROLLS | (virtualSize(entry) ? Flag.VIRTUAL : 0);
  }
  return flags;
}

/** How much of an element's text is in its controls. @param {Entry} entry @returns {number} */
function controlText(entry) {
  return entry.kids.reduce((sum, kid) => sum + (kid.control ? kid.size : kid.controls ? controlText(kid) : 0), 0);
}
