// Reads api/ as one OpenAPI document.
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";

/** The part of JSON Schema that the description uses. */
export interface Schema {
  $ref?: string;
  type?: string | string[];
  description?: string;
  enum?: string[];
  allOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: boolean | Schema;
  items?: Schema;
  maxItems?: number;
  "x-public"?: boolean;
  "x-c-enum"?: string;
  "x-closed"?: boolean;
}

export type Schemas = Record<string, Schema>;

export interface Operation {
  responses?: Record<string, { content?: Record<string, { schema?: Schema }> }>;
}

export interface Description {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Schemas };
}

export const NOTICE = "// Written by scripts/generate from api/. Change it there.\n";

const readYaml = (path: string): unknown => parse(readFileSync(path, "utf8"));

function readFolder<Item>(folder: string): Record<string, Item> {
  const all: Record<string, Item> = {};
  for (const file of readdirSync(folder).sort()) {
    for (const [name, item] of Object.entries(readYaml(join(folder, file)) as typeof all)) {
      if (name in all) throw new Error(`${join(folder, file)}: ${name} is described twice`);
      all[name] = item;
    }
  }
  return all;
}

export function readDescription(folder: string): Description {
  const description = readYaml(join(folder, "openapi.yaml")) as Description;
  description.components.schemas = readFolder(join(folder, "schemas"));
  description.paths = readFolder(join(folder, "paths"));
  return description;
}

export function schemaNamed(schemas: Schemas, name: string): Schema {
  const schema = schemas[name];
  if (!schema) throw new Error(`there is no schema named ${name}`);
  return schema;
}

/** As standard OpenAPI, in which each $ref is a whole pointer. */
export function printOpenApi(description: Description): string {
  return JSON.stringify(description, (key, value: unknown) => {
    if (key !== "$ref" || typeof value !== "string" || value.startsWith("#")) return value;
    schemaNamed(description.components.schemas, value);
    return `#/components/schemas/${value}`;
  });
}

/** A comment of lines that fit in 100 columns. */
export function wrap(text: string | undefined, prefix: string): string {
  const lines = text?.match(new RegExp(`\\S.{0,${98 - prefix.length}}(?=\\s|$)`, "g")) ?? [];
  return lines.map((line) => `${prefix}${line}\n`).join("");
}
