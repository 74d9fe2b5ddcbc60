// For `tests/runtime/reports.rs`: prints the page's sentence for every tick and node of each report that it is given.

import { readFileSync } from "node:fs";

import { Recording } from "../../src/tools/viewer/page/ticks.js";
import { Tree } from "../../src/tools/viewer/page/tree.js";
import { explain } from "../../src/tools/viewer/page/why.js";

for (const report of JSON.parse(readFileSync(process.argv[2], "utf8"))) {
  const [tree, recording] = [new Tree(report.tree, null), new Recording(report.tree.nodes.length)];
  for (const batch of report.ticks) recording.add(batch, 0);
  for (const tick of recording.ticks.filter(({ status }) => status)) {
    for (const node of tree.nodes) {
      const parts = explain(tree, tick, node).map((part) => (typeof part === "string" ? part : `\`${part.cited}\``));
      console.log(node.path, parts.join(""));
    }
  }
}
