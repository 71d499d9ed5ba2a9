import { agentSession } from "./agent-session/session.ts";
import { slopArchive } from "./slop-archive/archive.ts";
import { vlurpLibrary } from "./vlurp-library/library.ts";

/** Each gets the folder that it lives in. */
export const EXAMPLES = {
  "agent-session": agentSession,
  "slop-archive": slopArchive,
  "vlurp-library": vlurpLibrary,
};
