# Served as /openapi.json. The tests hold it to the routes, and every answer that they get to it.
openapi: 3.1.0
info:
  title: Segno
  description: >-
    Send messages to processes, start instances, and look after them. What is accepted is stored before it is answered.
    Numbers keep all their digits. Inside a JSON body, an XML value is a string.
security: [{bearer: []}, {basic: []}, {}]

# Only for the anchors; it is not served.
shared:
  - &errors
    "401": {$ref: "#/components/responses/Unauthorized"}
    "403": {$ref: "#/components/responses/Forbidden"}
    "500": {$ref: "#/components/responses/Internal"}
  - &v1errors
    <<: *errors
    "400": {$ref: "#/components/responses/BadRequest"}
    "503": {$ref: "#/components/responses/Unavailable"}
  - &lookupErrors
    <<: *v1errors
    "404": {$ref: "#/components/responses/NotFound"}
  - &changeErrors
    <<: *lookupErrors
    "409": {$ref: "#/components/responses/Conflict"}
  - &bodyErrors
    "413": {$ref: "#/components/responses/TooLarge"}
    "415": {$ref: "#/components/responses/Compressed"}
  - &error {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
  - &instance {application/json: {schema: {$ref: "#/components/schemas/Instance"}}}
  - &receipt {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}
  - &anything {application/json: {schema: {}}, application/xml: {}}
  - &ids
    Segno-Message: {description: The id of the message., schema: {type: string}}
    Segno-Instance: {description: "The id of its instance, if it has one.", schema: {type: string}}
  - &retry
    Retry-After: {description: The seconds after which to try again., schema: {type: integer}}
  - &replies
    "200": {description: The reply itself., headers: *ids, content: *anything}
    "422":
      description: The reply is a fault.
      headers: *ids
      content: {application/json: {schema: {$ref: "#/components/schemas/Fault"}}}
    "504":
      description: "timeout: the request is accepted and still runs. The error's id is the message's."
      headers: {<<: *ids, Location: {description: Where to fetch the reply. The send token gets none., schema: {type: string}}}
      content: *error
  - &id {name: id, in: path, required: true, schema: {type: string}}
  - &process {name: process, in: path, required: true, schema: {type: string}}
  - &service {name: service, in: path, required: true, description: One of the process's services., schema: {type: string}}
  - &to {name: instance, in: query, description: The id of the instance that it is for., schema: {type: string, minLength: 1}}
  - &envelope {text/xml: {}, application/soap+xml: {}}
  - &ofProcess {name: process, in: query, description: Only those of this process., schema: {type: string}}
  - &limit {name: limit, in: query, description: The most that a page has. More than 1000 counts as 1000., schema: {type: integer, minimum: 1, default: 100}}
  - &after {name: after, in: query, description: The next of the page before., schema: {type: string}}
  - &replyWait {name: wait, in: query, description: "How long to wait for a request's reply, such as 500ms.", schema: {type: string, default: 30s}}
  - &endWait {name: wait, in: query, description: "How long to wait for the instance to end or be suspended, such as 30s.", schema: {type: string, default: 0s}}
  - &key
    name: Idempotency-Key
    in: header
    description: If one with this key was accepted for this process and operation in the last 7 days, the answer is that one's and nothing more is done.
    schema: {type: string}
  - &traceparent {name: traceparent, in: header, description: "W3C trace context, passed on to the calls that follow.", schema: {type: string}}
  - &tracestate {name: tracestate, in: header, description: Passed on with traceparent., schema: {type: string}}
  - &body {description: "XML if the Content-Type says so, otherwise JSON. An empty body is null.", content: *anything}
  - &command
    tags: [instances]
    parameters: [*id, *endWait]
    responses: {<<: *changeErrors, "200": {description: The instance after the command., content: *instance}}
  - &retryBody
    content:
      application/json:
        schema:
          type: object
          additionalProperties: false
          properties: {variables: {type: object, description: "Values to set first, by a variable's name or a target as in an assign."}}
  - &skipBody
    description: A body of XML is itself the result.
    content:
      application/json: {schema: {type: object, additionalProperties: false, properties: {with: {description: It stands in for the activity's result.}}}}
      application/xml: {}
  - &repair
    <<: *command
    responses: {<<: [*changeErrors, *bodyErrors], "200": {description: The instance after the command., content: *instance}}
  - &ofStatus {name: status, in: query, schema: {$ref: "#/components/schemas/Status"}}
  - &ofKey {name: key, in: query, description: "A correlation key that they hold or have held: 4711, or byOrder=4711, with commas between parts.", schema: {type: string}}
  - &ofFault {name: fault, in: query, description: The name of the fault that has ended or suspended them., schema: {type: string}}
  - &ofParent {name: parent, in: query, description: The id of the instance that called them., schema: {type: string}}
  - &ofName {name: name, in: query, description: Only those of this name., schema: {type: string}}
  - &ofInstance {name: instance, in: query, description: Only those of the instance with this id., schema: {type: string}}
  - &commandAll
    description: >-
      At least one of process, status, key, fault and parent is required. Without a status, resume, retry, skip and fail
      select the suspended instances, and the others all that have not ended.
    tags: [instances]
    parameters:
      - *ofProcess
      - *ofStatus
      - *ofKey
      - *ofFault
      - *ofParent
      - {name: limit, in: query, description: "Stop after so many, at most 1000. Without it, all are done.", schema: {type: integer, minimum: 1}}
      - *after
      - {name: dryRun, in: query, description: "Only list those that are selected, under done.", schema: {type: boolean}}
    responses: {<<: [*v1errors, *bodyErrors], "200": {description: What each did., content: {application/json: {schema: {$ref: "#/components/schemas/Report"}}}}}
  - &task {description: The task as it now is., content: {application/json: {schema: {$ref: "#/components/schemas/Task"}}}}
  - &work {tags: [tasks], parameters: [*id], responses: {<<: [*changeErrors, *bodyErrors], "200": *task}}
  - &ofData
    name: data
    in: query
    description: "The value that the data must have. Write data.PATH for one inside it, as in data.customer.tier=gold; several must all match."
    schema: {type: string}
  - &since {name: from, in: query, description: Only those from this time or date on., schema: {type: string}}
  - &until {name: to, in: query, description: Only those before this time or date., schema: {type: string}}
  - &format {name: format, in: query, schema: {type: string, enum: [json, csv], default: json}}
  - &names {type: array, items: {type: string}}
  - &time {type: string, format: date-time}
  - &next {type: string, description: The after of the next page. It is absent on the last.}
  - &place
    activity: {type: string, description: "The activity's label, such as invoke stock.reserve."}
    file: {type: string}
    line: {type: integer}
    column: {type: integer}
  - &summary
    id: {type: string}
    process: {type: string}
    version: {type: string}
    status: {$ref: "#/components/schemas/Status"}
    started: *time
    ended: *time
    reason: {type: string, description: Why it is suspended.}
    parent: {type: string, description: The id of the instance that called it.}
    owes: {type: boolean, description: It has sends that are not delivered.}

paths:
  /:
    get:
      operationId: index
      summary: The program's version, and where things are
      description: Unless Accept has application/json, the answer is the web monitor instead, which needs no token.
      tags: [server]
      responses:
        <<: *errors
        "200": {description: The index., content: {application/json: {schema: {$ref: "#/components/schemas/Index"}}}}
  /healthz:
    get:
      operationId: health
      summary: Whether the server is ready
      tags: [server]
      security: []
      responses:
        "200": {description: It is ready., content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}}
        "403": {$ref: "#/components/responses/Forbidden"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /metrics:
    get:
      operationId: metrics
      summary: Metrics for Prometheus
      tags: [server]
      responses: {<<: *errors, "200": {description: The metrics., content: {text/plain: {schema: {type: string}}}}}
  /openapi.json:
    get:
      operationId: openAPI
      summary: This document
      tags: [server]
      responses: {<<: *errors, "200": {description: The document., content: {application/json: {schema: {type: object}}}}}

  /v1/processes:
    get:
      operationId: listProcesses
      summary: List the processes that are served or have instances
      tags: [processes]
      responses:
        <<: *v1errors
        "200": {description: All of them., content: {application/json: {schema: {$ref: "#/components/schemas/Processes"}}}}
  /v1/processes/{process}:
    get:
      operationId: getProcess
      summary: Show a process's versions, operations and counts
      tags: [processes]
      parameters: [*process]
      responses:
        <<: *lookupErrors
        "200": {description: The process., content: {application/json: {schema: {$ref: "#/components/schemas/Process"}}}}
  /v1/processes/{process}/operations/{operation}:
    post:
      operationId: send
      summary: Send a message
      description: The send token admits to it. A refusal is 400 invalidMessage, 404 noInstance or 409 duplicate.
      tags: [messages]
      parameters:
        - *process
        - {name: operation, in: path, required: true, schema: {type: string}}
        - *to
        - *replyWait
        - *key
        - *traceparent
        - *tracestate
      requestBody: *body
      responses:
        <<: [*changeErrors, *bodyErrors, *replies]
        "202": {description: The one-way message is stored., headers: *ids, content: *receipt}
        "429": {description: "tooManyHeld: the operation has as many messages held as it may.", headers: *retry, content: *error}
  /v1/processes/{process}/instances:
    post:
      operationId: start
      summary: Start an instance, with the body as its input
      description: A process that is started by a message answers 409. A microflow is answered only when it has ended.
      tags: [instances]
      parameters: [*process, *endWait, *key, *traceparent, *tracestate]
      requestBody: *body
      responses:
        <<: [*changeErrors, *bodyErrors]
        "504": {description: "timeout: a microflow has not ended within the wait.", content: *error}
        "201":
          description: The instance, whatever its status, or what a repeat learns of one that is no longer kept.
          headers: {Location: {description: The path of an instance that is kept., schema: {type: string}}}
          content: {application/json: {schema: {oneOf: [{$ref: "#/components/schemas/Instance"}, {$ref: "#/components/schemas/Purged"}]}}}

  /soap/{process}/{service}:
    post:
      operationId: soap
      summary: Send a message by SOAP 1.1 or 1.2
      description: The send token admits to it. With no Idempotency-Key, a wsa:MessageID serves as one. Every error but 401 and 403 is a SOAP fault.
      tags: [soap]
      parameters: [*process, *service, *to, *replyWait, *key, *traceparent, *tracestate]
      requestBody: {required: true, content: *envelope}
      responses:
        <<: *errors
        "200": {description: The reply., headers: *ids, content: *envelope}
        "202": {description: The one-way message is stored., headers: *ids}
        "400": {description: A Sender fault of SOAP 1.2., content: *envelope}
        "404": {description: There is no such process or service., content: *envelope}
        "413": {description: The body is past the limit., content: *envelope}
        "415": {description: The body is compressed or has attachments., content: *envelope}
        "429": {description: The operation has as many messages held as it may., headers: *retry, content: *envelope}
        "500": {description: Any other fault., headers: *ids, content: *envelope}
        "503": {description: "The store is failing, or the server is shutting down.", headers: *retry, content: *envelope}
        "504": {description: The request is accepted and still runs., headers: *ids, content: *envelope}
    get:
      operationId: wsdl
      summary: A service's WSDL, or a file that it imports
      description: The send token admits to it.
      tags: [soap]
      parameters:
        - *process
        - *service
        - {name: wsdl, in: query, required: true, allowEmptyValue: true, description: "Empty, or the number that an import gives.", schema: {type: string}}
        - {name: instance, in: query, description: The id of an instance to put in the service's address., schema: {type: string}}
      responses: {<<: *lookupErrors, "200": {description: The file., content: {text/xml: {}}}}

  /v1/instances:
    get:
      operationId: listInstances
      summary: List instances in the order in which they started
      tags: [instances]
      parameters: [*ofProcess, *ofStatus, *ofKey, *ofFault, *ofParent, *limit, *after]
      responses:
        <<: *v1errors
        "200": {description: A page., content: {application/json: {schema: {$ref: "#/components/schemas/Instances"}}}}
  /v1/instances/{id}:
    get:
      operationId: getInstance
      summary: Show an instance
      tags: [instances]
      parameters: [*id, *endWait]
      responses: {<<: *lookupErrors, "200": {description: The instance., content: *instance}}
  /v1/instances/{id}/history:
    get:
      operationId: getHistory
      summary: List what happened to an instance, oldest first
      tags: [instances]
      parameters: [*id, *limit, *after]
      responses:
        <<: *lookupErrors
        "200": {description: A page., content: {application/json: {schema: {$ref: "#/components/schemas/History"}}}}
  /v1/instances/{id}/suspend:
    post: {<<: *command, operationId: suspend, summary: Stop an instance where it is}
  /v1/instances/{id}/resume:
    post: {<<: *command, operationId: resume, summary: Let a suspended instance go on}
  /v1/instances/{id}/cancel:
    post: {<<: *command, operationId: cancel, summary: End an instance by its termination and compensation handlers}
  /v1/instances/{id}/terminate:
    post: {<<: *command, operationId: terminate, summary: End an instance at once and run nothing}
  /v1/instances/{id}/retry:
    post: {<<: *repair, requestBody: *retryBody, operationId: retry, summary: Run again the failed activity at which an instance is suspended}
  /v1/instances/{id}/skip:
    post: {<<: *repair, requestBody: *skipBody, operationId: skip, summary: Go on as if the failed activity had completed}
  /v1/instances/{id}/fail:
    post: {<<: *command, operationId: fail, summary: Let the fault at which an instance is suspended go on its way}
  /v1/instances/suspend:
    post: {<<: *commandAll, operationId: suspendAll, summary: Suspend the instances that a filter selects}
  /v1/instances/resume:
    post: {<<: *commandAll, operationId: resumeAll, summary: Resume the instances that a filter selects}
  /v1/instances/cancel:
    post: {<<: *commandAll, operationId: cancelAll, summary: Cancel the instances that a filter selects}
  /v1/instances/terminate:
    post: {<<: *commandAll, operationId: terminateAll, summary: Terminate the instances that a filter selects}
  /v1/instances/retry:
    post: {<<: *commandAll, requestBody: *retryBody, operationId: retryAll, summary: Retry the instances that a filter selects}
  /v1/instances/skip:
    post: {<<: *commandAll, requestBody: *skipBody, operationId: skipAll, summary: Skip the instances that a filter selects}
  /v1/instances/fail:
    post: {<<: *commandAll, operationId: failAll, summary: Fail the instances that a filter selects}

  /v1/messages:
    get:
      operationId: listMessages
      summary: List messages in the order of their arrival
      description: A page of large messages may be shorter than the limit.
      tags: [messages]
      parameters: [*ofProcess, {name: fate, in: query, schema: {$ref: "#/components/schemas/Fate"}}, *limit, *after]
      responses:
        <<: *v1errors
        "200": {description: A page., content: {application/json: {schema: {$ref: "#/components/schemas/Messages"}}}}
  /v1/messages/{id}:
    get:
      operationId: getMessage
      summary: Show a message and its fate
      tags: [messages]
      parameters: [*id]
      responses:
        <<: *lookupErrors
        "200": {description: The message., content: {application/json: {schema: {$ref: "#/components/schemas/Message"}}}}
    post:
      operationId: publish
      summary: Publish a message to every process that has an operation
      description: The send token admits to it. It waits for no reply.
      tags: [messages]
      parameters: [{name: id, in: path, required: true, description: The name of the operation., schema: {type: string}}, *key, *traceparent, *tracestate]
      requestBody: *body
      responses:
        <<: [*v1errors, *bodyErrors]
        "202": {description: It is stored for all that subscribe., content: {application/json: {schema: {$ref: "#/components/schemas/Publication"}}}}
        "429": {description: "tooManyHeld: one of them has as many messages held as it may, so none has this one.", headers: *retry, content: *error}
        "504": {description: "timeout: the server is stopping, and a microflow that took it has not ended.", content: *error}
  /v1/messages/{id}/reply:
    get:
      operationId: getReply
      summary: Wait for the reply to a request that was sent before
      description: The answer is the one that sending it gets. A one-way message answers 409.
      tags: [messages]
      parameters: [*id, *replyWait]
      responses: {<<: [*changeErrors, *replies]}
  /v1/messages/{id}/resend:
    post:
      operationId: resend
      summary: Send a dead message again
      description: If it would be refused it stays dead, and the answer is that refusal.
      tags: [messages]
      parameters: [*id]
      responses: {<<: *changeErrors, "202": {description: It is on its way under the same id., content: *receipt}}

  /v1/me:
    get:
      operationId: me
      summary: Whom the token stands for
      tags: [tasks]
      responses: {<<: *v1errors, "200": {description: A person or an operator., content: {application/json: {schema: {$ref: "#/components/schemas/Me"}}}}}
  /v1/tasks:
    get:
      operationId: listTasks
      summary: List a person's tasks, or for an operator everybody's
      tags: [tasks]
      parameters:
        - *ofProcess
        - *ofName
        - *ofInstance
        - name: status
          in: query
          description: pending is open or claimed.
          schema: {type: string, enum: [pending, all, open, claimed, completed, expired, withdrawn], default: pending}
        - {name: assignee, in: query, description: Only those that this person has claimed or completed., schema: {type: string}}
        - *limit
        - *after
      responses: {<<: *v1errors, "200": {description: A page., content: {application/json: {schema: {$ref: "#/components/schemas/Tasks"}}}}}
  /v1/tasks/{id}:
    get:
      operationId: getTask
      summary: Show a task, with its schema
      description: A task that is not for the person is 404, here and below.
      tags: [tasks]
      parameters: [*id]
      responses: {<<: *lookupErrors, "200": *task}
  /v1/tasks/{id}/claim:
    post: {<<: *work, operationId: claimTask, summary: Reserve a task for the token's person}
  /v1/tasks/{id}/release:
    post: {<<: *work, operationId: releaseTask, summary: "Give a claimed task back, as its assignee or an operator"}
  /v1/tasks/{id}/complete:
    post: {<<: *work, requestBody: *body, operationId: completeTask, summary: "Complete a task as the token's person, with the body as its data"}

  /v1/milestones:
    get:
      operationId: listMilestones
      summary: Search milestones, oldest first
      description: CSV has all that match unless there is a limit, and a column for each path in their data.
      tags: [milestones]
      parameters: [*ofProcess, *ofName, *ofInstance, *ofData, *since, *until, *format, *limit, *after]
      responses:
        <<: *v1errors
        "200": {description: A page., content: {application/json: {schema: {$ref: "#/components/schemas/Milestones"}}, text/csv: {}}}
  /v1/milestones/counts:
    get:
      operationId: countMilestones
      summary: Count milestones by process and name
      tags: [milestones]
      parameters: [*ofProcess, *ofName, *ofInstance, *ofData, *since, *until, *format]
      responses:
        <<: *v1errors
        "200": {description: The counts., content: {application/json: {schema: {$ref: "#/components/schemas/MilestoneCounts"}}, text/csv: {}}}
  /v1/milestones/durations:
    get:
      operationId: measureMilestones
      summary: Measure the time that instances took from one milestone to another
      description: The other parameters select among the first milestones.
      tags: [milestones]
      parameters:
        - {name: from, in: query, required: true, description: The name of the first., schema: {type: string}}
        - {name: to, in: query, required: true, description: The name of the second., schema: {type: string}}
        - *ofProcess
        - *ofInstance
        - *ofData
        - {<<: *since, name: since}
        - {<<: *until, name: until}
        - *format
      responses:
        <<: *v1errors
        "200": {description: The times., content: {application/json: {schema: {$ref: "#/components/schemas/Durations"}}, text/csv: {}}}

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: "SEGNO_TOKEN, SEGNO_SEND_TOKEN or a person's token. A loopback server with no token needs none."}
    basic: {type: http, scheme: basic, description: "The token as the password, with any user name."}
  responses:
    BadRequest: {description: "badRequest for a parameter, invalidMessage for a body.", content: *error}
    Unauthorized:
      description: "unauthorized: the token is missing or wrong."
      headers: {WWW-Authenticate: {schema: {type: string}}}
      content: *error
    Forbidden: {description: "forbidden: a foreign Host or Origin, or a token that does not admit to this route.", content: *error}
    NotFound: {description: "notFound for what the path names, noInstance for a refused message.", content: *error}
    Conflict: {description: "notAllowed in this status, or duplicate for a refused message.", content: *error}
    TooLarge: {description: "invalidMessage: the body is past the limit.", content: *error}
    Compressed: {description: "invalidMessage: the body has a Content-Encoding.", content: *error}
    Internal: {description: "internal: the server's log has the cause.", content: *error}
    Unavailable: {description: "unavailable: the store is failing, or the server is shutting down.", headers: *retry, content: *error}
  schemas:
    Error:
      type: object
      required: [error, message]
      properties:
        error:
          type: string
          enum: [badRequest, invalidMessage, unauthorized, forbidden, notFound, noInstance, methodNotAllowed, duplicate, notAllowed, tooManyHeld, internal, unavailable, timeout]
        message: {type: string}
        id: {type: string, description: The id of a request that was accepted and has had no reply.}
    Fault:
      type: object
      required: [fault, message, data]
      properties: {fault: {type: string}, message: {type: string}, data: {}}
    Health:
      type: object
      required: [status]
      properties: {status: {const: ready}}
    Index:
      type: object
      required: [name, version, links]
      properties: {name: {type: string}, version: {type: string}, links: {type: object, additionalProperties: {type: string}}}
    Status: {type: string, enum: [running, waiting, suspended, completed, faulted, exited, cancelled, terminated]}
    Fate: {type: string, enum: [consumed, held, dead, refused, ignored]}
    Counts:
      type: object
      description: The number of instances in each status.
      propertyNames: {$ref: "#/components/schemas/Status"}
      additionalProperties: {type: integer}
    Processes:
      type: object
      required: [processes]
      properties: {processes: {type: array, items: {$ref: "#/components/schemas/Process"}}}
    Process:
      type: object
      required: [name, startsByMessage, versions, operations, counts]
      properties:
        name: {type: string}
        description: {type: string}
        version: {type: string, description: The one that new instances start on.}
        ownVersion: {type: string, description: "That of this node's file, if new instances get another node's."}
        removed: {type: boolean, description: "It is no longer served, and still has instances."}
        startsByMessage: {type: boolean}
        versions: {type: array, items: {$ref: "#/components/schemas/Version"}}
        operations: {type: array, items: {$ref: "#/components/schemas/Operation"}}
        counts: {$ref: "#/components/schemas/Counts"}
    Version:
      type: object
      required: [version, current, counts]
      properties: {version: {type: string}, current: {type: boolean}, counts: {$ref: "#/components/schemas/Counts"}}
    Operation:
      type: object
      required: [name, request, starts]
      properties:
        name: {type: string}
        request: {type: boolean, description: The sender gets a reply.}
        starts: {type: boolean, description: It can start an instance.}
    Instances:
      type: object
      required: [instances]
      properties: {instances: {type: array, items: {$ref: "#/components/schemas/Summary"}}, next: *next}
    Summary:
      type: object
      required: [id, process, version, status, started]
      properties: *summary
    Instance:
      type: object
      required: [id, process, version, status, started, output, fault, variables, waitingFor, keys, children]
      properties:
        <<: *summary
        output: {}
        fault: {type: [string, "null"], description: "The name of the fault that ended it, or at which it is suspended."}
        faultMessage: {type: string}
        faultData: {}
        variables: {type: object}
        waitingFor: {type: array, maxItems: 100, items: {$ref: "#/components/schemas/Wait"}}
        keys: {type: array, items: {$ref: "#/components/schemas/Key"}}
        children: {type: array, maxItems: 100, items: {$ref: "#/components/schemas/Summary"}}
        microflow: {type: boolean, description: "It is not stored, so this is all that will be known of it."}
    Purged:
      type: object
      required: [id, process, status]
      properties: {id: {type: string}, process: {type: string}, status: {type: string, enum: [purged]}}
    Key:
      type: object
      required: [key, held]
      properties: {key: {type: string, examples: [byOrder=4711]}, held: {type: boolean}}
    Wait:
      type: object
      required: [kind, text]
      properties:
        <<: *place
        kind: {type: string, enum: [message, answer, time, task, instance, delivery]}
        text: {type: string, examples: [the message pay with the key byOrder=4711]}
        operation: {type: string}
        keys: {type: array, items: {type: string}, description: The message must have all of these.}
        byAddress: {type: boolean, description: The message must be sent to the instance's id.}
        task: {type: string, description: The id of a task.}
        instance: {type: string, description: The id of a called instance.}
        call: {type: string, examples: [stock.reserve]}
        until: *time
    History:
      type: object
      required: [entries]
      properties: {entries: {type: array, items: {$ref: "#/components/schemas/Entry"}}, next: *next}
    Entry:
      type: object
      required: [number, time, kind, trace]
      properties:
        <<: *place
        number: {type: integer, minimum: 0}
        time: *time
        kind:
          type: string
          enum: [started, completed, skipped, faulted, terminated, received, replied, called, answered, waiting, retrying, caught, compensating, logged, commanded, suspended, ended,
            sent, dead, resent, rolledBack, spawned, returned, recalled, recalling, task, decided, milestone, dropped]
        at: {type: string, description: The address that the process picked for a call.}
        text: {type: string, description: "The operation, command, reason, status, name or id, by kind."}
        value: {description: "The message, answer, time or output, by kind. It is absent if null."}
        fault: {type: string}
        faultMessage: {type: string}
        faultData: {}
        dropped: {type: integer, description: How many entries the limit on a history has removed here.}
        trace: {type: string, description: The entry as one line for people.}
        minor: {type: boolean, description: A trace reads better without it.}
    Receipt:
      type: object
      required: [message, instance, fate]
      properties: &receipted
        message: {type: string, description: Its id.}
        instance: {type: [string, "null"], description: The one that took it or that it is held for.}
        fate: {$ref: "#/components/schemas/Fate"}
    Messages:
      type: object
      required: [messages]
      properties: {messages: {type: array, items: {$ref: "#/components/schemas/Message"}}, next: *next}
    Message:
      type: object
      required: [id, process, operation, body, arrived, fate, since, instance]
      properties:
        id: {type: string}
        process: {type: string, description: It is empty for a publication that nobody took.}
        outbound: {type: boolean, description: It is a send that its instance gave up. The operation is then PARTNER.OP.}
        operation: {type: string, description: It is empty for a start that had an Idempotency-Key.}
        body: {}
        arrived: *time
        fate: {$ref: "#/components/schemas/Fate"}
        since: *time
        instance: {type: [string, "null"]}
        original: {type: string, description: "The message that it repeats, if it is ignored for that."}
        fault: {type: string, description: The name of the reason.}
        reason: {type: string, description: Why it is refused or dead.}
    Publication:
      type: object
      required: [receipts]
      properties:
        receipts: {type: array, items: {$ref: "#/components/schemas/Copy"}, description: One for each process that has the operation.}
        dead: {type: string, description: The id of the dead message that is kept if none took or held it.}
    Copy:
      type: object
      required: [process, message, instance, fate]
      properties:
        <<: *receipted
        process: {type: string}
        fault: {type: string, description: The name of the reason.}
        reason: {type: string, description: "Why it is refused, or why the microflow that took it failed."}
    Report:
      type: object
      required: [done, refused]
      properties: {done: *names, refused: {type: array, items: {$ref: "#/components/schemas/Refusal"}}, next: *next}
    Refusal:
      type: object
      required: [instance, error, message]
      properties: {instance: {type: string}, error: {type: string, enum: [notAllowed, invalidMessage]}, message: {type: string}}
    Me:
      type: object
      required: [role]
      properties: {role: {type: string, enum: [operator, person]}, name: {type: string}, groups: *names}
    Tasks:
      type: object
      required: [tasks]
      properties: {tasks: {type: array, items: {$ref: "#/components/schemas/Task"}}, next: *next}
    Task:
      type: object
      required: [id, name, status, process, instance, candidates, exclude, data, created]
      properties:
        id: {type: string}
        name: {type: string}
        status: {type: string, enum: [open, claimed, completed, expired, withdrawn]}
        process: {type: string}
        instance: {type: string}
        candidates: {<<: *names, description: "People and groups. With none, it is for anybody who is not excluded."}
        exclude: *names
        assignee: {type: string, description: Who has claimed or completed it.}
        data: {description: The task's with.}
        result: {description: "What it was completed with. Of people, only the assignee is shown it."}
        schema: {description: The JSON Schema of the result. Only getTask gives it.}
        created: *time
        due: *time
        closed: *time
    Milestones:
      type: object
      required: [milestones]
      properties: {milestones: {type: array, items: {$ref: "#/components/schemas/Milestone"}}, next: *next}
    Milestone:
      type: object
      required: [id, time, process, name, instance, data]
      properties: {id: {type: string}, time: *time, process: {type: string}, name: {type: string}, instance: {type: string}, data: {}}
    MilestoneCounts:
      type: object
      required: [counts]
      properties:
        counts:
          type: array
          items: {type: object, required: [process, name, count], properties: {process: {type: string}, name: {type: string}, count: {type: integer}}}
    Durations:
      type: object
      required: [from, to, count, pending, seconds]
      properties:
        from: {type: string}
        to: {type: string}
        count: {type: integer, description: How often an instance got from the first to the second.}
        pending: {type: integer, description: How many have reached only the first.}
        seconds:
          type: [object, "null"]
          required: [min, median, mean, p95, max]
          additionalProperties: {type: number}
        sampled: {type: boolean, description: The median and p95 are those of a random million.}
