// <div class="highwater" data-src="trace.csv">, for wikis, which strip unknown tags but keep a div.

const PLACEHOLDER = "div.highwater[data-src]";

function upgrade(placeholder: HTMLElement): void {
  // An editor would save the viewer into the page's text.
  if (placeholder.isContentEditable) return;
  const existing = placeholder.querySelector(":scope > highwater-viewer");
  const viewer = existing ?? document.createElement("highwater-viewer");
  // There is no data-viewer: whoever can edit a page could then frame any site, and have traces posted to it.
  viewer.setAttribute("view", placeholder.dataset.view ?? "");
  viewer.setAttribute("src", placeholder.dataset.src ?? "");
  if (!existing && placeholder.style.height) (viewer as HTMLElement).style.height = "100%";
  const fallback = [...placeholder.childNodes].filter((child) => child !== viewer);
  viewer.append(...fallback);
  if (!existing) placeholder.append(viewer);
}

function upgradeWithin(node: Node): void {
  if (!(node instanceof HTMLElement)) return;
  if (node.matches(PLACEHOLDER)) upgrade(node);
  node.querySelectorAll<HTMLElement>(PLACEHOLDER).forEach(upgrade);
}

/** Those that are there, and those that the parser, a preview or a script adds later. */
export function upgradePlaceholders(): void {
  new MutationObserver((changes) => {
    for (const { target, addedNodes } of changes) {
      if (target instanceof HTMLElement && target.matches(PLACEHOLDER)) upgrade(target);
      addedNodes.forEach(upgradeWithin);
    }
  }).observe(document.documentElement, {
    subtree: true,
    childList: true,
    attributeFilter: ["class", "data-src", "data-view"],
  });
  upgradeWithin(document.documentElement);
}
