// What the last capture knew of each element, and which of those may have changed since.

/** An element's place in the last capture. */
class Entry {
  /** @param {Element} el */
  constructor(el) {
    this.el = el;
    /** 0 until it is first written out. */
    this.id = 0;
    /** @type {Entry | null} */
    this.parent = null;
    /** @type {Entry[]} */
    this.kids = NO_KIDS;
    /** It has a node of its own in the last capture. */
    this.written = false;
    /** Something at or below it has changed. */
    this.dirty = true;
    /** All below it may have changed. */
    this.deep = false;
    this.drawn = false;
    /** What no mutation reports (a value, a size), or '' if nothing of that kind matters. */
    this.state = '';
    this.context = 0;
    this.flags = 0;
    this.control = false;
    /** It clips what overflows it, or is taken out of the flow. */
    this.clips = false;
    this.floats = false;
    /** Totals over it and all below it. */
    this.size = 0;
    this.controls = 0;
    this.fields = 0;
    this.floaters = 0;
    this.count = 0;
  }
}

/** @type {Entry[]} */
const NO_KIDS = [];
/** @type {WeakMap<Node, Entry>} */
const entries = new WeakMap();
/** @type {WeakSet<Node>} */
const observed = new WeakSet();
const observer = new MutationObserver(noteMutations);
let lastId = 0;
/** A stylesheet came or went, so nothing can be reused. */
let restyled = false;

/** @param {Element} el @returns {Entry} */
function entryOf(el) {
  let entry = entries.get(el);
  if (!entry) entries.set(el, (entry = new Entry(el)));
  return entry;
}

/** @param {Document | ShadowRoot} tree */
function observeTree(tree) {
  if (observed.has(tree)) return;
  observed.add(tree);
  observer.observe(tree, { subtree: true, childList: true, attributes: true, characterData: true });
}

/** @param {MutationRecord[]} mutations */
function noteMutations(mutations) {
  const styles = (/** @type {Node | null} */ node) => node instanceof HTMLStyleElement || node instanceof HTMLLinkElement;
  for (const { target, type, addedNodes, removedNodes } of mutations) {
    restyled ||= styles(target) || styles(addedNodes[0]) || styles(removedNodes[0]);
    touch(target, type === 'attributes');
    noteActivity(target);
  }
}

/** Marks a node, and all around it, as changed. @param {Node} node @param {boolean} deep */
function touch(node, deep) {
  /** @type {Node | null} */
  let at = node instanceof ShadowRoot ? node.host : node;
  const own = entries.get(at);
  if (own && deep) own.deep = true;
  for (; at; at = parentOf(at)) {
    const entry = entries.get(at);
    if (entry) entry.dirty = true;
  }
}

/** Marks what changed with no mutation: by a selector such as `:hover`, by typing, by layout. @param {Entry} entry @returns {boolean} */
function sweep(entry) {
  if (entry.deep) return true;
  if (isDrawn(entry.el) !== entry.drawn || (entry.state && stateOf(entry) !== entry.state)) {
    entry.dirty = entry.deep = true;
    return true;
  }
  for (const kid of entry.kids) if (sweep(kid)) entry.dirty = true;
  return entry.dirty;
}

/** The entry with this id in the last capture. @param {number} id @returns {Entry | undefined} */
function findEntry(id) {
  const root = entries.get(document.documentElement);
  for (const stack = root ? [root] : []; stack.length; ) {
    const entry = /** @type {Entry} */ (stack.pop());
    if (entry.id === id) return entry;
    for (let at = entry.kids.length; at--; ) stack.push(entry.kids[at]);
  }
}

/** Elements that a locator found, which a capture may have no node for. @type {Map<number, WeakRef<Element>>} */
const located = new Map();

/** An id by which the element can be acted on. @param {Element} el @returns {number} */
function idOf(el) {
  const entry = entryOf(el);
  entry.id ||= ++lastId;
  if (located.size >= 2000) located.delete(/** @type {number} */ (located.keys().next().value));
  located.set(entry.id, new WeakRef(el));
  return entry.id;
}

/** Thrown when an id's element has left the page; the engine knows this message. */
const GONE = 'pith: gone';

/** @param {number} id @returns {Element} */
function elementOf(id) {
  const el = located.get(id)?.deref() ?? findEntry(id)?.el;
  if (!el?.isConnected) throw new Error(GONE);
  idOf(el);
  return el;
}

/** The id of the nearest element, from this one outwards, that has a node in the last capture. @param {Element | null} el @returns {number} */
function nearestWritten(el) {
  let found = 0;
  for (let at = el; at; at = parentOf(at)) {
    const entry = entries.get(at);
    if (entry?.written) found ||= entry.id;
    // What stands in a control that was written without its content is part of that control.
    if (entry?.written && entry.control && !entry.controls) return entry.id;
  }
  return found;
}
