import { onTestFinished } from "vitest";
import { computer, temporaryDir as temporaryDirUntil } from "./computer.ts";

export { CLI, readFiles, writeFiles } from "./computer.ts";

export const temporaryDir = () => temporaryDirUntil(onTestFinished);

export const sandbox = (extraEnv?: Record<string, string>) => computer(onTestFinished, extraEnv);
