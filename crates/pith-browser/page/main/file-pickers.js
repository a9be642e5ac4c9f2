// Runs in the page's own world. The browser cancels the pickers of the File System Access API while file choosers are
// answered for it. So opening a file becomes a file chooser, and writing one becomes a download.

(() => {
  if (!('showOpenFilePicker' in window)) return;

  /** In ms: long enough for any download to have begun to read its file. */
  const ADDRESS_KEPT_MS = 60000;

  /** @typedef {{accept?: Record<string, string | string[]>}[]} FileTypes */

  /** @param {FileTypes} types @returns {string[]} */
  const extensionsOf = (types) => types.flatMap((type) => Object.values(type.accept ?? {}).flat());

  /** @param {File} file */
  function download(file) {
    const link = document.createElement('a');
    link.href = URL.createObjectURL(file);
    link.download = file.name;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), ADDRESS_KEPT_MS);
  }

  /** A stream like the API's own, which hands over all that was written when it is closed. @param {Blob} content @param {(content: Blob) => void} keep */
  function writableOf(content, keep) {
    let position = 0;
    const resized = (/** @type {number} */ size) =>
      new Blob([content.slice(0, size), new Uint8Array(Math.max(size - content.size, 0))]);
    /** @param {any} chunk Data, or a command with a `type`. */
    function write(chunk) {
      const command = chunk instanceof Blob || !chunk?.type ? { type: 'write', data: chunk } : chunk;
      position = command.position ?? position;
      if (command.type === 'truncate') {
        content = resized(command.size);
        position = Math.min(position, command.size);
      } else if (command.type === 'write') {
        const data = new Blob([command.data]);
        content = new Blob([resized(position), data, content.slice(position + data.size)]);
        position += data.size;
      }
    }
    const stream = new WritableStream({ write, close: () => keep(content) });
    const send = (/** @type {unknown} */ chunk) => {
      const writer = stream.getWriter();
      const written = writer.write(chunk);
      writer.releaseLock();
      return written;
    };
    return Object.assign(stream, {
      write: send,
      seek: (/** @type {number} */ to) => send({ type: 'seek', position: to }),
      truncate: (/** @type {number} */ size) => send({ type: 'truncate', size }),
    });
  }

  /** @param {File} file */
  function handleOf(file) {
    const granted = async () => 'granted';
    const members = {
      kind: 'file',
      name: file.name,
      getFile: async () => file,
      queryPermission: granted,
      requestPermission: granted,
      isSameEntry: async (/** @type {unknown} */ other) => other === handle,
      createWritable: async ({ keepExistingData = false } = {}) =>
        writableOf(keepExistingData ? file : new Blob(), (content) => {
          file = new File([content], file.name, { type: file.type });
          download(file);
        }),
    };
    // With the members on its prototype, a page can still put the handle into IndexedDB.
    /** @type {object} */
    const handle = Object.create(Object.setPrototypeOf(members, FileSystemFileHandle.prototype));
    return handle;
  }

  /** The input whose chooser is open, which nothing else keeps alive. @type {HTMLInputElement | undefined} */
  let chooser;

  /** @param {{multiple?: boolean, types?: FileTypes}} options */
  function showOpenFilePicker({ multiple = false, types = [] } = {}) {
    return new Promise((resolve, reject) => {
      const input = Object.assign(document.createElement('input'), { type: 'file', multiple });
      input.accept = extensionsOf(types).join();
      input.onchange = input.oncancel = () => {
        if (input.files?.length) resolve(Array.from(input.files, handleOf));
        else reject(new DOMException('The user aborted a request.', 'AbortError'));
      };
      chooser = input;
      chooser.showPicker();
    });
  }

  /** @param {{suggestedName?: string, types?: FileTypes}} options */
  async function showSaveFilePicker({ suggestedName, types = [] } = {}) {
    const name = suggestedName || 'Untitled';
    return handleOf(new File([], name.includes('.') ? name : name + (extensionsOf(types)[0] ?? '')));
  }

  Object.assign(window, { showOpenFilePicker, showSaveFilePicker });
})();
