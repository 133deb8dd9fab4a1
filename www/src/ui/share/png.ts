import { paint } from "../../../wasm/highwater.js";
import type { Tab } from "../../state/tab.ts";

/** The current view with its title, legends and findings, sharp enough for a slide. */
export async function pictureOf(tab: Tab): Promise<Blob> {
  const canvas = document.createElement("canvas");
  paint(await tab.draw("picture", { width: 1100, scale: 2 }), canvas);
  const png = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!png) throw new Error("the picture is too large. Hide some panels first");
  return png;
}
