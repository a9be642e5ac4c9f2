// What the engine can ask of a document. Each method takes one JSON value and returns one.

/** The engine's number for this document, taken from its first call. */
let documentNumber = 0;

/** Outlines drawn by `highlight`, by element id. @type {Map<number, Animation>} */
const highlights = new Map();

/** @param {'local' | 'session'} area */
const storageOf = (area) => (area === 'local' ? localStorage : sessionStorage);

const methods = {
  ...inspectingMethods,
  ...standInMethods,
  /** @param {{since: number, held: number, boxes: boolean, quick: boolean}} how `held` is the document of the capture that the engine holds. */
  capture({ since, held, boxes, quick }) {
    const page = { doc: documentNumber, title: trueProperty(document, 'title'), url: location.href };
    if (!document.documentElement) return { ...page, records: '<0\tgeneric\t0\n>' };
    const records = captureDocument(held === documentNumber ? since : -1, quick);
    const focused = focusedElement();
    const focus = focused === document.body ? 0 : nearestWritten(focused);
    return { ...page, records, serial, focus, suspects: walk.suspects, ...sight(boxes) };
  },
  ping: () => true,
  countElements: () => Document.prototype.getElementsByTagName.call(document, '*').length,
  begin: beginAction,
  settle,
  end: endAction,
  aim,
  throughFrame,
  guard,
  /** @param {Parameters<typeof aim>[0]} how */
  async aimAndGuard(how) {
    const found = await aim(how);
    if ('x' in found) guard(how.id);
    return found;
  },
  landed,
  inspectField,
  focusField,
  readBack,
  setPicker,
  selectOptions,
  /** Whether an option is in a list that takes several, where a second click takes it back. @param {number} id */
  isOneOfMany: (id) => closestOf(elementOf(id), '[aria-multiselectable=true]') !== null,
  openerOf,
  scrollArea,
  distanceToRow,
  stretchGrid,
  /** @param {string} text */
  paste: (text) => clipboardEvent('paste', text).handled,
  blur: () => /** @type {HTMLElement | null} */ (focusedElement())?.blur(),
  /** @param {number} id */
  editorText: (id) => clipboardEvent('copy', '').text ?? fieldValue(elementOf(id)),
  /** What the password fields hold, so that the engine can keep it out of other results. */
  passwords: () => Array.from(document.querySelectorAll('input')).filter(holdsPassword).slice(0, 20).map((input) => input.value.slice(0, 500)),
  /** The focused text field, or 0. */
  focusedField() {
    const el = focusedElement();
    return el && matchesCss(el, 'input:read-write,textarea:read-write') ? idOf(el) : 0;
  },
  /** The first matches of a locator, each with the node that stands for it in the last capture. @param {{steps: LocatorStep[], options: LocateOptions}} query */
  locate({ steps, options }) {
    resetAria();
    const found = locateAll(steps, document, options);
    const describe = (/** @type {Element} */ el) => ({ id: idOf(el), node: nearestWritten(el), visible: isVisible(el) || isRestyled(el) });
    return { count: found.length, first: found.slice(0, 50).map(describe) };
  },
  /** @param {{id: number, options: LocateOptions}} what */
  suggest: ({ id, options }) => (resetAria(), suggestLocator(elementOf(id), options)),
  /** The element's box after it is scrolled into view, and how far the page is scrolled. @param {number} id */
  box(id) {
    const { part } = surfaceOf(elementOf(id));
    part.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
    const { x, y, width, height } = boxOf(part);
    return { x, y, width, height };
  },
  measure() {
    const page = document.scrollingElement ?? document.documentElement;
    return { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight, fullWidth: page.scrollWidth, fullHeight: page.scrollHeight, scale: devicePixelRatio };
  },
  /** Draws or removes outlines with an animation, which leaves the DOM alone. @param {{id: number, style: string | null}} what An id of 0 is all. */
  highlight({ id, style }) {
    for (const [shown, outline] of highlights) if (!id || shown === id) highlights.delete((outline.cancel(), shown));
    if (style === null) return;
    const parsed = document.createElement('div').style;
    parsed.cssText = `outline: 3px solid #e6007e; ${style}`;
    const frame = Object.fromEntries(Array.from(parsed, (name) => [name.replace(/-(.)/g, (_, c) => c.toUpperCase()), parsed.getPropertyValue(name)]));
    highlights.set(id, elementOf(id).animate([frame, frame], { fill: 'forwards' }));
  },
  /** Changes web storage, and returns all of it. @param {{area: 'local' | 'session', clear: boolean, changes: [string, string | null][]}} what */
  storage({ area, clear, changes }) {
    const store = storageOf(area);
    if (clear) store.clear();
    for (const [key, value] of changes) {
      if (value === null) store.removeItem(key);
      else store.setItem(key, value);
    }
    return Array.from({ length: store.length }, (_, at) => store.key(at) ?? '').sort().map((name) => ({ name, value: store.getItem(name) }));
  },
};

const api = {
  /**
   * @param {keyof typeof methods} method
   * @param {any} argument
   * @param {number} doc The document that the call is about, or 0 for any.
   * @param {number} offered A number for this document, if it has none yet.
   */
  call(method, argument, doc, offered) {
    documentNumber ||= offered;
    if (doc && doc !== documentNumber) throw new Error(GONE);
    return /** @type {(argument: unknown) => unknown} */ (methods[method])(argument);
  },
  element: elementOf,
  /** @param {ShadowRoot} root */
  adopt(root) {
    restyled ||= !rootedTags.get(tagOf(root.host));
    rootedTags.set(tagOf(root.host), true);
    adoptRoot(root);
  },
};
