// The fragments that link to a clash or a group.
import type { Item } from "./report";

export function clashKey({ clash }: Item): string {
  return `clash=${encodeURIComponent(clash.id)}`;
}

export function groupKey(id: string): string {
  return `group=${encodeURIComponent(id)}`;
}

/** The first clash that a link is about. A group may since have shrunk, been resolved, or joined another. */
export function linkedItem(key: string, items: Item[], joined: { id: string; clashes: string[] }[] = []) {
  const former = new Set(joined.find(({ id }) => groupKey(id) === key)?.clashes);
  return (
    items.find((item) => clashKey(item) === key || (item.group && groupKey(item.group.id) === key)) ??
    items.find(({ clash }) => former.has(clash.id) || groupKey(clash.group) === key)
  );
}
