import * as Y from "yjs";

/** One document holds the wiki, so that it takes one connection, one database and one update. */
export function addPages(doc, pages) {
  doc.transact(() => {
    for (const { path, fields, body } of pages) {
      doc.getMap("bodies").set(path, new Y.Text(body));
      doc.getMap("fields").set(path, fields);
    }
  });
}
