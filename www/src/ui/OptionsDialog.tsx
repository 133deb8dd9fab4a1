// A control for each of the command's flags.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { OptionSpec, Outline } from "../engine/protocol.ts";
import { withOptions } from "../state/link.ts";
import { messageOf, type Tab } from "../state/tab.ts";
import { closeDialog, Dialog } from "./Dialog.tsx";
import { Prose } from "./Prose.tsx";
import { sentence } from "./words.ts";

/** Between the values of an option that is repeated. */
const JOINT = " ; ";

function Field({
  spec,
  values,
}: {
  spec: OptionSpec;
  values: readonly string[] | undefined;
}): JSX.Element {
  const id = `option-${spec.key}`;
  return (
    <>
      <label for={id}>{spec.label}</label>
      <div>
        {spec.value_name ? (
          <input
            id={id}
            name={spec.key}
            type="text"
            placeholder={spec.value_name}
            defaultValue={values?.join(JOINT) ?? ""}
            spellcheck={false}
          />
        ) : (
          <input id={id} name={spec.key} type="checkbox" defaultChecked={values !== undefined} />
        )}
        <small>
          <Prose text={spec.help} /> <code>--{spec.key}</code>
        </small>
      </div>
    </>
  );
}

export function OptionsDialog({ tab, outline }: { tab: Tab; outline: Outline }): JSX.Element {
  const [refusal, setRefusal] = useState("");
  const apply = (form: HTMLFormElement): void => {
    const entered = new FormData(form);
    const valuesOf = ({ key, value_name }: OptionSpec): string[] => {
      if (!value_name) return entered.has(key) ? [""] : [];
      return String(entered.get(key))
        .split(JOINT)
        .filter((value) => value.trim());
    };
    const changes = Object.fromEntries(outline.options.map((spec) => [spec.key, valuesOf(spec)]));
    tab
      .change((view) => withOptions(view, changes))
      .then(closeDialog, (error) => setRefusal(sentence(messageOf(error))));
  };
  // Not a submit event: a sandboxed frame without allow-forms never fires one.
  return (
    <Dialog title="Options">
      <form
        onKeyDown={(event) => {
          if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
          event.preventDefault();
          apply(event.currentTarget);
        }}
      >
        <div class="options">
          {outline.options.map((spec) => (
            <Field key={spec.key} spec={spec} values={tab.view.value.options[spec.key]} />
          ))}
        </div>
        <p class="tone-warning" role="alert">
          <Prose text={refusal} />
        </p>
        <button
          type="button"
          class="primary"
          disabled={tab.progress.value !== null}
          onClick={({ currentTarget: { form } }) => form && apply(form)}
        >
          Apply
        </button>
      </form>
    </Dialog>
  );
}
