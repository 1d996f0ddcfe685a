# Routes: problems and learning tracks.

/ranking:
  get:
    summary: The overall ranking
    x-access: anyone
    security: [ {}, { token: [] }, { cookie: [] } ]
    parameters:
      - name: limit
        in: query
        schema: { type: integer, description: 1 to 200; 50 by default. }
      - { name: offset, in: query, schema: { type: integer } }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Ranking } }
      default: { $ref: "#/components/responses/Error" }

/problems:
  get:
    summary: All problems
    x-access: anyone
    security: [ {}, { token: [] }, { cookie: [] } ]
    responses:
      "200":
        description: OK
        content:
          application/json:
            schema:
              type: object
              required: [problems]
              properties:
                problems: { type: array, items: { $ref: ProblemSummary } }
      default: { $ref: "#/components/responses/Error" }

/problems/{slug}:
  get:
    summary: One problem
    x-access: anyone
    security: [ {}, { token: [] }, { cookie: [] } ]
    parameters: [{ name: slug, in: path, required: true, schema: { type: string } }]
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Problem } }
      default: { $ref: "#/components/responses/Error" }

/problems/{slug}/leaderboard:
  get:
    summary: Each person's best on one board
    x-access: anyone
    security: [ {}, { token: [] }, { cookie: [] } ]
    parameters:
      - { name: slug, in: path, required: true, schema: { type: string } }
      - name: board
        in: query
        schema:
          type: integer
          description: By default the current board of the site's device; failing that, the newest, GPUs first.
      - name: language
        in: query
        schema: { $ref: Language, description: "Ranks each person's best in this language alone." }
      - name: limit
        in: query
        schema: { type: integer, description: 1 to 200; 50 by default. }
      - { name: offset, in: query, schema: { type: integer } }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Leaderboard } }
      default: { $ref: "#/components/responses/Error" }

/problems/{slug}/statistics:
  get:
    summary: Everyone's times, and the record over time
    x-access: anyone
    security: [ {}, { token: [] }, { cookie: [] } ]
    parameters:
      - { name: slug, in: path, required: true, schema: { type: string } }
      - name: board
        in: query
        schema:
          type: integer
          description: By default the current board of the site's device; failing that, the newest, GPUs first.
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Statistics } }
      default: { $ref: "#/components/responses/Error" }

/problems/{slug}/solutions:
  get:
    summary: Published solutions, fastest first
    x-access: anyone
    security: [ {}, { token: [] }, { cookie: [] } ]
    parameters:
      - { name: slug, in: path, required: true, schema: { type: string } }
      - name: limit
        in: query
        schema: { type: integer, description: 1 to 200; 50 by default. }
      - { name: offset, in: query, schema: { type: integer } }
    responses:
      "200":
        description: OK
        content:
          application/json:
            schema:
              type: object
              required: [unlocked, solutions]
              properties:
                unlocked:
                  type: boolean
                  description: Whether the caller may read their source, at /submissions/{id}.
                solutions:
                  type: array
                  items:
                    allOf:
                      - { $ref: SubmissionSummary }
                      - type: object
                        properties:
                          note: { type: string, description: Only when unlocked. }
      default: { $ref: "#/components/responses/Error" }

/problems/{slug}/editorial:
  get:
    summary: The editorial and the tuned solution
    x-access: anyone
    security: [ {}, { token: [] }, { cookie: [] } ]
    parameters:
      - { name: slug, in: path, required: true, schema: { type: string } }
      - name: look
        in: query
        schema: { type: integer, description: "With 1, the caller chooses to read them before solving it." }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Editorial } }
      default: { $ref: "#/components/responses/Error" }

/tracks:
  get:
    summary: Learning tracks
    x-access: anyone
    security: [ {}, { token: [] }, { cookie: [] } ]
    responses:
      "200":
        description: OK
        content:
          application/json:
            schema:
              type: object
              required: [tracks]
              properties:
                tracks: { type: array, items: { $ref: Track } }
      default: { $ref: "#/components/responses/Error" }

/tracks/{slug}:
  get:
    summary: One track, with the source of its steps
    x-access: anyone
    security: [ {}, { token: [] }, { cookie: [] } ]
    parameters: [{ name: slug, in: path, required: true, schema: { type: string } }]
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Track } }
      default: { $ref: "#/components/responses/Error" }
