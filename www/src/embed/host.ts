// dist/highwater-viewer.js: the script that a host page loads, perhaps more than once.
import { HighwaterViewer } from "./element.ts";
import { upgradePlaceholders } from "./placeholders.ts";

if (!customElements.get("highwater-viewer")) {
  customElements.define("highwater-viewer", HighwaterViewer);
  upgradePlaceholders();
}
