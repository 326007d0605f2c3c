export { SceneryView } from "./scenery-view.js";
export { WorldView } from "./world-view.js";
