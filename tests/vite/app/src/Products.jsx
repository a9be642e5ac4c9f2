const PRODUCTS = [
  { name: 'Quince', price: 4.2, about: 'Hard and fragrant, for jelly, paste and long slow baking' },
  { name: 'Damson', price: 3.1, about: 'Small and tart, for jam, cheese and steeping in gin', isNew: true },
  { name: 'Medlar', price: 5.6, about: 'Eaten soft and brown, some weeks after the first frost' },
];

export default function Products({ onAdd }) {
  return (
    <ul className="products">
      {PRODUCTS.map((product) => (
        <li key={product.name}>
          <h3>{product.name}</h3>
          {product.isNew && <span className="badge">New</span>}
          <p className="about">{product.about}</p>
          <button onClick={() => onAdd(product)}>Add {product.name}</button>
        </li>
      ))}
    </ul>
  );
}
