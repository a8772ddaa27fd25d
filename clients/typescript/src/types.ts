export interface ClientOptions {
  /** Defaults to ASKBRIDGE_URL, then http://127.0.0.1:3737. */
  url?: string;
  /** Defaults to ASKBRIDGE_AGENT_KEY, then ASKBRIDGE_API_KEY. */
  apiKey?: string;
  /** How long to look for the server before a question is stored, or to notify. The default is 10. */
  connectSeconds?: number;
}

/** A file to send: its path, or a name and its content. */
export type Attachment = string | { name: string; data: Uint8Array | string };

/** What a question and a notification have in common. */
export interface Sendable {
  /** Up to 10 files, of 50 MiB each. */
  attachments?: readonly Attachment[];
  project?: string;
  agentName?: string;
  /** Aborting rejects the call with the signal's reason, and withdraws a question. */
  signal?: AbortSignal;
}

export interface Notification extends Sendable {
  message: string;
  title?: string;
}

/** It needs `question`, `context` or `questions`. */
export interface Question extends Sendable {
  question?: string;
  /** Markdown with all that the person needs to decide. */
  context?: string;
  options?: readonly string[];
  multiple?: boolean;
  /** Options to mark. They are never chosen for the person. */
  recommended?: readonly string[];
  /** Asks for approval, in place of options. Go ahead only if `approved` is true. */
  yesNo?: boolean;
  /** Makes a form of up to ten questions. `question` is then its title. */
  questions?: readonly FormQuestion[];
  header?: string;
  placeholder?: string;
  sessionId?: string;
  /** Names this one decision, so that a program that crashes and asks again finds the same wait. */
  key?: string;
  /** 0 is never. The default is the server's. */
  timeoutSeconds?: number;
}

/** One question of a form. With no options it asks for text. */
export interface FormQuestion {
  question: string;
  header?: string;
  options?: readonly (string | { label: string; description?: string })[];
  multiple?: boolean;
}

/** A question that is waiting for its answer. */
export interface OpenWait {
  id: string;
  question: string;
  project: string;
  /** The person whose key or machine asked. It is empty for a key that is nobody's. */
  owner: string;
  /** Those who have it too: a cover, or someone it was handed to. */
  sharedWith: string[];
}

/** What a person said. */
export interface Answer {
  waitId: string;
  /** The person's text unchanged, or the chosen labels, or "yes" or "no". For a form, all of its answers. */
  text: string;
  selected: string[];
  /** What was typed beside a yes or a no. */
  note: string;
  /** Set only for a yes-or-no question. Anything but yes is false. */
  approved?: boolean;
  /** A form's answers, in the order of its questions. */
  answers: FormAnswer[];
  images: Image[];
  /** All that they sent besides images. */
  files: ReceivedFile[];
  by: string;
  via: string;
  answeredAt: Date;
}

export interface FormAnswer {
  question: string;
  /** The person's text unchanged, or else the chosen labels. */
  answer: string;
  selected: string[];
  /** The names of the files that came with this answer. */
  attached: string[];
}

/** A picture that came with an answer. */
export interface Image {
  name: string;
  mimeType: string;
  data: Uint8Array;
}

/** A file that came with an answer. Its bytes stay on the server until they are read, which rides out a restart. */
export interface ReceivedFile {
  name: string;
  /** A media type that the server told from the bytes. */
  type: string;
  size: number;
  /** The content, for a text file of up to 8 KiB. */
  text?: string;
  /** Streams the bytes. */
  chunks(): AsyncIterable<Uint8Array>;
  /** Returns all the bytes. */
  read(): Promise<Uint8Array>;
  /** Streams the bytes to a path. Only a whole file gets that path. */
  save(path: string): Promise<void>;
}
