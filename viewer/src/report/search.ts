// Finds clashes by what a person types.
import type { Item, Side } from "./report";
import { placeOf } from "./words";

/** Its words and numbers between spaces, without case, accents or leading zeros. */
function plain(text: string): string {
  const folded = text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replaceAll("ß", "ss");
  return ` ${(folded.match(/\p{L}+|\d+/gu) ?? []).map((part) => part.replace(/^0+(?=\d)/, "")).join(" ")} `;
}

interface Entry {
  /** Each is about one thing: an element, a place, a comment. */
  texts: string[];
  ids: string[];
}

/** A term is a word with the numbers that follow it, such as "Wand 35". Each test is looser than the one before. */
function testsFor(term: string): ((text: string) => boolean)[] {
  const parts = plain(term).trim().split(" ");
  const isNumber = (part: string) => /^\d/.test(part);
  // A word may be the end of a compound, as in "Außenwand", but a number is never a part of another.
  const opening = (part: string) => (isNumber(part) || /^[a-z]{1,2}$/.test(part) ? ` ${part}` : part);
  const closing = (part: string) => (isNumber(part) ? " " : "");
  const phrase = [opening(parts[0]), ...parts.slice(1)].join(" ");
  const whole = phrase + closing(parts[parts.length - 1]);
  return [
    (text) => text.includes(whole),
    (text) => parts.every((part) => text.includes(opening(part) + closing(part))),
    (text) => text.includes(phrase),
  ];
}

export class Search {
  private entries: Map<Item, Entry> | undefined;

  constructor(private readonly items: Item[]) {}

  /** Which items have every term of `query`. A term is read as strictly as finds anything. */
  matcher(query: string): (item: Item) => boolean {
    const terms = query.trim().split(/\s+(?![\s\d])|\s+(?=\S{12})/).filter((term) => plain(term).trim());
    const found = terms.map((term) => this.find(term));
    return (item) => found.every((items) => items.has(item));
  }

  private find(term: string): Set<Item> {
    const entries = [...(this.entries ??= this.index())];
    const having = (test: (entry: Entry) => boolean) => entries.filter(([, one]) => test(one)).map(([item]) => item);
    let found: Item[] = [];
    for (const test of testsFor(term)) if (found.length === 0) found = having(({ texts }) => texts.some(test));
    // Nobody sees an id in the list, so a short term must not hit one by chance.
    const start = term.toLowerCase();
    const mayBeId = start.length >= (found.length > 0 ? 8 : 4);
    return new Set(mayBeId ? found.concat(having(({ ids }) => ids.some((id) => id.startsWith(start)))) : found);
  }

  private index(): Map<Item, Entry> {
    const known = new Map<string, string>();
    const once = (text: string) => known.get(text) ?? known.set(text, plain(text)).get(text) ?? "";
    // The word between its fields keeps a phrase from running over from one to the next.
    const about = ({ name, type_name = "", type }: Side) => `${name} ǀ ${type_name} ǀ ${type}`;
    const entryOf = ({ clash, group }: Item): Entry => {
      const { a, b, decision } = clash;
      const said = decision?.history.flatMap(({ comment, author }) => [comment, author]) ?? [];
      const own = [placeOf(clash), clash.rule, clash.relation, clash.note, group?.named ? group.title : ""];
      const texts = [about(a), about(b), a.file, b.file, ...own, decision?.comment, decision?.assignee, ...said];
      const ids = [clash.id, group?.id ?? clash.group, a.id, b.id].map((id) => id.toLowerCase());
      return { texts: texts.flatMap((text) => (text ? once(text) : [])), ids };
    };
    return new Map(this.items.map((item) => [item, entryOf(item)]));
  }
}
