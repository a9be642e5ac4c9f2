export default function Header() {
  return (
    <header>
      <img src="/logo.png" alt="Orchard logo" width="32" height="32" />
      <h1>Orchard</h1>
      <button className="menu">
        <svg viewBox="0 0 16 16" width="16" height="16" aria-hidden="true">
          <path d="M1 3h14M1 8h14M1 13h14" stroke="currentColor" />
        </svg>
      </button>
    </header>
  );
}
