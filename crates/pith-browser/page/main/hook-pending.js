// The part of hook.js that notes what a page still has to do after an action: its timers, the bodies that it is
// reading, work that it does in slices, and the answers that it expects from sockets, event streams and workers.

/**
 * @typedef {(owner: object, name: string, note: (self: any, args: any[], result: any) => any, part?: 'value' | 'get' | 'set') => void} Observe
 * @typedef {'socket' | 'events' | 'worker' | 'body' | 'work'} Source
 * @typedef {{left: number, owed: Source | null}} Pending For how many ms more to wait, and what has not come yet.
 * @typedef {{sinceWrite: number | null, isBare: boolean}} Question See `pendingAnswer` in track/hook-client.js.
 */

/**
 * A socket, an event stream or a worker.
 * @typedef {object} Line
 * @property {Source} source
 * @property {WeakRef<EventTarget & {readyState?: number}>} target
 * @property {Set<string>} types The types of its events that are listened to here.
 * @property {number} askedAt When the action last gave it something to answer, or 0.
 * @property {boolean} hasSent The page has sent something on it.
 * @property {number} answeredAt When it last sent something during the action that is no routine, or 0.
 * @property {number} messages How many it has sent during the action, routine ones too.
 * @property {Map<string, {at: number, unasked: number[]}>} shapes When each kind of message last came, and the last
 *   three times that it came unasked.
 * @property {Set<string>} routine The kinds that were coming by themselves when the action began.
 * @property {number} silences How many actions in a row it has left without an answer.
 * @property {number} silentWrites After how many writes in a row it has been waited for in vain.
 * @property {boolean} followsWrite It is being waited for because of a write.
 */

