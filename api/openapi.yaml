# The one description of the HTTP API and of a job's result. scripts/generate joins this file with
# paths/ and schemas/, and writes docs/openapi.json, the pages' types and the C structs of a result.
#
# It is OpenAPI 3.1, except that a $ref may be just the name of a schema. In a result:
#   x-public   on a member of Result: anybody who can see the submission can see the member
#   x-c-enum   on an enum: C has it as an enum with this prefix, and not as a string. Its first value
#              is PREFIX_NONE, which also stands for a name that this release does not know
#   x-closed   on such an enum: it has no NONE, and an unknown name is an error

openapi: 3.1.0
info:
  title: warpjudge
  version: "1"
  description: "A member that does not apply is absent, never null. Members that end in _ms are
    milliseconds since 1970, UTC. x-access says who may call a route: reviewer includes organisers
    and admins, and entrant means a member or a candidate. /healthz and /metrics stand at the root,
    outside this API."
servers:
  - url: /api/v1
security:
  - token: []
  - cookie: []
components:
  securitySchemes:
    token: { type: http, scheme: bearer }
    cookie: { type: apiKey, in: cookie, name: warpjudge_session }
  responses:
    Error:
      description: A refusal or a failure
      content:
        application/problem+json: { schema: { $ref: Error } }
