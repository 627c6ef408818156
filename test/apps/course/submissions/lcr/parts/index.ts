export { onward } from "./onward.js";
