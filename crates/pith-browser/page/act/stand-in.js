// What is done here in a protocol's place: finding the frame for input, entering text, drag and drop, scaling.

import { closestOf } from '../dom/aria.js';
import { attr } from '../dom/dom.js';
import { cornerOf } from '../dom/geometry.js';
import { elementAt, focusedElement } from '../dom/seen.js';
import { idOf } from '../track/records.js';
import { nextFrame } from './settle.js';

/** How long a page may take to accept a drop. Some draw their drop zone only once something is dragged over them. */
const DROP_ACCEPTED_MS = 300;

/**
 * The drag that the page was about to start, and what it carries once it is played out.
 * @type {{source: EventTarget, at: MouseEventInit, data?: DataTransfer} | null}
 */
let caughtDrag = null;

/** @param {DragEvent} event */
function holdDragBack(event) {
  if (!event.isTrusted) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  caughtDrag ??= { source: event.composedPath()[0], at: { clientX: event.clientX, clientY: event.clientY } };
}

/**
 * Says whether the page took it.
 * @param {EventTarget} target
 * @param {string} type
 * @param {MouseEventInit} at
 * @param {DataTransfer} dataTransfer
 * @returns {boolean}
 */
function sendDrag(target, type, at, dataTransfer) {
  return !target.dispatchEvent(
    new DragEvent(type, { ...at, dataTransfer, bubbles: true, cancelable: true, composed: true }),
  );
}

/** @param {string} base64 */
const decoded = (base64) => Uint8Array.from(atob(base64), (c) => c.charCodeAt(0));

/** Whether working the element opens a new tab. @param {Element} el @returns {boolean} */
function opensTab(el) {
  const control = closestOf(el, 'a[href],area[href],button,input');
  const leads =
    control instanceof HTMLButtonElement || control instanceof HTMLInputElement
      ? control.type === 'submit' && control.form
      : control;
  const base = document.querySelector('base[target]');
  return !!leads && /^_blank$/i.test(attr(leads, 'target') ?? (base && attr(base, 'target')) ?? '');
}

export const standInMethods = {
  /**
   * What is at a point or, with none, has the focus. If that is a frame: where its corner is.
   * @param {{x: number, y: number} | null} at
   */
  spot(at) {
    const el = at ? elementAt(at.x, at.y) : focusedElement();
    const size = { x: innerWidth, y: innerHeight };
    if (!(el instanceof HTMLIFrameElement || el instanceof HTMLFrameElement))
      return { size, opens: !!el && opensTab(el) };
    const { scale, ...corner } = cornerOf(el);
    return { size, holder: idOf(el), corner, scale: scale || 1 };
  },
  /** The document's origin. A page can replace `origin` in its own world, but not in ours. */
  origin: () => self.origin,
  /** The same, unless the keyboard may be in another document within this one. */
  keyboardOrigin() {
    const el = focusedElement();
    return el && ['iframe', 'frame', 'object', 'embed', 'fencedframe'].includes(el.localName) ? null : self.origin;
  },
  /**
   * The editing command announces nothing beforehand, and editors that keep their own model wait for that.
   * @param {string} data
   */
  insertText(data) {
    const announced = new InputEvent('beforeinput', {
      inputType: 'insertText',
      data,
      bubbles: true,
      cancelable: true,
      composed: true,
    });
    if (focusedElement()?.dispatchEvent(announced) !== false) document.execCommand('insertText', false, data);
  },
  catchDrag() {
    caughtDrag = null;
    window.addEventListener('dragstart', holdDragBack, true);
  },
  /** Starts the drag that was caught, and gives what it carries; null if there is none. */
  async startDrag() {
    if (!caughtDrag) return null;
    const data = new DataTransfer();
    if (sendDrag(caughtDrag.source, 'dragstart', caughtDrag.at, data)) return (caughtDrag = null);
    caughtDrag.data = data;
    await nextFrame();
    return Array.from(data.types, (type) => [type, data.getData(type)]);
  },
  endDrag() {
    window.removeEventListener('dragstart', holdDragBack, true);
    if (caughtDrag?.data) sendDrag(caughtDrag.source, 'dragend', caughtDrag.at, caughtDrag.data);
    caughtDrag = null;
  },
  /**
   * Says whether the page took the drop.
   * @param {{x: number, y: number, files: {name: string, type: string, base64: string}[], data: [string, string][]}}
   *   what
   */
  async dropAt({ x, y, files, data }) {
    const carried = caughtDrag?.data ?? new DataTransfer();
    for (const [type, value] of data) carried.setData(type, value);
    for (const { name, type, base64 } of files) carried.items.add(new File([decoded(base64)], name, { type }));
    const at = { clientX: x, clientY: y };
    if (caughtDrag) caughtDrag.at = at;
    const send = (/** @type {string} */ type) => sendDrag(elementAt(x, y) ?? document, type, at, carried);
    send('dragenter');
    send('dragover');
    let isAccepted = false;
    for (const began = performance.now(); !isAccepted && performance.now() - began < DROP_ACCEPTED_MS;) {
      await nextFrame();
      carried.dropEffect = 'copy';
      // Chromium keeps the effect of a script's own data at `none`, whatever the page sets.
      const tellsEffect = carried.dropEffect === 'copy';
      isAccepted = send('dragover') && !(tellsEffect && String(carried.dropEffect) === 'none');
    }
    // A field takes drops without saying so, but only a real one makes the browser put anything in it.
    const isField = !!elementAt(x, y)?.matches(':read-write');
    if (isAccepted || isField) return send('drop') || isAccepted;
    send('dragleave');
    return false;
  },
  /** A picture at another size, in base64. @param {{png: string, scale: number, type: string}} how */
  async rescale({ png, scale, type }) {
    const picture = await createImageBitmap(new Blob([decoded(png)]));
    const canvas = /** @type {HTMLCanvasElement} */ (
      document.createElementNS('http://www.w3.org/1999/xhtml', 'canvas')
    );
    [canvas.width, canvas.height] = [picture.width, picture.height].map((side) =>
      Math.max(1, Math.floor(side * scale + 0.01)),
    );
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    pen.imageSmoothingQuality = 'high';
    pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
    return canvas.toDataURL(type, 0.8).split(',')[1];
  },
};
