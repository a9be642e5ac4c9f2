// What every form has in common: its data, and the application's state, which the test reads as `order`.
export const countries = ['Denmark', 'Norway', 'Sweden'];
export const tags = ['Bulky', 'Fragile', 'Heavy', 'Urgent'];
export const deliveries = ['Post', 'Courier'];
export const first = { quantity: 12, country: 'Sweden', owner: 'Ann Lee', tags: ['Fragile', 'Heavy'], delivery: 'Post', discount: 20, due: '2031-03-14' };

const owners = ['Ann Lee', 'Mia Bergman', 'Mia Berg'];
/** @param {string} text @returns {Promise<string[]>} */
export const findOwners = (text) => new Promise((found) => setTimeout(found, 100, owners.filter((name) => name.includes(text))));

const order = (globalThis.order = { ...first });
/** @param {string} name */
export const setter = (name) => (value) => void (order[name] = value);
