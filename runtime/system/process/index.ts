export { endTree, type Teardown, type TreeRef } from "./stop.ts";
export { identify, isAlive, type ProcessIdentity } from "./table.ts";
export { newTreeId, shellCode, spawnTree, type Tree, type TreeExit, type TreeOptions } from "./tree.ts";
