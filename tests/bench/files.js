// How long the page takes to refuse, and to export.

/** Runs in the page: seconds from the file input's event until the page shows a refusal. */
export function watchRefusal() {
  window.refused = new Promise((resolve) => {
    let start;
    addEventListener("change", () => (start = performance.now()), true);
    new MutationObserver(() => {
      if (document.body.dataset.state === "error") resolve((performance.now() - start) / 1000);
    }).observe(document.body, { attributeFilter: ["data-state"] });
  });
}

/** Exports the series in view to a picked file that only counts what it is given. */
export async function timeSeriesCsv(page) {
  await page.evaluate(() => {
    window.exported = new Promise((resolve) => {
      window.showSaveFilePicker = async () => {
        const [start, sizes] = [performance.now(), []];
        const close = () => resolve({ exportSeconds: (performance.now() - start) / 1000, sizes });
        const write = (part) => void sizes.push(part.size);
        return { createWritable: () => new WritableStream({ write, close }) };
      };
    });
  });
  await page.getByRole("button", { name: "Save or export" }).click();
  await page.getByRole("button", { name: "CSV of the series in view" }).click();
  return page.evaluate(() => window.exported);
}