/** @param {Observe} observe */
function watchPending(observe) {
  const listen = EventTarget.prototype.addEventListener;
  const now = performance.now.bind(performance);
  /** Bounds each table here, on a page that sets timers or opens sockets in a loop. */
  const MOST_KEPT = 1000;
  const MOST_LINES = 20;
  const MOST_IDLE_CALLBACKS = 10;
  /** In ms. The parts of one answer follow each other within this, as the words of a chat do. */
  const BETWEEN_PARTS = 400;
  /** In ms. An answer of many parts reports progress, and its page shows a sign of that after half a second. */
  const BETWEEN_MANY_PARTS = 650;
  /** In ms. A worker answers in one message, unless it reports progress. */
  const AFTER_WORKER = 60;
  /** In ms. A stream that has been silent for so long is named, and no longer waited for. So is a line that was silent before. */
  const SILENCE = 1200;
  /** In ms. A server that answers a write over an open line does so within this. */
  const AFTER_WRITE = 500;
  /** In ms. While a page loads, it opens lines that it only listens on, so an answer gets no longer than this. */
  const WHILE_LOADING = 300;
  /** In ms. A ticker sends at least this often. */
  const ROUTINE_INTERVAL = 2500;
  /** In ms. The next slice of some work follows within this, and a slice may take twice as long as a frame. */
  const BETWEEN_SLICES = 40;

  let acting = true;
  let loading = true;
  let began = now();

  /** Timers set since the action began, by id. @type {Map<number, {due: number, delay: number, kind: string}>} */
  const timers = new Map();
  /** How often each kind of timer was set and not cleared: during this action, and while nothing was being done. @type {Map<string, number>[]} */
  const [during, idle] = [new Map(), new Map()];
  /** @param {Map<string, number>} counts @param {string} kind @param {number} step */
  function count(counts, kind, step) {
    if (counts.size < MOST_KEPT) counts.set(kind, (counts.get(kind) ?? 0) + step);
  }
  observe(window, 'setTimeout', (_self, [callback, wait], id) => {
    const delay = typeof wait === 'number' || typeof wait === 'string' ? Number(wait) || 0 : 0;
    if (delay > 1000 || typeof callback !== 'function') return;
    if (delay <= 1) noteSlice();
    const kind = `${delay} ${callback.name}`;
    count(acting ? during : idle, kind, 1);
    if (acting && timers.size < MOST_KEPT) timers.set(id, { due: now() + delay, delay, kind });
  });
  observe(window, 'clearTimeout', (_self, [id]) => {
    const timer = timers.get(id);
    if (timer && timer.due > now()) count(during, timer.kind, -1);
    timers.delete(id);
  });

  /** The callbacks that the action has left for when the browser is idle. Pages enhance their forms then. */
  let whenIdle = { asked: 0, due: 0 };
  const requestIdle = window.requestIdleCallback?.bind(window);
  observe(window, 'requestIdleCallback', () => {
    const own = whenIdle;
    // A page that asks for more than a few is working in a loop.
    if (!acting || ++own.asked > MOST_IDLE_CALLBACKS) return;
    own.due++;
    requestIdle(() => own.due--);
  });

  /** Milliseconds until the last timer is due that is no longer than `longest` and is not part of a routine. @param {number} longest */
  function timersLeft(longest) {
    let left = whenIdle.due;
    for (const { due, delay, kind } of timers.values()) {
      const routine = (idle.get(kind) ?? 0) >= 2 || (during.get(kind) ?? 0) > 4;
      if (delay <= longest && !routine) left = Math.max(left, due - now());
    }
    return left;
  }

  /** The latest unbroken series of tasks that each asked for the next, which is how a framework draws in slices. */
  const slices = { first: 0, last: 0, count: 0, wasRunning: false };
  function noteSlice() {
    const time = now();
    if (time - slices.last > BETWEEN_SLICES * 3) Object.assign(slices, { first: time, count: 0, wasRunning: false });
    // Many requests that are made at once are one slice.
    if (time - slices.last > 1) slices.count++;
    slices.last = time;
  }
  observe(MessagePort.prototype, 'postMessage', (port) => (lines.has(port) ? ask(port) : noteSlice()));
  const scheduler = Reflect.get(window, 'Scheduler')?.prototype;
  for (const name of scheduler ? ['postTask', 'yield'] : []) observe(scheduler, name, noteSlice);

  /** @returns {Pending} */
  function workLeft() {
    // A loop that was running before the action never ends, and one that a page starts as it loads may not.
    const isEndless = slices.wasRunning || (loading && now() - slices.first > SILENCE);
    const left = slices.count < 5 || isEndless ? 0 : slices.last + BETWEEN_SLICES - now();
    return { left, owed: left > 0 ? 'work' : null };
  }

  /** The reads of response bodies that the action waits for: of whole bodies, and of a stream's next part. */
  let reads = { whole: 0, parts: 0, at: 0 };
  /** The streams, readers and iterators that give a response's body, with the reads of their action. @type {WeakMap<object, typeof reads>} */
  const bodies = new WeakMap();
  /** @param {typeof reads} of @param {'whole' | 'parts'} kind @param {Promise<unknown>} read */
  function follow(of, kind, read) {
    of[kind]++;
    of.at = now();
    return read.finally(() => of[kind]--);
  }
  for (const name of ['text', 'json', 'blob', 'arrayBuffer', 'bytes']) {
    observe(Response.prototype, name, (self, _args, body) => {
      const isEndless = self instanceof Response && self.headers.get('content-type')?.includes('event-stream');
      return acting && !isEndless ? follow(reads, 'whole', body) : undefined;
    });
  }
  observe(Response.prototype, 'body', (_self, _args, body) => void (acting && body && bodies.set(body, reads)), 'get');
  for (const name of ['getReader', 'pipeThrough', 'tee', 'values', Symbol.asyncIterator]) {
    observe(ReadableStream.prototype, /** @type {string} */ (name), (stream, _args, made) => {
      const of = bodies.get(stream);
      if (of) for (const part of [made].flat()) bodies.set(part, of);
    });
  }
  /** @param {object} source @param {unknown[]} _args @param {Promise<unknown>} read */
  function followPart(source, _args, read) {
    const of = bodies.get(source);
    return of && follow(of, 'parts', read);
  }
  observe(ReadableStreamDefaultReader.prototype, 'read', followPart);
  observe(ReadableStream.prototype, 'pipeTo', followPart);
  const iterator = Reflect.get(ReadableStream.prototype, 'values')?.call(new ReadableStream());
  if (iterator) observe(Object.getPrototypeOf(iterator), 'next', followPart);

  /** @returns {Pending} */
  function bodiesLeft() {
    if (reads.whole) return { left: loading ? reads.at + SILENCE - now() : Infinity, owed: 'body' };
    if (!reads.parts) return { left: 0, owed: null };
    return { left: reads.at + (loading ? WHILE_LOADING : SILENCE) - now(), owed: loading ? null : 'body' };
  }

  /** @type {WeakMap<object, Line>} */
  const lines = new WeakMap();
  /** The latest of those. @type {Line[]} */
  let openLines = [];
  /** The short texts that the page has sent while nothing was being done, such as a heartbeat. @type {Map<string, number>} */
  const sentWhileIdle = new Map();

  /** What tells one kind of message from another, roughly. @param {unknown} data @returns {string} */
  function shapeOf(data) {
    return typeof data === 'string'
      ? data
          .slice(0, 60)
          .replace(/[-\d.]/g, '')
          .slice(0, 20)
      : typeof data;
  }

  /** @param {Line} line @param {unknown} data */
  function hear(line, data) {
    const shape = shapeOf(data);
    const earlier = line.shapes.get(shape)?.unasked ?? [];
    const unasked = acting && line.askedAt ? earlier : [...earlier.slice(-2), now()];
    if (line.shapes.size >= MOST_KEPT) line.shapes.clear();
    line.shapes.set(shape, { unasked, at: now() });
    line.messages++;
    line.silences = 0;
    if (!line.routine.has(shape)) line.answeredAt = now();
  }

  /** Follows the events of this type, if the target is a line. @param {unknown} target @param {string} type */
  function listenTo(target, type) {
    if (target instanceof WebSocket && type === 'message') join(target, 'socket', type);
    else if (target instanceof Worker && type === 'message') join(target, 'worker', type);
    else if (target instanceof EventSource && type !== 'open' && type !== 'error') join(target, 'events', type);
  }

  /** @param {EventTarget} target @param {Source} source @param {string} type */
  function join(target, source, type) {
    /** @type {Line} */
    const line = lines.get(target) ?? {
      source,
      target: new WeakRef(target),
      types: new Set(),
      // Opening a stream asks for what it has to say.
      askedAt: acting && source !== 'worker' ? now() : 0,
      hasSent: false,
      answeredAt: 0,
      messages: 0,
      shapes: new Map(),
      routine: new Set(),
      silences: 0,
      silentWrites: 0,
      followsWrite: false,
    };
    if (!lines.has(target)) openLines = [...openLines.filter(isOpen).slice(1 - MOST_LINES), line];
    lines.set(target, line);
    if (line.types.has(type)) return;
    line.types.add(type);
    Reflect.apply(listen, target, [type, (/** @type {MessageEvent} */ event) => hear(line, event.data)]);
  }

  /** @param {Line} line @returns {boolean} */
  function isOpen(line) {
    const target = line.target.deref();
    // Both a socket and an event stream are connecting at 0 and open at 1.
    return target !== undefined && (target.readyState ?? 1) <= 1 && lines.has(target);
  }

  /** @param {object} target @param {unknown} [data] */
  function ask(target, data) {
    const line = lines.get(target);
    const text = typeof data === 'string' && data.length < 100 ? data.replace(/\d{4,}/g, '') : null;
    if (!acting && text !== null) count(sentWhileIdle, text, 1);
    const isHeartbeat = text !== null && (sentWhileIdle.get(text) ?? 0) >= 2;
    if (line && acting && !isHeartbeat) Object.assign(line, { askedAt: now(), hasSent: true });
  }
  for (const { prototype } of [WebSocket, EventSource, Worker]) {
    observe(prototype, 'onmessage', (self) => listenTo(self, 'message'), 'set');
  }
  observe(WebSocket.prototype, 'send', (socket, [data]) => ask(socket, data));
  observe(Worker.prototype, 'postMessage', (worker) => ask(worker));
  observe(Worker.prototype, 'terminate', (worker) => void lines.delete(worker));
  if (window.SharedWorker) {
    observe(SharedWorker.prototype, 'port', (_self, _args, port) => join(port, 'worker', 'message'), 'get');
  }

  /** @param {Line} line @param {Question} question @returns {Pending} */
  function answerLeft(line, { sinceWrite, isBare }) {
    // A page that has loaded with next to nothing in it is waiting for its content.
    const isAside = loading && !(isBare && line.hasSent);
    const { askedAt, answeredAt, source } = line;
    line.followsWrite = !askedAt && sinceWrite !== null && source !== 'worker' && line.silentWrites < 2 && !loading;
    if ((!askedAt && !line.followsWrite) || !isOpen(line)) return { left: 0, owed: null };
    if (answeredAt > askedAt) {
      const gaps = source === 'worker' ? [AFTER_WORKER, AFTER_WORKER] : [BETWEEN_PARTS, BETWEEN_MANY_PARTS];
      // A server may greet at once, and take its time over the first screen.
      const gap = loading && !isAside ? SILENCE : gaps[Number(line.messages > 2)];
      const left = answeredAt + gap - now();
      const isFeed = isAside && now() - askedAt > SILENCE;
      return { left: isFeed ? 0 : left, owed: left > 0 && !isAside ? source : null };
    }
    if (!askedAt) return { left: AFTER_WRITE - (sinceWrite ?? 0), owed: null };
    if (isAside) return { left: askedAt + WHILE_LOADING - now(), owed: null };
    // Some lines only ever take messages, as for statistics. On a busy one, the answer may look like the routine.
    if (line.silences >= 2) return { left: 0, owed: null };
    if (line.messages) return { left: askedAt + SILENCE - now(), owed: null };
    return { left: line.silences ? askedAt + SILENCE - now() : Infinity, owed: source };
  }

  function begin() {
    [acting, loading, began] = [true, false, now()];
    timers.clear();
    during.clear();
    whenIdle = { asked: 0, due: 0 };
    reads = { whole: 0, parts: 0, at: 0 };
    slices.wasRunning = began - slices.last < BETWEEN_SLICES && began - slices.first > SILENCE;
    for (const line of openLines) {
      if (line.askedAt && !line.messages) line.silences++;
      if (line.followsWrite) line.silentWrites = line.answeredAt ? 0 : line.silentWrites + 1;
      const routine = [...line.shapes].filter(([, { unasked, at }]) => {
        return began - at < BETWEEN_PARTS || (unasked.length === 3 && began - unasked[0] < ROUTINE_INTERVAL * 3);
      });
      line.routine = new Set(line.source === 'worker' ? [] : routine.map(([shape]) => shape));
      Object.assign(line, { askedAt: 0, answeredAt: 0, messages: 0, followsWrite: false });
    }
  }

  function end() {
    acting = false;
    timers.clear();
  }

  /** All but the timers, as one. @param {Question} question @returns {Pending} */
  function pending(question) {
    const all = [bodiesLeft(), ...openLines.map((line) => answerLeft(line, question)), workLeft()];
    const left = Math.min(Math.max(0, ...all.map((each) => each.left)), SILENCE);
    return { left, owed: all.find((each) => each.owed)?.owed ?? null };
  }

  return { begin, end, listenTo, timersLeft, pending };
}
