import type { JSX } from "preact";

interface Props {
  label: string;
  value: string | number;
  choices: readonly (readonly [value: string | number, label: string])[];
  onChoose(value: string): void;
}

export function Choice({ label, value, choices, onChoose }: Props): JSX.Element {
  return (
    <label class="choice">
      <span>{label}</span>
      <select value={value} onChange={(event) => onChoose(event.currentTarget.value)}>
        {choices.map(([each, text]) => (
          <option key={each} value={each}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}
