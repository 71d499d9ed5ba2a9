/** What the app, the command line and agents ask for in the same words. */
export { createPage } from "./create.ts";
export { findPage } from "./find.ts";
export { moveFolder, movePage } from "./move.ts";
export { deleteAt, restorePages } from "./trash.ts";
export { verifyPage } from "./verify.ts";
