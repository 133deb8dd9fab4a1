import { urlOf } from "../../state/link.ts";
import type { Tab } from "../../state/tab.ts";
import { Dialog, showDialog } from "../Dialog.tsx";
import { say } from "../Toast.tsx";
import { copy, SelectableText } from "./deliver.tsx";

const VIEW_ONLY =
  "It holds the view, not the trace: the reader drops the same file. To send both, save a report.";

export async function copyLink(tab: Tab): Promise<void> {
  const link = tab.link();
  const [url, remark] = [urlOf(link), tab.hasAddress() ? "" : VIEW_ONLY];
  if (await copy({ "text/plain": url })) return say(`Link copied. ${remark}`);
  showDialog(
    <Dialog title="Link to this view">
      <p>The clipboard is not available here, so select and copy the link. {remark}</p>
      <SelectableText label="Link" text={url} />
    </Dialog>,
  );
}
