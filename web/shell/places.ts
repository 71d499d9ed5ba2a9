import {
  Clock,
  Flag,
  type IconNode,
  Inbox,
  Link2Off,
  Settings,
  Table,
  Tag,
  Trash2,
  Users,
  Waypoints,
} from "lucide";
import type { ScreenName } from "./routes.ts";

export interface Place {
  readonly screen: ScreenName;
  readonly title: string;
  readonly icon: IconNode;
}

/** The screens of a vault that the sidebar and the palette lead to. */
export const PLACES = {
  daily: [
    { screen: "inbox", title: "Inbox", icon: Inbox },
    { screen: "recent", title: "Recent changes", icon: Clock },
    { screen: "table", title: "All pages", icon: Table },
    { screen: "tags", title: "Tags", icon: Tag },
    { screen: "graph", title: "Graph", icon: Waypoints },
  ],
  occasional: [
    { screen: "wanted", title: "Wanted pages", icon: Link2Off },
    { screen: "people", title: "People and agents", icon: Users },
    { screen: "checkpoints", title: "Checkpoints", icon: Flag },
    { screen: "trash", title: "Trash", icon: Trash2 },
    { screen: "settings", title: "Settings", icon: Settings },
  ],
} satisfies Record<string, Place[]>;
