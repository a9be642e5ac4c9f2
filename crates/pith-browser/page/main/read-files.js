// Runs in the isolated world, on an input that is not in the page.

/**
 * What the browser sees of the files that an input was given by their paths. It throws if one cannot be read.
 * @param {HTMLInputElement} input
 */
async function readFiles(input) {
  const files = [...(input.files ?? [])];
  await Promise.all(files.map((file) => file.slice(0, 1).arrayBuffer()));
  return files.map(({ size, lastModified }) => ({ size, lastModified }));
}
