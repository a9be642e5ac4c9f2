// Runs in the page's own world before its scripts, and notes what an isolated world cannot see: which elements
// listen for clicks, shadow roots, changed styles, timers and bodies being read. It answers events named by a secret channel.
// The page can disturb it, so its answers only ever decide how long to wait and what to look at.

/** @param {string} channel */
function installHook(channel) {
  const { apply, defineProperty, getOwnPropertyDescriptor } = Reflect;
  const { addEventListener: listen, dispatchEvent: dispatch } = EventTarget.prototype;
  const now = performance.now.bind(performance);
  const MOST_NOTED = 200000;

  /** Lets `note` see each call of a native function, and replace its result. @param {object} owner @param {string} name @param {(self: any, args: any[], result: any) => any} note @param {'value' | 'get' | 'set'} [part] */
  function observe(owner, name, note, part = 'value') {
    const property = getOwnPropertyDescriptor(owner, name);
    if (!property?.[part]) return;
    const watched = new Proxy(property[part], {
      apply(native, self, args) {
        const result = apply(native, self, args);
        return note(self, args, result) ?? result;
      },
    });
    defineProperty(owner, name, { ...property, [part]: watched });
  }

  /** @type {WeakRef<Node>[]} */
  let noted = [];
  const known = new WeakSet();
  /** @param {Node} node */
  function note(node) {
    if (noted.length >= MOST_NOTED || known.has(node)) return;
    known.add(node);
    noted.push(new WeakRef(node));
  }
  const PRESSES = new Set(['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup']);
  observe(EventTarget.prototype, 'addEventListener', (self, [type]) => {
    if (PRESSES.has(type) && self instanceof Element) note(self);
  });
  for (const owner of [HTMLElement.prototype, SVGElement.prototype]) {
    for (const type of PRESSES) observe(owner, `on${type}`, (self, [handler]) => void (handler && note(self)), 'set');
  }
  observe(Element.prototype, 'attachShadow', (_host, _args, root) => note(root));

  /** A script has changed a stylesheet, which no mutation reports. */
  let restyled = false;
  const noteRestyled = () => void (restyled = true);
  for (const name of ['insertRule', 'deleteRule', 'addRule', 'removeRule', 'replace', 'replaceSync']) {
    observe(CSSStyleSheet.prototype, name, noteRestyled);
    observe(CSSGroupingRule.prototype, name, noteRestyled);
  }
  observe(StyleSheet.prototype, 'disabled', noteRestyled, 'set');
  observe(HTMLStyleElement.prototype, 'disabled', noteRestyled, 'set');
  observe(CSSStyleRule.prototype, 'selectorText', noteRestyled, 'set');
  // A rule's declarations and a list of sheets are changed in place, so asking for them counts as changing them.
  observe(CSSStyleRule.prototype, 'style', noteRestyled, 'get');
  for (const part of /** @type {const} */ (['get', 'set'])) {
    observe(Document.prototype, 'adoptedStyleSheets', noteRestyled, part);
    observe(ShadowRoot.prototype, 'adoptedStyleSheets', (root) => void (known.delete(root), note(root)), part);
  }

  /** Timers set since the action began, by id. @type {Map<number, {due: number, delay: number, kind: string}>} */
  const timers = new Map();
  /** How often each kind of timer was set and not cleared: during this action, and while nothing was being done. @type {Map<string, number>[]} */
  const [during, idle] = [new Map(), new Map()];
  let acting = true;
  let reading = 0;
  /** @param {Map<string, number>} counts @param {string} kind @param {number} step */
  const count = (counts, kind, step) => void (counts.size < 1000 && counts.set(kind, (counts.get(kind) ?? 0) + step));
  observe(window, 'setTimeout', (_self, [callback, wait], id) => {
    const delay = typeof wait === 'number' || typeof wait === 'string' ? Number(wait) || 0 : 0;
    if (delay > 1000 || typeof callback !== 'function') return;
    const kind = `${delay} ${callback.name}`;
    count(acting ? during : idle, kind, 1);
    if (acting && timers.size < 1000) timers.set(id, { due: now() + delay, delay, kind });
  });
  observe(window, 'clearTimeout', (_self, [id]) => {
    const timer = timers.get(id);
    if (timer && timer.due > now()) count(during, timer.kind, -1);
    timers.delete(id);
  });
  for (const name of ['text', 'json', 'blob', 'arrayBuffer']) {
    observe(Response.prototype, name, (self, _args, body) => {
      if (!acting || !(self instanceof Response) || self.headers.get('content-type')?.includes('event-stream')) return;
      reading++;
      return body.finally(() => (reading = Math.max(0, reading - 1)));
    });
  }

  /** Milliseconds until the last timer is due that is no longer than `longest` and is not part of a routine. @param {number} longest */
  function waitLeft(longest) {
    let left = reading ? 10 : 0;
    for (const { due, delay, kind } of timers.values()) {
      const routine = (idle.get(kind) ?? 0) >= 2 || (during.get(kind) ?? 0) > 4;
      if (delay <= longest && !routine) left = Math.max(left, due - now());
    }
    return left;
  }

  /**
   * Nodes cross to the other world in fields that events do not retarget. For a shadow root, Chromium empties a range
   * and other browsers retarget a related target, so it is sent both ways.
   * @param {Node} node
   * @returns {Event[]}
   */
  function carrying(node) {
    if (node instanceof HTMLElement) return [new SubmitEvent(`${channel}!`, { submitter: node })];
    const range = new StaticRange({ startContainer: node, startOffset: 0, endContainer: node, endOffset: 0 });
    const inRange = new InputEvent(`${channel}!`, { targetRanges: [range] });
    return node instanceof ShadowRoot ? [inRange, new FocusEvent(`${channel}!`, { relatedTarget: node })] : [inRange];
  }

  apply(listen, window, [
    channel,
    (/** @type {CustomEvent<string | number>} */ { detail }) => {
      if (typeof detail === 'number') {
        apply(dispatch, window, [new CustomEvent(`${channel}!`, { detail: waitLeft(detail) })]);
      } else if (detail === 'nodes') {
        const nodes = noted.flatMap((ref) => ref.deref() ?? []);
        noted = [];
        for (const event of nodes.flatMap(carrying)) apply(dispatch, window, [event]);
        if (restyled) apply(dispatch, window, [new CustomEvent(`${channel}!`, { detail: 'restyled' })]);
        restyled = false;
      } else {
        acting = detail === 'begin';
        reading = 0;
        timers.clear();
        during.clear();
      }
    },
  ]);
}
