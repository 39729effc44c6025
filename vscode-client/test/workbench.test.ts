import { after } from "node:test";
import { workbench } from "./workbench";
import "./suites/server";
import "./suites/picker";
import "./suites/units";
import "./suites/results";
import "./suites/libraries";
import "./suites/folders";

after(() => workbench.close());
