// The switch between light and dark. This isn't a module, so it runs before the page is drawn.
{
  const KEY = "color-scheme";
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const usual = () => (system.matches ? "dark" : "light");

  /** @param {string | null} chosen */
  const show = (chosen) => {
    root.dataset.scheme = chosen ?? usual();
    const button = document.querySelector("button.scheme");
    if (!(button instanceof HTMLElement)) return;
    button.hidden = false;
    button.ariaPressed = String(root.dataset.scheme === "dark");
  };

  /**
   * A browser may refuse its storage. A choice then holds for this page alone.
   * @param {(storage: Storage) => string | null | void} use
   */
  const stored = (use) => {
    try {
      return use(localStorage) ?? null;
    } catch {
      return null;
    }
  };
  const refresh = () => show(stored((storage) => storage.getItem(KEY)));

  refresh();
  system.addEventListener("change", refresh);
  for (const name of ["DOMContentLoaded", "pageshow", "storage"]) addEventListener(name, refresh);
  addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest("button.scheme"))) return;
    const chosen = root.dataset.scheme === "dark" ? "light" : "dark";
    // Choosing what the system has follows the system again.
    stored((storage) =>
      chosen === usual() ? storage.removeItem(KEY) : storage.setItem(KEY, chosen),
    );
    show(chosen);
  });
}
