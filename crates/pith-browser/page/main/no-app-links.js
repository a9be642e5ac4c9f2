// Runs in the page's own world when the browser has no window. A link to an application would open a prompt that nobody
// can answer, and that keeps all input from the page.

globalThis.navigation?.addEventListener('navigate', (event) => {
  const { url } = event.destination;
  if (/^(https?|about|blob|data|file|filesystem|javascript|view-source|chrome[\w-]*):/.test(url)) return;
  event.preventDefault();
  console.warn(`No application was opened for ${url}`);
});
