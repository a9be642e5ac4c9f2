// Runs in the page's own world when service workers are blocked: registering one fails, as it does in a private window.

if (globalThis.ServiceWorkerContainer) {
  ServiceWorkerContainer.prototype.register = () =>
    Promise.reject(new DOMException('Service workers are blocked.', 'SecurityError'));
}
