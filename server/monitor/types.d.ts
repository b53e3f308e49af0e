// What the server sends (see server/api and server/monitor*.go), and what TypeScript does not know of browsers.

interface JSON {
  parse(text: string, reviver: (key: string, value: unknown, context: { source?: string }) => unknown): any;
  rawJSON(text: string): { rawJSON: string };
  isRawJSON(value: unknown): value is { rawJSON: string };
}
interface Window {
  trustedTypes?: { createPolicy<T>(name: string, rules: T): T };
}

type Child = Node | string | false | null | undefined | Child[];
type Query = Record<string, string | undefined>;

/** What a page is opened with. id is the part of its address after its name. */
interface Visit { id: string; query: URLSearchParams; session: Session }
/** refresh is called before the view is shown, and then every few seconds. */
interface Page { title: string; view: HTMLElement; refresh(signal: AbortSignal): Promise<void> }

interface Session { role: "" | "operator" | "person"; name?: string; groups?: string[]; version?: string }

type Counts = Record<string, number>;
interface Process {
  name: string; description?: string; version?: string; removed?: boolean; startsByMessage: boolean; counts: Counts;
  versions: { version: string; current: boolean; counts: Counts }[];
  operations: { name: string; request: boolean; starts: boolean }[];
}
interface Drawing { svg: string; activities: { label: string; parent: number }[] }
interface Census { live: number; counted: number; waiting: Counts; failed: Counts }

interface Summary {
  id: string; process: string; version: string; status: string; started: string;
  ended?: string; reason?: string; parent?: string; owes?: boolean;
}
interface Row extends Summary { keys?: string[]; milestone?: string; reached?: string }
interface Wait { kind: string; text: string; operation?: string; task?: string; instance?: string; until?: string; activity?: string }
interface Instance extends Summary {
  output: unknown; fault: string | null; faultMessage?: string; faultData?: unknown; microflow?: boolean;
  variables: Record<string, unknown>; waitingFor: Wait[]; keys: { key: string; held: boolean }[]; children: Summary[];
}
interface Entry {
  id: number; number: number; time: string; kind: string; trace: string; minor?: boolean; dropped?: number;
  file?: string; line?: number; text?: string; value?: unknown; fault?: string; faultMessage?: string; faultData?: unknown;
}
interface Progress { instance: Instance; waiting?: number[]; failed?: number[]; commands?: string[]; entries?: Entry[]; more?: boolean; problem?: string }

interface Comparison { differences: number; rows: ComparedRow[] }
interface ComparedRow { change: string; left?: string; right?: string; details?: { path: string; left: string; right: string }[] }

interface Receipt { message: string; instance: string | null; fate: string; process?: string; reason?: string }
interface Message {
  id: string; process: string; operation: string; body: unknown; arrived: string; fate: string; since: string;
  instance: string | null; outbound?: boolean; original?: string; fault?: string; reason?: string;
}

interface Task {
  id: string; name: string; status: string; process: string; instance: string; candidates: string[]; exclude: string[];
  assignee?: string; data: unknown; result?: unknown; schema?: Schema | boolean; created: string; due?: string; closed?: string;
}
interface Schema {
  $ref?: string; type?: string | string[]; title?: string; description?: string; format?: string; default?: unknown;
  enum?: unknown[]; const?: unknown; minimum?: unknown; maximum?: unknown;
  properties?: Record<string, Schema | boolean>; required?: string[];
  items?: Schema | boolean | unknown[]; prefixItems?: unknown[]; minItems?: number; maxItems?: number;
}

interface MilestoneCount { process: string; name: string; count: number }
interface Durations {
  from: string; to: string; count: number; pending: number; sampled?: boolean;
  seconds: { min: number; median: number; mean: number; p95: number; max: number } | null;
}
