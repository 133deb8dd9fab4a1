import type { JSX } from "preact";
import { Dialog } from "./Dialog.tsx";

const ACTIONS: [action: string, pointer: string, keys: string[]][] = [
  ["Zoom in and out", "Ctrl + wheel, or pinch", ["W", "S"]],
  ["Pan", "Shift + drag, or drag the overview", ["A", "D"]],
  ["Show the whole trace", "Double-click", ["0"]],
  ["Select a range", "Drag", ["Shift ←", "Shift →"]],
  ["Begin or end the range at the crosshair", "", ["[", "]"]],
  ["Zoom to the range", "Its button", ["Z"]],
  ["Clear the range", "Click", ["Esc"]],
  ["Move the crosshair", "Hover", ["←", "→"]],
  ["Step from event to event", "", [",", "."]],
  ["Go to another panel or task lane", "", ["↑", "↓"]],
  ["Select a task, or choose a dump", "Click it", ["Enter"]],
  ["Pin a note to the range or the crosshair", "Add note", ["N"]],
  ["Resize the details", "Drag their upper edge", ["↑", "↓"]],
  ["Hide a series", "Click its name", ["Enter"]],
  ["Show a series alone", "Shift + click its name", ["Shift Enter"]],
  ["Show this help", "", ["?"]],
];

export function Help(): JSX.Element {
  return (
    <Dialog title="Pointer and keys">
      <table class="help">
        <thead>
          <tr>
            <th>To</th>
            <th>Pointer</th>
            <th>Keys</th>
          </tr>
        </thead>
        <tbody>
          {ACTIONS.map(([action, pointer, keys]) => (
            <tr key={action}>
              <td>{action}</td>
              <td class="muted">{pointer}</td>
              <td>
                {keys.map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="muted">
        The arrow keys act on what has the focus. Your traces never leave this browser.
      </p>
    </Dialog>
  );
}
