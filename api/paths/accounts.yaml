# Routes: accounts, sessions and tokens.

/session:
  get:
    summary: Who is calling, and the state of the site
    x-access: anyone
    security: [ {}, { token: [] }, { cookie: [] } ]
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Session } }
      default: { $ref: "#/components/responses/Error" }
  post:
    summary: "Sign in: sets the cookie"
    x-access: anyone
    security: [ {}, { token: [] }, { cookie: [] } ]
    requestBody:
      required: true
      content:
        application/json: { schema: { $ref: Credentials } }
    responses:
      "201":
        description: Created
        content:
          application/json: { schema: { $ref: Session } }
      default: { $ref: "#/components/responses/Error" }
  delete:
    summary: "Sign out: revokes the cookie or token that made the call"
    x-access: member
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/users:
  post:
    summary: Sign up; does not sign in
    x-access: anyone
    security: [ {}, { token: [] }, { cookie: [] } ]
    requestBody:
      required: true
      content:
        application/json:
          schema:
            allOf:
              - { $ref: Credentials }
              - type: object
                properties:
                  invite:
                    type: string
                    description: The code of an invitation, or of the set-up link, which makes an admin.
    responses:
      "201":
        description: Created
        content:
          application/json: { schema: { $ref: User } }
      default: { $ref: "#/components/responses/Error" }

/users/{name}:
  get:
    summary: A profile
    x-access: anyone
    security: [ {}, { token: [] }, { cookie: [] } ]
    parameters: [{ name: name, in: path, required: true, schema: { type: string } }]
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: UserProfile } }
      default: { $ref: "#/components/responses/Error" }

/tokens:
  post:
    summary: Make an API token
    x-access: anyone
    security: [ {}, { token: [] }, { cookie: [] } ]
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            description: Name and password are needed unless the caller has a cookie.
            properties:
              name: { type: string }
              password: { type: string }
              label: { type: string, description: Up to 64 bytes. }
    responses:
      "201":
        description: Created
        content:
          application/json:
            schema:
              allOf:
                - { $ref: Token }
                - type: object
                  required: [token]
                  properties:
                    token: { type: string, description: Shown only now. }
      default: { $ref: "#/components/responses/Error" }
  get:
    summary: One's API tokens
    x-access: member
    responses:
      "200":
        description: OK
        content:
          application/json:
            schema:
              type: object
              required: [tokens]
              properties:
                tokens: { type: array, items: { $ref: Token } }
      default: { $ref: "#/components/responses/Error" }

/tokens/{id}:
  delete:
    summary: Revoke a token
    x-access: member
    parameters: [{ name: id, in: path, required: true, schema: { type: integer } }]
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/account/password:
  put:
    summary: Change one's password; revokes one's other sessions and tokens
    x-access: member
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [password, new_password]
            properties:
              password: { type: string }
              new_password: { type: string }
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/account/export:
  get:
    summary: All of one's data, as a download
    x-access: member
    responses:
      "200":
        description: OK
        content:
          application/json:
            schema:
              type: object
              required: [user, submissions, shares]
              properties:
                user: { allOf: [{ $ref: User }, { $ref: Contact }] }
                submissions:
                  type: array
                  items:
                    allOf:
                      - { $ref: Submission }
                      - type: object
                        properties:
                          ncu_report:
                            type: string
                            description: A profile's report in base64, while it is kept.
                shares: { type: array, items: { $ref: Share } }
      default: { $ref: "#/components/responses/Error" }

/account/storage:
  get:
    summary: What one stores, and may store
    x-access: member
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: OwnStorage } }
      default: { $ref: "#/components/responses/Error" }

/account/storage/{part}:
  delete:
    summary: Make room. Nothing on a board, unfinished, or in a contest goes. A large deletion continues
      after the answer
    x-access: member
    parameters:
      - name: part
        in: path
        required: true
        schema: { $ref: StoragePart }
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/account:
  delete:
    summary: Delete one's account and all its data; 409 for the last admin
    x-access: member
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            properties:
              password:
                type: string
                description: Somebody who signs in without one must have done so in the last ten minutes.
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/password-resets:
  post:
    summary: Set a password with a reset link; revokes all sessions and tokens
    x-access: anyone
    security: [ {}, { token: [] }, { cookie: [] } ]
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [code, password]
            properties:
              code: { type: string }
              password: { type: string }
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: User } }
      default: { $ref: "#/components/responses/Error" }

/password-resets/mail:
  post:
    summary: "Mail a reset link to the accounts that have confirmed this address, if any have"
    x-access: anyone
    security: [ {}, { token: [] }, { cookie: [] } ]
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [email]
            properties:
              email: { type: string }
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/account/reset-link:
  post:
    summary: "Make a reset link for one's own account, with which to move it to the provider"
    x-access: member
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [password]
            properties:
              password: { type: string }
    responses:
      "201":
        description: Created
        content:
          application/json: { schema: { $ref: Link } }
      default: { $ref: "#/components/responses/Error" }

/account/contact:
  get:
    summary: "One's full name and address, and how one signs in"
    x-access: member
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: OwnContact } }
      default: { $ref: "#/components/responses/Error" }
  patch:
    summary: "Change or, with an empty string, remove them. A new address needs the password. Sending an unconfirmed one mails it a link"
    x-access: member
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            properties:
              full_name: { type: string, description: Up to 200 bytes. }
              email: { type: string }
              password:
                type: string
                description: Somebody who signs in without one must have done so in the last ten minutes.
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: OwnContact } }
      default: { $ref: "#/components/responses/Error" }

/account/contact/confirmation:
  post:
    summary: "Confirm one's address, with the code that was mailed to it"
    x-access: member
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [code]
            properties:
              code: { type: string }
    responses:
      "204": { description: Done }
      default: { $ref: "#/components/responses/Error" }

/sso:
  post:
    summary: "Begin to sign in through the provider: sets a cookie for 15 minutes. 503 while it is down"
    x-access: anyone
    security: [ {}, { token: [] }, { cookie: [] } ]
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            description: Empty.
            properties: {}
    responses:
      "200":
        description: OK
        content:
          application/json: { schema: { $ref: Redirection } }
      default: { $ref: "#/components/responses/Error" }

/sso/session:
  post:
    summary: "End that sign-in with what the provider sent back: sets the session's cookie"
    x-access: anyone
    security: [ {}, { token: [] }, { cookie: [] } ]
    requestBody:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [code, state]
            properties:
              code: { type: string }
              state: { type: string }
              iss: { type: string }
              link:
                type: string
                description: The code of an invitation, of the set-up link, or of a reset link, whose
                  account then loses its password and signs in this way.
    responses:
      "201":
        description: Created
        content:
          application/json: { schema: { $ref: Session } }
      default: { $ref: "#/components/responses/Error" }
