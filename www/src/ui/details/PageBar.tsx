import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";

/** The buttons that lead to the other pages of the group on show. */
export const PageChooser = createContext<JSX.Element | null>(null);

/** The first row of every page: the way to its neighbours, then its own controls. */
export function PageBar({ children }: { children?: ComponentChildren }): JSX.Element {
  return (
    <div class="page-bar">
      {useContext(PageChooser)}
      {children && <div class="page-tools">{children}</div>}
    </div>
  );
}
