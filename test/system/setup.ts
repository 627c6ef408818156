// Nearly every system test uses the build, and some reach it through npm or a shell.
import { inBuild } from "../support/build.ts";

inBuild();
