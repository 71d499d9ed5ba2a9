/** A small vault that uses everything which a page can hold. */
import { concept, type Files, LANDMARKS } from "./bundle.ts";

const fence = (language: string, code: string) => `\`\`\`${language}\n${code}\n\`\`\``;

const ON_TIME = `---
type: Metric
title: On-time delivery
description: The share of parcels that arrive within the window promised at checkout.
tags: [delivery, service-level]
aliases: [OTD]
status: stable
owner: Network planning
target: 96
generated: { by: catalog-agent/1.4, at: 2026-03-02T09:00:00Z }
verified:
  - { by: process:nightly-checks, at: 2026-03-03T02:00:00Z }
sources:
  - id: promise
    resource: https://example.org/delivery-promise
    title: The delivery promise
---

# On-time delivery

The share of [parcels](/tables/parcels.md) that arrive within the window promised at checkout.[^promise] It is the first number in the weekly review, and the one that the [[Late parcels]] playbook starts from.

> [!TIP] Count the first attempt
> A courier who finds nobody at home was still on time.

## Definition

A parcel counts once, on the day that it was due. Parcels held at customs are left out, as are those that the customer [rescheduled](/tables/reschedules.md). The sanctioned query is [On-time rate](on-time-rate.md).

${fence("sql", "SELECT due_day, AVG(first_attempt_at <= promised_by) AS on_time\nFROM logistics.parcels\nWHERE NOT held_at_customs\nGROUP BY due_day")}

## Targets

| Service | Window | Target |
| --- | --- | ---: |
| Same day | Two hours | 94% |
| Next day | Until 18:00 | 97% |
| Economy | Three days | 99% |

## Open work

- [x] Leave out parcels held at customs
- [ ] Split the target by [depot](/tables/depots.md)
- [ ] Agree on how lockers count
`;

const ON_TIME_RATE = `---
type: Attested Computation
title: On-time rate
tags: [delivery]
runtime: postgres
parameters:
  - { name: week, type: date, required: true }
executor:
  resource: playbooks/late-parcels.md
  receipt: [query_id, result]
attester:
  resource: /scripts/attest.py
---

# Computation

${fence("sql", "SELECT AVG(first_attempt_at <= promised_by) FROM logistics.parcels WHERE due_week = :week")}

This computes [on-time delivery](on-time-delivery.md) for one week.
`;

const LATE_PARCELS = `When [[OTD|on-time delivery]] falls, find where the time went. The delay is $d = a - p$, and costs
from $5 to $10 a parcel.^[Refunds and second attempts.] Look at the ==slowest depot== first.

$$
\\bar d = \\frac{1}{n} \\sum_{i=1}^n d_i
$$

${fence("mermaid", "flowchart LR\n  Checkout --> Depot --> Van --> Door")}

> [!warning]- Before you page anyone
> Check for a public holiday.

## Where to look

![[Depots#Capacity]]

![[logo.png|48]]
`;

const table = (title: string, body: string, fields = "") =>
  `---\ntype: Table\ntitle: ${title}\ntags: [warehouse]\n${fields}---\n\n${body}\n`;

export const SHOWCASE: Files = {
  "metrics/on-time-delivery.md": ON_TIME,
  "metrics/on-time-rate.md": ON_TIME_RATE,
  "metrics/cost-per-parcel.md": concept(
    "Cost per parcel",
    "Cheaper routes tend to lower [on-time delivery](on-time-delivery.md), so read the two together.",
    "status: draft\n",
  ),
  "playbooks/late-parcels.md": concept("Late parcels", LATE_PARCELS, "tags: [delivery]\n"),
  "tables/parcels.md": table(
    "Parcels",
    "One row for each parcel, from checkout to the door.",
    "rows: 9000\n",
  ),
  "tables/depots.md": table(
    "Depots",
    "One row for each depot.\n\n## Capacity\n\nA depot sorts up to its belt's limit.\n\n## Hours\n\nMost open at five.",
    "rows: 12\nstale_after: 2020-01-01\n",
  ),
  "scripts/attest.py": "def attest(receipt):\n    return receipt['result'] <= 1\n",
  "images/logo.png": LANDMARKS["images/logo.png"],
};
