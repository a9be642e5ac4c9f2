import { useState } from 'react';
import Basket from './Basket.jsx';
import Header from './Header.jsx';
import Products from './Products.jsx';

export default function App() {
  const [items, setItems] = useState([]);
  return (
    <>
      <Header />
      <main>
        <section className="offer">
          <h2>Autumn boxes</h2>
          <p>Six kinds of fruit, picked this week.</p>
        </section>
        <Products onAdd={(product) => setItems([...items, product])} />
        <Basket items={items} />
        <p className="terms">Prices include tax. Delivery takes two days.</p>
      </main>
    </>
  );
}
