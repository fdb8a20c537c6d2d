import type { Figures } from "./index.js";

export interface FigureResult {
  figures: Figures;
  sentence: string;
  /** The fragment of an address that opens the same scenario. */
  link: string;
  /** Given if the figure has a goal. */
  goalMet?: boolean;
}

export interface FairshareExplorerElement extends HTMLElement {
  /** Takes a scenario file's text, or a link. */
  setScenario(text: string): void;
}

declare global {
  interface HTMLElementTagNameMap {
    "fairshare-explorer": FairshareExplorerElement;
  }
  interface HTMLElementEventMap {
    "fairshare-result": CustomEvent<FigureResult>;
    "fairshare-error": CustomEvent<{ message: string }>;
  }
}
