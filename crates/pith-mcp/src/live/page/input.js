// The person's mouse and keyboard, as the deeds of pith-session's live/hands.rs.

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{kind: string} & Record<string, unknown>} Deed
 */

const BUTTONS = ['left', 'middle', 'right'];
const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.platform);
/** Keys that do nothing by themselves, or whose text an input method gives later. */
const SILENT_KEYS = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|Dead|Process|Unidentified)$/;
/** The `keyCode` of any key that an input method has taken. */
const COMPOSING = 229;
/** In pixels: what a wheel that counts in lines moves for each. */
const LINE_HEIGHT = 40;

/** @param {string} key */
const isCharacter = (key) => [...key].length === 1;

/**
 * What a key does in the tab. Null if this browser has to handle it, to give its text or its paste.
 * @param {KeyboardEvent} event
 * @returns {Deed | null}
 */
function deedOfKey(event) {
  const { key, code, shiftKey, altKey, ctrlKey, metaKey } = event;
  if (event.isComposing || event.keyCode === COMPOSING || SILENT_KEYS.test(key)) return null;
  // AltGr, and Option on a Mac, type characters such as @.
  const isThirdLevel = event.getModifierState('AltGraph') || (IS_APPLE && altKey && !metaKey && !ctrlKey);
  if (isCharacter(key) && (isThirdLevel || !(ctrlKey || metaKey || altKey))) return { kind: 'type', text: key };
  // On a keyboard for another alphabet, a shortcut goes by the place of its key.
  const name = isCharacter(key) && key > '~' && code ? code : key;
  const isShortcut = IS_APPLE ? metaKey : ctrlKey;
  if ((isShortcut && /^(Key)?v$/i.test(name)) || (shiftKey && key === 'Insert')) return null;
  const held = [isShortcut && 'ControlOrMeta', IS_APPLE && ctrlKey && 'Control', altKey && 'Alt', shiftKey && 'Shift'];
  return { kind: 'press', chord: [...held.filter(Boolean), name].join('+') };
}

/**
 * @param {HTMLTextAreaElement} keys The field that has the keyboard in the tab's place.
 * @param {(deed: Deed) => void} perform
 * @param {() => void} leave Takes the keyboard out of the tab, which keeps the Tab key for itself.
 */
export function followKeyboard(keys, perform, leave) {
  keys.addEventListener('keydown', (event) => {
    const deed = deedOfKey(event);
    if (!deed) return;
    event.preventDefault();
    if (event.key === 'F8') leave();
    else perform(deed);
  });
  keys.addEventListener('paste', (event) => {
    event.preventDefault();
    const text = event.clipboardData?.getData('text/plain');
    if (text) perform({ kind: 'paste', text });
  });
  function sendComposed() {
    if (keys.value) perform({ kind: 'type', text: keys.value });
    keys.value = '';
    keys.classList.remove('composing');
  }
  keys.addEventListener('compositionstart', () => keys.classList.add('composing'));
  keys.addEventListener('compositionend', sendComposed);
  keys.addEventListener('input', (event) => {
    if (!(event instanceof InputEvent && event.isComposing)) sendComposed();
  });
}

/**
 * @param {HTMLElement} screen The picture of the tab.
 * @param {(deed: Deed) => void} perform
 * @param {{size: () => Point, hovers: () => boolean, pressed: (event: MouseEvent) => void}} view `size` is the tab's.
 */
export function followMouse(screen, perform, { size, hovers, pressed }) {
  let isDown = false;
  /** @param {MouseEvent} event @returns {Point} */
  function placeOf({ clientX, clientY }) {
    const box = screen.getBoundingClientRect();
    const along = (/** @type {number} */ share, /** @type {number} */ side) =>
      Math.max(0, Math.min(side - 1, share * side));
    return {
      x: along((clientX - box.left) / box.width, size().x),
      y: along((clientY - box.top) / box.height, size().y),
    };
  }
  /** @param {string} kind @param {MouseEvent} event */
  function sendButton(kind, event) {
    perform({ kind, at: placeOf(event), button: BUTTONS[event.button], count: Math.max(1, event.detail) });
  }
  screen.addEventListener('mousedown', (event) => {
    if (!BUTTONS[event.button]) return;
    event.preventDefault();
    isDown = true;
    pressed(event);
    sendButton('down', event);
  });
  // A drag goes on, and may end, outside the picture.
  addEventListener('mouseup', (event) => {
    if (isDown && BUTTONS[event.button]) sendButton('up', event);
    isDown = false;
  });
  addEventListener('mousemove', (event) => {
    if (isDown || (event.target === screen && hovers())) perform({ kind: 'move', at: placeOf(event) });
  });
  screen.addEventListener('contextmenu', (event) => event.preventDefault());
  screen.addEventListener(
    'wheel',
    (event) => {
      // That zooms the view itself.
      if (event.ctrlKey) return;
      event.preventDefault();
      const unit = [1, LINE_HEIGHT, size().y][event.deltaMode];
      perform({ kind: 'wheel', at: placeOf(event), by: { x: event.deltaX * unit, y: event.deltaY * unit } });
    },
    { passive: false },
  );
}
