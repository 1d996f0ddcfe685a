# Routes: submissions.

/submissions:
  post:
    summary: Queue a file
    x-access: entrant
    requestBody:
      required: true
      content:
        application/json: { schema: { $ref: JobRequest } }
        multipart/form-data:
          schema:
            type: object
            required: [source]
            properties:
              problem: { type: string }
              source: { type: string, description: A field or a file. }
              device: { type: string }
              kind: { $ref: Kind }
              language: { $ref: Language }
    responses:
      "202":
        description: Accepted
        content:
          application/json:
            schema:
              type: object
              required: [id]
              properties:
                id: { type: integer }
      default: { $ref: "#/components/responses/Error" }
    parameters:
      - name: Idempotency-Key
        in: header
        description: Up to 128 bytes. The same key and request give the same id; the same key with another
          request gives 409.
        schema: { type: string }
  get:
    summary: One's history, newest first
    x-access: entrant
    parameters:
      - { name: problem, in: query, schema: { type: string } }
      - name: kind
        in: query
        schema: { $ref: Kind }
      - { name: before, in: query, schema: { type: integer } }
      - name: limit
        in: query
        schema: { type: integer, description: 1 to 200; 50 by default. }
      - name: user
        in: query
        schema: { type: string, description: Somebody else's; admins only. }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: History } }
      default: { $ref: "#/components/responses/Error" }

/compilations:
  post:
    summary: Compile a draft, if a judge is idle
    x-access: entrant
    description: Nothing is run or stored, and a submission of the same source finds it compiled. It is
      allowed wherever a run is, 30 times a minute, and replaces the caller's last if that is under way.
    requestBody:
      required: true
      content:
        application/json: { schema: { $ref: CompilationRequest } }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Compilation } }
      default: { $ref: "#/components/responses/Error" }

/comparisons:
  post:
    summary: Time two of one's own attempts side by side
    x-access: entrant
    description: Queues a submission of the kind compare. Its result has `comparison`, with `before`
      first; on the emulator it is unsupported.
    parameters:
      - name: Idempotency-Key
        in: header
        description: As for a submission.
        schema: { type: string }
    requestBody:
      required: true
      content:
        application/json: { schema: { $ref: ComparisonRequest } }
    responses:
      "202":
        description: Accepted
        content:
          application/json:
            schema:
              type: object
              required: [id]
              properties:
                id: { type: integer }
      default: { $ref: "#/components/responses/Error" }

/submissions/{id}:
  get:
    summary: One submission
    x-access: anyone
    description: Others than the author and admins see only a ranked one, without its private parts; any
      other is 404.
    security: [ {}, { token: [] }, { cookie: [] } ]
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
      - name: blind
        in: query
        schema: { type: integer, description: 1 hides a candidate's name. }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Submission } }
      default: { $ref: "#/components/responses/Error" }

/submissions/{id}/events:
  get:
    summary: Live progress, for the author and admins
    x-access: entrant
    description: Each event's data is JSON. `status` (Live) comes first and on every change. `output`
      ({offset, text}) carries what a play job prints; offset is in bytes, and 0 means start again,
      as after a reconnection or a retry. `done` (Submission) is last, and the server then closes
      the stream.
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
      - name: examined
        in: query
        schema: { type: integer, description: "With 1, `done` waits until it is no longer `examining`." }
    responses:
      "200":
        description: OK
        content:
          text/event-stream: { schema: { type: string } }
      default: { $ref: "#/components/responses/Error" }

/submissions/{id}/standalone:
  get:
    summary: A standalone CUDA program for it (docs/reference/tools.md), for those who may read its source. 403
      unless the problem is bundled and open, or the caller an organiser
    x-access: member
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "200": { description: OK, content: { text/plain: { schema: { type: string } } } }
      default: { $ref: "#/components/responses/Error" }

/submissions/{id}/ncu-rep:
  get:
    summary: A profile's Nsight Compute report, for those who may read its whole result. 404 once it is
      no longer kept
    x-access: member
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "200":
        description: OK
        content:
          application/octet-stream: { schema: { type: string, format: binary } }
      default: { $ref: "#/components/responses/Error" }

/submissions/{id}/cancel:
  post:
    summary: Cancel; it then ends as usual, with the verdict cancelled. Does nothing to a finished one
    x-access: entrant
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/submissions/{id}/publication:
  put:
    summary: Publish one's ranked solution
    x-access: member
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            properties:
              note: { type: string, description: "Plain text, up to 2,000 bytes." }
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }
  delete:
    summary: Withdraw it
    x-access: member
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/shares:
  post:
    summary: Keep a playground program under a link
    x-access: member
    requestBody:
      required: true
      content:
        application/json: { schema: { $ref: Share } }
    responses:
      "201":
        description: Created
        content:
          application/json:
            schema:
              type: object
              required: [code]
              properties:
                code: { type: string }
      default: { $ref: "#/components/responses/Error" }

/shares/{code}:
  get:
    summary: A shared program
    x-access: anyone
    security: [ {}, { token: [] }, { cookie: [] } ]
    parameters: [{ name: code, in: path, required: true, schema: { type: string } }]
    responses:
      "200":
        description: OK
        content:
          application/json:
            schema:
              allOf:
                - { $ref: Share }
                - type: object
                  required: [code, user, created_ms]
                  properties:
                    code: { type: string }
                    user: { type: string }
                    created_ms: { type: integer }
      default: { $ref: "#/components/responses/Error" }

/submissions/{id}/similarity:
  get:
    summary: Two entries side by side
    x-access: reviewer
    parameters:
      - { name: id, in: path, required: true, schema: { type: integer } }
      - name: with
        in: query
        schema: { type: integer, description: The other submission. }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: SideBySide } }
      default: { $ref: "#/components/responses/Error" }
