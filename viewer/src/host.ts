// The checker shows a report's own page in a frame. This is all that the two know of each other.
import type { Decisions } from "./report/decisions";
import type { Report } from "./report/report";

export interface Host {
  /** Nothing keeps decisions on this report, so the page takes none. Otherwise the checker offers their download. */
  readOnly: boolean;
  /** Called once the page is open, and whenever a decision changes. */
  show(decisions: Decisions, report: Report): void;
  failed(cause: string): void;
}

export type HostFrame = HTMLIFrameElement & { impingeHost?: Host };

export const host = (frameElement as HostFrame | null)?.impingeHost;
