// Triton's highlighting and indentation. An editor loads it on demand.
import { StreamLanguage } from "@codemirror/language";
import { python as mode } from "@codemirror/legacy-modes/mode/python";

export const python = StreamLanguage.define(mode);
