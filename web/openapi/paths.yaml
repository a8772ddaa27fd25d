# This file continues components.yaml, and uses its anchors.
paths:
  /api/waits:
    get:
      operationId: listWaits
      summary: List the open waits, oldest first
      x-roles: [operator, member, viewer, agent]
      responses:
        "200":
          description: An agent sees only its own.
          content:
            application/json:
              schema:
                type: object
                required: [waits, count]
                properties:
                  waits: *waits
                  count: *count
        default: &reError {$ref: "#/components/responses/Error"}
    post:
      operationId: createWait
      summary: Store a question and return at once
      x-roles: [operator, member, agent]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/Question"}}
          multipart/form-data: &withFiles
            schema:
              type: object
              description: The JSON body's fields and the files. A list of texts is a repeated field. Any other value that is not text is written as JSON.
              properties: {json: *asJSON, attachments: *uploads}
              additionalProperties: true
      responses:
        "201":
          description: A new wait.
          content: {application/json: {schema: {$ref: "#/components/schemas/Created"}}}
        "200":
          description: The live wait that this repeats.
          content: {application/json: {schema: {$ref: "#/components/schemas/Created"}}}
        default: *reError
  /api/waits/create-and-wait:
    post:
      operationId: createAndWait
      summary: Ask, and block until the wait ends
      x-roles: [operator, member, agent]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [context]
              properties:
                context: *text
                question: *text
                options: {<<: *texts, maxItems: 10}
                timeoutSeconds: {type: integer, minimum: 10, maximum: 3600}
                agentName: {type: string, maxLength: 100}
                sessionId: *label
                key: *label
                project: *label
      responses:
        "200":
          description: Any of the four endings.
          content:
            application/json:
              schema:
                type: object
                required: [ok, resolution, message, sessionId]
                properties:
                  ok: *flag
                  resolution: *resolution
                  message: &optional {type: string, nullable: true}
                  sessionId: *text
                  reason: {type: string, enum: [shutdown, session-closed]}
                  images: {type: array, items: {$ref: "#/components/schemas/Image"}}
                  files: *files
        default: *reError
  /api/waits/cancel-all:
    post:
      operationId: cancelAll
      summary: Cancel every open wait
      description: A member's key cancels only their own waits, and those with no owner and no rule.
      x-roles: [operator, member]
      responses:
        "200":
          description: How many were canceled.
          content:
            application/json:
              schema:
                type: object
                required: [ok, canceled]
                properties:
                  ok: *flag
                  canceled: *count
        default: *reError
  /api/waits/{id}:
    parameters: [&id {$ref: "#/components/parameters/id"}]
    get:
      operationId: getWait
      summary: Read an open wait
      x-roles: [operator, member, viewer, agent]
      responses:
        "200":
          description: A closed wait gives 404, with how it ended.
          content:
            application/json:
              schema:
                type: object
                required: [wait, channels]
                properties:
                  wait: *wait
                  channels: {type: array, items: *text, description: "The channels that it goes to, of those that the key is shown."}
        default: *reError
  /api/waits/{id}/result:
    parameters: [*id]
    get:
      operationId: getResult
      summary: Wait for the result, and collect an answer
      x-roles: [operator, member, viewer, agent]
      parameters:
        - {name: wait, in: query, schema: {type: number}, description: "Seconds to block, up to 3600."}
        - {name: sessionId, in: query, schema: *text, description: "The wait's own, to collect. Not needed if it was asked with none."}
        - {name: call, in: query, schema: *text, description: "Names this look, so that abandon can undo it."}
        - {name: continued, in: query, schema: *flag, description: "An earlier request had the same call."}
        - {name: collectWithin, in: query, schema: {type: number}, description: "An answer that comes more seconds later stays uncollected."}
        - {name: relay, in: query, schema: {type: boolean}, description: "With collectWithin=0, the agent does not count as having stopped waiting. Ask again without either once it has the answer."}
        - {name: files, in: query, schema: {type: string, enum: [saving, unsaved]}, description: "With saving, an answer that has files stays uncollected: ask again without it once they are saved. With unsaved it stays so too, but no repeat of the question takes it."}
        - {name: messages, in: query, schema: {type: string, enum: [note, end]}, description: "Sets unread when the agent has a message. With end, a message also ends the request."}
        - {name: conversation, in: query, schema: *text, description: "With messages, the agent. The default is the MCP session sessionId."}
      responses:
        "200":
          description: The result, which may still be pending.
          content: {application/json: {schema: {$ref: "#/components/schemas/Result"}}}
        default: *reError
  /api/waits/{id}/abandon:
    parameters: [*id]
    post:
      operationId: abandonResult
      summary: Say that a call's result was not used, so that its answer is uncollected
      x-roles: [operator, member, agent]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [call]
              properties:
                call: *text
      responses:
        "200": &reDone {$ref: "#/components/responses/Done"}
        default: *reError
  /api/waits/{id}/respond:
    parameters: [*id]
    post:
      operationId: respond
      summary: Answer a wait; the first answer wins
      x-roles: [operator, member]
      requestBody: {$ref: "#/components/requestBodies/Answer"}
      responses:
        "200": &reAccepted {$ref: "#/components/responses/Accepted"}
        default: *reError
  /api/waits/{id}/cancel:
    parameters: [*id]
    post:
      operationId: cancelWait
      summary: Close a wait with no answer
      x-roles: [operator, member, agent]
      parameters:
        - {name: atDesk, in: query, schema: {type: string, enum: [allowed, denied, answered, continued, messaged, gone]}, description: "What became of the same prompt at the agent's terminal. It approves nothing, and gone interrupts the wait."}
      responses:
        "200": *reDone
        default: *reError
  /api/waits/{id}/extend:
    parameters: [*id]
    post:
      operationId: extendWait
      summary: Add to the time left
      x-roles: [operator, member]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [seconds]
              properties:
                seconds: {type: integer, minimum: 30, maximum: 3600}
      responses:
        "200": &reCountdown {$ref: "#/components/responses/Countdown"}
        default: *reError
  /api/waits/{id}/colleagues:
    parameters: [*id]
    get:
      operationId: listColleagues
      summary: List the people to whom the wait could be handed now
      x-roles: [operator, member]
      responses:
        "200":
          description: Their names, in order.
          content:
            application/json:
              schema: {type: object, required: [colleagues], properties: {colleagues: {type: array, items: *text}}}
        default: *reError
  /api/waits/{id}/hand-over:
    parameters: [*id]
    post:
      operationId: handOverWait
      summary: Give an open wait to a colleague; 403 if they could not answer it or cannot be reached
      x-roles: [operator, member]
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [to], properties: {to: *text}}
      responses:
        "200": *reDone
        default: *reError
  /api/waits/{id}/freeze:
    parameters: [*id]
    post:
      operationId: freezeWait
      summary: Stop the countdown
      x-roles: [operator, member]
      responses:
        "200": *reCountdown
        default: *reError
  /api/waits/{id}/unfreeze:
    parameters: [*id]
    post:
      operationId: unfreezeWait
      summary: Restart the countdown
      x-roles: [operator, member]
      responses:
        "200": *reCountdown
        default: *reError
  /api/waits/{id}/files/{file}:
    parameters: [*id, &file {name: file, in: path, required: true, schema: *text}]
    get:
      operationId: getFile
      summary: Fetch a file or an image of a question, a notification or an answer
      x-roles: [operator, member, viewer, agent]
      responses: &fileResponses
        "200": {$ref: "#/components/responses/File"}
        default: *reError
  /api/waits/{id}/images/{file}:
    parameters: [*id, *file]
    get:
      operationId: getImage
      summary: Fetch one of an answer's images, as getFile does
      x-roles: [operator, member, viewer, agent]
      responses: *fileResponses
  /api/waits/{id}/deliveries/{channel}/retry:
    parameters: [*id, {name: channel, in: path, required: true, schema: *text}]
    post:
      operationId: retryDelivery
      summary: Try a failed delivery again now
      x-roles: [operator, member]
      responses:
        "200": *reDone
        default: *reError
  /api/presence:
    get:
      operationId: holdSession
      summary: Keep a session alive for as long as this connection is open
      x-roles: [operator, member, agent]
      parameters:
        - {$ref: "#/components/parameters/sessionId"}
      responses:
        "200": &reStream {$ref: "#/components/responses/Stream"}
        default: *reError
  /api/notifications:
    post:
      operationId: notify
      summary: Tell people something, and wait for nothing
      x-roles: [operator, member, agent]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [message]
              properties:
                <<: *origin
                message: *text
                title: *label
                undeliveredAnswer: {type: string, description: "The id of a wait of this key's whose answer did not reach the agent. Whoever gave that answer is told too."}
          multipart/form-data: *withFiles
      responses:
        "201":
          description: It is stored.
          content:
            application/json:
              schema:
                type: object
                required: [ok, id]
                properties:
                  ok: *flag
                  id: *text
        default: *reError
  /api/threads:
    post:
      operationId: openThread
      summary: Open a titled thread for several questions
      x-roles: [operator, member, agent]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [title]
              properties:
                <<: *origin
                title: *text
      responses:
        "201": &reThread {$ref: "#/components/responses/Thread"}
        default: *reError
  /api/threads/{id}:
    parameters: [*id]
    get:
      operationId: getThread
      summary: Read an open thread
      x-roles: [operator, member, agent]
      responses:
        "200": *reThread
        default: *reError
    delete:
      operationId: closeThread
      summary: Close a thread, and cancel its open waits
      x-roles: [operator, member, agent]
      responses:
        "200": *reDone
        default: *reError
  /api/agents:
    get:
      operationId: listAgents
      summary: List the live agents by name, and then those that have gone within the hour
      x-roles: [operator, member, viewer]
      responses:
        "200":
          description: The agents.
          content: {application/json: {schema: {type: object, required: [agents], properties: {agents: {type: array, items: *agent}}}}}
        default: *reError
  /api/agents/{id}:
    parameters: [*id]
    get:
      operationId: getAgent
      summary: Read one agent, live or gone
      x-roles: [operator, member, viewer]
      responses:
        "200": {$ref: "#/components/responses/Agent"}
        default: *reError
  /api/agents/{id}/name:
    parameters: [*id]
    post:
      operationId: renameAgent
      summary: Give an agent a name that no other live agent has
      x-roles: [operator, member]
      requestBody:
        required: true
        content: {application/json: {schema: {type: object, required: [name], properties: {name: {type: string, maxLength: 60}}}}}
      responses:
        "200": {$ref: "#/components/responses/Agent"}
        default: *reError
  /api/agents/{id}/messages:
    parameters: [*id]
    get:
      operationId: listMessages
      summary: List an agent's messages, and what became of each
      x-roles: [operator, member, viewer]
      responses:
        "200": {$ref: "#/components/responses/Messages"}
        default: *reError
    post:
      operationId: sendMessage
      summary: Send an agent a message
      x-roles: [operator, member]
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/NewMessage"}}
          multipart/form-data: *withFiles
      responses:
        "201": {$ref: "#/components/responses/Sent"}
        default: *reError
  /api/agents/{id}/messages/{message}/files/{file}:
    parameters: [*id, {name: message, in: path, required: true, schema: *text}, *file]
    get:
      operationId: getMessageFile
      summary: Fetch a file that was sent with a message
      x-roles: [operator, member, viewer, agent]
      responses: *fileResponses
  /api/agents/{id}/interrupt:
    parameters: [*id]
    post:
      operationId: interruptAgent
      summary: Stop an agent at its next step
      x-roles: [operator, member]
      responses:
        "201": {$ref: "#/components/responses/Sent"}
        default: *reError
  /api/grants:
    get:
      operationId: listGrants
      summary: List what the live agents are allowed for their sessions
      x-roles: [operator, member, viewer]
      responses:
        "200":
          description: The grants. Each has the id of the wait that it was given on.
          content:
            application/json:
              schema:
                type: object
                required: [grants]
                properties:
                  grants:
                    type: array
                    items:
                      type: object
                      required: [id, agent, scope, by, via, at]
                      properties:
                        id: *text
                        agent: {type: object, properties: {id: *text, name: *text}}
                        scope: *scope
                        by: *text
                        via: *text
                        at: {type: integer}
        default: *reError
  /api/grants/{id}/revoke:
    parameters: [*id]
    post:
      operationId: revokeGrant
      summary: End a grant, so that its agent is asked again
      x-roles: [operator, member]
      responses:
        "200": *reDone
        default: *reError
  /api/agent/report:
    post:
      operationId: reportAgent
      summary: Say what the caller's own agent is doing. With a sessionId, it has gone once that session's /api/presence closes
      x-roles: [operator, member, agent]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [conversation, state]
              properties:
                <<: *origin
                state: *agentState
                task: {type: string, description: Empty leaves the last one.}
                lastMessage: {type: string, description: Empty leaves the last one.}
                wakes: *flag
      responses:
        "200": {$ref: "#/components/responses/Agent"}
        default: *reError
  /api/agent/messages/peek:
    post:
      operationId: peekMessages
      summary: Read the messages that the caller's own agent could take
      x-roles: [operator, member, agent]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                <<: *origin
                waitSeconds: {type: number, description: How long to wait for a message whose seq is above after. At most 3600.}
                after: *count
      responses:
        "200": {$ref: "#/components/responses/Messages"}
        default: *reError
  /api/agent/messages/take:
    post:
      operationId: takeMessages
      summary: Claim the queued messages of the caller's own agent. Those not settled in 20 seconds are queued again
      x-roles: [operator, member, agent]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [claim]
              properties:
                <<: *origin
                claim: {<<: *label, description: New for each take. After a lost reply the same one gets the same messages.}
      responses:
        "200": {$ref: "#/components/responses/Messages"}
        default: *reError
  /api/agent/messages/settle:
    post:
      operationId: settleMessages
      summary: Say what became of messages that were taken
      x-roles: [operator, member, agent]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [state]
              properties:
                <<: *origin
                state: {<<: *messageState, description: queued gives back all that claim took. The others apply to ids.}
                ids: *texts
                claim: *label
                reason: {type: string, description: Why they are undeliverable.}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: *reError
  /api/history:
    get:
      operationId: listHistory
      summary: Search the closed waits, newest first
      x-roles: [operator, member, viewer]
      parameters:
        - {name: limit, in: query, schema: {type: integer, default: 100}, description: "Brought into 1 to 1000."}
        - {$ref: "#/components/parameters/offset"}
        - {name: session, in: query, schema: *text, description: "The whole of a session's id."}
        - {name: sessionId, in: query, schema: *text, description: "Any part of one."}
        - {name: credential, in: query, schema: *credential}
        - {name: resolution, in: query, schema: *resolution}
        - {name: q, in: query, schema: *text, description: "Words and quoted phrases that must all match, in any letter case. One that follows `project:`, `agent:` or `by:` is looked for there."}
        - {name: exactTotal, in: query, schema: {type: boolean, default: true}, description: "With false, the search may stop once it has the page."}
      responses:
        "200":
          description: A page of them.
          content:
            application/json:
              schema:
                type: object
                required: [count, total, history, pagination]
                properties:
                  count: *count
                  total: *count
                  exactTotal: {type: boolean, description: "Sent when asked with false. If it is false, more than `total` may match."}
                  history: *waits
                  maxStored: {type: integer, description: Always 0. History is bounded by age.}
                  pagination: &page {$ref: "#/components/schemas/Page"}
                  filters:
                    type: object
                    properties: {limit: *count, offset: *count, sessionId: *optional, resolution: *optional, q: *optional}
        default: *reError
  /api/history/timeline:
    get:
      operationId: getTimeline
      summary: List a session's closed waits, oldest first
      x-roles: [operator, member, viewer]
      parameters:
        - {$ref: "#/components/parameters/sessionId"}
        - {name: credential, in: query, description: "Whose session. Without it, the latest to have used the id.", schema: *credential}
        - {name: limit, in: query, description: "How many of the newest to give, at most 1000. Without it, all.", schema: {type: integer}}
        - {name: offset, in: query, description: How many of the newest to pass over., schema: {type: integer}}
      responses:
        "200":
          description: The waits. With a limit, total is how many the session has.
          content:
            application/json:
              schema:
                type: object
                required: [sessionId, count, timeline]
                properties:
                  sessionId: *text
                  count: *count
                  total: *count
                  timeline: *waits
        default: *reError
  /api/sessions:
    get:
      operationId: listSessions
      summary: List the sessions, the most recently active first
      x-roles: [operator, member, viewer]
      responses:
        "200":
          description: Those with a name, an open wait or one of the 1,000 latest closed ones.
          content:
            application/json:
              schema:
                type: object
                required: [sessions, count]
                properties:
                  sessions: {type: array, items: {$ref: "#/components/schemas/Session"}}
                  count: *count
                  webhookUrl: *optional
                  webhookEvents: *optional
        default: *reError
  /api/sessions/name:
    post:
      operationId: nameSession
      summary: Name a session; an empty name removes it
      x-roles: [operator, member]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [sessionId]
              properties:
                sessionId: *label
                credential: *credential
                name: *label
      responses:
        "200": *reDone
        default: *reError
  /api/events:
    get:
      operationId: listEvents
      summary: Read the event log, newest first
      x-roles: [operator, member, auditor]
      parameters:
        - {name: limit, in: query, schema: {type: integer, default: 200}, description: "Brought into 1 to 1000."}
        - {$ref: "#/components/parameters/offset"}
        - &eventType {name: type, in: query, schema: *text, description: "One type, or several with commas between them."}
        - &eventWait {name: waitId, in: query, schema: *text}
        - &eventBy {name: by, in: query, schema: *text, description: "The name of the person or key that acted."}
        - &eventChanges {name: changes, in: query, schema: *flag, description: "Only changes to people, rules, keys, channels and settings."}
        - &eventSince {name: since, in: query, schema: {type: string, format: date-time}}
        - &eventUntil {name: until, in: query, schema: {type: string, format: date-time}, description: "Leaves out this moment and later ones."}
      responses:
        "200":
          description: A page of events. typeCounts covers the latest 10,000. Beyond those, total may stop short, and exactTotal is then false.
          content:
            application/json:
              schema:
                type: object
                required: [count, total, events, pagination]
                properties:
                  enabled: *flag
                  count: *count
                  total: *count
                  exactTotal: *flag
                  events: {type: array, items: {$ref: "#/components/schemas/Event"}}
                  availableTypes: *texts
                  typeCounts: {type: object, additionalProperties: *count}
                  filters: {type: object, properties: {type: *optional}}
                  pagination: *page
        default: *reError
  /api/events/export:
    get:
      operationId: exportEvents
      summary: Stream every event that the filters select, newest first
      x-roles: [operator, member, auditor]
      parameters: [*eventType, *eventWait, *eventBy, *eventChanges, *eventSince, *eventUntil]
      responses:
        "200":
          description: JSON Lines, each an Event. If the store fails part way, the connection is broken off.
          content: {application/x-ndjson: {schema: *text}}
        default: *reError
  /api/stream:
    get:
      operationId: streamEvents
      summary: Follow events as they happen
      x-roles: [operator, member, viewer]
      responses:
        "200": *reStream
        default: *reError
  /api/settings:
    get:
      operationId: getSettings
      summary: Read the settings that change while running
      x-roles: [operator]
      responses:
        "200": &reSettings {$ref: "#/components/responses/Settings"}
        default: *reError
    post:
      operationId: changeSettings
      summary: Change any of those settings
      x-roles: [operator]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                <<: *settings
      responses:
        "200": *reSettings
        default: *reError
  /api/settings/timeouts:
    get:
      operationId: getStoredTimeouts
      summary: Read only the time-outs that an operator has set
      x-roles: [operator, member, viewer, agent]
      responses:
        "200":
          description: Each as the text that is stored.
          content:
            application/json:
              schema:
                type: object
                properties:
                  timeoutEnabled: *text
                  defaultTimeoutSeconds: *text
                  resubmitSeconds: *text
        default: *reError
  /api/away:
    get:
      operationId: getAway
      summary: Read the away switch of the key's owner, or with no owner the shared one
      x-roles: [operator, member, viewer, agent]
      parameters: [&whose {name: person, in: query, schema: *text, description: Only an operator may name another person.}]
      responses:
        "200":
          description: It is the same on every node.
          content: &away
            application/json:
              schema: {type: object, required: [away], properties: {away: *flag, person: *text}}
        default: *reError
    post:
      operationId: setAway
      summary: Turn away on or off; only an operator may name another person. A joined machine's key may also turn its owner's
      x-roles: [operator, member]
      requestBody: {required: true, content: *away}
      responses:
        "200": *reDone
        default: *reError
  /api/cover:
    get:
      operationId: getCover
      summary: Learn how the cover of the key's owner stands
      x-roles: [operator, member, agent]
      parameters: [*whose]
      responses:
        "200":
          description: A key with no owner gets only `on`, which is false.
          content:
            application/json:
              schema:
                type: object
                required: ["on"]
                properties:
                  "on": *flag
                  person: *text
                  cover: *text
                  coverAfterSeconds: *count
                  quietUntil: {type: integer, description: Set during their quiet hours. In Unix milliseconds.}
        default: *reError
    post:
      operationId: setCover
      summary: Send a person's questions to their cover too, or stop; only an operator may name another person
      x-roles: [operator, member]
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: ["on"], properties: {"on": *flag, person: *text}}
      responses:
        "200": *reDone
        default: *reError
  /api/channels:
    get:
      operationId: listChannels
      summary: List the channels and their health
      x-roles: [operator, member, viewer, agent]
      responses:
        "200":
          description: No secret is included.
          content:
            application/json:
              schema:
                type: object
                required: [channels, count]
                properties:
                  channels: {type: array, items: {$ref: "#/components/schemas/Channel"}}
                  count: *count
        default: *reError
    post:
      operationId: addChannel
      summary: Check a channel with its service, and store it; 409 if the name is taken
      x-roles: [operator]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name, keys]
              properties:
                name: *text
                keys: {type: object, additionalProperties: true, description: "Those of its config table, with type."}
      responses:
        "200": *reDone
        default: *reError
  /api/channel-types:
    get:
      operationId: listChannelTypes
      summary: List the types of channel and their keys
      x-roles: [operator]
      responses:
        "200":
          description: The types.
          content:
            application/json:
              schema:
                type: object
                required: [types]
                properties:
                  types: {type: array, items: {$ref: "#/components/schemas/ChannelType"}}
        default: *reError
  /api/channels/{name}:
    parameters: [{name: name, in: path, required: true, schema: *text}]
    get:
      operationId: getChannel
      summary: Read a stored channel's keys, less its secrets
      x-roles: [operator]
      responses:
        "200":
          description: The channel.
          content:
            application/json:
              schema:
                type: object
                required: [type, version, keys, secrets]
                properties:
                  type: *text
                  version: *text
                  keys: {type: object, additionalProperties: true}
                  secrets: {type: array, items: *text, description: The names of those that are set.}
        default: *reError
    patch:
      operationId: editChannel
      summary: Change some of a stored channel's keys; 409 if its version has moved on
      description: A null removes a key. When an address moves to another host, each secret must be given again or removed.
      x-roles: [operator]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [version, keys]
              properties:
                version: *text
                keys: {type: object, additionalProperties: true}
      responses:
        "200": *reDone
        default: *reError
    put:
      operationId: saveChannel
      summary: Add or replace a stored channel, with the keys of its config table
      x-roles: [operator]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [type]
              properties:
                type: *text
              additionalProperties: true
      responses:
        "200": *reDone
        default: *reError
    delete:
      operationId: deleteChannel
      summary: Remove a stored channel
      x-roles: [operator]
      responses:
        "200": *reDone
        default: *reError
  /api/channels/{name}/test:
    parameters: [{name: name, in: path, required: true, schema: *text}]
    post:
      operationId: testChannel
      summary: Send a test message, even in quiet hours; 502 says why it failed
      x-roles: [operator, member]
      responses:
        "200": *reDone
        default: *reError
  /api/export:
    get:
      operationId: export
      summary: Stream the waits, files, log and settings
      x-roles: [operator]
      parameters:
        - {name: since, in: query, schema: {type: string, format: date-time}, description: "Leaves out earlier events and closed waits."}
        - {name: secrets, in: query, schema: *flag, description: "Adds the stored channels and what signs the reply links."}
      responses:
        "200":
          description: JSON Lines. A whole export ends with a line that has "end".
          content: {application/x-ndjson: {schema: *text}}
        default: *reError
  /api/import:
    post:
      operationId: import
      summary: Add an export or turn-mcp-web's history file, overwriting nothing
      x-roles: [operator]
      requestBody:
        required: true
        content: {application/x-ndjson: {schema: *text}}
      responses:
        "200":
          description: What was added, and each line that could not be read.
          content: {application/json: {schema: {$ref: "#/components/schemas/ImportReport"}}}
        default: *reError
  /r/{token}/files/{file}:
    parameters: [{name: token, in: path, required: true, schema: *text}, *file]
    get:
      operationId: getFileByLink
      summary: Fetch one of a wait's files by its reply link
      x-roles: [operator, member, viewer, auditor, agent, nobody]
      security: []
      responses: *fileResponses
  /r/{token}:
    parameters: [{name: token, in: path, required: true, schema: *text}]
    get:
      operationId: showReplyPage
      summary: Show the page of a reply link; it changes nothing
      x-roles: [operator, member, viewer, auditor, agent, nobody]
      security: []
      parameters: [{name: seen, in: query, schema: *text, description: "The data-state of a page that the caller has."}]
      responses:
        "200":
          description: The question, or how it ended.
          content: {text/html: {schema: *text}}
        "204":
          description: The page that was seen is still up to date.
        "404":
          description: The link is wrong, or past retention.
          content: {text/html: {schema: *text}}
        default: *reError
    post:
      operationId: respondByLink
      summary: Answer by a reply link, from any origin
      description: A JSON body may also use the fields of a result, which are answer, approved, selected and note.
      x-roles: [operator, member, viewer, auditor, agent, nobody]
      security: []
      requestBody: {$ref: "#/components/requestBodies/Answer"}
      responses:
        "200": *reAccepted
        "303":
          description: A browser's form is sent on to the page.
        default: *reError
  /healthz:
    get:
      operationId: getHealth
      summary: Check the server and its store
      x-roles: [operator, member, viewer, auditor, agent, nobody]
      security: []
      responses:
        "200":
          description: Both work.
          content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}
        "503":
          description: The store is unavailable.
          content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}
        default: *reError
  /metrics:
    get:
      operationId: getMetrics
      summary: Scrape the metrics
      x-roles: [operator, viewer]
      responses:
        "200": &reMetrics {$ref: "#/components/responses/Metrics"}
        default: *reError
  /api/system/metrics:
    get:
      operationId: getSystemMetrics
      summary: Scrape the same metrics at ai-intervention-agent's path
      x-roles: [operator, viewer]
      responses:
        "200": *reMetrics
        default: *reError
  /api/public-config:
    get:
      operationId: getPublicConfig
      summary: Read what a client needs before it has a key
      x-roles: [operator, member, viewer, auditor, agent, nobody]
      security: []
      responses:
        "200":
          description: The settings.
          content:
            application/json:
              schema:
                type: object
                required: [requireApiKey, mcpPath]
                properties:
                  <<: *access
                  mcpPath: *text
                  eventLogEnabled: *flag
                  waitHistoryMaxItems: *count
                  timeoutEnabled: *flag
                  defaultTimeoutSeconds: *count
        default: *reError
  /api/auth-check:
    get:
      operationId: checkKey
      summary: Learn a key's role
      x-roles: [operator, member, viewer, auditor, agent]
      responses:
        "200":
          description: The role.
          content:
            application/json:
              schema:
                type: object
                required: [role]
                properties:
                  role: {type: string, enum: [operator, member, viewer, auditor, agent]}
                  person: {type: string, description: Set for a person's own key.}
                  owner: {type: string, description: Set for an agent's key that has an owner.}
        default: *reError
  /api/server:
    get:
      operationId: getServer
      summary: Describe this node
      x-roles: [operator, member, viewer, auditor, agent]
      responses:
        "200":
          description: The node.
          content:
            application/json:
              schema:
                type: object
                required: [version, pid, startedAt, store]
                properties:
                  version: *text
                  pid: *count
                  startedAt: *time
                  store: {type: string, enum: [embedded, redis]}
                  publicUrl: *text
                  configError: {type: string, description: Why the latest edit of the config is not in force.}
        default: *reError
  /api/people:
    get:
      operationId: listPeople
      summary: List the people, from the config and the store
      x-roles: [operator, member, viewer]
      responses:
        "200":
          description: By name.
          content:
            application/json:
              schema:
                type: object
                required: [people, count]
                properties:
                  people: {type: array, items: *personRef}
                  count: *count
                  warnings: {type: array, items: *text, description: Where the config still counts on someone who has been removed.}
        default: *reError
    post:
      operationId: addPerson
      summary: Add a person, with a key, a pairing code and an invitation for a machine
      x-roles: [operator]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                <<: *personSettings
                name: *text
                chat: &personChat {type: string, description: A channel that is already their private chat.}
                returning: {type: boolean, description: "They had the name before. Without it such a name gets 409 `name-was-used`."}
      responses:
        "201": &rePerson
          description: The person as they now stand.
          content: {application/json: {schema: {$ref: "#/components/schemas/PersonReply"}}}
        default: *reError
  /api/people/{name}:
    parameters: &personName [{name: name, in: path, required: true, schema: *text}]
    patch:
      operationId: changePerson
      summary: Change what is given; an empty text clears. A member changes only their own quiet hours, zone and cover
      x-roles: [operator, member]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                <<: *personSettings
                chat: *personChat
      responses:
        "200": *rePerson
        default: *reError
    delete:
      operationId: removePerson
      summary: Remove a stored person with their keys and channels, and cancel their open waits
      x-roles: [operator]
      responses:
        "200":
          description: Done.
          content: {application/json: {schema: {type: object, required: [ok, notes], properties: {ok: *flag, notes: *personNotes}}}}
        default: *reError
  /api/people/{name}/pairing:
    parameters: *personName
    post:
      operationId: pairPerson
      summary: Make a pairing code, which ends the person's earlier one
      x-roles: [operator]
      responses:
        "201": *rePerson
        default: *reError
  /api/keys:
    get:
      operationId: listKeys
      summary: List the keys, without their secrets. A member gets their own
      x-roles: [operator, member]
      responses:
        "200":
          description: The config's keys, named by their settings, and then the stored ones.
          content:
            application/json:
              schema:
                type: object
                required: [keys]
                properties:
                  keys: {type: array, items: &keyRef {$ref: "#/components/schemas/Key"}}
        default: *reError
    post:
      operationId: addKey
      summary: Make a stored key. A member makes only their own
      x-roles: [operator, member]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties:
                name: *text
                kind: {type: string, enum: [machine, person], default: machine}
                owner: &keyOwner {type: string, description: Defaults to the caller's person.}
                project: &keyProject {type: string, description: The only project that the key asks for.}
      responses:
        "201":
          description: The key. Its secret cannot be had again.
          content: {application/json: {schema: {type: object, required: [key, secret], properties: {key: *keyRef, secret: *text}}}}
        default: *reError
  /api/keys/{name}:
    parameters: [{name: name, in: path, required: true, schema: *text}]
    delete:
      operationId: revokeKey
      summary: Revoke a stored key on every node at once, and cancel its open waits. A machine's key may also revoke itself
      x-roles: [operator, member]
      responses:
        "200": *reDone
        default: *reError
  /api/invites:
    post:
      operationId: invite
      summary: Make a code with which one machine can join
      x-roles: [operator, member]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                name: {type: string, description: Defaults to the owner's and the machine's.}
                owner: *keyOwner
                project: *keyProject
                expiresInSeconds: {type: integer, default: 3600, maximum: 604800}
      responses:
        "201":
          description: The invitation.
          content: {application/json: {schema: {$ref: "#/components/schemas/Invite"}}}
        default: *reError
  /api/join:
    post:
      operationId: join
      summary: Spend a code on a machine's key. The same request is safe to repeat
      x-roles: [operator, member, viewer, auditor, agent, nobody]
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [code, keyHash]
              properties:
                code: *text
                keyHash: {type: string, description: 'The SHA-256, in hex, of a key that the machine has made: "abk_" and at least 128 random bits.'}
                host: *text
      responses:
        "200":
          description: The key.
          content: {application/json: {schema: {type: object, required: [key], properties: {key: *keyRef}}}}
        default: *reError
  /api/server/stop:
    post:
      operationId: stopServer
      summary: Stop this node, from its own machine only; open waits are kept
      x-roles: [operator]
      responses:
        "200": *reDone
        default: *reError
  /api/openapi.json:
    get:
      operationId: getOpenAPI
      summary: Read this description
      x-roles: [operator, member, viewer, auditor, agent, nobody]
      security: []
      responses:
        "200":
          description: OpenAPI 3.0.
          content: {application/json: {schema: {type: object, additionalProperties: true}}}
        default: *reError
