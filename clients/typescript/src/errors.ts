/** Anything that kept a call from its answer. None of these is approval. */
export class AskbridgeError extends Error {
  override name = this.constructor.name;
  /** The wait that the error is about, once there is one. */
  waitId?: string;
}

/** Nobody answered before the deadline. */
export class Expired extends AskbridgeError {}

/** Someone closed the wait with no answer. */
export class Canceled extends AskbridgeError {}

/** The server closed the wait because its asker had gone. */
export class Interrupted extends AskbridgeError {}

/** The server, or its store, stayed away for too long. */
export class Unreachable extends AskbridgeError {}

/** The server turned a request down. */
export class Refused extends AskbridgeError {
  constructor(
    message: string,
    /** The HTTP status. */
    readonly status: number,
    /** The server's short reason, such as "busy". */
    readonly code: string,
  ) {
    super(message);
  }
}
