// Looks for what a reader would find wrong with the page's layout.
import AxeBuilder from "@axe-core/playwright";

/** Runs in the page: whatever scrolls sideways, and each value that is cut off. */
function findOverflow() {
  const describe = (element) =>
    `${element.className || element.tagName}: ${element.textContent.slice(0, 60)}`;
  const isShown = (element) =>
    element.checkVisibility({ visibilityProperty: true }) && element.clientWidth > 1;
  const overflows = (element) => element.scrollWidth > element.clientWidth + 1;
  // The strip of open traces scrolls by design; a name may lose what it shares with its neighbours.
  const scrollers = [
    ...document.querySelectorAll("html, #app *:not(nav, textarea, select, input, .name *)"),
  ]
    .filter(
      (element) =>
        element === document.documentElement ||
        /auto|scroll/.test(getComputedStyle(element).overflowY),
    )
    .filter((element) => isShown(element) && overflows(element));
  const isCut = (element) => {
    const box = element.getBoundingClientRect();
    return overflows(element) || box.left < -1 || box.right > innerWidth + 1;
  };
  const values = document.querySelectorAll(
    "td.figure, th, .figures :is(b, dt), .finding, .legend-entry, .readout, .reading b, .range-chip, [role=tab], .page-bar, h1",
  );
  const cut = [...values].filter((element) => isShown(element) && isCut(element));
  return [
    ...scrollers.map((each) => `scrolls: ${describe(each)}`),
    ...cut.map((each) => `cut: ${describe(each)}`),
  ];
}

export const overflowIn = (page) => page.evaluate(findOverflow);

export async function axeViolations(page) {
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .analyze();
  return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}
