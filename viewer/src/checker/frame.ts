// A report's page, as the engine writes it, shown within the checker.
import { el } from "../dom";
import type { HostFrame } from "../host";
import type { Decisions } from "../report/decisions";
import type { Report } from "../report/report";
import { acceptDrops, type Take } from "./picking";

export interface Frame {
  element: HTMLIFrameElement;
  decisions: Decisions;
  report: Report;
}

export interface FrameOptions {
  title: string;
  readOnly: boolean;
  take: Take;
  changed: () => void;
}

/** Opens `page` in `parent`, over the frame that is there, which goes only once the new one works. */
export async function openFrame(parent: HTMLElement, page: Blob, options: FrameOptions): Promise<Frame> {
  const element: HostFrame = el("iframe", { title: options.title, srcdoc: await page.text() });
  const frame = await new Promise<Frame>((resolve, reject) => {
    element.impingeHost = {
      readOnly: options.readOnly,
      show(decisions, report) {
        resolve({ element, decisions, report });
        options.changed();
      },
      failed(cause) {
        element.remove();
        reject(new Error(`The report cannot be shown: ${cause}`));
      },
    };
    parent.append(element);
  });
  const inner = element.contentDocument as Document;
  acceptDrops(inner, options.take);
  inner.querySelector(".logo")?.remove();
  inner.querySelector("h1")?.replaceChildren(options.title);
  for (const other of parent.querySelectorAll("iframe")) if (other !== element) other.remove();
  return frame;
}
