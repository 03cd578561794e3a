/** The parts of an OpenAPI document that requests are made from and replies are held to. */

export interface Schema {
  $ref?: string;
  allOf?: Schema[];
  type?: string | string[];
  enum?: unknown[];
  example?: unknown;
  format?: string;
  pattern?: string;
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  items?: Schema;
  maxItems?: number;
  properties?: Record<string, Schema>;
  required?: string[];
}

export interface Parameter {
  name: string;
  in: 'path' | 'query' | 'header';
  required?: boolean;
  schema: Schema;
}

type Content = Record<string, { schema?: Schema; examples?: Record<string, { value: object }> }>;

export interface Response {
  $ref?: string;
  content?: Content;
}

export interface Operation {
  operationId: string;
  method: string;
  path: string;
  parameters?: Parameter[];
  requestBody?: { content: Content };
  responses: Record<string, Response>;
  security?: Record<string, unknown>[];
}

export interface Document {
  paths: Record<string, Record<string, Omit<Operation, 'method' | 'path'>>>;
  components: { schemas: Record<string, Schema>; responses: Record<string, Response> };
}

export function operationsOf({ paths }: Document): Operation[] {
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, rest]) => ({
      method: method.toUpperCase(),
      path,
      ...rest,
    })),
  );
}

const nameIn = (reference: string): string => reference.slice(reference.lastIndexOf('/') + 1);

export function resolveSchema(document: Document, schema: Schema): Schema {
  const { $ref } = schema.allOf?.[0] ?? schema;
  return $ref ? document.components.schemas[nameIn($ref)] : schema;
}

export function resolveResponse(document: Document, response: Response): Response {
  return response.$ref ? document.components.responses[nameIn(response.$ref)] : response;
}
