// The C structs of a result, and the tables by which protocol/record.h reads and prints them.
import { NOTICE, type Schema, type Schemas, schemaNamed, wrap } from "./description";

/** These keep their own names. Every other struct's begins with result_. */
const UNPREFIXED = ["Result", "Advice"];
/** For keys that mean something else to C. */
const MEMBER_NAMES: Record<string, string> = { case: "case_name", stdout: "output" };

/** One value, or each item of a list. */
interface Value {
  field: string;
  type: string;
  /** What the struct of a list of them is called. */
  list?: string;
  /** The member of struct field that says more about it. */
  table?: string;
}

const SCALARS: Record<string, Value> = {
  boolean: { field: "FIELD_BOOL", type: "bool" },
  integer: { field: "FIELD_INTEGER", type: "int64_t", list: "integer_list" },
  number: { field: "FIELD_NUMBER", type: "double", list: "number_list" },
  string: { field: "FIELD_TEXT", type: "const char *", list: "text_list" },
};

interface Member {
  key: string;
  name: string;
  schema: Schema;
  value: Value;
  shape: "ONE" | "POINTER" | "LIST" | "DIM3";
  optional: boolean;
}

const snakeCase = (name: string) => name.replace(/\B[A-Z]/g, "_$&").toLowerCase();
const structName = (name: string) => (UNPREFIXED.includes(name) ? "" : "result_") + snakeCase(name);

/** A pointer, a string or an enum shows by itself that it is absent. */
const needsFlag = ({ optional, shape, value }: Member) =>
  optional && shape !== "POINTER" && !(shape === "ONE" && /TEXT|ENUM|JSON/.test(value.field));

function declare({ name, shape, value }: Member): string {
  if (shape === "LIST" && !value.list) throw new Error(`${name} cannot be a list in C`);
  return {
    ONE: `${value.type} ${name};`,
    POINTER: `${value.type} *${name};`,
    LIST: `struct ${value.list ?? ""} ${name};`,
    DIM3: `${value.type} ${name}[3];`,
  }[shape];
}

function fieldRow(struct: string, member: Member): string {
  const { key, name, shape, value } = member;
  const parts = [
    `"${key}", ${value.field}, SHAPE_${shape}, .offset = offsetof(struct ${struct}, ${name})`,
    member.optional && ".optional = true",
    needsFlag(member) && `.flag_offset = offsetof(struct ${struct}, has_${name})`,
    member.schema["x-public"] && ".is_public = true",
    value.table,
  ];
  return `{${parts.filter(Boolean).join(", ")}},\n`;
}

/** Writes each type before the first that uses it. */
class Writer {
  enums = "";
  structs = "";
  tables = "";
  private readonly written = new Set<string>();

  constructor(private readonly schemas: Schemas) {}

  private once(name: string, write: () => void) {
    if (!this.written.has(name)) write();
    this.written.add(name);
  }

  private writeEnum(name: string, schema: Schema, prefix: string) {
    const closed = schema["x-closed"] ?? false;
    const names = schema.enum ?? [];
    const constants = [...(closed ? [] : ["none"]), ...names, "count"];
    this.enums += `\n${wrap(schema.description, "// ")}enum ${name} {
      ${constants.map((constant) => `${prefix}_${constant.toUpperCase()},\n`).join("")}};
      extern const char *const ${name}_names[${prefix}_COUNT];\n`;
    const strings = [...(closed ? [] : ["NULL"]), ...names.map((text) => `"${text}"`)];
    this.tables += `\nconst char *const ${name}_names[${prefix}_COUNT] = {${strings.join(", ")}};\n`;
  }

  private writeStruct(struct: string, schema: Schema) {
    const members = Object.entries(schema.properties ?? {}).map(([key, member]) =>
      this.memberOf(key, member, !schema.required?.includes(key)),
    );
    // The narrow members go last, so that there is little padding.
    const isNarrow = ({ value }: Member) => /BOOL/.test(value.field);
    const lines = [
      ...members.filter((member) => !isNarrow(member)),
      ...members.filter(isNarrow),
    ].map((member) => `${wrap(member.schema.description, "    // ")}${declare(member)}\n`);
    const flags = members.filter(needsFlag).map(({ name }) => `bool has_${name};\n`);
    this.structs += `\n${wrap(schema.description, "// ")}struct ${struct} {
      ${lines.join("")}${flags.length ? "\n" : ""}${flags.join("")}};
      extern const struct record_type ${struct}_type;\n`;
    this.tables += `\nstatic const struct field ${struct}_fields[] = {
      ${members.map((member) => fieldRow(struct, member)).join("")}};
      const struct record_type ${struct}_type = RECORD_TYPE(struct ${struct}, ${struct}_fields);\n`;
  }

  valueOf(given: Schema, place: string): Value {
    const schema = given.$ref ? schemaNamed(this.schemas, given.$ref) : given;
    const prefix = schema["x-c-enum"];
    if (given.$ref && prefix) {
      const name = snakeCase(given.$ref);
      this.once(name, () => this.writeEnum(name, schema, prefix));
      const table = `.names = ${name}_names, .name_count = ${prefix}_COUNT`;
      return { field: "FIELD_ENUM", type: `enum ${name}`, table };
    }
    if (given.$ref && schema.properties) {
      const name = structName(given.$ref);
      this.once(name, () => this.writeStruct(name, schema));
      const table = `.record = &${name}_type`;
      return { field: "FIELD_RECORD", type: `struct ${name}`, list: `${name}_list`, table };
    }
    if (schema.additionalProperties === true) return { field: "FIELD_JSON", type: "cJSON *" };
    const scalar = SCALARS[schema.enum ? "string" : String(schema.type)];
    if (!scalar) throw new Error(`${place} must be a scalar, or name a schema, to be written in C`);
    return scalar;
  }

  private memberOf(key: string, schema: Schema, optional: boolean): Member {
    const { items, maxItems } = schema.$ref ? schemaNamed(this.schemas, schema.$ref) : schema;
    const value = this.valueOf(items ?? schema, key);
    const { list = "", type, field } = value;
    const isRecord = field === "FIELD_RECORD";
    if (items && isRecord) {
      this.once(
        list,
        () => (this.structs += `\nstruct ${list} {${type} *items; size_t count;};\n`),
      );
    }
    const one = isRecord && optional ? "POINTER" : "ONE";
    const shape = items ? (maxItems === 3 ? "DIM3" : "LIST") : one;
    return { key, name: MEMBER_NAMES[key] ?? key, schema, value, shape, optional };
  }
}

/** The files of protocol/generated, by name. */
export function printC(schemas: Schemas): Record<string, string> {
  const writer = new Writer(schemas);
  writer.valueOf({ $ref: "Result" }, "Result");
  return {
    "enums.h": `${NOTICE}#pragma once\n${writer.enums}`,
    "result.h": `${NOTICE}#pragma once

#include "protocol/generated/enums.h"
#include "protocol/record.h"
${writer.structs}`,
    "result.c": `${NOTICE}#include "protocol/generated/result.h"\n${writer.tables}`,
  };
}
