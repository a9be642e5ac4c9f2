// Runs in the page's own world of a browser that cannot see our files.

/**
 * Puts files in a file input, as choosing them does.
 * @param {HTMLInputElement} input
 * @param {{name: string, type: string, base64: string}[]} files
 */
function giveFiles(input, files) {
  const chosen = new DataTransfer();
  for (const { name, type, base64 } of files)
    chosen.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name, { type }));
  input.files = chosen.files;
  for (const type of ['input', 'change'])
    input.dispatchEvent(new Event(type, { bubbles: true, composed: type === 'input' }));
}
