// BCF topics that came in from other tools.
import { el, facts } from "../dom";
import type { Topic } from "./report";
import { byline } from "./words";

/** All of it is other people's text, so an address is shown and never followed. */
export function topicCard(topic: Topic, withComments: boolean): HTMLElement {
  const { viewpoints = [], files = [], documents = [], links = [], comments = [] } = topic;
  const pictures = files
    .filter(({ name }) => viewpoints.some(({ snapshot }) => snapshot === name))
    .map(({ content }) => el("img", { alt: "Snapshot", loading: "lazy", src: `data:image/png;base64,${content}` }));
  const said = comments.filter(({ text }) => text && withComments);
  return el(
    "article",
    "topic",
    el("strong", {}, topic.title || "Untitled"),
    el("p", "quiet", byline({ time: topic.created, author: topic.author })),
    topic.description && el("p", {}, topic.description),
    facts([
      ["Status", topic.status],
      ["Priority", topic.priority],
      ["Assigned to", topic.assignee],
      ["Due", topic.due?.slice(0, 10)],
      ["Labels", topic.labels?.join(", ")],
      ["Refers to", [...links, ...documents.map(({ file, url }) => file ?? url)].join(", ")],
    ]),
    ...pictures,
    ...said.map((comment) => el("div", "entry", el("p", "quiet", byline(comment)), el("p", {}, comment.text))),
  );
}
