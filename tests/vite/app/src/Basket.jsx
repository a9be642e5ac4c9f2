import { useState } from 'react';
import { totalOf } from './prices.js';

export default function Basket({ items }) {
  const [status, setStatus] = useState('');

  async function order() {
    const response = await fetch('/api/orders', {
      method: 'POST',
      body: JSON.stringify({ products: items.map((item) => item.name) }),
    });
    setStatus(response.ok ? 'Order placed' : 'Something went wrong');
  }

  return (
    <section>
      <h2>Basket ({items.length})</h2>
      <button onClick={() => setStatus(`Total: ${totalOf(items)}`)}>Add up</button>
      <button className="order" onClick={order}>
        Place the order
      </button>
      <p role="status">{status}</p>
    </section>
  );
}
