/** A file as the peers hold it. Its frontmatter is parsed by the library that okfhub uses. */
import { CORE_SCHEMA, load } from "js-yaml";

export function pageOf({ path, text }) {
  const [block = "", yaml = ""] = /^---\r?\n(.*?\n)---\r?\n/s.exec(text) ?? [];
  try {
    return {
      path,
      fields: (yaml && load(yaml, { schema: CORE_SCHEMA })) || {},
      body: text.slice(block.length),
    };
  } catch {
    return { path, fields: {}, body: text };
  }
}

export const batchesOf = (items, size) =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );

export const pouchDocOf = ({ path, ...page }) => ({ _id: `page/${path}`, ...page });
