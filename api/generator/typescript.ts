// The pages' types: one for each schema, and the reply of each route.
import { type Description, NOTICE, type Schema, wrap } from "./description";

function comment({ description }: Schema): string {
  if (!description) return "";
  return description.length < 88
    ? `/** ${description} */\n`
    : `/**\n${wrap(description, "     * ")} */\n`;
}

function objectOf({ properties, required, additionalProperties: others }: Schema): string {
  if (!properties)
    return `Record<string, ${typeof others === "object" ? typeOf(others) : "unknown"}>`;
  const members = Object.entries(properties).map(
    ([key, member]) =>
      `${comment(member)}${key}${required?.includes(key) ? "" : "?"}: ${typeOf(member)};\n`,
  );
  return `{\n${members.join("")}}`;
}

function typeOf(schema: Schema): string {
  if (schema.$ref) return schema.$ref;
  if (schema.enum) return schema.enum.map((name) => JSON.stringify(name)).join(" | ");
  if (schema.allOf) return schema.allOf.map(typeOf).join(" & ");
  if (Array.isArray(schema.type)) {
    return schema.type.map((type) => typeOf({ ...schema, type })).join(" | ");
  }
  if (schema.type === "array") return `(${typeOf(schema.items ?? {})})[]`;
  if (schema.type === "object") return objectOf(schema);
  return schema.type === "integer" ? "number" : (schema.type ?? "unknown");
}

function declaration([name, schema]: [string, Schema]): string {
  const body = schema.properties
    ? `interface ${name} ${objectOf(schema)}`
    : `type ${name} = ${typeOf(schema)};`;
  return `${comment(schema)}export ${body}\n`;
}

/** A reply that has a schema of its own goes by that name. */
function replies({ paths }: Description): string {
  const members = Object.entries(paths).flatMap(([path, operations]) =>
    Object.entries(operations).flatMap(([method, { responses = {} }]) => {
      const schema = Object.values(responses)[0]?.content?.["application/json"]?.schema;
      if (!schema || schema.$ref) return [];
      return `"${method.toUpperCase()} ${path}": ${typeOf(schema)};\n`;
    }),
  );
  return `/** The replies that have no name. */\nexport interface Replies {\n${members.join("")}}\n`;
}

export function printTypeScript(description: Description): string {
  const types = Object.entries(description.components.schemas).map(declaration);
  return [NOTICE, ...types, replies(description)].join("\n");
}
